"""The default model: three weighted sums, whose weights it learns on reviews it hid from itself."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.special import expit

from abcft_core.data.dataset import Dataset
from abcft_core.data.needs import need
from abcft_core.data.vocabulary import Id
from abcft_core.errors import check_switch
from abcft_core.progress import Progress
from abcft_core.recommend.histories import Cells, Histories
from abcft_core.recommend.model import Model, Ranking, Terms
from abcft_core.recommend.model_cache import kept
from abcft_core.recommend.models.blend import CHOICE, OUTLOOK, VERSION, Blend
from abcft_core.recommend.models.choices import Tastes
from abcft_core.recommend.models.outlook import AspectSignals
from abcft_core.recommend.models.regression import weighted
from abcft_core.recommend.models.tuning import learn
from abcft_core.recommend.newcomers import User
from abcft_core.stats.measures import Floats

_SHORTLIST = 1_000
_OPINIONS_PER_BLOCK = 20_000


class Auto(Model):
    """The rating is the baseline plus a ridge regression on `RatingSignals`.

    The score is a weighted sum of `ChoiceSignals`, fitted to put the items that a user goes on to
    review and like on top. Each aspect's outlook is a logistic regression on `AspectSignals`.
    `recommend_many` scores only a shortlist of a large catalogue.
    `aspects=False` hides the aspects from the first two. `hold_back=False` leaves the items that
    are predicted below the user's usual rating where their score puts them.
    """

    summary = "A blend that tunes itself on your data, and also predicts each aspect."
    ranks_by = "how likely the user is to pick the item and like it"

    def __init__(
        self,
        data: Dataset,
        seed: int,
        progress: Progress,
        *,
        aspects: bool = True,
        hold_back: bool = True,
    ) -> None:
        check_switch("aspects", aspects)
        check_switch("hold_back", hold_back)
        aspects = bool(aspects and data.aspects and data.overall is not None)
        key = VERSION, int(seed), aspects
        self._blend = kept(data, key, Blend, lambda: learn(data, seed, aspects, progress))
        self._signals, self.holds_back = self._blend.signals, hold_back
        super().__init__(data, seed, progress, self._signals.biases)

    def predict_aspects(self, users: User | Iterable[Id], items: Id | Iterable[Id]) -> pd.DataFrame:
        """For each pair and aspect, the chance that the user's opinion, if any, is positive."""
        need(self.data, "aspects", "predict opinions on them")
        pool, who, what = self._pairs(users, items)
        chances = np.empty((len(who), len(self.data.aspects)))
        size = max(1, _OPINIONS_PER_BLOCK // len(self.data.aspects))
        for at in (slice(start, start + size) for start in range(0, len(who), size)):
            cells = Cells(pool.take(who[at]), (np.arange(len(who[at])), what[at]))
            rating = self._total(cells, self._settled(cells))
            signals = self._opinions(cells.people, what[at])
            signals |= self._signals.standardised(rating[:, None])
            chances[at] = expit(
                sum(weighted(OUTLOOK, self._blend.outlook_weights, signals).values())
            )
        return pd.DataFrame(chances, columns=list(self.data.aspects))

    @cached_property
    def _opinions(self) -> AspectSignals:
        return AspectSignals(self.data, np.arange(0))

    def _terms(self, cells: Cells) -> Terms:
        return Terms(self._signals.rating_parts(self.data, cells, self._blend.rating_weights))

    def _ranking(self, cells: Cells, tastes: Tastes | None = None) -> Ranking:
        tastes = tastes or self._signals.tastes(self.data, cells.people)
        ratings = self._total(cells, self._terms(cells))
        signals = self._signals.of_choice(cells, tastes, ratings)
        return Ranking(weighted(CHOICE, self._blend.choice_weights, signals), ratings)

    def _contenders(self, n: int) -> int:
        return min(len(self.data.items), max(_SHORTLIST, 20 * n))

    def _bulk_scores(self, people: Histories, contenders: int) -> tuple[Cells, Floats, Floats]:
        tastes = self._signals.tastes(self.data, people)
        cells = self._signals.choices.shortlist(people, tastes, contenders)
        ranking = self._ranking(cells, tastes)
        return cells, ranking.scores(cells), self._sort_keys(cells, ranking)
