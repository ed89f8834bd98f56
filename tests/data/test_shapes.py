"""Where the reviews are in a file, and which rows and tables are none."""

import json

import numpy as np
import pandas as pd
import pytest

import abcft_core as ab
from tests.data.sixty import STARS, TEXTS


def test_rows_without_an_opinion_are_kept_and_named():
    frame = pd.DataFrame({"name": [f"n{k}" for k in range(60)], "rating": STARS, "text": TEXTS})
    frame.loc[:6, "rating"] = frame.loc[4:9, "text"] = None
    data = ab.load(frame)
    assert len(data) == 60
    assert any(each.startswith("3 rows with no rating and no text") for each in data.report.notes)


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


def test_single_quotes_as_weka_writes_them(read):
    rows = [rf"{k},{STARS[k]},'It\'s fine{', really' * (k % 3)}, night {k}'" for k in range(60)]
    data = read("\n".join(["id,rating,text", *rows]))
    assert len(data) == 60
    assert "It's fine, really, night 1" in data.texts.to_pylist()


def test_a_file_whose_longer_texts_all_spill_is_refused(read):
    rows = [f"n{k},{STARS[k]},Fine{', really' * (k % 2)}" for k in range(60)]
    with pytest.raises(ab.AbcftError, match=r"30 rows of 60 have more cells .* line 3"):
        read("\n".join(["user,rating,text", *rows]))


def test_the_status_in_an_answer_s_envelope_is_no_item(read):
    reviews = [
        {"UserId": f"u{k}", "Star": int(STARS[k]), "PublishTime": f"/Date(17{k}0000000000+0800)/"}
        for k in range(6)
    ]
    status = {"Ack": "Success", "Extension": [{"Id": "trace", "ContentType": "", "Value": "7"}]}
    data = read(json.dumps({"Status": status, "Result": {"Comments": reviews}}))
    assert (len(data), len(data.items), str(data.dates.min())) == (6, 1, "2023-11-14")


def test_averages_by_company_and_city_are_no_reviews():
    means = np.round(np.linspace(2, 4.9, 60), 1)
    frame = pd.DataFrame({"company": ["Alba", "Brio"] * 30, "overall": means, "pay": means - 0.3})
    with pytest.raises(ab.AbcftError, match="'overall' is an average"):
        ab.load(frame.assign(total_reviews=np.arange(60) * 37 % 500))


def test_a_column_that_is_there_twice_counts_once(read):
    rows = [f"{k},{k},{k},{max(k, 2)}" for k in STARS]
    data = read("\n".join(["Food,Staff,Food,Staff", *rows]))
    assert data.aspects == ("Food", "Staff", "Staff (2)")


def test_reviews_under_an_unknown_key_or_in_pages_are_all_read(read):
    reviews = [{"rating": int(STARS[k]), "text": TEXTS[k]} for k in range(12)]
    features = [{"type": "Feature", "properties": each} for each in reviews]
    assert len(read(json.dumps({"type": "FeatureCollection", "features": features}))) == 12
    paged = read(json.dumps({"Alba": [reviews[:4], reviews[4:8]], "Brio": [reviews[8:]]}))
    assert paged.reviews_per_item.tolist() == [8, 4]


@pytest.mark.parametrize(("below", "reviews"), [("Fans,12,,,,", 60), ("zoe,4,4,4,4,Fine", 61)])
def test_small_tables_after_the_averages_are_no_reviews(read, below, reviews):
    rows = [f"n{k},{STARS[k]},{STARS[k]},{STARS[k]},{STARS[k]},{TEXTS[k]}" for k in range(60)]
    data = read("\n".join(["user,rating,Food,Staff,Price,text", *rows, "Average,3.33,,,,", below]))
    assert len(data) == reviews


def test_items_beside_a_file_s_own_details_are_no_envelope(read):
    reviews = [{"rating": int(STARS[k]), "text": TEXTS[k]} for k in range(12)]
    items = {"Alba": {"reviews": reviews[:8]}, "Brio": {"reviews": reviews[8:]}}
    assert len(read(json.dumps({"meta": {"pages": 2}, **items})).texts.drop_null()) == 12


def test_averages_beside_a_count_are_a_listing_unless_people_speak():
    means = np.linspace(1, 5, 180).round(2)
    frame = pd.DataFrame({"rating": means, "reviews": np.arange(180) % 37 * 11})
    frame["date"] = pd.date_range("2024-01-01", periods=180)
    texts = [f"{TEXTS[k % 60]}, said {k}" for k in range(180)]
    with pytest.raises(ab.AbcftError, match="items and no reviews"):
        ab.load(frame.assign(listing=np.resize(["Select", "Market"], 180), tagline=texts))
    assert len(ab.load(frame.assign(comment=texts))) == 180


def test_a_review_s_buttons_are_no_reviews(read):
    buttons = [{"id": "like", "text": "Useful", "value": 3}, {"id": "flag", "text": "Report"}]
    reviews = [{"rating": int(STARS[k]), "comment": TEXTS[k], "actions": buttons} for k in range(9)]
    data = read(json.dumps({"reviews": reviews}))
    assert (len(data), data.aspects) == (9, ())
