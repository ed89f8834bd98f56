"""The item-aspect pairs that really moved between two periods."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from abcft_core.data.blocks import Block
from abcft_core.data.dataset import Dataset
from abcft_core.data.needs import need_dates
from abcft_core.data.periods import DAY, Day, Period, as_day
from abcft_core.data.vocabulary import Id, as_id
from abcft_core.display import Displayed
from abcft_core.errors import AbcftError, NotEnoughDataError
from abcft_core.insights.causes import candidate_causes
from abcft_core.insights.comparisons import compared, differences, noticeable, widths
from abcft_core.insights.scorecard_words import rating_names
from abcft_core.insights.tallies import (
    GAPS,
    MEAN,
    POPULARITY,
    Rating,
    Tally,
    aspect_named,
    day_groups,
    period_groups,
    rating_of,
)
from abcft_core.insights.turns import find_turns
from abcft_core.progress import Progress, silent
from abcft_core.stats.measures import MIN_OPINIONS, controversy
from abcft_core.stats.significance import is_finding
from abcft_core.words import counted, positive_share

_BEYOND_DOUBT = 1e-6
"""A p-value that no search for a turn would fail to confirm, if nobody repeats themself."""


@dataclass(frozen=True, eq=False)
class Changes(Displayed):
    """Of `tested` pairs, those that moved, with the surest large move first.

    `difference` is popularity after less popularity before. `all_items_difference` is the same for
    the aspect over all items, which tells an item's own move from the market's. The columns that
    start with `mean_` say the same of the mean rating. The moves were judged `by` one of the two.
    """

    item: str | None
    before: Period
    after: Period
    tested: int
    table: pd.DataFrame
    headline: str
    by: str = POPULARITY


def find_changes(
    data: Dataset,
    split: Day | None = None,
    *,
    before: Period | None = None,
    after: Period | None = None,
    item: Id | None = None,
    by: str = POPULARITY,
    progress: Progress = silent,
) -> Changes:
    """Test every pair with enough ratings in both periods, under one false discovery rate: `by`
    "popularity", or by "mean", which covers the overall rating too. The periods are given, or the
    later one starts on `split`, which by default halves the reviews. With `item`, only its ratings
    are tested.

    Before and after one day is the question that `trend` answers, so such a move is listed only
    if the trend shows it too.
    """
    ratings = compared(data, by, "see which of them changed")
    rows = data.rows_of(item)
    all_time = before is None and after is None
    before, after = _periods(need_dates(data, "see what changed")[rows], split, before, after)
    items, places, pairs, market = _count(data, ratings, item, (before, after), by, progress)

    names = np.array([each.name for each in ratings], object)[places].tolist()
    columns: dict[str, Any] = {"item": data.items.decode(items), "aspect": pd.array(names, "str")}
    means: dict[str, Any] = {}
    for when, side in (("before", pairs[:, 0]), ("after", pairs[:, 1])):
        columns |= {
            f"positive_{when}": side.sides[0],
            f"negative_{when}": side.sides[1],
            f"popularity_{when}": side.value(POPULARITY),
            f"controversy_{when}": controversy(*side.sides),
        }
        means |= {f"rated_{when}": side.evidence(MEAN), f"mean_rating_{when}": side.value(MEAN)}
    found, gap = differences(pairs[:, 1], pairs[:, 0], by), GAPS[by]
    for measure, own in ((POPULARITY, columns), (MEAN, means)):
        own |= {k: v for k, v in found.items() if k.startswith("mean") == (measure == MEAN)}
        if item is None:
            own[f"all_items_{GAPS[measure]}"] = np.diff(market.value(measure))[places, 0]
    ranges = widths(data, (each.name for each in ratings), by)[places]
    at_least = np.maximum(found[f"{gap}_low"], -found[f"{gap}_high"])
    order = np.lexsort((places, items, -at_least / ranges))
    moved = is_finding(found) & noticeable(found[gap], ranges, by)
    table = pd.DataFrame(columns | means).take(order[moved[order]]).reset_index(drop=True)
    unconfirmed = _without_trend(data, table, by, progress) if all_time else []
    unsure, table = table["aspect"][unconfirmed], table.drop(unconfirmed).reset_index(drop=True)
    several = len(set(items)) > 1
    unit = f"{data.words.item.noun}-aspect pair" if several else "aspect"
    unit = "mean" if by == MEAN else unit
    headline = _headline(data, before, after, len(items), unit, table, by)
    if several:
        headline += (
            f" Among so many, smaller moves show only for one {data.words.item.noun} at a time."
        )
    elif len(unsure):
        said = rating_names(data, unsure)
        headline += f" {said[0].upper()}{said[1:]} may have moved, but with no clear trend."
    return Changes(
        None if item is None else as_id(item), before, after, len(items), table, headline, by
    )


def _count(
    data: Dataset,
    ratings: list[Rating],
    item: Id | None,
    periods: tuple[Period, Period],
    by: str,
    progress: Progress,
) -> tuple[np.ndarray, np.ndarray, Tally, Tally]:
    """The item and the place in `ratings` of each pair with enough in both periods, those pairs x
    the periods, and all the ratings x the periods."""
    code, parts = 0 if item is None else data.items.code(item), []
    market = np.zeros((len(ratings), 2, Tally.SUMS))
    for block in data.blocks if item is None else [Block.of(data.item_offsets, code, code + 1)]:
        progress(block.rows.start / len(data), "Counting ratings in both periods")
        days, size = need_dates(data, "see what changed")[block.rows], len(block.sizes)
        groups = np.repeat(3 * np.arange(size, dtype=np.int32), block.sizes)
        groups += period_groups(days, *periods)
        for place, rating in enumerate(ratings):
            each = Tally(
                rating.tally(block.rows, groups, 3 * size).sums.reshape(size, 3, -1)[:, 1:]
            )
            market[place] += each.sum().sums
            kept = np.flatnonzero(each.evidence(by).min(axis=1) >= MIN_OPINIONS)
            parts.append((block.items.start + kept, np.full(len(kept), place), each.sums[kept]))
    items, places, pairs = map(np.concatenate, zip(*parts, strict=True))
    return items, places, Tally(pairs), Tally(market)


def _without_trend(data: Dataset, moves: pd.DataFrame, by: str, progress: Progress) -> list[int]:
    """The rows whose trend shows no change."""
    unconfirmed = []
    for row, (item, name, p_value) in enumerate(moves[["item", "aspect", "p_value"]].to_numpy()):
        if p_value < _BEYOND_DOUBT and data.is_latest[data.item_rows(item)].all():
            continue
        progress(row / len(moves), "Checking each move against its trend")
        if by == MEAN:
            rating = rating_of(data, aspect_named(data, name))
            turned = bool(find_turns(data, rating, data.item_rows(item))[1])
        else:
            turned = any(
                c.shown and c.factor.kind == "time" for c in candidate_causes(data, item, name)
            )
        if not turned:
            unconfirmed.append(row)
    return unconfirmed


def _periods(
    dates: NDArray[np.datetime64], split: Day | None, before: Period | None, after: Period | None
) -> tuple[Period, Period]:
    if before is not None and after is not None and split is None:
        if not (before.end and after.start and before.end < after.start):
            raise AbcftError(f"The period {before} must end before the one {after} starts.")
        return before, after
    if before is not None or after is not None:
        raise AbcftError("Give either both periods or the day that splits them.")
    if split is not None:
        day = np.datetime64(as_day(split))
    else:
        first = np.fmin.reduce(dates)
        if not first < np.fmax.reduce(dates):
            raise NotEnoughDataError("Seeing what changed needs reviews from at least two days.")
        so_far = np.cumsum(np.bincount(day_groups(dates, first))[1:])
        day = first + DAY * (1 + np.abs(2 * so_far[:-1] - so_far[-1]).argmin())
    return Period(end=day - DAY), Period(start=day)


def _headline(
    data: Dataset,
    before: Period,
    after: Period,
    tested: int,
    unit: str,
    table: pd.DataFrame,
    by: str,
) -> str:
    periods = f"Comparing reviews {before} with those {after}"
    if not tested:
        return f"{periods}, no {unit} has {MIN_OPINIONS} opinions in both: too few to tell."
    pairs = f"{counted(tested, unit)} with enough opinions"
    if table.empty:
        return f"{periods}, none of the {pairs} clearly moved."
    first, rose = table.iloc[0], table[GAPS[by]] > 0
    old, new = (
        f"{first[f'mean_rating_{when}']:.2f} ({counted(first[f'rated_{when}'], 'rating')})"
        if by == MEAN
        else positive_share(first[f"positive_{when}"], first[f"negative_{when}"])
        for when in ("before", "after")
    )
    return (
        f"{data.words.subject(first['item'], first['aspect'])} {'rose' if rose[0] else 'fell'} "
        f"from {old} to {new}. {periods}, {len(table):,} of the {pairs} really moved: "
        f"{rose.sum():,} up, {(~rose).sum():,} down."
    )
