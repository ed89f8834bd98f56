"""The seeded data sets that everything is timed on. Their files are kept in `.bench/`."""

import os
from pathlib import Path
from typing import Any

import polars as pl

import abcft_core as ab

FOLDER = Path(os.environ.get("ABCFT_BENCH_FOLDER", ".bench")).resolve()
REAL = "hotels_full"
SHAPES: dict[str, dict[str, Any]] = {
    "tiny": {"reviews": 2_000, "users": 500, "items": 60},
    "15k": {"reviews": 15_000, "users": 6_000, "items": 400},
    "1m": {"reviews": 10**6, "users": 200_000, "items": 5_000},
    "10m": {"reviews": 10**7, "users": 2 * 10**6, "items": 50_000},
    "equal": {"reviews": 10**7, "users": 2 * 10**6, "items": 50_000, "equal_activity": True},
    # A user reviews an item once, so a third of the reviews on one item takes more users.
    "giant": {"reviews": 10**7, "users": 4 * 10**6, "items": 50_000, "top_item_share": 1 / 3},
    "wide": {"reviews": 200_000, "users": 40_000, "items": 1_000, "aspects": 400},
    "50m": {"reviews": 5 * 10**7, "users": 10**7, "items": 250_000},
}


def file(name: str) -> Path | None:
    """The data set's file, written on first use; None for real data that is not at hand."""
    if name == REAL:
        path = Path(os.environ.get("ABCFT_REAL_DATA", "")).resolve() / f"{REAL}.csv.gz"
        return path if path.exists() else None
    path = FOLDER / f"{name}.{'parquet' if name == '50m' else 'csv'}"
    if not path.exists():
        FOLDER.mkdir(parents=True, exist_ok=True)
        reviews = pl.from_pandas(ab.generate(**SHAPES[name], seed=1).reviews)
        reviews = reviews.with_columns(pl.col("date").cast(pl.Date))
        partial = path.with_suffix(".partial")
        if path.suffix == ".csv":
            reviews.write_csv(partial)
        else:
            reviews.lazy().cast({pl.Categorical: pl.String}).sink_parquet(partial)
        partial.rename(path)
    return path
