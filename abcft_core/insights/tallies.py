"""The overall rating and the aspects alike: summed by group."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from abcft_core.data.dataset import Dataset, Rows
from abcft_core.data.indexes import count_codes
from abcft_core.data.needs import lacks, need
from abcft_core.data.periods import DAY, Period
from abcft_core.data.scale import Scale
from abcft_core.data.vocabulary import Id
from abcft_core.insights.memo import once_per_dataset
from abcft_core.stats.means import Moments
from abcft_core.stats.measures import Floats, popularity

OVERALL = "Overall rating"
"""What stands for the overall rating in a column of aspects."""
MEAN, POPULARITY = "mean", "popularity"
"""What a comparison goes `by`."""
GAPS = {MEAN: "mean_difference", POPULARITY: "difference"}
"""The column that holds the difference by each."""
LEVELS = {MEAN: "mean_rating", POPULARITY: "popularity"}
"""The column that holds each measure itself."""
EVERY_ROW = slice(None)
_MOST_CELLS = 2**22


@dataclass(frozen=True, eq=False)
class Tally:
    """Along the last axis: the ratings for and against, then the `Moments` of all."""

    SUMS = 6

    sums: Floats

    def __getitem__(self, at: Any) -> Tally:
        return Tally(self.sums[at])

    def __sub__(self, other: Tally) -> Tally:
        return Tally(self.sums - other.sums)

    def sum(self) -> Tally:
        """Over the first axis."""
        return Tally(self.sums.sum(axis=0))

    @property
    def sides(self) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        return self.sums[..., 0].astype(np.int64), self.sums[..., 1].astype(np.int64)

    @property
    def moments(self) -> Moments:
        return Moments(self.evidence(MEAN), self.sums[..., 3], self.sums[..., 4], self.sums[..., 5])

    def evidence(self, by: str) -> NDArray[np.int64]:
        """The ratings that count: a neutral one is part of a mean, but is no opinion."""
        return np.add(*self.sides) if by == POPULARITY else self.sums[..., 2].astype(np.int64)

    def value(self, by: str) -> Floats:
        return self.moments.mean if by == MEAN else popularity(*self.sides)


@dataclass(frozen=True, eq=False)
class Rating:
    """An aspect or the overall rating. Each review's code is a place in `levels`, 0 for none."""

    name: str
    scale: Scale
    codes: NDArray[np.integer]
    levels: Floats

    @classmethod
    def of(cls, name: str, scale: Scale, values: np.ndarray) -> Rating:
        """From each review's rating, which is NaN for none."""
        codes, levels = pd.factorize(values)
        small = (codes + 1).astype(np.min_scalar_type(-len(levels) - 1))
        return cls(name, scale, small, np.r_[np.nan, levels.tolist()])

    def tally(self, rows: Rows = EVERY_ROW, groups: Any = 0, size: int = 1) -> Tally:
        """For each of `size` groups, given the group of each of some reviews."""
        codes, count = self.codes[rows], len(self.levels)
        signs, values = self.scale.sentiment(self.levels), np.nan_to_num(self.levels)
        terms = np.c_[signs > 0, signs < 0, ~np.isnan(self.levels), values, values**2, values**3]
        if size > 1 and size * count > _MOST_CELLS:
            return Tally(np.stack([np.bincount(groups, t[codes], size) for t in terms.T], axis=1))
        cells = codes if size == 1 else np.multiply(groups, count, dtype=np.int32) + codes
        return Tally(count_codes(cells, size * count).reshape(size, count) @ terms.astype(float))


def best_measure(data: Dataset) -> str:
    """Means, which tell a 4 from a 5, unless the aspects were read from text and are only signs."""
    return MEAN if lacks(data, "mentions") else POPULARITY


def every_rating(data: Dataset) -> list[Rating]:
    aspects = [rating_of(data, aspect) for aspect in data.aspects]
    return aspects if lacks(data, "overall") else [rating_of(data, None), *aspects]


def rating_of(data: Dataset, aspect: Id | None) -> Rating:
    """An aspect, or with None the overall rating."""
    if aspect is None:
        return _overall(data)
    code = data.aspect_code(aspect)
    return Rating(data.aspects[code], data.scale, data.rating_codes[:, code], data.levels)


def aspect_named(data: Dataset, name: str) -> str | None:
    """The aspect in a row of a comparison, or None if the row is the overall rating's."""
    return name if name in data.aspects else None


def tallies(
    ratings: Sequence[Rating], rows: Rows = EVERY_ROW, groups: ArrayLike = 0, size: int = 1
) -> Tally:
    """Groups x ratings."""
    return Tally(np.stack([each.tally(rows, groups, size).sums for each in ratings], axis=1))


def period_groups(days: NDArray[np.datetime64], before: Period, after: Period) -> NDArray[np.int8]:
    """Groups to tally by: 1 for a day `before`, 2 for one `after`, and 0 for any other."""
    # On millions of days, this is several times faster than `np.where`.
    return before.holds(days) + np.int8(2) * after.holds(days)


def day_groups(days: NDArray[np.datetime64], first: np.datetime64) -> NDArray[np.int64]:
    """Groups to tally by: 1 for the `first` day, 2 for the next, and 0 for a missing one."""
    groups = (days - (first - DAY)).view(np.int64)
    return groups.clip(0, out=groups)  # NaT is the lowest integer.


def totals(data: Dataset, ratings: Sequence[Rating], segment: str | None = None) -> Tally:
    """Groups x ratings over all reviews, as one group or by a segment's value. Counted once."""
    known = _totals(data)
    if missing := [each for each in ratings if (each.name, segment) not in known]:
        if segment is None:
            found = tallies(missing)
        else:
            column = data.segment(segment)
            found = tallies(missing, EVERY_ROW, column.codes + 1, len(column.values) + 1)[1:]
        known |= {(each.name, segment): found.sums[:, at] for at, each in enumerate(missing)}
    return Tally(np.stack([known[each.name, segment] for each in ratings], axis=1))


@once_per_dataset
def _overall(data: Dataset) -> Rating:
    need(data, "overall", "compare it")
    assert data.overall is not None
    name = f"{OVERALL} (of the review)" if OVERALL in data.aspects else OVERALL
    return Rating.of(name, data.rating_scale, data.overall)


@once_per_dataset
def _totals(_: Dataset) -> dict[tuple[str, str | None], Floats]:
    return {}
