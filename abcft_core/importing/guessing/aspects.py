"""Guessing which columns are aspects: they share a scale, and rise and fall together."""

import re
from collections.abc import Iterator

import numpy as np

from abcft_core.importing import words
from abcft_core.importing.guessing.columns import Column, correlations, pooled
from abcft_core.importing.guessing.overall import is_verdict, opinions
from abcft_core.importing.guessing.roles import FACT, MODELLED, Roles
from abcft_core.words import quoted

_OTHER_SCALE = "not on the aspects' scale"
_AGAINST = "it runs against the other ratings"
_UNRELATED = "unrelated to the other ratings"
_NO_EVIDENCE = "nothing shows that it is a rating"
_AS_SHOWN = {"label", "text", "raw", "string", "str"}
# What may well be a rating is left out aloud.
_CURES = {_OTHER_SCALE: "", _UNRELATED: "aspects", _NO_EVIDENCE: "aspects", _AGAINST: "low-is-best"}


def guess_aspects(roles: Roles) -> None:
    if not roles.is_open("aspects") or roles["aspect_name"] or not roles.sheet.has_header:
        return
    found = []
    for column in opinions(roles):
        name = column.header
        label = name.only(
            words.SENTIMENT, {"label", "analysis", "predicted"}, words.RATING
        ) or name.only({"label"})
        vetoes = {
            "a second overall rating": is_verdict(column) or label,
            "a place in a list, which names no aspect": re.search(r"/\d+/", name.plain),
        }
        if roles.passes(column, vetoes):
            found.append(column)
    if siblings := _on_one_scale(roles, found):
        roles.choose("aspects", _rated_alike(roles, siblings), "they share a scale, and vary")
    for reason, option in _CURES.items():
        if names := [c.name for c in found if roles.unused.get(c.name) == reason]:
            cure = f" If that is a rating, name it with the {option} option." if option else ""
            roles.warnings.append(f"Not used ({reason}): {quoted(names, 8)}.{cure}")


def _is_named(column: Column) -> bool:
    name = column.header
    return name.is_rating or name.has(words.COMMON_ASPECT) or column.kind == "grade"


def _chance_of_staying_low(column: Column, others: list[Column]) -> float:
    """How likely a column is to end where it does, if it is rated like some others."""
    usual = pooled(others)
    below = (usual.between(-2, column.spread.values[-1]) + 0.5) / (usual.total + 1)
    return below**column.spread.total


def _on_one_scale(roles: Roles, columns: list[Column]) -> list[Column]:
    """The largest family of columns that share a scale. Words fit any, and count for 1 to 5."""
    worded = [c for c in columns if c.kind == "grade"]
    tops = {c: 5 if c in worded else (c.spread.usual_scale or (0, 0))[1] for c in columns}
    if given := roles.given.scale:
        fits = [
            c
            for c in columns
            if c.spread.fits(*given) and (tops[c] > 2 or given[1] <= 2 or _is_named(c))
        ]
        tops = {c: given[1] if c in fits else min(top, given[1] - 1) for c, top in tops.items()}
    flags = [c for c in columns if tops[c] <= 2 and len(c.levels) <= 2 and c.levels[0] >= 0]

    def weight(column: Column) -> float:
        fact = column.spread.is_count_like or column.header.is_fact
        if column in flags or fact or column.distinct == 1 or column.is_polar:
            return 0.01
        return 2 if _is_named(column) else 0.3 if tops[column] > 10 else 1

    def family(top: float) -> dict[Column, float]:
        own = [c for c in columns if tops[c] == top]
        members = {column: weight(column) for column in own}
        for column in (c for c in columns if own and 0 < tops[c] < top):
            # A short column may miss the top of its scale by chance, and a poor aspect for good.
            chance = _chance_of_staying_low(column, own)
            if chance > 1e-4 or (tops[column], top) == (7, 10):
                members[column] = weight(column) * (1 if chance > 0.01 else 0.4)
        return members

    families = map(family, given[1:] if given else sorted({*tops.values()} - {0}))
    chosen = {*max(families, key=lambda each: sum(each.values()), default={}), *worded}
    for column in (c for c in columns if c not in chosen):
        plausible = 2 < tops[column] <= 10 and weight(column) >= 1
        vetoes = {"a tick box or a flag": column in flags, _OTHER_SCALE: plausible, FACT: True}
        roles.passes(column, vetoes)
    return [column for column in columns if column in chosen]


