"""One palette and one frame for every chart: colour-blind safe, legible on light and on dark."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from html import escape
from typing import Any

lazy import plotly.graph_objects as go

POSITIVE = "#2F7FC1"
POSITIVE_LIGHT = "#7DB0DC"
NEGATIVE = "#E0762B"
NEUTRAL = "#9AA3AD"
NOT_RATED = "rgba(154,163,173,0.25)"
SIDES = {"positive": POSITIVE, "neutral": NEUTRAL, "negative": NEGATIVE}
ACCENT = "#8462C4"
"""For measures that are neither good nor bad, such as controversy and emphasis."""
ACCENT_LIGHT = "#BFAAE6"
INK = "#7D8793"
"""For whiskers and other lines that must show on both backgrounds."""
PALE = "#EEF0F3"
ON_PALE = "#1B2430"
"""For text on a heatmap's cells, which are pale in both themes."""
TINTS = [[0, PALE], [1, "#A184D8"]]
"""For a heatmap of a measure that is neither good nor bad."""
FAINT = 0.4
"""The opacity of a mark that rests on thin evidence."""
CATEGORIES = (
    *("#8462C4", "#009E73", "#D4A900", "#CC79A7", "#56B4E9"),
    *("#8C5A3C", "#6B7A8F", "#B5C952", "#B03A48", "#2BB5B8"),
)
"""For clusters and other kinds; none of them is a sentiment's colour."""
MOST_BARS = 20
"""More do not fit on a screen; the table under the chart has the rest."""
MOST_ASPECTS = 12
"""The same for the columns of a grid, and for rows that take more room than a bar."""
_AXIS = {"gridcolor": "#E4E7EB", "zerolinecolor": "#C5CAD1", "title": {"standoff": 8}}
ON_PAPER = {
    "font": {"family": "system-ui, sans-serif", "size": 12, "color": "#1B2430"},
    "paper_bgcolor": "white",
    "plot_bgcolor": "white",
    "xaxis": _AXIS,
    "yaxis": _AXIS | {"ticklabelstandoff": 6},
}
"""The look of a chart outside the dashboard, whose own theme may be dark."""
_TITLE_HEIGHT = 64
_LABEL_ROOM = ContextVar("label_room", default=0)


def literal(text: object) -> str:
    """Users' text for a label or a hover value, where Plotly would otherwise render tags."""
    return escape(str(text), quote=False).replace("%{", "%&#123;")


def literals(texts: Iterable[object]) -> list[str]:
    return [literal(text) for text in texts]


def short_label(label: str, longest: int) -> str:
    longest = max(longest, _LABEL_ROOM.get())
    return label if len(label) <= longest else label[: longest - 1] + "…"


@contextmanager
def long_labels() -> Iterator[None]:
    """Charts drawn meanwhile keep more of their labels than a phone has room for."""
    with _LABEL_ROOM.set(60):
        yield


def figure(traces: Sequence[dict[str, Any]], height: int = 360, **layout: Any) -> go.Figure:
    """A figure from plain trace dicts. Fonts and backgrounds are left to the page's theme."""
    frame: dict[str, Any] = {
        "height": height,
        "margin": {"l": 8, "r": 16, "t": 40, "b": 8},
        "legend": {
            "orientation": "h",
            "font": {"size": 11},
            "itemwidth": 30,
            "x": 0,
            "y": 1,
            "yanchor": "bottom",
            "traceorder": "normal",
        },
        "showlegend": False,
        "dragmode": False,
    } | layout
    for axis in ("xaxis", "yaxis"):
        frame[axis] = {"automargin": True, "fixedrange": True} | frame.get(axis, {})
    return go.Figure(traces, frame)


def titled(chart: go.Figure, title: str, subtitle: str) -> go.Figure:
    """For a figure that stands on its own, with no headline above it."""
    heading = {"text": literal(title), "subtitle": {"text": literal(subtitle)}, "x": 0.01}
    heading |= {"y": 1, "yref": "container", "yanchor": "top", "pad": {"t": 24}}
    height, top = chart.layout.height + _TITLE_HEIGHT, chart.layout.margin.t + _TITLE_HEIGHT
    return chart.update_layout(title=heading, height=height, margin_t=top)
