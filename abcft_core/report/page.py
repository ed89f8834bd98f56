"""A report as one HTML file that needs nothing else."""

import json
from typing import Any

import pandas as pd
import plotly.graph_objects as go
from jinja2 import Environment, PackageLoader, StrictUndefined
from plotly.offline import get_plotlyjs

from abcft_core.report.content import Report, Table

MOST_ROWS, MOST_CHARACTERS = 15, 360
_PERCENTAGES = ("popularity", "peer_popularity", "accuracy", "base_rate", "stability")
_HEADINGS = {
    "popularity": "Positive share",
    "peer_popularity": "Peers",
    "cells": "Items",
    "name": "Item",
}
_AXIS = {"gridcolor": "#E4E7EB", "zerolinecolor": "#C5CAD1", "title": {"standoff": 8}}
_LOOK = {
    "font": {"family": "system-ui, sans-serif", "size": 12, "color": "#1B2430"},
    "paper_bgcolor": "white",
    "plot_bgcolor": "white",
    "xaxis": _AXIS,
    "yaxis": _AXIS | {"ticklabelstandoff": 6},
}


def to_html(report: Report) -> str:
    """The page, with Plotly inside it and a policy that forbids every network request."""
    pages = Environment(
        loader=PackageLoader("abcft_core.report", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.filters.update(chart=_chart, columns=_columns)
    template = pages.get_template("page.html")
    return template.render(report=report, plotly=get_plotlyjs(), most_rows=MOST_ROWS)


def _chart(figure: go.Figure) -> dict[str, Any]:
    chart = json.loads(figure.to_json())
    chart["layout"]["template"] = {"layout": _LOOK}
    return chart


def _columns(table: Table) -> list[dict[str, Any]]:
    columns = []
    for name in table.shown:
        values = table.frame[name].head(MOST_ROWS)
        columns.append(
            {
                "heading": _HEADINGS.get(name, name.replace("_", " ").capitalize()),
                "kind": "number" if values.dtype.kind in "iuf" else name,
                "cells": [_cell(name, value) for value in values.tolist()],
            }
        )
    return columns


def _cell(column: str, value: Any) -> str:
    if pd.isna(value):
        return "–"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int | float):
        plain = "," if isinstance(value, int) else ".2f"
        return format(value, ".0%" if column in _PERCENTAGES else plain)
    if isinstance(value, pd.Timestamp):
        return value.date().isoformat()
    return value if len(value) <= MOST_CHARACTERS else value[:MOST_CHARACTERS].rstrip() + "…"
