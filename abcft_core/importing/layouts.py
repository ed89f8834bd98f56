"""Where the ratings stand: a column for each aspect, or cells that name the aspect they rate."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray

from abcft_core.data.indexes import count_codes
from abcft_core.errors import AbcftError
from abcft_core.importing import limits
from abcft_core.importing.cells import TRIPLE, Ratings
from abcft_core.importing.mapping import Mapping
from abcft_core.importing.names import Name, aspect_names, spelling
from abcft_core.importing.sheet import Coded, Index, Sheet, as_text
from abcft_core.importing.words import OVERALL, RATING
from abcft_core.words import counted, quoted

_SIGNS = pl.Series(["", "negative", "neutral", "positive"])


@dataclass(frozen=True, eq=False)
class RatingCells:
    """One aspect's cells, from `column`. `rows` has the row of each, unless every row has one."""

    name: str
    column: str
    said: Ratings
    codes: Index
    rows: Index | None = None

    @cached_property
    def counts(self) -> NDArray[np.int64]:
        return count_codes(self.codes, len(self.said.texts))


@dataclass(frozen=True)
class Layout:
    """Where a review has several rows, `heads` has its last and `review_of_row` its number.

    `offered` names all the aspects that cells name, also those left out.
    """

    description: str
    aspects: list[RatingCells]
    overall: RatingCells | None = None
    heads: Index | None = None
    review_of_row: Index | None = None
    offered: tuple[str, ...] = ()

    def of_reviews(self, per_row: np.ndarray) -> np.ndarray:
        return per_row if self.heads is None else per_row[self.heads]

    def only(self, cells: RatingCells, reviews: NDArray[np.bool_]) -> RatingCells:
        """With those of all other reviews blank."""
        kept = reviews if self.review_of_row is None else reviews[self.review_of_row]
        return replace(
            cells, codes=cells.codes * (kept if cells.rows is None else kept[cells.rows])
        )

    def fill(self, target: np.ndarray, cells: RatingCells, lookup: np.ndarray) -> np.ndarray:
        """Write `lookup[code]` for each review that has such a cell."""
        if cells.rows is None:
            return lookup.take(self.of_reviews(cells.codes), out=target, mode="clip")
        reviews = cells.rows if self.review_of_row is None else self.review_of_row[cells.rows]
        target[reviews] = lookup[cells.codes]
        return target


def find_layout(sheet: Sheet, mapping: Mapping) -> Layout:
    """`mapping` has every role decided."""
    labels, values = mapping.columns("aspect_name"), mapping.columns("rating")
    columns = mapping.columns("aspects")
    if len(labels) != len(values):
        raise AbcftError(
            "Each column that names an aspect needs a column with its rating. Give as many with "
            "the aspect-name option as with the rating option."
        )
    overall = next((_whole(sheet, name, name) for name in mapping.columns("overall")), None)
    if not labels:
        limits.ASPECTS.check(len(columns))
        aspects = [
            _whole(sheet, *each) for each in zip(aspect_names(columns), columns, strict=True)
        ]
        wide = "a row for each review" + (" and a column for each aspect" if columns else "")
        return Layout(wide, aspects, overall)
    if labels == values:
        layout = Layout("a row for each review, with aspect:opinion:polarity triples", [], overall)
        return _with_mentions(layout, mapping, *_triples(sheet, labels[0]))
    label, value = (Coded.of(_stacked(sheet, names)) for names in (labels, values))
    rows = np.tile(np.arange(len(sheet), dtype=np.int32), len(labels))
    if len(labels) > 1 or "/0/" in labels[0]:
        slots = counted(len(labels), "slot")
        layout = Layout(f"a row for each review, with {slots} of aspect and rating", [], overall)
    else:
        value, heads, review_of_row = _long(sheet, mapping, label, value)
        layout = Layout("a row for each review and aspect", [], overall, heads, review_of_row)
    return _with_mentions(layout, mapping, label, value, rows)


def _whole(sheet: Sheet, name: str, column: str) -> RatingCells:
    coded = sheet.coded(column)
    return RatingCells(name, column, Ratings.of(coded.texts), coded.codes)


def _stacked(sheet: Sheet, names: Sequence[str]) -> pl.Series:
    columns = [sheet.cells[name] for name in names]
    return pl.concat(map(as_text, columns)) if columns[1:] else columns[0]


