"""An item against its peers, and what it should fix first."""

import streamlit as st

import abcft_core as ab
from abcft_core.charts.comparisons import priorities_chart, scorecard_chart, side_by_side_chart
from abcft_core.insights.scorecard import MOST_SIDE_BY_SIDE
from abcft_core.tools.summary import most_reviewed
from pages.shared import evidence, history, navigation, page, pickers, reporting, text
from pages.shared.cache import remember
from pages.shared.charts import chart
from pages.shared.tables import table

ALL, RIVALS, SAME = "All other items", "Chosen rivals", "Same "
SHARES = ["peer_popularity", "difference", "difference_low", "difference_high"]
DETAILS = [
    "popularity_low",
    "popularity_high",
    "peer_positive",
    "peer_negative",
    "p_value",
    "q_value",
]


def choose_peers(data: ab.Dataset, item: str) -> ab.Scorecard:
    options = [ALL, *(SAME + segment.name for segment in data.segments), RIVALS]
    current = navigation.chosen("peers")
    left, right = st.columns([2, 3])
    peers = left.selectbox(
        "Compare with",
        options,
        **pickers.following("peers", current if current in options else ALL, ALL),
    )
    with right:
        if peers == RIVALS:
            rivals = pickers.items(data, "rivals", "Rivals", "All other items")
            return remember(ab.scorecard, data, item, rivals=tuple(rivals))
        if peers == ALL:
            return remember(ab.scorecard, data, item)
        segment = data.segment(peers.removeprefix(SAME))
        value = st.selectbox(
            "Value", segment.values[:1000], None, placeholder="The item’s commonest"
        )
        return remember(ab.scorecard, data, item, segment=segment.name, value=value)


def against_peers(data: ab.Dataset, item: str) -> None:
    card = choose_peers(data, item)
    text.answer(card.headline)

    def open_aspect(row: int) -> None:
        evidence.ask(item=item, aspect=card.table["aspect"][row], segments=card.segments)

    if card.table["difference"].notna().any():
        chart(scorecard_chart(card), "scorecard", open_aspect)
    table(
        data, card.table, "scorecard", hide=["item", *DETAILS], percent=SHARES, on_click=open_aspect
    )


def fix_first(data: ab.Dataset, item: str) -> None:
    card = choose_peers(data, item)
    priorities = ab.fix_first(card, remember(ab.aspect_drivers, data))
    text.answer(priorities.headline)

    def open_aspect(row: int) -> None:
        evidence.ask(item=item, aspect=priorities.table["aspect"][row], segments=card.segments)

    if priorities.table["difference"].notna().any():
        chart(priorities_chart(priorities), "priorities", open_aspect)
    hidden = ["item", *DETAILS, "weight_low", "weight_high", "difference_low", "difference_high"]
    table(data, priorities.table, "priorities", hide=hidden, percent=SHARES, on_click=open_aspect)


def side_by_side(data: ab.Dataset, item: str) -> None:
    rivals = pickers.items(data, "rivals", "Rivals", "The most reviewed other items")
    busiest = [id for id in remember(most_reviewed, data, "item", 3).index if id != item][:2]
    result = ab.side_by_side(data, [item, *(rivals or busiest)])
    text.answer(result.headline)

    def open_cell(row: int) -> None:
        evidence.ask(item=result.table["item"][row], aspect=result.table["aspect"][row])

    chart(side_by_side_chart(result), "side_by_side", open_cell)
    table(data, result.table, "side_by_side", hide=DETAILS, percent=SHARES, on_click=open_cell)


whole = page.frame("How does it compare, and what comes first?", "Item scorecard")
data = page.narrow(whole)
view = pickers.view(
    {
        "peers": "Against its peers",
        "fix": "What to fix first",
        "rivals": "Side by side",
        "changes": "What changed",
    }
)
item = pickers.item(data)
with text.explained():
    views = {"peers": against_peers, "fix": fix_first, "rivals": side_by_side}
    views.get(view, history.moves)(data, item)
reporting.buttons(whole, item)
text.method(
    f"""
The difference is the item's popularity less that of the pooled opinions on its peers, which never
include the item itself. *Ahead*, *behind* and *moved* are said only where Fisher's exact test
holds at a 5% false discovery rate. Up to {MOST_SIDE_BY_SIDE} items go side by side.

An aspect's weight is how many points of overall rating go with one more point on it while the
other aspects stay the same, from one regression on all aspects. That is an association, not a
cause: raising an aspect need not raise the overall rating by as much.
"""
)
