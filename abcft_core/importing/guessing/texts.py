"""Guessing the columns with the reviewer's own words, and those that sort reviews into kinds."""

import re

import numpy as np
import polars as pl

from abcft_core.importing import words
from abcft_core.importing.guessing.columns import Column
from abcft_core.importing.guessing.roles import SITES, Roles

_MOST_SEGMENT_VALUES = 1_000
_KINDS = (words.TEXT, words.TITLE, words.LIKED, words.DISLIKED)
_BESIDE_TEXT = words.wordlist("additional other any free open original raw user customer guest")
_YES_OR_NO = r"(?i)^(yes|no)(,|$)"
_NO_PROSE = r"""^\[['"]|^\S+@\S+$|^[0-9A-Za-z_-]{20,}$|^[\d,.]+ \w+$"""  # Tokens, keys, counts.


def guess_texts(roles: Roles) -> None:
    if roles.given.text == () or not roles.sheet.has_header:
        return
    found = [c for c in roles.free() if _is_prose(c) and not _is_choice_in_slot(roles, c)]
    has_body = any(c.header.only(words.TEXT, words.ITEM, _BESIDE_TEXT) for c in found)
    has_own = any(c.distinct >= 10 and not _is_formula(c) for c in found)
    kept = list(roles.texts)
    joined = [c for c in found if _is_joined(c, found)]

    def rank(column: Column) -> tuple[object, ...]:
        """Of two versions of one text, the original has the plainer header and its punctuation."""
        name, styled = column.header, column.share(r"[\p{Lu}\p{P}]") > 0.5
        sided = name.has(words.LIKED, words.DISLIKED)
        return name.has(words.COPY), not styled, not sided, len(name.words), -column.filled

    for column in sorted(found, key=rank):
        name = column.header
        answer = name.has({"response", "responses", "answer"}) and not name.has(words.USER)
        answer = answer and len(found) > 1
        constant = column.distinct == 1 and column.filled > 2 and not name.only(words.TEXT)
        copy = bool(kept and name.has(words.COPY)) or any(_is_copy(column, c) for c in kept)
        unnamed = not (name.has(*_KINDS) or name.is_question)
        vetoes = {
            "the owner's reply": (name.has(words.REPLY) or answer) and not name.is_question,
            "a choice that was written in": _is_write_in(column),
            SITES: roles.describes_item(column) or constant,
            "a translation or another copy of the text": copy,
            "other texts joined": column in joined,
            "filled in from a form of words": unnamed and has_own and _is_formula(column),
            "no role": unnamed
            and (column.filled < column.rows / 100 or (has_body and column.words < 9)),
        }
        if roles.passes(column, vetoes):
            kept.append(column)
    kinds = {column: _kind(column) for column in roles.free() if column in kept}
    for role in ("text", "title", "liked", "disliked"):
        roles.choose(role, (c for c in kinds if kinds[c] == role), "it is the reviewer's own words")


def _is_choice_in_slot(roles: Roles, column: Column) -> bool:
    return roles.is_in_slot(column) and not column.header.has(words.TEXT)


def _is_write_in(column: Column) -> bool:
    """Such as "Other (please specify)", or Qualtrics' `Q2_10_TEXT`."""
    other = column.header.has({"other"}) and column.header.has({"specify", "text"})
    return (
        bool(other or re.search(r"_\d+_TEXT$", column.name)) and column.distinct < column.rows / 4
    )


def _kind(column: Column) -> str:
    name = column.header
    if name.only(words.TITLE, words.TEXT) and column.words < 20:
        return "title"
    brief = not name.is_question or name.has({"like", "liked", "dislike", "disliked"})
    if not brief or re.search(r"(?i)(would|'d) (you )?(have )?like|\b(and|or)\b", name.plain):
        return "text"
    if name.has(words.DISLIKED) or re.search(r"(?i)(not|n.t)( you)? like", name.plain):
        return "disliked"
    return "liked" if name.has(words.LIKED) else "text"


