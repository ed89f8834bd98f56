from dataclasses import replace
from unittest.mock import patch

import numpy as np
import pandas as pd

import abcft_core as ab
from abcft_core.insights.harshness import reviewer_generosity


def whole_table_results(data):
    data = replace(data)
    kept = ab.Filters(min_user_reviews=4, min_item_reviews=40).apply(data)
    return kept.digest, reviewer_generosity(data), ab.find_changes(data), ab.average_emphasis(data)


def test_the_size_of_a_block_changes_no_result(demo):
    digest, generosity, changes, emphasis = whole_table_results(demo)
    with patch("abcft_core.data.blocks._ROWS", 300):
        again = whole_table_results(demo)
    assert again[0] == digest != demo.digest
    np.testing.assert_array_equal(again[1], generosity)
    pd.testing.assert_frame_equal(again[2].table, changes.table)
    pd.testing.assert_series_equal(again[3], emphasis)
