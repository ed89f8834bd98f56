"""What a model read in each review: which words are about which aspect, and with what sign."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from abcft_core.data.indexes import frozen, spans

MENTION = np.dtype(
    [
        *[("column", "<i2"), ("start", "<i4"), ("end", "<i4")],
        *[("aspect", "<i2"), ("sentiment", "i1"), ("corrected", "?")],
        *[("theme", "<i4"), ("typical", "u1")],
    ]
)
"""Characters `start:end` of a text column. `theme` is -1 for none; `typical` is from 0 to 100."""


@dataclass(frozen=True)
class Correction:
    """The analyst's word on a quote: its sign on an aspect, or None if it is not about that."""

    review_id: str
    quote: str
    aspect: str
    sentiment: int | None


@dataclass(frozen=True, eq=False, repr=False)
class Mentions:
    """Review r's mentions are `records[offsets[r]:offsets[r + 1]]`, in reading order.

    `themes` has the label of each theme code, and `words` those that define each aspect.
    """

    offsets: NDArray[np.int64]
    records: np.ndarray
    words: dict[str, tuple[str, ...]] = field(default_factory=dict)
    themes: tuple[str, ...] = ()
    corrections: tuple[Correction, ...] = ()
    model: str = ""

    def __len__(self) -> int:
        return len(self.records)

    @cached_property
    def rows(self) -> NDArray[np.int32]:
        """The review of each mention."""
        reviews = np.arange(len(self.offsets) - 1, dtype=np.int32)
        return frozen(np.repeat(reviews, np.diff(self.offsets)))

    def take(self, rows: NDArray[np.integer]) -> Mentions:
        starts, stops = self.offsets[rows], self.offsets[1:][rows]
        offsets = np.r_[0, np.cumsum(stops - starts)]
        return replace(self, offsets=offsets, records=self.records[spans(starts, stops)])

    def holding(self, rows: NDArray[np.integer], records: np.ndarray) -> Mentions:
        """With these mentions, in any order, in place of its own."""
        order = np.lexsort((records["aspect"], records["start"], records["column"], rows))
        offsets = np.searchsorted(rows[order], np.arange(len(self.offsets)))
        return replace(self, offsets=offsets, records=records[order])
