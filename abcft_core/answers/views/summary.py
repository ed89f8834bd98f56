"""What is in the data, and what stands out."""

import numpy as np
import pandas as pd

import abcft_core as ab
from abcft_core.answers import methods, needs
from abcft_core.answers.answer import Answer, Chart, Lead, Reviews, Table
from abcft_core.answers.key_figures import key_figures
from abcft_core.answers.parameters import Pick
from abcft_core.answers.subjects import ANY_ITEM, reviews_on
from abcft_core.answers.tables import named, silence
from abcft_core.answers.view import view
from abcft_core.answers.work import Work
from abcft_core.charts.controversy import score_heatmap, split_bars
from abcft_core.charts.overall import item_means, rating_bars
from abcft_core.charts.theme import MOST_BARS
from abcft_core.insights import tallies
from abcft_core.stats.measures import MIN_OPINIONS
from abcft_core.tools import overall, summary
from abcft_core.tools.controversy import score_columns
from abcft_core.words import counted, percent, positive_share

_LEADS_TO = {
    "fix": "complaint_costs",
    "split": "explain_controversy",
    "weakest": "controversial_items",
    "best": "scorecard",
}
_COLOURS = {
    "popularity": "Each cell has its % positive: orange is below the usual, blue above.",
    "controversy": "Controversy is 1 for an even split and 0 when all agree.",
}
MEASURE = Pick(
    "measure", "Colour by", options={"popularity": "% positive", "controversy": "Controversy"}
)


@view("What is in the data?", at="overview?view=glance", method=methods.KEY_FIGURES)
def at_a_glance(work: Work) -> Answer:
    figures = key_figures(work)
    frame = pd.DataFrame(
        [(each.label, each.value, each.detail) for each in figures],
        columns=["figure", "amount", "detail"],
    )
    tables = [Table("Key figures", frame, shown=False)]
    return Answer(work(summary.describe), figures, tables=tables, key_figures=figures)


@view("What stands out?", at="overview?view=glance", method=methods.FINDINGS, needs=[needs.ASPECTS])
def findings(work: Work) -> Answer:
    found = work(ab.findings)
    frame = pd.DataFrame([(f.title, f.sentence) for f in found], columns=["finding", "sentence"])

    def leads(row: int) -> Lead:
        subjects = {"item": found[row].item, "aspect": found[row].aspect}
        subjects = {} if found[row].topic == "fix" else subjects
        return Lead(_LEADS_TO[found[row].topic], **{k: v for k, v in subjects.items() if v})

    headline = f"These reviews are too few for findings, which take {MIN_OPINIONS} opinions each."
    if found:
        headline = (
            f"{counted(len(found), 'finding')} {'stands' if len(found) == 1 else 'stand'} out."
        )
    return Answer(headline, found, tables=[Table("Findings", frame, leads=leads)])


@view(
    "The most reviewed {items}, aspect by aspect",
    MEASURE,
    term="Popularity and controversy",
    at="overview?view=glance",
    method=methods.OPINIONS,
    needs=[needs.ASPECTS, needs.ITEMS],
)
def score_grid(work: Work, measure: str) -> Answer:
    data, grid = work.data, work(summary.score_grid)

    def reviews(row: int) -> Reviews:
        return Reviews(item=grid["item"][row], aspect=grid["aspect"][row])

    def all_rated() -> pd.DataFrame:
        rated = np.nonzero(data.counts.positive + data.counts.negative + data.counts.neutral)
        return pd.DataFrame(score_columns(data, *rated))

    return Answer(
        _least_liked(data, grid),
        grid,
        [Chart("heatmap", lambda: score_heatmap(named(data, grid), measure), reviews=reviews)],
        [Table("Scores", grid, shown=False, whole=all_rated)],
        caption=f"{_COLOURS[measure]} Grey cells rest on fewer than {MIN_OPINIONS} opinions.",
    )


@view(
    "How is each aspect rated?",
    at="overview?view=glance",
    method=methods.OPINIONS,
    needs=[needs.ASPECTS],
)
def aspect_totals(work: Work) -> Answer:
    totals = work(_with_means)
    positive, negative = totals["positive"].sum(), totals["negative"].sum()
    most = named(work.data, totals.head(MOST_BARS))
    reviews = reviews_on(work.data, totals)
    return Answer(
        f"Of {counted(positive + negative, 'opinion')}, {positive:,} are positive and "
        f"{negative:,} negative.",
        totals,
        [Chart("totals", lambda: split_bars(most, silence(work.data)), reviews=reviews)],
        [Table("Aspects", totals, reviews=reviews)],
    )


