"""Whole commands, from the start of Python to the last line, on the demo and on saved sets."""

import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import abcft_core as ab
from abcft_core.paths import DEMO_FILE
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
    "overall",
    "fix-first --item",
    "breakdown",
    "trend --aspect",
    "briefing",
    "report --period --output",
    "report --output",
    "recommend --user",
)
_ROUNDS = 5


def run(files: dict[str, Path]) -> None:
    sets: dict[str, Path | None] = {**files} if "tiny" in files else {"demo": None, **files}
    columns = [list(_times(path)) for path in sets.values()]
    names = ["--help", "controversial-items, from the file", *COMMANDS, "recommend, again"]
    title = 'The command line, and its ratio to `python -c "import pandas"`'
    print_table(title, ["abcft", *sets], zip(names, *columns, strict=True))


def _times(path: Path | None) -> Iterator[str]:
    with TemporaryDirectory(dir=FOLDER) as home:
        os.environ["ABCFT_HOME"] = home
        data = ab.load(path) if path else ab.load_demo()
        saved = ab.Library().save(data, path).id if path else "demo"
        values = {
            "--item": data.items[int(data.reviews_per_item.argmax())],
            "--user": data.users[int(data.reviews_per_user.argmax())],
            "--aspect": data.aspects[0],
            "--period": "latest",
            "--output": f"{home}/report.html",
        }
        file = str(path or DEMO_FILE)
        lines = [["--help"], ["controversial-items", file, "--aspect", data.aspects[0]]]
        for name, *options in map(str.split, COMMANDS):
            lines.append([name, saved, *(f"{option}={values[option]}" for option in options)])
        rounds = 1 if path else _ROUNDS
        for line in lines:
            yield _against_pandas(line, rounds, partial(_forget_models, Path(home)))
        yield _against_pandas(lines[-1], rounds, lambda: None)


def _forget_models(home: Path) -> None:
    for model in home.rglob("model-*.npz"):
        model.unlink()


def _against_pandas(line: list[str], rounds: int, prepare: Callable[[], None]) -> str:
    """The two take turns, so that a slow spell of the machine hits both."""
    times = []
    for _ in range(rounds):
        prepare()
        times.append((_time([*ABCFT, *line]), _time([sys.executable, "-c", "import pandas"])))
    ours, pandas = map(median, zip(*times, strict=True))
    return f"{duration(ours)} ({ours / pandas:.1f}x)"


def _time(command: list[str]) -> float:
    # An installed package has its bytecode.
    env = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    return once(partial(subprocess.run, command, check=True, capture_output=True, env=env))
