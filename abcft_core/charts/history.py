"""Charts of how ratings moved."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
lazy import plotly.graph_objects as go

from abcft_core.charts import marks, theme, tooltips
from abcft_core.charts.shapes import axis, row_chart, share_axis
from abcft_core.data.periods import Period
from abcft_core.insights.tallies import LEVELS, MEAN, POPULARITY
from abcft_core.stats.measures import MIN_OPINIONS

_AXES = {
    "mean_rating": axis("Mean rating"),
    "popularity": share_axis("% positive (popularity)"),
    "controversy": share_axis("Controversy (0 to 1)", tickformat=".2f"),
}
_MOVES = {
    MEAN: axis("Mean rating, before → after", showgrid=True),
    POPULARITY: share_axis("% positive, before → after"),
}


def trend_chart(
    rows: pd.DataFrame, measure: str, every: str, turns: Iterable[pd.Timestamp]
) -> go.Figure:
    """A measure by period in its 95% band. A dashed line marks a real turn."""
    by = MEAN if measure == "mean_rating" else POPULARITY
    colour = theme.POSITIVE if measure == "popularity" else theme.ACCENT
    middles = (rows["start"] + (rows["end"] - rows["start"]) / 2).dt.strftime("%Y-%m-%d").tolist()
    thin = (rows["rated"] if by == MEAN else rows["positive"] + rows["negative"]) < MIN_OPINIONS

    def tip(row: Any) -> list[object]:
        controversy = [] if by == MEAN else [f"Controversy {row.controversy:.2f}"]
        return [Period(row.start, row.end), tooltips.level(row, by), *controversy]

    # A single rating has no interval, and gets the widest of the others.
    low, high = rows[f"{measure}_low"], rows[f"{measure}_high"]
    low = low.fillna(np.fmin(low.min(), rows[measure]))
    high = high.fillna(np.fmax(high.max(), rows[measure]))
    edge = {"width": 8 if len(rows) == 1 else 0, "color": colour}
    band = marks.line(middles + middles[::-1], [*high, *low[::-1]], edge)
    band |= {"fill": "toself", "fillcolor": colour, "opacity": 0.18}
    # A line through periods of one or two opinions would zigzag over the whole chart.
    solid = rows[measure].mask(thin)
    line = marks.line(middles, solid, {"color": colour, "width": 2}, connectgaps=True)
    dots = marks.points(middles, rows[measure], marks.marker(colour, thin, size=7))
    return theme.figure(
        [band, line, dots | marks.clickable(rows, tip)],
        320,
        xaxis=axis(f"Review date, by {every}", type="date"),
        yaxis=_AXES[measure],
        shapes=[marks.upright(f"{turn:%Y-%m-%d}", "dash") for turn in turns],
    )


def changes_chart(table: pd.DataFrame, with_items: bool, by: str) -> go.Figure:
    """An arrow from the earlier to the later level, for the first pairs that moved."""
    rows, traces = table.head(theme.MOST_ASPECTS), []

    def tip(row: Any) -> list[str]:
        if by == MEAN:
            before = tooltips.mean(row.mean_rating_before, row.rated_before)
            after = tooltips.mean(row.mean_rating_after, row.rated_after)
        else:
            before = tooltips.sides(row.positive_before, row.negative_before)
            after = tooltips.sides(row.positive_after, row.negative_after)
        return [row.item, row.aspect, f"Before: {before}", f"After: {after}"]

    for at, ends in enumerate(rows[[f"{LEVELS[by]}_before", f"{LEVELS[by]}_after"]].to_numpy()):
        rose = ends[1] > ends[0]
        colour, head = (theme.POSITIVE, "right") if rose else (theme.NEGATIVE, "left")
        style = marks.marker(colour, symbol=["circle", f"triangle-{head}"], size=[8, 15])
        arrow = marks.points(ends, [at, at], style | {"line": {"width": 0}}, mode="lines+markers")
        arrow |= {"line": {"color": colour, "width": 3}}
        traces.append(arrow | marks.clickable(rows.iloc[[at, at]], tip))
    if with_items:
        return row_chart(traces, rows["item"], _MOVES[by], asides=rows["aspect"])
    return row_chart(traces, rows["aspect"], _MOVES[by], row_height=44)
