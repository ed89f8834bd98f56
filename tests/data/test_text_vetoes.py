"""Columns that look like the reviewer's own words and are not, and the other way round."""

import numpy as np
import pandas as pd
import pytest

import abcft_core as ab
from tests.data.sixty import STARS, TEXTS


def test_a_sentence_that_several_people_ticked_is_not_their_text():
    reasons = ["It is too far from where I live"] * 4 + ["No time", "Too dear", "No car", "No wish"]
    frame = pd.DataFrame({"rating": STARS[:8], "Why did you not come more often?": reasons})
    assert ab.load(frame).text_columns == ()


def test_a_column_that_joins_the_texts_does_not_count_them_twice():
    frame = pd.DataFrame(
        {"rating": STARS, "pros": TEXTS, "cons": [f"Noise {k}" for k in range(60)]}
    )
    data = ab.load(frame.assign(review_text=frame["pros"] + " " + frame["cons"]))
    assert [text.name for text in data.text_columns] == ["pros", "cons"]


def test_a_closed_question_is_no_text():
    feedback = np.resize(["Yes, always", "Yes, most of the time"], 60)
    frame = pd.DataFrame({"rating": STARS, "feedback": feedback})
    data = ab.load(frame.assign(title=[f"Stay number {k}" for k in range(60)]))
    assert [text.name for text in data.text_columns] == ["title"]


def test_a_text_that_is_mostly_missing_as_r_writes_it(read):
    said = [
        f"{TEXTS[k]} with all of our friends and family" if k % 4 == 0 else "NA" for k in range(60)
    ]
    data = read(pd.DataFrame({"rating": STARS, "strengths": said}).to_csv(index=False))
    assert sorted(data.texts.drop_null().to_pylist()) == sorted(said[::4])


def test_a_site_s_own_sentence_is_no_text_but_a_review_behind_its_prefix_is():
    position = [f"At the time of writing, they had team {k} to work in here" for k in range(60)]
    said = [f"Trip verified | {TEXTS[k]}, said {k * k}" for k in range(60)]
    data = ab.load(pd.DataFrame({"rating": STARS, "position": position, "inhoud": said}))
    assert [text.name for text in data.text_columns] == ["inhoud"]


@pytest.mark.parametrize("header", ["Your job: Other (please specify)", "Q2_10_TEXT"])
def test_a_choice_that_was_written_in_is_no_review(header):
    jobs = [f"I teach night classes at school number {k}" if k < 8 else "" for k in range(60)]
    data = ab.load(pd.DataFrame({"rating": STARS, header: jobs}))
    assert data.text_columns == ()


def test_suggestions_are_text_though_most_put_a_dash():
    said = np.where(np.arange(180) % 3, "-", np.repeat(TEXTS, 3))
    frame = pd.DataFrame({"rating": np.repeat(STARS, 3), "What should we do better?": said})
    assert len(ab.load(frame).text_columns) == 1


@pytest.mark.parametrize(("more", "is_text"), [("", False), (" And so on." * 20, True)])
def test_a_text_that_holds_the_others_stays_if_it_says_much_more(more, is_text):
    cons = [f"{'No' * (k % 7)} lift to floor {k}" for k in range(60)]
    whole = [f"{a} {b}{more}" for a, b in zip(TEXTS, cons, strict=True)]
    data = ab.load(pd.DataFrame({"pros": TEXTS, "cons": cons, "review": whole}))
    assert ("review" in [text.name for text in data.text_columns]) == is_text
