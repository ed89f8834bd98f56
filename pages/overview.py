"""What is in the data, and what stands out."""

import streamlit as st

from abcft_core.charts.controversy import score_heatmap, split_bars
from abcft_core.insights.findings import findings
from abcft_core.tools.measures import MIN_OPINIONS
from abcft_core.tools.summary import aspect_totals, describe, score_grid
from pages.shared import navigation, page, text
from pages.shared.cache import remember
from pages.shared.charts import MOST_ROWS, chart
from pages.shared.tables import table

LEADS_TO = {
    "split": ("controversy", "See the split", "item"),
    "weakest": ("controversy", "See where it divides", "aspect"),
    "best": ("positive_users", "Meet its fans", "users"),
    "fans": ("positive_users", "See the test", "hypothesis"),
}

data = page.start("What do the reviews say?", "Overview")
text.answer(remember(describe, data))

found = remember(findings, data)
if not found:
    text.notice(f"These reviews are too few for findings, which take {MIN_OPINIONS} opinions each.")
for finding, column in zip(found, st.columns(len(found) or 1, border=bool(found)), strict=False):
    with column:
        st.markdown(f"**{finding.title}**")
        text.plain(finding.sentence)
        st.space("stretch")
        target, label, view = LEADS_TO[finding.topic]
        navigation.link(target, label, view=view, item=finding.item, aspect=finding.aspect)

text.heading("The most reviewed items, aspect by aspect")
measure = st.segmented_control(
    "Colour by",
    ["popularity", "controversy"],
    default="popularity",
    required=True,
    format_func=str.capitalize,
    label_visibility="collapsed",
)
grid = remember(score_grid, data)
chart(
    score_heatmap(data, grid, measure),
    "heatmap",
    lambda row: navigation.go("controversy", item=grid["item"][row], aspect=grid["aspect"][row]),
)
st.caption(
    "Popularity is the share of opinions that are positive: orange is below what is usual here, "
    "blue above. Controversy is 1 for an even split. "
    f"Grey cells rest on fewer than {MIN_OPINIONS} opinions. Click a cell to open it."
)

text.heading("Each aspect over all items")
totals = remember(aspect_totals, data)
most = totals.head(MOST_ROWS)
chart(
    split_bars(most, most["aspect"].tolist()),
    "totals",
    lambda row: navigation.go("controversy", view="aspect", aspect=totals["aspect"][row]),
)
table(data, totals, "aspects")
