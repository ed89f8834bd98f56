"""Why an aspect of an item is controversial: a segment, a period, harsh reviewers, or nothing."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from abcft_core.data.dataset import Dataset
from abcft_core.data.needs import lacks, need, unlock
from abcft_core.data.vocabulary import Id
from abcft_core.display import Displayed
from abcft_core.insights.candidates import Candidate, judge, overall_verdict
from abcft_core.insights.cause_words import answer, detail, follows
from abcft_core.insights.factors import harshness_factor, is_verdict, segment_factor, time_factor
from abcft_core.insights.harshness import reviewer_generosity
from abcft_core.progress import Progress, silent
from abcft_core.stats.measures import MIN_OPINIONS
from abcft_core.stats.significance import FALSE_DISCOVERY_RATE, popularity_columns, q_values
from abcft_core.stats.thresholds import MIN_DISSENT
from abcft_core.tools.splits import clearest_splits
from abcft_core.words import counted


@dataclass(frozen=True, eq=False)
class Explanation(Displayed):
    """What the split on one aspect of one item follows.

    `verdict` is "explained", "entangled" (causes that the reviews cannot tell apart),
    "unexplained", "too few", "agreed" (hardly a split) or "unchecked" (no column to check).
    `follows` is the answer in a few words, for a table.
    `causes` has a row per candidate, the best first; `groups` has the opinions of each
    candidate's groups. `notes` say which columns would allow further checks.
    """

    _shows = "causes"

    item: str
    aspect: str
    positive: int
    negative: int
    verdict: str
    headline: str
    follows: str
    causes: pd.DataFrame
    groups: pd.DataFrame
    notes: tuple[str, ...]
    _first_row: int = field(repr=False)
    _members: list[tuple[NDArray[np.int8], NDArray[np.intp]]] = field(repr=False)

    @property
    def traced(self) -> bool:
        """Whether the split follows anything."""
        return self.verdict in ("explained", "entangled")

    def group_rows(self, position: int) -> NDArray[np.intp]:
        """All the reviews in one row of `groups`, for `source_reviews(..., rows=)`."""
        places, wanted = self._members[position]
        return self._first_row + np.flatnonzero(np.isin(places, wanted))


@dataclass(frozen=True, eq=False)
class Explanations(Displayed):
    """The clearest splits: a row of `table` for each of `explanations`.

    Each is judged on its own, so a long list traces some by chance. `beyond_chance` tells whether
    any is sure enough to stand out among so many.
    """

    explanations: tuple[Explanation, ...]
    table: pd.DataFrame
    headline: str
    beyond_chance: bool


def candidate_causes(data: Dataset, item: Id, aspect: Id) -> list[Candidate]:
    """The verdict on every candidate cause of one split, best first, for whoever asks about it."""
    rows = data.item_rows(item)
    felt = data.sentiments[rows, data.aspect_code(aspect)]
    held = felt != 0
    factors = [
        segment_factor(segment, rows, held) for segment in data.segments if not is_verdict(segment)
    ]
    if data.dates is not None:
        factors.append(time_factor(data.dates[rows], held))
    if not lacks(data, "repeat users"):
        factors.append(harshness_factor(reviewer_generosity(data)[rows], held))
    return judge(felt[held] > 0, factors, data.user_codes[rows][held])


def explain_controversy(data: Dataset, item: Id, aspect: Id) -> Explanation:
    """Test every segment, time and reviewers' harshness, then each survivor against the others."""
    need(data, "aspects", "see why one splits the reviewers")
    words, candidates = data.words, candidate_causes(data, item, aspect)
    cell = data.items.code(item), data.aspect_code(aspect)
    positive, negative = int(data.counts.positive[cell]), int(data.counts.negative[cell])
    item, aspect = data.items[cell[0]], data.aspects[cell[1]]
    verdict = overall_verdict(positive, negative, candidates)
    causes = pd.DataFrame(
        [
            (
                *(each.factor.name, each.factor.kind, each.verdict, each.explained),
                *(each.explained_high, each.opinions, each.p_value, each.q_value),
                detail(words, each),
            )
            for each in candidates
        ],
        columns=[
            *("cause", "kind", "verdict", "explained", "explained_high"),
            *("opinions", "p_value", "q_value", "detail"),
        ],
    )
    owned = [(each.factor, group) for each in candidates for group in each.groups()]
    names = [
        (factor.name, factor.kind, group.name if factor.labels else words.phrase(group.name))
        for factor, group in owned
    ]
    counts = np.array([(group.positive, group.negative) for _, group in owned], int).reshape(-1, 2)
    groups = pd.DataFrame(names, columns=["cause", "kind", "group"])
    missing = {
        "segment": unlock("segment", "check whether the split follows it"),
        "date": unlock("date", "check whether the split follows a period"),
        "repeat users": f"Nobody here reviewed two {words.item.plural}, so harshness is unknown.",
    }
    notes = [note for what, note in missing.items() if lacks(data, what)]
    if skipped := [segment.name for segment in data.segments if is_verdict(segment)]:
        notes.append(
            f"Not tested, as an opinion explains no other: {words.segment.listed(skipped)}."
        )
    return Explanation(
        item,
        aspect,
        positive,
        negative,
        verdict,
        answer(words, words.subject(item, aspect), positive, negative, verdict, candidates),
        follows(words, verdict, candidates),
        causes,
        groups.assign(**popularity_columns(*counts.T)),
        tuple(notes),
        data.item_rows(item).start,
        [(factor.places, group.cells) for factor, group in owned],
    )


def explain_controversies(
    data: Dataset, n: int = 10, item: Id | None = None, progress: Progress = silent
) -> Explanations:
    """`explain_controversy` for each of the n clearest splits."""
    splits, found = clearest_splits(data, n, item), []
    for done, pair in enumerate(zip(splits["item"], splits["aspect"], strict=True)):
        progress(done / len(splits), "Testing what each split follows")
        found.append(explain_controversy(data, *pair))
    table = splits.assign(
        verdict=[each.verdict for each in found],
        follows=[each.follows for each in found],
        why=[each.headline for each in found],
    )
    surest = [each.causes["q_value"].min() if each.traced else 1.0 for each in found]
    beyond_chance = bool((q_values(surest) <= FALSE_DISCOVERY_RATE).any())
    traced = sum(each.traced for each in found)
    headline = (
        f"Of the {counted(len(found), 'clearest split')}, {traced or 'none'} can be traced to "
        f"a segment, a period or {data.words.reviewer.plural}’ harshness."
        if found
        else f"No aspect has {MIN_OPINIONS} opinions with {MIN_DISSENT} on each side: "
        "no split to explain."
    )
    if traced and not beyond_chance:
        headline += " Among so many, chance alone could give that."
    return Explanations(tuple(found), table, headline, beyond_chance)
