"""Charts of reviews as a whole: their overall ratings, and how many take each side."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
lazy import plotly.graph_objects as go

from abcft_core.charts import marks, theme, tooltips
from abcft_core.charts.shapes import axis, row_chart, value_bars
from abcft_core.insights.tallies import MEAN
from abcft_core.stats.measures import MIN_OPINIONS


def rating_bars(counts: pd.DataFrame) -> go.Figure:
    """The reviews at each overall rating."""

    def tip(row: Any) -> list[str]:
        return [f"{row.overall:.4g}: {row.reviews:,} ({row.share:.0%})"]

    levels = counts["overall"].tolist()
    bars = marks.columns(counts, levels, "reviews", tip, theme.ACCENT)
    ticks = {"tickvals": levels, "tickformat": ".4~g"} if len(levels) <= 11 else {}
    return theme.figure([bars], 280, xaxis=axis("Overall rating", **ticks), yaxis=axis("Reviews"))


def item_means(rows: pd.DataFrame) -> go.Figure:
    """Each item's mean overall rating with its interval; without ratings, its reviews."""
    if "mean_rating" not in rows:
        return value_bars(rows["item"], rows["reviews"], "Reviews", ",d")

    def tip(row: Any) -> list[str]:
        return [row.item, tooltips.level(row, MEAN)]

    thin = rows["rated"] < MIN_OPINIONS
    dots = marks.dots(rows, "mean_rating", rows.index, tip, theme.ACCENT, thin)
    across = axis("Mean overall rating, with its 95% interval", showgrid=True)
    return row_chart([dots], rows["item"], across)


def side_bars(totals: Mapping[str, int]) -> go.Figure:
    """How many reviews are for, neutral and against."""
    counts, colours = [totals[side] for side in theme.SIDES], list(theme.SIDES.values())
    return value_bars(map(str.title, theme.SIDES), counts, "Reviews", ",d", colours)
