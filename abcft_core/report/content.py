"""What a report says, apart from the format it is written in."""

from dataclasses import dataclass, field

import pandas as pd
import plotly.graph_objects as go


@dataclass(frozen=True, eq=False)
class Table:
    """The workbook holds all of `frame`. The page shows the columns `shown` of its first rows."""

    name: str
    frame: pd.DataFrame
    shown: tuple[str, ...] = ()
    in_workbook: bool = True


@dataclass(frozen=True, eq=False)
class Block:
    """A sentence, then the charts and tables that back it."""

    sentence: str
    charts: list[go.Figure] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)


@dataclass(frozen=True, eq=False)
class Section:
    """The answer to one question. `key` says whether its first sentence opens the report too."""

    blocks: list[Block]
    method: str = ""
    key: bool = False


@dataclass(frozen=True, eq=False)
class Report:
    """`sections` go by their questions.

    `about` holds the filters, how the file was read and its digest, as lines under a label.
    """

    title: str
    scope: str
    filters: str
    notice: str
    findings: list[str]
    sections: dict[str, Section]
    about: dict[str, list[str]]

    @property
    def tables(self) -> list[Table]:
        return [t for part in self.sections.values() for block in part.blocks for t in block.tables]
