"""How much one user's ratings count for another. Only one user's weights exist at a time."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from abcft_core.data.indexes import spans
from abcft_core.recommend.histories import Histories
from abcft_core.recommend.models.low_rank import LowRank
from abcft_core.stats.measures import Floats


@dataclass(frozen=True, eq=False)
class Overlap:
    """The ratings of one user's items by everyone: whose each is, of what, and both ratings."""

    users: NDArray[np.int32]
    items: NDArray[np.int32]
    mine: Floats
    theirs: Floats


class Raters:
    """The rating matrix by item."""

    def __init__(self, rated: Histories) -> None:
        self._matrix = rated.by_item(rated.ratings)

    def overlap(self, person: Histories) -> Overlap:
        matrix = self._matrix
        starts, stops = matrix.indptr[person.items], matrix.indptr[person.items + 1]
        entries, sizes = spans(starts, stops), stops - starts
        items, mine = np.repeat(person.items, sizes), np.repeat(person.ratings, sizes)
        return Overlap(matrix.indices[entries], items, mine, matrix.data[entries])


class Pearson:
    """The correlation of two users' ratings, each multiplied by its item's `factor`.

    It runs over the items both rated or, with a default vote, over those either rated.
    """

    def __init__(self, rated: Histories, factor: Floats, default_vote: float | None) -> None:
        self._raters, self._factor, self._default_vote = Raters(rated), factor, default_vote
        self._n_users = len(rated)
        if default_vote is not None:
            self._alone = self._sums_alone(rated, default_vote)

    def __call__(self, person: Histories) -> Floats:
        common = self._raters.overlap(person)
        factor = self._factor[common.items]
        x, y = common.mine * factor, common.theirs * factor
        terms = _moments(x, y)
        if self._default_vote is None:
            users, positions = np.unique(common.users, return_inverse=True)
            weights = np.zeros(self._n_users)
            weights[users] = _correlation(*(np.bincount(positions, term) for term in terms))
            return weights
        # Count both users' ratings against the default vote, then put the common items right.
        gap = self._default_vote * factor
        terms -= _moments(x, gap) + _moments(gap, y)
        sums = self._alone[[0, 2, 1, 4, 3, 5]] + self._sums_alone(person, self._default_vote)
        for total, term in zip(sums, terms, strict=True):
            np.add.at(total, common.users, term)
        return _correlation(*sums)

    def _sums_alone(self, people: Histories, vote: float) -> Floats:
        factor = self._factor[people.items]
        terms = _moments(people.ratings * factor, vote * factor)
        return np.array([people.user_sums(term) for term in terms])


class ImputedPearson:
    """The correlation over all items, with gaps filled from a model and then the item's `factor`.

    A filled row is x(u) Y' + e(u): the model's low-rank values plus its sparse errors. Sums and
    products of such rows need only Y'Y and e(u) Y, so none is ever written out.
    """

    def __init__(self, rated: Histories, factor: Floats, model: LowRank) -> None:
        self._model, self._factor = model, factor
        self._items = model.item_vectors * factor[:, None]
        self._gram = self._items.T @ self._items
        self._all = self._describe(rated)
        self._errors = rated.by_item(self._all.errors)

    def __call__(self, person: Histories) -> Floats:
        me, others = self._describe(person), self._all
        products = others.vectors @ (me.vectors[0] @ self._gram + me.projected[0])
        products += others.projected @ me.vectors[0] + self._errors[:, person.items] @ me.errors
        n = np.array(len(self._items))
        return _correlation(n, me.sums, others.sums, me.squares, others.squares, products)

    def _describe(self, people: Histories) -> _FilledRows:
        vectors = self._model.user_vectors(people)
        errors = people.ratings * self._factor[people.items]
        for of_users, of_items in zip(vectors.T, self._items.T, strict=True):
            errors -= np.repeat(of_users, people.sizes) * of_items[people.items]
        projected = people.matrix(errors) @ self._items
        sums = vectors @ self._items.sum(axis=0) + people.user_sums(errors)
        squares = np.einsum("ij,ij->i", vectors @ self._gram + 2 * projected, vectors)
        return _FilledRows(vectors, errors, projected, sums, squares + people.user_sums(errors**2))


@dataclass(frozen=True, eq=False)
class _FilledRows:
    vectors: Floats
    errors: Floats
    projected: Floats
    sums: Floats
    squares: Floats


def _moments(x: Floats, y: Floats) -> Floats:
    return np.array([np.ones(len(x)), x, y, x * x, y * y, x * y])


def _correlation(*sums: np.ndarray) -> Floats:
    """Pearson's r from the sums of `_moments`; 0 where either side does not vary."""
    n, x, y, xx, yy, xy = sums
    spread_x, spread_y = n * xx - x * x, n * yy - y * y
    varies = (spread_x > 1e-11 * n * xx) & (spread_y > 1e-11 * n * yy) & (n > 1)
    r = (n * xy - x * y) / np.sqrt(np.where(varies, spread_x * spread_y, np.inf))
    # Rounding makes equal correlations tie, and keeps a rounding error from passing for one.
    return r.round(9)
