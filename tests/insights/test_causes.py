import tracemalloc
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import chi2_contingency, fisher_exact

from abcft_core.insights.causes import explain_controversies, explain_controversy
from abcft_core.insights.factors import segment_factor
from abcft_core.insights.harshness import reviewer_generosity
from abcft_core.insights.permutation import associate
from abcft_core.insights.reviews import source_reviews
from tests.insights.samples import bare, generated, load, one_item


@pytest.fixture
def rng():
    return np.random.default_rng(5)


def explain(liked, days=None, **segments):
    result = explain_controversy(one_item(liked, days, **segments), "inn", "Value")
    return result, dict(zip(result.causes["cause"], result.causes["verdict"], strict=True))


@pytest.mark.parametrize("seed", [0, 1, 2])
def test_planted_causes_are_named(seed):
    data, truth = generated(seed)
    for planted in truth.planted:
        result = explain_controversy(data, planted.item, planted.aspect)
        if planted.cause == "segment":
            assert f"follows Traveller type. {planted.detail}:" in result.headline
        elif planted.cause == "reviewers":
            assert result.causes["kind"][0] == "reviewers" and result.verdict == "explained"
        elif planted.cause != "none":
            assert result.follows == "time"
            turn = result.groups["group"][1].removeprefix("from ").split(" to ")[0]
            assert abs(pd.Timestamp(turn) - pd.Timestamp(planted.detail)).days < 60
        assert result.causes.set_index("cause")["verdict"]["city"] == "constant"


def test_the_demos_coin_tosses_stay_unexplained(demo, truth):
    for planted in truth.planted:
        if planted.cause == "none":
            assert explain_controversy(demo, planted.item, planted.aspect).verdict == "unexplained"


@pytest.mark.parametrize("size", [600, 60_000])
@pytest.mark.parametrize(("cause", "stand_in"), [("kind", "time"), ("time", "kind")])
def test_a_confounded_candidate_is_only_a_stand_in(rng, size, cause, stand_in):
    days = rng.integers(1000, size=size)
    business = rng.random(size) < np.where(days > 500, 0.85, 0.15)
    liked = rng.random(size) < np.where(business if cause == "kind" else days > 500, 0.1, 0.9)
    result, verdicts = explain(liked, days, kind=np.where(business, "Business", "Leisure"))
    assert verdicts == {cause: "explains", stand_in: "stand-in"}
    assert f"not once {cause.replace('kind', 'Kind')} is allowed for" in result.headline


def test_causes_that_coincide_are_not_told_apart(rng):
    days = np.arange(200)
    liked = rng.random(200) < np.where(days < 100, 0.9, 0.1)
    result, verdicts = explain(liked, days, wing=np.where(days < 100, "old", "new"))
    assert set(verdicts.values()) == {"entangled"}
    assert "cannot tell which" in result.headline


def test_two_separate_causes_both_stand(rng):
    days, kind = rng.integers(1000, size=800), rng.choice(["a", "b"], 800)
    liked = rng.random(800) < 0.05 + 0.5 * (kind == "a") + 0.4 * (days < 500)
    assert explain(liked, days, kind=kind)[1] == {"kind": "explains", "time": "explains"}


def test_a_bad_spell_that_ended_is_found(rng):
    days = np.arange(400)
    result, _ = explain(rng.random(400) < np.where((days >= 150) & (days < 250), 0.1, 0.9), days)
    assert result.groups["popularity"].round().tolist() == [1, 0, 1]


def test_the_search_for_a_turn_is_paid_for(rng):
    found = [explain(rng.random(150) < 0.5, np.arange(150))[0].traced for _ in range(100)]
    assert sum(found) <= 10


def test_nothing_explains_it_differs_from_too_few_to_tell():
    verdicts = {}
    for size in (6, 24, 400):
        at = np.arange(size)
        verdicts[size] = explain(at % 2 == 0, at, kind=np.where(at % 4 < 2, "a", "b"))[0].verdict
    assert verdicts == {6: "too few", 24: "too few", 400: "unexplained"}


def test_a_tiny_but_certain_effect_is_no_explanation(rng):
    kind = rng.choice(["a", "b"], 40_000)
    result, verdicts = explain(rng.random(40_000) < 0.48 + 0.05 * (kind == "a"), kind=kind)
    assert (result.verdict, verdicts) == ("unexplained", {"kind": "slight"})


def test_a_segment_with_hundreds_of_values(rng):
    country = np.where(rng.random(3000) < 0.2, "Atlantis", rng.integers(400, size=3000).astype(str))
    result, _ = explain(rng.random(3000) < np.where(country == "Atlantis", 0.1, 0.8), land=country)
    assert "follows Land. Atlantis:" in result.headline
    assert len(result.groups) <= 31
    assert explain(rng.random(3000) < 0.5, land=country)[1] == {"land": "too few"}


