"""A result's table as people see it: with display names, plain headings and the set's nouns."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from abcft_core.answers.answer import Table
from abcft_core.answers.columns import COLUMNS, FORMATS, ColumnStyle, cell
from abcft_core.answers.wording import worded
from abcft_core.data.dataset import Dataset
from abcft_core.data.needs import lacks
from abcft_core.data.table import ANONYMOUS
from abcft_core.export import to_csv
from abcft_core.insights.tallies import LEVELS, MEAN, POPULARITY
from abcft_core.words import isolated, unique

MOST_ASPECTS = 20
"""More columns of aspects than this do not fit on a screen."""
_ID_KINDS = ("item", "user", "aspect", "segment")
NAMED_KINDS = (*_ID_KINDS, "cause", "phrase")
_SUBJECTS = {"user": "user", "item": "items"}
_CAUSES = {"time": "Time", "reviewers’ harshness": "{Reviewers}’ harshness"}
COUNTS = {MEAN: ("rated",), POPULARITY: ("positive", "negative")}
"""The columns that hold the evidence for each measure."""
SIDE_HEADINGS = {1: "Likes", 0: "Neutral on", -1: "Dislikes"}


@dataclass(frozen=True, eq=False)
class Shown:
    """A column on a screen: the core's `values`, and the `texts` that stand for them."""

    column: ColumnStyle
    values: list
    texts: list[str]
    rates_aspect: bool = False


def named(data: Dataset, frame: pd.DataFrame) -> pd.DataFrame:
    """The table with display names for its ids, which is what a chart is drawn from."""
    kinds = {name: COLUMNS[name].kind for name in frame if name in COLUMNS}
    return frame.assign(
        **{
            name: labels(data, kind, frame[name])
            for name, kind in kinds.items()
            if kind in NAMED_KINDS and frame[name].dtype.kind not in "iuf"
        }
    )


def labels(data: Dataset, kind: str, ids: Iterable[str]) -> list[str]:
    """The display names for ids of one of `NAMED_KINDS`."""
    if kind == "user":
        return ["Anonymous" if is_nobody(kind, id) else id for id in data.words.user.labels(ids)]
    if kind in _ID_KINDS:
        return getattr(data.words, kind).labels(ids)
    if kind == "phrase":
        return list(map(data.words.phrase, ids))
    return [worded(data, _CAUSES.get(id, "")) or data.words.segment.label(id) for id in ids]


def is_nobody(kind: str, value: object) -> bool:
    """Whether a cell holds an id that was made up for a review without a user."""
    return kind == "user" and str(value).startswith(ANONYMOUS)


def shown(data: Dataset, table: Table, rows: int) -> list[Shown]:
    """The first rows, without hidden columns or those of aspects that have nothing in them."""
    frame, aspects = table.frame.iloc[:rows], _aspect_columns(data, table)
    hidden, instead = set(table.hide), []
    if table.aspects == "rating":  # Reviews need not say what all of them share.
        hidden |= {name for name, what in _SUBJECTS.items() if lacks(data, what)}
    if aspects:
        cells = frame[list(aspects)].to_numpy(float)
        filled = np.flatnonzero(~np.isnan(cells).all(axis=0))
        if len(filled) > MOST_ASPECTS and table.aspects == "rating":
            filled, instead = filled[:0], _by_side(data, cells, list(aspects.values()))
        filled = filled[np.argsort(-np.nansum(np.abs(cells[:, filled]), axis=0), kind="stable")]
        hidden |= aspects.keys() - set(np.array(list(aspects))[filled[:MOST_ASPECTS]])
    result = []
    for name, column in columns(data, table).items():
        if name not in hidden and name in frame:
            values = frame[name].tolist()
            if column.kind in NAMED_KINDS:
                texts = labels(data, column.kind, frame[name])
            else:
                texts = [cell(column.kind, value) for value in values]
            result.append(Shown(column, values, texts, name in aspects and column.kind == "rating"))
    return result + instead


def columns(data: Dataset, table: Table) -> dict[str, ColumnStyle]:
    """How each column is called and written."""
    own = {
        name: ColumnStyle(data.words.aspect.label(aspect), table.aspects)
        for name, aspect in _aspect_columns(data, table).items()
    }
    if table.aspects == "rating":
        segments = _columns_of(table.frame, [each.name for each in data.segments], "segment")
        own |= {
            name: ColumnStyle(data.words.segment.label(s), "words") for name, s in segments.items()
        }
    return {name: own.get(name) or _registered(data, name) for name in table.frame.columns}


