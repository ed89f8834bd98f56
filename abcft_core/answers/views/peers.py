"""An item against its peers."""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

import abcft_core as ab
from abcft_core.answers import methods, needs
from abcft_core.answers.answer import Answer, Chart, Lead, Reviews, Table
from abcft_core.answers.key_figures import key_figures
from abcft_core.answers.parameters import Options, Pick, Values
from abcft_core.answers.subjects import BY, ITEM, RIVALS, rated_on, reviews_on
from abcft_core.answers.tables import COUNTS, all_but, level_columns, named, two_scales
from abcft_core.answers.view import view
from abcft_core.answers.wording import WHISKERS, worded
from abcft_core.answers.work import Work
from abcft_core.charts import comparisons
from abcft_core.charts.breakdown import most_rated, rivals_heatmap
from abcft_core.data.needs import lacks
from abcft_core.errors import AbcftError
from abcft_core.insights.comparisons import clear_rows, widths
from abcft_core.insights.factors import is_verdict
from abcft_core.insights.tallies import GAPS
from abcft_core.tools.summary import most_reviewed

ALL, CHOSEN, SAME = "All other items", "Chosen rivals", "Same "
"""The values of `peers`. The last is followed by a segment. With one item it is None."""
_MOST_VALUES = 1000


def _peers(work: Work, _: Values) -> Options:
    data = work.data
    if lacks(data, "items"):
        return {}
    names = (each.name for each in data.segments if not is_verdict(each))
    same = {SAME + name: SAME + data.words.segment(name) for name in names}
    return {ALL: worded(data, "All other {items}"), CHOSEN: CHOSEN, **same}


def _segment_values(work: Work, values: Values) -> Options:
    """Those that the item's reviews have, the commonest first."""
    segment = work.data.segment(values["peers"].removeprefix(SAME))
    counts = np.bincount(segment.codes[work.data.item_rows(values["item"])] + 1)[1:]
    codes = np.argsort(-counts, kind="stable")[: min(np.count_nonzero(counts), _MOST_VALUES)]
    return {value: value for value in segment.values.decode(codes).tolist()}


PEERS = (
    Pick(
        "peers",
        "Compare with",
        lambda work, values: (
            CHOSEN if values.get("rivals") else next(iter(_peers(work, values)), None)
        ),
        options=_peers,
    ),
    Pick(
        "value",
        "Which is",
        options=_segment_values,
        placeholder="Its commonest",
        follows=("peers",),
        when=lambda values: str(values["peers"]).startswith(SAME),
    ),
    replace(RIVALS, placeholder="All other {items}", when=lambda values: values["peers"] == CHOSEN),
)


def card_for(
    work: Work, item: str, peers: str | None, value: str | None, rivals: tuple, by: str
) -> ab.Scorecard:
    """The scorecard for the values of `PEERS`."""
    segment = None if peers in (None, ALL, CHOSEN) else str(peers).removeprefix(SAME)
    if segment is not None and segment == peers:
        raise AbcftError(f"peers is {ALL!r}, {CHOSEN!r}, or {SAME!r} and a segment, not {peers!r}.")
    return work(ab.scorecard, item, segment=segment, value=value, rivals=rivals, by=by)


@view(
    "How does it compare?",
    ITEM,
    *PEERS,
    BY,
    at="scorecard?view=peers",
    method=f"{methods.PEERS}\n\n{methods.KEY_FIGURES}",
    needs=[needs.RATING, needs.ITEMS],
)
def scorecard(
    work: Work, item: str, peers: str | None, value: str | None, rivals: tuple, by: str
) -> Answer:
    data, card = work.data, card_for(work, item, peers, value, rivals, by)
    table = card.table
    reviews = reviews_on(work.data, table, item=item, segments=card.segments)
    chart = Chart(
        "scorecard", lambda: comparisons.scorecard_chart(named(data, table), by), reviews=reviews
    )
    charts = [chart] if table[GAPS[by]].notna().any() else []
    tables = [Table("Scorecard", table, ["item", *_details(table, by)], reviews=reviews)]
    caption = f"{WHISKERS} A gap is clear only if it stands out among this many comparisons."
    if len(card.by_rival):
        grid, gaps = _rival_by_rival(data, card)
        charts, tables = [grid, *charts], [*tables, gaps]
        caption = f"The grid has its gap to each rival, with ▲ or ▼ where that is clear. {caption}"
    return Answer(
        card.headline,
        card,
        charts,
        tables,
        [two_scales(data, by)],
        caption,
        key_figures=key_figures(work, item, rivals, tuple(card.segments.items())),
    )


@view(
    "How do they compare side by side?",
    ITEM,
    replace(RIVALS, placeholder="The most reviewed other {items}"),
    BY,
    at="scorecard?view=rivals",
    method=methods.PEERS,
    needs=[needs.RATING, needs.ITEMS],
)
def side_by_side(work: Work, item: str, rivals: tuple, by: str) -> Answer:
    data, busiest = work.data, [id for id in work(most_reviewed, "item", 3).index if id != item][:2]
    found = work(ab.side_by_side, (item, *(rivals or busiest)), by)
    table = found.table

    def reviews(row: int) -> Reviews:
        return Reviews(item=table["item"][row], **rated_on(data, table["aspect"][row]))

    chart = Chart(
        "side_by_side",
        lambda: comparisons.side_by_side_chart(named(data, table), by),
        reviews=reviews,
    )
    tables = [Table("Side by side", table, _details(table, by), reviews=reviews)]
    return Answer(found.headline, found, [chart], tables, [two_scales(data, by)], WHISKERS)


def _rival_by_rival(data: ab.Dataset, card: ab.Scorecard) -> tuple[Chart, Table]:
    """A grid of every gap, and a table of the clear ones. Each leads to that rival alone."""
    every, clear = card.by_rival, clear_rows(card.by_rival).reset_index(drop=True)

    def leads(rows: pd.DataFrame, row: int) -> Lead:
        return Lead("scorecard", item=card.item, peers=CHOSEN, rivals=[rows["rival"][row]])

    cells, hide = most_rated(every), _details(clear, card.by)
    ranges = widths(data, cells["aspect"], card.by)
    chart = Chart(
        "rivals",
        lambda: rivals_heatmap(named(data, cells), card.by, ranges),
        leads=partial(leads, every),
    )
    table = Table(
        "Gaps to single rivals", clear, hide, whole=lambda: every, leads=partial(leads, clear)
    )
    return chart, table


def _details(table: pd.DataFrame, by: str) -> list[str]:
    """The columns that are only for download."""
    gaps = (GAPS[by] + end for end in ("", "_low", "_high"))
    hint = ["hint"] if (table["hint"] != "").any() else []
    shown = ("item", "rival", "aspect", "standing", *COUNTS[by], *level_columns(by))
    return all_but(table, *shown, *gaps, *hint)