def test_the_test_agrees_with_scipy(rng):
    kind = rng.choice(["a", "b"], 200)
    liked = rng.random(200) < 0.45 + 0.12 * (kind == "a")
    factor = segment_factor(one_item(liked, kind=kind).segment("kind"), np.arange(200))
    fit, table = associate(liked, factor), pd.crosstab(kind, liked)
    assert fit.p_value == pytest.approx(fisher_exact(table).pvalue, abs=0.03)
    chi2 = chi2_contingency(table, correction=False).statistic
    assert fit.explained == pytest.approx(max(0, chi2 - 1) / 199, abs=0.002)


def test_generosity_follows_its_formula():
    rows = [
        ("a", "x", 5),
        ("b", "x", 2),
        ("c", "x", 2),
        ("a", "y", 4),
        ("b", "y", 3),
        ("c", "z", 1),
    ]
    data = load(pd.DataFrame(rows, columns=["user", "item", "Value"]))
    expected = [1 / 2, -1 / 2, np.nan, 3 / 2, -1.5 / 2, -1.5 / 2]
    np.testing.assert_allclose(reviewer_generosity(data), expected)


def test_generosity_ignores_what_was_said_about_the_item(demo, truth):
    rows, codes = demo.item_rows(truth.planted[0].item), demo.rating_codes.copy()
    codes[rows] = codes[rows][::-1]
    changed = reviewer_generosity(replace(demo, rating_codes=codes))
    np.testing.assert_allclose(changed[rows], reviewer_generosity(demo)[rows], atol=2e-5)


def test_every_group_opens_its_own_reviews(demo, truth):
    planted = truth.planted[0]
    result = explain_controversy(demo, planted.item, planted.aspect)
    assert set(result.groups["kind"]) == {"segment", "time", "reviewers"}
    for row in result.groups.itertuples():
        totals = source_reviews(
            demo, aspect=planted.aspect, rows=result.group_rows(row.Index)
        ).totals
        assert (totals["positive"], totals["negative"]) == (row.positive, row.negative)


def test_a_candidates_groups_hold_the_neutral_reviews_too(demo, truth):
    planted = next(each for each in truth.planted if each.cause == "fall")
    result = explain_controversy(demo, planted.item, planted.aspect)
    own = truth.reviews[truth.reviews["hotel"] == planted.item]
    for row in result.groups[result.groups["kind"] != "reviewers"].itertuples():
        if row.kind == "time":
            inside = own["date"].between(*pd.to_datetime(row.group[5:].split(" to ")))
        else:
            inside = own[row.cause] == row.group
        found = source_reviews(demo, aspect=planted.aspect, rows=result.group_rows(row.Index))
        ratings = own[planted.aspect][inside]
        assert found.totals["neutral"] == (ratings == 3).sum()
        assert found.not_rated == ratings.isna().sum()


def test_missing_columns_are_named(demo, truth):
    notes = " ".join(explain_controversy(bare(demo), truth.planted[0].item, "Value").notes)
    assert "segment column" in notes and "date column" in notes
    assert explain(np.arange(100) % 2 == 0)[0].verdict == "unchecked"


def test_the_scan_keeps_to_one_item(demo, truth):
    planted = truth.planted[0]
    table = explain_controversies(demo, 2, planted.item).table
    assert table["item"].tolist() == [planted.item] * 2
    assert (table["aspect"][0], table["follows"][0]) == (planted.aspect, "Traveller type")


def test_an_opinion_is_no_cause_of_another():
    liked = np.arange(100) % 2 == 0
    result, verdicts = explain(liked, would_recommend=np.where(liked, "yes", "no"))
    assert (result.verdict, verdicts) == ("unchecked", {})
    assert result.notes[-1].endswith("Would recommend.")


def test_people_who_repeat_themselves_are_no_evidence(rng):
    """Forty people give one opinion five times each, and their kind has nothing to do with it."""
    users = np.repeat(np.arange(40), 5)
    frame = pd.DataFrame({"user": users, "item": "inn", "Value": 1 + 4 * (users % 2)})
    frame["text"] = [f"Stay {number}" for number in range(200)]
    data, found = load(frame.assign(kind=np.where(users < 20, "a", "b")), segments=["kind"]), []
    for _ in range(200):
        kind = replace(data.segments[0], codes=rng.integers(2, size=40)[data.user_codes])
        found.append(explain_controversy(replace(data, segments=(kind,)), "inn", "Value").traced)
    assert len(data) == 200 and sum(found) <= 18
    kind = replace(kind, codes=(data.sentiments[:, 0] > 0).astype(np.int32))
    assert explain_controversy(replace(data, segments=(kind,)), "inn", "Value").traced


def test_a_long_list_of_splits_takes_little_more_memory_than_a_short_one(demo):
    def peak(n):
        tracemalloc.start()
        assert len(explain_controversies(demo, n).table) == n
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    short = peak(5)
    assert peak(50) < 1.5 * short < 150 * 2**20
