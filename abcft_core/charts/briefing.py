"""Charts of a briefing: the year up to a period, and the period against the year before."""

from typing import Any

import numpy as np
import pandas as pd
lazy import plotly.graph_objects as go

from abcft_core.charts import marks, shapes, theme, tooltips
from abcft_core.charts.shapes import axis, row_chart
from abcft_core.data.periods import Span
from abcft_core.insights.tallies import MEAN
from abcft_core.words import counted

_RING = {"color": theme.INK, "size": 11, "symbol": "circle-open", "line": {"width": 2}}
_TONES: dict[Any, tuple[str, str]] = {
    1: ("Clearly better", theme.POSITIVE),
    -1: ("Clearly worse", theme.NEGATIVE),
}


def monthly_score(months: pd.DataFrame, period: Span, title: str) -> go.Figure:
    """Each month's mean with its interval, the period's in colour, and the rolling mean."""
    months = _labelled(months, period)
    x = months["label"].tolist()
    traces = [
        marks.line(x, months["rolling_mean"], {"color": theme.POSITIVE}, name="Rolling 12 months")
    ]
    for inside, name, colour in (
        (False, "Month", theme.NEUTRAL),
        (True, period.name, theme.ACCENT),
    ):
        rows = months[(months["inside"] == inside) & (months["rated"] > 0)]
        dots = marks.points(rows["label"], rows["mean_rating"], marks.marker(colour, size=9))
        dots |= {"name": name, "error_y": marks.whiskers(rows, "mean_rating", colour, 1)}
        traces.append(dots | marks.clickable(rows, lambda r: (r.label, tooltips.level(r, MEAN))))
    return theme.figure(traces, 320, showlegend=True, xaxis=_month_axis(x), yaxis=axis(title))


def monthly_reviews(months: pd.DataFrame, period: Span) -> go.Figure:
    months = _labelled(months, period)
    x, colours = months["label"].tolist(), np.where(months["inside"], theme.ACCENT, theme.NEUTRAL)
    bars = marks.columns(
        months, x, "reviews", lambda row: (row.label, counted(row.reviews, "review")), colours
    )
    return theme.figure([bars], 320, xaxis=_month_axis(x), yaxis=axis("Reviews"))


def then_and_now(rows: pd.DataFrame, measure: str, period: Span, title: str) -> go.Figure:
    """For each `label`, a ring at `<measure>_usual` and a dot with its interval for the period,
    in a sentiment's colour if its `tone` is not 0."""
    rows, usual = rows.head(theme.MOST_ASPECTS), f"{measure}_usual"
    form = ".2f" if measure == "mean_rating" else ".1%"

    def tip(row: Any) -> list[str]:
        now, before = getattr(row, measure), getattr(row, usual)
        return [f"{period.name}: {now:{form}}", f"Before: {shapes.cell_texts([before], form)[0]}"]

    rings = marks.points(rows[usual], rows.index, _RING, name="12 months before")
    traces = [rings | marks.clickable(rows, tip)]
    for tone, own in rows.groupby("tone"):
        name, colour = _TONES.get(tone, (period.name, theme.ACCENT))
        thin = marks.whiskers(own, measure, colour, 1)
        traces.append(marks.dots(own, measure, own.index, tip, colour, name=name, error_x=thin))
    across = axis(title, showgrid=True, zeroline=False)
    across |= {} if measure == "mean_rating" else {"tickformat": "~%"}
    return row_chart(traces, rows["label"], across)


def _labelled(months: pd.DataFrame, period: Span) -> pd.DataFrame:
    inside = months["end"] >= pd.Timestamp(period.start)
    return months.assign(label=months["start"].dt.strftime("%b %Y"), inside=inside)


def _month_axis(labels: list[str]) -> shapes.Axis:
    """Every few months, counted back from the last."""
    ticks = {"tickmode": "array", "tickvals": labels[:: -(1 + len(labels) // 5)], "tickangle": 0}
    order = {"type": "category", "categoryorder": "array", "categoryarray": labels}
    return axis("Month of the review", **ticks, **order)
