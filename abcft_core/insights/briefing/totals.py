"""The reviews and their mean score in each period of a briefing, and month by month."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from numpy.lib.stride_tricks import sliding_window_view

from abcft_core.data.needs import need_dates
from abcft_core.data.periods import MONTH, Span
from abcft_core.insights.briefing.window import NOW, ROLLING, Window, rows_in
from abcft_core.insights.tallies import MEAN, Tally

_MOST_MONTHS = 60


def periods(window: Window) -> pd.DataFrame:
    """The period, those it is compared with, and the twelve months that end with it."""
    keys = [NOW, *(key for key in window.baselines if window.spans[key].end >= window.known.start)]
    keys += [ROLLING] if window.spans[ROLLING] != window.period else []
    rows = [window.rows[key] for key in keys]
    scores = Tally(np.concatenate([window.score(each).tally().sums for each in rows]))
    columns = {
        "period": [window.title(key) for key in keys],
        **_days(window.spans[key] for key in keys),
        "reviews": [len(each) for each in rows],
        **scores.moments.columns(window.scale.low, window.scale.high),
        "negative_reviews": [int(window.is_negative(each).sum()) for each in rows],
    }
    return pd.DataFrame(columns, index=keys)


def months(window: Window) -> pd.DataFrame:
    """From the same month a year earlier on, each with the mean of the twelve that end with it."""
    period = window.period
    last = np.datetime64(period.end, "M")
    first = max(
        min(np.datetime64(period.start, "M"), last - 12 * MONTH), last - _MOST_MONTHS * MONTH
    )
    each = np.arange(first - 11 * MONTH, last + MONTH)
    rows = rows_in(window.data, window.item, Span(each[0].item(), period.end))
    dates = need_dates(window.data, "count by month")[rows]
    codes = (dates.astype("datetime64[M]") - each[0]).astype(int)
    scores = window.score(rows).tally(groups=codes, size=len(each))
    years = Tally(sliding_window_view(scores.sums, 12, axis=0).sum(axis=-1))
    spans = [Span.around(month.item()) for month in each[11:]]
    spans[-1] = Span(spans[-1].start, period.end)
    columns = {
        **_days(spans),
        "reviews": np.bincount(codes, minlength=len(each))[11:],
        **scores[11:].moments.columns(window.scale.low, window.scale.high),
        "rolling_mean": years.value(MEAN),
    }
    table = pd.DataFrame(columns)
    begun = table["end"] >= pd.Timestamp(min(window.known.start, period.start))
    return table[begun].reset_index(drop=True)


def _days(spans: Iterable[Span]) -> dict[str, np.ndarray]:
    ends = np.array([(span.start, span.end) for span in spans], "datetime64[s]")
    return {"start": ends[:, 0], "end": ends[:, 1]}
