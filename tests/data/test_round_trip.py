"""Random data sets, written in each layout and format, are read back equal."""

import gzip
import io
import json
from contextlib import suppress
from datetime import datetime
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import abcft_core as ab

ASPECTS = ["Food", "Service", "Décor"]
SAMPLES = sorted(Path(__file__).with_name("samples").rglob("[!.]*.*"))

ids = st.one_of(
    st.sampled_from(["7", "007", "7.0", "NA", "null", "user 1", "=1+1"]),
    st.text('ab1é漢 ,;"\n', min_size=1, max_size=6).map(lambda text: f"k{text}k"),
)
ratings = st.lists(st.none() | st.integers(1, 5), min_size=3, max_size=3).filter(any)
# The first review shows the scale and every aspect.
reviews = st.dictionaries(st.tuples(ids, ids), ratings, max_size=12).map(
    lambda more: more | {("first", "first"): [1, 3, 5]}
)


def wide(reviews):
    rows = [(*pair, *values) for pair, values in reviews.items()]
    return pd.DataFrame(rows, columns=["user", "item", *ASPECTS])


def long(reviews):
    return wide(reviews).melt(["user", "item"], var_name="aspect", value_name="rating").dropna()


def records(reviews, shape):
    for (user, item), values in reviews.items():
        rated = {aspect: v for aspect, v in zip(ASPECTS, values, strict=True) if v}
        yield {"user": user, "item": item, "ratings": shape(rated)}


def slots(rated):
    return [{"name": name, "value": value} for name, value in rated.items()]


def workbook(reviews):
    book = io.BytesIO()
    options = {"options": {"strings_to_formulas": False}}
    with pd.ExcelWriter(book, engine="xlsxwriter", engine_kwargs=options) as writer:
        # Hypothesis needs the same bytes each time, so no writer may stamp the hour.
        writer.book.set_properties({"created": datetime(2024, 1, 1)})
        wide(reviews).to_excel(writer, index=False)
    return book.getvalue()


def recbole(reviews):
    kinds = ["user_id:token", "item_id:token", *(f"{aspect}:float" for aspect in ASPECTS)]
    return wide(reviews).to_csv(sep="\t", index=False, header=kinds)


WRITERS = {
    "wide": lambda r: wide(r).to_csv(index=False),
    "German": lambda r: wide(r).to_csv(sep=";", decimal=",").encode("utf-16"),
    "long": lambda r: gzip.compress(long(r).to_csv(index=False).encode(), mtime=0),
    "Parquet": lambda r: long(r).to_parquet(),
    "Excel": workbook,
    "RecBole": recbole,
    "nested": lambda r: "\n".join(map(json.dumps, records(r, dict))),
    "slots": lambda r: json.dumps(list(records(r, slots))),
}


def sentiments(data):
    frame = data.to_frame()[["user", "item", *ASPECTS]]
    return {(user, item): signs for user, item, *signs in frame.to_numpy().tolist()}


def expected(reviews):
    return {pair: [np.sign((v or 3) - 3) for v in values] for pair, values in reviews.items()}


@pytest.mark.parametrize("layout", WRITERS)
@settings(max_examples=25)
@given(reviews)
def test_each_layout_reads_back_equal(read, layout, reviews):
    assert sentiments(read(WRITERS[layout](reviews))) == expected(reviews)


@given(reviews)
def test_triples_read_back_equal(read, reviews):
    reviews = {(f"u{n}", f"i{n % 3}"): values for n, values in enumerate(reviews.values())}
    lines = [
        ",".join(
            [r["user"], r["item"], *(f"{a}:so:{np.sign(v - 3)}" for a, v in r["ratings"].items())]
        )
        for r in records(reviews, dict)
    ]
    assert sentiments(read("\n".join(lines))) == expected(reviews)


@given(reviews, st.randoms())
def test_row_order_plays_no_part(reviews, random):
    frame = wide(reviews).replace({"user": {"7": "", "NA": "Anonymous", "007": "anonymous"}})
    for rows in (frame, long(reviews)):
        shuffled = rows.iloc[random.sample(range(len(rows)), len(rows))]
        assert ab.load(shuffled).digest == ab.load(rows).digest


@settings(max_examples=300)
@given(st.data())
def test_mangled_bytes_give_a_result_or_a_refusal(read, data):
    written = st.sampled_from(list(WRITERS.values())).map(lambda w: w({("a", "b"): [1, 3, 5]}))
    content = data.draw(st.sampled_from(SAMPLES).map(Path.read_bytes) | written)
    content = content.encode() if isinstance(content, str) else content
    junk = st.binary(max_size=4) | st.text(',;"\n\r{}[]:-.9e', max_size=3).map(str.encode)
    for _ in range(data.draw(st.integers(1, 4))):
        at = data.draw(st.integers(0, len(content)))
        cut = data.draw(st.sampled_from([0, 1, 2, 30, 10_000]))
        content = content[:at] + data.draw(junk) + content[at + cut :]
    with suppress(ab.AbcftError):
        result = read(content)
        report = result.report
        assert report.rows == report.kept + len(report.left_out())
        assert len(result.to_frame()) == report.reviews > 0
