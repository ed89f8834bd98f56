"""Which columns could hold opinions at all, and which of them rates the whole."""

import re
from collections.abc import Iterator

from abcft_core.importing import words
from abcft_core.importing.guessing.columns import Column
from abcft_core.importing.guessing.roles import FACT, MODELLED, SITES, Roles
from abcft_core.importing.names import Name

_BESIDE = words.wordlist("""given final value numeric num out cup points my individual original main
    or dissatisfied""")
_BESIDE_VERDICT = (words.OVERALL, words.RATING, words.USER, words.REVIEW, words.TEXT, _BESIDE)
_WHOLE = words.wordlist("experience experiencia event stay visit training workshop conference us")
_MODELS = words.wordlist("predicted pred bert roberta vader textblob")
_ADJECTIVE = r"(?i)overall|(?<!e[nm] )(g[eé]n[eé]ral|geral|global)"
_YOUR_EXPERIENCE = r"(?i)\b(your|su|sua|votre) exp[eé]ri[eê]n\w+(\W+\w+){0,6}\W*$"
_PARTS = words.COMMON_ASPECT.keys() - {"quality"}


def opinions(roles: Roles) -> list[Column]:
    """The free columns that could hold opinions. The others are given their reason."""
    found = [c for c in roles.free() if c.is_rating and c.spread.total]
    return [
        c for c in found if roles.unused.get(c.name) != SITES and roles.passes(c, _vetoes(roles, c))
    ]


def _vetoes(roles: Roles, column: Column) -> dict[str, object]:
    name, worded, spread = column.header, column.kind == "grade", column.spread
    parent = Name.of(name.plain.rpartition("/")[0].partition("/")[0])
    about = parent.has({"info", "meta", "metadata"})
    owned = (parent.is_user or about) and not name.is_rating
    fixed = column.is_steady or (about and len(column.levels) == 1 < column.filled)
    stars = len(name.words) > 1 and name.only(words.ITEM, {"stars", "star", "class"})
    stars = stars and any(map(is_verdict, roles.all.values()))  # A hotel's class.
    # A site may call each review's stars its average.
    alone = not any(c.header.has(words.RATING) for c in roles.all.values() if c is not column)
    own = alone and roles.texts and len(column.levels) > 2 and not (column.levels % 1).any()
    counted = name.is_count or Name.of(name.leaf).is_count
    if name.only(words.RATING, {"count", "num", "number"}) and spread.usual_scale == (1, 5):
        counted &= bool(spread.values[spread.counts.argmax()] < 4)  # Most stars are high.
    # Percentages that come in long runs are what each scraped page said of its seller.
    if spread.usual_scale == (0, 100) and not is_verdict(column):
        fixed |= column.is_grouped and column.distinct < 10
    modelled = name.has(_MODELS) or name.words == ("model", "score")
    return {
        SITES: roles.describes_item(column) or fixed or stars,
        "too few ratings to tell": column.filled < min(3, column.rows / 10)
        and (worded or roles.texts)
        and not name.has(words.RATING, _PARTS),
        "row numbers": column.is_serial or re.fullmatch(r"(column \d+)?", name.plain),
        FACT: not worded and (counted or owned),
        MODELLED: modelled and roles.texts and not name.is_question,
        "several answers to a cell": _are_ticks(column),
        "an average": name.has(words.AVERAGE) and not (name.is_question or own),
        "it says what matters, not how it was": _asks_importance(name),
        "more of it is not better": name.has({"difficult", "difficulty"}) and not name.is_question,
    }


def _asks_importance(name: Name) -> bool:
    """A grid's row, in brackets, may be a statement or a title that merely has the word."""
    return Name.of(re.sub(r"\[(\S+ ){3}.*\]", "", name.plain)).has(words.IMPORTANCE)


def _are_ticks(column: Column) -> bool:
    """In "1,3" the numbers rise, where decimals would go either way."""
    found = (re.fullmatch(r"(\d)[,;] ?(\d)", text) for text in column.commonest(200))
    pairs = [each.groups() for each in found if each]
    rising = all(a < b for a, b in pairs) and any(b != "5" for _, b in pairs)
    return rising and column.share(r"^\d$") > 0


def is_verdict(column: Column) -> bool:
    """Whether the header says no more than "rating"."""
    name = column.header
    if (name.has({"value"}) and not name.plain.lower().endswith("ratingvalue")) or (
        name.only({"total"}) and not (column.looks_rated and len(column.levels) > 2)
    ):
        return False  # Value for money; the bill.
    overall = name.only(words.OVERALL, *_BESIDE_VERDICT, {"experience", "impression"})
    return overall or name.only(words.RATING, *_BESIDE_VERDICT)


