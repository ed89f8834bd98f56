"""Who thinks like a user, which pairs clash, and any two users side by side."""

from dataclasses import replace

import pandas as pd
lazy import plotly.graph_objects as go

import abcft_core as ab
from abcft_core.answers import headlines, methods, needs
from abcft_core.answers.answer import Answer, Chart, Lead, Table
from abcft_core.answers.parameters import Number, Pick
from abcft_core.answers.subjects import ASPECT, USER, how_many
from abcft_core.answers.tables import named
from abcft_core.answers.view import view
from abcft_core.answers.work import Work
from abcft_core.charts.theme import MOST_BARS
from abcft_core.charts.users import overlap_bars
from abcft_core.tools.neighbors import closest_other
from abcft_core.tools.reviews import reviews_of

_NEEDS = [needs.ASPECTS, needs.REPEAT_USERS]
_MOST_COMMON_ITEMS = 50
RANK_BY = Pick(
    "rank_by",
    "Rank by",
    key="rank_pairs",
    options={"opposed": "Opposite opinions", "distance": "Distance over all (as published)"},
)
OTHER = replace(
    USER,
    name="other",
    key="other",
    label="Compared with",
    default=lambda work, values: work(closest_other, values["user"]),
    unlike="user",
    follows=("user",),
)


@view(
    "Who thinks like this {user}?",
    USER,
    ASPECT,
    Number("min_common", "{Items} in common, at least", 1, most=100_000),
    how_many("neighbours", "{Users}"),
    term="NN",
    at="neighbors?view=neighbors",
    method=methods.NEIGHBOURS,
    needs=_NEEDS,
    names_users=True,
)
def nearest_neighbors(work: Work, user: str, aspect: str, min_common: int, n: int) -> Answer:
    data, table = work.data, work(ab.nearest_neighbors, user, aspect, n, min_common)
    most = named(data, table.head(MOST_BARS))

    def leads(row: int) -> Lead:
        return Lead("compare_users", user=user, other=table["user"][row])

    chart = Chart("nearest", lambda: _overlaps(data, most, most["user"].tolist()), leads=leads)
    return Answer(
        headlines.neighbors(data, user, aspect, table),
        table,
        [chart] if len(table) else [],
        [Table("Nearest neighbors", table, leads=leads)],
        caption="Nearest first.",
    )


@view(
    "Which {users} clash?",
    ASPECT,
    RANK_BY,
    how_many("pairs", "Pairs"),
    term="MDU",
    at="neighbors?view=opponents",
    method=methods.OPPONENTS,
    needs=_NEEDS,
    names_users=True,
)
def most_disagreeing_users(work: Work, aspect: str, rank_by: str, n: int) -> Answer:
    data, table = work.data, work(ab.most_disagreeing_users, aspect, n, rank_by)
    most = table.head(MOST_BARS)
    labels = list(map(data.words.user.listed, zip(most["user_a"], most["user_b"], strict=True)))

    def leads(row: int) -> Lead:
        return Lead("compare_users", user=table["user_a"][row], other=table["user_b"][row])

    return Answer(
        headlines.opponents(data, aspect, table, rank_by),
        table,
        [Chart("pairs", lambda: _overlaps(data, most, labels), leads=leads)] if len(table) else [],
        [Table("Disagreeing pairs", table, leads=leads)],
    )


@view(
    "How far do these two agree?",
    USER,
    OTHER,
    Number("p", "Minkowski order p", 2.0, least=1.0, most=20.0, step=1.0),
    term="IBUD, IBUA, ABUD, ABUA and the user weight",
    at="neighbors?view=pair",
    method=methods.PAIR,
    needs=_NEEDS,
    names_users=True,
)
def compare_users(work: Work, user: str, other: str, p: float) -> Answer:
    data, both = work.data, ab.compare_users(work.data, user, other, p)
    headline, weight = headlines.pair(data, user, other, both), f"User weight: {both.weight:.4f}"
    if both.by_item.empty:
        return Answer(headline, both, notes=[f"{weight}."])
    items = both.by_item["item"]

    def their_reviews(items: pd.Series) -> pd.DataFrame:
        return reviews_of(data, [(each, item) for item in items for each in (user, other)])

    most = named(data, both.by_aspect.head(MOST_BARS)).assign(common_items=len(items))
    tables = [
        Table("Agreement where both reviewed", both.by_item),
        Table("Agreement by aspect", both.by_aspect),
        Table(
            "Common reviews",
            their_reviews(items.head(_MOST_COMMON_ITEMS)),
            aspects="rating",
            whole=lambda: their_reviews(items),
        ),
    ]
    cut = f"The reviews shown are those of the first {_MOST_COMMON_ITEMS} in common."
    return Answer(
        headline,
        both,
        [Chart("agreement", lambda: _overlaps(data, most, most["aspect"].tolist()))],
        tables,
        [f"{weight}.", cut if len(items) > _MOST_COMMON_ITEMS else ""],
    )


def _overlaps(data: ab.Dataset, table: pd.DataFrame, labels: list[str]) -> go.Figure:
    return overlap_bars(table, labels, data.words.item.plural)
