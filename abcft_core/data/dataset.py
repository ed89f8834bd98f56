"""One table of reviews, and the sentiment tensor s(u, i, a) that it holds."""

import hashlib
from collections.abc import Collection, Hashable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from abcft_core.data.blocks import Block, item_blocks
from abcft_core.data.indexes import OpinionCounts, UserIndex, frozen
from abcft_core.data.mentions import Mentions
from abcft_core.data.report import ReadReport
from abcft_core.data.scale import Scale
from abcft_core.data.vocabulary import Id, Vocabulary, as_id, text_column, unknown_id
from abcft_core.data.wording import Wording, Words
from abcft_core.errors import AbcftError, NotEnoughDataError
lazy from abcft_core.data.table import to_table

Rows = slice | NDArray[np.integer]


PER_REVIEW = (
    *("user_codes", "item_codes", "rating_codes", "overall", "dates"),
    *("given_ids", "segments", "text_columns", "mentions"),
)
"""The fields with a value for each review. Taking rows, saving and hashing all go by this list."""

SOURCE = "source"
"""The segment that says which site or file a review is from, in a set of several."""
TEXT_KINDS = ("title", "body", "liked", "disliked")


@dataclass(frozen=True, eq=False)
class Segment:
    """A column that sorts reviews into kinds, such as traveller type. A code of -1 is a blank."""

    name: str
    values: Vocabulary
    codes: NDArray[np.int32]

    def __post_init__(self) -> None:
        object.__setattr__(self, "codes", frozen(self.codes))


@dataclass(frozen=True, eq=False)
class Text:
    """A column of the reviewer's own words, null where blank. `kind` is one of `TEXT_KINDS`."""

    name: str
    kind: str
    values: pa.Array


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Dataset:
    """Immutable reviews, sorted by item, then user, then time.

    Every user and item has a review. `rating_codes` is reviews x aspects, stored aspect by aspect;
    a code indexes `levels`, the rising distinct ratings after a NaN at 0 for "not rated".
    `overall` (NaN), `dates` (NaT) and `given_ids` (null), the source's own review ids, have a value
    per review, or are None. There may be no aspects. With `mentions`, the aspects' ratings were
    read from the text by a model, and `stars` is the whole set that has the reviewers' own, if any.
    A set that `Filters` narrowed knows the `unfiltered` one. A saved set has a `folder`, in which
    what takes long to work out from it may be kept.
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
    given_ids: pa.Array | None = None
    segments: tuple[Segment, ...] = ()
    text_columns: tuple[Text, ...] = ()
    mentions: Mentions | None = None
    stars: Dataset | None = None
    unfiltered: Dataset | None = None
    folder: Path | None = None
    name: str = "reviews"
    synthetic: bool = False
    report: ReadReport = field(default_factory=ReadReport)
    wording: Wording = field(default_factory=Wording)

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

    @property
    def latest(self) -> Dataset:
        """Each user's latest review of each item: the paper's tensor, with one s(u, i, a).

        It has the same users and items, with the same codes.
        """
        return self._without_repeats or self

    @cached_property
    def _without_repeats(self) -> Dataset | None:
        is_latest = self.is_latest
        return None if is_latest.all() else self.reordered(np.flatnonzero(is_latest))

    @cached_property
    def is_latest(self) -> NDArray[np.bool_]:
        """Which rows are those of `latest`."""
        users, items = self.user_codes, self.item_codes
        return frozen(np.r_[(users[1:] != users[:-1]) | (items[1:] != items[:-1]), True])

    @property
    def rating_scale(self) -> Scale:
        """That of the overall rating or, without one, of the mean of a review's aspects."""
        return self.scale if self.overall is None else self.overall_scale or self.scale

    @cached_property
    def words(self) -> Words:
        """The nouns and display names for sentences, tables and charts."""
        return Words.of(self)

    def reworded(self, **changes: Any) -> Dataset:
        """The same reviews with other nouns or display names, given as for a `Wording`."""
        self.words.check(Wording(**changes))
        return replace(self, wording=self.wording.updated(**changes))

    @property
    def cache_key(self) -> Hashable:
        """Equal only if every result is, down to its sentences."""
        nouns = self.words.item.noun, self.words.reviewer.noun
        others = [each and each.digest for each in (self.stars, self.unfiltered)]
        return self.digest, *others, self.name, self.wording, nouns, *self.report.lines()

    @cached_property
    def texts(self) -> pa.Array | None:
        """All that each reviewer wrote, a line for each text column, or null."""
        if len(self.text_columns) < 2:
            return next((text.values for text in self.text_columns), None)
        nothing = pa.scalar("", pa.large_string())
        lines = []
        for text in self.text_columns:
            label = f"{text.kind.title()}: " if text.kind in ("liked", "disliked") else ""
            start, end = pa.array([label, "\n"], pa.large_string())
            lines.append(pc.binary_join_element_wise(start, text.values, end, nothing))
        whole = pc.binary_join_element_wise(*lines, nothing, null_handling="replace")
        return pc.if_else(pc.equal(whole, nothing), None, pc.utf8_rtrim(whole, "\n"))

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
        return item_blocks(self.item_codes, self.item_offsets)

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
        names = [[each.name for each in self.segments], [each.kind for each in self.text_columns]]
        digest.update(repr((self.aspects, self.scale, self.overall_scale, names)).encode())
        # The source's review ids are no content: the same reviews are equal with them or without.
        columns = [getattr(self, name) for name in PER_REVIEW if name != "given_ids"]
        for part in _bytes((self.users, self.items, self.levels[1:], *columns)):
            digest.update(part)
        return digest.hexdigest()

    @cached_property
    def text_digest(self) -> str:
        """SHA-256 of all that a reading of the text rests on, row by row."""
        digest = hashlib.sha256(repr([each.kind for each in self.text_columns]).encode())
        for part in _bytes((self.text_columns, self.overall)):
            digest.update(part)
        return digest.hexdigest()

    def item_rows(self, item: Id) -> slice:
        code = self.items.code(item)
        return slice(int(self.item_offsets[code]), int(self.item_offsets[code + 1]))

    def rows_of(self, item: Id | None) -> slice:
        """An item's rows, or with None all of them."""
        return slice(0, len(self)) if item is None else self.item_rows(item)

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
        return self.subset(rows)

    def subset(self, rows: NDArray[np.integer]) -> Dataset:
        """These rows, which the caller keeps sorted, without users or items left empty."""
        taken = self.reordered(rows)
        users, user_codes = self.users.keep(taken.user_codes)
        items, item_codes = self.items.keep(taken.item_codes)
        codes: dict[str, Any] = {"user_codes": user_codes, "item_codes": item_codes}
        return replace(taken, users=users, items=items, unfiltered=None, folder=None, **codes)

    def reordered(self, rows: NDArray[np.integer]) -> Dataset:
        """These rows in this order. The caller keeps them sorted, and every user and item used."""
        with ThreadPoolExecutor(2) as pool:
            columns = pool.map(lambda name: _rows(getattr(self, name), rows), PER_REVIEW)
            return replace(self, **dict(zip(PER_REVIEW, columns, strict=True)))

    def to_table(self) -> pd.DataFrame:
        """One row per review, with all that is known of it. `ab.load` reads it back equal."""
        return to_table(self)

    def to_frame(self) -> pd.DataFrame:
        """One row per review: `user`, `item` and a -1/0/+1 column per aspect."""
        frame = pd.DataFrame(self.sentiments, columns=self.aspect_columns(("user", "item")))
        frame.insert(0, "user", pd.Series(self.users.decode(self.user_codes)))
        frame.insert(1, "item", pd.Series(self.items.decode(self.item_codes)))
        return frame


