"""The reviews behind a number."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from abcft_core.data.dataset import Dataset, check_dataset
from abcft_core.data.needs import lacks, need, need_dates, need_segment, unlock
from abcft_core.data.periods import Period
from abcft_core.data.sides import SIDES, Sentiment, side_of
from abcft_core.data.vocabulary import Id
from abcft_core.display import Displayed
from abcft_core.errors import check_count
from abcft_core.stats.measures import Floats, share
from abcft_core.tools.reviews import rating_columns, review_table
from abcft_core.words import counted

NOT_RATED = "not rated"
SegmentValues = Mapping[str, Id] | Iterable[tuple[str, Id]]
"""One value for each of some segments."""


@dataclass(frozen=True, eq=False)
class SourceReviews(Displayed):
    """The first reviews of each side, and in `totals` how many each side has in all.

    Each table has `user`, `item`, `sentiment`, `rating` and, where the data has them, `overall`,
    `date`, a column per segment and `text`. `not_rated` counts the reviews on no side; `unrated`
    lists them, unless an aspect was asked for. `note` names the column that would add their words.
    `rows` has the data's row for each row of `table`.
    """

    positive: pd.DataFrame
    negative: pd.DataFrame
    neutral: pd.DataFrame
    unrated: pd.DataFrame
    totals: dict[str, int]
    not_rated: int
    headline: str
    note: str
    rows: NDArray[np.integer]

    @property
    def table(self) -> pd.DataFrame:
        parts = [self.positive, self.negative, self.neutral, self.unrated]
        return pd.concat(parts, ignore_index=True)


def source_reviews(
    data: Dataset,
    item: Id | None = None,
    aspect: Id | None = None,
    *,
    user: Id | None = None,
    sentiment: Sentiment | None = None,
    segments: Mapping[str, Id] | None = None,
    period: Period | None = None,
    rows: NDArray[np.integer] | None = None,
    n: int | None = 20,
    overall: bool = False,
) -> SourceReviews:
    """Up to `n` reviews for, against and neutral, or all: those with text first, then the newest.

    Without an aspect, a review's side is the sign of the sum of its sentiments and its rating the
    mean of its ratings; with `overall`, or in a set without aspects, both come from the overall
    rating. `rows` limits the choice to some reviews, such as a group's.
    """
    check_dataset(data)
    n = len(data) if n is None else n
    check_count("n", n)
    if sentiment is not None:
        sentiment = side_of(sentiment)
        need(data, "rating", "choose reviews by their side")
    if aspect is not None:
        need(data, "aspects", "choose reviews by one")
    if overall:
        need(data, "overall", "take sides by it")
    chosen = choose_rows(data, item, user, segments, period, rows)
    aspects = [] if overall and aspect is None else data.aspect_codes(aspect)
    signs, rated = sides_of(data, chosen, aspects)
    found = {
        side: chosen[rated & (signs == sign) & (sentiment in (None, side))]
        for side, sign in SIDES.items()
    }
    totals = {side: len(mine) for side, mine in found.items()}
    silent = chosen[~rated & (sentiment is None)]
    found[NOT_RATED] = silent if aspect is None else silent[:0]
    firsts = {side: first_rows(data, mine, n) for side, mine in found.items()}
    positive, negative, neutral, unrated = (
        _table(data, mine, aspects, side) for side, mine in firsts.items()
    )

    words = data.words
    about = [
        f" on {words.aspect(aspect)}" if aspect is not None else "",
        f" {'of' if aspect is None else 'at'} {words.item(item)}" if item is not None else "",
        f" by {words.user(user)}" if user is not None else "",
        *(f", where {words.having(*pair)}" for pair in (segments or {}).items()),
        f", {period}" if period else "",
    ]
    headline = counted(sum(map(len, found.values())), "review") + "".join(about)
    if not lacks(data, "rating"):
        told = [side for side in SIDES if sentiment in (None, side)]
        told += [NOT_RATED] if len(unrated) else []
        headline += ": " + ", ".join(f"{len(found[side]):,} {side}" for side in told)
    if aspect is not None and len(silent):
        verb = "rate" if lacks(data, "mentions") else "mention"
        headline += f". Another {len(silent):,} did not {verb} it"
    note = unlock("text", "read what they said") if lacks(data, "text") else ""
    shown = np.concatenate(list(firsts.values()))
    return SourceReviews(
        positive, negative, neutral, unrated, totals, len(silent), f"{headline}.", note, shown
    )


def sides_of(
    data: Dataset, rows: NDArray[np.integer], aspects: list[int]
) -> tuple[np.ndarray, NDArray[np.bool_]]:
    """Each review's sign, and whether it has a rating to take one from."""
    if not aspects and data.overall is not None and data.overall_scale:
        return data.overall_scale.sentiment(data.overall[rows]), ~np.isnan(data.overall[rows])
    balance, rated = np.zeros(len(rows), np.int16), np.zeros(len(rows), bool)
    for code in aspects:
        balance += data.sentiments[:, code][rows]
        rated |= data.rating_codes[:, code][rows] > 0
    return np.sign(balance), rated


