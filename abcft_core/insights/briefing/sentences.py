"""A briefing in words. Only what is more than chance is said to have moved."""

from typing import Any

import numpy as np
import pandas as pd

from abcft_core.data.dataset import SOURCE
from abcft_core.data.needs import lacks
from abcft_core.data.periods import day_text, is_overdue
from abcft_core.insights.briefing.complaints import NO_THEME
from abcft_core.insights.briefing.moves import RECOMMEND, SCORE, VOLUME
from abcft_core.insights.briefing.window import BEFORE, LAST_YEAR, NOW, USUAL, Window
from abcft_core.stats.measures import MIN_OPINIONS
from abcft_core.stats.thresholds import MIN_IN_PERIOD
from abcft_core.words import counted, either, isolated, listed, percent

DIRECTIONS = {1: "up", -1: "down"}
ALARMS = ("new", "rising")
_MOST_SOURCES = 5


def headline(
    window: Window, periods: pd.DataFrame, moves: pd.DataFrame, complaints: pd.DataFrame
) -> str:
    now = periods.to_dict("index")[NOW]
    if not now["reviews"]:
        return empty(window)
    opening = f"{counted(now['reviews'], 'review')}{where(window)}"
    earlier = [
        f"{periods['mean_rating'][key]:.2f} in {window.name(key)}"
        for key in (BEFORE, LAST_YEAR)
        if key in periods.index and periods["rated"][key]
    ]
    if now["rated"]:
        opening += f", with a {score_name(window)} of {now['mean_rating']:.2f}"
    said = [f"{opening}.", f"It was {listed(earlier)}." if earlier and now["rated"] else ""]
    found = [*_moves(window, moves), *_rises(window, complaints)]
    said += found or [_no_change(window, moves)]
    return " ".join(filter(None, [*said, _ended_sources(window)]))


def empty(window: Window) -> str:
    return f"There are no reviews{where(window)}."


def where(window: Window, preposition: str = "of") -> str:
    item = "" if window.item is None else f" {preposition} {window.data.words.item(window.item)}"
    return f"{item} in {window.period.name}"


def score_name(window: Window) -> str:
    if window.data.overall is not None:
        return "mean rating"
    return "mean aspect rating" if lacks(window.data, "mentions") else "mean sentiment"


def change(window: Window, tests: pd.DataFrame) -> str:
    """Such as "down on November 2024 and the twelve months before", for one subject's tests."""
    parts = (
        f"{word} on {listed([window.name(key) for key in against])}"
        for sign, word in DIRECTIONS.items()
        if len(against := tests["against"][tests["moved"] == sign])
    )
    return ", but ".join(parts)


def clearly(window: Window, moves: pd.DataFrame, kind: str) -> list[str]:
    """Which aspects, or which items, are down and which up; the surest first."""
    real = moves[(moves["kind"] == kind) & (moves["moved"] != 0)].sort_values("p_value")
    real, names = real.drop_duplicates("subject"), getattr(window.data.words, kind)
    return [
        f"{names.listed(own)} {'is' if len(own) == 1 else 'are'} clearly {DIRECTIONS[sign]}."
        for sign in (-1, 1)
        if len(own := real["subject"][real["moved"] == sign])
    ]


def about(window: Window, row: Any) -> str:
    """What a row of complaints is about."""
    if getattr(row, "theme", NO_THEME) == NO_THEME:
        return window.data.words.aspect(row.aspect)
    return f"“{isolated(row.theme)}”"


def against_usual(window: Window, row: Any) -> str:
    usual = percent(row.share_usual) if row.reviews_usual else "none"
    then = "" if pd.isna(row.share_usual) else f", against {usual} in {window.name(USUAL)}"
    which = "with a rating on it" if lacks(window.data, "mentions") else "with text"
    return (
        f"{row.reviews:,} of {counted(row.out_of, 'review')} {which} ({percent(row.share)}){then}"
    )


def cautions(window: Window) -> tuple[str, ...]:
    """Where the set's dates do not cover the period."""
    period, known, said = window.period, window.known, []
    if known.end < period.start or known.start > period.end:
        said.append(f"The reviews run {known}. Choose another period, or add newer reviews.")
    elif known.end < period.end:
        said.append(f"The newest review is of {day_text(known.end)}: the period may be incomplete.")
    if window.spans[USUAL].start.replace(day=28) < known.start <= period.end:
        said.append(f"There is less than a year to compare with, from {day_text(known.start)}.")
    return tuple(said)


def _ended_sources(window: Window) -> str:
    """Sites differ in how they rate, so a forgotten export looks like a change."""
    data = window.data
    if SOURCE not in [each.name for each in data.segments] or data.dates is None:
        return ""
    source, until = data.segment(SOURCE), np.datetime64(min(window.period.end, window.known.end))
    newest = pd.Series(data.dates).groupby(source.codes).max().drop(-1, errors="ignore")
    newest = newest[newest.between(pd.Timestamp(window.spans[USUAL].start), pd.Timestamp(until))]
    overdue = [is_overdue(data.dates[source.codes == code], until) for code in newest.index]
    ended = newest[np.array(overdue, bool)]
    if ended.empty:
        return ""
    names = either([isolated(name) for name in source.values.decode(ended.index[:_MOST_SOURCES])])
    return f"Nothing came from {names} after {day_text(ended.max())}: is an export missing?"


def _moves(window: Window, moves: pd.DataFrame) -> list[str]:
    subjects = {
        SCORE: f"The {score_name(window)}",
        RECOMMEND: "The share who would recommend",
        VOLUME: "The number of reviews",
    }
    said = [
        f"{subject} is clearly {how}."
        for kind, subject in subjects.items()
        if (how := change(window, moves[moves["kind"] == kind]))
    ]
    return [*said, *clearly(window, moves, "aspect"), *clearly(window, moves, "item")]


def _rises(window: Window, complaints: pd.DataFrame) -> list[str]:
    rising = complaints[complaints["status"].isin(ALARMS)]
    names = list(dict.fromkeys(about(window, row) for row in rising.itertuples()))
    return [f"Complaints about {listed(names, 3)} are rising."] if names else []


def _no_change(window: Window, moves: pd.DataFrame) -> str:
    count = len(window.rows[NOW])
    if not any(len(window.rows[key]) for key in window.baselines):
        return "There are no earlier reviews to compare with."
    if count < MIN_IN_PERIOD or moves["p_value"].isna().all():
        return "These are too few reviews to tell a change from chance."
    leaning = moves[(moves["kind"] == SCORE) & moves["verdict"].str.startswith("may be")]
    if len(leaning):  # Alone, as on the Overview, this one would be a real change.
        surest = leaning.iloc[leaning["p_value"].argmin()]
        return (
            f"The {score_name(window)} {surest['verdict']} on {window.name(surest['against'])}, "
            "but among so many comparisons that can be chance."
        )
    few = ", though so few reviews show only a large change" if count < 3 * MIN_OPINIONS else ""
    return f"No rating moved by more than chance{few}."
