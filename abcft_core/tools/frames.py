"""Result tables built without pandas' checks, which cost more than most questions do."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.internals import create_dataframe_from_blocks


def frame(columns: Mapping[str, Any]) -> pd.DataFrame:
    """A DataFrame that takes over these equally long numeric NumPy arrays and pandas arrays."""
    header, places = _layout(tuple(columns))
    arrays = [each[None] if isinstance(each, np.ndarray) else each for each in columns.values()]
    rows = pd.RangeIndex.from_range(range(arrays[0].shape[-1]))
    return create_dataframe_from_blocks(list(zip(arrays, places, strict=True)), rows, header.view())


@lru_cache(64)
def _layout(names: tuple[str, ...]) -> tuple[pd.Index, list[np.ndarray]]:
    return pd.Index(names), [np.array([place]) for place in range(len(names))]
