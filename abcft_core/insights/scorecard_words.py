"""Comparisons with peers in plain sentences."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from abcft_core.data.dataset import Dataset
from abcft_core.data.needs import lacks
from abcft_core.data.wording import Words
from abcft_core.insights.comparisons import clear_rows
from abcft_core.insights.tallies import GAPS, MEAN, POPULARITY
from abcft_core.stats.measures import MIN_OPINIONS
from abcft_core.words import counted, listed, percent, positive_share

_MOST_SENTENCES = 3


def against_peers(row: pd.Series, by: str = POPULARITY) -> str:
    """One row of a scorecard, such as "62% positive (50 of 81), against 85%"."""
    if by == MEAN:
        own = f"a mean of {row['mean_rating']:.2f} from {counted(row['rated'], 'rating')}"
        return f"{own}, against {row['peer_mean']:.2f}"
    own = positive_share(row["positive"], row["negative"])
    return f"{own}, against {percent(row['peer_popularity'])}"


def rating_names(data: Dataset, names: Sequence[str] | pd.Series) -> str:
    """Aspects for the middle of a sentence, perhaps with the overall rating among them."""
    return listed(
        [data.words.aspect(n) if n in data.aspects else "the overall rating" for n in names]
    )


def alone(words: Words) -> str:
    """Why a set with one item has no comparison."""
    return f"This is the only {words.item.noun} here, and comparing it needs another."


def card_headline(
    data: Dataset, label: str, peers: str, table: pd.DataFrame, by_rival: pd.DataFrame, by: str
) -> str:
    """What is clear comes first, be it against the peers together or against one of them."""
    if lacks(data, "items"):
        return alone(data.words)
    tested = table["aspect"][table["standing"] != "too few"]
    if tested.empty:
        return (
            f"Too few opinions to compare {label} with {peers}: "
            f"no {'aspect' if data.aspects else 'rating'} has {MIN_OPINIONS} on both sides."
        )
    clear, hints = _widest_first(data, table, by), table[table["hint"] != ""]
    rival_gaps = _against_each(data, by_rival, by) if len(by_rival) else []
    if len(clear):
        of_aspects = clear[clear["aspect"].isin(data.aspects)]
        widest = (of_aspects if len(of_aspects) else clear).iloc[0]
        sentences = [
            f"Compared with {peers}, {label} is {_leads_and_lags(data, clear)}.",
            f"The widest gap is on {rating_names(data, [widest['aspect']])}: "
            f"{against_peers(widest, by)}.",
            *(f"Above all, it is {each}." for each in rival_gaps[:1]),
        ]
    elif rival_gaps:
        sentences = [f"{label} is {rival_gaps[0]}.", *(f"It is {each}." for each in rival_gaps[1:])]
        if hints.empty:
            sentences.append(f"It does not clearly differ from {peers} taken together.")
    else:
        aspects = int(tested.isin(data.aspects).sum())
        on = ["the overall rating"] if aspects < len(tested) else []
        on += [f"the {counted(aspects, 'aspect')} with enough opinions"] if aspects else []
        sentences = [f"{label} does not clearly differ from {peers} on {' or '.join(on)}."]
    if len(hints):
        sentences.append(
            f"{'Against its rivals together it' if rival_gaps else 'It'} "
            f"{_leads_and_lags(data, hints, 'hint')}, but in "
            f"{counted(len(tested), 'comparison')} a gap of that size can be chance."
        )
    return " ".join(sentences)


def side_by_side_headline(data: Dataset, table: pd.DataFrame, by: str) -> str:
    names, items, clear = data.words.item, table["item"].unique(), _widest_first(data, table, by)
    if len(items) == 2:  # One's lead is the other's lag.
        clear = clear[clear["standing"] == "ahead"]
    if (table["standing"] == "too few").all():
        return f"These {names.plural} have too few opinions to compare."
    if clear.empty:
        return f"No {names.noun} clearly differs from the others on any aspect."
    own = ((id, clear[clear["item"] == id]) for id in items)
    sentences = [f"{names(id)} is {_leads_and_lags(data, rows)}." for id, rows in own if len(rows)]
    return f"Compared with the others, {' '.join(sentences[:_MOST_SENTENCES])}"


def _against_each(data: Dataset, by_rival: pd.DataFrame, by: str) -> list[str]:
    """Such as "behind Lakeside on Value", for the rivals that differ on most."""
    groups = _widest_first(data, by_rival, by).groupby(["rival", "standing"])["aspect"]
    return [
        f"{'ahead of' if standing == 'ahead' else 'behind'} {data.words.item(rival)} on "
        f"{rating_names(data, names)}"
        for (rival, standing), names in sorted(groups, key=lambda group: -len(group[1]))
    ][:_MOST_SENTENCES]


def _widest_first(data: Dataset, table: pd.DataFrame, by: str) -> pd.DataFrame:
    """The clear gaps, after that of the overall rating, which may be on another scale."""
    rows = clear_rows(table)
    return rows.take(np.lexsort((-rows[GAPS[by]].abs(), rows["aspect"].isin(data.aspects))))


def _leads_and_lags(data: Dataset, rows: pd.DataFrame, column: str = "standing") -> str:
    groups = rows.groupby(column)["aspect"]
    return ", and ".join(f"{side} on {rating_names(data, names)}" for side, names in groups)
