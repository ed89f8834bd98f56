"""Charts about users: Hypothesis 1, neighbours, pairs and emphasis."""

from collections.abc import Iterable
from typing import Any

import pandas as pd
lazy import plotly.graph_objects as go

from abcft_core.charts import marks, theme
from abcft_core.charts.shapes import axis, row_chart, share_axis

_FANS = {"accuracy": "The top n fans", "base_rate": "Everyone (base rate)"}
_EMPHASIS, _LIKES_HIDDEN = "Reviews with an opinion on it (emphasis)", "Like the hidden aspect"


def accuracy_lines(table: pd.DataFrame) -> go.Figure:
    """Hypothesis 1's accuracy against n, beside its base rate."""
    x = table["n"].astype(str).tolist()
    tips = marks.clickable(table, lambda row: [f"n = {row.n}", *_shares(row, _FANS)])
    styles = {"color": theme.ACCENT}, {"color": theme.NEUTRAL, "dash": "dot"}
    traces = [
        marks.line(x, table[column], style, name=name, mode="lines+markers", **tips)
        for (column, name), style in zip(_FANS.items(), styles, strict=True)
    ]
    across, up = axis("Fans asked (n)", type="category"), axis(_LIKES_HIDDEN, tickformat=".0%")
    return theme.figure(traces, 300, xaxis=across, yaxis=up, showlegend=True)


def accuracy_bars(rows: pd.DataFrame) -> go.Figure:
    """Hypothesis 1's accuracy per hidden aspect, beside its base rate."""
    return _against(rows, "aspect", _FANS, _LIKES_HIDDEN)


def emphasis_bars(rows: pd.DataFrame, noun: str) -> go.Figure:
    """A user's emphasis by aspect, beside the average user's."""
    names = {"emphasis": f"This {noun}", "average": f"Average {noun}"}
    return _against(rows, "aspect", names, _EMPHASIS)


def stress_bars(rows: pd.DataFrame) -> go.Figure:
    """Each user's emphasis on one aspect, beside the low end of its interval."""
    names = {"emphasis": "In their reviews", "emphasis_low": "At least (95%)"}
    return _against(rows, "user", names, _EMPHASIS)


def overlap_bars(table: pd.DataFrame, labels: Iterable[str], items: str) -> go.Figure:
    """For each row's two users: their common items by same, opposite or no shared opinion."""
    rows = table.assign(rest=table["common_items"] - table["agreed"] - table["opposed"])
    parts = {
        "agreed": ("Same opinion", theme.POSITIVE),
        "opposed": ("Opposite", theme.NEGATIVE),
        "rest": ("Other", theme.NOT_RATED),
    }

    def tip(row: Any) -> list[str]:
        return [f"{name}: {getattr(row, column):,}" for column, (name, _) in parts.items()]

    traces = [
        marks.bars(rows, rows[column], tip, colour, name=name)
        for column, (name, colour) in parts.items()
    ]
    across = axis(f"The {theme.literal(items)} that both reviewed", rangemode="tozero")
    if table["common_items"].max() < 8:
        across["dtick"] = 1
    return row_chart(traces, labels, across)


def _against(rows: pd.DataFrame, label: str, names: dict[str, str], title: str) -> go.Figure:
    """Bars for the first of two named columns of shares, and diamonds for the second."""
    (own, usual), legend = names, theme.literals(names.values())

    def tip(row: Any) -> list[str]:
        return [getattr(row, label), *_shares(row, names)]

    traces = [
        marks.bars(rows, rows[own], tip, theme.ACCENT, name=legend[0]),
        marks.diamonds(rows, usual, tip, theme.NEUTRAL, legend[1]),
    ]
    return row_chart(traces, rows[label], share_axis(title, range=[0, 1.02]))


def _shares(row: Any, names: dict[str, str]) -> list[str]:
    return [f"{name}: {getattr(row, column):.1%}" for column, name in names.items()]
