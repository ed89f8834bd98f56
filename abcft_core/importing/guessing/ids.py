"""Guessing whose review a row is and of what. Each of the two bears on the other."""

from abcft_core.importing import words
from abcft_core.importing.guessing.columns import Column, combinations
from abcft_core.importing.guessing.items import evident_items, item_names, named_items
from abcft_core.importing.guessing.roles import SITES, Roles
from abcft_core.importing.people import PLACEHOLDER, ROUNDED
from abcft_core.importing.questions import Choices, Question

_BESIDE_USER = {"by", "or", "s", "address", "reviews"}
_PROFILE = r"/(users?|profile|members?)/[^/.]+/?$"
_OTHER_ROLES = {*words.SEGMENT, *words.ITEM_OR_SEGMENT, *words.DATE, *words.RATING}
_OTHER_ROLES |= {*words.TEXT, *words.TITLE, *words.REVIEW}


def guess_ids(roles: Roles) -> None:
    users = _named_users(roles)
    roles.choose(
        "item", named_items(roles, users[:1])[:1], "its header names a thing that is reviewed"
    )
    # An "author" who is the same in all of a book's reviews wrote the book.
    sure = [c for c in users if c.header.has({"user", "uid", "reviewer"})]
    users = [c for c in users if c in sure or roles.passes(c, {SITES: roles.describes_item(c)})]
    roles.choose("user", users[:1], "its header names a person or an account")
    if roles.sheet.has_header:
        roles.choose("item", evident_items(roles)[:1], "other columns describe it")
        roles.choose("item_name", item_names(roles)[:1], "it is a name, and each item has one")
        _bare_names(roles)
        _leading_pair(roles)
    for item in roles["item"] if "item" in roles.reasons else []:
        if item.share(ROUNDED):
            text = f"A spreadsheet has rounded the item ids in column {item.name!r}"
            message = f"{text}, which merges different items. Export them as text, or name the "
            choices: Choices = {
                "Use them as they are": {"item": [item.name]},
                "One item": {"item": []},
            }
            question = Question("item", f"{text}.", f"{message}item column to go ahead.", choices)
            roles.questions.append(question)


def _named_users(roles: Roles) -> list[Column]:
    def is_person(column: Column) -> bool:
        name = column.header
        nameless = column.share(PLACEHOLDER) > 0.95 and column.rows > 9
        job = column.kind != "link" and (name.has({"title", "label", "titel"}) or column.words > 4)
        of_reviews = name.words[-1] == "reviews" or name.words == ("review", "uid")
        if nameless or job or of_reviews or not roles.could_be_id(column):
            return False
        crowded = column.filled >= 30 and column.distinct <= 4 and not column.share(PLACEHOLDER)
        return name.has(words.ID, {"user", "uid"}) or not crowded

    def useless(column: Column) -> bool:
        nobody = column.share(PLACEHOLDER) + column.share(ROUNDED)
        return column.filled * (1 - nobody) < 0.5 * column.rows

    def is_named(column: Column) -> bool:
        if column.kind == "link" and column.share(_PROFILE) > 0.9:
            return column.distinct > 1
        own_ids = {word for word in column.header.words if len(word) > 5 and word.endswith("id")}
        return column.header.only(words.USER, *words.NAMING, _BESIDE_USER, own_ids)

    named = filter(is_named, roles.free())
    return sorted(filter(is_person, named), key=lambda c: (useless(c), *c.preference(words.USER)))


def _bare_names(roles: Roles) -> None:
    """`Name` is the reviewer, unless a few names cover the rows."""
    names = [
        c
        for c in roles.free()
        if c.header.only(words.PERSONAL, words.REVIEW, {"completo", "lengkap", "complet"})
    ]
    for column in (c for c in names if c.kind == "text" and roles.is_open("user")):
        repeats = column.filled - combinations([column, *roles["item"]])
        if column.words > 5 or roles.describes_item(column) or column.distinct == 1 < column.filled:
            roles.veto(column, "it names no reviewer")
            if column.distinct == 1 and column.is_dense:
                roles.choose("item", [column], "it is a name, and the same in every row")
        elif repeats <= column.filled / 2:
            roles.choose("user", [column], "it holds many different names")
        elif roles.is_open("item"):
            choices = {
                "What is being reviewed": {"item": [column.name], "user": []},
                "Who wrote the review": {"user": [column.name], "item": []},
            }
            message = (
                f"Column {column.name!r} has few names, so it could be who is rated or who rates. "
                "Name it with the item option or with the user option."
            )
            text = f"Whose name is in {column.name!r}?"
            roles.questions.append(
                Question("item", text, message, choices, tuple(column.commonest(4)))
            )
            roles.choose("item", [column], "a few names cover all the rows")


def _leading_pair(roles: Roles) -> None:
    """Under unknown headers, the first two columns are user and item if no pair comes twice."""
    taken = {"user": roles["user"], "item": roles["item"]}
    pair = sorted(
        roles.leading, key=lambda c: (c not in taken["user"], c in taken["item"], -c.distinct)
    )
    if len(pair) < 2 or any(c.words > 6 for c in roles.all.values()):
        return
    for column, chosen in zip(pair, taken.values(), strict=True):
        ids = column.is_label or (column.share(r"^\d+$") == 1 and not column.looks_rated)
        known = column.header.has(_OTHER_ROLES) or column.header.is_question or column.words > 4
        repeated = 1 < column.distinct <= 0.8 * column.rows and column.is_dense
        if [column] != chosen and (known or not (ids and repeated and column in roles.free())):
            return
    if pair[0].distinct < pair[0].rows <= combinations(pair) / 0.95:
        for role, column in zip(taken, pair, strict=True):
            roles.choose(role, [column], "the first two columns never repeat a pair")
