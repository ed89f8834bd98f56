import math
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

import abcft_core as ab
from tests.tensors import cut, tensors


@given(tensors(), st.integers(1, 8), st.integers(1, 3))
def test_neighbors_follow_equation_10(t, n, min_common):
    u, rows = t.users[0], []
    for v in t.users[1:]:
        pairs = [(t.s(u, item, "Value"), t.s(v, item, "Value")) for item in t.common(u, v)]
        if len(pairs) >= min_common:
            squared = Fraction(sum((a - b) ** 2 for a, b in pairs), len(pairs) ** 2)
            products = [a * b for a, b in pairs]
            rows.append((squared, -products.count(1), -len(pairs), v, products.count(-1)))
    expected, ties = cut(rows, n)
    table = ab.nearest_neighbors(t.data, u, "Value", n, min_common)
    assert list(table.distance) == pytest.approx([math.sqrt(row[0]) for row in expected])
    got = zip(-table.agreed, -table.common_items, table.user, table.opposed, strict=True)
    assert list(got) == [row[1:] for row in expected]
    assert table.attrs == {"ties": ties, "candidates": len(rows)}


def test_known_values(hotels):
    table = ab.nearest_neighbors(hotels, "guest006531", "Rooms", n=1000)
    assert (len(table), (table.distance == 0).sum()) == (551, 393)
