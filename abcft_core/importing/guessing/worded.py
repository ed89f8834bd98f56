"""Answers in words that are no known grades."""

import re

import numpy as np

from abcft_core.importing import words
from abcft_core.importing.cells import read_cell
from abcft_core.importing.grades import is_graded
from abcft_core.importing.guessing.columns import Column
from abcft_core.importing.guessing.roles import Roles
from abcft_core.importing.questions import Question
from abcft_core.words import quoted

_MOST_ANSWERS = 11


def answers(column: Column) -> frozenset[str]:
    """The column's answers, if they are few."""
    if column.distinct > _MOST_ANSWERS + 2:
        return frozenset()
    return frozenset(text for text in column.coded.texts if read_cell(text).kind != "nothing")


def guess_worded(roles: Roles) -> None:
    """A grid of questions with the same few answers is rated, but only the user knows its order."""
    ladders = roles.given.grades or ()
    chosen = [*roles["aspects"], *roles["overall"], *roles["rating"]]
    guessed = [c for role in roles.reasons for c in roles[role]]
    for column in (
        c for c in chosen if c not in guessed and _is_unordered(c) and not c.said.ladder(ladders)[1]
    ):
        fellows = [c for c in chosen if _is_unordered(c) and answers(c) & answers(column)]
        _ask_order(roles, fellows, {})
        return
    if roles.given.aspects is not None or roles["aspect_name"]:
        return
    ordered = [c for c in roles.free() if c.is_label and answers(c) and c.said.ladder(ladders)[1]]
    free = [c for c in roles.free() if _is_unordered(c) and c not in ordered and c.kind == "text"]
    free = [column for column in free if not roles.describes_item(column)]
    grids = [
        [c for c in free if answers(c) <= answers(each)] for each in free if len(answers(each)) > 2
    ]
    grid = max(grids, key=len, default=[])
    named = any(c.header.has(words.RATING) for c in grid) and not roles["overall"]
    needed = 5 if roles["overall"] else 1 if named else 3
    if len(grid) >= needed and not roles["aspects"] and not ordered:
        _ask_order(roles, grid, {"These are not ratings": {"aspects": []}})
        ordered = grid
    elif unread := [c for c in free if (c in grid and len(grid) > 2) or is_graded(answers(c))]:
        roles.warnings.append(
            f"Not read as ratings: {quoted((c.name for c in unread), 4)}. If they are, list their "
            "answers, the worst first, with the grades option."
        )
    if ordered:
        taken = {*roles.columns.pop("aspects", []), *ordered}
        roles.choose("aspects", (c for c in roles.all.values() if c in taken), "they share a scale")


def _is_unordered(column: Column) -> bool:
    unknown = [text for text in answers(column) if not read_cell(text).is_rating]
    strays = column.is_rating and len(unknown) == 1
    counts = len({re.sub(r"\d+", "", text) for text in unknown}) < len(unknown) / 2  # "3 votes"
    return (
        len(answers(column)) > 1
        and not counts
        and len(unknown) > 0
        and not strays
        and not column.looks_rated
        and column.kind not in ("date", "triples")
    )


def _ask_order(roles: Roles, columns: list[Column], more: dict[str, dict[str, object]]) -> None:
    order = suggested_order(columns)
    names = [column.name for column in columns]
    ladders = list(roles.given.grades or ())
    choices: dict[str, dict[str, object]] = {
        f"{each[-1]} is the best": {"grades": [*ladders, each]} for each in (order, order[::-1])
    }
    message = (
        f"The answers in {quoted(names, 4)} are no ratings that can be put in order: "
        f"{quoted(order)}. List them from worst to best with the grades option, or choose other "
        "columns with the aspects option."
    )
    roles.questions.append(
        Question("grades", "Which answer is the best?", message, choices | more, tuple(order))
    )
    roles.options["grades"] = [*ladders, order]


def suggested_order(columns: list[Column]) -> list[str]:
    """Answers that the same people give are neighbours. People are more often pleased than not."""
    labels = sorted({text for column in columns for text in answers(column)})
    given = np.zeros((columns[0].rows, len(labels) + 1))
    for column in columns:
        places = np.array([labels.index(t) if t in labels else -1 for t in column.coded.texts])
        given[np.arange(column.rows), places[column.coded.codes]] += 1
    given = given[:, :-1][given[:, :-1].any(axis=1)]
    totals = given.sum(axis=0)
    # The first axis of a correspondence analysis.
    scaled = given / np.sqrt(given.sum(axis=1))[:, None] / np.sqrt(totals)
    scores = np.linalg.eigh(scaled.T @ scaled)[1][:, -2] / np.sqrt(totals)
    order = np.argsort(scores)
    rising = totals[order] @ np.linspace(-1, 1, len(order)) >= 0
    return [labels[at] for at in (order if rising else order[::-1])]
