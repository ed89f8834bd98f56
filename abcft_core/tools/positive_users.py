"""An item's most positive users (MPU), and whether their liking carries over (Hypothesis 1)."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from abcft_core.data.dataset import Dataset, check_dataset
from abcft_core.data.vocabulary import Id
from abcft_core.errors import check_count
from abcft_core.progress import Progress, silent
from abcft_core.tools.blocks import Block, blocks
from abcft_core.tools.measures import popularity, share
from abcft_core.tools.ranking import top
from abcft_core.tools.reviews import reviews_of

# Hiding an aspect lowers a squared distance by at most 4, so a user 5 from an item's cut is
# on the same side of it whichever aspect is hidden.
_REACH = 5


def most_positive_users(
    data: Dataset, item: Id, n: int = 10, aspects: Id | Iterable[Id] | None = None
) -> pd.DataFrame:
    """MPU: the reviewers of an item nearest to an imagined user who is +1 on everything.

    distance = sqrt(sum over the chosen aspects of (1 - s)^2); ties go to the higher mean rating.
    """
    check_dataset(data)
    rows, codes = data.item_rows(item), data.aspect_codes(aspects)
    squared = _squared_distance(data, rows, slice(None) if aspects is None else codes)
    rating_or_zero = np.concatenate([[0], data.levels[1:]])

    def mean_rating(at: NDArray[np.intp]) -> NDArray[np.float64]:
        rated = data.rating_codes.T.take(rows.start + at, axis=1)[codes]
        # Rounded, so that the order of a sum cannot break a tie.
        return share(rating_or_zero.take(rated).sum(axis=0), (rated > 0).sum(axis=0)).round(9)

    best = top(n, squared, lambda at: np.fmin(-mean_rating(at), np.inf))
    chosen = rows.start + best.positions
    sentiments = data.sentiments.T.take(chosen, axis=1)
    columns = {
        "user": data.users.decode(data.user_codes[chosen]),
        "distance": np.sqrt(squared[best.positions], dtype=np.float64),
        "mean_rating": mean_rating(best.positions),
        "opinions": np.abs(sentiments[codes]).sum(axis=0),
    }
    return best.table(columns | dict(zip(data.aspect_columns(columns), sentiments, strict=True)))


def rated_positive_users(
    data: Dataset, item: Id, n: int = 10, aspects: Id | Iterable[Id] | None = None
) -> pd.DataFrame:
    """The most positive users with their raw ratings, which keep neutral and not rated apart."""
    users = most_positive_users(data, item, n, aspects)
    table = reviews_of(data, [(user, item) for user in users["user"]]).drop(columns="item")
    table.insert(1, "distance", users["distance"])
    table.attrs = users.attrs
    return table


@dataclass(frozen=True, eq=False)
class LeaveOneOut:
    """`accuracy` and `base_rate` are means over `cells` item-aspect pairs; NaN without any."""

    n: int
    accuracy: float
    base_rate: float
    cells: int
    by_aspect: pd.DataFrame


def leave_one_aspect_out(data: Dataset, n: int = 10) -> LeaveOneOut:
    """Hypothesis 1: do the n users most positive on the other aspects like the hidden one too?

    A cell's accuracy is the positive share of their opinions on the hidden aspect. Users tied at
    the cut share the remaining places equally. The base rate is the same cells' popularity.
    """
    check_dataset(data)
    check_count("n", n)
    sums = np.sum([_test_items(data, block, min(n, len(data))) for block in blocks(data)], axis=0)
    by_aspect = pd.DataFrame(
        {
            "aspect": data.aspects,
            "accuracy": share(sums[:, 0], sums[:, 2]),
            "base_rate": share(sums[:, 1], sums[:, 2]),
            "cells": sums[:, 2].astype(np.int64),
        }
    ).sort_values(["accuracy", "aspect"], ascending=[False, True], ignore_index=True)
    total = sums.sum(axis=0)
    means = share(total[:2], total[2])
    return LeaveOneOut(n, float(means[0]), float(means[1]), int(total[2]), by_aspect)


def accuracy_by_n(
    data: Dataset, ns: tuple[int, ...] = (1, 2, 3, 5, 10, 20, 50), progress: Progress = silent
) -> dict[int, LeaveOneOut]:
    """`leave_one_aspect_out` for several n."""
    results = {}
    for done, n in enumerate(ns):
        progress(done / len(ns), f"Hiding each aspect from the top {n}")
        results[n] = leave_one_aspect_out(data, n)
    return results


def accuracy_table(results: Iterable[LeaveOneOut]) -> pd.DataFrame:
    """A row per n."""
    rows = [(result.n, result.accuracy, result.base_rate, result.cells) for result in results]
    return pd.DataFrame(rows, columns=["n", "accuracy", "base_rate", "cells"])


def _squared_distance(data: Dataset, rows: slice, aspects: list[int] | slice) -> np.ndarray:
    """Sum of (1 - s)^2 for each review."""
    gaps = 1 - data.sentiments.T[aspects, rows]
    gaps *= gaps
    return gaps.sum(axis=0, dtype=np.int16 if len(data.aspects) < 2**13 else int)


def _test_items(data: Dataset, block: Block, places: int) -> NDArray[np.float64]:
    """Per hidden aspect, over some items' cells: the sum of accuracy, of base rate, and of 1."""
    items, rows, sizes = block.items, block.rows, block.sizes
    slots = _slots(_squared_distance(data, rows, slice(None)), sizes, places)
    base_rates = popularity(data.counts.positive[items], data.counts.negative[items])
    sums = np.zeros((len(data.aspects), 3))
    for aspect, sentiment in enumerate(data.sentiments[rows].T):
        accuracy = popularity(*_opinions_of_the_chosen(slots + sentiment, len(sizes), places))
        cells = ~np.isnan(accuracy)
        sums[aspect] = accuracy[cells].sum(), base_rates[cells, aspect].sum(), cells.sum()
    return sums


