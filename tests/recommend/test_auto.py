"""The default model: large catalogues, dislikes, stopping, and keeping it beside a saved set."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import approx_fprime

import abcft_core as ab
from abcft_core.progress import silent
from abcft_core.recommend import NewUser, histories
from abcft_core.recommend.histories import Histories
from abcft_core.recommend.models import auto as auto_module
from abcft_core.recommend.models import links, regression
from abcft_core.recommend.models.biases import Biases
from abcft_core.recommend.models.blend import PICKED


@pytest.fixture(scope="module")
def clubs():
    """300 clubs of six items each. Their members review four of them, and one of ten hits."""
    rng, rows = np.random.default_rng(0), []
    for user in range(1_500):
        items = [f"club{user % 300}-{k}" for k in rng.choice(6, 4, replace=False)]
        rows += [(f"u{user}", item, rng.choice([4, 5, 5])) for item in (*items, f"hit{user % 11}")]
    table = pd.DataFrame(rows, columns=["user", "item", "overall"])
    data = ab.load(table, user="user", item="item", overall="overall", aspects=[], scale=(1, 5))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(links, "_CORE_ITEMS", 50)
        return ab.fit(data)


def test_items_far_from_the_core_get_a_personal_signal(clubs):
    picks = clubs.recommend(NewUser({"club77-0": 5, "club77-1": 5}), 4)["item"]
    assert set(picks) == {f"club77-{k}" for k in range(2, 6)}


def test_a_shortlist_gives_the_list_of_the_whole_catalogue(clubs):
    users = ["u1", "u2", "u700", "nobody"]
    many = clubs.recommend_many(users, 2)
    for user in users:
        own, whole = many[many["user"] == user], clubs.recommend(user, 2)
        assert own["score"].to_numpy() == pytest.approx(whole["score"], abs=1e-4)


def test_a_disliked_item_never_speaks_for_a_similar_one(clubs):
    def reasons(ratings):
        table = clubs.explain_rank(NewUser(ratings), "club77-2")
        return table.set_index("reason")["contribution"]

    nothing, hated, loved = (reasons(each) for each in ({}, {"club77-0": 2}, {"club77-0": 5}))
    assert hated[PICKED] == nothing[PICKED] == 0 < loved[PICKED]
    rating = clubs.explain(NewUser({"club77-0": 2}), "club77-2").set_index("reason")
    assert rating["contribution"]["This user's ratings of similar items"] <= 0
    assert not clubs.recommend(NewUser({"club77-0": 1}))["item"].str.startswith("club77").any()


def test_links_are_their_dense_formula_in_blocks_of_any_size(small, monkeypatch):
    monkeypatch.setattr(links, "_PAIRS_PER_BLOCK", 1_000)
    known = Histories.of(small.latest)
    found, gram = links.ItemLinks.fit(known, Biases.fit(known), np.random.default_rng(0), silent)
    seen = known.matrix().toarray()
    expected, reviews = seen.T @ (seen / np.sqrt(known.sizes + 1)[:, None]), seen.sum(axis=0) + 1
    assert gram == pytest.approx(expected[np.ix_(found.core, found.core)], rel=1e-5)
    np.fill_diagonal(expected, 0)
    walk = expected / reviews[:, None] ** 0.5 / reviews**0.3
    assert found.together.toarray() == pytest.approx(walk, rel=1e-5)


def test_dense_and_sparse_tables_give_the_same_model(monkeypatch):
    data = ab.load(ab.generate(4_000, 600, 250).reviews)
    dense = ab.fit(data).recommend_many(data.users[:20])
    monkeypatch.setattr(histories, "SMALL_CATALOGUE", 0)
    sparse = ab.fit(data).recommend_many(data.users[:20])
    assert list(dense["item"]) == list(sparse["item"])
    assert dense["score"].to_numpy() == pytest.approx(sparse["score"], abs=1e-2)


@pytest.mark.parametrize(
    "loss", [regression.squared_error, regression.log_loss, regression.list_loss]
)
def test_each_loss_gives_its_own_slope(loss):
    rng = np.random.default_rng(0)
    sums, happened = rng.normal(size=(3, 5)), rng.integers(-1, 2, (3, 5))
    slope = approx_fprime(sums.ravel(), lambda x: loss(x.reshape(3, 5), happened)[0])
    assert loss(sums, happened)[1].ravel() == pytest.approx(slope, abs=1e-4)


@pytest.mark.parametrize("model", ["auto", "svd", "factorization", "neighbors"])
def test_a_comparison_can_be_stopped_inside_a_fit(small, model):
    steps = []
    ab.evaluate(small, model, 2, progress=lambda _, step: steps.append(step))
    assert steps.count(f"Fold 1: {model}") > 3


class TestKeeping:
    @pytest.fixture
    def saved(self, small, tmp_path):
        return replace(small, folder=tmp_path)

    def test_a_saved_set_is_fitted_once(self, small, tmp_path, monkeypatch):
        small.to_table().to_csv(file := tmp_path / "reviews.csv", index=False)
        library = ab.Library(tmp_path / "library")
        entry, user = library.save(ab.load(file), file), small.users[3]
        first = ab.fit(library.open(entry))
        monkeypatch.delattr(auto_module, "learn")
        second = ab.fit(library.open(entry))
        assert second.recommend(user, 50).equals(first.recommend(user, 50))
        assert second.predict_aspects(user, small.items).equals(
            first.predict_aspects(user, small.items)
        )

    def test_other_reviews_options_or_versions_are_fitted_anew_and_few_are_kept(
        self, saved, monkeypatch
    ):
        def newest():
            return max(saved.folder.iterdir(), key=lambda file: file.stat().st_mtime_ns).name

        changed = replace(saved, overall=6 - saved.overall)
        names = set()
        for data, options in ((saved, {}), (changed, {}), (saved, {"aspects": False})):
            ab.fit(data, **options)
            names.add(newest())
        monkeypatch.setattr(auto_module, "VERSION", -1)
        ab.fit(saved)
        assert len(names | {newest()}) == 4
        assert len(list(saved.folder.iterdir())) == 3

    @pytest.mark.parametrize(
        "damage", [lambda b: b[: len(b) // 2], lambda b: b[::-1], lambda b: b""]
    )
    def test_a_damaged_model_is_fitted_again(self, saved, damage):
        expected = ab.fit(saved).recommend(saved.users[0])
        (file,) = saved.folder.iterdir()
        whole = file.read_bytes()
        file.write_bytes(damage(whole))
        assert ab.fit(saved).recommend(saved.users[0]).equals(expected)
        assert file.stat().st_size == len(whole)

    def test_a_deleted_set_does_not_come_back_and_folds_are_not_kept(self, saved):
        ab.fit(replace(saved, folder=saved.folder / "gone"))
        ab.evaluate(saved, "auto", folds=2)
        assert not list(saved.folder.iterdir())
