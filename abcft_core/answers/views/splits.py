"""Which aspect splits an item's reviewers, and which items are split on an aspect."""

import abcft_core as ab
from abcft_core.answers import headlines, methods, needs
from abcft_core.answers.answer import Answer, Chart, Lead, Table
from abcft_core.answers.parameters import Pick
from abcft_core.answers.subjects import ASPECT, ITEM, how_many, reviews_on
from abcft_core.answers.tables import named, silence
from abcft_core.answers.view import view
from abcft_core.answers.wording import WHISKERS
from abcft_core.answers.work import Work
from abcft_core.charts.controversy import controversy_bars, split_bars
from abcft_core.charts.theme import MOST_BARS
from abcft_core.stats.measures import MIN_OPINIONS

FAINT = f"{WHISKERS} Faint bars rest on fewer than {MIN_OPINIONS} opinions."
RANK_BY = Pick(
    "rank_by",
    "Rank by",
    key="rank_items",
    options={"evidence": "Strength of evidence", "controversy": "Controversy alone (as published)"},
)


@view(
    "What splits its {reviewers}?",
    ITEM,
    term="ConAsp",
    at="controversy?view=item",
    method=methods.CONTROVERSY,
    needs=[needs.ASPECTS],
)
def controversial_aspects(work: Work, item: str) -> Answer:
    scores = ab.controversial_aspects(work.data, item)
    most = named(work.data, scores.head(MOST_BARS))
    labels, silent = most["aspect"].tolist(), silence(work.data)
    reviews = reviews_on(work.data, scores, item=item)
    return Answer(
        headlines.controversial_aspect(work.data, scores),
        scores,
        [
            Chart("controversy", lambda: controversy_bars(most, labels), reviews=reviews),
            Chart("split", lambda: split_bars(most, silent), reviews=reviews),
        ],
        [Table("Scores", scores, hide=["item"], reviews=reviews)],
        caption=FAINT,
    )


@view(
    "Which {items} are split on an aspect?",
    ASPECT,
    RANK_BY,
    how_many("items", "{Items}"),
    term="ConItem",
    at="controversy?view=aspect",
    method=methods.CONTROVERSY,
    needs=[needs.ASPECTS],
)
def controversial_items(work: Work, aspect: str, rank_by: str, n: int) -> Answer:
    scores = ab.controversial_items(work.data, aspect, n, rank_by)
    most = named(work.data, scores.head(MOST_BARS))

    def leads(row: int) -> Lead:
        return Lead("item_reviews", item=scores["item"][row], aspect=aspect)

    chart = Chart("items", lambda: controversy_bars(most, most["item"].tolist()), leads=leads)
    return Answer(
        headlines.controversial_item(work.data, aspect, scores),
        scores,
        [chart] if len(scores) else [],
        [Table("Controversial items", scores, hide=["aspect"], leads=leads)],
        caption=FAINT,
    )
