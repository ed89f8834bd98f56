"""Reviews as they were written: raw ratings, date, segments and text."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from abcft_core.data.dataset import Dataset, check_dataset
from abcft_core.data.vocabulary import Id, text_column
from abcft_core.tools.distances import review_row

_OWN_COLUMNS = ("user", "item", "date", "overall", "text", "distance")


def review_table(data: Dataset, rows: NDArray[np.integer]) -> pd.DataFrame:
    """Some rows of the data, with whichever of date, overall, segments and text it has."""
    columns: dict[str, Any] = {
        "user": data.users.decode(data.user_codes[rows]),
        "item": data.items.decode(data.item_codes[rows]),
    }
    if data.dates is not None:
        columns["date"] = data.dates[rows]
    if data.overall is not None:
        columns["overall"] = data.overall[rows]
    columns |= zip(rating_columns(data), data.ratings(rows).T, strict=True)
    taken = {*columns, *_OWN_COLUMNS}
    for segment in data.segments:
        name = f"{segment.name} (segment)" if segment.name in taken else segment.name
        columns[name] = segment.values.decode(segment.codes[rows])
    if data.texts is not None:
        columns["text"] = text_column(data.texts.take(rows))
    return pd.DataFrame(columns, copy=False)


def rating_columns(data: Dataset) -> list[str]:
    """What `review_table` calls the aspects' columns."""
    return data.aspect_columns(_OWN_COLUMNS)


def user_reviews(data: Dataset, user: Id) -> pd.DataFrame:
    """A user's reviews, newest first."""
    check_dataset(data)
    table = review_table(data, data.user_rows(user))
    if data.dates is None:
        return table
    return table.sort_values("date", ascending=False, kind="stable", ignore_index=True)


def reviews_of(data: Dataset, pairs: Iterable[tuple[Id, Id]]) -> pd.DataFrame:
    """The reviews of some (user, item) pairs, in the order given."""
    return review_table(data, np.array([review_row(data, *pair) for pair in pairs], np.int64))
