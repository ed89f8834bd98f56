"""What a period's reviews complain of, against how often that came up before."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from abcft_core.insights.briefing.window import BEFORE, NOW, USUAL, Window
from abcft_core.stats.measures import share, wilson_interval
from abcft_core.stats.significance import fisher_p
from abcft_core.stats.thresholds import MIN_IN_PERIOD
from abcft_core.text.tables import typical_quotes
from abcft_core.text.text_view import written

NO_THEME = "Other complaints"


def complaints(window: Window) -> pd.DataFrame:
    """A row per aspect, or with text per theme, with the one-sided Fisher test of a rise on the
    twelve months before. A share is of those who rated the aspect, or of the reviews with text.
    """
    count = _by_aspect if window.data.mentions is None else _by_theme
    (now, n), (before, n_before), (usual, n_usual) = (
        count(window, window.rows[key]) for key in (NOW, BEFORE, USUAL)
    )
    # The choice of tests must not depend on which period the complaints fell in.
    tested = (now + usual >= MIN_IN_PERIOD) & (n > 0) & (n_usual >= MIN_IN_PERIOD)
    rose, p_values = now * n_usual > usual * n, np.where(tested, 1, np.nan)
    counts = (each[tested & rose] for each in (now, n - now, usual, n_usual - usual))
    p_values[tested & rose] = fisher_p(*counts) / 2
    low, high = wilson_interval(now, n)
    columns = {"reviews": now, "out_of": n, "share": share(now, n)}
    columns |= {"share_low": low, "share_high": high}
    columns |= {"reviews_before": before, "share_before": share(before, n_before)}
    columns |= {"reviews_usual": usual, "share_usual": share(usual, n_usual)}
    return pd.DataFrame(columns | {"p_value": p_values})


def with_names(window: Window, table: pd.DataFrame) -> pd.DataFrame:
    """Some rows of `complaints` with their aspect and, with text, their theme and a quote."""
    data, known, kinds = window.data, window.data.mentions, table.index.to_numpy()
    table = table.reset_index(drop=True)
    if known is None:
        table.insert(0, "aspect", pd.Series(data.decode_aspects(kinds)))
        return table
    chosen, of_mention = _negative_mentions(window, window.rows[NOW])
    groups = [chosen[of_mention == kind] for kind in kinds]
    aspects = np.array([known.records["aspect"][group[0]] for group in groups], int)
    labels = [*known.themes, *[NO_THEME] * len(data.aspects)]
    table.insert(0, "aspect", pd.Series(data.decode_aspects(aspects)))
    table.insert(1, "theme", pd.Series([labels[kind] for kind in kinds], dtype="str"))
    return table.assign(quote=pd.array([typical_quotes(data, g, 1)[0] for g in groups], "str"))


def complainers(window: Window, kind: int) -> NDArray[np.integer]:
    """The period's reviews in one row of `complaints`."""
    rows, known = window.rows[NOW], window.data.mentions
    if known is None:
        return rows[window.data.sentiments[rows, kind] < 0]
    chosen, kinds = _negative_mentions(window, rows)
    return np.unique(known.rows[chosen[kinds == kind]])


def _by_aspect(window: Window, rows: NDArray[np.intp]) -> tuple[np.ndarray, np.ndarray]:
    data = window.data
    return (data.sentiments[rows] < 0).sum(axis=0), (data.rating_codes[rows] > 0).sum(axis=0)


def _by_theme(window: Window, rows: NDArray[np.intp]) -> tuple[np.ndarray, np.ndarray]:
    data, known = window.data, window.data.mentions
    assert known is not None
    chosen, kinds = _negative_mentions(window, rows)
    size = len(known.themes) + len(data.aspects)
    once_a_review = pd.DataFrame({"row": known.rows[chosen], "kind": kinds}).drop_duplicates()
    counts = np.bincount(once_a_review["kind"], minlength=size)
    return counts, np.full(size, written(data)[rows].sum())


def _negative_mentions(window: Window, rows: NDArray[np.intp]) -> tuple[np.ndarray, np.ndarray]:
    """The negative mentions in some reviews, and each one's theme; or, after those, its aspect."""
    known = window.data.mentions
    assert known is not None
    chosen = np.flatnonzero((known.records["sentiment"] < 0) & np.isin(known.rows, rows))
    theme, aspect = (known.records[name][chosen].astype(int) for name in ("theme", "aspect"))
    return chosen, np.where(theme >= 0, theme, len(known.themes) + aspect)
