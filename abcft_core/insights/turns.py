"""Whether a mean rating moved over time: a test that allows for its search of the dates."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from abcft_core.data.dataset import Dataset, Rows
from abcft_core.data.needs import need_dates
from abcft_core.data.periods import Period
from abcft_core.insights.comparisons import noticeable
from abcft_core.insights.factors import Factor, time_factor
from abcft_core.insights.permutation import design_effect, spell_handicap
from abcft_core.insights.tallies import MEAN, Rating
from abcft_core.stats.significance import FALSE_DISCOVERY_RATE

_DRAWS = 999
_STEPS = 36
"""Chance is drawn from ratings rounded to these steps, which hold 5, 7 or 10 levels exactly."""


@dataclass(frozen=True)
class Spell:
    period: Period
    mean: float
    ratings: int


def find_turns(data: Dataset, rating: Rating, rows: Rows) -> tuple[float, list[Spell]]:
    """The p-value of the sharpest turn or passing spell and, if it is real, the spells it makes.

    The dates are cut as for opinions, and each cut scores z² = (sum - n mean)² / (var n (1 - n/N)).
    The best is set against the best in each of many histories drawn from the same ratings. The
    p-value is NaN where there are too few ratings or days to cut.
    """
    dates = need_dates(data, "see what changed")[rows]
    held = (rating.codes[rows] > 0) & ~np.isnat(dates)
    values, time = rating.levels[rating.codes[rows][held]], time_factor(dates[held])
    if time.days is None or not len(time.sides):
        return np.nan, []
    if not np.ptp(values):
        return 1.0, []
    sizes, sums = np.bincount(time.cells), np.bincount(time.cells, values)
    inflation = design_effect(values, data.user_codes[rows][held])
    scores = _scores(time, sizes, sums, values.var() * inflation)

    steps = np.rint((values - values.min()) * (_STEPS / np.ptp(values))).astype(np.int8)
    shares = np.bincount(steps) / len(steps)
    levels = np.flatnonzero(shares)
    drawn = np.random.default_rng(0).multinomial(sizes, shares[levels], (_DRAWS, len(sizes)))
    chance = _scores(time, sizes, drawn @ levels, steps.var()).max(axis=-1)
    p_value = float((chance >= scores.max() - 1e-9).sum() + 1) / (_DRAWS + 1)

    group = time.groups(int(scores.argmax()))[0]
    counts = np.bincount(group, sizes)
    means = np.bincount(group, sums) / counts
    width = rating.scale.high - rating.scale.low
    if p_value > FALSE_DISCOVERY_RATE or not noticeable(np.ptp(means), width, MEAN):
        return p_value, []
    spans = (time.days[group == each] for each in range(len(counts)))
    return p_value, [
        Spell(Period(span[0, 0], span[-1, 1]), float(mean), int(count))
        for span, mean, count in zip(spans, means, counts, strict=True)
    ]


def _scores(time: Factor, sizes: np.ndarray, sums: np.ndarray, variance: float) -> NDArray:
    """Of each side, for one history's sums by cell or for many."""
    inside, total = time.on_sides(sizes), sizes.sum()
    excess = time.on_sides(sums) - sums.sum(axis=-1, keepdims=True) * inside / total
    return excess**2 / (variance * inside * (1 - inside / total)) - spell_handicap(time)