def _facts(siblings: list[Column], top: float) -> list[Column]:
    """Numbers that are headed or spread like a count or a class, rather than like the others."""
    fine = sum(len(c.levels) > 20 for c in siblings) > len(siblings) / 2
    reaching = [c for c in siblings if c.spread.at(top)]
    worded = sum(c.kind == "grade" for c in siblings) > max(2, 0.7 * len(siblings))

    def is_odd(column: Column) -> bool:
        if fine:
            return len(column.levels) > 2 and not (column.levels % 1).any()
        short = len(reaching) > 2 and column.levels[-1] <= 4
        odd = worded or (short and _chance_of_staying_low(column, reaching) < 1e-6)
        return odd and not column.header.has(words.COMMON_ASPECT)

    numbers = (c for c in siblings if c.kind == "number")
    return [c for c in numbers if c.header.is_fact or c.spread.is_count_like or is_odd(c)]


def _ties(columns: list[Column], facts: list[Column]) -> dict[Column, str]:
    """Whether each column is "related" to the others, "unrelated" or "against" them."""
    r, error = correlations(columns)
    typical, ties = float(np.median(r.max(axis=1))), {}
    # Counts also rise and fall together, so it takes a likelier rating to vouch for a column.
    likely = [column not in facts for column in columns]
    for column, mine, doubt in zip(columns, r, error, strict=True):
        known = np.count_nonzero(mine)
        together = (r.sum() - 2 * mine.sum()) / max(1, np.count_nonzero(r) - 2 * known)
        if together > 0.25 and mine.sum() / max(1, known) < -max(0.15, 3 * doubt.min()):
            ties[column] = "against"
        elif (mine > np.maximum(3 * doubt, max(0.2, 0.6 * typical)))[likely].any():
            ties[column] = "related"
        elif (
            typical > 0.3
            and len(r) > 2
            and known
            and column.filled >= 20  # A few ratings stray from the others by chance.
            and (mine + 2 * doubt)[mine != 0].max() < typical / 2
        ):
            ties[column] = "unrelated"
    return ties


def _rated_alike(roles: Roles, siblings: list[Column]) -> Iterator[Column]:
    """Aspects rise and fall together and with the overall rating. Facts on their scale do not."""
    top = max(np.nanmax(c.ratings, initial=0) for c in siblings)
    facts = _facts(siblings, top)
    ties = _ties(siblings + roles["overall"], facts)
    plain = [c for c in siblings if c not in facts and (len(c.levels) > 2 or c.filled < 10)]
    beside = bool(roles.texts or roles["overall"])
    whole = sum(c.is_averaged for c in siblings) < 0.3 * len(siblings)
    whole |= len(siblings) == 1 and any(not c.is_averaged for c in roles["overall"])
    polar = [c for c in siblings if c.is_polar]
    # A model labels every text, where reviewers leave some aspects out.
    labels = len(polar) == 1 or all(
        c.filled == c.rows and not c.header.has(words.COMMON_ASPECT) for c in polar
    )
    for column in siblings:
        turned = column.name in roles.options.get("low_is_best", ()) or column.said.low_is_best
        tie, named = "related" if turned else ties.get(column), _is_named(column)
        related, common = tie == "related", column.header.has(words.COMMON_ASPECT)
        # Beside a text, 0, 1 and 2 are mostly a classifier's labels, in any order.
        classes = top <= 2 and column.levels[0] >= 0 and column.kind == "number"
        weak = beside and not named and (classes or top > 10 or plain in ([], [column]))
        weak |= bool(classes and len(column.levels) <= 2 and roles.texts)
        label = (column in polar and labels) or (top <= 2 and column.distinct > 11)
        praised = column.levels[-1] >= top > 2 and (len(plain) > 1 or common) and column.filled < 50
        idle = column in facts or (beside and not praised) or not (named or top > 2)
        idle |= column.filled >= 50 and len(siblings) > 1
        restates = any(map(column.is_constant_within, roles["overall"]))
        verdict = column.header.only(words.RATING, _AS_SHOWN) or column.header.has(words.OVERALL)
        restates &= len(siblings) == 1 or verdict
        vetoes = {
            "the same in every review": len(column.levels) == 1 and column.filled >= 10 and idle,
            "a second overall rating": restates and not common,
            "computed from other columns": whole and column.is_averaged,
            MODELLED: label and roles.texts and not common,
            FACT: column in facts and not related and (beside or plain or not named),
            _AGAINST: tie == "against",
            _NO_EVIDENCE: weak and not related,
            _UNRELATED: tie == "unrelated" and not named,
        }
        if roles.passes(column, vetoes):
            yield column
