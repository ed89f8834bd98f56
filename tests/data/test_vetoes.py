"""Columns and rows whose values speak against what their header suggests."""

import json

import numpy as np
import pandas as pd
import pytest

import abcft_core as ab

STARS = np.resize([5, 4, 1, 5, 3, 2], 60)
TEXTS = [f"We stayed for {k} nights and would come again" for k in range(60)]


def test_row_numbers_are_not_the_item():
    users = [f"player{k}" for k in range(60)]
    data = ab.load(pd.DataFrame({"game id": range(60), "username": users, "rating": STARS}))
    assert len(data.items) == 1


def test_a_reviewer_s_own_average_is_no_aspect():
    usual = np.round(STARS * 0.6 + np.linspace(0.7, 1.9, 60), 1)
    assert ab.load(pd.DataFrame({"rating": STARS, "계정의 별점 평균": usual})).aspects == ()


@pytest.mark.parametrize("form", ["Scored {0}.0\n{0}.0", "{0} bintang"])
def test_scores_as_pages_show_them(form):
    scores = [form.format(2 * k) for k in STARS]
    data = ab.load(pd.DataFrame({"rating": scores, "text": TEXTS}))
    assert sorted(data.overall) == sorted(2 * STARS)


def test_rows_without_an_opinion_are_kept_and_named():
    frame = pd.DataFrame({"name": [f"n{k}" for k in range(60)], "rating": STARS, "text": TEXTS})
    frame.loc[:6, "rating"] = frame.loc[4:9, "text"] = None
    data = ab.load(frame)
    assert len(data) == 60
    assert any(each.startswith("3 rows with no rating and no text") for each in data.report.notes)


def test_a_sentence_that_several_people_ticked_is_not_their_text():
    reasons = ["It is too far from where I live"] * 4 + ["No time", "Too dear", "No car", "No wish"]
    frame = pd.DataFrame({"rating": STARS[:8], "Why did you not come more often?": reasons})
    assert ab.load(frame).text_columns == ()


def test_a_sheet_of_answers_is_preferred_to_their_codebook(tmp_path):
    with pd.ExcelWriter(tmp_path / "survey.xlsx", engine="xlsxwriter") as book:
        codes = pd.DataFrame({"No": range(60), "Meaning": "A question", "Kind": "Scale"})
        codes.to_excel(book, sheet_name="Key", index=False)
        answers = pd.DataFrame(dict.fromkeys(("Pay", "Team", "Hours", "Tools"), STARS))
        answers.to_excel(book, sheet_name="2024", index=False)
    assert ab.load(tmp_path / "survey.xlsx").aspects == ("Pay", "Team", "Hours", "Tools")


def test_reviews_listed_in_a_cell_are_rows_and_their_authors_no_aspects(read):
    listed = [{"Username": f"n{k}", "Rating": int(STARS[k]), "Content": TEXTS[k]} for k in range(5)]
    cells = [json.dumps(listed[:3]), repr(listed[3:]), "[]", '[{"Content": "cut sh']
    frame = pd.DataFrame({"Company": ["Alba", "Brio", "Coda", "Dune"], "Reviews": cells})
    data = read(frame.to_csv(index=False))
    table = data.to_table()
    assert data.aspects == ()
    assert table["item"].tolist() == ["Alba"] * 3 + ["Brio"] * 2
    assert table["overall"].tolist() == STARS[:5].tolist()
    assert data.report.left_out()["reason"].tolist() == ["a broken list"]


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


def test_how_long_ago_is_no_segment():
    ago = np.resize(["a month ago", "2 months ago", "a year ago"], 60)
    assert ab.load(pd.DataFrame({"stars": STARS, "Seen": ago, "Text": TEXTS})).segments == ()