def item_id(data: Dataset, item: Id | None) -> str | None:
    """The id as the data has it, where None stands for all items."""
    return None if item is None else data.items[data.items.code(item)]


def mean_ratings(ratings: np.ndarray) -> Floats:
    """Each review's mean over the aspects that it rates."""
    return share(np.nansum(ratings, axis=1), (~np.isnan(ratings)).sum(axis=1))


def choose_rows(
    data: Dataset,
    item: Id | None = None,
    user: Id | None = None,
    segments: Mapping[str, Id] | None = None,
    period: Period | None = None,
    rows: NDArray[np.integer] | None = None,
) -> NDArray[np.integer]:
    """The reviews that meet all that is given, in order."""
    span = data.rows_of(item)
    if user is not None:
        rows = data.user_rows(user) if rows is None else np.intersect1d(rows, data.user_rows(user))
    if rows is None:
        rows = np.arange(span.start, span.stop)
    else:
        rows = np.sort(rows[(rows >= span.start) & (rows < span.stop)])
    for name, value in (segments or {}).items():
        segment = need_segment(data, name, "choose reviews by it")
        rows = rows[segment.codes[rows] == segment.values.code(value)]
    return rows[period.holds(need_dates(data, "choose a period")[rows])] if period else rows


def first_rows(data: Dataset, rows: NDArray[np.integer], n: int) -> NDArray[np.integer]:
    """The n rows to show: those with text first, then the newest, then by position."""
    # Packed into one key, only n rows are ever sorted. A `lexsort` of millions takes seconds.
    key = rows.astype(np.int64)
    if data.dates is not None:
        days = data.dates[rows].astype("datetime64[D]", copy=False).view(np.int64)
        key |= (2**23 - days.clip(-(2**23), 2**23)) << 32  # NaT is the lowest integer
    if data.texts is not None:
        key |= _without_text(data, rows).astype(np.int64) << 60
    return np.sort(np.partition(key, n)[:n] if len(key) > n else key) & (2**32 - 1)


def _without_text(data: Dataset, rows: NDArray[np.integer]) -> NDArray[np.bool_]:
    if data.texts is None or not len(rows):
        return np.ones(len(rows), bool)
    blank = data.texts[int(rows[0]) : int(rows[-1]) + 1].is_null()
    return blank.to_numpy(zero_copy_only=False)[rows - rows[0]]


def _table(data: Dataset, rows: NDArray[np.integer], aspects: list[int], side: str) -> pd.DataFrame:
    table = review_table(data, rows).drop(columns=rating_columns(data))
    table = table.rename(columns={name: f"{name} (segment)" for name in ("sentiment", "rating")})
    table.insert(2, "sentiment", side)
    mean = mean_ratings(data.ratings(rows)[:, aspects])
    table.insert(3, "rating", mean if aspects else table.get("overall", np.nan))
    return table
