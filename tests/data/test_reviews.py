"""Every distinct review is kept, has a stable id, and survives `to_table`."""

import io
import json

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given

import abcft_core as ab
from abcft_core.data.dataset import PER_REVIEW
from tests.data.sixty import TEXTS
from tests.data.test_round_trip import SAMPLES
from tests.tensors import tensors

HEAD = "review_id,user,item,date,rating,text\n"


def test_only_the_same_review_supersedes_a_row(read):
    data = read(
        HEAD + "r1,ann,x,2024-01-05,2,It was too loud\n"
        "r2,ann,x,2024-01-05,5,Another Ann liked it\n"
        "r3,ann,x,2025-01-05,5,Another Ann liked it\n"
        "r1,ann,x,2024-01-05,3,It was a bit loud\n"
        "r4,ann,x,2025-01-05,5,Another Ann liked it\n"
        "r5,,x,2025-01-05,5,Fine by me\nr6,,x,2025-01-05,5,Fine by me\n"
    )
    assert sorted(data.to_table().review_id) == ["r1", "r2", "r4", "r5", "r6"]
    assert data.report.left_out()[["line", "reason"]].to_numpy().tolist() == [
        [2, "superseded by a later version"],
        [4, "superseded by the same review"],
    ]


def test_an_id_that_different_reviews_share_loses_none(read):
    rows = [f"{n % 5},u{n},x,2024-01-{n + 1:02},{n % 5 + 1},Stay number {n}" for n in range(20)]
    assert len(read(HEAD + "\n".join(rows))) == 20


def test_rows_that_differ_only_in_an_unused_column_are_both_kept(read):
    assert len(read("user,zz,Food\nann,a1,5\nann,b2,5\nann,b2,5\n", item=False)) == 2


def test_a_file_joined_to_itself_keeps_its_users():
    frame = pd.DataFrame({"user": "ann", "item": range(30), "Food": np.arange(30) % 5 + 1})
    assert ab.load(pd.concat([frame, frame])).digest == ab.load(frame).digest


def test_a_review_s_id_depends_on_no_other_row(samples):
    frame = pd.read_csv(samples / "trouble/anonymous.csv", dtype=str, keep_default_na=False)
    ids = ab.load(frame).to_table().review_id
    assert ids.is_unique
    assert {*ab.load(frame[::-2]).to_table().review_id} < {*ids}


def assert_reads_back(data):
    table = data.to_table()
    again = ab.load(table)
    assert again.digest == data.digest
    pd.testing.assert_frame_equal(again.to_table(), table)


@given(tensors())
def test_a_table_reads_back_equal(t):
    assert_reads_back(t.data)


@pytest.mark.parametrize(
    "file", [f for f in SAMPLES if f.parent.name != "same"], ids=lambda f: f.name
)
def test_the_table_of_each_sample_reads_back_equal_unless_it_is_refused(file):
    try:
        data = ab.load(file)
    except ab.AbcftError as error:
        assert file.parent.name in ("hard", "trouble"), error
    else:
        assert_reads_back(data)


def test_a_table_keeps_cuts_and_names_that_clash(read):
    text = "who,what,user,date,overall,kind\nann,x,4,1,9,a\nbo,x,2,5,3,b\n"
    roles = {"user": "who", "item": "what", "aspects": ["user", "date"], "segments": ["kind"]}
    assert_reads_back(read(text, **roles, cuts=(2, 4.5), names={"kind": "item"}))


@pytest.mark.parametrize("save", ["to_csv", "to_parquet"])
def test_a_saved_table_reads_back_equal(samples, read, save):
    data = ab.load(samples / "sites/site_a.csv")
    assert read(getattr(data.to_table(), save)(index=False)).digest == data.digest


def test_taking_rows_takes_every_column(samples):
    data = ab.load(samples / "sites/site_a.csv")
    assert all(len(getattr(data, name)) for name in PER_REVIEW[:8])
    keep = np.arange(len(data)) % 3 == 0
    assert data.take(keep).to_table().equals(data.to_table()[keep].reset_index(drop=True))


BIG = [2**63 - 1, 2**63 - 2]


def test_64_bit_ids_beside_a_null_stay_whole(tmp_path):
    table = pa.table({"user": [*BIG, None], "item": ["x"] * 3, "Food": [1, 5, 3]})
    pq.write_table(table, tmp_path / "ids.parquet")
    lines = "\n".join(map(json.dumps, table.to_pylist())).encode()
    for source in (table, pl.from_arrow(table), tmp_path / "ids.parquet", io.BytesIO(lines)):
        assert ab.load(source).users[:2] == sorted(map(str, BIG))


@pytest.mark.parametrize("count", [3, 3_000])
def test_21_digit_ids_in_json_lines_stay_whole(read, count):
    rows = ({"user": 10**20 + n, "item": "x", "Food": n % 5 + 1} for n in range(count))
    data = read("\n".join(map(json.dumps, rows)), scale=(1, 5))
    assert list(data.users) == [str(10**20 + n) for n in range(count)]


def test_periods_in_parquet_are_their_first_days(read):
    months = pd.PeriodIndex(["2024-03", None, "2023-11"], freq="M")
    frame = pd.DataFrame({"user": list("abc"), "item": "x", "date": months, "Food": [1, 3, 5]})
    assert read(frame.to_parquet()).dates.astype(str).tolist() == [
        "2024-03-01",
        "NaT",
        "2023-11-01",
    ]


def scraped_again(times):
    frame = pd.DataFrame({"user": ["Ann", "Bo", "Cy"] * 10, "rating": [5, 4, 1] * 10})
    return pd.concat([frame.assign(text=TEXTS[:30], date="2024-05-20")] * times)


def test_reviews_that_a_scraper_saved_many_times_are_there_once():
    data = ab.load(scraped_again(11))
    assert (len(data), len(data.users)) == (30, 3)


def test_copies_without_a_user_are_kept_aloud():
    data = ab.load(scraped_again(2).drop(columns="user"))
    assert len(data) == 60
    assert any(each.startswith("30 rows without a user, word") for each in data.report.warnings)
