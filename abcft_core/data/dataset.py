"""The sentiment tensor s(u, i, a), stored as one row per review."""

from __future__ import annotations

import hashlib
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, fields, replace
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from abcft_core.data.blocks import Block, split
from abcft_core.data.indexes import OpinionCounts, UserIndex, frozen
from abcft_core.data.report import ReadReport
from abcft_core.data.scale import Scale
from abcft_core.data.vocabulary import Id, Vocabulary, as_id, text_column, unknown_id
from abcft_core.errors import AbcftError, NotEnoughDataError

Rows = slice | NDArray[np.integer]


@dataclass(frozen=True, eq=False)
class Segment:
    """A column that sorts reviews into kinds, such as traveller type. A code of -1 is a blank."""

    name: str
    values: Vocabulary
    codes: NDArray[np.int32]

    def __post_init__(self) -> None:
        object.__setattr__(self, "codes", frozen(self.codes))


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Dataset:
    """Immutable reviews, sorted by item and then user, with one review per user and item.

    Every user and item has a review. `rating_codes` is reviews x aspects, stored aspect by aspect;
    a code indexes `levels`, the rising distinct ratings after a NaN at 0 for "not rated".
    `overall` (NaN), `dates` (NaT) and `texts` (null) have a value per review, or are None.
    """

    users: Vocabulary
    items: Vocabulary
    aspects: tuple[str, ...]
    user_codes: NDArray[np.int32]
    item_codes: NDArray[np.int32]
    rating_codes: NDArray[np.unsignedinteger]
    levels: NDArray[np.float64]
    scale: Scale
    overall: NDArray[np.float32] | None = None
    overall_scale: Scale | None = None
    dates: NDArray[np.datetime64] | None = None
    texts: pa.Array | None = None
    segments: tuple[Segment, ...] = ()
    name: str = "reviews"
    synthetic: bool = False
    report: ReadReport = field(default_factory=ReadReport)

    def __post_init__(self) -> None:
        for each in fields(self):
            if isinstance(value := getattr(self, each.name), np.ndarray):
                object.__setattr__(self, each.name, frozen(np.asfortranarray(value)))

    def __len__(self) -> int:
        return len(self.user_codes)

    def __repr__(self) -> str:
        return (
            f"<Dataset {self.name!r}: {len(self):,} reviews, {len(self.users):,} users, "
            f"{len(self.items):,} items, {len(self.aspects):,} aspects>"
        )

    @cached_property
    def sentiments(self) -> NDArray[np.int8]:
        """Reviews x aspects, -1, 0 or +1, stored aspect by aspect."""
        # Levels rise, so two comparisons of the codes do the work of a table look-up.
        of_level = self.scale.sentiment(self.levels[1:])
        last_negative, last_neutral = int((of_level < 0).sum()), int((of_level <= 0).sum())
        result = np.empty(self.rating_codes.shape, np.int8, order="F")
        for rows in (block.rows for block in self.blocks):
            for codes, column in zip(self.rating_codes[rows].T, result[rows].T, strict=True):
                negative = (codes > 0) & (codes <= last_negative)
                np.subtract(codes > last_neutral, negative, out=column, dtype=np.int8)
        return frozen(result)

    @cached_property
    def item_offsets(self) -> NDArray[np.int64]:
        """Item i's reviews are the rows `item_offsets[i]:item_offsets[i + 1]`."""
        items = np.arange(len(self.items) + 1, dtype=np.int32)
        return frozen(np.searchsorted(self.item_codes, items))

    @property
    def blocks(self) -> list[Block]:
        return split(self.item_codes, self.item_offsets)

    @cached_property
    def by_user(self) -> UserIndex:
        return UserIndex.build(self.user_codes, len(self.users))

    @cached_property
    def counts(self) -> OpinionCounts:
        return OpinionCounts.build(self.sentiments, self.rating_codes, self.blocks)

    @cached_property
    def reviews_per_item(self) -> NDArray[np.int64]:
        return frozen(np.diff(self.item_offsets))

    @cached_property
    def reviews_per_user(self) -> NDArray[np.int32]:
        return frozen(np.diff(self.by_user.offsets))

    @cached_property
    def digest(self) -> str:
        """SHA-256 of the content: the same for the same reviews, whatever the file or row order."""
        digest = hashlib.sha256()
        segment_names = [segment.name for segment in self.segments]
        digest.update(repr((self.aspects, self.scale, self.overall_scale, segment_names)).encode())
        texts = [self.users.ids, self.items.ids, self.items.names, self.texts]
        for text in texts + [segment.values.ids for segment in self.segments]:
            for part in [b"-"] if text is None else _text_bytes(text):
                digest.update(part)
        arrays: list[np.ndarray | None] = [self.user_codes, self.item_codes, self.rating_codes.T]
        arrays += [self.levels[1:], self.overall]
        arrays += [None if self.dates is None else self.dates.view(np.int64)]
        for array in [*arrays, *(segment.codes for segment in self.segments)]:
            digest.update(b"-" if array is None else array.data)
        return digest.hexdigest()

    def item_rows(self, item: Id) -> slice:
        code = self.items.code(item)
        return slice(int(self.item_offsets[code]), int(self.item_offsets[code + 1]))

    def user_rows(self, user: Id) -> NDArray[np.int32]:
        code = self.users.code(user)
        return self.by_user.rows[self.by_user.offsets[code] : self.by_user.offsets[code + 1]]

    def aspect_code(self, aspect: Id) -> int:
        if as_id(aspect) not in self.aspects:
            raise unknown_id("aspect", as_id(aspect), self.aspects)
        return self.aspects.index(as_id(aspect))

    def aspect_codes(self, aspects: Id | Iterable[Id] | None) -> list[int]:
        """The codes of one aspect, of several, or with None of all."""
        if aspects is None:
            return list(range(len(self.aspects)))
        chosen = [aspects] if isinstance(aspects, str | int) else list(aspects)
        if not chosen:
            raise AbcftError("Choose at least one aspect.")
        return list(dict.fromkeys(map(self.aspect_code, chosen)))

    def decode_aspects(self, codes: NDArray[np.integer]) -> pd.api.extensions.ExtensionArray:
        """The names of some aspect codes, as a pandas text column."""
        return text_column(self._aspect_names.take(codes))

    @cached_property
    def _aspect_names(self) -> pa.Array:
        return pa.array(self.aspects, pa.large_string())

    def aspect_columns(self, beside: Collection[str]) -> list[str]:
        """The aspects as column names for a table that already has the columns `beside`."""
        return [f"{name} (aspect)" if name in beside else name for name in self.aspects]

    def segment(self, name: str) -> Segment:
        for segment in self.segments:
            if segment.name == name:
                return segment
        raise unknown_id("segment column", name, [segment.name for segment in self.segments])

    def ratings(self, rows: Rows) -> NDArray[np.float64]:
        """The raw aspect ratings of some reviews, with NaN for "not rated"."""
        return self.levels[self.rating_codes[rows]]

    def take(self, keep: NDArray[np.bool_]) -> Dataset:
        """A new data set of the reviews where `keep` is true, without users or items left empty."""
        rows = np.flatnonzero(keep)
        if not len(rows):
            raise NotEnoughDataError("No reviews are left. Widen the selection.")
        users, user_codes = self.users.keep(self.user_codes[rows])
        items, item_codes = self.items.keep(self.item_codes[rows])
        return replace(
            self,
            users=users,
            items=items,
            user_codes=user_codes,
            item_codes=item_codes,
            rating_codes=self.rating_codes.T.take(rows, axis=1).T,
            overall=None if self.overall is None else self.overall[rows],
            dates=None if self.dates is None else self.dates[rows],
            texts=None if self.texts is None else self.texts.take(rows),
            segments=tuple(Segment(s.name, *s.values.keep(s.codes[rows])) for s in self.segments),
        )

    def to_frame(self) -> pd.DataFrame:
        """One row per review: `user`, `item` and a -1/0/+1 column per aspect."""
        frame = pd.DataFrame(self.sentiments, columns=self.aspect_columns(("user", "item")))
        frame.insert(0, "user", pd.Series(self.users.decode(self.user_codes)))
        frame.insert(1, "item", pd.Series(self.items.decode(self.item_codes)))
        return frame


def _text_bytes(text: pa.Array) -> list[memoryview]:
    """The lengths and the bytes of Arrow text, wherever it starts in its buffers."""
    text = text.fill_null("")
    _, offsets, content = text.buffers()
    ends = np.frombuffer(offsets, np.int64)[text.offset : text.offset + len(text) + 1]
    return [np.diff(ends).data, memoryview(content or b"")[ends[0] : ends[-1]]]


def check_dataset(data: object) -> None:
    if not isinstance(data, Dataset):
        raise AbcftError(f"Give a data set, not a {type(data).__name__}: call ab.load on it first.")
