"""The toolbox's questions as an analyst would put them to pandas, DuckDB and Polars.

Every peer starts from `table`, which has the tedious part done: whole-number codes for ids,
int8 sentiments, and rows sorted by item. Each answers with a table whose first column names the
rows by code (an aspect by position) and whose second is the measure.
"""

import numpy as np
import pandas as pd

import abcft_core as ab

N = 10


def table(data: ab.Dataset) -> pd.DataFrame:
    """user, item, the mean of the review's ratings (0 for none), and sentiments s0, s1, ..."""
    total, rated = np.zeros((2, len(data)))
    for codes in data.rating_codes.T:
        total += np.nan_to_num(data.levels)[codes]
        rated += codes > 0
    columns = {"user": data.user_codes, "item": data.item_codes, "mean": total / rated.clip(1)}
    return pd.DataFrame(columns | {f"s{k}": column for k, column in enumerate(data.sentiments.T)})
