"""Themes: among the praise or the blame of one aspect, the mentions that say the same thing."""

from collections import Counter
from dataclasses import replace
from itertools import product

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from abcft_core.data.dataset import Dataset
from abcft_core.data.mentions import Mentions
from abcft_core.progress import Progress
from abcft_core.text.clauses import BATCH
from abcft_core.text.corpus import Corpus
from abcft_core.text.encoder import unit
from abcft_core.text.labels import UnnamedTheme, choose_labels
from abcft_core.text.polarity import SignClassifier
from abcft_core.text.terms import english_counts
from abcft_core.text.text_view import need_mentions, quotes
from abcft_core.text.vectors import Vectors

_DRAWN, _CLUSTERED, _PLAIN = 8000, 1500, 110
"""Of an aspect's praise or blame: mentions drawn, distinct quotes clustered, their length."""
_MOST, _FEWEST = 12, 3
_LINKED, _NEAR, _SAME = 0.6, 0.62, 0.82
"""Cosines: within a cluster on average, of a mention with its theme, of two themes that are one."""


def with_themes(
    said: Dataset, corpus: Corpus, signs: SignClassifier, progress: Progress
) -> Dataset:
    """Each mention gets the nearest theme of its aspect and sign, if one is near enough."""
    known = need_mentions(said, "find themes")
    records, alone = known.records.copy(), _alone(known)
    groups, unnamed = {}, []
    for code, sign in product(range(len(said.aspects)), (-1, 1)):
        progress(0.3 * code / len(said.aspects), "Finding the themes")
        group = np.flatnonzero((records["aspect"] == code) & (records["sentiment"] == sign))
        groups[code, sign] = group
        # Short clauses on one aspect say one thing. The rest would blur the clusters.
        length = records["end"][group] - records["start"][group]
        plain = group[length <= np.where(alone[group], _PLAIN, _PLAIN // 3)]
        drawn = np.random.default_rng(0).permutation(plain if len(plain) >= 40 else group)
        drawn = np.sort(drawn[:_DRAWN])
        counts = Counter(quotes(said, known.rows[drawn], records[drawn])).most_common(_CLUSTERED)
        unnamed += _clusters(code, sign, dict(counts), corpus)

    progress(0.3, "Naming the themes")
    names = choose_labels(unnamed, known.words, corpus, signs)
    labels: list[str] = []
    for number, (key, group) in enumerate(groups.items()):
        progress(0.6 + 0.4 * number / len(groups), "Counting the themes")
        own = [at for at, d in enumerate(unnamed) if (d.aspect, d.sign) == key and names[at]]
        if not own:
            continue
        # Halfway to its label, so that what a theme counts is what its label says.
        named = corpus.gist([names[at] for at in own])
        centres = unit(np.array([unnamed[at].centre for at in own]) + 0.5 * named)
        merged_into = _merged_into([names[at] for at in own], named, centres)
        for start in range(0, len(group), BATCH):
            chosen = group[start : start + BATCH]
            vectors = corpus.gist(quotes(said, known.rows[chosen], records[chosen]))
            cosines = vectors @ centres.T
            near = cosines.max(axis=1) >= _NEAR
            theme = merged_into[cosines.argmax(axis=1)]
            records["theme"][chosen] = np.where(near, len(labels) + theme, -1)
            records["typical"][chosen] = 100 * cosines[np.arange(len(chosen)), theme].clip(0, 1)
        labels += [names[at] for at in own]
    return replace(said, mentions=_without_rare(replace(known, records=records), labels))


def _alone(known: Mentions) -> np.ndarray:
    """Which mentions are the only one of their clause."""
    places = known.rows, known.records["column"], known.records["start"]
    same = np.all([each[1:] == each[:-1] for each in places], axis=0)
    return ~(np.r_[same, False] | np.r_[False, same])[: len(known)]


def _clusters(aspect: int, sign: int, counts: dict[str, int], corpus: Corpus) -> list[UnnamedTheme]:
    """The largest clusters, by average linkage."""
    if sum(counts.values()) < _FEWEST:
        return []
    texts, weights = list(counts), np.array(list(counts.values()))
    vectors, cluster = corpus.gist(texts), np.zeros(1, int)
    if len(texts) > 1:
        distances = squareform((1 - vectors @ vectors.T).clip(0), checks=False)
        cluster = fcluster(linkage(distances, "average"), 1 - _LINKED, "distance")
    sizes, unnamed = np.bincount(cluster, weights), []
    least = np.clip(0.012 * weights.sum(), _FEWEST, 10)
    for k in np.argsort(-sizes, kind="stable")[: min(_MOST, (sizes >= least).sum())]:
        members = np.flatnonzero(cluster == k)
        centre = unit(np.sqrt(weights[members]) @ vectors[members])
        members = members[np.argsort(-vectors[members] @ centre, kind="stable")]
        unnamed.append(UnnamedTheme(aspect, sign, centre, [texts[at] for at in members]))
    return unnamed


def _merged_into(labels: list[str], named: Vectors, centres: Vectors) -> np.ndarray:
    """For each theme, the one it is counted under: the largest that is the same, English first."""
    english = np.array([2 * known >= words for known, words in map(english_counts, labels)])
    # Each language has its own idioms, so that the same thing in two lies further apart.
    least = np.where(english[:, None] == english, _SAME, _SAME - 0.12)
    same = np.maximum(named @ named.T + 0.04, centres @ centres.T) >= least
    merged_into, found = np.arange(len(labels)), list[int]()
    for at in np.argsort(~english, kind="stable").tolist():
        merged_into[at] = next((each for each in found if same[at, each]), at)
        if merged_into[at] == at:
            found.append(at)
    return merged_into


def _without_rare(known: Mentions, labels: list[str]) -> Mentions:
    """Only the themes of enough reviews, numbered without gaps."""
    theme = known.records["theme"]
    pairs = np.unique(np.c_[theme, known.rows][theme >= 0], axis=0)
    kept = np.flatnonzero(np.bincount(pairs[:, 0], minlength=len(labels)) >= _FEWEST)
    codes = np.full(len(labels) + 1, -1)
    codes[kept] = np.arange(len(kept))
    known.records["theme"] = codes[theme]
    return replace(known, themes=tuple(labels[at] for at in kept))
