"""Models in which other users vote, each with a weight."""

import numpy as np
from scipy.sparse import csr_array

from abcft_core.data.dataset import Dataset
from abcft_core.data.indexes import spans
from abcft_core.data.needs import need
from abcft_core.errors import check_choice, check_count, check_switch, checked_number
from abcft_core.progress import Progress, part_of
from abcft_core.recommend.histories import Cells, Histories
from abcft_core.recommend.model import Model, Terms
from abcft_core.recommend.models.biases import MEAN
from abcft_core.recommend.models.low_rank import Baseline, Factorization, LowRank, Svd
from abcft_core.recommend.models.similarity import ImputedPearson, Pearson, Raters
from abcft_core.stats.measures import Floats, agreement, minkowski

USER_MEAN = "This user's mean rating"
IMPUTERS: dict[str, type[LowRank]] = {
    "baseline": Baseline,
    "svd": Svd,
    "factorization": Factorization,
}


class _Voting(Model):
    """r(u,i) = base(u) + sum of w(u,v) * (r(v,i) - base(v)) / sum of w(u,v).

    The sums run over the k users with the highest positive weight among those who rated i, or over
    all of them. `_base` is the user's mean, and w becomes w * |w|^(amplification - 1).
    """

    stuck_because = "no similar user rated this item"
    _reasons = (USER_MEAN, "How far similar users rated it from their own means")

    def __init__(
        self, data: Dataset, seed: int, progress: Progress, k: int | None, amplification: float
    ) -> None:
        self._k, self._amplification = k, checked_number("amplification", amplification, 1, 100)
        super().__init__(data, seed, progress)
        progress(0.5, "Indexing the ratings")
        rated = self._known.rated
        self._deviations = rated.matrix(rated.ratings - np.repeat(self._base(rated), rated.sizes))

    def _weights(self, person: Histories) -> Floats:
        """Every user's weight for one person."""
        raise NotImplementedError

    def _base(self, rated: Histories) -> Floats:
        return rated.user_sums(rated.ratings) / rated.sizes.clip(1)

    def _terms(self, cells: Cells) -> Terms:
        votes, weight, voters = cells.each_user(self._vote, 3)
        parts = cells.user(self._base(cells.people.rated)), votes / np.where(voters, weight, 1)
        return Terms(dict(zip(self._reasons, parts, strict=True)), voters == 0, voters)

    def _vote(self, person: Histories) -> Floats:
        """For each item, its voters' sums of weight x deviation and of weight, and their count."""
        if not len(person.rated.items):
            return np.zeros((3, person.n_items))
        weights = self._weights(person)
        if person.users[0] >= 0:
            weights[person.users[0]] = 0
        voters = np.flatnonzero(weights > 0)
        if self._k:
            voters = voters[np.argsort(-weights[voters], kind="stable")]
        # The floor keeps a weight that a high power rounds to 0 from dividing 0 by 0.
        weights = (weights[voters] / weights.max(initial=1)) ** self._amplification + 1e-300
        votes = self._deviations[voters].T
        if self._k:
            votes = _first_of_each_row(votes.tocsr(), min(self._k, len(voters)))
        totals = votes @ weights
        votes.data[:] = 1
        return np.array([totals, votes @ weights, votes @ np.ones(len(voters))])


class Neighbors(_Voting):
    """The weight is the Pearson correlation of the two users' overall ratings.

    `default_vote` correlates over the items either rated, with that value in the gaps. `impute`
    fills all gaps from a model instead, which leaves none for a default vote.
    `inverse_user_frequency` first multiplies item i's ratings by log(users / users who rated i).
    """

    summary = "The user's mean plus the deviations of the users whose ratings correlate best."

    def __init__(
        self,
        data: Dataset,
        seed: int,
        progress: Progress,
        *,
        k: int = 40,
        default_vote: float | None = None,
        inverse_user_frequency: bool = False,
        amplification: float = 1.0,
        impute: str | bool | None = None,
    ) -> None:
        check_count("k", k)
        check_switch("inverse_user_frequency", inverse_user_frequency)
        impute = "baseline" if impute is True else impute
        if impute:
            check_choice("impute", impute, IMPUTERS)
        super().__init__(data, seed, progress, k, amplification)
        if default_vote is not None:
            checked_number("default_vote", default_vote, min(0, self.scale.low), self.scale.high)
        rated, factor = self._known.rated, np.ones(len(data.items))
        if inverse_user_frequency:
            factor = np.log(np.count_nonzero(rated.sizes) / rated.item_sums().clip(1))
        self._pearson = (
            ImputedPearson(rated, factor, IMPUTERS[impute](data, seed, part_of(progress, 0.5, 1)))
            if impute
            else Pearson(rated, factor, default_vote)
        )

    def _weights(self, person: Histories) -> Floats:
        return self._pearson(person.rated)


class AspectNeighbors(_Voting):
    """The weight is Eq. 8: the sum of IBUA over the items on which both users rated an aspect."""

    summary = "Neighbours chosen by how far they agree on aspects (the toolbox's user weight)."
    stuck_because = "nobody who agrees with this user on aspects rated this item"

    def __init__(
        self,
        data: Dataset,
        seed: int,
        progress: Progress,
        *,
        k: int = 40,
        amplification: float = 1.0,
    ) -> None:
        check_count("k", k)
        super().__init__(data, seed, progress, k, amplification)
        need(data, "aspects", "choose neighbours by them")
        self._rates_aspects = np.asarray(data.rating_codes.any(axis=1))

    def _weights(self, person: Histories) -> Floats:
        data = self.data
        own = person.rows[(person.rows >= 0) & self._rates_aspects[person.rows]]
        items, weights = data.item_codes[own], np.zeros(len(data.users))
        starts, stops = data.item_offsets[items], data.item_offsets[items + 1]
        rows = spans(starts, stops)
        gaps = data.sentiments[rows] - np.repeat(data.sentiments[own], stops - starts, axis=0)
        ibua = agreement(minkowski(gaps), len(data.aspects)) * self._rates_aspects[rows]
        np.add.at(weights, data.user_codes[rows], ibua)
        return weights.round(9)


class WeightedMajority(_Voting):
    """r(u,i) = the mean of all other users' ratings of i, each weighted by beta^mistakes.

    A mistake is a common item on which the sentiment of their rating differed from this user's.
    """

    summary = "Everyone votes, and loses weight for each item they judged unlike this user."
    stuck_because = "no other user with any weight rated this item"
    _reasons = (MEAN, "The weighted vote of the item's reviewers")

    def __init__(self, data: Dataset, seed: int, progress: Progress, *, beta: float = 0.5) -> None:
        self._beta = checked_number("beta", beta, 0, 1)
        super().__init__(data, seed, progress, k=None, amplification=1)
        self._raters = Raters(self._known.rated)

    def _base(self, rated: Histories) -> Floats:
        return np.full(len(rated), self._biases.mean)

    def _weights(self, person: Histories) -> Floats:
        common, weights = self._raters.overlap(person.rated), np.ones(len(self._known))
        differed = self.scale.sentiment(common.mine) != self.scale.sentiment(common.theirs)
        np.multiply.at(weights, common.users[differed], self._beta)
        return weights


def _first_of_each_row(table: csr_array, k: int) -> csr_array:
    starts, sizes = table.indptr[:-1], np.diff(table.indptr).clip(max=k)
    kept, offsets = spans(starts, starts + sizes), np.append(0, np.cumsum(sizes))
    return csr_array((table.data[kept], table.indices[kept], offsets), table.shape)