def _is_prose(column: Column) -> bool:
    name, varied = column.header, column.distinct >= 0.5 * column.filled
    worded = column.share(r"\p{L}") > column.share(r"\d|\p{L}") / 2  # Many may just put "-".
    if column.kind != "text" or column.share(_NO_PROSE) > 0.5 or not worded:
        return False
    closed = column.distinct <= 10 and (column.filled >= 100 or column.share(_YES_OR_NO) > 0.9)
    if closed or name.only(words.PERSONAL, words.REVIEW):
        return False
    named = any(name.only(each, *_KINDS, words.COPY, words.ITEM, _BESIDE_TEXT) for each in _KINDS)
    if named and not (name.has(words.TITLE) and name.has(words.ITEM, words.USER)):
        return varied or column.words > 1.5 or (name.only(words.TEXT) and column.distinct > 10)
    if _is_multiple_choice(column):
        return False
    if name.is_question or (name.has(words.TEXT) and name.words[-1] not in words.USER):
        sentences = column.mean(column.word_counts >= 6)
        varied = varied or column.singles > max(20, 0.1 * column.filled)  # Many just say "None".
        return varied and sentences > 0.1
    about = name.has(
        words.PRIVATE, words.NAME, words.SEGMENT, words.USER, words.ID, words.DATE, words.ITEM
    )
    return column.words >= 12 or (varied and column.words >= 6 and not about)


def _is_multiple_choice(column: Column) -> bool:
    """Whether the cells are lists drawn from a few answers."""
    parts = column.coded.texts.str.replace_all(", ", ";").str.split(";").explode()
    # Several people do not write the same sentence.
    ticked = column.mean((column.coded.counts > 2) & (column.word_counts >= 6).to_numpy()) > 0.25
    return parts.n_unique() < (40 if ticked else min(len(parts) / 2.5, 1.2 * column.distinct, 40))


def _is_formula(column: Column) -> bool:
    """A site may put a prefix on reviews, but people do not also end them alike."""
    texts = column.coded.texts[1:]
    ends = texts.str.head(12), texts.str.tail(6)
    return len(texts) >= 10 and all((e == e.mode()[0]).sum() > 0.6 * len(texts) for e in ends)


def _side_by_side(column: Column, other: Column, most: int | None = None) -> list[pl.Series]:
    """The texts of two columns, in the rows that have both."""
    both = np.flatnonzero((column.coded.codes > 0) & (other.coded.codes > 0))[:most]
    return [c.coded.texts.gather(c.coded.codes[both]) for c in (column, other)]


def _is_joined(column: Column, texts: list[Column]) -> bool:
    parts = [other for other in texts if other is not column and _holds(column, other)]
    return len(parts) > 1 and sum(part.length for part in parts) > column.length / 2


def _holds(column: Column, other: Column) -> bool:
    if column.length < 1.1 * other.length:
        return False
    mine, theirs = _side_by_side(column, other, 100)
    held = sum(part in whole for whole, part in zip(mine, theirs, strict=True))
    return held > max(4, 0.7 * len(mine))


def _is_copy(column: Column, other: Column) -> bool:
    """A translation or a cleaned copy is long where its original is, in any language."""
    mine, theirs = _side_by_side(column, other)
    if len(mine) >= 3 and (mine == theirs).sum() > 0.7 * len(mine) and column.length > 20:
        return True
    lengths = [each.str.len_chars().to_numpy() for each in (mine, theirs)]
    varies = len(mine) >= 10 and np.log(lengths).std(axis=1).min() > 0.2
    return bool(varies and np.corrcoef(np.argsort(np.argsort(lengths))).min() > 0.85)


def _is_time(column: Column) -> bool:
    """Such as `publishAt`, with "2 months ago"."""
    return column.header.words[-1:] == ("at",) or column.share(r"(?i)\bago$") > 0.5


def _is_alias(column: Column, ids: Column) -> bool:
    """Another name for the user or the item sorts nothing."""
    return column.distinct > ids.distinct / 2 and column.is_constant_within(ids)


def guess_segments(roles: Roles) -> None:
    def sorts_reviews(column: Column) -> bool:
        name = column.header
        private = name.has(words.PRIVATE, words.ID, words.DATE) and not name.is_question
        if private or name.is_user or name.has(words.REPLY) or "/0/" in name.plain:
            return False
        if _is_time(column):
            return False
        named = name.has(words.SEGMENT)
        most = min(_MOST_SEGMENT_VALUES, column.filled / (1 if named else 3))
        if column.distinct > 100 and not named and any(_is_alias(column, c) for c in ids):
            return False
        coded = name.only(words.SEGMENT, words.USER, words.ITEM) and column.distinct <= 20
        verdict = name.has({"recommend", "recommended"}) and column.distinct == 2
        in_slot = roles.is_in_slot(column)
        return (
            2 <= column.distinct <= most and (column.is_label or coded or verdict) and not in_slot
        )

    ids = [*roles["user"], *roles["item"]]
    roles.choose("segments", filter(sorts_reviews, roles.free()), "their values recur")
