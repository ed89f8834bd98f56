"""What a column's values show, judged on a sample of the rows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
import polars as pl
from numpy.typing import NDArray

from abcft_core.importing import grades, words
from abcft_core.importing.cells import NULLS, TRIPLE, Ratings, read_cell
from abcft_core.importing.dates import LOOKS_LIKE_DATE
from abcft_core.importing.guessing.spread import Spread
from abcft_core.importing.names import Name
from abcft_core.importing.sheet import Coded, Sheet

_SAMPLE = 20_000
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]"


def sample(sheet: Sheet) -> Sheet:
    """Rows from all over, runs of neighbouring rows, and some of each sparse column."""
    if len(sheet) > _SAMPLE:
        runs = np.linspace(0, len(sheet) - 500, 20).astype(int)[:, None] + np.arange(500)
        rows = [np.linspace(0, len(sheet) - 1, _SAMPLE // 2).astype(int), runs.ravel()]
        sparse = (column for column in sheet.cells if column.count() < len(sheet) / 200)
        rows += [column.is_not_null().arg_true()[:20].to_numpy() for column in sparse]
        sheet = sheet.take(np.unique(np.concatenate(rows)))
    # Categories would bring along the texts of the other rows.
    cells = sheet.cells.cast({pl.Categorical: pl.String})
    long = cells.select((pl.selectors.string().str.len_bytes() > 60).any())
    texts = [each.name for each in long if each[0]]
    blanked = pl.selectors.by_name(texts).replace(NULLS, None)
    sheet = replace(sheet, cells=cells.with_columns(blanked))
    if not texts:
        return sheet
    # Where there are texts, equal rows are one review, and would make all look constant.
    return sheet.without((~cells.hash_rows().is_first_distinct()).arg_true().to_numpy())


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    coded: Coded
    not_rated: Sequence[float] | None

    @cached_property
    def header(self) -> Name:
        return Name.of(self.name)

    @property
    def rows(self) -> int:
        return len(self.coded.codes)

    @property
    def filled(self) -> int:
        return self.rows - int(self.coded.counts[0])

    @property
    def distinct(self) -> int:
        return len(self.coded.texts) - 1

    @property
    def singles(self) -> int:
        """How many texts occur just once."""
        return int(np.sum(self.coded.counts == 1))

    @property
    def is_dense(self) -> bool:
        return self.rows - self.filled <= max(1, 0.1 * self.rows)

    def mean(self, per_text: pl.Series | np.ndarray) -> float:
        """Over the filled cells."""
        return float(np.asarray(per_text)[1:] @ self.coded.counts[1:]) / max(1, self.filled)

    def share(self, pattern: str) -> float:
        return self.mean(self.coded.matches(pattern))

    def commonest(self, n: int) -> list[str]:
        return self.coded.texts.gather(np.argsort(-self.coded.counts[1:])[:n] + 1).to_list()

    @cached_property
    def length(self) -> float:
        return self.mean(self.coded.texts.str.len_chars())

    @cached_property
    def words(self) -> float:
        return self.mean(self.word_counts)

    @cached_property
    def word_counts(self) -> pl.Series:
        """For each text. In a script without spaces, two characters count as one."""
        texts = self.coded.texts.str.head(200)
        unspaced = texts.str.count_matches(_UNSPACED)
        return texts.str.count_matches(r"\p{L}\S+") + unspaced / 2

    @cached_property
    def kind(self) -> str:
        """One of "number", "grade", "flag", "date", "link", "triples" and "text"."""
        codes = np.argsort(-self.coded.counts[1:], kind="stable")[:100] + 1
        kinds = dict.fromkeys(("number", "grade", "flag", "text", "nothing"), 0)
        for code, text in zip(codes, self.coded.texts.gather(codes), strict=True):
            kinds[read_cell(text).kind] += self.coded.counts[code]
        said = max(1, sum(kinds.values()) - kinds["nothing"])
        # Comments that are often just "Good" are no grades, nor is weather that is mostly "Clear".
        few = self.distinct <= 15 and kinds["text"] <= 0.25 * said
        few = few and not (len(self.said.worded) == 1 and (kinds["text"] or self.distinct > 5))
        if kinds["grade"] and few and kinds["grade"] + kinds["number"] >= 0.6 * said:
            return "grade"
        for kind in ("number", "flag"):
            if kinds[kind] >= 0.6 * said and self.length < 40:
                return kind
        patterns = {"link": r"^(https?:|www\.|/\S+$)", "triples": f"^{TRIPLE}(,|$)"}
        patterns |= {"date": LOOKS_LIKE_DATE} if self.length < 90 and self.words < 11 else {}
        return next((kind for kind, each in patterns.items() if self.share(each) > 0.5), "text")

    @property
    def is_rating(self) -> bool:
        return self.kind in ("number", "grade")

    @property
    def is_label(self) -> bool:
        return self.kind in ("text", "flag", "grade") and self.length <= 60

    @cached_property
    def said(self) -> Ratings:
        return Ratings.of(self.coded.texts)

    @cached_property
    def numbers(self) -> NDArray[np.float64]:
        """For each distinct text, with grades on their own scale."""
        numbers = self.said.numbers.copy()
        places, (low, high) = grades.places(self.said.worded)
        for text, place in places.items():
            numbers[self.said.worded[text]] = low + place * (high - low)
        return numbers

    @cached_property
    def levels(self) -> NDArray[np.float64]:
        return np.unique(self.numbers[~np.isnan(self.numbers)])

    @cached_property
    def spread(self) -> Spread:
        return Spread.of([(self.numbers, self.coded.counts)], self.not_rated)

    @cached_property
    def ratings(self) -> NDArray[np.float64]:
        """Each row's rating, with NaN for codes and stray cells."""
        low, high = self.spread.usual_scale or (-np.inf, np.inf)
        inside = (self.numbers >= low) & (self.numbers <= high)
        inside &= ~np.isin(self.numbers, self.not_rated or ())
        return np.where(inside, self.numbers, np.nan)[self.coded.codes]

    @property
    def is_averaged(self) -> bool:
        """People rate in whole and half steps. Finer ones are mostly computed."""
        fine = self.spread.counts[self.spread.values % 0.5 != 0]
        many = len(fine) > 15 or fine.sum() > 0.3 * (self.spread.total - self.spread.at(0))
        return self.kind == "number" and bool(many)

    @property
    def is_steady(self) -> bool:
        """Like one item's average: it has decimals, and drifts little if at all."""
        levels = len(self.levels)
        decimals = (self.levels % (0.5 if levels > 1 else 1)).any()
        return levels <= 3 and self.filled > 2 * levels**3 and bool(decimals)

    @property
    def is_tick_box(self) -> bool:
        """Survey tools give each choice a column, and write its label where it was ticked."""
        return self.distinct == 1 and self.name.endswith(f" - {self.coded.texts[1]}")

    @property
    def is_polar(self) -> bool:
        """Whether it says "positive" and "negative"."""
        return self.kind == "grade" and grades.places(self.said.worded)[1] == (-1, 1)

    @property
    def looks_rated(self) -> bool:
        return self.is_rating and self.mean((self.numbers >= -2) & (self.numbers <= 10)) > 0.9

    @cached_property
    def is_serial(self) -> bool:
        """Row numbers: whole, all different, and rising or without gaps."""
        if self.kind != "number" or self.distinct < max(11, self.rows) or (self.levels % 1).any():
            return False
        rising = (np.diff(self.numbers[self.coded.codes]) > 0).all() and self.levels[0] <= 2
        return bool(rising or np.ptp(self.levels) + 1 == self.distinct)

    @property
    def is_grouped(self) -> bool:
        """Whether each value's rows stand together, as when a scraper goes from item to item."""
        runs = np.count_nonzero(np.diff(self.coded.codes)) + 1
        return bool(runs <= 1.5 * self.distinct and 3 * runs <= self.rows)

    def preference(self, ranks: dict[str, int]) -> tuple[object, ...]:
        """Among columns for one role, an id comes before a name, and that before a link."""
        name = self.header
        loose = not name.only(ranks, *words.NAMING), self.kind == "link" or name.has(words.LINK)
        unsure = not name.has(words.ID), name.has(words.NAME)
        return *loose, name.rank(ranks), *unsure, len(name.words), name.plain

    def is_constant_within(self, group: Column) -> bool:
        """Whether it varies, but hardly among the rows of one `group`, and not just by chance."""
        both = (self.coded.codes > 0) & (group.coded.codes > 0)
        mine, theirs = self.coded.codes[both], group.coded.codes[both]
        groups = np.count_nonzero(np.bincount(theirs))
        by_chance = (len(mine) - groups) * (
            1 - np.bincount(mine, minlength=1).max() / max(1, len(mine))
        )
        if by_chance < 5:
            return False
        pairs = np.sort(theirs.astype(np.int64) * (self.distinct + 1) + mine)
        # Two rows of one group agree, by chance, only as often as any two rows do.
        starts = np.flatnonzero(np.r_[True, pairs[1:] != pairs[:-1]])
        commonest = np.zeros(group.distinct + 1, np.int64)
        sizes = np.diff(starts, append=len(pairs))
        np.maximum.at(commonest, pairs[starts] // (self.distinct + 1), sizes)
        return bool(len(pairs) - commonest.sum() <= 0.08 * by_chance)


def pooled(columns: Sequence[Column]) -> Spread:
    return Spread.of(((c.spread.values, c.spread.counts) for c in columns), None)


def correlations(columns: Sequence[Column]) -> tuple[np.ndarray, np.ndarray]:
    """Between each two columns, where both are rated: r (0 with itself), and its standard error."""
    step = 1 + columns[0].rows * len(columns) ** 2 // 20_000_000
    frame = pd.DataFrame(np.column_stack([column.ratings[::step] for column in columns]))
    rated = frame.notna().to_numpy(np.float32)
    r = np.nan_to_num(frame.corr(min_periods=5).to_numpy())
    return r - np.diag(np.diag(r)), 1 / np.sqrt(np.maximum(1, rated.T @ rated))


def combinations(columns: Sequence[Column]) -> int:
    """How many distinct combinations of values some columns have."""
    frame = pl.DataFrame({str(at): column.coded.codes for at, column in enumerate(columns)})
    return frame.n_unique() if columns else 1
