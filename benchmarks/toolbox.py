"""The toolbox through the Python API, against peers that must give the same answers."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import geometric_mean
from typing import Any

import numpy as np
import pandas as pd
import polars as pl
from sklearn.cluster import KMeans

import abcft_core as ab
from benchmarks import peers
from benchmarks.importing import parse_with_pandas
from benchmarks.peers.with_duckdb import DuckDB
from benchmarks.peers.with_pandas import Pandas
from benchmarks.peers.with_polars import Polars
from benchmarks.timing import duration, in_turns, once, print_table, typical


@dataclass(frozen=True)
class Question:
    """One call of ours, the peers' method and arguments for it, and the columns to compare."""

    name: str
    ours: Callable[[], pd.DataFrame]
    method: str
    arguments: tuple[int, ...]
    subject: str
    measure: str


def subjects(sizes: np.ndarray) -> dict[str, int]:
    """The codes of the user or item behind the median review, and of the one with most."""
    order = np.argsort(sizes, kind="stable")
    middle = np.searchsorted(np.cumsum(sizes[order]), sizes.sum() / 2)
    return {"typical": int(order[middle]), "heaviest": int(order[-1])}


def run(name: str, path: Path) -> None:
    data = ab.load(path)
    indexing = once(lambda: (data.sentiments, data.counts, data.by_user))
    table = peers.table(data)
    rivals = [Pandas(table), DuckDB(table), Polars(table)]
    header = ["Question", "ABCFT", "pandas", "DuckDB", "Polars", "Against the fastest"]
    title = f"{name}: {len(data):,} reviews; indexes built in {duration(indexing)}"
    print_table(title, header, _races(data, rivals))
    header = ["Question", "ABCFT", "Yardstick", "Its time", "Ratio", "Inertia, ours / theirs"]
    print_table(f"{name}: clusters and pairs", header, _yardsticks(data, Pandas(table), path))


def _questions(data: ab.Dataset) -> Iterator[Question]:
    aspect = data.aspects[0]
    for kind, code in subjects(data.reviews_per_item).items():
        item, which = data.items[code], f"{kind} item ({data.reviews_per_item[code]:,})"
        call = partial(ab.controversial_aspects, data, item)
        yield Question(f"ConAsp, {which}", call, "con_asp", (code,), "aspect", "controversy")
        call = partial(ab.most_positive_users, data, item)
        yield Question(f"MPU, {which}", call, "mpu", (code,), "user", "distance")
    for kind, code in subjects(data.reviews_per_user).items():
        user, which = data.users[code], f"{kind} user ({data.reviews_per_user[code]:,})"
        call = partial(ab.nearest_neighbors, data, user, aspect)
        yield Question(f"NN, {which}", call, "nn", (code, 0), "user", "distance")
        call = partial(ab.aspect_emphasis, data, user)
        yield Question(f"Emphasis, {which}", call, "emphasis", (code,), "aspect", "emphasis")
    call = partial(ab.controversial_items, data, aspect)
    yield Question("ConItem", call, "con_item", (0,), "item", "controversy_low")
    yield Question(
        "Leave one aspect out",
        lambda: ab.leave_one_aspect_out(data).by_aspect,
        "leave_one_out",
        (),
        "aspect",
        "accuracy",
    )


def _races(data: ab.Dataset, rivals: list[Any]) -> Iterator[list[str]]:
    ratios = []
    for question in _questions(data):
        calls = [partial(getattr(rival, question.method), *question.arguments) for rival in rivals]
        for call in calls:
            _check(data, question, question.ours(), call())
        times = in_turns([question.ours, *calls])
        ratios.append(min(times[1:]) / times[0])
        yield [question.name, *map(duration, times), f"{ratios[-1]:.1f}x"]
    yield ["Geometric mean", "", "", "", "", f"{geometric_mean(ratios):.1f}x"]


def _check(data: ab.Dataset, question: Question, ours: pd.DataFrame, theirs: Any) -> None:
    names = {"user": data.users, "item": data.items, "aspect": data.aspects}[question.subject]
    rows = theirs.rows() if isinstance(theirs, pl.DataFrame) else pd.DataFrame(theirs).to_numpy()
    got = pd.Series({names[int(row[0])]: row[1] for row in rows}, dtype=float).dropna()
    expected = ours.set_index(question.subject)[question.measure].dropna()
    if question.subject == "aspect":  # The peers leave the order of tied aspects open.
        got, expected = got.sort_index(), expected.sort_index()
    if list(got.index) != list(expected.index) or not np.allclose(got, expected):
        raise AssertionError(f"{question.name}: a peer answers\n{got}\nand ABCFT\n{expected}")


def _yardsticks(data: ab.Dataset, pandas: Pandas, path: Path) -> Iterator[list[str]]:
    def row(name: str, ours: float, yardstick: str, theirs: float, inertia: str = "") -> list[str]:
        return [name, duration(ours), yardstick, duration(theirs), f"{theirs / ours:.1f}x", inertia]

    item = data.items[int(data.reviews_per_item.argmax())]
    sentiments = data.sentiments[data.item_rows(item)].astype(np.float32, order="C")
    for name, cluster, rows in (
        ("ClSent", ab.sentiment_clusters, sentiments),
        ("ClEmp", ab.emphasis_clusters, np.abs(sentiments)),
    ):
        model = KMeans(5, n_init=10, random_state=0)
        ours, theirs = typical(partial(cluster, data, item)), typical(partial(model.fit, rows))
        # Summed again in double precision, which a million rows need.
        inertia = np.square(rows - model.cluster_centers_[model.labels_]).sum(dtype=np.float64)
        quality = f"{cluster(data, item).inertia / inertia:.3f}"
        yield row(f"{name}, heaviest item", ours, "KMeans(n_init=10)", theirs, quality)
    for rank_by, yardstick, work in (
        ("distance", "pandas group-by", pandas.group_by_user),
        ("opposed", "pandas parsing the CSV", partial(parse_with_pandas, path)),
    ):
        pairs = partial(ab.most_disagreeing_users, data, data.aspects[0], rank_by=rank_by)
        pairs()
        yield row(f"MDU by {rank_by}", typical(pairs), yardstick, typical(work))