def test_a_note_beside_a_row_does_not_cost_the_review(read):
    rows = [f"u{k},Fine,{STARS[k]}," for k in range(60)] * 3
    rows = [f"n{at}{row}" for at, row in enumerate(rows)]
    rows[2] += "ask Kim"
    rows[170] += "refunded"
    rows[5] = "ann,Fine, but dear,4"  # Saved again by a spreadsheet, after its comma shifted it.
    data = read("\n".join(["user,comment,rating,", *rows]))
    assert len(data) == 179
    assert data.report.left_out()["user"].tolist() == ["ann"]
    assert any(
        "2 rows had a cell under no header (first on line 4)" in w for w in data.report.warnings
    )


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


def test_single_quotes_as_weka_writes_them(read):
    rows = [rf"{k},{STARS[k]},'It\'s fine{', really' * (k % 3)}, night {k}'" for k in range(60)]
    data = read("\n".join(["id,rating,text", *rows]))
    assert len(data) == 60
    assert "It's fine, really, night 1" in data.texts.to_pylist()


def test_a_file_whose_longer_texts_all_spill_is_refused(read):
    rows = [f"n{k},{STARS[k]},Fine{', really' * (k % 2)}" for k in range(60)]
    with pytest.raises(ab.AbcftError, match=r"30 rows of 60 have more cells .* line 3"):
        read("\n".join(["user,rating,text", *rows]))


def test_a_picture_of_stars_is_read_by_its_caption():
    html = '<div class="stars_4x"><img alt="Rated {0} out of 5 stars" src="/s-{0}.svg"/></div>'
    data = ab.load(pd.DataFrame({"stars": [*map(html.format, STARS)], "text": TEXTS}))
    assert sorted(data.overall) == sorted(STARS)


def test_titles_that_recur_are_not_the_item():
    titles = [f"Good food at number {k if k % 3 == 1 else k % 4}" for k in range(60)]
    data = ab.load(pd.DataFrame({"title": titles, "text": TEXTS, "rating": STARS}))
    assert (len(data.items), data.report.roles["title"]) == (1, ("title",))


def test_qualtrics_tags_give_way_to_questions_and_a_ticked_choice_is_no_aspect(read):
    head = [
        "Progress,AGREE_1,AGREE_2,GRADE_5",
        "Progress,Please rate these: - Food,Please rate these: - Pace,Which grades? - 5",
        ",".join(f'"{{""ImportId"":""{id}""}}"' for id in ("progress", "QID1_1", "QID1_2", "QID2")),
    ]
    rows = [f"100,{STARS[k]},{STARS[k]},{'5' * (k % 2)}" for k in range(60)]
    assert read("\n".join([*head, *rows])).aspects == ("Food", "Pace")


def test_the_status_in_an_answer_s_envelope_is_no_item(read):
    reviews = [
        {"UserId": f"u{k}", "Star": int(STARS[k]), "PublishTime": f"/Date(17{k}0000000000+0800)/"}
        for k in range(6)
    ]
    status = {"Ack": "Success", "Extension": [{"Id": "trace", "ContentType": "", "Value": "7"}]}
    data = read(json.dumps({"Status": status, "Result": {"Comments": reviews}}))
    assert (len(data), len(data.items), str(data.dates.min())) == (6, 1, "2023-11-14")


def test_whole_stars_called_an_average_are_the_review_s_own():
    data = ab.load(pd.DataFrame({"Average Rating": STARS, "Message": TEXTS}))
    assert sorted(data.overall) == sorted(STARS)


def test_averages_by_company_and_city_are_no_reviews():
    means = np.round(np.linspace(2, 4.9, 60), 1)
    frame = pd.DataFrame({"company": ["Alba", "Brio"] * 30, "overall": means, "pay": means - 0.3})
    with pytest.raises(ab.AbcftError, match="'overall' is an average"):
        ab.load(frame.assign(total_reviews=np.arange(60) * 37 % 500))


