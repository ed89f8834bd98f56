"""A `Sheet` and its complete `Mapping` become a `Dataset` and its report."""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl
import pyarrow as pa

from abcft_core.data.dataset import Dataset, Segment, Text
from abcft_core.data.indexes import count_codes
from abcft_core.data.scale import Scale
from abcft_core.data.table import TEXT_ROLES
from abcft_core.data.vocabulary import Vocabulary
from abcft_core.data.wording import ONLY_ITEM
from abcft_core.importing import people
from abcft_core.importing.account import Account
from abcft_core.importing.cells import NULLS, Ratings
from abcft_core.importing.dates import read_dates
from abcft_core.importing.guessing.guess import Guess
from abcft_core.importing.layouts import Layout, RatingCells
from abcft_core.importing.mapping import ROLES, Mapping
from abcft_core.importing.names import Name
from abcft_core.importing.ratings import read_aspects, read_overall
from abcft_core.importing.sheet import Coded, Index, Sheet, as_arrow, as_text
from abcft_core.progress import Progress, silent
from abcft_core.words import counted, unique

NO_ITEM = "(no item)"
# What people and sites write in a box for praise or complaints, where there is none.
_NO_REMARK = (
    r"(?i)^\W*(nothing( at all| really| much| to \w+( about)?)?|none|nil|n/?a|no( negative"
    r"| positive| cons| complaints?)?|nichts|rien|nada|niente|nulla|niets|ничего|无|なし|없음)?\W*$"
)


@dataclass(frozen=True)
class _Uncopied:
    """Stands in for Arrow text until the rows are sorted, so that the text is copied only once."""

    cells: pl.Series

    def take(self, rows: Index) -> pa.Array:
        return as_arrow(self.cells.rechunk().gather(rows))

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self.cells.__arrow_c_stream__(requested_schema)


def build(guess: Guess, name: str, progress: Progress = silent) -> Dataset:
    sheet, mapping, layout = guess.sheet, guess.mapping, guess.layout
    account = Account(sheet)
    account.warnings += guess.warnings
    account.describe(mapping, layout, guess.unused)
    progress(0, "Reading the ratings")
    dates, moments = _dates(sheet, mapping, layout, account)
    data = replace(_all_reviews(guess, account), dates=dates, name=name)
    if layout.overall and mapping.overall_scale:
        scale = Scale.between(*mapping.overall_scale)
        overall = read_overall(layout, layout.overall, data, scale, mapping, account)
        data = replace(data, overall=overall, overall_scale=scale)
    progress(0.5, "Sorting the reviews")
    order, repeats = people.in_order(data, moments)
    superseded = _superseded(data, guess, repeats, moments, account)
    anonymous = np.flatnonzero(_is_anonymous(data, account) & ~superseded)
    if len(anonymous):
        if not mapping.review:
            _warn_of_copies(data, people.with_own_words(data, anonymous), account)
        data = people.with_anonymous(data, anonymous)
        order, _ = people.in_order(data, moments)
    data = data.subset(order[~superseded[order]] if superseded.any() else order)
    data = _without_unused_levels(data) if superseded.any() else data
    if silent_rows := _without_opinion(data):
        account.note(
            f"{counted(silent_rows, 'row')} with no rating and no text: "
            "they count as reviews, and as no opinion."
        )
    return replace(data, report=account.report(len(data), len(anonymous)))


