"""Columns that look like the item, the user or a segment and are not, and the other way round."""

import numpy as np
import pandas as pd
import pytest

import abcft_core as ab
from tests.data.sixty import STARS, TEXTS


def test_row_numbers_are_not_the_item():
    users = [f"player{k}" for k in range(60)]
    data = ab.load(pd.DataFrame({"game id": range(60), "username": users, "rating": STARS}))
    assert len(data.items) == 1


def test_how_long_ago_is_no_segment():
    ago = np.resize(["a month ago", "2 months ago", "a year ago"], 60)
    assert ab.load(pd.DataFrame({"stars": STARS, "Seen": ago, "Text": TEXTS})).segments == ()


def test_titles_that_recur_are_not_the_item():
    titles = [f"Good food at number {k if k % 3 == 1 else k % 4}" for k in range(60)]
    data = ab.load(pd.DataFrame({"title": titles, "text": TEXTS, "rating": STARS}))
    assert (len(data.items), data.report.roles["title"]) == (1, ("title",))


def test_companies_numbered_from_one_are_items():
    frame = pd.DataFrame({"rating": STARS, "text": TEXTS, "company": np.repeat([1, 2, 3], 20)})
    assert list(ab.load(frame).items) == ["1", "2", "3"]


@pytest.mark.parametrize(("header", "items"), [("anime_id", 3), ("batch_id", 1)])
def test_the_id_of_an_unknown_thing_whose_reviews_stand_together(header, items):
    frame = pd.DataFrame({"score": STARS, "review": TEXTS, "user": [f"n{k}" for k in range(60)]})
    assert len(ab.load(frame.assign(**{header: np.repeat([20, 1535, 407], 20)})).items) == items


@pytest.mark.parametrize(("rows", "items"), [(slice(None), 20), (np.argsort(STARS), 1)])
def test_many_unknown_things_whose_reviews_stand_together(rows, items):
    whiskies = np.repeat([f"Glen {k}" for k in range(20)], 3)
    frame = pd.DataFrame({"Whisky": whiskies, "Review": TEXTS}).iloc[rows]
    assert len(ab.load(frame).items) == items


def test_what_the_ratings_are_of_is_the_item():
    rated = dict.fromkeys(("How clean is the gym?", "How do you rate the gym's staff?"), STARS)
    asked = {"Which gym do you use?": np.resize(["North", "South", "East", "West"], 60)}
    assert len(ab.load(pd.DataFrame(asked | rated)).items) == 4


def test_a_link_to_a_profile_is_the_user_and_a_review_s_uid_is_not():
    links = [f"https://example.org/users/{k % 50}" for k in range(60)]
    frame = pd.DataFrame({"review_uid": [f"r{k}" for k in range(60)], "Title_URL": links})
    roles = ab.load(frame.assign(rating=STARS, text=TEXTS)).report.roles
    assert (roles["user"], roles["review"]) == (("Title_URL",), ("review_uid",))
