"""Charts of what the text says."""

from typing import Any

import numpy as np
import pandas as pd
lazy import plotly.graph_objects as go

from abcft_core.charts import marks, theme
from abcft_core.charts.shapes import row_chart, share_axis, value_bars
from abcft_core.words import counted


def theme_bars(themes: pd.DataFrame) -> go.Figure:
    """The reviews of each theme, in the colour of its side."""
    colours = np.where(themes["sentiment"] == "negative", theme.NEGATIVE, theme.POSITIVE)
    return value_bars(themes["theme"], themes["reviews"], "Reviews", ",d", colours, length=28)


def agreement_dots(table: pd.DataFrame) -> go.Figure:
    """How often text and stars agree on each aspect, beside what chance would give."""

    def tip(row: Any) -> list[str]:
        agree = f"{row.agreement:.0%} of {counted(row.reviews, 'review')}"
        return [row.aspect, agree, f"By chance: {row.by_chance:.0%}"]

    traces = [
        marks.dots(table, "agreement", np.arange(len(table)), tip, theme.ACCENT, name="Agree"),
        marks.diamonds(table, "by_chance", tip, theme.NEUTRAL, "By chance"),
    ]
    return row_chart(traces, table["aspect"], share_axis("Reviews whose text and stars agree"))
