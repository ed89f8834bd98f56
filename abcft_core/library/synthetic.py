"""Seeded synthetic hotel reviews of any size, with planted effects that the tools should find."""

from dataclasses import dataclass
from itertools import product

import numpy as np
import pandas as pd
from numpy.random import Generator
from numpy.typing import NDArray

from abcft_core.data.periods import DAY
from abcft_core.errors import AbcftError, check_count

ASPECTS = ("Value", "Location", "Service", "Cleanliness", "Rooms", "Sleep Quality")
OVERALL_WEIGHTS = (0.18, 0.07, 0.32, 0.12, 0.25, 0.06)
_ASPECT_LEVELS = (-0.2, 0.25, 0.0, 0.15, -0.12, -0.03)
TRAVELLERS = ("Business", "Couple", "Family", "Friends", "Solo")
CITIES = ("Lisbon", "Vienna", "Chicago", "Kyoto", "Cape Town", "Montreal", "Sydney", "Edinburgh")
TASTE_GROUPS = 3
FIRST_DAY, DAYS = np.datetime64("2021-01-01"), 1461

_FIRST_WORDS = "Amber Azure Cedar Copper Coral Golden Hazel Indigo Ivory Jade Linden Maple Misty"
_SECOND_WORDS = "Anchor Brook Compass Finch Harbour Heron Lantern Meadow Orchard Otter Quay Terrace"
_KINDS = "Hotel Inn Lodge Suites House"
# The kinds of planted effect, in the order they are dealt out to much-reviewed hotels.
_EFFECTS = ("segment", "fall", "reviewers", "none", "rise", "segment", "fall", "none")


@dataclass(frozen=True)
class Planted:
    """One aspect of one hotel that splits its guests.

    `cause` is "segment" (`detail` is the traveller type that dislikes it), "fall" or "rise"
    (`detail` is the day), "reviewers" (harsh against generous ones) or "none" (a coin toss).
    """

    item: str
    aspect: str
    cause: str
    detail: str = ""


@dataclass(frozen=True, eq=False)
class Synthetic:
    """Reviews ready for `load`, and the truth behind them.

    `taste_groups` gives each user's group. Group g stresses the aspects at positions 2g and
    2g + 1 of every six, and favours its own third of the hotels.
    """

    reviews: pd.DataFrame
    planted: tuple[Planted, ...]
    taste_groups: pd.Series


