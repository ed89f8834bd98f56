"""The rating matrix, user by user, and the cells of it that a model is asked about."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array, csr_array

from abcft_core.data.dataset import Dataset, Rows
from abcft_core.data.indexes import spans
from abcft_core.data.scale import Scale
from abcft_core.data.vocabulary import Id, Vocabulary
from abcft_core.errors import NotEnoughDataError
from abcft_core.stats.measures import Floats, share

STAND_IN = "No overall rating is in use, so each review's mean aspect rating stands in for it."
SMALL_CATALOGUE = 1_000
"""Up to so many items, a user's links reach most of them, and dense rows are quicker."""
# A block of scores this size stays in the processor's cache.
_CELLS_PER_BLOCK = 500_000
# Up to here, looking cells up beats multiplying whole rows.
_LOOK_UPS_PER_USER = 5
_ALL = slice(None)

type Matrix = csr_array | np.ndarray


def overall_ratings(data: Dataset, rows: Rows = _ALL) -> Floats:
    """Each review's overall rating or, without that column, its mean aspect rating."""
    if data.overall is None:
        return mean_aspect_ratings(data, rows)
    return data.overall[rows].astype(np.float64)


def mean_aspect_ratings(data: Dataset, rows: Rows = _ALL) -> Floats:
    """NaN for a review that rates no aspect."""
    size = len(data.user_codes[rows])
    if size > len(data) / 2 and rows is not _ALL:  # Looking up once beats doing so for each aspect.
        return mean_aspect_ratings(data)[rows]
    levels, total, rated = np.nan_to_num(data.levels), np.zeros(size), np.zeros(size)
    for codes in (column[rows] for column in data.rating_codes.T):
        total += levels[codes]
        rated += codes > 0
    return share(total, rated)


def top_quarter(scale: Scale) -> float:
    return scale.low + 0.75 * (scale.high - scale.low)


def liked(ratings: np.ndarray, scale: Scale) -> NDArray[np.bool_]:
    """Ratings in the top quarter of the scale: what a recommendation aims for."""
    return ratings >= top_quarter(scale) - 1e-6


def disliked(ratings: np.ndarray, scale: Scale) -> NDArray[np.bool_]:
    """Ratings that count as a negative opinion, such as 1 and 2 of 5."""
    return scale.sentiment(ratings) < 0


def codes_of(vocabulary: Vocabulary, ids: Id | Iterable[Id]) -> NDArray[np.int32]:
    """The codes of one id or of several, -1 where unknown."""
    if isinstance(ids, str) or not isinstance(ids, Iterable):
        return np.array([vocabulary.find(ids)], np.int32)
    return vocabulary.find_all(ids)


def dense_if_small(table: Matrix) -> Matrix:
    """A table with a column per item, in the form that is quicker to multiply and to read."""
    if isinstance(table, csr_array) and table.shape[1] <= SMALL_CATALOGUE:
        return table.toarray()
    return table


def reviewed_items(data: Dataset, users: Id | Iterable[Id]) -> csr_array:
    """Users x items: who reviewed what, also in reviews that a filter left out of `data`."""
    whole = data.unfiltered or data
    people = Histories.of(whole, codes_of(whole.users, users))
    items = people.items if whole is data else data.items.find_all(whole.items.decode(people.items))
    entries = people.owners[items >= 0], items[items >= 0]
    return csr_array((np.ones(len(entries[0]), bool), entries), (len(people), len(data.items)))


