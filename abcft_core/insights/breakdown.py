"""The ratings of each value of a segment, and which of them really differ from the rest."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from abcft_core.data.dataset import SOURCE, Dataset
from abcft_core.data.needs import lacks, need, need_segment
from abcft_core.data.vocabulary import Id
from abcft_core.display import Displayed
from abcft_core.errors import NotEnoughDataError, check_choice
from abcft_core.insights.comparisons import clear_rows, standings
from abcft_core.insights.factors import is_verdict
from abcft_core.insights.reviews import item_id
from abcft_core.insights.scorecard_words import against_peers
from abcft_core.insights.tallies import GAPS, MEAN, every_rating, tallies, totals
from abcft_core.stats.measures import MIN_OPINIONS
from abcft_core.words import counted, isolated

_AT_A_GLANCE = 12


@dataclass(frozen=True, eq=False)
class Breakdown(Displayed):
    """A scorecard's row for each value (`group`) and rating, against the `rest_` of the values.

    The most reviewed value comes first, and the overall rating before the aspects. `blank` counts
    the reviews with no value, which are left out.
    """

    item: str | None
    segment: str
    by: str
    blank: int
    table: pd.DataFrame
    headline: str

    @property
    def findings(self) -> pd.DataFrame:
        """The rows that really differ, the surest first."""
        return _findings(self.table)


def breakdown(data: Dataset, segment: str, item: Id | None = None, by: str = MEAN) -> Breakdown:
    """Each value against the rest, `by` "mean" or "popularity", under one false discovery rate."""
    need(data, "rating", "break the ratings down")
    check_choice("by", by, GAPS)
    column, ratings = need_segment(data, segment, "break the ratings down"), every_rating(data)
    rows = data.rows_of(item)
    groups, size = column.codes[rows] + 1, len(column.values) + 1
    blank, *sizes = np.bincount(groups, minlength=size)
    name = data.words.segment(segment)
    at = "" if item is None or lacks(data, "items") else f" at {data.words.item(item)}"
    if not any(sizes):
        raise NotEnoughDataError(f"No review{at} has a {name}. Choose another column.")
    each = (
        totals(data, ratings, segment) if item is None else tallies(ratings, rows, groups, size)[1:]
    )
    values = np.argsort(np.negative(sizes), kind="stable")[: np.count_nonzero(sizes)]
    table = standings(ratings, each[values], each.sum() - each[values], by, slight=False)
    table.insert(0, "group", pd.Series(column.values.decode(values.repeat(len(ratings)))))
    table.insert(1, "reviews", np.take(sizes, values).repeat(len(ratings)))
    label = item_id(data, item)
    headline = _headline(data, name, at, by, table)
    table = table.rename(columns=lambda column: column.replace("peer_", "rest_"))
    return Breakdown(label, segment, by, int(blank), table, headline)


def leading_segment(data: Dataset, item: Id | None = None) -> str | None:
    """The segment to open on: the source, or the one whose few main values hold most reviews."""
    rows, best = data.rows_of(item), {}
    for segment in data.segments:
        sizes = np.sort(np.bincount(segment.codes[rows] + 1)[1:])[::-1][:_AT_A_GLANCE]
        solid = sizes[sizes >= MIN_OPINIONS]
        best[segment.name] = (
            not is_verdict(segment),
            len(solid) > 1,
            segment.name == SOURCE,
            solid.sum(),
        )
    return max(best, key=best.__getitem__, default=None)


def _findings(table: pd.DataFrame) -> pd.DataFrame:
    return clear_rows(table).sort_values("p_value", kind="stable")


def _headline(data: Dataset, name: str, at: str, by: str, table: pd.DataFrame) -> str:
    if table["group"].nunique() == 1:
        return f"{name} is {isolated(table['group'][0])} in every review{at} that has one."
    if not (tested := int((table["standing"] != "too few").sum())):
        return (
            f"Too few ratings{at} to compare by {name}: it takes {MIN_OPINIONS} for a value and "
            f"{MIN_OPINIONS} for the rest."
        )
    clear = _findings(table)
    if clear.empty:
        return (
            f"Ratings{at} do not clearly differ by {name}, in {counted(tested, 'comparison')} with "
            "enough of them."
        )
    sentences = [f"Ratings{at} differ by {name}."]
    # Of two values, one's lag is the other's lead.
    sides = {"behind": "lower"} | ({} if table["group"].nunique() == 2 else {"ahead": "higher"})
    for standing, word in sides.items():
        for _, row in clear[clear["standing"] == standing].head(1).iterrows():
            sentences.append(
                f"{data.words.aspect(row['aspect'])} is {word} for “{isolated(row['group'])}”: "
                f"{against_peers(row, by)} for the rest."
            )
    real = f"{len(clear):,} of {counted(tested, 'comparison')}"
    return " ".join(
        [*sentences, f"In all, {real} show{'s' if len(clear) == 1 else ''} a real gap."]
    )
