"""Which views a report has, and what it leaves out of their answers."""

from dataclasses import replace

import pandas as pd

from abcft_core.answers.answer import Answer, Table
from abcft_core.answers.catalog import find
from abcft_core.answers.links import Query
from abcft_core.answers.work import Work
from abcft_core.data.dataset import Dataset
from abcft_core.errors import NotEnoughDataError
from abcft_core.insights.briefing.summary import Briefing
from abcft_core.text.masking import masked

_ON_ALL = (
    *("overall_ratings", "complaint_costs", "trend", "aspect_totals", "score_grid", "breakdown"),
    *("explain_controversies", "aspect_drivers", "find_changes", "leave_one_aspect_out"),
    *("item_ratings", "most_active_users"),
)
_ON_ONE = (
    *("overall_ratings", "scorecard", "fix_first", "side_by_side", "rating_trend", "breakdown"),
    *("aspect_drivers", "controversial_aspects"),
    *("explain_controversy", "item_reviews", "item_controversies", "item_changes", "item_trend"),
    *("reviewer_clusters", "cluster_profiles", "check_clusters", "cluster_makeup"),
    "most_positive_users",
)
_WITHOUT_ASPECTS = ("overall_ratings", "source_reviews")
_TEXT_OF_ALL = ("themes", "rising_complaints", "text_agreement")
_TEXT_OF_ONE = ("themes", "what_sides_say", "text_agreement")
BRIEFING: tuple[str, ...] = (
    *("briefing", "briefing_aspects", "briefing_complaints", "briefing_priorities"),
    *("briefing_items", "briefing_reviews"),
)
KEY_VIEWS = {
    *("rising_complaints", "themes", "overall_ratings"),
    *("scorecard", "fix_first", "explain_controversy", "item_changes"),
    *("explain_controversies", "aspect_drivers", "find_changes"),
}
"""Their headlines open the report, if they found something to draw."""
QUOTES = 3
"""Reviews on each side."""
_WRITTEN = ("text", "quote", "quote_2")
_WITHHELD = "It would name reviewers. Ask for a report with their ids."


def briefing_views(found: Briefing) -> list[str]:
    """The sections that a briefing has something for, on its page and in its report alike."""
    names = BRIEFING if found.reviews else BRIEFING[:1]
    names = tuple(name for name in names if found.item is None or name != "briefing_items")
    return [name for name in names if find(name).suits(found.window.data)]


def usual_views(data: Dataset, on_item: bool, query: Query, reviewer_ids: bool) -> list[str]:
    names = [*([] if data.aspects else _WITHOUT_ASPECTS), *(_ON_ONE if on_item else _ON_ALL)]
    on_text = _TEXT_OF_ONE if on_item else _TEXT_OF_ALL
    names = [*(name for name in on_text if find(name).suits(data)), *names]
    unwanted = {name for name in names if find(name).names_users and not reviewer_ids}
    if not query.get("rivals"):
        unwanted.add("side_by_side")
    if on_item and data.aspects and len(data.items) > 1:
        unwanted.add("overall_ratings")  # A scorecard opens on the same figures.
    if not data.text_columns:
        unwanted |= {"item_reviews", "source_reviews"}
    return [name for name in dict.fromkeys(names) if name not in unwanted]


def for_others(answer: Answer, reviewer_ids: bool) -> Answer:
    """An answer as it may be passed on."""
    names_users = find(answer.asked.view).names_users
    if (names_users or "user" in answer.asked.query) and not reviewer_ids:
        raise NotEnoughDataError(_WITHHELD)
    answer = answer if names_users else _as_quotes(answer, reviewer_ids)
    return replace(answer, tables=list(map(_without_contacts, answer.tables)))


def examples(work: Work, splits: Answer) -> list[Answer]:
    """For each thing that some splits follow, the groups of the clearest of them."""
    firsts = {each.follows: each for each in reversed(splits.result.explanations) if each.traced}
    found = (
        find("explain_controversy").read(work, {"item": [each.item], "aspect": [each.aspect]})
        for each in splits.result.explanations
        if each in firsts.values()
    )
    return [replace(each, charts=each.charts[1:], tables=(), notes=()) for each in found]


def _as_quotes(answer: Answer, reviewer_ids: bool) -> Answer:
    """Only the reviews shown, and no segments: a country and a date can tell who wrote one."""
    wanted = ["item", "sentiment", "rating", "overall", "date", "blamed", "text"]
    wanted = ["user", *wanted] if reviewer_ids else wanted
    tables = [
        replace(each, name="Quotes", frame=each.frame.filter(wanted), whole=None)
        for each in answer.tables
        if each.aspects == "rating"
    ]
    return replace(answer, tables=tables) if tables else answer


def _without_contacts(table: Table) -> Table:
    """With e-mail addresses and phone numbers masked in all that reviewers wrote."""

    def hidden(frame: pd.DataFrame) -> pd.DataFrame:
        written = (name for name in _WRITTEN if name in frame and frame[name].dtype.kind == "O")
        return frame.assign(**{name: frame[name].map(masked, "ignore") for name in written})

    whole = table.whole
    return replace(table, frame=hidden(table.frame), whole=whole and (lambda: hidden(whole())))
