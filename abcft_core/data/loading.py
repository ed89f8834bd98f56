"""Reading a wide table of reviews."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from abcft_core.data.dataset import Dataset, Segment
from abcft_core.data.scale import Scale
from abcft_core.data.vocabulary import Vocabulary


def load(
    source: Any,
    *,
    user: str | None = None,
    item: str | None = None,
    aspects: Sequence[str] | None = None,
    overall: str | None = None,
    date: str | None = None,
    segments: Sequence[str] | None = None,
    scale: tuple[float, float] = (1, 5),
) -> Dataset:
    """A wide CSV or DataFrame; by default the user and the item are its first two columns."""
    is_frame = isinstance(source, pd.DataFrame)
    table = source if is_frame else pd.read_csv(source, dtype=str, keep_default_na=False)
    user, item = user or table.columns[0], item or table.columns[1]
    overall = overall or next((c for c in table if c.lower() in ("overall", "rating")), None)
    date = date or ("date" if "date" in table else None)
    segments = segments or [c for c in ("traveller_type", "city") if c in table]
    aspects = aspects or [c for c in table if c not in (user, item, overall, date, *segments)]
    table = table.drop_duplicates([user, item], keep="last")
    users, user_codes = Vocabulary.encode("user", table[user].astype(str))
    items, item_codes = Vocabulary.encode("item", table[item].astype(str))
    order = np.lexsort((user_codes, item_codes))
    table = table.iloc[order]

    def ratings(columns: Sequence[str]) -> np.ndarray:
        values = table[list(columns)].apply(pd.to_numeric, errors="coerce").astype(float).to_numpy()
        return np.where((values >= scale[0]) & (values <= scale[1]), values, np.nan)

    values = ratings(aspects)
    levels = np.unique(values[~np.isnan(values)])
    codes = np.where(np.isnan(values), 0, np.searchsorted(levels, values) + 1)
    return Dataset(
        users=users,
        items=items,
        aspects=tuple(aspects),
        user_codes=user_codes[order],
        item_codes=item_codes[order],
        rating_codes=codes.astype(np.min_scalar_type(len(levels))),
        levels=np.r_[np.nan, levels],
        scale=Scale.between(*scale),
        overall=ratings([overall])[:, 0].astype(np.float32) if overall else None,
        overall_scale=Scale.between(*scale) if overall else None,
        dates=pd.to_datetime(table[date]).to_numpy().astype("datetime64[D]") if date else None,
        segments=tuple(Segment(c, *Vocabulary.encode(c, table[c].astype(str))) for c in segments),
        name="reviews" if is_frame else Path(getattr(source, "name", source)).name,
    )