@dataclass(frozen=True, eq=False)
class Histories:
    """Some users' reviews: the k-th user's are the entries `offsets[k]:offsets[k + 1]`.

    `users` are their codes and `rows` their reviews' rows in the data, both -1 for a newcomer.
    `ratings` is NaN for a review without one.
    """

    users: NDArray[np.int32]
    offsets: NDArray[np.int32]
    items: NDArray[np.int32]
    ratings: Floats
    rows: NDArray[np.int32]
    n_items: int

    @classmethod
    def of(cls, data: Dataset, users: NDArray[np.int32] | None = None) -> Histories:
        """All users, or those with some codes. A code of -1 gives a user without reviews."""
        rows, offsets = data.by_user.rows, data.by_user.offsets
        if users is not None:
            offsets, entries = _entries_of(offsets, users)
            rows = rows[entries]
        ratings = overall_ratings(data, rows)
        if users is None:
            if np.isnan(ratings).all():
                raise NotEnoughDataError(
                    "No review has a rating to learn from. Widen the selection."
                )
            users = np.arange(len(data.users), dtype=np.int32)
        return cls(users, offsets, data.item_codes[rows], ratings, rows, len(data.items))

    @classmethod
    def newcomer(cls, items: NDArray[np.int32], ratings: Floats, n_items: int) -> Histories:
        order, none = np.argsort(items), np.full(len(items), -1, np.int32)
        offsets = np.array([0, len(items)], np.int32)
        return cls(np.array([-1], np.int32), offsets, items[order], ratings[order], none, n_items)

    def __len__(self) -> int:
        return len(self.users)

    @cached_property
    def sizes(self) -> NDArray[np.int32]:
        return np.diff(self.offsets)

    @cached_property
    def owners(self) -> NDArray[np.int32]:
        """The position of each entry's user."""
        return np.repeat(np.arange(len(self), dtype=np.int32), self.sizes)

    @property
    def rated(self) -> Histories:
        """Only the reviews that have a rating."""
        return self if self._only_rated is None else self._only_rated

    @cached_property
    def _only_rated(self) -> Histories | None:
        """None if all are rated: to keep `self` here would be a reference cycle."""
        missing = np.isnan(self.ratings)
        return self.where(~missing) if missing.any() else None

    def take(self, positions: NDArray[np.integer]) -> Histories:
        """Some of the users. A position of -1 gives a user without reviews."""
        users = np.where(positions >= 0, self.users[positions], -1)
        return self._keep(users, *_entries_of(self.offsets, positions))

    def where(self, keep: NDArray[np.bool_]) -> Histories:
        """The same users with only some of their reviews."""
        before = np.concatenate([[0], np.cumsum(keep, dtype=np.int32)], dtype=np.int32)
        return self._keep(self.users, before[self.offsets], keep)

    def blocks(self, width: int) -> Iterator[tuple[slice, Histories]]:
        """The users a few at a time, so that `width` scores for each take little memory."""
        size = max(8, _CELLS_PER_BLOCK // width)
        for start in range(0, len(self), size):
            stop = min(start + size, len(self))
            yield slice(start, stop), self.take(np.arange(start, stop))

    def matrix(self, values: np.ndarray | None = None) -> csr_array:
        """Users x items, sparse, with a value per entry: by default 1."""
        values = np.ones(len(self.items)) if values is None else values
        return csr_array((values, self.items, self.offsets), (len(self), self.n_items))

    def by_item(self, values: np.ndarray) -> csc_array:
        return self.matrix(values).tocsc()

    def user_sums(self, values: np.ndarray) -> Floats:
        return np.bincount(self.owners, values, len(self)).astype(np.float64, copy=False)

    def item_sums(self, values: np.ndarray | None = None) -> Floats:
        return np.bincount(self.items, values, self.n_items).astype(np.float64, copy=False)

    def _keep(self, users: np.ndarray, offsets: np.ndarray, entries: np.ndarray) -> Histories:
        kept = (self.items[entries], self.ratings[entries], self.rows[entries])
        return Histories(users, offsets, *kept, self.n_items)


def _entries_of(offsets: np.ndarray, positions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The offsets of only some users, and which entries are theirs."""
    starts, stops = (np.where(positions >= 0, offsets[positions + end], 0) for end in (0, 1))
    return np.r_[0, np.cumsum(stops - starts)].astype(np.int32), spans(starts, stops)


@dataclass(frozen=True, eq=False)
class Cells:
    """Pairs of a position in `people` and an item or, by default, all items for all of `people`.

    Pairs in two dimensions are shortlists, with a row of items for each of `people`.
    The methods give arrays that broadcast together, so one formula serves predicting and ranking.
    """

    people: Histories
    pairs: tuple[np.ndarray, np.ndarray] | None = None

    @property
    def shape(self) -> tuple[int, ...]:
        return self.pairs[1].shape if self.pairs else (len(self.people), self.people.n_items)

    def user(self, values: np.ndarray) -> np.ndarray:
        return values[self.pairs[0]] if self.pairs else values[:, None]

    def item(self, values: np.ndarray) -> np.ndarray:
        return values[self.pairs[1]] if self.pairs else values[None, :]

    @property
    def codes(self) -> tuple[np.ndarray, np.ndarray]:
        """Each cell's position among the people, and its item."""
        every = np.arange(len(self.people))[:, None], np.arange(self.people.n_items)[None]
        who, items = np.broadcast_arrays(*self.pairs or every)
        return who, items

    def of(self, matrix: Matrix) -> np.ndarray:
        """These cells of a matrix of `people` x items."""
        matrix = dense_if_small(matrix)
        if isinstance(matrix, np.ndarray):
            return matrix[self.pairs] if self.pairs else matrix
        if not self.pairs:
            return matrix.toarray()
        who, items = self.pairs
        if items.ndim == 1:
            return matrix[who, items] if len(items) else np.zeros(0)
        # Writing out one row at a time beats searching it for each of a shortlist's items.
        row = np.zeros(self.people.n_items, matrix.dtype)
        found = np.empty(items.shape, matrix.dtype)
        for at, (start, stop) in enumerate(pairwise(matrix.indptr)):
            row[matrix.indices[start:stop]] = matrix.data[start:stop]
            found[at] = row[items[at]]
            row[matrix.indices[start:stop]] = 0
        return found

    def among(self, columns: np.ndarray, values: np.ndarray) -> np.ndarray:
        """These cells of a matrix that has `values` in some `columns`, and 0 in the others."""
        places = np.full(self.people.n_items, -1)
        places[columns] = np.arange(len(columns))
        padded = np.pad(values, [(0, 0), (0, 1)])
        return padded[self.user(np.arange(len(values))), self.item(places)]

    def dot(self, users: np.ndarray, items: np.ndarray) -> np.ndarray:
        """The product of a user's vector and an item's."""
        if self.pairs:
            return np.einsum("ij,ij->i", self.user(users), self.item(items))
        return users @ items.T

    def through(self, values: Floats, table: Matrix) -> list[np.ndarray]:
        """For item i, over the user's items j: sums of value(j) * table[j, i] and table[j, i]."""
        people = self.people
        if self.pairs and self.pairs[1].size <= _LOOK_UPS_PER_USER * len(people):
            who, items = (each.ravel() for each in self.codes)
            offsets, entries = _entries_of(people.offsets, who)
            pair = np.repeat(np.arange(len(who)), np.diff(offsets))
            found = table[people.items[entries], items[pair]] if len(pair) else np.zeros(0)
            sums = (np.bincount(pair, x, len(who)) for x in (found * values[entries], found))
            return [each.reshape(self.shape) for each in sums]
        # In any other type, SciPy would convert the whole table for each product.
        both = (each.astype(table.dtype) for each in (values, np.ones(len(values))))
        return [self.of(people.matrix(each) @ table) for each in both]

    def each_user(self, compute: Callable[[Histories], np.ndarray], rows: int) -> np.ndarray:
        """The cells of `compute`, which gives `rows` figures per item for one user at a time."""
        result = np.zeros((rows, *self.shape))
        for position in np.flatnonzero(self.people.sizes):
            figures = compute(self.people.take(np.array([position])))
            if self.pairs:
                own = np.flatnonzero(self.pairs[0] == position)
                result[:, own] = figures[:, self.pairs[1][own]]
            else:
                result[:, position] = figures
        return result
