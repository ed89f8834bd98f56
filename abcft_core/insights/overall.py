"""The overall rating in a few figures: its mean, its change, its rank, and who would recommend."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from abcft_core.data.dataset import Dataset, Rows, Segment
from abcft_core.data.filters import Ids, id_list
from abcft_core.data.needs import lacks, need
from abcft_core.data.periods import DAY, MONTH, Period
from abcft_core.data.scale import Scale
from abcft_core.data.vocabulary import Id
from abcft_core.display import Displayed
from abcft_core.errors import NotEnoughDataError
from abcft_core.insights.comparisons import change_verdicts, differences, noticeable
from abcft_core.insights.memo import once_per_dataset
from abcft_core.insights.reviews import SegmentValues, choose_rows, item_id
from abcft_core.insights.tallies import EVERY_ROW, MEAN, Rating, Tally, period_groups, rating_of
from abcft_core.stats.measures import MIN_OPINIONS
from abcft_core.stats.significance import is_finding
from abcft_core.stats.thresholds import MIN_IN_PERIOD
from abcft_core.tools.overall import overall_counts, overall_step
from abcft_core.words import counted

_MONTHS = (12, 6, 3, 1)
_RECOMMENDS = re.compile(r"recommend(?!er)", re.IGNORECASE)
_NEGATED = re.compile(r"(?<![a-z])(not|no|un|non)[ _-]?recommend", re.IGNORECASE)
_YES = {"1", "1.0", "y", "yes", "true", "recommended"}
_NO = {"0", "0.0", "n", "no", "false", "not recommended"}
_step = once_per_dataset(overall_step)


@dataclass(frozen=True)
class Change:
    """The mean rating of the latest `months`, which are `after`, less that of those `before`.

    `verdict` is "up", "down", "level" (no clear change) or "too few".
    """

    months: int
    before: Period
    after: Period
    mean_before: float
    mean_after: float
    verdict: str

    @property
    def difference(self) -> float:
        return self.mean_after - self.mean_before


@dataclass(frozen=True)
class Rank:
    """`place` by mean rating `among` items, of which some are clearly `above` and `below`."""

    place: int
    among: int
    above: int
    below: int


@dataclass(frozen=True, eq=False)
class OverallRating(Displayed):
    """Of `reviews`, those `rated` have a `mean` with a 95% interval from `low` to `high`.

    `positive` and `negative` count the ratings on each side, and `table` those at each level.
    `recommend` is how many would and how many said either way. What cannot be known is None.
    """

    item: str | None
    reviews: int
    rated: int
    mean: float
    low: float
    high: float
    positive: int
    negative: int
    recommend: tuple[int, int] | None
    change: Change | None
    rank: Rank | None
    table: pd.DataFrame
    headline: str


def overall_rating(
    data: Dataset, item: Id | None = None, *, rivals: Ids = (), segments: SegmentValues = ()
) -> OverallRating:
    """Of all reviews or of one item's, ranked among all items or its `rivals`.

    `segments` limits everything to the reviews with these values. The change is that of the
    latest 12 calendar months in the data or, in a shorter history, of the latest 6, 3 or 1.
    """
    need(data, "overall", "see its mean")
    rating, segments = rating_of(data, None), dict(segments)
    rows: Rows = choose_rows(data, item, segments=segments) if segments else data.rows_of(item)
    own = rating.tally(rows)[0]
    count, mean, low, high = own.moments.columns(rating.scale.low, rating.scale.high).values()
    if not count:
        raise NotEnoughDataError("None of these reviews has an overall rating. Widen the filters.")
    whose = "" if item is None or lacks(data, "items") else f" of {data.words.item(item)}"
    positive, negative = map(int, own.sides)
    return OverallRating(
        item=item_id(data, item),
        reviews=len(rating.codes[rows]),
        rated=int(count),
        mean=float(mean),
        low=float(low),
        high=float(high),
        positive=positive,
        negative=negative,
        recommend=recommending(data, rows),
        change=_change(data, rating, rows),
        rank=None if item is None else _rank(data, rating, item, rivals, segments),
        table=overall_counts(data, rows=rows, step=_step(data)),
        headline=f"The mean overall rating{whose} is {mean:.2f} on a scale of {rating.scale}, "
        f"from {counted(count, 'review')}.",
    )


def recommending(data: Dataset, rows: Rows = EVERY_ROW) -> tuple[int, int] | None:
    """How many of some reviews recommend, and how many say, if any does."""
    if (rating := recommendation(data)) is None:
        return None
    would, would_not = map(int, rating.tally(rows)[0].sides)
    return (would, would + would_not) if would + would_not else None


@once_per_dataset
def recommendation(data: Dataset) -> Rating | None:
    """Whether each review recommends, as a rating of 0 or 1, by the first column that says."""
    codes = None
    for segment in filter(_is_yes_or_no, data.segments):
        answers = [0, *(2 if value.casefold() in _YES else 1 for value in segment.values)]
        said = np.array(answers, np.int8)[segment.codes + 1]
        codes = said if codes is None else np.where(codes > 0, codes, said)
    if codes is None:
        return None
    return Rating("Would recommend", Scale.between(0, 1), codes, np.array([np.nan, 0, 1]))


def _is_yes_or_no(segment: Segment) -> bool:
    if not _RECOMMENDS.search(segment.name) or _NEGATED.search(segment.name):
        return False
    return {value.casefold() for value in segment.values} <= _YES | _NO


@once_per_dataset
def _latest_periods(data: Dataset) -> tuple[int, Period, Period] | None:
    """Their months, the earlier and the later: the same for every item, so that changes compare."""
    if data.dates is None or np.isnat(first := np.fmin.reduce(data.dates)):
        return None
    end = np.fmax.reduce(data.dates).astype("datetime64[M]") + MONTH
    span = int(end - first.astype("datetime64[M]"))
    if not (months := next((each for each in _MONTHS if 2 * each <= span), 0)):
        return None
    earlier, later, after = (end - np.array([2, 1, 0]) * months * MONTH).astype("datetime64[D]")
    return months, Period(earlier, later - DAY), Period(later, after - DAY)


@once_per_dataset
def _by_item(data: Dataset) -> Tally:
    return rating_of(data, None).tally(EVERY_ROW, data.item_codes, len(data.items))


def _change(data: Dataset, rating: Rating, rows: Rows) -> Change | None:
    if data.dates is None or (periods := _latest_periods(data)) is None:
        return None
    months, before, after = periods
    both = rating.tally(rows, period_groups(data.dates[rows], before, after), 3)
    if not both[1:].evidence(MEAN).all():
        return None
    found = differences(both[2:], both[1:2], MEAN, MIN_IN_PERIOD)
    gap = found["mean_difference"]
    large = noticeable(gap, rating.scale.high - rating.scale.low, MEAN)
    (verdict,) = change_verdicts(gap, large, found["p_value"], found["q_value"]).tolist()
    mean_before, mean_after = both[1:].value(MEAN).tolist()
    return Change(months, before, after, mean_before, mean_after, verdict)


def _rank(
    data: Dataset, rating: Rating, item: Id, rivals: Ids, segments: Mapping[str, Id]
) -> Rank | None:
    """Among those with enough ratings. Equal means share the better place."""
    code, items = data.items.code(item), _by_item(data)
    if segments:
        rows = choose_rows(data, segments=segments)
        items = rating.tally(rows, data.item_codes[rows], len(data.items))
    enough = items.evidence(MEAN) >= MIN_OPINIONS
    others = np.array([*map(data.items.code, id_list(rivals))] or np.arange(len(data.items)))
    others = others[enough[others] & (others != code)]
    if not enough[code] or not len(others):
        return None
    found = differences(items[others], items[np.full(len(others), code)], MEAN)
    higher, clear = found["mean_difference"] > 1e-9, is_finding(found)
    above, below = int((clear & higher).sum()), int((clear & ~higher).sum())
    return Rank(int(higher.sum()) + 1, len(others) + 1, above, below)