def is_recommendation(column: Column) -> bool:
    """How likely they are to recommend, which is asked from 0 to 10."""
    asked = column.header.has({"nps", "recommend", "recomendaria", "recomendar", "empfehlen"})
    return asked and column.kind == "number" and column.spread.usual_scale == (1, 10)


def guess_overall(roles: Roles) -> None:
    if not roles.is_open("overall") or not roles.sheet.has_header:
        return
    found = []
    for column in opinions(roles):
        scale = roles.given.overall_scale or column.spread.usual_scale
        votes = column.spread.is_count_like and is_verdict(column) and column.levels[-1] > 5
        computed = scale and scale[1] <= 1 and column.is_averaged and roles.texts
        vetoes = {"not on a scale of ratings": scale is None or votes, MODELLED: computed}
        if roles.passes(column, vetoes):
            found.append(column)
    single = (each for each in _readings(roles, found) if len(each) == 1)
    roles.choose("overall", next(single, []), "it rates the whole, and varies")


def _readings(roles: Roles, found: list[Column]) -> Iterator[list[Column]]:
    """The columns that could rate the whole, by ever weaker evidence. Only one may fit."""

    def rank(column: Column) -> tuple[object, ...]:
        name, top = column.header, (column.spread.usual_scale or (0, 0))[1]
        weak = column.distinct == 1, column.filled < column.rows / 2, not 2 < top <= 10
        worded = column.kind == "grade"  # Beside a score, "Good" is only its label.
        return *weak, not name.has(words.OVERALL), worded, name.rank(words.RATING), name.plain

    yield sorted(filter(is_verdict, found), key=rank)[:1]
    found = [c for c in found if len(c.levels) > 1 or c.filled < 10]
    said = [c for c in found if c.header.has(words.OVERALL) and c.filled >= c.rows / 2]
    said = [c for c in said if c.header.is_rating or not c.header.has(_PARTS)]
    kinds = (words.RATING, words.ITEM, _WHOLE, {"quality", "impression", "opinion"})
    # "Overall enthusiasm of the trainer" is an aspect.
    loose = [c for c in said if c.header.is_question and re.search(_ADJECTIVE, c.name)]
    said = [c for c in said if c not in loose or c.header.has(*kinds)]
    yield said
    yield [c for c in said if c.header.has(_WHOLE, words.ITEM)]
    yield [c for c in said if c.header.words[-1] in {*_WHOLE, *words.ITEM}]
    yield [c for c in said if c.header.words[0] in words.OVERALL]
    yield [c for c in said if c.header.is_rating]
    kind = {word for item in roles["item"] for word in item.header.words} & {*words.ITEM}
    yield [c for c in found if c.header.only(words.RATING, kind or words.ITEM)]
    # "How satisfied were you with the event?"
    yield [c for c in found if c.header.is_rating and c.header.words[-1] in {*_WHOLE, *kind}]
    yield [c for c in found if re.search(_YOUR_EXPERIENCE, c.name)]
    # Beside "Comfort" and "Staff", the one column that says "rating".
    rating = [c for c in found if c.header.has(words.RATING) and not c.header.is_question]
    if len(found) > 2 and max(found, key=lambda c: (c.filled, c in rating)) in rating:
        yield [
            c
            for c in rating
            if len(rating) == 1 and len(c.header.words) < 4 and not c.header.has(_PARTS)
        ]
    rated = [c for c in found if c.looks_rated and not (c.header.is_fact or c.is_polar)]
    rated = [c for c in rated if not c.header.has(words.SENTIMENT)]
    rated = [c for c in rated if not c.spread.is_count_like and len(c.levels) > 2]
    if len(rated) == 1 and roles.texts and not rated[0].header.has(_PARTS):
        spread = rated[0].spread  # One rating beside a text, and most stars are high.
        high = spread.usual_scale in ((1, 5), (1, 10)) and spread.values[spread.counts.argmax()] > 3
        yield [c for c in rated if high or c in rating or c.kind == "grade"]
    yield list(filter(is_recommendation, roles.free()))
    # Beside a text, a sentiment is mostly what a model made of it.
    yield [c for c in found if c.header.only(words.SENTIMENT) and not roles.texts]
