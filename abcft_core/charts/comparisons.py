"""Charts of an item against its peers, and of what goes with the overall rating."""

from typing import Any

import numpy as np
import pandas as pd
lazy import plotly.graph_objects as go

from abcft_core.charts import marks, shapes, theme, tooltips
from abcft_core.charts.shapes import axis, row_chart, share_axis
from abcft_core.insights.tallies import GAPS, LEVELS, MEAN, POPULARITY
from abcft_core.words import counted

Kinds = dict[str, tuple[str, str, float]]
"""For each kind of row: its name in the legend, its colour and its opacity."""
_STANDINGS: Kinds = {
    "ahead": ("Ahead", theme.POSITIVE, 1),
    "behind": ("Behind", theme.NEGATIVE, 1),
    "may be ahead": ("May be ahead", theme.POSITIVE, theme.FAINT),
    "may be behind": ("May be behind", theme.NEGATIVE, theme.FAINT),
    "level": ("No clear gap", theme.NEUTRAL, 1),
    "too few": ("Too few", theme.NEUTRAL, theme.FAINT),
}
_ACTIONS: Kinds = {
    "fix": ("Fix", theme.NEGATIVE, 1),
    "keep up": ("Keep up", theme.POSITIVE, 1),
    "watch": ("Watch", theme.NEUTRAL, 1),
    "too few": ("Too few", theme.NEUTRAL, theme.FAINT),
}
_COSTS = _ACTIONS | {
    "fix": ("Look at first", theme.NEGATIVE, 1),
    "watch": ("Later", theme.NEUTRAL, 1),
}
_GAP_AXES = {
    MEAN: axis("Gap to the peers in mean rating", tickformat=".2~f"),
    POPULARITY: axis("Gap to the peers in % positive", tickformat="+.0%"),
}
_MOST_ROWS = 30


def scorecard_chart(table: pd.DataFrame, by: str) -> go.Figure:
    """Each rating's gap to the peers with its interval; of very many, the widest gaps."""
    rows = table.dropna(subset=GAPS[by])
    widest = np.lexsort((-rows[GAPS[by]].abs(), rows["standing"] == "too few"))[:_MOST_ROWS]
    rows = rows.take(np.sort(widest))
    rows = rows.assign(action=rows["hint"].mask(rows["hint"] == "", rows["standing"]))
    across = _GAP_AXES[by] | {"tickangle": 0, "nticks": 6}
    return _dots_by_action(rows, GAPS[by], lambda row: _against_peers(row, by), _STANDINGS, across)


def side_by_side_chart(table: pd.DataFrame, by: str) -> go.Figure:
    """Every item's mean or popularity on each aspect; of very many aspects, the most discussed."""
    items = table["item"].unique()
    held = (table["positive"] + table["negative"]).groupby(table["aspect"], sort=False).sum()
    aspects = held.index[held.rank(method="first", ascending=False) <= theme.MOST_ASPECTS]

    def tip(row: Any) -> list[str]:
        return [row.item, tooltips.level(row, by)]

    traces = []
    for at, item in enumerate(items):
        rows = table[(table["item"] == item) & table["aspect"].isin(aspects)]
        y = np.arange(len(rows)) + 0.7 * ((at + 0.5) / len(items) - 0.5)
        thin, name = rows["standing"] == "too few", theme.literal(item[:40])
        traces.append(marks.dots(rows, LEVELS[by], y, tip, theme.CATEGORIES[at], thin, name=name))
    stripe = {"type": "rect", "xref": "paper", "x0": 0, "x1": 1, "layer": "below", "opacity": 0.5}
    stripe |= {"fillcolor": theme.NOT_RATED, "line": {"width": 0}}
    return row_chart(
        traces,
        aspects,
        axis("Mean rating", showgrid=True) if by == MEAN else share_axis("% positive (popularity)"),
        height=110 + 18 * len(items) + len(aspects) * (12 + 15 * len(items)),
        shapes=[stripe | {"y0": y - 0.5, "y1": y + 0.5} for y in range(0, len(aspects), 2)],
    )


def drivers_chart(table: pd.DataFrame) -> go.Figure:
    """Each aspect's weight in the overall rating, with its interval."""

    def tip(row: Any) -> list[str]:
        return [row.aspect, _weight(row), counted(row.reviews, "review")]

    dots = marks.dots(table, "weight", np.arange(len(table)), tip, theme.ACCENT)
    across = axis("Overall points per aspect point", zeroline=False)
    return row_chart([dots], table["aspect"], across, shapes=[marks.upright(0)])


def costs_chart(table: pd.DataFrame) -> go.Figure:
    """What each aspect's complaints cost, with its interval, the dearest on top."""

    def tip(row: Any) -> list[str]:
        return [
            row.aspect,
            f"Cost {tooltips.estimate(row, 'cost', '.3f')}",
            f"Complaints in {row.complaint_share:.0%} of the reviews ({row.complaints:,})",
            f"Such a review is {row.penalty:.2f} lower overall",
        ]

    rows = table.dropna(subset="cost").head(_MOST_ROWS)
    return _dots_by_action(rows, "cost", tip, _COSTS, axis("Cost in points of mean overall rating"))


def priorities_chart(table: pd.DataFrame) -> go.Figure:
    """Each aspect's priority with its interval, the most pressing on top."""

    def tip(row: Any) -> list[str]:
        return [*_against_peers(row, POPULARITY), _weight(row)]

    rows = table.dropna(subset="difference").head(_MOST_ROWS)
    across = axis("Priority: weight × shortfall from the peers")
    return _dots_by_action(rows, "priority", tip, _ACTIONS, across)


def _dots_by_action(
    rows: pd.DataFrame, measure: str, tip: marks.Tip, kinds: Kinds, across: shapes.Axis
) -> go.Figure:
    """A dot and an interval per aspect, coloured by its `action`."""
    rows = rows.assign(y=np.arange(len(rows)))
    traces = [
        marks.dots(some, measure, some["y"], tip, colour, name=name, opacity=opacity)
        for kind, (name, colour, opacity) in kinds.items()
        if len(some := rows[rows["action"] == kind])
    ]
    return row_chart(
        traces, rows["aspect"], across | {"zeroline": False}, shapes=[marks.upright(0)]
    )


def _against_peers(row: Any, by: str) -> list[str]:
    return [row.aspect, tooltips.level(row, by), *tooltips.gap(row, by, "the peers")]


def _weight(row: Any) -> str:
    return f"Weight {tooltips.estimate(row, 'weight')}"