def _slots(squared: np.ndarray, sizes: NDArray[np.int64], places: int) -> NDArray[np.int64]:
    """Each review's slot in an items x distance bands x sentiments table, for a sentiment of 0.

    The band is the squared distance on all aspects, counted from that of the item's n-th user.
    """
    items, width = np.arange(len(sizes)), int(squared.max()) + 1
    ranked = np.repeat((items * width).astype(np.min_scalar_type(-width * len(items))), sizes)
    ranked += squared
    ranked.sort()
    cuts = ranked[np.cumsum(sizes) - sizes + np.minimum(sizes, places) - 1] - items * width
    bands = (squared - np.repeat(cuts.astype(squared.dtype), sizes)).clip(-_REACH, _REACH)
    return np.repeat((items * (2 * _REACH + 1) + _REACH) * 3 + 1, sizes) + 3 * bands


def _opinions_of_the_chosen(
    slots: NDArray[np.int64], items: int, places: int
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Per item, how many of the places go to users who like, and dislike, the hidden aspect."""
    shape = (items, 2 * _REACH + 1, 3)
    negative, neutral, positive = np.bincount(slots, minlength=np.prod(shape)).reshape(shape).T
    liking, disliking = np.zeros((2, items))
    free = np.full(items, places)
    for band in range(-4, _REACH + 1):
        # Without the hidden aspect, a 0 on it is 1 nearer than on all aspects, and a -1 is 4.
        likes = positive[band] if band >= 0 else 0
        dislikes = negative[band + 4]
        tied = likes + dislikes + (neutral[band + 1] if band >= -1 else 0)
        taken = np.minimum(free, tied)
        each = taken / np.maximum(tied, 1)
        liking += each * likes
        disliking += each * dislikes
        free -= taken
    return liking, disliking
