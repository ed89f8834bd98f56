"""Charts of clusters: where they lie, whether they hold up, and who is in them."""

from typing import Any

import numpy as np
import pandas as pd
lazy import plotly.graph_objects as go

from abcft_core.charts import marks, shapes, theme
from abcft_core.charts.shapes import axis, row_chart, share_axis
from abcft_core.data.wording import Names
from abcft_core.tools.clusters import Clusters

MOST_POINTS = 800
_LARGEST_MARK = 56


def cluster_scatter(clusters: Clusters, names: Names) -> go.Figure:
    """A mark per distinct pattern, its area the number of users. `customdata` is the cluster."""
    points = clusters.points.nlargest(MOST_POINTS, "users")
    cluster, x, y, users = (points[name].to_numpy() for name in ("cluster", "x", "y", "users"))
    diameters = np.maximum(_LARGEST_MARK * np.sqrt(users / max(users.max(), 12)), 4)
    traces = []
    for number, label in enumerate(clusters.profiles["label"]):
        own = cluster == number
        style = marks.marker(_colour(number), size=diameters[own], line={"width": 0})
        trace = marks.points(
            x[own],
            y[own],
            style | {"opacity": 0.75},
            name=shapes.wrapped(f"{number}: {label}", 1, 44),
            customdata=[[number, theme.literal(names.count(size))] for size in users[own]],
            hovertemplate=f"%{{customdata[1]}}<br>{theme.literal(label)}<extra>{number}</extra>",
        )
        traces.append(trace)
    across, up = (
        axis(f"{name} direction ({shown:.0%} of the variation)", zeroline=False)
        for name, shown in zip(("Main", "Second"), clusters.explained, strict=True)
    )
    chart = theme.figure(traces, 430, xaxis=across, yaxis=up, showlegend=True)
    return chart.update_layout(legend_itemsizing="constant")


def stability_chart(rows: pd.DataFrame, stable: float) -> go.Figure:
    """Each cluster's stability against the line it must reach. Those not real are faint."""

    def tip(row: Any) -> list[str]:
        return [row.label, f"Size {row.size:,}", f"Stability {row.stability:.0%}"]

    colours = [_colour(number) for number in rows["cluster"]]
    place = {"x": stable, "y": 1, "yref": "paper", "yanchor": "bottom"}
    return row_chart(
        [marks.bars(rows, rows["stability"], tip, colours, ~rows["real"])],
        _names(rows),
        share_axis("Overlap after resampling", range=[0, 1.02]),
        shapes=[marks.upright(stable, "dash")],
        annotations=[place | {"text": "stable from here", "showarrow": False}],
    )


def makeup_chart(rows: pd.DataFrame) -> go.Figure:
    """The share of each cluster that has each value of one segment."""

    def tip(row: Any) -> list[str]:
        return [row.value, f"{row.share:.0%}, against {row.share_elsewhere:.0%} elsewhere"]

    traces, names = [], _names(rows)
    for at, (value, some) in enumerate(rows.groupby("value", sort=False)):
        named = at < len(theme.CATEGORIES)
        colour, name = _colour(at) if named else theme.NOT_RATED, shapes.wrapped(str(value), 1)
        traces.append(marks.bars(some, some["share"], tip, colour, name=name, showlegend=named))
    height = 110 + 32 * len(names) + 10 * min(len(traces), 10)
    across = share_axis("Share of the cluster", range=[0, 1.02])
    return row_chart(traces, names, across, height=height)


def _colour(number: int) -> str:
    return theme.CATEGORIES[number % len(theme.CATEGORIES)]


def _names(rows: pd.DataFrame) -> list[str]:
    return [f"Cluster {number}" for number in rows["cluster"].unique()]