def test_a_grid_s_instruction_is_no_part_of_its_aspects_names():
    headers = [f"Say how far you agree with these statements - {part}" for part in ("Pay", "Team")]
    assert ab.load(pd.DataFrame(dict.fromkeys(headers, STARS))).aspects == ("Pay", "Team")


def test_a_text_that_is_mostly_missing_as_r_writes_it(read):
    said = [
        f"{TEXTS[k]} with all of our friends and family" if k % 4 == 0 else "NA" for k in range(60)
    ]
    data = read(pd.DataFrame({"rating": STARS, "strengths": said}).to_csv(index=False))
    assert sorted(data.texts.drop_null().to_pylist()) == sorted(said[::4])


def test_scores_known_only_by_their_place_in_a_list_are_no_aspects():
    columns = ("Rating", "Food", "Staff", "scores/0/score", "scores/1/score")
    assert ab.load(pd.DataFrame(dict.fromkeys(columns, STARS))).aspects == ("Food", "Staff")


def test_a_column_that_is_there_twice_counts_once(read):
    rows = [f"{k},{k},{k},{max(k, 2)}" for k in STARS]
    data = read("\n".join(["Food,Staff,Food,Staff", *rows]))
    assert data.aspects == ("Food", "Staff", "Staff (2)")


def test_a_zero_among_half_stars_is_asked_about():
    frame = pd.DataFrame({"rating": np.resize([5, 4.5, 4, 5, 0.5, 3, 0, 2.5], 60), "text": TEXTS})
    with pytest.raises(ab.AbcftError, match=r"start at 0.* to 0\.5-5 or to 0-5"):
        ab.load(frame)


def test_companies_numbered_from_one_are_items():
    frame = pd.DataFrame({"rating": STARS, "text": TEXTS, "company": np.repeat([1, 2, 3], 20)})
    assert list(ab.load(frame).items) == ["1", "2", "3"]


def test_a_computed_score_beside_a_text_is_no_overall_rating():
    frame = pd.DataFrame({"weighted_vote_score": np.linspace(0.41, 0.93, 60), "review": TEXTS})
    data = ab.load(frame.assign(author_steamid=np.arange(60) * 7 + 76561197971322545))
    assert (data.overall, data.aspects, data.report.roles["user"]) == (
        None,
        (),
        ("author_steamid",),
    )


@pytest.mark.parametrize(("header", "items"), [("anime_id", 3), ("batch_id", 1)])
def test_the_id_of_an_unknown_thing_whose_reviews_stand_together(header, items):
    frame = pd.DataFrame({"score": STARS, "review": TEXTS, "user": [f"n{k}" for k in range(60)]})
    assert len(ab.load(frame.assign(**{header: np.repeat([20, 1535, 407], 20)})).items) == items


def test_reviews_under_an_unknown_key_or_in_pages_are_all_read(read):
    reviews = [{"rating": int(STARS[k]), "text": TEXTS[k]} for k in range(12)]
    features = [{"type": "Feature", "properties": each} for each in reviews]
    assert len(read(json.dumps({"type": "FeatureCollection", "features": features}))) == 12
    paged = read(json.dumps({"Alba": [reviews[:4], reviews[4:8]], "Brio": [reviews[8:]]}))
    assert paged.reviews_per_item.tolist() == [8, 4]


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


@pytest.mark.parametrize(("below", "reviews"), [("Fans,12,,,,", 60), ("zoe,4,4,4,4,Fine", 61)])
def test_small_tables_after_the_averages_are_no_reviews(read, below, reviews):
    rows = [f"n{k},{STARS[k]},{STARS[k]},{STARS[k]},{STARS[k]},{TEXTS[k]}" for k in range(60)]
    data = read("\n".join(["user,rating,Food,Staff,Price,text", *rows, "Average,3.33,,,,", below]))
    assert len(data) == reviews


