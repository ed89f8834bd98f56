"""One group's tallies against another's: the one test behind every "ahead", "down" or "level"."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from abcft_core.data.dataset import Dataset, check_dataset
from abcft_core.data.needs import lacks, need, unlock
from abcft_core.errors import MissingColumnError, check_choice
from abcft_core.insights.tallies import (
    GAPS,
    MEAN,
    POPULARITY,
    Rating,
    Tally,
    aspect_named,
    every_rating,
    rating_of,
)
from abcft_core.stats.means import compare_means
from abcft_core.stats.measures import MIN_OPINIONS, Floats
from abcft_core.stats.significance import (
    FALSE_DISCOVERY_RATE,
    compare_shares,
    difference_interval,
    is_finding,
    popularity_columns,
)
from abcft_core.stats.thresholds import NOTICEABLE


def compared(data: Dataset, by: str, view: str) -> list[Rating]:
    """The ratings that a comparison covers: the aspects and, by mean, the overall one first."""
    check_dataset(data)
    check_choice("by", by, GAPS)
    if by == POPULARITY and lacks(data, "aspects") and not lacks(data, "overall"):
        raise MissingColumnError(
            f'{unlock("aspects", view)} For the overall rating, compare by mean (by="mean").'
        )
    need(data, "rating" if by == MEAN else "aspects", view)
    return [each for each in every_rating(data) if by == MEAN or each.name in data.aspects]


def widths(data: Dataset, names: Iterable[str], by: str) -> Floats:
    """The range of the measure for each of some ratings."""
    scales = (rating_of(data, aspect_named(data, name)).scale for name in names)
    return np.array([each.high - each.low if by == MEAN else 1 for each in scales])


def differences(one: Tally, other: Tally, by: str, fewest: int = MIN_OPINIONS) -> dict[str, Floats]:
    """Row by row, both kinds of difference with their intervals, and the test of the one chosen.

    All rows with the `fewest` ratings on both sides are tested, under one false discovery rate.
    """
    tested = np.minimum(one.evidence(by), other.evidence(by)) >= fewest
    means = compare_means(tested, one.moments, other.moments)
    ends = ("difference", "difference_low", "difference_high")
    of_means = {f"mean_{name}": means[name] for name in ends}
    if by == POPULARITY:
        return compare_shares(tested, *one.sides, *other.sides) | of_means
    of_shares = zip(ends, difference_interval(*one.sides, *other.sides), strict=True)
    return means | dict(of_shares) | of_means


def noticeable(gap: ArrayLike, width: ArrayLike, by: str) -> NDArray[np.bool_]:
    """Whether a difference is large enough to tell of, on a scale of some width."""
    return np.abs(np.asarray(gap)) >= NOTICEABLE * np.asarray(width if by == MEAN else 1)


def change_verdicts(
    gap: ArrayLike, large: ArrayLike, p_value: ArrayLike, q_value: ArrayLike
) -> NDArray[np.str_]:
    """For each test of two periods: "up", "down", "level" (no clear change) or "too few".

    A `large` enough gap that would pass alone, but not among its fellow tests, "may be" up or down.
    """
    way = np.where(np.asarray(gap) > 0, "up", "down")
    real, leans = (
        (np.asarray(p) <= FALSE_DISCOVERY_RATE) & np.asarray(large) for p in (q_value, p_value)
    )
    verdicts = np.select([real, leans], [way, np.strings.add("may be ", way)], "level")
    return np.where(np.isnan(np.asarray(p_value)), "too few", verdicts)


def standings(
    ratings: Sequence[Rating], own: Tally, peers: Tally, by: str, slight: bool = True
) -> pd.DataFrame:
    """A row for each group and rating, against the group's peers.

    `standing` is "ahead", "behind", "level" (no clear difference) or "too few". `hint` is "may be
    ahead" or "may be behind" where the row's own interval excludes 0, but the table has so many
    rows that chance could give that. Without `slight`, only noticeable differences count.
    """
    each = np.tile(np.arange(len(ratings)), len(own.sums))
    own, peers = (Tally(side.sums.reshape(len(each), -1)) for side in (own, peers))
    low, high = np.array([(r.scale.low, r.scale.high) for r in ratings])[each].T
    found, gap = differences(own, peers, by), GAPS[by]
    tested = ~np.isnan(found["p_value"])
    counts = tested & (slight | noticeable(found[gap], high - low, by))
    clear, direction = counts & is_finding(found), np.where(found[gap] > 0, "ahead", "behind")
    leans = counts & ~clear & (found[f"{gap}_low"] * found[f"{gap}_high"] > 0)
    peer_positive, peer_negative = peers.sides
    return pd.DataFrame(
        {
            "aspect": np.array([rating.name for rating in ratings], object)[each].tolist(),
            "standing": np.where(clear, direction, np.where(tested, "level", "too few")),
            **popularity_columns(*own.sides),
            "peer_positive": peer_positive,
            "peer_negative": peer_negative,
            "peer_popularity": peers.value(POPULARITY),
            **{name: values for name, values in found.items() if "mean" not in name},
            **own.moments.columns(low, high),
            "peer_mean": peers.value(MEAN),
            **{name: values for name, values in found.items() if "mean" in name},
            "hint": np.where(leans, np.strings.add("may be ", direction), ""),
        }
    )


def clear_rows(table: pd.DataFrame) -> pd.DataFrame:
    """The rows of `standings` that really differ."""
    return table[table["standing"].isin(["ahead", "behind"])]
