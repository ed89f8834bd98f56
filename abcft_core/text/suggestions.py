"""What a set's text is about: from the starting set that fits best, and from its own words."""

import re
from collections import Counter
from itertools import compress

import numpy as np
import pandas as pd

from abcft_core.errors import NotEnoughDataError
from abcft_core.text.aspects import Aspects
from abcft_core.text.corpus import Corpus
from abcft_core.text.detection import AspectClassifier
from abcft_core.text.masking import masked
from abcft_core.text.terms import WordFinder, stem, tokens

_LEAST_SHARE = 0.03
"""Of the reviews with text, the share that must mention an aspect for it to be suggested."""
_MOST_NEW, _RELATED, _QUOTES = 5, 0.72, 3


def suggested(corpus: Corpus) -> Aspects:
    clauses = corpus.clauses
    reviews = len(np.unique(clauses.row))
    least = max(_LEAST_SHARE * reviews, min(2, reviews))

    def reviews_with(found: np.ndarray) -> int:
        return len(np.unique(clauses.row[found]))

    starter = Aspects.starter(corpus.domain)
    about = AspectClassifier(corpus, starter).scores(clauses, corpus.vectors) > 0
    common = np.array([reviews_with(each) >= least for each in about.T])
    aspects = starter.drop(*(name for name, kept in zip(starter, common, strict=True) if not kept))

    covered = about[:, common].any(axis=1)
    things = [at for at, word in enumerate(corpus.words) if corpus.kinds[word] == "things"]
    names = _proper_names(corpus)
    things = [at for at in things if stem(corpus.words[at]) not in names][:200]
    has = WordFinder([[corpus.words[at]] for at in things])(clauses.texts)
    # A word suggests a new aspect if most clauses that have it are about no aspect so far.
    for _ in range(_MOST_NEW):
        left = (has & ~covered[:, None]).sum(axis=0)
        news = np.flatnonzero(left > 0.6 * has.sum(axis=0))
        if not len(news):
            break
        vectors = corpus.word_vectors[things][news]
        related = vectors @ vectors.T >= _RELATED
        first = int(left[news].argmax())
        found = has[:, news[related[first]]].any(axis=1)
        if reviews_with(found & ~covered) < max(least, 8):
            break
        words = [corpus.words[things[at]] for at in news[related[first]]]
        name = corpus.words[things[news[first]]].capitalize()
        aspects, covered = aspects.add(name, words[:8]), covered | found
    if not aspects:
        raise NotEnoughDataError("The text is too little to suggest aspects from. Name them.")
    return aspects


def preview(corpus: Corpus, aspects: Aspects, with_text: int) -> pd.DataFrame:
    """How many reviews mention each aspect, scaled up from the sample, and some quotes."""
    clauses, table = corpus.clauses, []
    scores = AspectClassifier(corpus, aspects).scores(clauses, corpus.vectors)
    sampled = len(np.unique(clauses.row))
    for (name, words), score in zip(aspects.items(), scores.T, strict=True):
        found = np.flatnonzero(score > 0)
        share = len(np.unique(clauses.row[found])) / sampled
        # From the surer half, in the sample's own order: the very surest all say the same.
        sure = found[score[found] >= np.median(score[found])] if len(found) else found
        texts = sorted((clauses.texts[at] for at in sure[:50]), key=lambda t: not 20 < len(t) < 100)
        quotes = [*dict.fromkeys(map(masked, texts)), *[None] * _QUOTES][:_QUOTES]
        table.append((name, ", ".join(words), round(share * with_text), share, *quotes))
    columns = ["aspect", "words", "reviews", "share", "quote", "quote_2", "quote_3"]
    frame = pd.DataFrame(table, columns=columns)
    frame = frame.sort_values("reviews", ascending=False, kind="stable", ignore_index=True)
    frame.attrs["sampled"] = sampled
    return frame


def _proper_names(corpus: Corpus) -> set[str]:
    """The words of the items' names, and those that English reviews mostly write with a capital."""
    data, texts = corpus.data, compress(corpus.clauses.texts, corpus.clauses.in_english)
    written = Counter(word for text in texts for word in re.findall(r"(?<= )\w+", text))
    names = {word for word in corpus.words if written[word.capitalize()] > 2 * written[word]}
    codes = np.unique(data.item_codes[corpus.clauses.row])
    items = data.words.item.labels([data.items[code] for code in codes])
    counts = Counter(word for item in items for word in set(tokens(item)))
    names |= {word for word, count in counts.items() if count > len(codes) / 4}
    return set(map(stem, names))
