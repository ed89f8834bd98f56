"""An item's fans, and whether liking some aspects predicts liking another."""

lazy import plotly.graph_objects as go

import abcft_core as ab
from abcft_core.answers import headlines, methods, needs
from abcft_core.answers.answer import Answer, Chart, Lead, Table
from abcft_core.answers.parameters import Several
from abcft_core.answers.subjects import ASPECT, ITEM, how_many, reviews_on
from abcft_core.answers.tables import named
from abcft_core.answers.view import view
from abcft_core.answers.work import Work
from abcft_core.charts.shapes import value_bars
from abcft_core.charts.theme import MOST_BARS
from abcft_core.charts.users import accuracy_bars, accuracy_lines
from abcft_core.tools.carry_over import accuracy_table
from abcft_core.tools.positive_users import rated_positive_users
from abcft_core.tools.reviews import rating_columns

COMPARED = Several(
    "aspects", "Aspects compared", (), key="compared", each=ASPECT, placeholder="All aspects"
)


@view(
    "Who are its fans?",
    ITEM,
    COMPARED,
    how_many("fans", "{Users}"),
    term="MPU",
    at="positive_users",
    method=methods.FANS,
    needs=[needs.ASPECTS],
    names_users=True,
)
def most_positive_users(work: Work, item: str, aspects: tuple, n: int) -> Answer:
    data, compared = work.data, aspects or None
    nearest = ab.most_positive_users(data, item, n, compared)
    fans = rated_positive_users(data, item, n, compared)

    def draw() -> go.Figure:
        most = fans.head(MOST_BARS)
        ratings = most[rating_columns(data)].to_numpy()[:, data.aspect_codes(compared)]
        liked = (data.scale.sentiment(ratings) > 0).sum(axis=1)
        return value_bars(named(data, most)["user"], liked, "Aspects liked", "d")

    return Answer(
        headlines.positive_users(data, item, fans),
        nearest,
        [Chart("fans", draw, shown=False)] if len(fans) else [],
        [Table("Most positive users", fans, aspects="rating")],
    )


@view(
    "Does liking carry over between aspects?",
    how_many("top", "Fans per {item} (n)"),
    term="Hypothesis 1",
    at="carry_over",
    method=methods.CARRY_OVER,
    needs=[needs.ASPECTS],
)
def leave_one_aspect_out(work: Work, n: int) -> Answer:
    data, found = work.data, work(ab.leave_one_aspect_out, n)
    table = found.by_aspect
    if headlines.why_untestable(data, found):
        return Answer(headlines.hypothesis(data, found), found)
    reviews = reviews_on(work.data, table)
    chart = Chart(
        "by_aspect", lambda: accuracy_bars(named(data, table.head(MOST_BARS))), reviews=reviews
    )
    tables = [Table("Leave one aspect out", table, reviews=reviews)]
    return Answer(headlines.hypothesis(data, found), found, [chart], tables)


@view(
    "Does it matter how many fans are asked?",
    term="Hypothesis 1",
    at="carry_over",
    method=methods.CARRY_OVER,
    needs=[needs.ASPECTS],
)
def accuracy_by_n(work: Work) -> Answer:
    results = work(ab.accuracy_by_n)
    fewest, *_, most = results.values()
    if untestable := headlines.why_untestable(work.data, fewest):
        return Answer(untestable, results)
    table = accuracy_table(results.values())

    def leads(row: int) -> Lead:
        return Lead("leave_one_aspect_out", n=table["n"][row])

    return Answer(
        f"The top {fewest.n} like the hidden aspect {fewest.accuracy:.1%} of the time, and the top "
        f"{most.n} {most.accuracy:.1%}, against {most.base_rate:.1%} for everyone.",
        results,
        [Chart("by_n", lambda: accuracy_lines(table), leads=leads)],
        [Table("Accuracy by n", table, leads=leads)],
    )
