"""What to fix first, and what goes with the overall rating."""

from dataclasses import replace

import pandas as pd

import abcft_core as ab
from abcft_core.answers import methods, needs
from abcft_core.answers.answer import Answer, Chart, Lead, Table
from abcft_core.answers.parameters import Pick
from abcft_core.answers.subjects import ITEM, reviews_on
from abcft_core.answers.tables import all_but, level_columns, named
from abcft_core.answers.view import view
from abcft_core.answers.views.peers import PEERS, card_for
from abcft_core.answers.wording import WHISKERS
from abcft_core.answers.work import Work
from abcft_core.charts import comparisons
from abcft_core.insights.costs import Costs
from abcft_core.insights.scorecard_words import against_peers
from abcft_core.insights.tallies import POPULARITY, best_measure

RANK_BY = Pick(
    "rank_by",
    "Rank by",
    key="rank_fix",
    options={"cost": "What complaints cost", "gap": "The gap to the peers"},
    when=lambda values: values["peers"] is not None,
)
_NEEDS = [needs.ASPECTS, needs.OVERALL]
_ORDER = f"{WHISKERS} Where two overlap much, their order could be the other way round."
_COSTS = ("aspect", "theme", "complaints", "complaint_share", "penalty", "cost")
_STANDS = {
    "ahead": "is still ahead of",
    "may be ahead": "may still be ahead of",
    "level": "does not clearly differ from",
    "may be behind": "may be behind",
    "behind": "is behind",
}
_MOST_THEMES = 10


@view("What do complaints cost?", at="overview?view=drivers", method=methods.COSTS, needs=_NEEDS)
def complaint_costs(work: Work) -> Answer:
    return priced(work.data, work(ab.complaint_costs), {})


@view(
    "What should be fixed first?",
    ITEM,
    *PEERS,
    RANK_BY,
    at="scorecard?view=fix",
    method=methods.PRIORITIES,
    needs=_NEEDS,
)
def fix_first(
    work: Work, item: str, peers: str | None, value: str | None, rivals: tuple, rank_by: str
) -> Answer:
    if rank_by == "gap":
        return _by_gap(work, card_for(work, item, peers, value, rivals, POPULARITY))
    if peers is None:
        return priced(work.data, work(ab.complaint_costs, item), {})
    card = card_for(work, item, peers, value, rivals, best_measure(work.data))
    found = work(ab.complaint_costs, item, segments=tuple(card.segments.items()))
    table = found.table.merge(card.table, "left", "aspect")
    headline = " ".join([found.headline, *_beside_peers(card, found.first, table)])
    found = replace(found, table=table, headline=headline)
    return priced(work.data, found, card.segments, "standing", *level_columns(card.by))


@view(
    "What goes with the overall rating?",
    at="overview?view=drivers",
    method=methods.DRIVERS,
    needs=_NEEDS,
)
def aspect_drivers(work: Work) -> Answer:
    found = work(ab.aspect_drivers)
    table = found.table
    reviews = reviews_on(work.data, table)
    chart = Chart(
        "drivers", lambda: comparisons.drivers_chart(named(work.data, table)), reviews=reviews
    )
    tables = [Table("Drivers", table, ["q_value"], reviews=reviews)]
    return Answer(found.headline, found, [chart], tables, found.notes, WHISKERS)


def priced(
    data: ab.Dataset,
    found: Costs,
    segments: dict[str, str],
    *more: str,
    period: ab.Period | None = None,
) -> Answer:
    """The answer for costs that were counted in these `segments` and this `period`."""
    table, themes = found.table, found.themes.head(_MOST_THEMES)

    reviews = reviews_on(data, table, item=found.item, segments=segments, period=period)

    def leads(row: int) -> Lead:
        own = {name: themes[name][row] for name in ("aspect", "theme")}
        return Lead("browse_reviews", item=found.item, sentiment="negative", **own)

    tables = [Table("Priorities", table, all_but(table, *_COSTS, *more), reviews=reviews)]
    if len(themes):
        hide = all_but(themes, *_COSTS)
        tables += [Table("Costs by theme", themes, hide, whole=lambda: found.themes, leads=leads)]
    if table["cost"].isna().all():
        return Answer(found.headline, found, tables=tables)
    chart = Chart("costs", lambda: comparisons.costs_chart(named(data, table)), reviews=reviews)
    note = "A cost is an association: mending a complaint need not win all of it back."
    return Answer(found.headline, found, [chart], tables, [note], _ORDER)


def _beside_peers(card: ab.Scorecard, first: str | None, table: pd.DataFrame) -> list[str]:
    """Whether the peers do better on the first aspect, and where else they clearly do."""
    names, row, sentences = card.words.aspect, table.iloc[0], []
    peers = f"{card.peers} together" if len(card.by_rival) else card.peers
    if first and (verb := _STANDS.get(row["hint"] or row["standing"])):
        sentences.append(f"On {names(first)} it {verb} {peers}: {against_peers(row, card.by)}.")
    if first and len(duels := card.by_rival) and row["standing"] != "behind":
        better = duels["rival"][(duels["aspect"] == first) & (duels["standing"] == "behind")]
        sentences += (
            [f"But it is behind {card.words.item.listed(better)} there."] if len(better) else []
        )
    behind = table["aspect"][(table["standing"] == "behind") & (table["aspect"] != first)]
    if len(behind):
        sentences.append(f"It lags {'' if sentences else f'{peers} '}on {names.listed(behind)}.")
    return sentences


def _by_gap(work: Work, card: ab.Scorecard) -> Answer:
    drivers = work(ab.aspect_drivers)
    found = ab.fix_first(card, drivers)
    table = found.table
    reviews = reviews_on(work.data, table, item=card.item, segments=card.segments)
    shown = ("aspect", "action", "priority", "priority_low", "priority_high", "weight")
    hide = all_but(table, *shown, *level_columns(POPULARITY), "difference")
    tables = [Table("Priorities", table, hide, reviews=reviews)]
    if table["difference"].isna().all():
        return Answer(found.headline, found, tables=tables)
    chart = Chart(
        "priorities", lambda: comparisons.priorities_chart(named(work.data, table)), reviews=reviews
    )
    return Answer(found.headline, found, [chart], tables, drivers.notes, _ORDER)
