"""Who wrote each review, and which rows are one review twice."""

from dataclasses import replace

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from abcft_core.data.dataset import Dataset
from abcft_core.data.indexes import count_codes, sort_keys
from abcft_core.data.table import ANONYMOUS
from abcft_core.data.vocabulary import Vocabulary
from abcft_core.importing.account import Account
from abcft_core.importing.mapping import Mapping
from abcft_core.importing.sheet import Coded, Index, as_arrow
from abcft_core.words import counted, quoted

SHARED_AT = 20
"""An id with this many repeat reviews is many people."""

OWN_WORDS = 30
"""Two people do not write the same text of this many characters."""

ROUNDED = r"^\d([.,]\d+)?[eE](\+\d{2,3}|[12]\d)$"
PLACEHOLDER = (
    r"(?i)^[\[(<]?(?:anon|anonym(?:ous|e|o|er)?|an[oóô]nim[oa]|anoniem|unknown|unbekannt|deleted"
    r"|removed|redacted|hidden|guest|gast|visitor|user|customer|n/a|#n/a|no ?name|not (?:provided"
    r"|given|specified)|аноним|匿名(?:用户)?|[-–—?*]+"
    r"|(?:an? )?(?:anonymous|unknown|deleted|former|verified|unregistered|tripadvisor|google"
    r"|amazon|kindle|facebook|yelp|opentable|booking\.com|expedia|trustpilot|airbnb|flipkart)"
    r"[ _](?:user|member|customer|guest|reviewer|diner|buyer|purchaser|travell?er|account)"
    r")[\])>]?$"
)


def nobody(user: Coded, mapping: Mapping, account: Account) -> NDArray[np.bool_]:
    """Which texts of the user column identify no one."""
    blank = np.arange(len(user.texts)) == 0
    if not mapping.user:
        account.warn("There is no user column, so each review counts as a user of its own.")
    elif user.counts[0]:
        account.note(f"{counted(user.counts[0], 'row')} without a user id: each is its own user.")
    if mapping.shared_ids == "keep":
        return blank
    placeholders, rounded = user.matches(PLACEHOLDER), user.matches(ROUNDED)
    if count := user.counts[placeholders].sum():
        ids = quoted(user.texts.filter(placeholders), 5)
        account.note(
            f"{counted(count, 'row')} with a placeholder id ({ids}): each is its own user."
        )
    if count := user.counts[rounded].sum():
        account.warn(
            f"The user ids of {counted(count, 'row')} were rounded by a spreadsheet and cannot "
            "identify anyone, so each is its own user. Export the ids as text to keep them."
        )
    return blank | placeholders | rounded


def in_order(data: Dataset, moments: Index | None) -> tuple[Index, Index]:
    """The rows by item, user and time; and those of a user who has several for one item."""
    pairs = data.item_codes * np.int64(len(data.users) + 1)
    pairs += data.user_codes + 1
    if (bits := len(data).bit_length()) + int(pairs.max()).bit_length() < 64:
        # Sorting each pair packed with its row takes a third of the time of an argsort.
        pairs <<= bits
        pairs |= np.arange(len(data), dtype=np.int32)
        sort_keys(pairs)
        order = pairs & (2**bits - 1)
        pairs >>= bits
    else:
        order = np.argsort(pairs)
        pairs = pairs[order]
    again = pairs[1:] == pairs[:-1]
    places = np.flatnonzero(np.r_[again, False] | np.r_[False, again])
    rows = order[places]
    times = rows if moments is None else moments[rows]
    order[places] = rows = rows[np.lexsort((rows, times, pairs[places]))]
    return order, rows[data.user_codes[rows] >= 0]


