"""Groups by the ratings, as a heatmap of which differ: a segment's values, or rivals."""

from typing import Any

import numpy as np
import pandas as pd
lazy import plotly.graph_objects as go

from abcft_core.charts import marks, shapes, theme, tooltips
from abcft_core.insights.tallies import GAPS, LEVELS, MEAN
from abcft_core.stats.measures import MIN_OPINIONS

_MARKS = {"ahead": "▲", "behind": "▼"}
_COLOURS = [[0, "#EB9B62"], [0.5, theme.PALE], [1, theme.POSITIVE_LIGHT]]
_FULL_TINT = 0.2
"""The difference, as a share of the scale, that takes the strongest colour."""


def most_rated(table: pd.DataFrame) -> pd.DataFrame:
    """The rows of as many aspects as fit."""
    rated = table.groupby("aspect", sort=False)["rated"].sum().nlargest(theme.MOST_ASPECTS)
    return table[table["aspect"].isin(rated.index)]


def breakdown_heatmap(cells: pd.DataFrame, by: str, widths: np.ndarray) -> go.Figure:
    """Each value's level on each rating, over its count."""
    form = ".1f" if by == MEAN else ".0%"
    counts = cells["rated"] if by == MEAN else cells["positive"] + cells["negative"]
    texts = [
        f"<b>{each:{form}}{_MARKS.get(standing, '')}</b><br>{count:,}" if count else "–"
        for each, standing, count in zip(cells[LEVELS[by]], cells["standing"], counts, strict=True)
    ]

    def tip(row: Any) -> list[str]:
        return [row.group, row.aspect, tooltips.level(row, by), *tooltips.gap(row, by, "the rest")]

    cells = cells.assign(text=texts, thin=counts < MIN_OPINIONS)
    return _heatmap(cells, tip, cells["group"], cells[GAPS[by]] / widths)


def rivals_heatmap(cells: pd.DataFrame, by: str, widths: np.ndarray) -> go.Figure:
    """An item's gap to each rival on each rating."""
    gaps = cells[GAPS[by]]
    sizes = shapes.cell_texts(gaps, "+z.1f" if by == MEAN else "+z.0%")
    texts = [
        size + _MARKS.get(each, "") for size, each in zip(sizes, cells["standing"], strict=True)
    ]

    def tip(row: Any) -> list[str]:
        return [row.aspect, *tooltips.gap(row, by, row.rival)]

    cells = cells.assign(text=texts, thin=cells["standing"] == "too few")
    return _heatmap(cells, tip, "Gap to " + cells["rival"], gaps / widths)


def _heatmap(cells: pd.DataFrame, tip: marks.Tip, groups: pd.Series, gaps: pd.Series) -> go.Figure:
    """Cells group by group. The tint is the gap as a share of its scale, and faint unless real."""
    size = (gaps.fillna(0) / _FULL_TINT).clip(-1, 1)
    tint = np.where(cells["standing"].isin(list(_MARKS)), np.sign(size) + size, 0.4 * size) / 2
    rows = [shapes.wrapped(group, length=14) for group in groups.unique()]
    cells, aspects = cells.assign(tint=0.5 + tint / 2), list(cells["aspect"].unique())
    return shapes.heatmap(cells, tip, _COLOURS, rows, aspects, 150 + 40 * len(rows))
