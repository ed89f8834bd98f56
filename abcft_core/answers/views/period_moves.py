"""The sections of a briefing that set a period against the year before."""

from dataclasses import replace

import numpy as np
import pandas as pd

from abcft_core.answers import methods, needs
from abcft_core.answers.answer import Answer, Chart, Lead, Reviews, Table
from abcft_core.answers.columns import COLUMNS, FORMATS
from abcft_core.answers.periods import PERIOD, briefing_for, section
from abcft_core.answers.subjects import reviews_on
from abcft_core.answers.view import view
from abcft_core.answers.wording import WHISKERS
from abcft_core.answers.work import Work
from abcft_core.charts.briefing import then_and_now
from abcft_core.insights.briefing import sentences
from abcft_core.insights.briefing.summary import Briefing
from abcft_core.insights.briefing.window import BEFORE, USUAL
from abcft_core.insights.tallies import LEVELS, best_measure
from abcft_core.words import listed, percent

_MOST_ROWS = 10
_CAPTION = f"{WHISKERS} The fewer the reviews, the longer they are."


@section("Which aspects moved?", methods.BRIEFING_MOVES, needs.ASPECTS)
def briefing_aspects(work: Work, item: str | None, period: str) -> Answer:
    found = briefing_for(work, period, item)
    measure = LEVELS[best_measure(work.data)]
    frame = _side_by_side(found, "aspect", measure)
    reviews = reviews_on(work.data, frame, item=item, period=found.period)
    table = Table("Aspects in the period", frame, reviews=reviews)
    names = work.data.words.aspect.labels(frame["aspect"])
    parts = _comparison(found, table, names, measure, COLUMNS[measure].label)
    return Answer(_moves_headline(found, "aspect", measure), found, *parts, caption=_CAPTION)


@view(
    "Which {items} moved?",
    PERIOD,
    at="briefing",
    method=methods.BRIEFING_MOVES,
    needs=[needs.DATES, needs.RATING, replace(needs.ITEMS, vital=True)],
)
def briefing_items(work: Work, period: str) -> Answer:
    found = briefing_for(work, period, None)
    every = _side_by_side(found, "item", "mean_rating")
    moved = int((every["tone"] != 0).sum())
    frame = every.head(moved or _MOST_ROWS)
    table = Table(
        "Moves in the period",
        frame,
        whole=lambda: every.drop(columns="tone"),
        leads=lambda row: Lead("briefing", item=frame["item"][row], period=period),
        shown=moved > 0,  # Among many, the largest moves by chance would look like findings.
    )
    names, title = work.data.words.item.labels(frame["item"]), sentences.score_name(found.window)
    parts = _comparison(found, table, names, "mean_rating", title.capitalize())
    return Answer(_moves_headline(found, "item", "mean_rating"), found, *parts)


@section("Which complaints are new or rising?", methods.BRIEFING_COMPLAINTS, needs.ASPECTS)
def briefing_complaints(work: Work, item: str | None, period: str) -> Answer:
    found = briefing_for(work, period, item)
    window, every = found.window, found.complaints
    real = every["status"].isin(sentences.ALARMS)
    frame = every.head(max(_MOST_ROWS, real.sum()))
    if frame.empty:
        none = f"There are no complaints{sentences.where(window, 'at')}."
        return Answer(none if found.reviews else sentences.empty(window), found)
    first, *others = frame.itertuples()
    about, facts = sentences.about(window, first), sentences.against_usual(window, first)
    if real.any():
        said = [f"Complaints about {about} are {first.status}.", f"They are in {facts}."]
        more = [sentences.about(window, row) for row in others[: real.sum() - 1]]
        said += [f"Also rising: {listed(more)}."] if more else []
    else:
        said = ["No complaint is clearly rising.", f"The commonest is about {about}: {facts}."]
    unheard = every[every["status"] == "first seen"].itertuples()
    if names := [sentences.about(window, row) for row in unheard]:
        said.append(f"Not heard in {window.name(USUAL)}, but too few to judge: {listed(names)}.")

    def reviews(row: int) -> Reviews:
        title = frame["theme"][row] if "theme" in frame else ""
        return Reviews(title, item=item, aspect=frame["aspect"][row], rows=found.complainers(row))

    hide = ["reviews_before", "reviews_usual", "p_value", "q_value"]
    hide += [] if any(frame["status"]) else ["status"]
    toned = frame.assign(tone=-real.astype(int))
    table = Table("Complaints", toned, hide, whole=lambda: every, reviews=reviews)
    names = [sentences.about(window, row).strip("“”") for row in frame.itertuples()]
    parts = _comparison(found, table, names, "share", "Share of the reviews with the complaint")
    return Answer(" ".join(said), found, *parts, caption=_CAPTION)


def _side_by_side(found: Briefing, kind: str, measure: str) -> pd.DataFrame:
    """A row per aspect or item, the surest move first, with a column per period and its `tone`."""
    window, tests = found.window, found.moves
    tests = tests[(tests["kind"] == kind) & (tests["rated"] > 0)]
    surest = tests.iloc[np.lexsort((tests["p_value"], tests["moved"] == 0))]
    names = {"subject": kind, "rated": "rated", "moved": "tone"}
    names |= {f"value{end}": f"{measure}{end}" for end in ("", "_low", "_high")}
    frame = surest.drop_duplicates("subject", ignore_index=True)[list(names)].rename(columns=names)
    for key, own in tests.groupby("against", sort=False):
        is_usual = window.spans[str(key)] == window.spans[USUAL]
        column = "usual" if is_usual else "previous" if key == BEFORE else "last_year"
        frame[f"{measure}_{column}"] = frame[kind].map(own.set_index("subject")["earlier"])
    real = tests[tests["moved"] != 0].groupby("subject")
    if changes := {subject: f"Clearly {sentences.change(window, own)}." for subject, own in real}:
        frame["detail"] = frame[kind].map(changes)
    return frame


def _moves_headline(found: Briefing, kind: str, measure: str) -> str:
    window, words = found.window, found.window.data.words
    noun, where = "aspect" if kind == "aspect" else words.item.noun, sentences.where(window, "at")
    if not found.reviews:
        return sentences.empty(window)
    tests = found.moves[found.moves["kind"] == kind]
    if tests["p_value"].isna().all():
        return f"No {noun} has enough ratings{where} to tell whether it moved."
    if not (said := sentences.clearly(window, found.moves, kind)):
        return f"No {noun} clearly moved{where}."
    real = tests[tests["moved"] != 0]
    first = real.iloc[real["p_value"].argmin()]
    name = "It" if real["subject"].nunique() == 1 else getattr(words, kind)(first["subject"])
    write = percent if measure == "popularity" else FORMATS["number"]
    return (
        f"{' '.join(said)} {name} is at {write(first['value'])}, "
        f"against {write(first['earlier'])} in {window.name(first['against'])}."
    )


def _comparison(
    found: Briefing, table: Table, names: list[str], measure: str, title: str
) -> tuple[list[Chart], list[Table]]:
    """The chart of a table that has a `tone`, and the table without what only the chart shows."""
    rows = table.frame.assign(label=names)
    hide = [*table.hide, f"{measure}_low", f"{measure}_high", *rows.columns[rows.isna().all()]]
    chart = Chart(
        table.name.lower().replace(" ", "_"),
        lambda: then_and_now(rows, measure, found.period, title),
        reviews=table.reviews,
        leads=table.leads,
    )
    plain = replace(table, frame=table.frame.drop(columns="tone"), hide=hide)
    return [chart] if len(rows) and table.shown else [], [plain]
