"""Whole-table work a block at a time, so that its temporary arrays stay in the cache."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from abcft_core.data.dataset import Dataset

_ROWS = 2**18


@dataclass(frozen=True, eq=False)
class Block:
    """Some whole items. `starts` are their first rows, counted from the block's own first."""

    items: slice
    rows: slice
    starts: NDArray[np.int64]
    sizes: NDArray[np.int64]

    @classmethod
    def of(cls, data: Dataset, first: int, stop: int) -> "Block":
        offsets = data.item_offsets[first : stop + 1]
        rows = slice(offsets[0], offsets[-1])
        return cls(slice(first, stop), rows, offsets[:-1] - offsets[0], np.diff(offsets))


def blocks(data: Dataset) -> Iterator[Block]:
    firsts = np.unique(data.item_codes[::_ROWS]).tolist()
    return (Block.of(data, *items) for items in pairwise([*firsts, len(data.items)]))
