"""Charts of opinions by item and aspect."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
lazy import plotly.graph_objects as go

from abcft_core.charts import marks, shapes, theme, tooltips
from abcft_core.charts.shapes import axis, row_chart
from abcft_core.stats.measures import MIN_OPINIONS, popularity, share

# Room for two lines of legend, so that the two bar charts keep their rows level side by side.
_MARGIN = {"l": 8, "r": 16, "t": 52, "b": 8}


def controversy_bars(scores: pd.DataFrame, labels: Sequence[str], **layout: Any) -> go.Figure:
    """A bar per row of `aspect_scores`, with its 95% interval; faint on few opinions."""

    def tip(row: Any) -> list[str]:
        controversy = f"Controversy {tooltips.estimate(row, 'controversy')}"
        return [row.label, controversy, tooltips.sides(row.positive, row.negative)]

    rows, thin = scores.assign(label=labels), scores["positive"] + scores["negative"] < MIN_OPINIONS
    interval = marks.whiskers(rows, "controversy", theme.ACCENT)
    bars = marks.bars(rows, rows["controversy"], tip, theme.ACCENT_LIGHT, thin, error_x=interval)
    across = axis("Controversy (1 = an even split)", range=[0, 1.02])
    return row_chart([bars], labels, across, margin=_MARGIN, **layout)


def split_bars(counts: pd.DataFrame, silent: str) -> go.Figure:
    """The shares of each aspect's reviews that are on each side, and that are `silent`."""
    colours = theme.SIDES | {"not_rated": theme.NOT_RATED}
    total, traces = counts[list(colours)].sum(axis=1), []
    for kind, colour in colours.items():
        name = silent if kind == "not_rated" else kind.capitalize()
        rows = counts.assign(part=[f"{size:,} {name.lower()}" for size in counts[kind]])
        shares = share(counts[kind], total)
        traces.append(marks.bars(rows, shares, lambda r: (r.aspect, r.part), colour, name=name))
    across = axis("Share of reviews", tickformat=".0%", range=[0, 1])
    return row_chart(traces, counts["aspect"], across, margin=_MARGIN)


def score_heatmap(grid: pd.DataFrame, measure: str = "popularity") -> go.Figure:
    """`score_grid` as items x aspects, by "popularity" or "controversy". Thin cells are grey."""
    positive, negative = grid["positive"], grid["negative"]
    form, colours = ".2f", theme.TINTS
    if measure == "popularity":
        # Most opinions are positive, so popularity is coloured against the usual, not against 50%.
        usual = float(np.nan_to_num(popularity(positive.sum(), negative.sum())).clip(0.05, 0.95))
        colours = [[0, theme.NEGATIVE], [usual / 2, theme.NEGATIVE], [usual, theme.PALE]]
        form, colours = ".0%", [*colours, [1, theme.POSITIVE_LIGHT]]

    def tip(row: Any) -> list[str]:
        return [row.item, f"{row.aspect}: {tooltips.sides(row.positive, row.negative)}"]

    texts, thin = shapes.cell_texts(grid[measure], form), positive + negative < MIN_OPINIONS
    cells = grid.assign(tint=grid[measure], text=texts, thin=thin)
    items = [shapes.wrapped(item, 1) for item in grid["item"].unique()]
    aspects = list(grid["aspect"].unique())
    return shapes.heatmap(cells, tip, colours, items, aspects, 90 + 29 * len(items))
