"""Mentions and themes as tables. They need no model, so they follow any filter at once."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from abcft_core.data.dataset import Dataset
from abcft_core.data.sides import Sentiment, sign_of
from abcft_core.data.table import review_ids
from abcft_core.data.vocabulary import Id, text_column, unknown_id
from abcft_core.errors import check_choice, check_count
from abcft_core.stats.significance import compare_shares, is_finding
from abcft_core.text.corrections import mention_id
from abcft_core.text.masking import masked
from abcft_core.text.text_view import need_mentions, quotes, written

ORDERS = ("review", "newest", "typical")

RECENT = 1 / 3
"""A trend compares this newest share of the reviews with the rest."""
FEWEST_FOR_A_TREND = 8


def mentions(
    said: Dataset,
    item: Id | None = None,
    aspect: Id | None = None,
    *,
    sentiment: Sentiment | None = None,
    theme: str | None = None,
    search: str = "",
    order: str = "review",
    n: int | None = None,
    skip: int = 0,
    mask: bool = False,
) -> pd.DataFrame:
    """A row for each clause and aspect. `quote` is `start:end` of the review's text `column`.

    `n` and `skip` give a page of the `attrs["total"]` that match. `mask` hides e-mail addresses and
    phone numbers in the quotes.
    """
    known = need_mentions(said, "see its mentions")
    check_choice("order", order, ORDERS)
    check_count("skip", skip, 0)
    if n is not None:
        check_count("n", n)
    chosen = select(said, item, aspect, sentiment, theme, search)
    total = len(chosen)
    if order == "typical":
        chosen = chosen[np.argsort(-known.records["typical"][chosen].astype(int), kind="stable")]
    elif order == "newest" and said.dates is not None:
        # `~` reverses the order where `-` would overflow on NaT, the least integer: it comes last.
        chosen = chosen[np.argsort(~said.dates.view(np.int64)[known.rows[chosen]], kind="stable")]
    chosen = chosen[skip:][:n]
    rows, records = known.rows[chosen], known.records[chosen]
    texts, ids = quotes(said, rows, records), review_ids(said)[rows]
    columns = {
        "user": said.users.decode(said.user_codes[rows]),
        "item": said.items.decode(said.item_codes[rows]),
        **({} if said.dates is None else {"date": said.dates[rows]}),
        "aspect": said.decode_aspects(records["aspect"]),
        "sentiment": records["sentiment"],
        "theme": _text([*known.themes, None], records["theme"] % (len(known.themes) + 1)),
        "quote": _text(list(map(masked, texts)) if mask else texts),
        "column": _text([text.name for text in said.text_columns], records["column"]),
        **{name: records[name] for name in ("start", "end", "corrected")},
        "row": rows,
        "review_id": ids,
        "mention": _text(list(map(mention_id, ids, records, strict=True))),
    }
    table = pd.DataFrame(columns)
    table.attrs["total"] = total
    return table


def select(
    said: Dataset,
    item: Id | None = None,
    aspect: Id | None = None,
    sentiment: Sentiment | None = None,
    theme: str | None = None,
    search: str = "",
) -> NDArray[np.intp]:
    """The positions in `said.mentions` of those that match. `search` looks in the quote."""
    known = need_mentions(said, "see its mentions")
    rows = said.rows_of(item)
    first = known.offsets[rows.start]
    records = known.records[first : known.offsets[rows.stop]]
    keep = np.ones(len(records), bool)
    if aspect is not None:
        keep &= records["aspect"] == said.aspect_code(aspect)
    if sentiment is not None:
        keep &= records["sentiment"] == sign_of(sentiment)
    if theme is not None:
        if theme not in known.themes:
            raise unknown_id("theme", str(theme), known.themes)
        keep &= np.array([*(each == theme for each in known.themes), False])[records["theme"]]
    chosen = first + np.flatnonzero(keep)
    if search := search.strip():
        chosen = chosen[containing(said.texts, search)[known.rows[chosen]]]
        texts = quotes(said, known.rows[chosen], known.records[chosen])
        chosen = chosen[containing(pa.array(texts, pa.large_string()), search)]
    return chosen


def themes(
    said: Dataset, item: Id | None = None, aspect: Id | None = None, *, quotes: int = 1
) -> pd.DataFrame:
    """aspect, sentiment, theme, reviews, share, trend and typical quotes, the commonest first.

    `share` is of the reviews with text. `trend` is "rising" or "falling" where the share in the
    newest third of them (`recent`) differs from that before (`earlier`) by more than chance,
    "steady" where it does not, and blank where there are too few to say. Quotes are masked.
    """
    need_mentions(said, "see its themes")
    check_count("quotes", quotes)
    every = _themes(said, item, select(said, item), quotes)
    # Trends are judged over all of the item's themes, so that none depends on the aspect asked for.
    if aspect is not None:
        every = every[every["aspect"] == said.aspects[said.aspect_code(aspect)]]
    return every.reset_index(drop=True)


def what_sides_say(said: Dataset, item: Id | None, aspect: Id, n: int = 3) -> pd.DataFrame:
    """The `n` commonest themes of those who like an aspect, then of those who do not.

    Only reviews on a side count for it, and `share` is of that side's `side_reviews`. A side with
    no theme has one row, with a blank theme and a quote.
    """
    known = need_mentions(said, "see what each side says")
    check_count("n", n)
    code, sides = said.aspect_code(aspect), []
    for sign in (1, -1):
        chosen = select(said, item, aspect, sign)
        chosen = chosen[said.sentiments[known.rows[chosen], code] == sign]
        size = len(np.unique(known.rows[chosen]))
        table = _themes(said, item, chosen, 1).head(n)[["sentiment", "theme", "reviews", "quote"]]
        if size and table.empty:
            table.loc[0] = sign, None, size, typical_quotes(said, chosen, 1)[0]
        sides.append(table.assign(share=table["reviews"] / max(size, 1), side_reviews=size))
    columns = ["sentiment", "theme", "reviews", "side_reviews", "share", "quote"]
    return pd.concat(sides, ignore_index=True)[columns]


def _themes(said: Dataset, item: Id | None, chosen: np.ndarray, count: int) -> pd.DataFrame:
    known = need_mentions(said, "see its themes")
    chosen = chosen[known.records["theme"][chosen] >= 0]
    chosen = chosen[np.argsort(known.records["theme"][chosen], kind="stable")]
    codes, starts = np.unique(known.records["theme"][chosen], return_index=True)
    groups = np.split(chosen, starts)[1:]
    reviews = [np.unique(known.rows[group]) for group in groups]
    sizes = np.array([len(each) for each in reviews], np.int64)
    scope = np.arange(len(said))[said.rows_of(item)]
    scope = scope[written(said)[scope]]
    typical = [typical_quotes(said, group, count) for group in groups]
    firsts = known.records[chosen[starts]]
    table = pd.DataFrame(
        {
            "aspect": said.decode_aspects(firsts["aspect"]),
            "sentiment": firsts["sentiment"],
            "theme": _text(list(known.themes), codes),
            "reviews": sizes,
            "share": sizes / max(len(scope), 1),
            **_trends(said, scope, reviews),
            **{
                f"quote_{k + 1}" if k else "quote": _text([each[k] for each in typical])
                for k in range(count)
            },
        }
    )
    return table.sort_values("reviews", ascending=False, kind="stable", ignore_index=True)


def _trends(said: Dataset, scope: np.ndarray, reviews: list[np.ndarray]) -> dict[str, object]:
    """Fisher's test for each theme, with one false discovery rate over all."""
    period = np.zeros(len(said), np.int64)
    if said.dates is not None and len(dated := scope[~np.isnat(said.dates[scope])]):
        days = said.dates[dated]
        period[dated] = 1 + (days >= np.sort(days)[int(len(days) * (1 - RECENT))])
    _, old, new = np.bincount(period, minlength=3)
    counts = np.array([np.bincount(period[each], minlength=3) for each in reviews], np.int64)
    _, earlier, recent = counts.reshape(-1, 3).T
    tested = (earlier + recent >= FEWEST_FOR_A_TREND) & (old > 0)
    test = compare_shares(tested, recent, new - recent, earlier, old - earlier)
    moved = np.where(test["difference"] > 0, "rising", "falling")
    verdicts = np.where(is_finding(test), moved, "steady")
    return {
        "trend": _text(
            [str(v) if known else None for v, known in zip(verdicts, tested, strict=True)]
        ),
        "earlier": earlier / (old or np.nan),
        "recent": recent / (new or np.nan),
    }


def typical_quotes(said: Dataset, chosen: np.ndarray, count: int) -> list[str | None]:
    """The most typical quotes that say more than the label does, each once."""
    known = need_mentions(said, "see its themes")
    records = known.records[chosen]
    worth = records["typical"] + np.minimum(records["end"] - records["start"], 70) / 4
    best = np.argsort(-worth, kind="stable")[: 50 * count]
    texts = quotes(said, known.rows[chosen[best]], records[best])
    return [*map(masked, list(dict.fromkeys(texts))[:count]), *[None] * count][:count]


def containing(texts: pa.Array, search: str) -> NDArray[np.bool_]:
    found = pc.match_substring(texts, search, ignore_case=True)
    return found.fill_null(False).to_numpy(zero_copy_only=False)


def _text(values: list, codes: np.ndarray | None = None) -> pd.api.extensions.ExtensionArray:
    array = pa.array(values, pa.large_string())
    return text_column(array if codes is None else array.take(np.ascontiguousarray(codes)))
