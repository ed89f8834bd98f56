"""What people pass by mistake, or without noticing."""

import numpy as np
import pandas as pd
import pytest

import abcft_core as ab

FRAME = pd.DataFrame({"user": [1, 1, 2, 2], "item": [7, 8, 7, 9], "Food": [5, 4, 1, 2]})


def test_ids_that_became_floats_are_still_known():
    model = ab.fit(ab.load(FRAME), "baseline")
    table = model.predictions(np.array([2.0, 1.0, 1.5, np.nan]), np.float64(7))
    assert table.equals(model.predictions(["2", "1", "x", "x"], "7"))
    assert model.recommend(1.0)["item"].tolist() == ["9"]


@pytest.mark.parametrize("call", [ab.fit, ab.evaluate])
def test_a_frame_must_be_loaded_first(call):
    with pytest.raises(ab.AbcftError, match=r"ab\.load"):
        call(FRAME)


def test_arguments_of_the_wrong_shape():
    with pytest.raises(ab.AbcftError, match="item: rating"):
        ab.NewUser([7])
    with pytest.raises(ab.AbcftError, match="must be one of"):
        ab.evaluate(ab.load(FRAME), None)


@pytest.mark.parametrize("value", [0, 1, 1.0, "yes"])
def test_a_switch_takes_only_true_or_false(demo, value):
    with pytest.raises(ab.AbcftError, match="true or false"):
        ab.fit(demo, "neighbors", inverse_user_frequency=value)
