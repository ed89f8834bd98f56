"""The ratings of a file, coloured by the sentiment they become."""

import numpy as np
lazy import plotly.graph_objects as go

from abcft_core.charts import theme
from abcft_core.data.dataset import Dataset
from abcft_core.data.indexes import count_codes
from abcft_core.data.sides import SIDES

_MOST_BARS = 101


def rating_histogram(data: Dataset) -> go.Figure:
    """All aspects together. Ratings too many to draw one by one share bars."""
    scale, levels = data.scale, data.levels[1:]
    counts = count_codes(data.rating_codes.T.ravel(), len(data.levels))[1:]
    span, places = scale.high - scale.low, levels
    step = float(np.diff(levels).min(initial=1))
    if span / step > _MOST_BARS:
        step = span / 40
        places = scale.low + np.round((levels - scale.low) / step) * step
    traces = []
    for side, colour in reversed(theme.SIDES.items()):
        name, mine = side.capitalize(), scale.sentiment(levels) == SIDES[side]
        x, bar = np.unique(places[mine], return_inverse=True)
        traces.append(
            {
                "type": "bar",
                "name": f"{name} ({counts[mine].sum() / max(1, int(counts.sum())):.0%})",
                "x": x,
                "y": np.bincount(bar, counts[mine]),
                "width": 0.8 * step,
                "marker": {"color": colour},
                "hovertemplate": f"%{{y:,}} ratings of %{{x}}<extra>{name}</extra>",
            }
        )
    ends = [scale.low - 0.6 * step, scale.high + 0.6 * step]
    return theme.figure(
        traces,
        height=270,
        barmode="stack",
        showlegend=True,
        xaxis={"title": {"text": "Rating"}, "range": ends, "dtick": 1 if 1 < span <= 20 else None},
        yaxis={"title": {"text": "Aspect ratings"}},
    )
