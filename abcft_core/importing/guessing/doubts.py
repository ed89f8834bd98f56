"""Tables that look like reviews and are none, or whose ratings were damaged on the way."""

import re

from abcft_core.errors import AbcftError
from abcft_core.importing import words
from abcft_core.importing.guessing.columns import Column
from abcft_core.importing.guessing.roles import Roles
from abcft_core.words import quoted

_FRACTION_AS_DATE = r"(?i)^(0?5|10)-[a-z]{3}$|^0?\d-(may|oct)$"
_TALLIED = words.wordlist("reviews ratings votes count counts bewertungen avis opiniones")


def check_reviews(roles: Roles) -> None:
    """Unless the user has named the ratings, refuse a table whose rows are no reviews."""
    given = roles.given
    if given.columns("aspects", "overall", "rating", "text") or given.grades:
        return
    columns = list(roles.all.values())
    if damaged := [c for c in columns if 2 < c.distinct <= 12 and c.share(_FRACTION_AS_DATE) > 0.6]:
        raise AbcftError(
            f"A spreadsheet has made dates such as {damaged[0].commonest(1)[0]!r} of ratings such "
            f"as 4/5, in {quoted(c.name for c in damaged)}. Export them as text, or list them "
            "from worst to best with the grades option."
        )
    numbers = [c for c in columns if c.kind == "number" and len(c.levels) and not c.is_serial]
    if tallies := _tallies(numbers):
        raise AbcftError(
            f"The cells of {quoted((c.name for c in tallies), 5)} count answers, and are no "
            "reviews. Export a row for each review or respondent."
        )
    if average := _average_per_item(roles, numbers):
        raise AbcftError(
            f"The rows are items and no reviews: {average.name!r} is an average. Export a row for "
            "each review, or name the rating with the overall option."
        )
    if not (roles.texts or any(roles[r] for r in ("aspects", "aspect_name", "overall", "title"))):
        raise AbcftError(
            f"No rating and no review text was found among {quoted(roles.sheet.names)}. If there "
            "is one, name it with the overall, the aspects or the text option."
        )


def _tallies(numbers: list[Column]) -> list[Column]:
    """Columns from "1 star" to "5 stars", or "Poor" to "Excellent", that hold counts."""
    families: dict[str, list[Column]] = {}
    for column in numbers:
        if column.header.is_grade or (
            column.is_dense and re.fullmatch(r"[^\d/]*\d[^\d/]*", column.name)
        ):
            stem = "" if column.header.is_grade else re.sub(r"\d", "#", column.name)
            families.setdefault(stem, []).append(column)
    for steps in families.values():
        tops = [c.levels[-1] for c in steps if not (c.levels % 1).any()]
        many = sum(c.spread.usual_scale in (None, (0, 100)) for c in steps)
        if len(tops) == len(steps) >= 3 and many >= 2 and max(tops) > 2 * min(tops):
            return steps
    return []


def _average_per_item(roles: Roles, numbers: list[Column]) -> Column | None:
    """In a listing, an item seldom comes twice, nobody speaks, and the rating has decimals."""
    items = roles["item"][0].distinct if roles["item"] else len(roles.sample)
    spoken = any(c.header.only(words.TEXT) and c.singles > c.rows / 2 for c in roles.texts)
    if any(c.header.has(words.USER) for c in roles["user"]) or (spoken and roles["date"]):
        return None
    rated = roles["overall"] or [c for c in numbers if re.search("(?i)rating|score", c.name)]
    rated = rated or roles["aspects"]
    others = (c for c in roles.all.values() if not c.header.has(words.USER, {"id"}))
    counted = any(
        c.header.has(_TALLIED) and c.share(r"^\d[\d,]") > 0.1 for c in others if c.words < 4
    )
    bare = len(roles.sample) >= 10 and not (roles.texts or roles["date"])
    # A respondent's overall rating may be the mean of their own answers.
    bare &= 2 * sum(c.is_averaged for c in roles["aspects"]) >= len(roles["aspects"])
    sure = counted and not (roles.texts or roles["date"])
    if items < 0.7 * len(roles.sample):  # Such as a row for each company and city.
        means = (c for c in roles["overall"] if c.is_averaged)
        return next((c for c in means if sure or (counted and len(c.levels) > 100)), None)
    averages = (c for c in rated if sure or c.is_averaged or c.header.has(words.AVERAGE))
    return next(averages, None) if counted or bare else None
