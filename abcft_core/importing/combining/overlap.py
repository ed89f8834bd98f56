"""Which reviews of an export its source has already."""

from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from abcft_core.importing.combining.rows import ASPECT, SEGMENT, TEXT
from abcft_core.importing.people import OWN_WORDS
from abcft_core.words import counted

_RENUMBERED = "Its review ids are those of other reviews in an earlier file, so they are not used."


@dataclass(frozen=True)
class Additions:
    """What a file brought to its source."""

    new: int
    edited: int = 0
    known: int = 0
    warnings: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.new or self.edited)

    def __add__(self, other: Additions) -> Additions:
        return Additions(self.new + other.new, self.edited + other.edited, self.known + other.known)

    def __str__(self) -> str:
        overlap = f", {self.edited:,} edited, {self.known:,} already there"
        return f"{self.new:,} new{overlap if self.edited or self.known else ''}"


def merged(old: pl.DataFrame, new: pl.DataFrame) -> tuple[pl.DataFrame, Additions]:
    """One source's reviews so far, with those of its next file. `row` numbers them all.

    `until` is the last day in a review's file.
    """
    shared = [name for name in new.columns if name in old.columns]
    versions = _marked(old, shared).join(_marked(new, shared), "id", suffix="_new")
    # Some exports number their rows from 1 each time, and call that an id.
    alike = pl.coalesce(*(_agree(n) for n in ("user", "date") if n in shared), _agree("said"))
    renumbered = bool(len(versions)) and versions.select(alike.mean()).item() < 0.5
    if renumbered:
        new, versions = new.with_columns(id=pl.lit(None, pl.String)), versions.clear()
    is_older = pl.lit(False)
    if "date" in shared:  # Of two versions of one day, the export that runs further has the later.
        is_older = (_earlier("date") | (_agree("date") & _earlier("until"))).fill_null(False)
    stale = versions.filter(is_older)
    edited = len(versions.filter(~_agree("said") & ~is_older))
    copies = _copies(_less(old, versions["row"]), _less(new, versions["row_new"]), shared)
    replaced = pl.concat([_less(versions, stale["row"])["row"], copies])
    rows = pl.concat([_less(old, replaced), _less(new, stale["row_new"])], how="diagonal")
    added = len(rows) - len(old)
    warnings = [_RENUMBERED] if renumbered else []
    if outdated := len(stale.filter(~_agree("said"))):
        warnings.append(f"Of {counted(outdated, 'review')}, the set keeps a later version.")
    return rows, Additions(added, edited, len(new) - added - edited, tuple(warnings))


def _marked(rows: pl.DataFrame, shared: Sequence[str]) -> pl.DataFrame:
    """With a hash of what each review says."""
    said = [n for n in shared if n in ("item", "date", "overall") or n.startswith((ASPECT, TEXT))]
    return rows.with_columns(said=rows.select(said).hash_rows())


def _copies(old: pl.DataFrame, new: pl.DataFrame, shared: Sequence[str]) -> pl.Series:
    """The old rows that a new one repeats, where no id tells. Each new row repeats one at most."""
    named = pl.col("user").is_not_null()
    signs = [pl.col(n).str.len_chars() >= OWN_WORDS for n in shared if n.startswith(TEXT)]
    dated = pl.col("date").is_not_null() if "date" in shared else pl.lit(False)
    # Of two reviews by nobody, the segments may be all that differs.
    kinds = [pl.when(~named).then(pl.col(n)) for n in shared if n.startswith(SEGMENT)]
    old, new = (
        _marked(rows, shared).select(
            *("row", "id"),
            key=pl.struct("user", "said", *kinds).hash(),
            telling=pl.any_horizontal(named, dated, *signs).fill_null(False),
            sure=named & dated,
        )
        for rows in (old, new)
    )
    nth = pl.int_range(pl.len()).over("key")
    alike = old.filter(pl.col("key").is_in(new["key"].implode())).with_columns(nth=nth)
    pairs = alike.join(new.with_columns(nth=nth), ["key", "nth"], suffix="_new")
    pairs = pairs.filter(pl.col("sure") | pl.col("id").is_null() | pl.col("id_new").is_null())
    # Bare survey answers agree by chance, unless the new export repeats every one of them.
    cumulative = (~pairs["telling"]).sum() == (~old["telling"]).sum()
    return pairs.filter(pl.col("telling") | cumulative)["row"]


def _agree(column: str) -> pl.Expr:
    return pl.col(column) == pl.col(f"{column}_new")


def _earlier(column: str) -> pl.Expr:
    return pl.col(f"{column}_new") < pl.col(column)


def _less(rows: pl.DataFrame, numbers: pl.Series) -> pl.DataFrame:
    return rows.filter(~pl.col("row").is_in(numbers.implode()))
