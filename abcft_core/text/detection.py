"""Which aspects a clause is about.

Each aspect is learned from the set's own clauses that have its words, or their translations, so
that it is also found where none of those words is. Translations are found less surely than English
words, so in other languages a second classifier, which knows only example phrases, has a say too.
"""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression

from abcft_core.data.mentions import Correction
from abcft_core.text.aspects import Aspects
from abcft_core.text.clauses import Clauses
from abcft_core.text.corpus import Corpus
from abcft_core.text.encoder import cores
from abcft_core.text.examples import opinions, starters
from abcft_core.text.terms import WordFinder, tokens
from abcft_core.text.vectors import Vectors

# All in log-odds.
_THRESHOLD, _OWN_WORD, _SYNONYM, _GOES_ON, _NOT_ENGLISH = 1.2, 3, 2, 1.5, 1.2
_PHRASES = ("The {} was good", "The {} was bad")
_CORRECTION_WEIGHT, _MOST_CORRECTIONS, _ALIKE = 10, 1000, (0.75, 0.92)
_SAME_NAME = 0.85
_ALSO_CALLED = {
    "Value": ("Price", "Value for money"),
    "Price": ("Value",),
    "Service": ("Staff",),
    "Staff": ("Service",),
    "Content": ("Materials",),
    "Atmosphere": ("Ambience",),
    "Pay": ("Salary",),
}


class AspectClassifier:
    def __init__(self, corpus: Corpus, aspects: Aspects, corrections: Sequence[Correction] = ()):
        words = [defining_words(corpus, name, given) for name, given in aspects.items()]
        phrases = [[form.format(word) for word in each for form in _PHRASES] for each in words]
        owner = np.repeat(np.arange(len(words)), [len(each) for each in phrases])
        corpus.store.of([*corpus.words, *chain(*words, *phrases)])  # In one go, on all cores.
        self._own = WordFinder(words)
        self._synonyms = WordFinder([corpus.synonyms(each) for each in words])
        written = corpus.store.of([*chain(*phrases)])
        examples = np.vstack([corpus.shared.of(list(opinions())), written])
        in_examples = np.vstack(
            [self._own(list(opinions())), np.eye(len(words), dtype=bool)[owner]]
        )
        clauses, both = corpus.clauses, np.vstack([examples, corpus.vectors])
        has_word = self._own(clauses.texts) | self._synonyms(clauses.texts)

        self._corrections = []
        for name in aspects:
            taught = [each for each in corrections if each.aspect == name][-_MOST_CORRECTIONS:]
            is_about = np.array([each.sentiment is not None for each in taught], bool)
            self._corrections.append((corpus.store.of([each.quote for each in taught]), is_about))

        def learn(code: int) -> tuple[np.ndarray, np.ndarray]:
            first = _fit(examples, in_examples[:, code], self._corrections[code], 4, 1)
            guessed = ~clauses.in_english & (_apply(first, corpus.vectors) > 0.5)
            about = np.r_[in_examples[:, code], has_word[:, code] | guessed]
            return first, _fit(both, about, self._corrections[code], 2, 0.5)

        with ThreadPoolExecutor(cores()) as pool:
            by_examples, by_set = zip(*pool.map(learn, range(len(words))), strict=True)
        self._by_examples, self._by_set = np.array(by_examples).T, np.array(by_set).T

    def scores(self, clauses: Clauses, vectors: Vectors) -> NDArray[np.floating]:
        """Clauses x aspects: above 0 where the clause is about the aspect."""
        texts, not_english = clauses.texts, ~clauses.in_english
        scores = _apply(self._by_set, vectors) - _THRESHOLD
        second = _apply(self._by_examples, vectors[not_english])
        scores[not_english] = 0.7 * scores[not_english] + 0.3 * second + _NOT_ENGLISH
        scores += np.select([self._own(texts), self._synonyms(texts)], [_OWN_WORD, _SYNONYM])
        # A correction outweighs any word in the clauses that say nearly the same.
        for code, (quotes, is_about) in enumerate(self._corrections):
            if len(quotes):
                cosines = vectors @ quotes.T
                alike = np.interp(cosines.max(axis=1), _ALIKE, (0, 1))
                verdict = np.where(is_about[cosines.argmax(axis=1)], _OWN_WORD, -_OWN_WORD)
                scores[:, code] += alike * (verdict - scores[:, code])
        # A clause about nothing else may well go on about what the one before it was about.
        about = scores > 0
        goes_on = (np.diff(clauses.row) == 0) & (np.diff(clauses.column) == 0)
        goes_on &= ~about[1:].any(axis=1)
        scores[1:] += np.where(about[:-1] & goes_on[:, None], _GOES_ON, 0)
        return scores


def defining_words(corpus: Corpus, name: str, given: Sequence[str]) -> list[str]:
    """The name and its words. A name alone borrows those of a starting set's aspect so named."""
    plain = name.lower().replace("_", " ")
    if given:
        return list(dict.fromkeys([plain, *given]))
    vector, parts = corpus.store.of([plain])[0], [each for each in tokens(name) if len(each) > 3]
    for domain in sorted(starters(), key=lambda domain: domain != corpus.domain):
        for title, words in starters()[domain].items():
            titles = [each.lower() for each in (title, *_ALSO_CALLED.get(title, ()))]
            if (corpus.shared.of(titles) @ vector).max() >= _SAME_NAME:
                return list(dict.fromkeys([plain, *words]))
    return list(dict.fromkeys([plain, *parts]))


def _fit(
    vectors: Vectors,
    about: np.ndarray,
    corrected: tuple[Vectors, np.ndarray],
    c: float,
    balance: float,
) -> np.ndarray:
    """Logistic regression's weights, then its intercept. A `balance` of 1 evens the classes."""
    weights = np.where(about, ((~about).sum() / about.sum()) ** balance, 1)
    if len(corrected[1]):
        vectors, about = np.vstack([vectors, corrected[0]]), np.r_[about, corrected[1]]
        weights = np.r_[weights, np.full(len(corrected[1]), _CORRECTION_WEIGHT * weights.max())]
    model = LogisticRegression(alpha=1 / c, max_iter=200, tol=1e-3).fit(vectors, about, weights)
    return np.r_[model.coef_[0], model.intercept_]


def _apply(weights: np.ndarray, vectors: Vectors) -> np.ndarray:
    return vectors @ weights[:-1] + weights[-1]
