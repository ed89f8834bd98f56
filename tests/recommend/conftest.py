import pandas as pd
import pytest

import abcft_core as ab


@pytest.fixture(scope="session")
def load():
    """`load(rows)` of (user, item, overall, food, service), all on 1-5."""

    def run(rows, overall="overall"):
        table = pd.DataFrame(rows, columns=["user", "item", "overall", "food", "service"])
        return ab.load(
            table if overall else table.drop(columns="overall"),
            user="user",
            item="item",
            overall=overall,
            aspects=["food", "service"],
            scale=(1, 5),
        )

    return run


@pytest.fixture(scope="session")
def rows():
    return (
        ab.generate(900, 120, 60).reviews[["user", "hotel", "overall", "Value", "Service"]].values
    )


@pytest.fixture(scope="session")
def small(load, rows):
    return load(rows.tolist())


@pytest.fixture(scope="session")
def auto(demo):
    return ab.fit(demo)
