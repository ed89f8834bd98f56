"""Items for a user or a newcomer, with the model's reasons and the reviewers' evidence."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
lazy import plotly.graph_objects as go

import abcft_core as ab
from abcft_core.answers import methods, needs
from abcft_core.answers.answer import Answer, Chart, Lead, Table
from abcft_core.answers.headlines import recommending as headlines
from abcft_core.answers.models import ModelSpec, idle_notes, read_spec
from abcft_core.answers.parameters import Options, Pick, Scores, Values
from abcft_core.answers.subjects import ASPECT, ITEM, SEED, USER, how_many, reviews_on
from abcft_core.answers.tables import named
from abcft_core.answers.view import view
from abcft_core.answers.work import Work
from abcft_core.charts.recommend import evidence_bars, reason_bars
from abcft_core.charts.shapes import value_bars
from abcft_core.recommend import Model, NewUser
from abcft_core.recommend.evidence import in_words
from abcft_core.recommend.histories import STAND_IN
from abcft_core.recommend.models.neighbors import AspectNeighbors
from abcft_core.recommend.newcomers import User
from abcft_core.words import isolated

_NO_ASPECTS_GIVEN = (
    "Aspect neighbours cannot serve a newcomer, whose ratings say nothing of the aspects. "
    "Choose another model for your ratings to count."
)


def _is_new(values: Values) -> bool:
    return values["who"] == "new"


STRESS = Scores(
    "stress", "What matters to you?", (), each=ASPECT, limits=lambda _: (0, 1), when=_is_new
)
RATE = Scores(
    "rate",
    "Rate a few {items} you know",
    (),
    each=ITEM,
    limits=lambda data: (data.rating_scale.low, data.rating_scale.high),
    when=_is_new,
)
_ASKING = (
    # The page's tab is this parameter's control.
    Pick(
        "who",
        "For",
        lambda _, values: "new" if {"stress", "rate"} & values.keys() else "user",
        key="view",
        options={"user": "A known {user}", "new": "A newcomer"},
        control=False,
    ),
    replace(USER, when=lambda values: not _is_new(values)),
    STRESS,
    RATE,
    ModelSpec("model", "Model", "auto"),
    Pick(
        "order",
        "Order",
        "score",
        key="rank_picks",
        options={"score": "The model’s own", "rating": "Predicted rating"},
    ),
    how_many("picks", "{Items}", most=50),
    SEED,
)
_ABOUT: dict[str, Any] = {
    "at": "recommend?view=user",
    "method": methods.RECOMMENDING,
    "needs": [needs.RATING, needs.ITEMS],
}


def stand_in(data: ab.Dataset) -> str:
    return STAND_IN if data.overall is None else ""


def _fitted(
    work: Work, who: str, user: str, stress: tuple, rate: tuple, model: str, seed: int, **_: Any
) -> tuple[Model, User]:
    """The model and whom it is asked about. A bad rating is refused before the fitting."""
    newcomer = NewUser(dict(rate), dict(stress))
    newcomer.history(work.data)
    newcomer.weights(work.data)
    name, options = read_spec(model)
    return work.model(ab.fit, name, seed, **options), newcomer if who == "new" else user


def _picks(work: Work, values: Values) -> Options:
    model, user = _fitted(work, **values)
    items = model.recommend(user, values["n"], values["order"])["item"].tolist()
    if not items:
        raise ab.NotEnoughDataError("There is no pick to explain.")
    return dict(zip(items, work.data.words.item.labels(items), strict=True))


EXPLAINED = Pick(
    "item", "Explain", key="explain", options=_picks, follows=tuple(each.key for each in _ASKING)
)


@view("What should they try next?", *_ASKING, **_ABOUT)
def recommend(work: Work, n: int, order: str, **asking: Any) -> Answer:
    model, user = _fitted(work, **asking)
    table = ab.recommend_with_evidence(model, user, n, order)

    def leads(row: int) -> Lead:
        return Lead("aspect_evidence", who=asking["who"], item=table["item"][row])

    def draw() -> go.Figure:
        names = work.data.words.item.labels(table["item"])
        return value_bars(names, table["predicted_rating"], "Predicted rating, in order of rank")

    by_rating = order == "rating" or not model.ranks_by
    # The predicted rating is the score too, unless it was clipped or the list was steered.
    hide = ["score"] if by_rating and np.allclose(table["score"], table["predicted_rating"]) else []
    # The headline already tells of a fallback that every row shares.
    hide += ["fallback"] if table["fallback"].nunique() == 1 else []
    hide += [name for name in ("caution", "below_usual") if not any(table[name])]
    unserved = isinstance(model, AspectNeighbors) and isinstance(user, NewUser)
    notes = [
        stand_in(work.data),
        _NO_ASPECTS_GIVEN if unserved else work.data.words.phrase(model.summary),
        *idle_notes(work.data, asking["model"]),
        headlines.ordering(model, user, table, order),
        headlines.usual(model, user, table, order),
    ]
    return Answer(
        headlines.recommendation(model, user, table),
        table,
        [Chart("picks", draw, shown=False)] if len(table) else [],
        [Table("Recommendations", table, hide, leads=leads)],
        notes,
    )


@view("What did {reviewers} say of it?", *_ASKING, EXPLAINED, **_ABOUT | {"needs": [needs.ASPECTS]})
def aspect_evidence(work: Work, item: str, **asking: Any) -> Answer:
    data, (model, user) = work.data, _fitted(work, **asking)
    table = ab.aspect_evidence(model, user, item)
    reviews = reviews_on(work.data, table, item=item)
    note = (
        "The aspect stressed most is on top. The bars are counts that support or warn; they are "
        "not how the model reached its numbers. Faint ones rest on few opinions."
    )
    return Answer(
        f"{data.words.item(item)}: {' '.join(filter(None, in_words(data, user, table)))}",
        table,
        [Chart("evidence", lambda: evidence_bars(named(data, table)), reviews=reviews)],
        [Table("Evidence", table, shown=False)],
        [stand_in(data)],
        note,
    )


@view("Why does the model predict this rating?", *_ASKING, EXPLAINED, **_ABOUT, names_users=True)
def explain_rating(work: Work, item: str, **asking: Any) -> Answer:
    model, user = _fitted(work, **asking)
    table = model.explain(user, item)
    parts = named(work.data, table)
    start, predicted = parts.iloc[0], table["contribution"].sum()
    return _reasons(
        f"The model predicts {predicted:.2f} for {work.data.words.item(item)}. It starts from "
        f"{start['contribution']:.2f}: {start['reason'].lower()}.",
        table,
        Chart("rating", lambda: reason_bars(parts[1:], "Added to the rating")),
        work.data,
    )


@view("Why does the model rank it here?", *_ASKING, EXPLAINED, **_ABOUT, names_users=True)
def explain_rank(work: Work, item: str, order: str, **asking: Any) -> Answer:
    model, user = _fitted(work, **asking)
    table, name = model.explain_rank(user, item, order), work.data.words.item(item)
    if len(table) < 2 and (order == "rating" or not model.ranks_by):
        return Answer(f"{name} is ranked by its predicted rating alone.", table)
    parts = named(work.data, table)
    strongest = parts["reason"].iloc[table["contribution"].abs().argmax()]
    return _reasons(
        f"{name} has a score of {table['contribution'].sum():.2f}. The largest part of it: "
        f"{isolated(strongest)}.",
        table,
        Chart("rank", lambda: reason_bars(parts, "Added to the score")),
        work.data,
    )


def _reasons(headline: str, table: pd.DataFrame, chart: Chart, data: ab.Dataset) -> Answer:
    tables = [Table(f"Reasons for the {chart.name}", table, shown=False)]
    return Answer(headline, table, [chart], tables, [stand_in(data)])