@view(
    "How are the overall ratings spread?",
    ANY_ITEM,
    at="overview?view=ratings",
    method=f"{methods.OVERALL}\n\n{methods.KEY_FIGURES}",
    needs=[needs.OVERALL],
)
def overall_ratings(work: Work, item: str | None) -> Answer:
    data, counts = work.data, work(overall.overall_counts, item)
    commonest = counts.iloc[counts["reviews"].argmax()]

    def reviews(row: int) -> Reviews:
        rating = counts["overall"][row]
        return Reviews(
            f"Overall rating {rating:.4g}",
            item=item,
            rows=overall.rows_rated(data, rating),
            overall=True,
        )

    whose, usual = "", ""
    if item is not None and len(data.items) > 1:
        mean = work(overall.overall_counts, None).attrs["mean"]
        whose = f" of {data.words.item(item)}"
        usual = f", against {mean:.2f} over all {data.words.item.plural}"
    return Answer(
        f"The mean overall rating{whose} is {counts.attrs['mean']:.2f} on a scale of "
        f"{data.overall_scale}, from {counted(counts['reviews'].sum(), 'review')}{usual}. The "
        f"commonest is {commonest['overall']:.4g}, in {percent(commonest['share'])} of them.",
        counts,
        [Chart("overall", lambda: rating_bars(counts), reviews=reviews)],
        [Table("Overall ratings", counts, shown=False)],
        key_figures=key_figures(work, item),
    )


@view(
    "How is each {item} rated?",
    at="overview?view=ratings",
    method=methods.OVERALL,
    needs=[needs.ITEMS],
)
def item_ratings(work: Work) -> Answer:
    data, table = work.data, work.large(overall.by_item)
    most = named(data, table.head(MOST_BARS))

    def reviews(row: int) -> Reviews:
        return Reviews(item=table["item"][row], overall="rated" in table)

    chart = Chart("items", lambda: item_means(most), reviews=reviews)
    hide = ["rated"] if "rated" in table and table["rated"].equals(table["reviews"]) else []
    return Answer(
        _best_rated(work, table),
        table,
        [chart],
        [Table("Items", table, hide, reviews=reviews)],
        caption="The most reviewed come first.",
    )


def _with_means(data: ab.Dataset) -> pd.DataFrame:
    table = summary.aspect_totals(data)
    if tallies.best_measure(data) != tallies.MEAN:
        return table
    ratings = [tallies.rating_of(data, aspect) for aspect in table["aspect"]]
    return table.assign(mean_rating=tallies.totals(data, ratings)[0].value(tallies.MEAN))


def _least_liked(data: ab.Dataset, grid: pd.DataFrame) -> str:
    solid = grid[grid["positive"] + grid["negative"] >= MIN_OPINIONS]
    if solid.empty:
        return f"No cell here has {MIN_OPINIONS} opinions, so read each with care."
    low = solid.iloc[solid["popularity"].argmin()]
    return (
        f"The least liked here is {data.words.subject(low['item'], low['aspect'])}: "
        f"{positive_share(low['positive'], low['negative'])}."
    )


def _best_rated(work: Work, table: pd.DataFrame) -> str:
    """Whether they differ at all is the verdict of the lowest one's own rank."""
    data = work.data
    name, first = data.words.item, table.iloc[0]
    solid = table[table["rated"] >= MIN_OPINIONS] if "rated" in table else table[:0]
    if len(solid) < 2:
        return f"{name(first['item'])} has the most reviews: {first['reviews']:,} of {len(data):,}."
    best, worst = (
        solid.iloc[at]
        for at in (solid["mean_rating_low"].argmax(), solid["mean_rating_high"].argmin())
    )
    among = f"Of the {name.count(len(solid))} with {MIN_OPINIONS} ratings or more"
    rank = work(ab.overall_rating, worst["item"]).rank
    if not (rank and rank.above) or best["item"] == worst["item"]:
        return f"{among}, none stands out as surely rated high or low."
    return (
        f"{among}, {name(best['item'])} is most surely rated high ({best['mean_rating']:.2f} from "
        f"{best['rated']:,}) and {name(worst['item'])} low ({worst['mean_rating']:.2f} from "
        f"{worst['rated']:,})."
    )