def _rows(column: Any, rows: NDArray[np.integer]) -> Any:
    match column:
        case None:
            return None
        case tuple():
            return tuple(_rows(each, rows) for each in column)
        case Segment():
            return Segment(column.name, *column.values.keep(column.codes[rows]))
        case Text():
            return replace(column, values=column.values.take(rows))
        case np.ndarray():
            return column.T.take(rows, axis=-1).T
    return column.take(rows)


def _bytes(column: Any) -> Iterator[bytes | memoryview]:
    match column:
        case None:
            yield b"-"
        case tuple():
            for each in column:
                yield from _bytes(each)
        case Vocabulary():
            yield from _bytes((column.ids, column.names))
        case Segment():
            yield from _bytes((column.values, column.codes))
        case Text():
            yield from _bytes(column.values)
        case Mentions():
            yield repr(column.themes).encode()
            yield from _bytes((column.offsets, column.records))
        case np.ndarray():
            yield column.T.ravel().view(np.uint8).data
        case _:  # Arrow text: its lengths and its bytes, wherever it starts in its buffers.
            text = column.fill_null("")
            _, offsets, content = text.buffers()
            ends = np.frombuffer(offsets, np.int64)[text.offset : text.offset + len(text) + 1]
            yield np.diff(ends).data
            yield memoryview(content or b"")[ends[0] : ends[-1]]


def check_dataset(data: object) -> None:
    if not isinstance(data, Dataset):
        raise AbcftError(f"Give a data set, not a {type(data).__name__}: call ab.load on it first.")