def content(data: Dataset, rows: Index) -> pl.DataFrame:
    """All that some reviews say, apart from who wrote them."""
    columns = [data.item_codes, *data.rating_codes.T, *(each.codes for each in data.segments)]
    columns += [each for each in (data.overall, data.dates) if each is not None]
    values = [column[rows] for column in columns]
    values += [pl.Series(text.values).gather(rows) for text in data.text_columns]
    return pl.DataFrame([pl.Series(str(at), each) for at, each in enumerate(values)])


def copies(data: Dataset, repeats: Index, others: pl.DataFrame) -> Index:
    """Those of the `repeats` that a later row says again. `others` are their unused cells.

    Without words and a day, two reviews may well be alike, so then those cells must agree too.
    """
    telling = np.zeros(len(repeats), bool)
    if data.dates is not None:
        for text in data.text_columns:
            telling |= text.values.take(repeats).is_valid().to_numpy(zero_copy_only=False)
        telling &= ~np.isnat(data.dates[repeats])
    keys = content(data, repeats).with_columns(user=data.user_codes[repeats])
    if others.width:
        keys = keys.with_columns(others=np.where(telling, 0, others.hash_rows().to_numpy()))
    return repeats[~keys.select(pl.struct(pl.all()).is_last_distinct()).to_series().to_numpy()]


def with_own_words(data: Dataset, rows: Index) -> Index:
    found = np.zeros(len(rows), bool)
    for text in data.text_columns:
        lengths = pl.Series(text.values).gather(rows).str.len_chars()
        found |= lengths.fill_null(0).to_numpy() >= OWN_WORDS
    return rows[found]


def earlier_versions(ids: Coded, moments: Index | None) -> Index:
    """The reviews whose id a later one has too."""
    rows = np.flatnonzero((ids.counts > 1)[ids.codes] & (ids.codes > 0))
    rows = rows if moments is None else rows[np.argsort(moments[rows], kind="stable")]
    return rows[~pl.Series(ids.codes[rows]).is_last_distinct().to_numpy()]


def followed(data: Dataset, repeats: Index) -> Index:
    """Those of the `repeats`, which are in order, that are not a user's last for the item."""
    users, items = data.user_codes[repeats], data.item_codes[repeats]
    return repeats[:-1][(users[1:] == users[:-1]) & (items[1:] == items[:-1])]


def shared(data: Dataset, repeats: Index, copied: Index, earlier: Index) -> NDArray[np.bool_]:
    """The ids with very many repeats, unless each review is merely there twice."""
    rows, copies, others = (
        count_codes(data.user_codes[r], len(data.users)) for r in (repeats, copied, earlier)
    )
    return (copies + others >= SHARED_AT) & ((others >= 5) | (copies > 0.8 * rows))


def with_anonymous(data: Dataset, rows: Index) -> Dataset:
    """Give some reviews ids that no one has, numbered by content so that order plays no part."""
    signs = pl.DataFrame(data.scale.sentiment(data.levels)[data.rating_codes[rows]], orient="row")
    keys = pl.DataFrame({"item": data.item_codes[rows], "all": content(data, rows).hash_rows()})
    # Signs come first, so that the same opinions on another scale get the same numbers.
    keys = keys.with_columns(signs=signs.hash_rows() if data.aspects else 0).with_row_index()
    rows = rows[keys.sort("item", "signs", "all")["index"].to_numpy()]
    prefix, known = ANONYMOUS, data.users.ids
    while pc.any(pc.starts_with(known, prefix)).as_py():
        prefix += "-"
    count = len(rows)
    numbers = pl.int_range(1, count + 1, eager=True).cast(pl.String).str.zfill(len(str(count)))
    # No id starts with the prefix, so the new ones stand together.
    start = pc.sum(pc.less(known, prefix)).as_py() or 0
    ids = pa.concat_arrays([known[:start], as_arrow(prefix + numbers), known[start:]])
    codes = np.where(data.user_codes >= start, data.user_codes + np.int32(count), data.user_codes)
    codes[rows] = np.arange(start, start + count)
    return replace(data, users=Vocabulary("user", ids), user_codes=codes)
