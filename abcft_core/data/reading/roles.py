"""Which column is what, from its header and its values."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from abcft_core.data.reading import names as words
from abcft_core.data.reading.dates import holds_dates
from abcft_core.data.reading.delimited import TRIPLE
from abcft_core.data.reading.evidence import (
    LONGEST_LABEL,
    aspect_name_candidates,
    combinations,
    describes_item,
    find_slots,
    holds_triples,
    is_id,
    is_label,
    is_number,
    is_serial,
    looks_rated,
    share_within,
)
from abcft_core.data.reading.mapping import ROLES, Mapping
from abcft_core.data.reading.scales import off_scale
from abcft_core.data.reading.table import Column, Table
from abcft_core.errors import AbcftError

_MOST_SEGMENT_VALUES = 100
_UNNAMED = ((), ("column",), ("unnamed",), ("index",))


class Roles:
    """The columns in each role: those the mapping gives, then guesses for the other roles.

    A role that no column fits is left empty. `unused` says why a column of numbers has none.
    """

    def __init__(self, table: Table, mapping: Mapping) -> None:
        self.table, self.mapping = table, mapping
        self.columns: dict[str, list[Column]] = {}
        self.unused: dict[str, str] = {}
        # Where ids usually stand, after any row numbers.
        self._leading = [c for c in table.columns if c.words.words[:1] not in _UNNAMED][:2]
        self._take_given()
        self.given = set(self.columns)
        self._guess("user", self._named_user)
        self._guess("item", self._named_item)
        self._guess("date", self._date)
        self._guess("text", self._text)
        if table.has_header:
            self._guess_ids_by_values()
            self._guess_mentions()
        if self["aspect_name"]:
            self.columns["aspects"] = []
        self._guess("overall", self._overall)
        self._guess("aspects", self._aspects)
        self._guess("item_name", self._item_name)
        self._guess("review", self._review)
        self._guess("segments", self._segments)

    def __getitem__(self, role: str) -> list[Column]:
        return self.columns.get(role, [])

    def one(self, role: str) -> Column | None:
        return next(iter(self[role]), None)

    def names(self) -> dict[str, tuple[str, ...]]:
        return {role: tuple(column.name for column in self[role]) for role in ROLES}

    def free(self) -> list[Column]:
        taken = {column for columns in self.columns.values() for column in columns}
        return [c for c in self.table.columns if c not in taken and c.filled]

    def move_to(self, table: Table) -> None:
        """Keep the roles, in a table with the same columns and fewer rows."""
        moved = dict(zip(self.table.columns, table.columns, strict=True))
        self.columns = {role: [moved[c] for c in each] for role, each in self.columns.items()}
        self.table = table

    @property
    def has_triples(self) -> bool:
        return len(self["aspects"]) == 1 and holds_triples(self["aspects"][0])

    def _take_given(self) -> None:
        for role in ROLES:
            wanted: Any = getattr(self.mapping, role)
            if wanted is None:
                continue
            # Where a column names the aspects, `aspects` chooses among its values instead.
            if role == "aspects" and (self.mapping.aspect_name or self._are_values(wanted)):
                continue
            self.columns[role] = list(dict.fromkeys(map(self.table.column, wanted)))
        seen: dict[Column, str] = {}
        for role, columns in self.columns.items():
            for column in columns if role not in ("segments", "item_name") else []:
                if (other := seen.setdefault(column, role)) != role:
                    raise AbcftError(
                        f"Column {column.name!r} is given as both {other} and {role}. Choose one."
                    )

    def _are_values(self, wanted: Sequence[str | int]) -> bool:
        """Whether some names are no columns, but turn up in the cells."""
        if not wanted or any(self.table.find(name) and name != "Value" for name in wanted):
            return False
        pattern = f"^{re.escape(str(wanted[0]))}$|(^|,){re.escape(str(wanted[0]))}:"
        return any(column.matches(pattern).any() for column in self.table.columns)

    def _guess(self, role: str, candidates: Callable[[], Iterable[Column]]) -> None:
        """`candidates` come best first."""
        if role not in self.columns and (found := list(candidates())):
            self.columns[role] = found if role in ("aspects", "segments") else found[:1]

    def _named(self, vocabulary: dict[str, int]) -> list[Column]:
        """Headers such as `hotel`, `hotel_id` or `Hotel name`; an id before a name."""

        def rank(column: Column) -> tuple[object, ...]:
            name = column.words
            sparse = (
                column.filled < 0.5 * len(self.table) or column.profile.share("(?i)anonym") > 0.9
            )
            rated = not name.has(words.ID) and looks_rated(column)
            unsure = not name.has(words.ID), name.has(words.LINK), name.has(words.NAME)
            return sparse, rated, name.rank(vocabulary), *unsure, len(name.words), name.plain

        fitting = [
            c for c in self.free() if c.words.only(vocabulary, words.ID, words.NAME, words.LINK)
        ]
        return sorted(fitting, key=rank)

    def _named_user(self) -> list[Column]:
        # "Employee" or "Client", rated 1 to 5, is an aspect.
        found = self._named(words.USER)
        return [c for c in found if c.words.rank(words.USER) < 7 or is_id(c) or c in self._leading]

    def _named_item(self) -> list[Column]:
        found = self._named(words.ITEM)
        sure = [c for c in found if c.words.rank(words.ITEM) < 2 or is_id(c) or c in self._leading]
        return sure or [c for c in self._named(words.ITEM_OR_SEGMENT) if is_id(c)]

    def _date(self) -> list[Column]:
        def rank(column: Column) -> tuple[object, ...]:
            name, sparse = column.words, column.filled < 0.5 * len(self.table)
            return sparse, name.has(words.OTHER_DATE), name.rank(words.DATE), name.plain

        def named(column: Column) -> bool:
            beside = {"at", "on", "unix", "utc", "key"}
            return column.words.only(words.DATE, words.OTHER_DATE, beside)

        fitting = [c for c in self.free() if not c.words.has(words.NOT_REVIEW_DATE)]
        fitting = [c for c in fitting if c.profile.length < 45 and holds_dates(c, named(c))]
        return sorted(fitting, key=rank)

    def _text(self) -> list[Column]:
        def is_prose(column: Column) -> bool:
            name, profile = column.words, column.profile
            if (
                name.has(words.ID, words.NOT_REVIEW_DATE)
                or profile.share(rf"http|/|{TRIPLE}") > 0.5
            ):
                return False
            if name.only(words.TEXT, {"additional", "other", "any", "free", "open", "body"}):
                return not profile.is_numeric and profile.share(r".*\s|[^ -~]|[^\d]+$") > 0.2
            return profile.length > (20 if name.has(words.TEXT) else LONGEST_LABEL)

        fitting = filter(is_prose, self.free())
        return sorted(
            fitting,
            key=lambda c: (
                c.words.has(words.NAME),
                not c.words.has(words.TEXT),
                -c.filled * c.profile.length,
            ),
        )

    def _guess_ids_by_values(self) -> None:
        """Where no header says so: there are more users than items, and few repeat an item."""
        if "user" in self.columns and "item" in self.columns:
            return
        known = (words.SEGMENT, words.ASPECT, words.ASPECT_OR_SEGMENT, words.TEXT, words.DATE)
        free = [c for c in self.free() if c.filled >= 0.5 * len(self.table) and is_label(c)]
        free = [c for c in free if not c.words.has(*known, words.ANSWER, words.RATING)]
        free = [c for c in free if not c.words.has({"url", "link", "ip", "first", "last"})]
        # Numbers are ids only where ids usually stand.
        free = [
            c
            for c in free
            if not c.profile.is_numeric
            or (
                c in self._leading
                and is_id(c)
                and c.profile.share(r"\d+$") == 1
                and not is_serial(c)
            )
        ]
        free.sort(key=lambda c: (-c.distinct, self.table.columns.index(c)))
        if "item" not in self.columns:
            items = [c for c in free if not c.words.has(words.USER)]
            if "user" not in self.columns and len(items) > 1:
                people = [c for c in items if c.words.only(words.NAME)]
                items.remove((people or items)[0])
            links = [c for c in self.free() if c.words.only(words.LINK)]
            repeated = [c for c in items + links if 1 < c.distinct <= 0.8 * c.filled]
            self._guess("item", lambda: repeated or [c for c in items if c in self._leading])
        if self["item"]:
            users = [c for c in free if c not in self["item"] and not c.words.has(words.ITEM)]
            users = [c for c in users if not c.words.has({"title", "headline", "subject"})]
            self._guess("user", lambda: filter(self._could_be_user, users))

    def _could_be_user(self, column: Column) -> bool:
        item = self["item"][0]
        pairs = combinations([column, item])
        if pairs == item.distinct and pairs > 1 and column.distinct < column.filled:
            return False  # It describes the item.
        if column.words.only(words.NAME):
            return True
        if column not in self._leading and column.profile.share(r"\S+$") < 0.9:
            return False
        aspects = max((c.distinct for c in self.free() if c.words.only(words.ASPECT)), default=1)
        many = column.distinct >= min(item.distinct, 20) and column.distinct**2 >= pairs
        return many and pairs >= 0.9 * len(self.table) / aspects

    def _guess_mentions(self) -> None:
        """Layouts that name the aspect in a cell: numbered slots, or a row for each aspect."""
        if "aspects" in self.columns or self.mapping.aspect_name == ():
            return
        if (
            not self["aspect_name"]
            and not self["rating"]
            and (slots := find_slots(self.table, self.free()))
        ):
            self.columns["aspect_name"], self.columns["rating"] = map(
                list, zip(*slots, strict=True)
            )
            return
        values = [c for c in self.free() if is_number(c) and not c.words.has(words.OVERALL)]
        values.sort(
            key=lambda c: (
                *(not c.words.has(each) for each in (words.ASPECT, words.SENTIMENT, words.RATING)),
                c.name,
            )
        )
        if values or self["rating"]:
            ids, others = self["user"] or self._review_ids()[:1], self["item"] + self["date"]
            labels = aspect_name_candidates(self.free(), self["rating"] or values, ids, others)
            self._guess("aspect_name", lambda: labels)
        if self["aspect_name"]:
            self._guess("rating", lambda: values)

    def _overall(self) -> list[Column]:
        numeric = [c for c in self.free() if c.profile.is_numeric and not describes_item(c)]
        # A "Total" may be the bill.
        numeric = [
            c for c in numeric if c.words.words != ("total",) or share_within(c, 0, 10) > 0.9
        ]
        beside = {"user", "reviewer", "customer", "guest", "experience", "given", "final", "value"}
        plain = [
            c
            for c in numeric
            if c.words.only(words.OVERALL, words.RATING, beside - {"value"})
            or c.words.only(words.RATING, beside - {"value", "experience"})
            or (c.words.plain.lower() in ("ratingvalue", "reviewrating/ratingvalue"))
        ]
        plain.sort(
            key=lambda c: (not c.words.has(words.OVERALL), c.words.rank(words.RATING), c.name)
        )
        wordy = [c for c in numeric if c.words.has(words.OVERALL) and not c.words.is_count]
        kind = {word for item in self["item"] for word in item.words.words} & {*words.ITEM}
        of_item = [c for c in numeric if c.words.only(kind, words.RATING) and c.words.is_rating]
        return plain or (wordy if len(wordy) == 1 else of_item)

    def _aspects(self) -> list[Column]:
        if triples := [column for column in self.free() if holds_triples(column)]:
            return triples[:1]
        if not self.table.has_header:
            return []
        numeric = [c for c in self.free() if c.profile.is_numeric]
        found = [c for c in numeric if is_number(c)]
        self.unused |= {c.name: "a count, a code or a fact" for c in numeric if c not in found}
        second = [c for c in found if c.words.only(words.OVERALL, words.RATING)] + [
            c for c in found if c.words.only(words.RATING) or c.words.only(words.SENTIMENT)
        ]
        self.unused |= {c.name: "a second overall rating" for c in second}
        found = [c for c in found if c not in second]
        found = [c for c in found if "flag" not in c.numbers.kinds] or found
        if not found:
            return []
        skip: Any = self.mapping.not_rated or ()
        odd = off_scale(found, skip)
        if scale := self.mapping.scale_of("scale"):
            ends = scale.low, scale.high
            odd = [c for c in odd if share_within(c, *ends) < 0.9 or c.distinct <= 2]
        self.unused |= {c.name: "not on the aspects' scale" for c in odd}
        return [column for column in found if column not in odd]

    def _item_name(self) -> list[Column]:
        if len(self["item"]) != 1 or not self["item"][0].filled:
            return []
        item = self["item"][0]
        kind = {
            word for word in item.words.words if word in words.ITEM or word in words.ITEM_OR_SEGMENT
        }
        if not (item.words.has(words.ID) or item.profile.share(r"\S*\d\S*$") > 0.9):
            return []
        free = [
            c
            for c in self.free()
            if not c.profile.is_numeric and 0.5 <= c.distinct / item.distinct <= 2
        ]
        named = [c for c in free if c.words.only(kind, words.NAME)]
        named += [c for c in free if c.words.only(words.NAME, words.ITEM)]
        return [c for c in named if combinations([item, c]) <= 1.5 * item.distinct + 1]

    def _review_ids(self) -> list[Column]:
        owner = {"review", "response", "submission", "survey"}
        return [c for c in self.free() if c.words.only(words.ID, owner) and c.words.has(owner)]

    def _review(self) -> list[Column]:
        return self._review_ids() if len(self["aspect_name"]) == 1 else []

    def _segments(self) -> list[Column]:
        def sorts_reviews(column: Column) -> bool:
            name = column.words
            if name.has(words.PRIVATE, words.ID, words.DATE) or name.is_user or "/0/" in name.plain:
                return False
            named = name.has(words.SEGMENT)
            most = (
                5 * _MOST_SEGMENT_VALUES if named else min(_MOST_SEGMENT_VALUES, column.filled / 3)
            )
            if not 2 <= column.distinct <= most or not is_label(column):
                return False
            coded = name.only(words.SEGMENT, words.USER, words.ITEM) and column.distinct <= 20
            return not column.profile.is_numeric or coded or "flag" in column.numbers.kinds

        per_row = {words.Name.of(c.name).plain.rpartition("/")[0] for c in self["aspect_name"]} - {
            ""
        }
        return [
            c for c in self.free() if sorts_reviews(c) and c.name.rpartition("/")[0] not in per_row
        ]
