"""The cluster scatter plot."""

import numpy as np
import plotly.graph_objects as go

from abcft_core.charts import intervals, theme
from abcft_core.tools.clusters import Clusters
from abcft_core.words import counted

MOST_POINTS = 800
_LARGEST_MARK = 56


def cluster_scatter(clusters: Clusters) -> go.Figure:
    """A mark per distinct pattern, its area the number of users. `customdata` is the cluster."""
    points = clusters.points.nlargest(MOST_POINTS, "users")
    cluster, x, y, users = (points[name].to_numpy() for name in ("cluster", "x", "y", "users"))
    diameters = np.maximum(_LARGEST_MARK * np.sqrt(users / max(users.max(), 12)), 4)
    traces = []
    for number, label in enumerate(theme.literals(clusters.profiles["label"])):
        own = cluster == number
        traces.append(
            {
                "type": "scatter",
                "mode": "markers",
                "name": intervals.wrapped(f"{number}: {clusters.profiles['label'][number]}", 1, 44),
                "x": x[own],
                "y": y[own],
                "marker": {
                    "size": diameters[own],
                    "color": theme.CATEGORIES[number % len(theme.CATEGORIES)],
                    "opacity": 0.75,
                    "line": {"width": 0},
                },
                "customdata": [[number, counted(size, "user")] for size in users[own]],
                "hovertemplate": f"%{{customdata[1]}}<br>{label}<extra>{number}</extra>",
            }
        )
    across, up = (
        {"title": {"text": f"{name} direction ({shown:.0%} of the variation)"}, "zeroline": False}
        for name, shown in zip(("Main", "Second"), clusters.explained, strict=True)
    )
    chart = theme.figure(traces, 430, xaxis=across, yaxis=up, showlegend=True)
    return chart.update_layout(legend_itemsizing="constant")
