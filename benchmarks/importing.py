"""From a file to a data set that is ready for questions, against pandas; and reopening it."""

from pathlib import Path

import pandas as pd


def parse_with_pandas(path: Path) -> pd.DataFrame:
    """The user and the item are the first two columns of every benchmark file."""
    return pd.read_csv(path, dtype=dict.fromkeys(pd.read_csv(path, nrows=0).columns[:2], str))
