"""Charts of a recommendation's reasons and evidence, of models side by side, and of groups."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
lazy import plotly.graph_objects as go

from abcft_core.charts import marks, shapes, theme, tooltips
from abcft_core.charts.shapes import axis, row_chart, share_axis, value_bars
from abcft_core.stats.measures import MIN_OPINIONS


def reason_bars(reasons: pd.DataFrame, title: str) -> go.Figure:
    """A bar per reason: to the right where it raises the total, to the left where it lowers it."""
    values = reasons["contribution"].to_numpy().round(2)
    names = [name.partition(" (fallback")[0] for name in reasons["reason"]]
    colours = np.where(values < 0, theme.NEGATIVE, theme.POSITIVE)
    return value_bars(names, values, title, "+z.2f", colours, length=28, row_height=38)


def evidence_bars(evidence: pd.DataFrame) -> go.Figure:
    """Each aspect's popularity, faint on few opinions, and the model's outlook where it has one."""
    rows = evidence.head(theme.MOST_ASPECTS)
    thin = rows["positive"] + rows["negative"] < MIN_OPINIONS

    def tip(row: Any) -> list[str]:
        outlook = [f"Chance of liking it: {row.outlook:.0%}"] if "outlook" in rows else []
        return [row.aspect, tooltips.sides(row.positive, row.negative), *outlook]

    name = "Opinions so far"
    traces = [marks.bars(rows, rows["popularity"], tip, theme.POSITIVE, thin, name=name)]
    if "outlook" in rows:
        name = "Chance that they like it"
        traces.append(marks.diamonds(rows, "outlook", tip, theme.ACCENT, name))
    return row_chart(traces, rows["aspect"], share_axis("% positive (popularity)"))


def measure_dots(
    table: pd.DataFrame, measure: str, title: str, baselines: Sequence[str]
) -> go.Figure:
    """One measure of `evaluate` by model, one standard deviation each way. Baselines are grey."""
    mean, spread = table[measure], table[f"{measure}_std"].fillna(0)
    rows = table.assign(mean=mean, spread=spread, mean_low=mean - spread, mean_high=mean + spread)

    def tip(row: Any) -> list[str]:
        return [row.model, f"{row.mean:.3f} ± {row.spread:.3f}"]

    plain = rows["model"].isin(baselines)
    traces = [
        marks.dots(part, "mean", part.index, tip, colour)
        for part, colour in ((rows[plain], theme.NEUTRAL), (rows[~plain], theme.ACCENT))
    ]
    return row_chart(traces, table["model"], axis(title, showgrid=True))


def profile_heatmap(
    shares: np.ndarray,
    labels: Sequence[str],
    aspects: Sequence[str],
    title: str,
    counts: tuple[np.ndarray, np.ndarray] | None = None,
) -> go.Figure:
    """Shares as groups x aspects; of many aspects, those that differ most.

    With the `counts` for and against, cells that rest on few are grey. `customdata` is the group
    times the number of all aspects, plus the aspect's code.
    """
    spread = np.nan_to_num(np.fmax.reduce(shares) - np.fmin.reduce(shares), nan=-1)
    shown = np.sort(np.argsort(-spread, kind="stable")[: theme.MOST_ASPECTS])
    places = np.arange(shares.size).reshape(shares.shape)[:, shown].ravel()
    tints = shares.flat[places]
    thin = np.add(*counts).flat[places] < MIN_OPINIONS if counts else False
    texts = shapes.cell_texts(tints, ".0%")
    cells = pd.DataFrame({"tint": tints, "text": texts, "thin": thin}, places)

    def tip(row: Any) -> list[str]:
        group, aspect = divmod(row.Index, len(aspects))
        sides = [tooltips.sides(*(each[group, aspect] for each in counts))] if counts else []
        return [labels[group], aspects[aspect], *sides]

    rows, names = [shapes.wrapped(each, 3, 20) for each in labels], [aspects[at] for at in shown]
    below = axis(title, side="bottom")
    return shapes.heatmap(cells, tip, theme.TINTS, rows, names, 190 + 48 * len(rows), **below)
