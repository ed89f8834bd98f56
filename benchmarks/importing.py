"""From a file to a data set that is ready for questions, against pandas; and reopening it.

Each contestant runs in a process of its own, so that its peak memory is its own. They take
turns, and the median counts.
"""

import os
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

import abcft_core as ab
from benchmarks.datasets import FOLDER
from benchmarks.timing import duration, in_new_process, once, print_table, size


def parse_with_pandas(path: Path) -> pd.DataFrame:
    """The user and the item are the first two columns of every benchmark file."""
    return pd.read_csv(path, dtype=dict.fromkeys(pd.read_csv(path, nrows=0).columns[:2], str))


def ready_with_pandas(path: Path) -> pd.DataFrame:
    table = parse_with_pandas(path)
    user, item = table.columns[:2]
    table = table.astype({user: "category", item: "category"})
    return table.drop_duplicates([user, item], keep="last").sort_values([item, user])


def run(files: dict[str, Path]) -> None:
    header = [
        "Data",
        "Import",
        "Its peak",
        "pandas",
        "Its peak",
        "Ratio",
        "Reopen",
        "Import / reopen",
    ]
    print_table("Importing and reopening", header, _rows(files))


def _rows(files: dict[str, Path]) -> Iterator[list[str]]:
    for name, path in files.items():
        contestants = ["import"] if path.suffix == ".parquet" else ["import", "pandas"]
        turns = 1 if name in ("tiny", "50m") else 3
        runs = np.median(
            [[_alone(each, path) for each in contestants] for _ in range(turns)], axis=0
        )
        ours, our_peak = runs[0]
        row = [name, duration(ours), size(our_peak), "", "", ""]
        for theirs, their_peak in runs[1:]:
            row[3:] = duration(theirs), size(their_peak), f"{theirs / ours:.1f}x"
        with TemporaryDirectory(dir=FOLDER) as home:
            _alone("save", path, home)
            reopen, _ = _alone("reopen", path, home)
        yield [*row, duration(reopen), f"{ours / reopen:.0f}x"]


def _alone(*arguments: object) -> tuple[float, int]:
    printed, peak = in_new_process(__name__, *arguments)
    return float(printed), peak


def _contest(what: str, file: str, home: str = "") -> float:
    """Seconds for the work itself, with the libraries already imported."""
    if what == "pandas":
        return once(lambda: ready_with_pandas(Path(file)))
    os.environ["ABCFT_HOME"] = home
    load, library = ab.load, ab.Library()
    work = {
        "import": lambda: load(file),
        "save": lambda: library.save(load(file), file),
        "reopen": lambda: library.open(library.entries()[0]),
    }
    return once(work[what])


if __name__ == "__main__":
    print(_contest(*sys.argv[1:]))
