"""The reviews of a period, and of the periods that it is compared with."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from abcft_core.data.dataset import Dataset, check_dataset
from abcft_core.data.needs import need_dates
from abcft_core.data.periods import LATEST, Period, Span, dated_span, day_text, read_period
from abcft_core.data.scale import Scale
from abcft_core.data.vocabulary import Id
from abcft_core.insights.reviews import item_id, mean_ratings
from abcft_core.insights.tallies import Rating
from abcft_core.stats.measures import Floats

NOW, BEFORE, LAST_YEAR, USUAL, ROLLING = "now", "before", "last_year", "usual", "rolling"
"""The period, the one before, the same a year earlier, the twelve months before it starts, and the
twelve months that end with it."""


@dataclass(frozen=True, eq=False)
class Window:
    """`known` is what the whole set's dates cover, and `rows` the reviews in each of `spans`."""

    data: Dataset
    item: str | None
    known: Span
    spans: dict[str, Span]
    rows: dict[str, NDArray[np.intp]]

    @classmethod
    def of(cls, data: Dataset, period: Period | str = LATEST, item: Id | None = None) -> Window:
        check_dataset(data)
        dates = need_dates(data, "get a briefing")
        now = read_period(period, dates)
        spans = {
            NOW: now,
            BEFORE: now.previous,
            LAST_YEAR: now.year_earlier,
            USUAL: now.previous.twelve_months,
            ROLLING: now.twelve_months,
        }
        name = item_id(data, item)
        rows = {key: rows_in(data, name, span) for key, span in spans.items()}
        return cls(data, name, dated_span(dates), spans, rows)

    @property
    def period(self) -> Span:
        return self.spans[NOW]

    @cached_property
    def baselines(self) -> list[str]:
        """The periods to compare with. For a year, all three are the same one."""
        distinct = {self.spans[key]: key for key in (USUAL, LAST_YEAR, BEFORE)}
        earlier = {key for span, key in distinct.items() if span.end < self.period.start}
        return [key for key in (BEFORE, LAST_YEAR, USUAL) if key in earlier]

    def name(self, key: str) -> str:
        return "the twelve months before" if key == USUAL else self.title(key)

    def title(self, key: str) -> str:
        """A name that stands on its own."""
        span = self.spans[key]
        if key not in (USUAL, ROLLING):
            return span.name
        month = Span.around(span.end)
        return f"12 months to {month.name if month.end == span.end else day_text(span.end)}"

    @property
    def scale(self) -> Scale:
        """That of `scores`."""
        return self.data.rating_scale

    def scores(self, rows: NDArray[np.intp]) -> Floats:
        """Each review's overall rating; in a set without one, the mean of its aspects' ratings."""
        if self.data.overall is not None:
            return self.data.overall[rows].astype(np.float64)
        return mean_ratings(self.data.ratings(rows))

    def score(self, rows: NDArray[np.intp]) -> Rating:
        """The `scores` of these reviews alone, to tally."""
        return Rating.of("score", self.scale, self.scores(rows))

    def is_negative(self, rows: NDArray[np.intp]) -> NDArray[np.bool_]:
        """By the overall rating; without one, by having more aspects against than for."""
        overall = (
            np.full(len(rows), np.nan) if self.data.overall is None else self.data.overall[rows]
        )
        negative, unrated = self.scale.sentiment(overall) < 0, np.isnan(overall)
        negative[unrated] = self.data.sentiments[rows[unrated]].sum(axis=1) < 0
        return negative


def rows_in(data: Dataset, item: str | None, period: Period) -> NDArray[np.intp]:
    rows = data.rows_of(item)
    return rows.start + np.flatnonzero(period.holds(need_dates(data, "choose a period")[rows]))
