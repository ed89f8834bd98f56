"""Charts of what a split follows."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
lazy import plotly.graph_objects as go

from abcft_core.charts import marks, theme, tooltips
from abcft_core.charts.shapes import row_chart, share_axis
from abcft_core.insights.tallies import POPULARITY
from abcft_core.words import counted


def causes_chart(causes: pd.DataFrame, verdicts: Mapping[str, str]) -> go.Figure:
    """The share of the disagreement that goes with each candidate, up to its upper bound."""
    rows = causes[causes["verdict"] != "constant"]
    found, explained = rows["verdict"].isin(["explains", "entangled"]), rows["explained"].fillna(0)

    def tip(row: Any) -> list[str]:
        return [row.cause, counted(row.opinions, "opinion")]

    colours = np.where(found, theme.ACCENT, theme.NEUTRAL)
    room = (rows["explained_high"] - explained).fillna(0)
    traces = [
        marks.bars(rows, explained, tip, colours, name="Estimate"),
        marks.bars(rows, room, tip, theme.NOT_RATED, name="Upper bound"),
    ]
    across = share_axis("Share of the disagreement", range=[0, 1.02], showgrid=True)
    asides = [verdicts[each] for each in rows["verdict"]]
    return row_chart(traces, rows["cause"], across, asides=asides, bargap=0.45)


def groups_chart(rows: pd.DataFrame) -> go.Figure:
    """The split within each group of one candidate."""

    def tip(row: Any) -> list[str]:
        return [row.group, tooltips.level(row, POPULARITY)]

    total = rows["positive"] + rows["negative"]
    inside = {"textposition": "inside", "insidetextanchor": "middle", "textangle": 0}
    traces = [
        marks.bars(rows, rows[side] / total, tip, theme.SIDES[side], name=side.capitalize())
        | {"text": [f"{count:,}" if count else "" for count in rows[side]]}
        | {"textfont": {"color": "white"}, **inside}
        for side in ("positive", "negative")
    ]
    return row_chart(
        traces,
        rows["group"],
        share_axis("Share of opinions", range=[0, 1.02]),
        row_height=44 if len(rows) < 6 else 32,
        uniformtext={"minsize": 10, "mode": "hide"},
    )
