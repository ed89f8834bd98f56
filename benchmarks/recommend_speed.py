"""Speed and memory beside Cornac and implicit: `python -m benchmarks.recommend_speed`.

Every library starts from the same DataFrame, gets the same number of factors and its own default
number of iterations, and is warmed up first. Times are the best of several runs.
"""

import operator
import resource
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from importlib.util import find_spec
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click
import numpy as np
import pandas as pd
from scipy.sparse import csr_matrix
from threadpoolctl import threadpool_limits

import abcft_core as ab
from abcft_core.recommend import MODELS

FACTORS, USERS_ASKED = 16, 1_000
SIZES = {
    "tiny": (3_000, 400, 100),
    "1m": (1_000_000, 100_000, 10_000),
    "10m": (10_000_000, 2_000_000, 50_000),
}
Row = dict[str, Any]


def ratings(size: str) -> pd.DataFrame:
    """The generator's reviews, with tastes of rank 5 added so that factors have work to do."""
    reviews = ab.generate(*SIZES[size], aspects=1).reviews
    rng = np.random.default_rng(0)
    users, items = (
        rng.standard_normal((len(ids.cat.categories), 5), np.float32)[ids.cat.codes]
        for ids in (reviews["user"], reviews["hotel"])
    )
    rating = (reviews["overall"] - 0.5 + 0.3 * (users * items).sum(axis=1)).round().clip(1, 5)
    table = reviews[["user", "hotel"]].astype(str).rename(columns={"hotel": "item"})
    return table.assign(rating=rating, Value=reviews["Value"])


def timed(work: Callable[[], Any], runs: int = 3) -> tuple[float, Any]:
    seconds = []
    for _ in range(runs):
        start = time.perf_counter()
        result = work()
        seconds.append(time.perf_counter() - start)
    return min(seconds), result


def rmse(predicted: Any, test: pd.DataFrame) -> float:
    return float(np.sqrt(np.mean((np.clip(predicted, 1, 5) - test["rating"].to_numpy()) ** 2)))


def ours(train: pd.DataFrame, test: pd.DataFrame, asked: list[str]) -> Row:
    def fit() -> Any:
        data = ab.load(
            train, user="user", item="item", overall="rating", aspects=["Value"], scale=(1, 5)
        )
        return ab.fit(data, "factorization", factors=FACTORS)

    seconds, model = timed(fit)
    top, _ = timed(lambda: model.recommend_many(asked), 9)
    error = rmse(model.predict(test["user"], test["item"]), test)
    return {"fit_s": seconds, "top10_ms": 1000 * top, "rmse": error}


def cornac_mf(train: pd.DataFrame, test: pd.DataFrame, asked: list[str]) -> Row:
    import cornac

    def fit() -> Any:
        rows = list(zip(*(train[name].tolist() for name in train.columns[:3]), strict=True))
        return cornac.models.MF(k=FACTORS).fit(cornac.data.Dataset.from_uir(rows))

    seconds, model = timed(fit, 2)
    top, _ = timed(lambda: [model.rank(model.uid_map[user], k=10) for user in asked], 2)
    users = test["user"].map(model.uid_map).fillna(-1).to_numpy(int)
    items = test["item"].map(model.iid_map).fillna(-1).to_numpy(int)
    taste = (model.u_factors[users] * model.i_factors[items]).sum(axis=1)
    predicted = model.global_mean + taste * ((users >= 0) & (items >= 0))
    predicted += model.u_biases[users] * (users >= 0) + model.i_biases[items] * (items >= 0)
    return {"fit_s": seconds, "top10_ms": 1000 * top, "rmse": rmse(predicted, test)}


def implicit_als(train: pd.DataFrame, test: pd.DataFrame, asked: list[str]) -> Row:
    from implicit.als import AlternatingLeastSquares

    def fit() -> Any:
        (users, ids), (items, _) = pd.factorize(train["user"]), pd.factorize(train["item"])
        matrix = csr_matrix((train["rating"].to_numpy(np.float32), (users, items)))
        model = AlternatingLeastSquares(FACTORS, random_state=0)
        model.fit(matrix, show_progress=False)
        return model, matrix, ids

    # implicit runs its own threads and asks for this.
    with threadpool_limits(1, "blas"):
        seconds, (model, matrix, ids) = timed(fit, 2)
        codes = ids.get_indexer(asked)
        top, _ = timed(lambda: model.recommend(codes, matrix[codes], N=10), 9)
    return {"fit_s": seconds, "top10_ms": 1000 * top}


def side_by_side(size: str) -> pd.DataFrame:
    table = ratings(size)
    test = table.sample(frac=0.05, random_state=0)
    train = table.drop(test.index)
    asked = train["user"].drop_duplicates().sample(frac=1, random_state=0)[:USERS_ASKED].tolist()
    rows = {"ABCFT factorization": ours(train, test, asked)}
    for name, run in (("cornac", cornac_mf), ("implicit", implicit_als)):
        if find_spec(name):
            rows[run.__name__.replace("_", " ")] = run(train, test, asked)
        else:
            click.echo(f"Skipping {name}, which is not installed.")
    return pd.DataFrame.from_dict(rows, orient="index")


def write_reviews(file: Path, size: str) -> None:
    reviews = ab.generate(*SIZES[size]).reviews
    reviews.drop(columns=["city", "traveller_type", "date"]).to_parquet(file)


def footprint(file: Path, names: list[str]) -> list[Row]:
    """Fitting, and the busiest user's list. The peak is the process's so far, data included."""
    data, rows = ab.load(pd.read_parquet(file), scale=(1, 5)), []
    user = data.users[int(data.reviews_per_user.argmax())]
    for name in names:
        seconds, model = timed(lambda: ab.fit(data, name), 1)  # noqa: B023
        top, _ = timed(lambda: model.recommend(user), 2)  # noqa: B023, F821
        del model
        unit = 1 if sys.platform == "darwin" else 1024
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e9
        rows.append({"model": name, "fit_s": seconds, "top10_ms": 1000 * top, "peak_gb": peak})
    return rows


def in_new_process(work: Callable[..., Any], *args: Any) -> Any:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(work, *args).result()


@click.command()
@click.option("--size", type=click.Choice(["1m", "10m"]), default="1m", help="Reviews.")
@click.option("--only", type=click.Choice(["peers", "models"]), help="One of the two tables.")
@click.option("--tiny", is_flag=True, help="A few thousand reviews, to see that this runs.")
def main(size: str, only: str | None, tiny: bool) -> None:
    size = "tiny" if tiny else size
    # A process of its own keeps each step's peak memory apart, but takes seconds to start.
    run: Callable[..., Any] = operator.call if tiny else in_new_process
    click.echo("{:,} reviews, {:,} users, {:,} items".format(*SIZES[size]))
    if only != "models":
        click.echo(run(side_by_side, size).round(4).to_string(na_rep="-"))
    if only != "peers":
        with TemporaryDirectory() as folder:
            file = Path(folder, "reviews.parquet")
            run(write_reviews, file, size)
            names = sorted(MODELS, key=lambda name: (name != "neighbors", name == "auto"))
            table = pd.DataFrame(run(footprint, file, names))
            click.echo(table.round(3).to_string(index=False))


if __name__ == "__main__":
    main()
