"""The default model's signals of which item a user will pick next and like."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from abcft_core.data.scale import Scale
from abcft_core.recommend.histories import Cells, Histories, Matrix, dense_if_small, disliked, liked
from abcft_core.recommend.models.biases import Biases
from abcft_core.recommend.models.links import ItemLinks, strongest
from abcft_core.recommend.models.low_rank import leading_eigenpairs
from abcft_core.stats.measures import Floats

_CLOSEST = 30
_COMMUNITIES = 8


@dataclass(frozen=True, eq=False)
class Tastes:
    """Some users as the items they did not dislike, and what one and two links from those reach.

    Every personal signal starts from these, so a disliked item never speaks for another.
    """

    weights: csr_array
    walk: Matrix
    closest: Matrix
    """A step on the closest links, squared, so that a few strong ones outweigh many weak ones."""
    long_walk: Matrix


@dataclass(frozen=True, eq=False)
class ChoiceSignals:
    """`popularity` is an item's reviews over the average item's, and `appeal` the logarithm of its
    share of fans over all items'. `ease`, `basis` and `pull` cover the core items of the links.
    """

    popularity: Floats
    appeal: Floats
    staples: NDArray[np.intp]
    """The items in the order in which they suit anyone."""
    closest: csr_array
    """The strongest of the links, which the long walk follows."""
    ease: np.ndarray
    basis: np.ndarray
    pull: np.ndarray

    @classmethod
    def fit(
        cls, known: Histories, scale: Scale, links: ItemLinks, gram: np.ndarray
    ) -> ChoiceSignals:
        reviews, rated = known.item_sums() + 1, known.rated
        fans = rated.item_sums(liked(rated.ratings, scale))
        usual = (fans.sum() + 1) / (len(rated.items) + 2)
        appeal = np.log((fans / usual + 5) / (rated.item_sums() + 5))
        staples = np.argsort(-np.log(reviews) - 2 * appeal, kind="stable")
        closest = strongest(links.together, _CLOSEST)
        ease = _ease(gram, gram.trace() / reviews[links.core].sum())
        return cls(reviews / reviews.mean(), appeal, staples, closest, ease, *_communities(gram))

    def tastes(self, people: Histories, scale: Scale, biases: Biases, links: ItemLinks) -> Tastes:
        kept = people.where(~disliked(people.ratings, scale))
        above = np.nan_to_num(kept.ratings - biases.mean) / biases.spread
        weights = kept.matrix(np.exp(above.clip(-2, 2) / 2).astype(np.float32))
        together, closest, squared = map(
            dense_if_small, (links.together, self.closest, self._squared)
        )
        long_walk = weights @ self.closest @ closest
        return Tastes(weights, weights @ together, weights @ squared, long_walk)

    @cached_property
    def _squared(self) -> csr_array:
        return self.closest.power(2)

    def __call__(self, cells: Cells, tastes: Tastes, links: ItemLinks) -> dict[str, np.ndarray]:
        popularity, of_core = cells.item(self.popularity), tastes.weights[:, links.core]
        ease = cells.among(links.core, of_core @ self.ease)
        pull = (of_core @ self.basis @ self.pull).clip(0)
        pull *= len(self.popularity) / (pull.sum(axis=1, keepdims=True) + 1e-9)
        return {
            "popularity": np.log(popularity),
            "appeal": cells.item(self.appeal),
            "walk": np.log1p(30 * cells.of(tastes.walk)),
            "closest": cells.of(tastes.closest) ** 0.25,
            "long_walk": np.log1p(100 * cells.of(tastes.long_walk)),
            "ease": np.arcsinh(10 * ease / np.sqrt(popularity)),
            "community": np.log1p(cells.among(links.core, pull) / popularity),
        }

    def shortlist(self, people: Histories, tastes: Tastes, size: int) -> Cells:
        """For each user, the items that the walks reach most and those that suit anyone."""
        if people.n_items <= size:
            return Cells(people)
        reach = _scaled_by_row_max(tastes.walk) + _scaled_by_row_max(tastes.long_walk)
        suits = np.tile(0.5 / np.sqrt(np.arange(size) + 1), len(people))
        staples, offsets = np.tile(self.staples[:size], len(people)), np.arange(len(people) + 1)
        priority = reach + csr_array((suits, staples, offsets * size), reach.shape)
        # What the user has reviewed takes a place only where no other item would.
        priority -= (1 - 1e-6) * people.matrix().multiply(priority)
        if isinstance(priority, np.ndarray):
            items = np.sort(priority.argpartition(-size)[:, -size:])
        else:
            items = strongest(priority, size).sorted_indices().indices.reshape(len(people), size)
        return Cells(people, (np.arange(len(people))[:, None], items))


def _scaled_by_row_max(table: Matrix) -> Matrix:
    """Each row over its highest entry."""
    if isinstance(table, np.ndarray):
        return table / table.max(axis=1, keepdims=True).clip(1e-30)
    # SciPy's own `max` would sort the rows first.
    sizes = np.diff(table.indptr)
    highest = np.maximum.reduceat(table.data, table.indptr[:-1][sizes > 0])
    scaled = table.data / np.repeat(highest, sizes[sizes > 0])
    return csr_array((scaled, table.indices, table.indptr), table.shape)


def _ease(gram: np.ndarray, unit: float) -> np.ndarray:
    """EASE (Steck, 2019): the ridge regression of each item's column on all the others.

    `unit` is what an average review adds to the diagonal. Well-known items are penalised more.
    """
    penalties = 50 * unit + 0.3 * gram.diagonal() + 1e-6
    weights = np.linalg.inv(gram + np.diag(penalties.astype(gram.dtype)))
    weights /= -weights.diagonal().copy()
    np.fill_diagonal(weights, 0)
    return np.ascontiguousarray(weights)


def _communities(gram: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The two factors of the normalised co-review graph, cut to its leading eigenvectors."""
    graph, n = gram - np.diag(gram.diagonal()), len(gram)
    degrees = graph.sum(axis=1)
    norms = np.sqrt(degrees + 0.3 * degrees.mean() + 1e-6)[:, None]
    graph /= norms * norms.T
    values, vectors = leading_eigenpairs(
        lambda vector: graph @ vector.astype(graph.dtype), n, _COMMUNITIES, 0, 1e-2
    )
    return vectors / norms, np.ascontiguousarray((vectors * values.clip(0) * norms).T)
