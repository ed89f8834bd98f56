"""Result tables built without pandas' checks, which cost more than most questions do."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.internals import create_dataframe_from_blocks


def frame(columns: Mapping[str, Any]) -> pd.DataFrame:
    """A DataFrame that takes over these equally long numeric NumPy arrays and pandas arrays."""
    blocks = [
        (column[None] if isinstance(column, np.ndarray) else column, np.array([position]))
        for position, column in enumerate(columns.values())
    ]
    rows = pd.RangeIndex(blocks[0][0].shape[-1])
    return create_dataframe_from_blocks(blocks, rows, _header(tuple(columns)).view())


@lru_cache(64)
def _header(names: tuple[str, ...]) -> pd.Index:
    return pd.Index(names)