def _all_reviews(guess: Guess, account: Account) -> Dataset:
    """In the file's order, with -1 for a user who is nobody."""
    sheet, mapping, layout = guess.sheet, guess.mapping, guess.layout
    reviews, renamed = len(sheet if layout.heads is None else layout.heads), mapping.names or {}
    scale = Scale.between(*mapping.scale or (1, 5))
    if mapping.cuts:
        scale = replace(scale, negative_below=mapping.cuts[0], positive_above=mapping.cuts[1])
    if layout.aspects:
        account.note(
            f"Aspects are on a scale of {scale}{' (guessed)' if 'scale' in guess.reasons else ''}: "
            f"above {scale.positive_above:g} is positive, below {scale.negative_below:g} negative."
        )
    rating_codes, levels = read_aspects(layout, reviews, scale, mapping, account)
    items, item_codes = _items(sheet, mapping, account)
    aspects = (renamed.get(c.name) or renamed.get(c.column) or c.name for c in layout.aspects)
    segments = mapping.columns("segments")
    kinds = [sheet.coded(name) for name in segments]
    titles = unique(renamed.get(each) or Name.of(each).plain for each in segments)
    user = sheet.coded(*mapping.columns("user"))
    user_codes = np.where(people.nobody(user, mapping, account), -1, np.arange(len(user.texts)) - 1)
    return Dataset(
        users=Vocabulary("user", as_arrow(user.texts[1:])),
        items=items,
        aspects=tuple(unique(aspects)),
        user_codes=user_codes.astype(np.int32).take(layout.of_reviews(user.codes)),
        item_codes=layout.of_reviews(item_codes),
        rating_codes=rating_codes,
        levels=levels,
        scale=scale,
        given_ids=_Uncopied(_words(sheet, layout, *mapping.review)) if mapping.review else None,
        segments=tuple(
            Segment(
                title,
                Vocabulary(title, as_arrow(coded.texts[1:])),
                layout.of_reviews(coded.codes).astype(np.int32) - 1,
            )
            for title, coded in zip(titles, kinds, strict=True)
            if len(coded.texts) > 1
        ),
        text_columns=tuple(
            Text(column, kind, _Uncopied(_words(sheet, layout, column, kind)))
            for kind, role in TEXT_ROLES.items()
            for column in mapping.columns(role)
        ),
    )


def _words(sheet: Sheet, layout: Layout, column: str, kind: str | None = None) -> pl.Series:
    """A `kind` of text, or else ids."""
    text = as_text(sheet.cells[column])
    if kind:
        blank = text.is_in(NULLS)
        if kind in ("liked", "disliked"):
            blank |= text.str.contains(_NO_REMARK)
        text = text.set(blank.fill_null(False), None)
    if layout.review_of_row is not None:  # The rows of one review may each say something.
        rows = pl.DataFrame({"review": layout.review_of_row, "text": text})
        joined = pl.col("text").unique(maintain_order=True).str.join("\n").replace("", None)
        text = rows.group_by("review").agg(joined).sort("review")["text"]
    return text


def _items(sheet: Sheet, mapping: Mapping, account: Account) -> tuple[Vocabulary, np.ndarray]:
    item = sheet.coded(*mapping.columns("item"))
    if not mapping.item:
        account.warn(f"There is no item column, so there is one item, {ONLY_ITEM!r}.")
    elif item.counts[0]:
        account.warn(
            f"{counted(item.counts[0], 'row')} without an item: they are under {NO_ITEM!r}."
        )
    ids = Coded.of(item.texts.replace("", NO_ITEM if mapping.item else ONLY_ITEM))
    codes = ids.codes.astype(np.int32).take(item.codes)
    names = None
    for name in map(sheet.coded, mapping.columns("item_name")):  # Each item's commonest name.
        pairs = pl.DataFrame({"item": codes, "name": name.codes}).filter(pl.col("name") > 0)
        pairs = pairs.group_by("item", "name").len().sort("len", "name", descending=[True, False])
        best, chosen = pairs.unique("item", keep="first"), np.zeros(len(ids.texts), np.int64)
        chosen[best["item"].to_numpy()] = best["name"].to_numpy()
        names = as_arrow(name.texts.gather(chosen).replace("", None))
    return Vocabulary("item", as_arrow(ids.texts), names), codes


def _dates(
    sheet: Sheet, mapping: Mapping, layout: Layout, account: Account
) -> tuple[np.ndarray, Index] | tuple[None, None]:
    """Each review's day, and a number that rises with its time; undated reviews come first."""
    if not mapping.date:
        return None, None
    coded = sheet.coded(*mapping.date)
    dates = read_dates(coded.texts, bool(mapping.day_first))
    undated = np.isnat(dates.days)
    if undated.all():
        account.warn("The date column holds no date that can be read, so it is not used.")
        return None, None
    unread = Ratings.of(coded.texts.set(pl.Series(~undated), "0"))
    cells = RatingCells(
        "", " / ".join(mapping.date), replace(unread, texts=coded.texts), coded.codes
    )
    account.strays(cells, undated & ~unread.nothing, "not a real date")
    order = {None: "", True: ", day first", False: ", month first"}[mapping.day_first]
    account.note(f"Dates run from {np.nanmin(dates.days)} to {np.nanmax(dates.days)}{order}.")
    ranks = np.unique(dates.moments, return_inverse=True)[1]
    codes = layout.of_reviews(coded.codes)
    return dates.days[codes], ranks.astype(np.min_scalar_type(len(ranks)))[codes]


