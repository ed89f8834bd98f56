"""The item-aspect pairs that really moved between two periods."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from abcft_core.data.dataset import Dataset
from abcft_core.data.vocabulary import Id, as_id
from abcft_core.errors import AbcftError, NotEnoughDataError
from abcft_core.insights.columns import Day, Period, as_day, need_dates
from abcft_core.insights.evidence import NOTICEABLE, compare_shares, is_finding
from abcft_core.progress import Progress, silent
from abcft_core.tools.measures import MIN_OPINIONS, controversy, popularity
from abcft_core.words import counted, positive_share


@dataclass(frozen=True, eq=False)
class Changes:
    """Of `tested` pairs, those that moved, with the surest large move first.

    `difference` is popularity after less popularity before. `all_items_difference` is the same for
    the aspect over all items, which tells an item's own move from the market's.
    """

    item: str | None
    before: Period
    after: Period
    tested: int
    table: pd.DataFrame
    headline: str


def find_changes(
    data: Dataset,
    split: Day | None = None,
    *,
    before: Period | None = None,
    after: Period | None = None,
    item: Id | None = None,
    progress: Progress = silent,
) -> Changes:
    """Fisher's exact test of every pair with enough opinions in both periods, under one false
    discovery rate. The periods are given, or the later one starts on `split`, which by default
    halves the reviews. With `item`, only its aspects are tested.
    """
    rows = slice(None) if item is None else data.item_rows(item)
    dates = need_dates(data, "see what changed")[rows]
    before, after = _periods(dates, split, before, after)
    starts = data.item_offsets[:-1] if item is None else np.zeros(1, int)
    periods = before.holds(dates), after.holds(dates)
    counts = np.empty((4, len(starts), len(data.aspects)), np.int64)
    for aspect, column in enumerate(data.sentiments[rows].T):
        progress(aspect / len(data.aspects), "Counting opinions in both periods")
        sides = [period & side for period in periods for side in (column > 0, column < 0)]
        counts[..., aspect] = [np.add.reduceat(side, starts, dtype=np.int32) for side in sides]

    items, aspects = np.nonzero(np.minimum(counts[:2].sum(0), counts[2:].sum(0)) >= MIN_OPINIONS)
    old, new = np.split(counts[:, items, aspects], 2)
    comparison = compare_shares(np.ones(len(items), bool), *new, *old)
    codes = items if item is None else items + data.items.code(item)
    columns: dict[str, Any] = {
        "item": data.items.decode(codes),
        "aspect": data.decode_aspects(aspects),
    }
    for name, (positive, negative) in (("before", old), ("after", new)):
        columns |= {
            f"positive_{name}": positive,
            f"negative_{name}": negative,
            f"popularity_{name}": popularity(positive, negative),
            f"controversy_{name}": controversy(positive, negative),
        }
    table = pd.DataFrame(columns | comparison)
    if item is None:
        market = counts.sum(axis=1)
        table["all_items_difference"] = (popularity(*market[2:]) - popularity(*market[:2]))[aspects]
    at_least = np.maximum(comparison["difference_low"], -comparison["difference_high"])
    order = np.argsort(-at_least, kind="stable")
    moved = is_finding(comparison) & (np.abs(comparison["difference"]) >= NOTICEABLE)
    table = table.take(order[moved[order]]).reset_index(drop=True)
    unit = "item-aspect pair" if item is None else "aspect"
    headline = _headline(data, before, after, len(items), unit, table)
    return Changes(
        None if item is None else as_id(item), before, after, len(items), table, headline
    )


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
        days = dates[~np.isnat(dates)].astype("datetime64[D]", copy=False)
        if not len(days) or days.min() == days.max():
            raise NotEnoughDataError("Seeing what changed needs reviews from at least two days.")
        earlier = np.cumsum(np.bincount((days - days.min()).view(np.int64)))[:-1]
        day = days.min() + 1 + np.abs(2 * earlier - len(days)).argmin()
    return Period(end=day - 1), Period(start=day)


def _headline(
    data: Dataset, before: Period, after: Period, tested: int, unit: str, table: pd.DataFrame
) -> str:
    periods = f"Comparing reviews {before} with those {after}"
    if not tested:
        return (
            f"{periods}, no aspect of an item has {MIN_OPINIONS} opinions in both: too few to tell."
        )
    pairs = f"{counted(tested, unit)} with enough opinions"
    if table.empty:
        return f"{periods}, none of the {pairs} clearly moved."
    first, rose = table.iloc[0], int((table["difference"] > 0).sum())
    return (
        f"{periods}, {len(table):,} of the {pairs} really moved: {rose:,} up, "
        f"{len(table) - rose:,} down. {first['aspect']} at {data.items.label(first['item'])} "
        f"{'rose' if first['difference'] > 0 else 'fell'} from "
        f"{positive_share(first['positive_before'], first['negative_before'])} to "
        f"{positive_share(first['positive_after'], first['negative_after'])}."
    )
