"""Columns that look like ratings and are not, and the other way round."""

import json

import numpy as np
import pandas as pd
import pytest

import abcft_core as ab
from tests.data.sixty import STARS, TEXTS


def test_a_reviewer_s_own_average_is_no_aspect():
    usual = np.round(STARS * 0.6 + np.linspace(0.7, 1.9, 60), 1)
    assert ab.load(pd.DataFrame({"rating": STARS, "계정의 별점 평균": usual})).aspects == ()


@pytest.mark.parametrize("form", ["Scored {0}.0\n{0}.0", "{0} bintang"])
def test_scores_as_pages_show_them(form):
    scores = [form.format(2 * k) for k in STARS]
    data = ab.load(pd.DataFrame({"rating": scores, "text": TEXTS}))
    assert sorted(data.overall) == sorted(2 * STARS)


def test_votes_in_words_are_no_grades():
    votes = np.resize([f"{k} people found this review helpful" for k in range(2, 9)], 60)
    assert ab.load(pd.DataFrame({"Helpful rating": votes, "Review": TEXTS})).aspects == ()


def test_a_short_export_with_each_text_twice_and_faces_on_its_grades():
    grades = ["😠 Very dissatisfied", "😐 Neutral", "😀 Very satisfied", "🙂 Satisfied"]
    users = ["Kim N.", "Lee B.", "Max O.", "Noa P."]
    columns = {"reviews_user": users, "rating": grades, "text": TEXTS[:4], "snippet": TEXTS[:4]}
    data = ab.load(pd.DataFrame(columns))
    assert [each.name for each in data.text_columns] == ["text"]
    assert data.to_table().set_index("user")["overall"].to_dict() == dict(
        zip(users, (1, 3, 5, 4), strict=True)
    )


@pytest.mark.parametrize(
    ("question", "is_overall"),
    [
        ("How was your experience with us?", True),
        ("Quality of your experience talking with the speakers and the other guests online", False),
    ],
)
def test_the_experience_of_one_part_is_an_aspect(question, is_overall):
    data = ab.load(pd.DataFrame(dict.fromkeys((question, "Sound", "Slides", "Schedule"), STARS)))
    assert (data.overall is not None, len(data.aspects)) == (is_overall, 4 - is_overall)


def test_a_picture_of_stars_is_read_by_its_caption():
    html = '<div class="stars_4x"><img alt="Rated {0} out of 5 stars" src="/s-{0}.svg"/></div>'
    data = ab.load(pd.DataFrame({"stars": [*map(html.format, STARS)], "text": TEXTS}))
    assert sorted(data.overall) == sorted(STARS)


def test_qualtrics_tags_give_way_to_questions_and_a_ticked_choice_is_no_aspect(read):
    head = [
        "Progress,AGREE_1,AGREE_2,GRADE_5",
        "Progress,Please rate these: - Food,Please rate these: - Pace,Which grades? - 5",
        ",".join(f'"{{""ImportId"":""{id}""}}"' for id in ("progress", "QID1_1", "QID1_2", "QID2")),
    ]
    rows = [f"100,{STARS[k]},{STARS[k]},{'5' * (k % 2)}" for k in range(60)]
    assert read("\n".join([*head, *rows])).aspects == ("Food", "Pace")


def test_whole_stars_called_an_average_are_the_review_s_own():
    data = ab.load(pd.DataFrame({"Average Rating": STARS, "Message": TEXTS}))
    assert sorted(data.overall) == sorted(STARS)


def test_a_grid_s_instruction_is_no_part_of_its_aspects_names():
    headers = [f"Say how far you agree with these statements - {part}" for part in ("Pay", "Team")]
    assert ab.load(pd.DataFrame(dict.fromkeys(headers, STARS))).aspects == ("Pay", "Team")


def test_scores_known_only_by_their_place_in_a_list_are_no_aspects():
    columns = ("Rating", "Food", "Staff", "scores/0/score", "scores/1/score")
    assert ab.load(pd.DataFrame(dict.fromkeys(columns, STARS))).aspects == ("Food", "Staff")


def test_a_zero_among_half_stars_is_asked_about():
    frame = pd.DataFrame({"rating": np.resize([5, 4.5, 4, 5, 0.5, 3, 0, 2.5], 60), "text": TEXTS})
    with pytest.raises(ab.AbcftError, match=r"start at 0.* to 0\.5-5 or to 0-5"):
        ab.load(frame)


def test_a_computed_score_beside_a_text_is_no_overall_rating():
    frame = pd.DataFrame({"weighted_vote_score": np.linspace(0.41, 0.93, 60), "review": TEXTS})
    data = ab.load(frame.assign(author_steamid=np.arange(60) * 7 + 76561197971322545))
    assert (data.overall, data.aspects, data.report.roles["user"]) == (
        None,
        (),
        ("author_steamid",),
    )


def test_a_question_that_is_never_rated_is_no_aspect_and_its_answer_no_text(read):
    def review(k):
        noise = {"question": "Noise", "selected_option": f"Quiet, so that {k} of us could talk"}
        rated = [{"question": each, "rating": int(STARS[k])} for each in ("Food", "Staff")]
        return {"text": TEXTS[k], "questions": np.roll([*rated, noise], k).tolist()}

    data = read(json.dumps([*map(review, range(12))]))
    assert (data.aspects, len(data.text_columns)) == (("Food", "Staff"), 1)


@pytest.mark.parametrize("header", ["star_count", "Rating (number)"])
def test_stars_called_a_number_are_the_rating_and_a_seller_s_share_is_none(header):
    seller = np.repeat(["83%", "80%", "94%"], 20)
    data = ab.load(pd.DataFrame({header: STARS, "text": TEXTS, "Positive Seller Ratings": seller}))
    assert (sorted(data.overall), data.aspects) == (sorted(STARS), ())


def test_a_score_is_preferred_to_its_label():
    labels = np.array(["Poor", "Fair", "Good", "Very good", "Excellent"])[STARS - 1]
    data = ab.load(pd.DataFrame({"ratingText": labels, "score": 2 * STARS, "text": TEXTS}))
    assert sorted(data.overall) == sorted(2 * STARS)


def test_scores_out_of_100_are_read_from_a_file_that_is_sorted_by_them():
    data = ab.load(pd.DataFrame({"rating": np.sort(20 * STARS), "text": TEXTS}))
    assert sorted(data.overall) == sorted(20 * STARS)


@pytest.mark.parametrize(
    ("header", "is_aspect"),
    [
        ("How was the talk? [On the importance of sleep]", True),
        ("How was the talk? [Importance]", False),
        ("How important is each? [A talk on sleep and rest]", False),
    ],
)
def test_importance_is_told_by_the_question_and_not_by_a_title_in_it(header, is_aspect):
    data = ab.load(pd.DataFrame(dict.fromkeys(("Food", "Service", header), STARS)))
    assert len(data.aspects) == 2 + is_aspect


def test_the_overall_rating_as_shown_is_no_aspect():
    frame = pd.DataFrame({"rating_raw": [f"{k}/5" for k in STARS], "rating": STARS})
    assert ab.load(frame.assign(Food=STARS, Service=STARS)).aspects == ("Food", "Service")


@pytest.mark.parametrize("header", ["model_score", "Predicted rating", "bertScore"])
def test_what_a_model_made_of_the_text_is_no_rating(header):
    data = ab.load(pd.DataFrame({"Food": STARS, "Service": STARS, "text": TEXTS, header: STARS}))
    assert (data.overall, data.aspects) == (None, ("Food", "Service"))
