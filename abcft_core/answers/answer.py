"""What a view says: a headline, key figures, charts, tables and notes."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import pandas as pd
lazy import plotly.graph_objects as go

from abcft_core.answers.links import Query
from abcft_core.data.dataset import Dataset
from abcft_core.data.periods import Period, Span
from abcft_core.errors import NotEnoughDataError
lazy from abcft_core.answers.html import answer_html
lazy from abcft_core.answers.tables import download
lazy from abcft_core.charts.theme import titled

type Drawing = Callable[[], go.Figure]
"""An alias, since a dataclass would load Plotly to read the annotation."""


class Reviews:
    """The reviews behind a number: those that `source_reviews` finds for `query`.

    `title` says whose they are. Each of `periods` is shown apart, under its name.
    """

    def __init__(
        self, title: str = "", periods: Mapping[str, Period] | None = None, **query: Any
    ) -> None:
        self.title, self.periods, self.query = title, periods, query


class Lead:
    """Another view, by name, with some of its parameters."""

    def __init__(self, view: str, **values: Any) -> None:
        self.view, self.values = view, values


@dataclass(frozen=True)
class KeyFigure:
    """A number shown large: its `value` as it is written, over a `detail` in small print.

    `tone` is +1 or -1 only for what is clearly good or bad. `bars` are the heights of a small
    histogram beside it, such as the share of each rating from the lowest up.
    """

    label: str
    value: str
    detail: str = ""
    tone: int = 0
    bars: Sequence[float] = ()

    def __str__(self) -> str:
        return f"{self.label}: {self.value}" + (f" ({self.detail})" if self.detail else "")


@dataclass(frozen=True, eq=False, kw_only=True)
class Part:
    """A row of a table, or the mark drawn for it, opens its `reviews` or `leads` to a view.

    A table that is not `shown` is only for download, and such a chart only for a notebook.
    """

    shown: bool = True
    reviews: Callable[[int], Reviews] | None = None
    leads: Callable[[int], Lead] | None = None


@dataclass(frozen=True, eq=False)
class Chart(Part):
    """`draw` is called only where the chart is shown."""

    name: str
    draw: Drawing


@dataclass(frozen=True, eq=False)
class Table(Part):
    """`name` is that of its file and its sheet, and `frame` has the core's ids and column names.

    Downloads also have the columns in `hide`, and the rows of `whole` where `frame` is only their
    start. `aspects` is the kind of value in the columns named after aspects, if there are any:
    "rating", "share" or "number".
    """

    name: str
    frame: pd.DataFrame
    hide: Sequence[str] = ()
    aspects: str = ""
    whole: Callable[[], pd.DataFrame] | None = None

    def everything(self) -> pd.DataFrame:
        return self.whole() if self.whole else self.frame


@dataclass(frozen=True, eq=False, kw_only=True)
class Asked:
    """The question as it was put: its `values`, their `choices` in words, and as a URL's `query`.

    `notices` tell, by key, of what a link asked for in vain.
    """

    data: Dataset
    view: str
    question: str
    term: str
    method: str
    values: Mapping[str, Any]
    choices: Mapping[str, str]
    notices: Mapping[str, str]
    query: Query
    link: str

    @property
    def in_words(self) -> str:
        return " · ".join(f"{label}: {value}" for label, value in self.choices.items())

    @property
    def in_full(self) -> str:
        return " · ".join(filter(None, [self.question, self.in_words]))


@dataclass(frozen=True, eq=False, repr=False)
class Answer:
    """`result` is what the view's tool returns, and `caption` says how to read the charts.

    `key_figures` come straight after the headline. `period` is what it rests on, if not the
    period asked for. The view adds what was `asked`.
    """

    headline: str
    result: Any = None
    charts: Sequence[Chart] = ()
    tables: Sequence[Table] = ()
    notes: Sequence[str] = ()
    caption: str = ""
    key_figures: Sequence[KeyFigure] = field(default=(), kw_only=True)
    period: Span | None = field(default=None, kw_only=True)
    asked: Asked = field(default=None, kw_only=True)  # type: ignore[assignment]

    def __post_init__(self) -> None:
        object.__setattr__(self, "notes", tuple(filter(None, self.notes)))

    @property
    def table(self) -> pd.DataFrame:
        """The first table, with the core's ids and column names."""
        return self.tables[0].frame if self.tables else pd.DataFrame()

    @property
    def method(self) -> str:
        return self.asked.method

    @property
    def link(self) -> str:
        """Where the dashboard shows this answer, from the server's root."""
        return self.asked.link

    @property
    def shown_charts(self) -> list[Chart]:
        return [chart for chart in self.charts if chart.shown]

    @property
    def figures(self) -> list[go.Figure]:
        """Each chart as a Plotly figure, titled so that it stands on its own."""
        asked = self.asked
        return [titled(chart.draw(), asked.question, asked.in_words) for chart in self.charts]

    @property
    def figure(self) -> go.Figure:
        if not self.charts:
            raise NotEnoughDataError(f"There is nothing to draw. {self.headline}")
        return self.figures[0]

    def to_csv(self) -> str:
        """The first table as the page's download has it: with names, ids and plain headings."""
        return download(self.asked.data, self.tables[0]) if self.tables else ""

    def __repr__(self) -> str:
        tables = [self.table] if self.tables else []
        return "\n".join(map(str, [self.headline, *self.key_figures, *tables]))

    def _repr_html_(self) -> str:
        return answer_html(self)
