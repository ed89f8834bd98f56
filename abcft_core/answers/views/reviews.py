"""The reviews themselves: behind a number, or all of them."""

from typing import Any

import abcft_core as ab
from abcft_core.answers import methods, needs
from abcft_core.answers.answer import Answer, Chart, Table
from abcft_core.answers.parameters import Number
from abcft_core.answers.subjects import ANY_ITEM, ITEM, ITS_ASPECT
from abcft_core.answers.view import view
from abcft_core.answers.work import Work
from abcft_core.charts.overall import side_bars
from abcft_core.data.needs import lacks

PER_SIDE = Number(
    "n",
    "Reviews per side",
    30,
    key="per_side",
    most=3000,
    follows=("item", "aspect", "of", "open"),
    control=False,
)


def behind(data: ab.Dataset, n: int, **query: Any) -> Answer:
    """The first `n` on each side of those that `source_reviews` finds. A download has them all."""
    found = ab.source_reviews(data, n=n, **query)
    hide = [name for name in ("item", "user") if query.get(name)]
    if query.get("overall") or not data.aspects:
        hide.append("rating")  # It would be the overall one again.
    table = Table(
        "Reviews",
        found.table,
        hide=hide,
        aspects="rating",
        whole=lambda: ab.source_reviews(data, n=None, **query).table,
    )
    chart = Chart("sides", lambda: side_bars(found.totals), shown=False)
    return Answer(found.headline, found, [chart], [table], [found.note])


@view(
    "What did its {reviewers} say?",
    ITEM,
    ITS_ASPECT,
    PER_SIDE,
    at="controversy?view=item&detail=reviews",
    method=methods.REVIEWS,
    needs=[needs.ASPECTS],
)
def item_reviews(work: Work, item: str, aspect: str, n: int) -> Answer:
    return behind(work.data, n, item=item, aspect=aspect)


@view(
    "The reviews themselves",
    ANY_ITEM,
    PER_SIDE,
    at="overview?view=reviews",
    method=methods.ALL_REVIEWS,
)
def source_reviews(work: Work, item: str | None, n: int) -> Answer:
    return behind(work.data, n, item=item, overall=not lacks(work.data, "overall"))
