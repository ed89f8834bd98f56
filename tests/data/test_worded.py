"""Answers in words: which are put in order, and which are left out aloud."""

import numpy as np
import pandas as pd
import pytest

import abcft_core as ab
from tests.data.sixty import STARS


def answered(ladder):
    return np.array(ladder.split(", "))[STARS - 1]


@pytest.mark.parametrize(
    "ladder",
    [
        "Not at all clear, Not so clear, Somewhat clear, Very clear, Extremely clear",
        "Not at all safe, Not very safe, Somewhat safe, Very safe, Extremely safe",
        "Tidak puas, Kurang puas, Cukup puas, Puas, Sangat puas",
        "e) Terrible, d) Poor, c) Average, b) Good, a) Excellent",
    ],
)
def test_five_steps_are_one_to_five(ladder):
    data = ab.load(pd.DataFrame({"Overall": answered(ladder)}))
    assert sorted(data.overall) == sorted(STARS)


def test_degrees_of_an_unknown_word_are_left_out_aloud():
    busy = answered("Not at all busy, Not so busy, Somewhat busy, Very busy, Extremely busy")
    seats = answered("Aisle, Window, Middle, Front, Back")
    data = ab.load(pd.DataFrame({"Food": STARS, "Service": STARS, "Crowd": busy, "Seat": seats}))
    assert data.aspects == ("Food", "Service")
    assert any("Not read as ratings: 'Crowd'." in each for each in data.report.warnings)


def test_a_grid_of_unknown_answers_beside_ratings_is_left_out_aloud():
    often = np.array(["", "Never", "Rarely", "Sometimes", "Often", "Always"])
    grid = dict.fromkeys(("Clear", "Kind", "Keen"), often[STARS])
    frame = pd.DataFrame({"Food": STARS, "Service": STARS} | grid)
    data = ab.load(frame)
    assert data.aspects == ("Food", "Service")
    assert any("Not read as ratings: 'Clear', 'Kind' and 'Keen'" in w for w in data.report.warnings)
    assert ab.load(frame, grades=list(often[1:])).aspects == tuple(frame.columns)


@pytest.mark.parametrize("kinds", [("Professional", "Private"), ("Clear", "Rain"), ("Good", "Van")])
def test_one_approving_word_among_other_kinds_is_no_rating(kinds):
    kind = np.resize([kinds[0]] * 6 + [kinds[1]], 30)
    data = ab.load(pd.DataFrame({"Food": STARS[:30], "Service": STARS[:30], "Kind": kind}))
    assert (data.aspects, data.segments[0].name) == (("Food", "Service"), "Kind")
