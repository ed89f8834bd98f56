"""The shapes that most charts have: labelled rows of marks, or a grid of cells."""

from collections.abc import Iterable, Sequence
from textwrap import wrap
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
lazy import plotly.graph_objects as go

from abcft_core.charts import marks, theme

Axis = dict[str, Any]
_LABEL_LENGTH, _OVERHANG = 18, 4
"""Longer labels wrap, which leaves a phone room for the marks."""


def axis(title: str, **settings: Any) -> Axis:
    return {"title": {"text": title}} | settings


def share_axis(title: str, **settings: Any) -> Axis:
    frame = {"range": [-0.02, 1.02], "tickformat": ".0%", "dtick": 0.25, "zeroline": False}
    return axis(title, tickangle=0) | frame | settings


def wrapped(text: str, lines: int = 2, length: int = _LABEL_LENGTH) -> str:
    """Users' text as a label, cut short where it takes more lines."""
    parts = wrap(text, length, break_long_words=False, break_on_hyphens=False)
    if len(parts) > lines:
        parts[lines - 1 :] = [" ".join(parts[lines - 1 :])]
    return "<br>".join(theme.literals(theme.short_label(p, length + _OVERHANG) for p in parts))


def row_chart(
    traces: Sequence[marks.Trace],
    labels: Iterable[str],
    across: Axis,
    *,
    asides: Iterable[str] | None = None,
    length: int = _LABEL_LENGTH,
    row_height: int = 32,
    **layout: Any,
) -> go.Figure:
    """A labelled row for each of 0, 1, ..., from the top. Named traces are in the legend.

    Each of `asides` stands in italics under its label.
    """
    if asides is None:
        names = [wrapped(label, 2, length) for label in labels]
    else:
        pairs, row_height = zip(labels, asides, strict=True), 44
        names = [f"{wrapped(label, 1)}<br><i>{wrapped(aside, 1)}</i>" for label, aside in pairs]
    frame: dict[str, Any] = {
        "height": 110 + row_height * len(names),
        "bargap": 0.3,
        "barmode": "stack",
    }
    frame |= {"showlegend": any(each.get("name") for each in traces)}
    return theme.figure(traces, xaxis=across, yaxis=_rows(names), **frame | layout)


def value_bars(
    labels: Iterable[str],
    values: ArrayLike,
    title: str,
    form: str = ".2f",
    colour: ArrayLike = theme.ACCENT,
    **layout: Any,
) -> go.Figure:
    """A bar per label, with its value written beside it."""
    sizes = np.asarray(values)
    texts = ["" if np.isnan(size) else format(size, form) for size in sizes]
    rows = pd.DataFrame({"label": list(labels), "text": texts})
    beside: dict[str, Any] = {"text": texts, "textposition": "outside", "cliponaxis": False}
    bars = marks.bars(rows, sizes, lambda row: (row.label, row.text), colour, **beside)
    low, high = np.nan_to_num(sizes).min(initial=0), np.nan_to_num(sizes).max(initial=0)
    room = 0.2 * (high - low) or 1
    across = axis(title, range=[low - room if low else 0, high + room], zeroline=True)
    return row_chart([bars], rows["label"], across, **layout)


def heatmap(
    cells: pd.DataFrame,
    tip: marks.Tip,
    colours: list,
    rows: list[str],
    columns: Sequence[str],
    height: int,
    **across: Any,
) -> go.Figure:
    """`cells` go row by row. Each has a `tint` from 0 to 1 and its `text`, and is grey if `thin`.

    `rows` are already `wrapped`.
    """
    y, x = np.divmod(np.arange(len(cells)), len(columns))
    tints, thin = (cells[name].to_numpy().reshape(len(rows), -1) for name in ("tint", "thin"))
    # A colour bar would take the room that the figures need on a phone.
    grid = {"type": "heatmap", "xgap": 2, "ygap": 2, "zmin": 0, "zmax": 1, "showscale": False}
    grid |= {"hoverinfo": "skip"}
    grey = [[0, theme.NOT_RATED], [1, theme.NOT_RATED]]
    # A heatmap cannot be clicked, so invisible marks on top take the clicks and hold the figures.
    unseen = {"symbol": "square", "size": 28, "opacity": 0, "color": theme.PALE}
    font = {"color": np.where(cells["thin"], theme.INK, theme.ON_PALE), "size": 11}
    figures = {"mode": "markers+text", "text": cells["text"].tolist(), "textfont": font}
    traces = [
        grid | {"z": np.where(thin, np.nan, tints), "colorscale": colours},
        grid | {"z": np.where(thin, 0, np.nan), "colorscale": grey},
        marks.points(x, y, unseen) | figures | marks.clickable(cells, tip),
    ]
    names = theme.literals(theme.short_label(column, 21) for column in columns)
    xaxis = _ticks(names) | {"side": "top", "range": [-0.5, len(names) - 0.5]} | across
    # With this distance the marks answer anywhere in their cell.
    hover: dict[str, Any] = {"hovermode": "closest", "hoverdistance": 60}
    return theme.figure(traces, height, xaxis=xaxis, yaxis=_rows(rows), **hover)


def cell_texts(values: Iterable[float], form: str) -> list[str]:
    return ["–" if np.isnan(each) else format(each, form) for each in values]


def _rows(labels: list[str]) -> Axis:
    return _ticks(labels) | {"range": [max(len(labels), 1) - 0.5, -0.5]}


def _ticks(labels: list[str]) -> Axis:
    """Marks go by position, so ids such as 007 and 7, or two shortened names, stay apart."""
    ticks: Axis = {"tickvals": list(range(len(labels))), "ticktext": labels}
    ticks |= {"tickmode": "array", "ticks": "", "showgrid": False, "zeroline": False}
    # Slanted labels seem to belong to the next column, and those at the edge get dropped.
    return ticks | {"autotickangles": [0, -90], "ticklabeloverflow": "allow"}