def _with_mentions(
    layout: Layout, mapping: Mapping, label: Coded, value: Coded, rows: Index
) -> Layout:
    """The most rated aspect comes first. Spellings such as `food` and `Food.` are one aspect."""
    limits.ASPECTS.check(len(label.texts) - 1 if mapping.aspects is None else 0)
    texts, spellings = label.texts.to_list(), dict[str, list[int]]()
    for code in np.argsort(-label.counts[1:], kind="stable") + 1:
        spellings.setdefault(spelling(texts[code]), []).append(code)
    by_label = np.split(np.argsort(label.codes, kind="stable"), np.cumsum(label.counts))
    said, column = Ratings.of(value.texts), mapping.columns("rating")[0].replace("/0/", "/…/")

    @cache
    def cells(name: str) -> RatingCells:
        mine = np.concatenate([by_label[code] for code in spellings[name]])
        return RatingCells(texts[spellings[name][0]], column, said, value.codes[mine], rows[mine])

    # A list of questions and answers also has some that are never rated.
    rated = [name for name in spellings if cells(name).codes.any()] or list(spellings)
    # The order must not come from the rows. Shorter names go first so that Q2 precedes Q10.
    names = sorted(rated, key=lambda n: (-label.counts[spellings[n]].sum(), len(n), n))
    if mapping.overall is None and len(names) > 1 and mapping.aspect_name != mapping.rating:
        for name in [each for each in sorted(names) if Name.of(each).only(OVERALL, RATING)][:1]:
            layout = replace(layout, overall=cells(name))
            names.remove(name)
    offered = tuple(texts[spellings[name][0]] for name in names)
    if mapping.aspects is not None:
        names = list(dict.fromkeys(spelling(str(name)) for name in mapping.aspects))
        if unknown := [name for name in names if name not in spellings]:
            raise AbcftError(f"No row rates {unknown[0]!r}. Choose from {quoted(offered)}.")
    return replace(layout, aspects=[cells(name) for name in names], offered=offered)


def _triples(sheet: Sheet, column: str) -> tuple[Coded, Coded, Index]:
    """An aspect named more than once in a review takes the sign of the sum."""
    parts = as_text(sheet.cells[column]).str.split(",").to_frame("part").with_row_index("row")
    part = pl.col("part").str.strip_chars()
    mentions = parts.explode("part").filter(part != "")
    if len(rows := mentions.filter(~part.str.contains(f"^{TRIPLE}$"))["row"]):
        raise AbcftError(
            f"{sheet.unit.title()} {sheet.lines[rows[0]]} has an entry that is not "
            "aspect:opinion:polarity. Correct it or remove it."
        )
    sums = mentions.group_by("row", aspect=part.str.extract("^([^:]*)").str.strip_chars()).agg(
        sign=part.str.extract("([^:]*)$").cast(pl.Float64).sum().sign().cast(pl.Int8)
    )
    signs = Coded(_SIGNS, sums["sign"].to_numpy() + 2)
    return Coded.of(sums["aspect"]), signs, sums["row"].to_numpy()


def _long(sheet: Sheet, mapping: Mapping, label: Coded, value: Coded) -> tuple[Coded, Index, Index]:
    """Where an aspect is rated again, its last rating joins the latest review, and so on back.

    Sentiment words under one review id, or of one text, are mentions instead, and take the sign
    of their sum.
    """
    texts = [] if mapping.user or mapping.review else mapping.columns("text")
    keys = [*mapping.columns("user", "item", "review", "date"), *texts]
    review = [f"key {at}" for at in range(len(keys) + 1)]
    codes = [sheet.coded().codes, *(sheet.coded(key).codes for key in keys)]
    aspect = Coded.of(pl.Series([*map(spelling, label.texts)])).codes[label.codes]
    frame = pl.DataFrame(dict(zip(review, codes, strict=True), aspect=aspect)).with_row_index("row")
    back = pl.int_range(pl.len(), dtype=pl.UInt32).reverse().over(*review, "aspect")
    polar = [_SIGNS.index_of(spelling(text)) for text in value.texts]
    if (mapping.review or texts) and sum(map(bool, polar)) > (len(polar) - 1) / 2:
        signs = pl.Series([each and each - 2 for each in polar], dtype=pl.Int32).gather(value.codes)
        total = pl.col("sign").sum().over(*review, "aspect").sign() + 2
        sums = frame.with_columns(sign=signs).select(total).to_series().to_numpy()
        summed = np.where(np.array(polar, float)[value.codes] > 0, sums + len(polar), value.codes)
        value, back = Coded(pl.concat([value.texts, _SIGNS]), summed), pl.lit(0)
    head = frame.with_columns(back=back).select(pl.col("row").last().over(*review, "back"))
    heads, review_of_row = np.unique(head.to_series().to_numpy(), return_inverse=True)
    return value, heads, review_of_row
