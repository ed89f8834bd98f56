"""One user: what they care about, what they wrote, and what to show them."""

import abcft_core as ab
from abcft_core.answers import headlines, methods, needs
from abcft_core.answers.answer import Answer, Chart, Lead, Table
from abcft_core.answers.subjects import ITEM, USER, how_many, reviews_on
from abcft_core.answers.tables import named
from abcft_core.answers.view import view
from abcft_core.answers.work import Work
from abcft_core.charts.shapes import value_bars
from abcft_core.charts.theme import MOST_BARS
from abcft_core.charts.users import emphasis_bars
from abcft_core.tools.summary import most_reviewed
from abcft_core.words import counted


@view(
    "What does this {user} care about?",
    USER,
    term="Emphasis ranking",
    at="user?view=emphasis",
    method=methods.EMPHASIS,
    needs=[needs.ASPECTS, needs.USERS],
    names_users=True,
)
def aspect_emphasis(work: Work, user: str) -> Answer:
    data = work.data
    emphasis, average = ab.aspect_emphasis(data, user), work(ab.average_emphasis)
    table = emphasis.assign(average=average[emphasis["aspect"]].to_numpy())
    reviews = reviews_on(work.data, table, user=user)
    chart = Chart(
        "emphasis",
        lambda: emphasis_bars(named(data, table.head(MOST_BARS)), data.words.user.noun),
        reviews=reviews,
    )
    return Answer(
        headlines.emphasis(data, user, emphasis, average),
        emphasis,
        [chart],
        [Table("Emphasis", table, ["reviews"], reviews=reviews)],
    )


@view(
    "What did they write?",
    USER,
    at="user?view=emphasis",
    method="",
    needs=[needs.USERS],
    names_users=True,
)
def user_reviews(work: Work, user: str) -> Answer:
    words, table = work.data.words, ab.user_reviews(work.data, user)
    return Answer(
        f"{words.user(user)} wrote {counted(len(table), 'review')} of "
        f"{words.item.count(table['item'].nunique())}.",
        table,
        tables=[Table("User reviews", table, ["user"], aspects="rating")],
    )


@view(
    "What of this {item} should they be shown?",
    USER,
    ITEM,
    term="Top aspects",
    at="user?view=aspects",
    method=methods.TOP_ASPECTS,
    needs=[needs.ASPECTS, needs.USERS],
    names_users=True,
)
def top_aspects(work: Work, user: str, item: str) -> Answer:
    data, table = work.data, ab.top_aspects(work.data, user, item)
    most = named(data, table.head(MOST_BARS))
    reviews = reviews_on(work.data, table, item=item)
    chart = Chart(
        "top_aspects",
        lambda: value_bars(most["aspect"], most["score"], "Score (% positive × emphasis)"),
        reviews=reviews,
    )
    tables = [Table("Top aspects", table, reviews=reviews)]
    return Answer(headlines.top_aspect(data, user, item, table), table, [chart], tables)


@view(
    "Who reviews most?",
    how_many("reviewers", "{Users}", 100),
    at="user?view=active",
    method="",
    needs=[needs.USERS],
    names_users=True,
)
def most_active_users(work: Work, n: int) -> Answer:
    data = work.data
    table = work(most_reviewed, "user", n).rename_axis("user").reset_index(name="reviews")
    most, first = named(data, table.head(MOST_BARS)), table.iloc[0]

    def leads(row: int) -> Lead:
        return Lead("aspect_emphasis", user=table["user"][row])

    chart = Chart(
        "active", lambda: value_bars(most["user"], most["reviews"], "Reviews", ",d"), leads=leads
    )
    return Answer(
        f"Of {data.words.user.count(len(data.users))}, nobody wrote more than "
        f"{data.words.user(first['user'])}: {counted(first['reviews'], 'review')}.",
        table,
        [chart],
        [Table("Reviewers", table)],
    )
