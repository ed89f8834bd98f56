"""Models that describe users and items by a few numbers each."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csc_array, csr_array
lazy from scipy.sparse.linalg import LinearOperator, eigsh

from abcft_core.data.dataset import Dataset
from abcft_core.errors import AbcftError, check_count, checked_number
from abcft_core.progress import Progress
from abcft_core.recommend.histories import Cells, Histories
from abcft_core.recommend.model import Model, Terms
from abcft_core.recommend.models.biases import ITEM_BIAS, MEAN, USER_BIAS, Biases
from abcft_core.stats.measures import Floats

TASTE = "Match between this user's taste and the item"

_MOST_FACTORS = 200
_PENALTY_PER_RATING = 0.01
_FOLD_IN_PASSES = 50
_RATINGS_PER_BLOCK, _MOST_THREADS = 50_000, 4


class LowRank(Model):
    """r(u,i) = x(u) . y(i), where x(u) = (mean + b(u), 1, p(u)) and y(i) = (1, b(i), q(i))."""

    item_vectors: Floats

    def user_vectors(self, people: Histories) -> Floats:
        raise NotImplementedError

    def _terms(self, cells: Cells) -> Terms:
        users, mean = self.user_vectors(cells.people), self._biases.mean
        parts = {
            MEAN: np.array(mean),
            USER_BIAS: cells.user(users[:, 0] - mean),
            ITEM_BIAS: cells.item(self.item_vectors[:, 1]),
        }
        if users.shape[1] > 2:
            parts[TASTE] = cells.dot(users[:, 2:], self.item_vectors[:, 2:])
        return Terms(parts)

    def _bulk_scores(self, people: Histories, contenders: int) -> tuple[Cells, Floats, Floats]:
        # In the order of the predicted rating, the items below the user's usual are last already.
        scores = self.user_vectors(people) @ self.item_vectors.T
        return Cells(people), scores, scores

    def _set_items(self, biases: np.ndarray, *factors: np.ndarray) -> None:
        self.item_vectors = np.column_stack([np.ones(len(biases)), biases, *factors])

    def _with_bias(self, biases: np.ndarray, *factors: np.ndarray) -> Floats:
        ones = np.ones(len(biases))
        return np.column_stack([self._biases.mean * ones + biases, ones, *factors])


class Baseline(LowRank):
    """r(u,i) = mean + b(u) + b(i), with the biases shrunk as far as the data suggests."""

    summary = "The average rating plus a shrunk bias for the user and one for the item."

    def __init__(self, data: Dataset, seed: int, progress: Progress) -> None:
        super().__init__(data, seed, progress)
        self._set_items(self._biases.items)

    def user_vectors(self, people: Histories) -> Floats:
        return self._with_bias(self._biases.users(people))


class Svd(LowRank):
    """r(u,.) = M(u,.) V V', where V holds the leading right singular vectors of M.

    M is the rating matrix with the baseline's values in its gaps. That is a matrix of rank two
    plus the baseline's sparse errors, so it multiplies a vector without ever being built.
    """

    summary = "Truncated SVD of the rating matrix, its gaps filled by the baseline."

    def __init__(self, data: Dataset, seed: int, progress: Progress, *, factors: int = 10) -> None:
        _check_factors(factors)
        super().__init__(data, seed, progress)
        rated, biases = self._known.rated, self._biases
        errors = rated.matrix(biases.errors(rated))
        left = self._with_bias(biases.users(rated))
        right = np.column_stack([np.ones(rated.n_items), biases.items])

        def gram(vector: Floats) -> Floats:
            progress(0.2, "Finding the singular vectors")
            image = left @ (vector @ right) + errors @ vector
            return right @ (image @ left) + errors.T @ image

        squares, self.basis = leading_eigenpairs(gram, rated.n_items, factors, seed, 1e-8)
        self.singular_values = np.sqrt(squares.clip(0))
        self._projected = right.T @ self.basis
        # The last two columns take the baseline off again, so the taste is what the SVD adds to it.
        self._set_items(biases.items, self.basis, -right)

    def user_vectors(self, people: Histories) -> Floats:
        rated = people.rated
        biases = self._biases.users(rated)
        left, errors = self._with_bias(biases), rated.matrix(self._biases.errors(rated))
        return self._with_bias(biases, left @ self._projected + errors @ self.basis, left)


class Factorization(LowRank):
    """r(u,i) = mean + b(u) + b(i) + p(u) . q(i), fitted to the known ratings only."""

    summary = "Regularised, biased matrix factorization of the known ratings."

    def __init__(
        self,
        data: Dataset,
        seed: int,
        progress: Progress,
        *,
        factors: int = 16,
        regularization: float = 10.0,
        iterations: int = 10,
    ) -> None:
        _check_factors(factors)
        check_count("iterations", iterations)
        checked_number("regularization", regularization, 0.001, 1e6)
        super().__init__(data, seed, progress)
        self._factors = Factors.fit(
            self._known, self._biases, seed, factors, regularization, iterations, progress
        )
        items = self._factors.items.astype(np.float64) * self._biases.spread
        self._set_items(items[:, 0], items[:, 1:])

    def user_vectors(self, people: Histories) -> Floats:
        users = self._factors.of(people)
        return self._with_bias(users[:, 0] * self._biases.spread, users[:, 1:])


@dataclass(frozen=True, eq=False)
class Factors:
    """A bias and then the factors of each user and item, for ratings in standard deviations.

    Alternating least squares on: the squared error, plus the baseline's shrinkage times b^2, plus
    (regularization + 0.01 * ratings of the user or item) times the squared length of p or q.
    """

    users: np.ndarray
    items: np.ndarray
    biases: Biases
    regularization: float

    @classmethod
    def fit(
        cls,
        known: Histories,
        biases: Biases,
        seed: int,
        factors: int,
        regularization: float,
        iterations: int,
        progress: Progress,
    ) -> Factors:
        users = np.zeros((len(known), factors + 1), np.float32)
        items = 0.3 * np.random.default_rng(seed).standard_normal((known.n_items, factors + 1))
        items[:, 0] = biases.items / biases.spread
        self = cls(users, items.astype(np.float32), biases, regularization)
        by_user = self._standardised(known)
        by_item = by_user.tocsc()
        self._descend(by_user, self.items, users, biases.user_shrinkage)
        for step in range(iterations):
            progress((step + 1) / (iterations + 1), "Fitting the factors")
            self._descend(by_item, users, self.items, biases.item_shrinkage)
            self._descend(by_user, self.items, users, biases.user_shrinkage)
        return self

    def of(self, people: Histories) -> Floats:
        """Users' rows. A newcomer's is solved with the items held fixed."""
        rows, new = self.users[people.users], np.flatnonzero(people.users < 0)
        if len(new):
            solved = np.zeros((len(new), rows.shape[1]), np.float32)
            ratings = self._standardised(people.take(new))
            self._descend(ratings, self.items, solved, self.biases.user_shrinkage, _FOLD_IN_PASSES)
            rows[new] = solved
        return rows.astype(np.float64)

    def _standardised(self, people: Histories) -> csr_array:
        values = (people.rated.ratings - self.biases.mean) / self.biases.spread
        return people.rated.matrix(values.astype(np.float32))

    def _descend(
        self,
        ratings: csr_array | csc_array,
        fixed: np.ndarray,
        free: np.ndarray,
        shrinkage: float,
        passes: int = 1,
    ) -> None:
        """Ridge regression of each row's ratings on `fixed`, by coordinate descent from `free`."""
        offsets = ratings.indptr

        def solve(first: int, stop: int) -> None:
            rows = first + np.flatnonzero(np.diff(offsets[first : stop + 1]))
            sizes, starts = offsets[rows + 1] - offsets[rows], offsets[rows] - offsets[first]
            entries, solved = slice(offsets[first], offsets[stop]), free[rows].T.copy()
            design = fixed.take(ratings.indices[entries], axis=0).T.copy()
            errors = ratings.data[entries] - design[0]
            design[0] = 1
            errors -= np.einsum("ij,ij->j", design, solved.repeat(sizes, axis=1))
            penalties = np.empty_like(solved)
            penalties[0] = shrinkage
            penalties[1:] = self.regularization + _PENALTY_PER_RATING * sizes
            curvatures = np.add.reduceat(design**2, starts, axis=1) + penalties
            for _ in range(passes):
                for f, column in enumerate(design):
                    slope = np.add.reduceat(column * errors, starts) - penalties[f] * solved[f]
                    step = slope / curvatures[f]
                    solved[f] += step
                    errors -= step.repeat(sizes) * column
            free[first:stop] = 0  # Which is the solution for a row without ratings.
            free[rows] = solved.T

        cuts = offsets.searchsorted(np.arange(0, offsets[-1], _RATINGS_PER_BLOCK))
        cuts = np.unique([0, *cuts, len(free)])
        # Each row is worked out on its own, so the result is the same on any number of threads.
        with ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS)) as pool:
            list(pool.map(solve, cuts[:-1], cuts[1:]))


def leading_eigenpairs(
    multiply: Callable[[Floats], Floats], size: int, k: int, seed: int, tolerance: float
) -> tuple[Floats, Floats]:
    """The k largest eigenvalues, and their vectors, of a symmetric matrix given as a function."""
    if size <= 3 * k:
        values, vectors = np.linalg.eigh([multiply(column) for column in np.eye(size)])
    else:
        # Adding the identity moves no vector, and lets the solver start on a matrix of zeros.
        shifted = LinearOperator((size, size), lambda x: multiply(x) + x, dtype=np.float64)
        values, vectors = eigsh(shifted, k, which="LA", tol=tolerance, rng=seed)
        values -= 1
    order = np.argsort(-values, kind="stable")[:k]
    return values[order], np.ascontiguousarray(vectors[:, order])


def _check_factors(factors: int) -> None:
    check_count("factors", factors)
    if factors > _MOST_FACTORS:
        raise AbcftError(f"factors can be at most {_MOST_FACTORS}, not {factors:,}.")
