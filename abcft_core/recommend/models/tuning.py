"""Learning the default model's weights on reviews that it hides from itself."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from threadpoolctl import threadpool_limits

from abcft_core.data.dataset import Dataset
from abcft_core.progress import Progress, part_of
from abcft_core.recommend.histories import SMALL_CATALOGUE, Cells, Histories, liked
from abcft_core.recommend.models.blend import CHOICE, OUTLOOK, RATING, Blend, Signals
from abcft_core.recommend.models.outlook import AspectSignals
from abcft_core.recommend.models.regression import fit_weights, list_loss, log_loss, squared_error
from abcft_core.stats.measures import Floats

Cases = Iterator[tuple[dict[str, np.ndarray], np.ndarray]]

_FOLDS, _ENOUGH_HIDDEN, _MOST_HIDDEN = 10, 10_000, 20_000
_LISTS, _LIST_LENGTH = 4_000, 150
_OPINIONS = 50_000
_USERS_PER_BLOCK = 1_000
_NEGLIGIBLE = 0.02


@dataclass(frozen=True, eq=False)
class _Fold:
    """Signals learnt from the `shown` reviews only. Each method gives signals and what happened."""

    data: Dataset
    shown: Histories
    hidden: Histories
    signals: Signals

    def ratings(self) -> Cases:
        """The baseline's errors on the hidden ratings, in standard deviations."""
        biases = self.signals.biases
        for shown, hidden in self._blocks(np.flatnonzero(self.hidden.sizes)):
            cells = Cells(shown, (hidden.owners, hidden.items))
            signals = self.signals.of_rating(self.data, cells)
            errors = hidden.ratings - sum(biases.parts(cells).values())
            yield {name: x / biases.spread for name, x in signals.items()}, errors / biases.spread

    def choices(self, rating_weights: Floats, most: int, rng: Generator) -> Cases:
        """Shortlists, with a gain for each hidden item that was liked and -1 for each one shown."""
        wanted = self.hidden.where(liked(self.hidden.ratings, self.data.rating_scale))
        users = rng.permutation(np.flatnonzero(wanted.sizes))[:most]
        for shown, hidden in self._blocks(users, wanted):
            tastes = self.signals.tastes(self.data, shown)
            cells = self.signals.choices.shortlist(shown, tastes, _LIST_LENGTH)
            rating = self.signals.rating(self.data, cells, rating_weights)
            gains = cells.of(hidden.matrix()) / cells.user(hidden.sizes.clip(max=10)) ** 0.7
            useful, outcome = gains.any(axis=1), gains - cells.of(shown.matrix())
            signals = self.signals.of_choice(cells, tastes, rating).items()
            kept = {name: np.broadcast_to(x, cells.shape)[useful] for name, x in signals}
            yield kept, outcome[useful]

    def opinions(self, rating_weights: Floats, most: int, rng: Generator) -> Cases:
        """The sign of each hidden opinion on an aspect."""
        if not self.data.aspects:
            return
        aspect_signals = AspectSignals(self.data, self.hidden.rows)
        users = rng.permutation(np.flatnonzero(self.hidden.sizes))
        for shown, hidden in self._blocks(users):
            cells = Cells(shown, (hidden.owners, hidden.items))
            felt = self.data.sentiments[hidden.rows]
            rating = self.signals.rating(self.data, cells, rating_weights)
            signals = aspect_signals(shown.take(hidden.owners), hidden.items)
            signals |= self.signals.standardised(rating[:, None])
            said = {name: np.broadcast_to(x, felt.shape)[felt != 0] for name, x in signals.items()}
            yield said, felt[felt != 0]
            if (most := most - felt.size) <= 0:
                return

    def _blocks(
        self, users: np.ndarray, hidden: Histories | None = None
    ) -> Iterator[tuple[Histories, Histories]]:
        for start in range(0, len(users), _USERS_PER_BLOCK):
            some = users[start : start + _USERS_PER_BLOCK]
            yield self.shown.take(some), (hidden or self.hidden).take(some)


def learn(data: Dataset, seed: int, aspects: bool, progress: Progress) -> Blend:
    import scipy.linalg  # noqa: F401  It has a BLAS of its own, which the limit must find.

    # On small matrices, the threads of two BLAS libraries mostly wait for each other.
    with threadpool_limits(1 if len(data.items) <= SMALL_CATALOGUE else None, "blas"):
        return _learn(data, seed, aspects, progress)


def _learn(data: Dataset, seed: int, aspects: bool, progress: Progress) -> Blend:
    known, rng = Histories.of(data), np.random.default_rng(seed)
    hides = validation_folds(known, rng)
    # Where only a tiny share is hidden, the signals learnt without it need no second fit.
    refit = not hides or len(hides[0]) > _NEGLIGIBLE * len(known.items)
    fits = len(hides) + 1 if refit else len(hides)
    step, folds = 0.8 / fits, []
    for done, entries in enumerate(hides):
        hide = np.zeros(len(known.items), bool)
        hide[entries] = True
        shown, tell = known.where(~hide), part_of(progress, done * step, (done + 1) * step)
        signals = Signals.fit(data, shown, aspects, rng, tell)
        folds.append(_Fold(data, shown, known.where(hide), signals))
    if refit:
        signals = Signals.fit(data, known, aspects, rng, part_of(progress, 0.8 - step, 0.8))

    def with_progress(share: float, what: str, each_fold: Iterator[Cases]) -> Cases:
        for cases in each_fold:
            for case in cases:
                progress(share, f"Weighing the signals of {what}")
                yield case

    ratings = (fold.ratings() for fold in folds)
    rating = fit_weights(RATING, with_progress(0.8, "a rating", ratings), squared_error, 10)
    lists = (fold.choices(rating, _LISTS // len(folds), rng) for fold in folds)
    choice = fit_weights(CHOICE, with_progress(0.85, "a pick", lists), list_loss, 1.5)
    opinions = (fold.opinions(rating, _OPINIONS // len(folds), rng) for fold in folds)
    outlook = fit_weights(OUTLOOK, with_progress(0.95, "an opinion", opinions), log_loss, 3)
    return Blend(signals, rating, choice, outlook)


def validation_folds(known: Histories, rng: Generator) -> list[np.ndarray]:
    """Tenths of the rated entries, or less of very many, to hide in turn until there are enough."""
    rated = np.flatnonzero(~np.isnan(known.ratings))
    size = min(len(rated) // _FOLDS, _MOST_HIDDEN)
    if size < _FOLDS:
        return []
    folds = min(_FOLDS, math.ceil(_ENOUGH_HIDDEN / size))
    return list(rng.choice(rated, (folds, size), replace=False))
