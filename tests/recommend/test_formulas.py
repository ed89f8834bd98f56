"""Each classic formula against a worked example or its literal, dense form."""

from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
import pytest
from sklearn.dummy import DummyClassifier

import abcft_core as ab
from abcft_core.recommend import NewUser
from abcft_core.recommend.model import _best_columns
from abcft_core.recommend.models import low_rank

# Means: ann 3, bob 3.5, cat 3, dan 2.5.
RATINGS = {
    "ann": {"a": 5, "b": 3, "c": 1},
    "bob": {"a": 4, "b": 3, "c": 2, "x": 5},
    "cat": {"a": 1, "b": 3, "c": 5, "x": 3},
    "dan": {"a": 4, "b": 2, "c": 3, "x": 1},
}


@pytest.fixture(scope="module")
def four(load):
    return load([(u, i, r, r, 5) for u, own in RATINGS.items() for i, r in own.items()])


def dense(data):
    table = np.full((len(data.users), len(data.items)), np.nan)
    table[data.user_codes, data.item_codes] = data.overall
    return table


def unclipped(model):
    return model.user_vectors(model._known) @ model.item_vectors.T


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        # Correlations with ann: bob 1, dan 0.5, cat -1. Deviations on x: bob +1.5, dan -1.5.
        ({}, 3 + (1.5 - 0.5 * 1.5) / 1.5),
        ({"k": 1}, 4.5),
        ({"amplification": 2}, 3 + (1.5 - 0.25 * 1.5) / 1.25),
    ],
)
def test_neighbors(four, options, expected):
    assert ab.fit(four, "neighbors", **options).predict("ann", "x") == pytest.approx([expected])


@pytest.mark.parametrize(
    ("vote", "rarity", "impute"),
    list(product([None, 3], [False, True], [None, "baseline", "svd", "factorization"])),
)
def test_neighbor_options_combine_as_their_dense_form(small, vote, rarity, impute):
    ratings, me, k = dense(small), int(small.reviews_per_user.argmax()), 4
    known = ~np.isnan(ratings)
    gaps = unclipped(ab.fit(small, impute)) if impute else vote or np.nan
    filled = np.where(known, ratings, gaps)
    if rarity:
        filled = filled * np.log(len(ratings) / known.sum(axis=0))
    weights = np.zeros(len(ratings))
    for other in set(range(len(ratings))) - {me}:
        over = known[me] | known[other] if vote else known[me] & known[other]
        x, y = filled[[me, other]][:, slice(None) if impute else over]
        if len(x) > 1 and x.std() > 1e-9 and y.std() > 1e-9:
            weights[other] = np.corrcoef(x, y)[0, 1].round(9)
    means = np.nanmean(ratings, axis=1)
    options = {"default_vote": vote, "inverse_user_frequency": rarity, "impute": impute}
    table = ab.fit(small, "neighbors", k=k, amplification=2.5, **options).recommend(
        small.users[me], 1000
    )
    voted = table[table["fallback"] == ""]
    assert len(voted) > 10
    for row in voted.itertuples():
        item = small.items.code(row.item)
        raters = np.flatnonzero(known[:, item] & (weights > 0))
        nearest = raters[np.argsort(-weights[raters], kind="stable")[:k]]
        deviations = ratings[nearest, item] - means[nearest]
        shift = np.average(deviations, weights=weights[nearest] ** 2.5)
        assert (row.score, row.neighbors) == pytest.approx((means[me] + shift, len(nearest)))


def test_aspect_neighbors_use_the_user_weight(four):
    weights = [ab.user_weight(four, "ann", other) for other in ("bob", "cat", "dan")]
    expected = 3 + np.average([1.5, 0, -1.5], weights=weights)
    assert ab.fit(four, "aspect_neighbors").predict("ann", "x") == pytest.approx([expected])


def test_reviews_that_rate_no_aspect_make_no_aspect_neighbors(load):
    data = load([("ann", "a", 5, None, None), ("bob", "a", 5, 3, 3), ("bob", "x", 1, 1, 1)])
    row = ab.fit(data, "aspect_neighbors").predictions("ann", "x").iloc[0]
    assert row["neighbors"] == 0
    assert "agrees" in row["fallback"]


def test_weighted_majority(four):
    # Against ann's +, 0, -: bob never differs, cat and dan twice each.
    expected = (5 + 0.25 * 3 + 0.25 * 1) / 1.5
    assert ab.fit(four, "weighted_majority").predict("ann", "x") == pytest.approx([expected])
    assert ab.fit(four, "weighted_majority", beta=1).predict("ann", "x") == pytest.approx([3])


