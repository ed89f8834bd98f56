"""Sparse tables of each item's nearest items, for a catalogue of any size."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from abcft_core.progress import Progress
from abcft_core.recommend.histories import Histories
from abcft_core.recommend.models.biases import Biases

_NEAREST = 100
_CORE_ITEMS = 2_000
_MOST_PAIRS, _PAIRS_PER_BLOCK = 100_000_000, 4_000_000


@dataclass(frozen=True, eq=False)
class ItemLinks:
    """Row j of each table holds the items nearest to j.

    With G(j,i) the sum of 1 / sqrt(n(u) + 1) over the users u who reviewed both, `together` is
    G(j,i) / ((n(j) + 1)^0.5 (n(i) + 1)^0.3): a random walk from item to user to item, with busy
    users and well-known items damped. `alike` is the squared cosine of the baseline's errors.
    """

    together: csr_array
    alike: csr_array
    core: NDArray[np.intp]
    """The most reviewed items, the first one most."""

    @classmethod
    def fit(
        cls, known: Histories, biases: Biases, rng: Generator, progress: Progress
    ) -> tuple[ItemLinks, np.ndarray]:
        """The links, and the whole of G among the core items."""
        known = _thinned(known, rng)
        reviews, rated = known.item_sums(), known.rated
        core = np.argsort(-reviews, kind="stable")[:_CORE_ITEMS]
        gram, together, alike = np.zeros((len(core), len(core)), np.float32), [], []
        source, target = (((reviews + 1) ** -power).astype(np.float32) for power in (0.5, 0.3))
        for rows, block in _products(known, (known.sizes + 1)[known.owners] ** -0.25):
            progress(rows.start / known.n_items / 2, "Finding what is reviewed together")
            inside = (core >= rows.start) & (core < rows.stop)
            gram[inside] = block[core[inside] - rows.start][:, core].toarray()
            block.data *= np.repeat(source[rows], np.diff(block.indptr)) * target[block.indices]
            together.append(_nearest(block, rows))
        errors = biases.errors(rated) / biases.spread
        # The 10 shrinks the cosine, so that one common rater does not make two items alike.
        lengths = np.sqrt(rated.item_sums(errors**2) + 10)
        for rows, block in _products(rated, errors / lengths[rated.items]):
            progress(0.5 + rows.start / known.n_items / 2, "Finding what is rated alike")
            alike.append(_nearest(block, rows).power(2))
        return cls(vstack(together, "csr"), vstack(alike, "csr"), core), gram


def strongest(table: csr_array, k: int) -> csr_array:
    """The k highest positive entries of each row."""
    table = table.copy()
    table.data[table.data < 0] = 0
    table.eliminate_zeros()
    for row in np.flatnonzero(np.diff(table.indptr) > k):
        values = table.data[table.indptr[row] : table.indptr[row + 1]]
        values[values.argpartition(-k)[:-k]] = 0
    table.eliminate_zeros()
    return table.copy()  # Only a copy frees the room of the entries that went.


def _nearest(block: csr_array, rows: slice) -> csr_array:
    own = np.repeat(np.arange(rows.start, rows.stop, dtype=np.int32), np.diff(block.indptr))
    block.data[block.indices == own] = 0
    return strongest(block, _NEAREST)


def _products(known: Histories, values: np.ndarray) -> Iterator[tuple[slice, csr_array]]:
    """X'X for the users x items matrix X of `values`, some rows at a time."""
    by_user = known.matrix(values.astype(np.float32))
    by_item = by_user.T.tocsr()
    pairs = np.cumsum(known.item_sums(known.sizes[known.owners]))
    cuts = np.searchsorted(pairs, np.arange(_PAIRS_PER_BLOCK, pairs[-1], _PAIRS_PER_BLOCK))
    for start, stop in pairwise(np.unique([0, *cuts, known.n_items])):
        yield slice(start, stop), by_item[start:stop] @ by_user


def _thinned(known: Histories, rng: Generator) -> Histories:
    """With a sample of the busiest users' reviews, if pairing all of them would take long."""
    sizes, most = known.sizes.astype(np.float64), float(known.sizes.max())
    while most > 20 and np.square(sizes.clip(max=most)).sum() > _MOST_PAIRS:
        most *= 0.8
    if most == sizes.max():
        return known
    return known.where(rng.random(len(known.items)) * sizes[known.owners] < most)
