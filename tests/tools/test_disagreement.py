import math
from itertools import combinations
from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import abcft_core as ab
from abcft_core.tools import disagreement
from tests.tensors import cut, tensors

RANKINGS = ["opposed", "distance"]


@settings(max_examples=150)
@given(tensors(), st.integers(1, 30), st.sampled_from(RANKINGS), st.sampled_from([1, 3, 10**6]))
def test_pairs_equal_those_of_trying_every_pair(t, n, rank_by, most_ties):
    rows = []
    for u, v in combinations(t.users, 2):
        pairs = [(t.s(u, item, "Value"), t.s(v, item, "Value")) for item in t.items]
        distance = math.sqrt(sum((a - b) ** 2 for a, b in pairs))
        opposed, common = sum(a * b < 0 for a, b in pairs), len(t.common(u, v))
        row = (u, v, distance, common, opposed)
        if rank_by == "distance":
            rows.append((-distance, row))
        elif opposed:
            rows.append((-opposed, common, row))
    expected, ties = cut(rows, n)
    # Tiny rounds and calls take eight users down the paths that millions would take.
    tiny = {"_FIRST_ROUND": 2, "_GROWTH": 2, "_STEPS_PER_CALL": 1, "MOST_TIES": most_ties}
    with patch.multiple(disagreement, **tiny):
        table = ab.most_disagreeing_users(t.data, "Value", n, rank_by)
    assert list(table.iloc[:, :5].itertuples(index=False)) == [row[-1] for row in expected]
    assert table.attrs["ties"] == min(ties, most_ties)


@pytest.mark.parametrize("rank_by", RANKINGS)
@pytest.mark.parametrize("shape", [{}, {"equal_activity": True}, {"top_item_share": 0.2}])
def test_pruning_loses_no_pair_in_crowded_data(rank_by, shape):
    data = ab.load(ab.generate(7_000, 1_500, 60, seed=3, **shape).reviews)
    s, seen = np.zeros((2, len(data.users), len(data.items)))
    s[data.user_codes, data.item_codes] = data.sentiments[:, 0]
    seen[data.user_codes, data.item_codes] = 1
    a, b = np.triu_indices(len(s), 1)
    dot, both, n = (s @ s.T)[a, b], (abs(s) @ abs(s).T)[a, b], abs(s).sum(axis=1)
    keys = [(seen @ seen.T)[a, b], dot - both] if rank_by == "opposed" else [2 * dot - n[a] - n[b]]
    best = np.lexsort(keys)[:40]
    table = ab.most_disagreeing_users(data, "Value", 40, rank_by)
    assert list(table.user_a) == list(data.users.decode(a[best]))
    assert list(table.user_b) == list(data.users.decode(b[best]))
    assert table.attrs["ties"] == (keys[-1] <= keys[-1][best[-1]]).sum() - 40


@pytest.mark.parametrize("rank_by", RANKINGS)
def test_billions_of_tied_pairs_are_not_listed(rank_by):
    users = [f"u{k:06}" for k in range(200_000)]
    data = ab.load(pd.DataFrame({"user": users, "item": "x", "Value": [1, 5] * 100_000}))
    table = ab.most_disagreeing_users(data, "Value", 2, rank_by)
    assert table[["user_a", "user_b"]].values.tolist() == [users[:2], [users[0], users[3]]]
    assert table.attrs["ties"] == disagreement.MOST_TIES


def test_a_search_past_the_limit_is_refused(demo):
    tight = patch.multiple(disagreement, MOST_STEPS=10, _STEPS_PER_CALL=10)
    with tight, pytest.raises(ab.AbcftError, match="Filter"):
        ab.most_disagreeing_users(demo, "Value")


def test_known_values(hotels):
    by_distance = ab.most_disagreeing_users(hotels, "Location", 5, "distance")
    assert list(by_distance.distance**2) == pytest.approx([18, 17, 17, 17, 16])
    assert ab.most_disagreeing_users(hotels, "Location").opposed.max() == 2