def test_baseline_is_a_shrunk_mean(four):
    model = ab.fit(four, "baseline")
    mean, own, _ = model.explain("ann", "x")["contribution"]
    items = [model.explain("ann", item)["contribution"][2] for item in "abc"]
    assert mean == 3
    assert own == pytest.approx((9 - 3 * mean - sum(items)) / (3 + model._biases.user_shrinkage))


def test_baseline_learns_the_shrinkage(load):
    rng = np.random.default_rng(0)
    users, items = rng.normal(0, 0.1, 400), rng.normal(0, 0.4, 50)
    rows = [
        (f"u{u}", f"i{i}", np.clip(3 + users[u] + items[i] + rng.normal(0, 0.4), 1, 5), 4, 2)
        for u in range(400)
        for i in rng.choice(50, 20, replace=False)
    ]
    biases = ab.fit(load(rows), "baseline")._biases
    assert (biases.user_shrinkage, biases.item_shrinkage) == pytest.approx((16, 1), rel=0.35)


def test_popular_counts_reviews_and_tells_ties(four):
    table = ab.fit(four, "popular").recommend("nobody", 2)
    assert (table["item"].tolist(), table.attrs["ties"]) == (["a", "b"], 1)


@pytest.mark.parametrize("factors", [3, 30])
def test_svd_is_that_of_the_filled_matrix(small, factors):
    ratings = dense(small)
    filled = np.where(np.isnan(ratings), unclipped(ab.fit(small, "baseline")), ratings)
    u, s, vt = np.linalg.svd(filled, full_matrices=False)
    expected = (u[:, :factors] * s[:factors]) @ vt[:factors]
    assert unclipped(ab.fit(small, "svd", factors=factors)) == pytest.approx(expected, abs=1e-5)


def test_classifier_weighs_each_sentiments_mean_rating(load):
    data = load([("u", i, r, r, r) for i, r in zip("abcd", (5, 5, 4, 1), strict=True)])
    model = ab.fit(data, "classifier", estimator=DummyClassifier(strategy="uniform"))
    assert model.predict("u", "a") == pytest.approx([(14 / 3 + 1) / 2])


@pytest.mark.parametrize("name", ["factorization", "svd", "classifier", "neighbors", "auto"])
def test_two_camps_are_told_apart_also_for_a_newcomer(load, name):
    rng = np.random.default_rng(0)
    pairs = [(u, i) for u in range(100) for i in range(30) if rng.random() < 0.7 and u + i > 1]
    table = pd.DataFrame([(f"u{u}", f"i{i}", 1 + 4 * ((u + i) % 2), 4, 2) for u, i in pairs])
    model = ab.fit(load(table.values.tolist()), name)
    for user in ("u0", NewUser({f"i{i}": 1 + 4 * (i % 2) for i in range(2, 14)})):
        disliked, liked = model.predict(user, ["i0", "i1"])
        assert liked - disliked > 1


@pytest.mark.parametrize("n", [1, 4, 30])
def test_the_best_columns_are_those_of_a_stable_sort(n):
    keys = np.random.default_rng(0).choice([-np.inf, 0, 1, 2, 3], (50, 30))
    order = np.argsort(-keys, kind="stable")[:, :n]
    expected = np.where(np.take_along_axis(keys, order, axis=1) > -np.inf, order, -1)
    assert np.array_equal(_best_columns(keys, n), expected)


def test_factors_solve_each_users_ridge_regression_in_blocks_of_any_size(small, monkeypatch):
    monkeypatch.setattr(low_rank, "_RATINGS_PER_BLOCK", 7)
    model = ab.fit(small, "factorization", factors=3)
    fitted, known, biases = model._factors, model._known, model._biases
    solved = fitted.of(replace(known, users=np.full(len(known), -1)))
    for user, row in enumerate(solved):
        own = known.take(np.array([user])).rated
        x = np.column_stack([np.ones(len(own.items)), fitted.items[own.items, 1:]])
        y = (own.ratings - biases.mean) / biases.spread - fitted.items[own.items, 0]
        penalty = np.diag([biases.user_shrinkage, *[10 + 0.01 * len(y)] * 3])
        assert row == pytest.approx(np.linalg.solve(x.T @ x + penalty, x.T @ y), abs=1e-4)
