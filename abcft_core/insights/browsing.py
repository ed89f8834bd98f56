"""Finding reviews to read: by their words, an aspect, a side or a theme."""

import numpy as np
from numpy.typing import NDArray

from abcft_core.data.dataset import Dataset
from abcft_core.data.needs import need
from abcft_core.data.sides import Sentiment, sign_of
from abcft_core.data.vocabulary import Id
from abcft_core.insights.reviews import first_rows, sides_of
from abcft_core.text.tables import containing, select
from abcft_core.text.text_view import need_mentions


def matching_rows(
    data: Dataset,
    item: Id | None = None,
    aspect: Id | None = None,
    sentiment: Sentiment | None = None,
    theme: str | None = None,
    search: str = "",
) -> NDArray[np.integer]:
    """The reviews that match, with every searched word: those with text first, then the newest.

    A side is the review's, as `source_reviews` counts it. With a theme it is the mention's, as
    `themes` counts it.
    """
    if sentiment is not None:
        need(data, "rating", "choose reviews by their side")
    rows = np.arange(len(data))[data.rows_of(item)]
    if theme is not None:
        known = need_mentions(data, "choose reviews by a theme")
        rows = np.unique(known.rows[select(data, item, aspect, sentiment, theme)])
    elif aspect is not None or sentiment is not None:
        signs, rated = sides_of(data, rows, data.aspect_codes(aspect))
        rows = rows[rated if sentiment is None else rated & (signs == sign_of(sentiment))]
    for word in searched(search):
        need(data, "text", "search it")
        columns = (each.values for each in data.text_columns)
        texts = (each if len(rows) == len(data) else each.take(rows) for each in columns)
        rows = rows[np.any([containing(each, word) for each in texts], axis=0)]
    return first_rows(data, rows, len(rows))


def searched(search: str) -> list[str]:
    """The words of a search. Those between double quotes stay together."""
    parts = search.replace("“", '"').replace("”", '"').split('"')
    found = [*(word for part in parts[::2] for word in part.split()), *parts[1::2]]
    return list(dict.fromkeys(filter(None, map(str.strip, found))))