def generate(
    reviews: int = 24_000,
    users: int = 6_000,
    items: int = 400,
    aspects: int = 6,
    *,
    seed: int = 0,
    equal_activity: bool = False,
    top_item_share: float = 0.0,
) -> Synthetic:
    """Ratings on 1-5 that skew positive, correlate across aspects and have gaps.

    Activity is long-tailed unless `equal_activity`. `top_item_share` of the reviews go to one item.
    """
    sizes = {"reviews": reviews, "users": users, "items": items, "aspects": aspects}
    for name, size in sizes.items():
        check_count(name, size)
    if not users <= reviews <= users * max(1, items // 4) or top_item_share * reviews > users:
        raise AbcftError(
            "Ask for at least one review per user, at most a quarter of the items per user, "
            "and no more reviews of the top item than there are users."
        )
    rng = np.random.default_rng(seed)
    taste = rng.integers(TASTE_GROUPS, size=users, dtype=np.int8)
    user, item = _visits(rng, reviews, taste, items, equal_activity, top_item_share)
    day = (DAYS * rng.random(reviews, np.float32) ** 0.8).astype(np.int32)
    usual = rng.choice(len(TRAVELLERS), users, p=(0.24, 0.32, 0.22, 0.12, 0.1)).astype(np.int8)
    other = rng.integers(len(TRAVELLERS), size=reviews, dtype=np.int8)
    traveller = np.where(rng.random(reviews, np.float32) < 0.7, usual[user], other)

    hotels = _hotel_names(rng, items)
    names = [*ASPECTS, *(f"Aspect {k + 1}" for k in range(len(ASPECTS), aspects))][:aspects]
    generosity = (0.45 * _noise(rng, users))[user]
    # Stays go badly wrong more often than they go wonderfully right.
    mood = 0.5 - rng.standard_exponential(reviews, np.float32) / 2
    base = 4.15 + generosity + mood + (0.35 * _noise(rng, items))[item]
    by_size = np.argsort(-np.bincount(item, minlength=items), kind="stable")
    planted_items = by_size[1 : 2 * len(_EFFECTS) : 2]

    columns, planted, group = {}, [], taste[user]
    weights = np.resize(OVERALL_WEIGHTS, aspects)
    overall = 0.3 * _noise(rng, reviews)
    for position, name in enumerate(names):
        felt = base + (0.35 * _noise(rng, items))[item] + 0.5 * _noise(rng, reviews)
        felt += _ASPECT_LEVELS[position % len(ASPECTS)]
        for k in range(position, len(planted_items), aspects):
            rows = np.flatnonzero(item == planted_items[k])
            liked, detail = _split(rng, k, traveller[rows], day[rows], generosity[rows])
            felt[rows] = np.where(liked, 4.6, 1.7) + 0.55 * _noise(rng, len(rows))
            planted.append(Planted(hotels[planted_items[k]], name, _EFFECTS[k], detail))
        overall += np.float32(weights[position] / weights.sum()) * felt
        stressed = group == position // 2 % TASTE_GROUPS
        # Guests are never lukewarm about what they stress, and often skip the rest.
        lukewarm = stressed & (np.abs(felt - 3) <= 0.5)
        felt[lukewarm] = np.where(felt[lukewarm] > 2.85, 4, 2)
        chance = np.where(stressed, np.float32(0.98), np.float32(0.52))
        skipped = rng.random(reviews, np.float32) > chance * min(1, 12 / aspects)
        columns[name] = pd.arrays.IntegerArray(_stars(felt), skipped)

    guests = "guest" + pd.Series(np.arange(1, users + 1)).astype(str).str.zfill(len(str(users)))
    city = rng.integers(len(CITIES), size=items, dtype=np.int8)
    frame = {
        "user": pd.Categorical.from_codes(user, pd.Index(guests)),
        "hotel": pd.Categorical.from_codes(item, pd.Index(hotels)),
        "city": pd.Categorical.from_codes(city[item], pd.Index(CITIES)),
        "traveller_type": pd.Categorical.from_codes(traveller, pd.Index(TRAVELLERS)),
        "date": FIRST_DAY + day * DAY,
        "overall": _stars(overall),
    }
    return Synthetic(pd.DataFrame(frame | columns), tuple(planted), pd.Series(taste, guests))


def _visits(
    rng: Generator, reviews: int, taste: NDArray[np.int8], items: int, equal: bool, top_share: float
) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """Who reviewed what: distinct pairs, in random order."""
    users = len(taste)
    activity = np.full(users, reviews // users)
    activity[: reviews % users] += 1
    if not equal:
        weight, cap = rng.lognormal(0, 1.3, users), max(1, items // 4)
        activity = np.ones(users, np.int64)
        while missing := reviews - int(activity.sum()):
            weight[activity == cap] = 0
            activity = np.minimum(activity + rng.multinomial(missing, weight / weight.sum()), cap)
    user = np.repeat(np.arange(users, dtype=np.int32), activity)
    item = np.empty(reviews, np.int32)
    fame = 1 / (rng.permutation(items) + 12.0) ** 0.85
    pending = np.ones(reviews, bool)
    if top_share:
        firsts = np.cumsum(activity) - activity
        fans = rng.choice(firsts, int(top_share * reviews), replace=False)
        item[fans], pending[fans], fame[0] = 0, False, 0
    rows = np.flatnonzero(pending)
    while len(rows):
        for group in range(TASTE_GROUPS):
            mine = rows[taste[user[rows]] == group]
            appeal = fame * np.where(np.arange(items) % TASTE_GROUPS == group, 4, 1)
            draws = rng.multinomial(len(mine), appeal / appeal.sum())
            item[mine] = rng.permutation(np.repeat(np.arange(items, dtype=np.int32), draws))
        # Only the users who just drew can have drawn a hotel twice.
        drew = np.zeros(users, bool)
        drew[user[rows]] = True
        rows = np.flatnonzero(drew[user])
        rows = rows[pd.Index(user[rows].astype(np.int64) * items + item[rows]).duplicated()]
    order = rng.permutation(reviews)
    return user[order], item[order]


def _split(
    rng: Generator, k: int, traveller: np.ndarray, day: np.ndarray, generosity: np.ndarray
) -> tuple[NDArray[np.bool_], str]:
    """Which guests like the k-th planted aspect, and the detail that explains it."""
    match _EFFECTS[k]:
        case "segment":
            unhappy = TRAVELLERS.index("Business" if k == 0 else "Couple")
            return (traveller != unhappy) & (rng.random(len(day)) < 0.9), TRAVELLERS[unhappy]
        case "fall" | "rise" as cause:
            turn = int(DAYS * rng.uniform(0.52, 0.64))
            return (day < turn) == (cause == "fall"), str(FIRST_DAY + np.timedelta64(turn, "D"))
        case "reviewers":
            return generosity > 0, ""
    return rng.random(len(day)) < 0.5, ""


def _hotel_names(rng: Generator, items: int) -> list[str]:
    words = product(_FIRST_WORDS.split(), _SECOND_WORDS.split(), _KINDS.split())
    names = rng.permutation([" ".join(parts) for parts in words]).tolist()
    return [
        names[k] if k < len(names) else f"{names[k % len(names)]} {k // len(names) + 1}"
        for k in range(items)
    ]


def _noise(rng: Generator, size: int) -> NDArray[np.float32]:
    return rng.standard_normal(size, np.float32)


def _stars(felt: np.ndarray) -> NDArray[np.int8]:
    return np.rint(felt).clip(1, 5).astype(np.int8)
