"""The briefing itself: every test under one error rate, and the tables that people read."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from abcft_core.data.dataset import Dataset
from abcft_core.data.needs import lacks
from abcft_core.data.periods import LATEST, Period, Span
from abcft_core.data.vocabulary import Id
from abcft_core.display import Displayed
from abcft_core.insights.briefing import moves, sentences, totals
from abcft_core.insights.briefing.complaints import complainers, complaints, with_names
from abcft_core.insights.briefing.window import NOW, ROLLING, Window
from abcft_core.insights.comparisons import change_verdicts
from abcft_core.insights.costs import Costs, complaint_costs
from abcft_core.insights.overall import recommendation
from abcft_core.stats.significance import FALSE_DISCOVERY_RATE, q_values
from abcft_core.stats.thresholds import NOTICEABLE
from abcft_core.text.text_view import written

_MOST_COMPLAINTS = 100


@dataclass(frozen=True, eq=False)
class Briefing(Displayed):
    """`table` has the period and those it is compared with, and `months` the year up to it.

    `moves` has a row per test, whose `kind` is "score", "volume", "recommend", "aspect" or "item".
    Each has a `verdict`, and `moved` is +1 or -1 if the move is more than chance. Of `complaints`,
    those that rose come first. `negative` and `mixed` are the rows in the data of the negative
    reviews, and of the others that have a complaint: those with text first, then the lowest rated.
    """

    item: str | None
    period: Span
    table: pd.DataFrame
    months: pd.DataFrame
    moves: pd.DataFrame
    complaints: pd.DataFrame
    negative: NDArray[np.intp]
    mixed: NDArray[np.intp]
    headline: str
    notes: tuple[str, ...]
    window: Window = field(repr=False)
    _kinds: NDArray[np.integer] = field(repr=False)

    @property
    def reviews(self) -> int:
        return len(self.window.rows[NOW])

    @cached_property
    def fix_first(self) -> Costs:
        """What the complaints of the twelve months that end with the period cost."""
        return complaint_costs(self.window.data, self.item, self.window.rows[ROLLING])

    def complainers(self, row: int) -> NDArray[np.integer]:
        """The data's rows for a row of `complaints`."""
        return complainers(self.window, int(self._kinds[row]))


def briefing(data: Dataset, period: Period | str = LATEST, item: Id | None = None) -> Briefing:
    """A month, a quarter or a range against the one before, the same a year earlier and the twelve
    months before, for one item or all.

    The key figures, the aspects, the items and the complaints share one false discovery rate in
    equal parts, so that a hundred themes cannot drown the score.
    """
    window = Window.of(data, period, item)
    overall = [moves.score_moves(window), moves.volume_moves(window)]
    if recommends := recommendation(data):
        overall.append(moves.recommend_moves(window, recommends))
    families = [pd.concat(overall)]
    if data.aspects:
        families.append(moves.aspect_moves(window))
    if item is None and not lacks(data, "items"):
        families.append(moves.item_moves(window))
    families.append(complaints(window))
    parts = sum(each["p_value"].notna().any() for each in families)
    *tests, blamed = (
        each.assign(q_value=np.minimum(parts * q_values(each["p_value"]), 1)) for each in families
    )
    moved, ranked = _judged(pd.concat(tests, ignore_index=True)), _ranked(blamed)
    table, named = totals.periods(window), with_names(window, ranked)
    negative, mixed = _negative_and_mixed(window)
    return Briefing(
        item=window.item,
        period=window.period,
        table=table,
        months=totals.months(window),
        moves=moved,
        complaints=named,
        negative=negative,
        mixed=mixed,
        headline=sentences.headline(window, table, moved, named),
        notes=sentences.cautions(window),
        window=window,
        _kinds=ranked.index.to_numpy(),
    )


def _judged(tests: pd.DataFrame) -> pd.DataFrame:
    gap, large = tests["value"] - tests["earlier"], tests.pop("noticeable")
    tests["verdict"] = change_verdicts(gap, large, tests["p_value"], tests["q_value"])
    tests["moved"] = tests["verdict"].map({"up": 1, "down": -1}).fillna(0).astype(int)
    first = ["kind", "subject", "against"]
    return tests[[*first, *tests.columns.drop(first)]]


def _ranked(table: pd.DataFrame) -> pd.DataFrame:
    """`status` is "new" or "rising" for more than chance, else "first seen" or blank."""
    table = table[table["reviews"] > 0]
    # A theme is seldom in more than a few reviews in a hundred.
    least = np.minimum(NOTICEABLE, table["share_usual"] / 4)
    real = table["q_value"] <= FALSE_DISCOVERY_RATE
    real &= table["share"] - table["share_usual"] >= least
    unheard = table["share_usual"] == 0
    status = np.select([real & unheard, real, unheard], ["new", "rising", "first seen"], "")
    table.insert(0, "status", pd.Series(status, table.index, "str"))
    order = np.lexsort((-table["reviews"], table["p_value"].where(real, 2)))
    return table.take(order[:_MOST_COMPLAINTS])


def _negative_and_mixed(window: Window) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    data, rows = window.data, window.rows[NOW]
    assert data.dates is not None
    wordless = ~written(data)[rows] if data.text_columns else np.zeros(len(rows), bool)
    rows = rows[np.lexsort((-data.dates[rows].view(np.int64), window.scores(rows), wordless))]
    negative = window.is_negative(rows)
    return rows[negative], rows[~negative & (data.sentiments[rows] < 0).any(axis=1)]
