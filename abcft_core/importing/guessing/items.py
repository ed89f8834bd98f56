"""Guessing the column that says what was reviewed, and the one that names it."""

from abcft_core.importing import words
from abcft_core.importing.guessing.columns import Column, combinations
from abcft_core.importing.guessing.roles import Roles
from abcft_core.importing.names import Name

_WHICH = words.wordlist("which what name select choose welche welcher quel quelle cual qual nombre")
_NO_ITEM = {"your", *words.USER, *words.SEGMENT, *words.ASPECT, *words.ASPECT_OR_SEGMENT}
_NO_ITEM |= {*words.RATING, *words.SENTIMENT, *words.TEXT, *words.DATE, *words.COUNT}
_NO_ITEM |= {*words.FACT_ALONE}
_OF_THE_EXPORT = {"batch", "run", "job", "collector", "survey", "query", "file"}
_MANY_ITEMS = 20
_PAGE = r"(?i)[?&_/-](page|p|or|start)[=/]?\d+"


def named_items(roles: Roles, users: list[Column]) -> list[Column]:
    def is_named(column: Column) -> bool:
        name = column.header
        of_review = name.has(words.REVIEW) and name.has(words.ID, words.LINK, words.TITLE)
        if of_review or name.has({"your"}):
            return False
        if not name.has(words.ITEM):
            return _asks_what_is_rated(roles, column)
        # One unknown word may stand beside, as in `company_name_short`.
        unknown = [
            w for w in name.words if not Name.of(w).has(words.ITEM, *words.NAMING, words.FILLERS)
        ]
        other = name.has(words.USER, words.REPLY, words.SEGMENT, words.RATING, words.COUNT)
        if len(unknown) <= (name.has(words.NAME, {"id"}) and not other):
            return roles.could_be_id(column) and column.words < 25
        # "Which branch did you visit?"
        asked = name.words[0] in _WHICH and {*name.words[1:3]} & {*words.ITEM}
        return bool(asked) and column.kind == "text" and len(name.words) <= 14

    def is_sound(column: Column) -> bool:
        sure = column.header.has(*words.NAMING, words.ITEM) or column.is_grouped
        vetoes = {
            "blank in too many rows to be the item": not column.is_dense,
            "row numbers": column.is_serial and any(c.distinct > 50 for c in users),
            "it describes the reviewer": not sure and any(map(column.is_constant_within, users)),
        }
        return roles.passes(column, vetoes)

    named = [c for c in roles.free() if is_named(c)]
    if not named:
        named = [
            c
            for c in roles.free()
            if c.header.only(words.ITEM_OR_SEGMENT, *words.NAMING, {"google"})
        ]
        named = [c for c in named if not c.looks_rated and _is_subject(roles, c)]
    return sorted(filter(is_sound, named), key=lambda c: c.preference(words.ITEM))


def _asks_what_is_rated(roles: Roles, column: Column) -> bool:
    """Such as "Which gym do you use?", where several ratings are then of "the gym"."""
    name = column.header
    if name.words[:1] != ("which",) or not name.is_question or column.kind != "text":
        return False
    noun = Name.of(" ".join(name.words[1:2]))
    of_it = [c for c in roles.all.values() if c.header.has(noun.words) and c.is_rating]
    return len(noun.plain) > 2 and not noun.has(_NO_ITEM, {"one"}) and len(of_it) > 1


def _is_subject(roles: Roles, column: Column) -> bool:
    """`Location` may be where the reviewer lives, so it takes more than the header."""
    if column.distinct > max(2, column.filled / 2) and not column.header.has(words.ID):
        return False
    named = column.header.has(*words.NAMING) or column in roles.leading[:1]
    return named or column.is_grouped or _descriptions(roles, column) > 0


def _descriptions(roles: Roles, item: Column) -> int:
    """How many columns are what a site says of an item: its average, page, id or description."""

    def is_about(column: Column) -> bool:
        name = column.header
        figure = column.kind == "number" and (name.is_rating or name.is_count)
        average = (figure and not column.looks_rated) or column.is_averaged
        return (
            average or column.kind == "link" or column.words > 8 or name.has(words.ID, words.NAME)
        )

    others = [c for c in roles.all.values() if c is not item and c.distinct > 1]
    if all(c.is_constant_within(item) for c in others if c.words > 8 or c.looks_rated):
        return 0  # The rows are merely repeated.
    return sum(is_about(c) and c.is_constant_within(item) for c in others)


def _could_be_item(roles: Roles, column: Column) -> bool:
    name, few = column.header, 1 < column.distinct <= column.filled / 2
    id = column.kind in ("text", "link") or (column.kind == "number" and name.has(words.ID))
    if name.has(_NO_ITEM) or name.is_question or column.words > 25:
        return False
    if not (id and few and column.is_dense):
        return False
    pages = column.coded.texts.str.replace_all(_PAGE, "").n_unique() < column.distinct / 2
    if roles["user"]:
        personal = column.is_constant_within(roles["user"][0]) and not column.is_grouped
    else:  # Many short names with a few rows each may well be the reviewers'.
        personal = (
            name.only(words.PERSONAL) and column.words <= 3 and column.distinct > column.filled / 20
        )
    return not (personal or (column.kind == "link" and pages))


def evident_items(roles: Roles) -> list[Column]:
    """Under any header: what other columns describe, or a name that many reviews share."""
    found = {}
    for column in (c for c in roles.free() if roles.is_open("item") and _could_be_item(roles, c)):
        name, described = column.header, _descriptions(roles, column)
        named = any(map(name.only, words.NAMING))
        shared = named and (column.is_grouped or roles["user"] or column.words > 3)
        varied = column.singles > 0.15 * column.filled
        if name.only(words.TITLE) and varied and not column.is_grouped:
            shared = False  # Reviews' titles recur too.
        rated = name.has({"id"}) and roles["user"] and not name.has(_OF_THE_EXPORT)
        # A scraper goes from item to item.
        first = column in roles.leading[:1] and column.distinct >= _MANY_ITEMS
        hinted = name.has(words.NAME) or rated or (first and not name.has(_OF_THE_EXPORT))
        scraped = column.is_grouped and column.distinct > 2 and hinted
        if scraped or ((described or shared) and (column.is_grouped or named or described > 1)):
            found[column] = (
                column.kind == "link",
                not name.has(*words.NAMING),
                -described,
                name.plain,
            )
    return sorted(found, key=found.__getitem__)


def item_names(roles: Roles) -> list[Column]:
    if len(roles["item"]) != 1:
        return []
    item, things = roles["item"][0], (words.ITEM, words.ITEM_OR_SEGMENT)
    if not (item.header.has(words.ID, words.LINK) or item.share(r"^\S*\d\S*$") > 0.9):
        return []
    kind = {word for word in item.header.words if Name.of(word).has(*things)}
    free = [c for c in roles.free() if c.kind == "text" and item.distinct <= 2 * c.distinct]
    named = [c for c in free if c.header.only(kind, words.NAME)]
    named += [c for c in free if c.header.only(words.NAME, *things) or c.header.only(words.ITEM)]
    named = [c for c in named if item.distinct < 0.8 * item.filled or c.header.has(words.ITEM)]
    return [c for c in named if combinations([item, c]) <= 1.3 * item.distinct]
