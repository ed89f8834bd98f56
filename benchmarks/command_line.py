"""Whole commands, from the start of Python to the last line, on a saved data set."""

import os
import subprocess
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import abcft_core as ab
from benchmarks.datasets import FOLDER
from benchmarks.driving import ABCFT
from benchmarks.timing import duration, once, print_table

COMMANDS = (
    "controversial-aspects --item",
    "controversial-items --aspect",
    "most-positive-users --item",
    "leave-one-aspect-out",
    "nearest-neighbors --user --aspect",
    "most-disagreeing-users --aspect",
    "aspect-emphasis --user",
    "sentiment-clusters --item",
    "scorecard --item",
    "drivers",
    "why --item --aspect",
    "changes",
    "report --output",
    "recommend --user",
)


def run(files: dict[str, Path]) -> None:
    columns = [list(_times(path)) for path in files.values()]
    names = ["--help", "controversial-items, from the file", *(c.split()[0] for c in COMMANDS)]
    print_table("The command line", ["abcft", *files], zip(names, *columns, strict=True))


def _times(path: Path) -> Iterator[str]:
    with TemporaryDirectory(dir=FOLDER) as home:
        os.environ["ABCFT_HOME"] = home
        data = ab.load(path)
        saved = ab.Library().save(data, path).id
        values = {
            "--item": data.items[int(data.reviews_per_item.argmax())],
            "--user": data.users[int(data.reviews_per_user.argmax())],
            "--aspect": data.aspects[0],
            "--output": f"{home}/report.html",
        }
        lines = [["--help"], ["controversial-items", str(path), "--aspect", data.aspects[0]]]
        for name, *options in map(str.split, COMMANDS):
            lines.append([name, saved, *(f"{option}={values[option]}" for option in options)])
        for line in lines:
            yield duration(
                once(partial(subprocess.run, [*ABCFT, *line], check=True, capture_output=True))
            )
