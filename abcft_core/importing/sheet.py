"""A file's cells, as a Polars frame, with the line that each row came from."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from threading import Lock, Thread
from typing import Any

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
from numpy.typing import NDArray

from abcft_core.data.indexes import count_codes
from abcft_core.errors import AbcftError
from abcft_core.importing.names import Name
from abcft_core.words import quoted, unique

Index = NDArray[np.integer]

_CELL = pl.first()
_PADDING = r"[\s\x00\x1c-\x1f\x{feff}]"
_UNTIDY = pl.any_horizontal(
    _CELL.str.contains(f"^({_PADDING}|$)"),
    _CELL.str.contains(f"{_PADDING}$"),
    _CELL.str.contains_any(["\xa0", "\r\n"]),
)
_TIDIED = (
    _CELL.str.replace_many(["\xa0", "\r\n"], [" ", "\n"])
    .str.strip_chars()
    .str.strip_chars("\x00\x1c\x1d\x1e\x1f\ufeff ")
    .replace("", None)
)
# Composing is slow. Only text with these bytes can have separate accents or Korean letters.
_MARKS = b"\xcc \xcd \xd9 \xe0 \xe1 \xe3\x82\x99 \xe3\x82\x9a".split()
_NOT_ASCII = pl.when(_CELL.str.len_bytes() != _CELL.str.len_chars()).then(_CELL.cast(pl.Binary))
_HAS_MARKS = pl.when(pl.any_horizontal(map(_NOT_ASCII.bin.contains, _MARKS))).then(_CELL)
_DECOMPOSED = _HAS_MARKS.str.contains(r"[\p{M}\x{1100}-\x{11ff}]")


@dataclass(frozen=True, eq=False)
class Coded:
    """A column as its distinct texts, sorted and with the blank first, and a code for each row.

    Ratings and dates have few distinct texts, so each is interpreted once. Some may be in no row.
    """

    texts: pl.Series
    codes: Index

    @classmethod
    def of(cls, cells: pl.Series) -> Coded:
        distinct, positions = _factorize(cells)
        texts = as_text(distinct).fill_null("")
        ordered = pl.concat([pl.Series([""]), texts]).sort()
        ordered = ordered.filter(ordered.ne_missing(ordered.shift()))
        ranks = pd.Index(ordered.hash().to_numpy()).get_indexer(texts.hash().to_numpy())
        lookup = np.append(ranks, 0).astype(np.min_scalar_type(len(ordered)))
        return cls(ordered, lookup[positions.fill_null(len(ranks)).to_numpy()])

    @cached_property
    def counts(self) -> NDArray[np.int64]:
        return count_codes(self.codes, len(self.texts))

    def matches(self, pattern: str) -> NDArray[np.bool_]:
        """For each text, whether it matches a regular expression."""
        return self.texts.str.contains(pattern).to_numpy()


@dataclass(frozen=True, eq=False)
class Sheet:
    """`lines` has the line (or `unit`) of each row; `notes` say how the file was opened.

    A column may have any flat type. `set_aside` has rows that are no reviews: line, reason, cells.
    `parts` names the sheets of its workbook or the files of its archive, and `part` this one.
    """

    cells: pl.DataFrame
    lines: Index
    unit: str = "line"
    has_header: bool = True
    encoding: str = ""
    part: str = ""
    parts: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    set_aside: tuple[pl.DataFrame, ...] = ()
    _coded: dict[tuple[str, ...], Coded] = field(default_factory=dict, init=False, repr=False)
    _locks: dict[tuple[str, ...], Any] = field(default_factory=dict, init=False, repr=False)

    @classmethod
    def numbered(cls, cells: pl.DataFrame, unit: str) -> Sheet:
        return cls(cells, np.arange(1, len(cells) + 1, dtype=np.int32), unit)

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def names(self) -> list[str]:
        return self.cells.columns

    def coded(self, *names: str) -> Coded:
        """One column, or several joined, such as airline and airport. With none, all is blank."""
        with self._locks.setdefault(names, Lock()):
            if names not in self._coded:
                self._coded[names] = self._encode(names)
            return self._coded[names]

    def prepare(self, *names: str) -> None:
        """Start on `coded(*names)` meanwhile."""
        Thread(target=self.coded, args=names).start()

    def _encode(self, names: tuple[str, ...]) -> Coded:
        if len(names) < 2:
            return (
                Coded.of(self.cells[names[0]])
                if names
                else Coded(pl.Series([""]), np.zeros(len(self), np.uint8))
            )
        parts = pl.DataFrame([as_text(self.cells[name]) for name in names])
        joined = pl.concat_str(pl.all(), separator=" / ", ignore_nulls=True)
        return Coded.of(parts.select(joined).to_series())

    def find(self, wanted: str | int) -> str | None:
        """A column by position, by name, or by its name in another case or without its path."""
        if isinstance(wanted, int):
            return self.names[wanted] if 0 <= wanted < len(self.names) else None
        if wanted in self.cells.schema:
            return wanted
        plain = Name.of(wanted.strip()).plain.casefold()
        for part in ("plain", "leaf"):
            found = [n for n in self.names if getattr(Name.of(n), part).casefold() == plain]
            if len(found) == 1:
                return found[0]
        return self.find(int(wanted)) if wanted.isdecimal() else None

    def resolve(self, wanted: Sequence[str | int]) -> tuple[str, ...]:
        # The command line splits at commas, also those in a header.
        if len(wanted) > 1 and (whole := self.find(", ".join(map(str, wanted)))):
            return (whole,)
        found = {self.find(each): each for each in wanted}
        if None in found:
            raise AbcftError(
                f"There is no column {found[None]!r}. Choose from {quoted(self.names)}, "
                f"or give a position from 0 to {len(self.names) - 1}."
            )
        return tuple(filter(None, found))

    def take(self, rows: Index) -> Sheet:
        return replace(self, cells=self.cells[rows], lines=self.lines[rows])

    def listing(self, rows: Index, reason: str) -> pl.DataFrame:
        """Some rows as text, after their line and the reason why they are left out."""
        reasons = pl.repeat(reason, len(rows), eager=True)
        columns = [pl.Series(self.lines[rows], dtype=pl.Int64), reasons]
        columns += [as_text(column) for column in self.cells[rows]]
        titles = unique([self.unit, "reason", *self.names])
        return pl.DataFrame(dict(zip(titles, columns, strict=True)))

    def without(self, rows: Index, reason: str | None = None) -> Sheet:
        """Less some rows. With a reason they are set aside; without, they were never rows."""
        if not len(rows):
            return self
        aside = (self.listing(rows, reason),) if reason else ()
        kept = self.take(np.delete(np.arange(len(self)), rows))
        return replace(kept, set_aside=(*self.set_aside, *aside))

    def noting(self, *notes: str) -> Sheet:
        return replace(self, notes=(*filter(None, notes), *self.notes))


def _factorize(cells: pl.Series) -> tuple[pl.Series, pl.Series]:
    """The distinct values, and each row's position among them."""
    if isinstance(cells.dtype, pl.Categorical):
        return cells.dtype.categories.to_series(), cells.to_physical()
    # With millions of ids, their 64-bit hashes are told apart twice as fast as their texts.
    codes, hashes = pd.factorize(cells.hash().to_numpy(), size_hint=len(cells) // 4)
    rows = np.empty(len(hashes), np.uint32)
    rows[codes] = np.arange(len(codes), dtype=np.uint32)
    return cells.gather(rows), pl.Series(codes, dtype=pl.UInt32)


def as_text(cells: pl.Series) -> pl.Series:
    """Text that looks the same is the same: trimmed, with plain spaces and composed accents."""
    if cells.dtype.is_float():
        # A column of whole-number ids turns into floats as soon as one is missing.
        cells = cells.fill_nan(None)
        whole = cells.cast(pl.Int64, strict=False).set(cells.abs() >= 2.0**53, None)
        text = whole.cast(pl.String).set((whole != cells).fill_null(False), None)
        return text.fill_null(cells.cast(pl.String))
    composed = _mended(cells.cast(pl.String), _DECOMPOSED, _CELL.str.normalize("NFC"))
    return _mended(composed, _UNTIDY, _TIDIED)


def _mended(text: pl.Series, faulty: pl.Expr, mended: pl.Expr) -> pl.Series:
    """Few cells need it, and long reviews are dear to copy."""
    rows = text.to_frame().select(faulty).to_series().arg_true()
    if not len(rows):
        return text
    text = text.rechunk()  # Rows from one chunk are views, and from several are copies.
    return text.clone().scatter(rows, text.gather(rows).to_frame().select(mended).to_series())


def as_arrow(text: pl.Series) -> pa.Array:
    """Arrow lays out Polars' string views in half the time that Polars takes."""
    return text.rechunk().to_arrow(compat_level=pl.CompatLevel.newest()).cast(pa.large_string())
