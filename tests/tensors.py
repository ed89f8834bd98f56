"""Small random data sets, and the toolbox's equations written as literally as possible."""

import math
from dataclasses import dataclass

import pandas as pd
from hypothesis import strategies as st

import abcft_core as ab

USERS = ["007", "7", "10", "NA", "Zoë", "a", "b", "<b>Kim</b>"]
ITEMS = ["0042", "42", "9", "Inn", "inn"]
ASPECTS = ["Value", "Location", "Service", "Rooms"]


@dataclass
class Tensor:
    """`ratings[user, item]` is a list of 1-5 or None, one per aspect."""

    ratings: dict
    aspects: list

    def __post_init__(self):
        rows = [(*pair, *values) for pair, values in self.ratings.items()]
        frame = pd.DataFrame(rows, columns=["user", "item", *self.aspects])
        self.data = ab.load(frame, user="user", item="item", aspects=self.aspects, scale=(1, 5))
        self.users = sorted({user for user, _ in self.ratings})
        self.items = sorted({item for _, item in self.ratings})

    def rating(self, user, item, aspect):
        values = self.ratings.get((user, item))
        return None if values is None else values[self.aspects.index(aspect)]

    def s(self, user, item, aspect):
        rating = self.rating(user, item, aspect) or 3
        return (rating > 3) - (rating < 3)

    def reviewers(self, item):
        return [user for user in self.users if (user, item) in self.ratings]

    def reviewed(self, user):
        return [item for item in self.items if (user, item) in self.ratings]

    def common(self, u, v):
        return [item for item in self.reviewed(u) if (v, item) in self.ratings]

    def opinions(self, item, aspect):
        sentiments = [self.s(user, item, aspect) for user in self.reviewers(item)]
        return sentiments.count(1), sentiments.count(-1)

    def popularity(self, item, aspect):
        positive, negative = self.opinions(item, aspect)
        return positive / (positive + negative) if positive + negative else math.nan

    def emphasis(self, user, aspect):
        items = self.reviewed(user)
        return sum(abs(self.s(user, item, aspect)) for item in items) / len(items)


@st.composite
def tensors(draw):
    aspects = ASPECTS[: draw(st.integers(1, len(ASPECTS)))]
    rng = draw(st.randoms(use_true_random=True))
    density = draw(st.sampled_from([0.0, 0.3, 0.6, 1.0]))
    stars = draw(st.sampled_from([[None, 1, 2, 3, 4, 5], [1, 5], [4, 5, None], [3, None, None, 1]]))
    pairs = [(user, item) for user in USERS for item in ITEMS if rng.random() < density]
    rng.shuffle(pairs)
    ratings = {pair: rng.choices(stars, k=len(aspects)) for pair in pairs}
    ratings[rng.choice(USERS), rng.choice(ITEMS)] = [rng.randint(1, 5) for _ in aspects]
    return Tensor(ratings, aspects)


def cut(rows, n):
    """The first n of rows sorted by their keys, and how many more share the last one's first."""
    rows = sorted(rows)
    return rows[:n], sum(row[0] == rows[n - 1][0] for row in rows[n:])
