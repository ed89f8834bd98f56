"""The overall rating: how it is spread, and its mean for each item."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from abcft_core.data.dataset import Dataset, Rows
from abcft_core.data.needs import need
from abcft_core.data.vocabulary import Id
from abcft_core.errors import NotEnoughDataError
from abcft_core.stats.means import Moments

_MOST_STEPS = 20


def overall_counts(
    data: Dataset, item: Id | None = None, rows: Rows = slice(None), step: float | None = None
) -> pd.DataFrame:
    """overall, reviews and share, lowest first, for an item or some rows. `attrs` has the `mean`
    of the ratings and the `step` between levels, by default `overall_step`.

    Ratings between the points of the scale, as from a source on another, are rounded.
    """
    need(data, "overall", "see how it is spread")
    rows = rows if item is None else data.item_rows(item)
    exact, step = (
        pd.Series(np.asarray(data.overall)[rows]).value_counts(),
        step or overall_step(data),
    )
    if exact.empty:
        raise NotEnoughDataError("None of these reviews has an overall rating. Widen the filters.")
    ratings = exact.index.to_numpy(np.float64)
    counts = exact.groupby(_rounded(data, ratings, step)).sum()
    table = pd.DataFrame({"overall": counts.index, "reviews": counts.to_numpy()})
    table["share"] = table["reviews"] / table["reviews"].sum()
    table.attrs = {"mean": float(np.average(ratings, weights=exact)), "step": step}
    return table


def rows_rated(data: Dataset, rating: float) -> NDArray[np.intp]:
    """The reviews in one row of `overall_counts`."""
    return np.flatnonzero(
        _rounded(data, np.asarray(data.overall, float), overall_step(data)) == rating
    )


def by_item(data: Dataset) -> pd.DataFrame:
    """item and reviews, the most reviewed first. With an overall rating, also how many are
    `rated`, and `mean_rating` with Student's 95% interval, cut to the scale."""
    columns = {"reviews": data.reviews_per_item}
    if data.overall is not None:
        moments = Moments.by_group(data.overall, data.item_codes, len(data.items))
        columns |= moments.columns(*_ends(data))
    items = np.argsort(-data.reviews_per_item, kind="stable")
    ordered = {name: values[items] for name, values in columns.items()}
    return pd.DataFrame({"item": data.items.decode(items), **ordered})


def overall_step(data: Dataset) -> float:
    """The longest step of a point or less that reaches every rating. Where there is none, a point,
    or a twentieth of a scale whose points are too few or too many."""
    low, high = _ends(data)
    places = (pd.Series(data.overall).dropna().unique().astype(float) - low) / (high - low)
    points = round(high - low)
    for steps in range(points if 1 <= points <= _MOST_STEPS else 4, _MOST_STEPS + 1):
        if np.allclose(places * steps, np.rint(places * steps), atol=0.01):
            return (high - low) / steps
    return (high - low) / (points if 3 <= points <= _MOST_STEPS else _MOST_STEPS)


def _rounded(data: Dataset, ratings: np.ndarray, step: float) -> NDArray[np.float64]:
    low = _ends(data)[0]
    return np.round(low + step * np.floor((ratings - low) / step + 0.5), 6)


def _ends(data: Dataset) -> tuple[float, float]:
    return data.rating_scale.low, data.rating_scale.high
