"""Whether a clause praises, blames or only tells.

    lean = meaning + 0.5 wording + 0.6 context + 0.9 side - 0.6 warmth

`meaning` is a kernel ridge regression on the examples and corrections. `context` is the tone of the
review's other clauses, the title counting double, and its stars. `side` is +1 in a column of what
was liked and -1 in one of what was disliked. `wording` is what the set's own words and word pairs
predict of those three, which catches negations and jargon that the encoder blurs. `warmth` is the
set's mean meaning, if positive: among much praise, complaints are put mildly.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import Ridge

from abcft_core.data.mentions import Correction
from abcft_core.text.clauses import Clauses
from abcft_core.text.corpus import Corpus
from abcft_core.text.examples import opinions, pairs
from abcft_core.text.terms import tokens
from abcft_core.text.vectors import Vectors

Floats = NDArray[np.floating]

_WORDING, _CONTEXT, _SIDE, _WARMTH = 0.5, 0.6, 0.9, 0.6
_NOT_ENGLISH = 0.15
"""Outside English, plain statements drift towards the negative examples by about this much."""
_UNDECIDED, _FACTUAL = 0.3, 0.5
_SHARPNESS, _RIDGE = 1.5, 0.3
_EXAMPLE_WEIGHT, _CORRECTION_WEIGHT, _MOST_CORRECTIONS = 3, 15, 2000
_SIDES = {"liked": 1, "disliked": -1}


class SignClassifier:
    def __init__(self, corpus: Corpus, corrections: Sequence[Correction] = ()) -> None:
        self._data, clauses, examples = corpus.data, corpus.clauses, opinions() | pairs()
        signed = [each for each in corrections if each.sentiment is not None]
        taught = {each.quote: each.sentiment for each in signed[-_MOST_CORRECTIONS:]}
        signs = np.array([*examples.values(), *taught.values()], float)
        weights = np.repeat([1, _CORRECTION_WEIGHT], [len(examples), len(taught)])

        self._known = np.vstack([corpus.shared.of(list(examples)), corpus.store.of(list(taught))])
        system = self._kernel(self._known) + np.diag(_RIDGE / weights)
        self._dual = np.linalg.solve(system, np.c_[signs, signs == 0]).astype(np.float32)

        meaning = self.meaning(corpus.vectors)
        evidence = meaning + self._context(clauses, meaning) + self._sides(clauses)
        self._warmth = max(float(meaning.clip(-1, 1).mean()), 0)
        self._words = TfidfVectorizer(
            tokenizer=tokens, token_pattern=None, ngram_range=(1, 2), min_df=2, binary=True
        )
        self._wording = Ridge(2).fit(
            self._words.fit_transform([*clauses.texts, *examples, *taught]),
            np.r_[evidence.clip(-1, 1), signs],
            np.r_[np.ones(len(clauses)), _EXAMPLE_WEIGHT * weights],
        )

    def __call__(self, clauses: Clauses, vectors: Vectors) -> NDArray[np.int8]:
        meaning, factual = (self._kernel(vectors) @ self._dual).T
        side = self._sides(clauses)
        lean = meaning + _SIDE * side + np.where(clauses.in_english, 0, _NOT_ENGLISH)
        lean += _WORDING * self._wording.predict(self._words.transform(clauses.texts))
        lean += _CONTEXT * self._context(clauses, meaning) - _WARMTH * self._warmth
        neutral = (np.abs(lean) <= _UNDECIDED) | ((factual > _FACTUAL) & (side == 0))
        return np.where(neutral, 0, np.sign(lean)).astype(np.int8)

    def meaning(self, vectors: Vectors) -> Floats:
        """About -1 for blame and +1 for praise, from the words alone."""
        return self._kernel(vectors) @ self._dual[:, 0]

    def _kernel(self, vectors: Vectors) -> Floats:
        return np.exp(_SHARPNESS * (vectors @ self._known.T - 1))

    def _sides(self, clauses: Clauses) -> NDArray[np.int64]:
        sides = [_SIDES.get(text.kind, 0) for text in self._data.text_columns]
        return np.array(sides)[clauses.column]

    def _context(self, clauses: Clauses, meaning: Floats) -> Floats:
        """From -1 to 1. It is 0 in liked and disliked columns, which are meant to differ."""
        data, free = self._data, self._sides(clauses) == 0
        is_title = np.array([text.kind == "title" for text in data.text_columns])[clauses.column]
        weight = np.select([~free, is_title], [0, 2], 1)
        felt = weight * meaning.clip(-1, 1)
        review = np.unique(clauses.row, return_inverse=True)[1]
        others = np.bincount(review, weight)[review] - weight
        tone = (np.bincount(review, felt)[review] - felt) / (others + 1)
        if data.overall is not None and (scale := data.overall_scale) is not None:
            share = (data.overall[clauses.row] - scale.low) / (scale.high - scale.low)
            tone = np.where(np.isnan(share), tone, (tone + (2 * share - 1).clip(-1, 1)) / 2)
        return np.where(free, tone, 0)
