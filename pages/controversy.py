"""Which aspect splits an item's reviewers, and which items are split on an aspect."""

import streamlit as st

import abcft_core as ab
from abcft_core.charts.controversy import controversy_bars, split_bars
from abcft_core.tools import headlines
from abcft_core.tools.measures import MIN_OPINIONS
from pages.shared import navigation, page, pickers, text
from pages.shared.charts import MOST_ROWS, chart
from pages.shared.tables import table

RANKINGS = {"evidence": "Strength of evidence", "controversy": "Controversy alone (as published)"}
FAINT = f"Whiskers are 95% intervals. Faint bars rest on fewer than {MIN_OPINIONS} opinions."


def one_item(data: ab.Dataset) -> None:
    item = pickers.item(data)
    scores = ab.controversial_aspects(data, item)
    text.answer(headlines.controversial_aspect(data, scores))
    most = scores.head(MOST_ROWS)
    labels = most["aspect"].tolist()

    def open_aspect(row: int) -> None:
        navigation.choose(aspect=scores["aspect"][row])

    left, right = st.columns(2)
    with left:
        chart(controversy_bars(most, labels), "controversy", open_aspect)
    with right:
        chart(split_bars(most, labels), "split", open_aspect)
    st.caption(FAINT)
    table(data, scores, "controversial_aspects", hide=["item"], on_click=open_aspect)


def one_aspect(data: ab.Dataset) -> None:
    left, middle, right = st.columns([2, 3, 1])
    with left:
        aspect = pickers.aspect(data)
    rank_by = middle.selectbox("Rank by", list(RANKINGS), format_func=RANKINGS.__getitem__)
    n = right.number_input("Items", 1, 500, 10)
    scores = ab.controversial_items(data, aspect, n, rank_by)
    text.answer(headlines.controversial_item(data, aspect, scores))
    if scores.empty:
        return

    def open_item(row: int) -> None:
        navigation.choose(view="item", item=scores["item"][row], aspect=aspect)

    most = scores.head(MOST_ROWS)
    chart(controversy_bars(most, data.items.labels(most["item"])), "items", open_item)
    st.caption(f"{FAINT} Click a bar to open the item.")
    table(data, scores, "controversial_items", hide=["aspect"], on_click=open_item)


data = page.start("What splits the reviewers?", "Controversy: ConAsp and ConItem")
views = {"item": "Aspects of one item", "aspect": "Items on one aspect"}
with text.explained():
    {"item": one_item, "aspect": one_aspect}[pickers.view(views)](data)
text.method(
    r"""
An opinion is a positive or a negative rating; neutral and missing ratings are left out.
Popularity is $l^+ = n^+ / (n^+ + n^-)$, and controversy is $k = 1 - |l^+ - l^-|$ with
$l^- = 1 - l^+$: 1 for an even split, 0 when all agree.

The interval is the range of $k$ over the 95% Wilson interval of $l^+$. *Strength of evidence*
ranks by its low end, so 20 against 16 comes before 4 against 4. The published order ranks by
$k$ alone.
"""
)