def labelled(data: Dataset, table: Table) -> tuple[pd.DataFrame, list[str]]:
    """Every row and column under its heading, with ids beside their names; and the columns' kinds.

    Numbers stay numbers, at full precision.
    """
    frame, parts = table.everything(), []
    for name, column in columns(data, replace(table, frame=frame)).items():
        values = frame[name].reset_index(drop=True)
        if column.kind == "verdict":
            values = values.map(FORMATS["verdict"])
        if column.kind not in NAMED_KINDS:
            parts.append((column.label, column.kind, values))
            continue
        ids = values.drop_duplicates()
        names = dict(zip(ids, labels(data, column.kind, ids), strict=True))
        parts.append((column.label, "words", values.map(names)))
        if column.kind in _ID_KINDS and any(id != label for id, label in names.items()):
            parts.append((f"{column.label} id", "words", values))
    headings = unique(label for label, _, _ in parts)
    result = pd.DataFrame({heading: p[2] for heading, p in zip(headings, parts, strict=True)})
    return result, [kind for _, kind, _ in parts]


def download(data: Dataset, table: Table) -> str:
    """The table as CSV. Shares are in percent, and a model's opinions say so, as on the screen."""
    frame, kinds = labelled(data, table)
    units = {}
    for heading, kind in zip(frame.columns, kinds, strict=True):
        if kind in ("share", "points"):
            frame[heading] = (100 * frame[heading].astype(float)).round(6)
            unit = " (%)" if kind == "share" else " (% points)"
            units[heading] = heading if "%" in heading else heading + unit
    if data.mentions is not None:
        frame[unique([*frame.columns, "Opinions from"])[-1]] = "the text, read by a model"
    return to_csv(frame.rename(columns=units))


def all_but(frame: pd.DataFrame, *shown: str) -> list[str]:
    """What a table must hide to show only these columns."""
    return [name for name in frame.columns if name not in shown]


def level_columns(by: str, others: str = "peer") -> tuple[str, str]:
    """In a comparison, the column of a group's own level and that of the others'."""
    return LEVELS[by], f"{others}_{by}"


def two_scales(data: Dataset, by: str) -> str:
    """A note for a chart of means whose ratings are not all on one scale."""
    overall, aspects = str(data.rating_scale), str(data.scale)
    mixed = by == MEAN and data.aspects and overall != aspects
    return (
        f"The overall rating is on a scale of {overall}, the aspects on {aspects}." if mixed else ""
    )


def silence(data: Dataset) -> str:
    """What a review without an opinion on an aspect is called."""
    return COLUMNS["not_rated"].label if lacks(data, "mentions") else "Not mentioned"


def _registered(data: Dataset, name: str) -> ColumnStyle:
    if name == "not_rated":
        return replace(COLUMNS[name], label=silence(data))
    column = COLUMNS.get(name) or ColumnStyle(name.replace("_", " ").capitalize(), "words")
    return replace(column, label=worded(data, column.label)) if "{" in column.label else column


def _aspect_columns(data: Dataset, table: Table) -> dict[str, str]:
    found = _columns_of(table.frame, data.aspects, "aspect") if table.aspects else {}
    kinds = dict(zip(table.frame.columns, table.frame.dtypes, strict=True)) if found else {}
    return {name: aspect for name, aspect in found.items() if kinds[name].kind in "iuf"}


def _columns_of(frame: pd.DataFrame, names: list[str] | tuple, what: str) -> dict[str, str]:
    """Each one's column, which the core marks where a table has another of that name."""
    present = set(frame.columns)
    marked = {f"{name} ({what})" if f"{name} ({what})" in present else name: name for name in names}
    return {column: name for column, name in marked.items() if column in present}


def _by_side(data: Dataset, ratings: np.ndarray, aspects: list[str]) -> list[Shown]:
    """Each review's few aspects listed by side, in place of many columns that are mostly empty."""
    names = np.array([isolated(label) for label in data.words.aspect.labels(aspects)])
    sides = np.where(np.isnan(ratings), np.nan, data.scale.sentiment(ratings))
    lists = {
        title: [", ".join(names[row == s]) for row in sides] for s, title in SIDE_HEADINGS.items()
    }
    return [
        Shown(ColumnStyle(title, "words"), each, each) for title, each in lists.items() if any(each)
    ]