def test_a_site_s_own_sentence_is_no_text_but_a_review_behind_its_prefix_is():
    position = [f"At the time of writing, they had team {k} to work in here" for k in range(60)]
    said = [f"Trip verified | {TEXTS[k]}, said {k * k}" for k in range(60)]
    data = ab.load(pd.DataFrame({"rating": STARS, "position": position, "inhoud": said}))
    assert [text.name for text in data.text_columns] == ["inhoud"]


def test_items_beside_a_file_s_own_details_are_no_envelope(read):
    reviews = [{"rating": int(STARS[k]), "text": TEXTS[k]} for k in range(12)]
    items = {"Alba": {"reviews": reviews[:8]}, "Brio": {"reviews": reviews[8:]}}
    assert len(read(json.dumps({"meta": {"pages": 2}, **items})).texts.drop_null()) == 12


def test_scores_out_of_100_are_read_from_a_file_that_is_sorted_by_them():
    data = ab.load(pd.DataFrame({"rating": np.sort(20 * STARS), "text": TEXTS}))
    assert sorted(data.overall) == sorted(20 * STARS)


@pytest.mark.parametrize(("rows", "items"), [(slice(None), 20), (np.argsort(STARS), 1)])
def test_many_unknown_things_whose_reviews_stand_together(rows, items):
    whiskies = np.repeat([f"Glen {k}" for k in range(20)], 3)
    frame = pd.DataFrame({"Whisky": whiskies, "Review": TEXTS}).iloc[rows]
    assert len(ab.load(frame).items) == items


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


def test_the_overall_rating_as_shown_is_no_aspect():
    frame = pd.DataFrame({"rating_raw": [f"{k}/5" for k in STARS], "rating": STARS})
    assert ab.load(frame.assign(Food=STARS, Service=STARS)).aspects == ("Food", "Service")


def test_what_the_ratings_are_of_is_the_item():
    rated = dict.fromkeys(("How clean is the gym?", "How do you rate the gym's staff?"), STARS)
    asked = {"Which gym do you use?": np.resize(["North", "South", "East", "West"], 60)}
    assert len(ab.load(pd.DataFrame(asked | rated)).items) == 4


def test_a_link_to_a_profile_is_the_user_and_a_review_s_uid_is_not():
    links = [f"https://example.org/users/{k % 50}" for k in range(60)]
    frame = pd.DataFrame({"review_uid": [f"r{k}" for k in range(60)], "Title_URL": links})
    roles = ab.load(frame.assign(rating=STARS, text=TEXTS)).report.roles
    assert (roles["user"], roles["review"]) == (("Title_URL",), ("review_uid",))


def test_averages_beside_a_count_are_a_listing_unless_people_speak():
    means = np.linspace(1, 5, 180).round(2)
    frame = pd.DataFrame({"rating": means, "reviews": np.arange(180) % 37 * 11})
    frame["date"] = pd.date_range("2024-01-01", periods=180)
    texts = [f"{TEXTS[k % 60]}, said {k}" for k in range(180)]
    with pytest.raises(ab.AbcftError, match="items and no reviews"):
        ab.load(frame.assign(listing=np.resize(["Select", "Market"], 180), tagline=texts))
    assert len(ab.load(frame.assign(comment=texts))) == 180


@pytest.mark.parametrize("header", ["model_score", "Predicted rating", "bertScore"])
def test_what_a_model_made_of_the_text_is_no_rating(header):
    data = ab.load(pd.DataFrame({"Food": STARS, "Service": STARS, "text": TEXTS, header: STARS}))
    assert (data.overall, data.aspects) == (None, ("Food", "Service"))


def test_a_review_s_buttons_are_no_reviews(read):
    buttons = [{"id": "like", "text": "Useful", "value": 3}, {"id": "flag", "text": "Report"}]
    reviews = [{"rating": int(STARS[k]), "comment": TEXTS[k], "actions": buttons} for k in range(9)]
    data = read(json.dumps({"reviews": reviews}))
    assert (len(data), data.aspects) == (9, ())