def _superseded(
    data: Dataset, guess: Guess, repeats: Index, moments: Index | None, account: Account
) -> np.ndarray:
    """Which reviews give way to another. It also finds the ids that many people share."""
    sheet, mapping, layout = guess.sheet, guess.mapping, guess.layout
    superseded = np.zeros(len(data), bool)

    def supersede(reviews: Index, reason: str) -> Index:
        reviews = reviews[~superseded[reviews]]
        superseded[reviews] = True
        if layout.review_of_row is not None:
            reviews = np.flatnonzero(np.isin(layout.review_of_row, reviews))
        if len(reviews):
            account.superseded.append(sheet.listing(np.sort(reviews), reason))
        return repeats[~superseded[repeats]]

    for ids in map(sheet.coded, mapping.columns("review")):
        versions = people.earlier_versions(
            replace(ids, codes=layout.of_reviews(ids.codes)), moments
        )
        repeats = supersede(versions, "superseded by a later version")
    if not len(repeats):
        return superseded
    used = {*mapping.columns(*(role for role in ROLES if role != "review")), *guess.serials}
    rows = repeats if layout.heads is None else layout.heads[repeats]
    others = sheet.cells.select(pl.selectors.by_name(set(sheet.names) - used))
    twice = people.copies(data, repeats, others[rows] if others.width else others)
    earlier = people.followed(data, repeats[~np.isin(repeats, twice)])
    # However often a scraper has saved a review, that makes no crowd of its writer.
    repeats = supersede(people.with_own_words(data, twice), "superseded by the same review")
    twice = twice[~superseded[twice]]
    shared = people.shared(data, repeats, twice, earlier) & (mapping.shared_ids == "split")
    account.shared_ids = data.users.ids.filter(shared).to_pylist()
    supersede(twice[~shared[data.user_codes[twice]]], "superseded by the same review")
    if mapping.repeats == "latest":
        supersede(earlier[~shared[data.user_codes[earlier]]], "superseded by a later review")
    return superseded


def _is_anonymous(data: Dataset, account: Account) -> np.ndarray:
    if not account.shared_ids:
        return data.user_codes < 0
    account.note(
        f"{counted(len(account.shared_ids), 'user id')} with {people.SHARED_AT} or more repeat "
        "reviews must be shared by many people: each of those reviews is its own user."
    )
    return np.isin(data.user_codes, [-1, *map(data.users.find, account.shared_ids)])


def _warn_of_copies(data: Dataset, rows: Index, account: Account) -> None:
    if copies := len(rows) - people.content(data, rows).hash_rows().n_unique():
        account.warn(
            f"{counted(copies, 'row')} without a user, word for word like another: each counts as "
            "a review. If they are copies, remove them, or name a user or a review id column."
        )


def _without_opinion(data: Dataset) -> int:
    rows = np.arange(len(data)) if data.overall is None else np.flatnonzero(np.isnan(data.overall))
    for codes in data.rating_codes.T:
        rows = rows[codes[rows] == 0]
    for text in data.text_columns:
        rows = rows[text.values.is_null().to_numpy(zero_copy_only=False)[rows]]
    return len(rows)


def _without_unused_levels(data: Dataset) -> Dataset:
    """A rating may occur in superseded reviews only."""
    used = count_codes(data.rating_codes.T.ravel(), len(data.levels)) > 0
    used[0] = True
    if used.all():
        return data
    lookup = (np.cumsum(used) - 1).astype(np.min_scalar_type(used.sum() - 1))
    return replace(data, rating_codes=lookup[data.rating_codes], levels=data.levels[used])
