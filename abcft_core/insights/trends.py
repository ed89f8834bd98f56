"""An aspect or the overall rating over time: its mean, popularity and controversy."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from abcft_core.data.dataset import Dataset, Rows
from abcft_core.data.needs import lacks, need, need_dates
from abcft_core.data.periods import DAY, Period
from abcft_core.data.vocabulary import Id
from abcft_core.display import Displayed
from abcft_core.errors import NotEnoughDataError, check_choice
from abcft_core.insights.candidates import Candidate, judge
from abcft_core.insights.cause_words import contrast, rival
from abcft_core.insights.causes import candidate_causes
from abcft_core.insights.factors import time_factor
from abcft_core.insights.reviews import item_id
from abcft_core.insights.tallies import (
    GAPS,
    MEAN,
    POPULARITY,
    Rating,
    Tally,
    day_groups,
    rating_of,
)
from abcft_core.insights.turns import Spell, find_turns
from abcft_core.stats.measures import controversy, controversy_interval
from abcft_core.stats.significance import popularity_columns
from abcft_core.words import counted, positive_share

STEPS = {"day": "D", "week": "W", "month": "M", "quarter": "Q", "year": "Y"}
_OPINIONS_PER_PERIOD, _FEWEST_PERIODS, _MOST_PERIODS = 25, 6, 60


@dataclass(frozen=True, eq=False)
class Trend(Displayed):
    """A row per `every` (such as "quarter") that has opinions, from its `start` to its `end`.

    `turns` are the days on which it moved to a new level `by` popularity or mean, if the move is
    more than chance.
    """

    item: str | None
    aspect: str
    every: str
    table: pd.DataFrame
    turns: tuple[pd.Timestamp, ...]
    p_value: float
    headline: str
    by: str = POPULARITY


def trend(
    data: Dataset,
    aspect: Id | None = None,
    item: Id | None = None,
    every: str = "auto",
    by: str = POPULARITY,
) -> Trend:
    """One item's, or all items', ratings by period, with 95% bands. No aspect is the overall one.

    "auto" takes the shortest period that leaves about 25 ratings in each. Whether anything moved
    does not depend on the period. By popularity, it is `explain_controversy`'s own verdict on time.
    """
    need(data, "overall" if aspect is None else "aspects", "see how it changed")
    check_choice("every", every, ("auto", *STEPS))
    check_choice("by", by, GAPS)
    rows, rating = data.rows_of(item), rating_of(data, aspect)
    dates, codes = need_dates(data, "see what changed")[rows], rating.codes[rows]
    signs = rating.scale.sentiment(rating.levels)[codes]
    held = (codes > 0 if by == MEAN else signs != 0) & ~np.isnat(dates)
    days, subject = dates[held].astype("datetime64[D]", copy=False), _subject(data, aspect, item)
    if not len(days):
        raise NotEnoughDataError(f"{subject} has no dated opinions. Choose another aspect.")
    every, table = _by_period(rating, rows, dates, len(days), every, by)

    if by == MEAN:
        p_value, spells = find_turns(data, rating, rows)
        turns, change = [str(each.period.start) for each in spells[1:]], _in_words(spells)
        mean = np.average(table["mean_rating"], weights=table["rated"])
        level = f"a mean of {mean:.2f} in {counted(len(days), 'rating')}"
        testable, doubt = not np.isnan(p_value), False
    else:
        liked = signs[held] > 0
        if item is None or aspect is None:
            found = judge(liked, [time_factor(days)])
        else:
            found = candidate_causes(data, item, aspect)
        time = next(each for each in found if each.factor.kind == "time")
        p_value, (turns, change) = time.p_value, _turned(data, time)
        level = positive_share(int(liked.sum()), int((~liked).sum()))
        testable, doubt = len(time.factor.sides) > 0, bool(time.fit) and time.verdict == "too few"
    if turns:
        headline = f"{subject} {change}"
    elif testable:
        headline = f"{subject} shows no clear change: {level} {Period(days.min(), days.max())}."
        headline += " There are too few opinions to rule one out." if doubt else ""
    else:
        headline = (
            f"{subject} has {counted(len(days), 'dated opinion')}: too few, or too close together "
            "in time, to tell whether it changed."
        )
    name = item_id(data, item)
    return Trend(
        name, rating.name, every, table, tuple(map(pd.Timestamp, turns)), p_value, headline, by
    )


def _subject(data: Dataset, aspect: Id | None, item: Id | None) -> str:
    words = data.words
    name = "The overall rating" if aspect is None else words.aspect(aspect)
    if item is not None:
        return f"{name} at {words.item(item)}"
    return name if lacks(data, "items") else f"{name} across all {words.item.plural}"


def _turned(data: Dataset, time: Candidate) -> tuple[list, str]:
    """The days on which popularity turned, if it did, and the turn in words."""
    if not time.shown or time.factor.days is None:
        return [], ""
    change = f"changed. {contrast(data.words, time)}"
    if time.rival:
        change += f" That goes together with {rival(data.words, time)}, which may lie behind it."
    return [time.factor.days[group.cells[0], 0] for group in time.groups()[1:]], change


def _in_words(spells: list[Spell]) -> str:
    means = (
        f"{each.mean:.2f} {each.period} ({counted(each.ratings, 'rating')})" for each in spells
    )
    verb = "changed"
    if len(spells) == 2:
        old, new = (each.mean for each in spells)
        verb = f"{'rose' if new > old else 'fell'} from {old:.2f} to {new:.2f}"
    return f"{verb}. Its mean was {', then '.join(means)}."


def _by_period(
    rating: Rating, rows: Rows, dates: NDArray[np.datetime64], held: int, every: str, by: str
) -> tuple[str, pd.DataFrame]:
    """A row for each period with any of the `held` ratings that count."""
    dates = dates.astype("datetime64[D]", copy=False)
    first = np.fmin.reduce(dates)
    groups = day_groups(dates, first)
    daily = rating.tally(rows, groups, int(groups.max()) + 1)[1:]
    present = np.flatnonzero(daily.evidence(MEAN))
    days = pd.DatetimeIndex(first + present * DAY)
    if every == "auto":
        most = np.clip(held // _OPINIONS_PER_PERIOD, _FEWEST_PERIODS, _MOST_PERIODS)
        fitting = (name for name, step in STEPS.items() if days.to_period(step).nunique() <= most)
        every = next(fitting, "year")
    periods, firsts = np.unique(days.to_period(STEPS[every]).asi8, return_index=True)
    index = pd.PeriodIndex.from_ordinals(periods, freq=STEPS[every])
    each = Tally(np.add.reduceat(daily.sums[present], firsts))
    low, high = controversy_interval(*each.sides)
    columns = {
        "start": index.start_time,
        "end": index.end_time.normalize(),
        **popularity_columns(*each.sides),
        "controversy": controversy(*each.sides),
        "controversy_low": low,
        "controversy_high": high,
        **each.moments.columns(rating.scale.low, rating.scale.high),
    }
    return every, pd.DataFrame(columns)[each.evidence(by) > 0].reset_index(drop=True)
