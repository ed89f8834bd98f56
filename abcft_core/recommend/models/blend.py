"""What the default model learns: its signals, and their weights in three sums."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from abcft_core.data.dataset import Dataset
from abcft_core.progress import Progress, part_of
from abcft_core.recommend.histories import Cells, Histories
from abcft_core.recommend.models.biases import USER_BIAS, Biases
from abcft_core.recommend.models.choices import ChoiceSignals, Tastes
from abcft_core.recommend.models.links import ItemLinks
from abcft_core.recommend.models.low_rank import TASTE
from abcft_core.recommend.models.ratings import RatingSignals
from abcft_core.recommend.models.regression import Weight, weighted
from abcft_core.stats.measures import Floats

VERSION = 1
"""Raise it with any change to what is learnt, so that models kept on disk are fitted again."""

_SIMILAR = "This user's ratings of similar items"
_LIKELY = "How likely it is to be liked"
PICKED = "Picked by people with a similar history"
RATING = {
    "habit": Weight(USER_BIAS),
    "top_marks": Weight(USER_BIAS),
    "user_aspects": Weight("How this user rates aspects", 0.3),
    "item_aspects": Weight("How others rate this item's aspects", 0.3),
    "company": Weight("How the items reviewed with it are rated"),
    "slope": Weight(TASTE),
    "alike": Weight(_SIMILAR, least=0),
    "together": Weight(_SIMILAR, least=0),
}
CHOICE = {
    "popularity": Weight("How often it is reviewed", 0.8, least=0.2),
    "appeal": Weight(_LIKELY, 0.6, least=0),
    "rating": Weight(_LIKELY, 0.4, least=0.2),
    "walk": Weight(PICKED, 0.7),
    "closest": Weight(PICKED, 1),
    "long_walk": Weight(PICKED, 0.3),
    "ease": Weight(PICKED, 0.5),
    "community": Weight(PICKED, 1),
}
OUTLOOK = {
    "aspect": Weight("", 1),
    "item": Weight("", 0.7),
    "user": Weight("", 0.5),
    "rating": Weight("", 1),
}


@dataclass(frozen=True, eq=False)
class Signals:
    """All that is learnt from some reviews. It holds only numbers, so that it can be kept."""

    biases: Biases
    links: ItemLinks
    ratings: RatingSignals
    choices: ChoiceSignals

    @classmethod
    def fit(
        cls, data: Dataset, known: Histories, aspects: bool, rng: Generator, progress: Progress
    ) -> Signals:
        progress(0, "Learning the biases")
        biases = Biases.fit(known)
        links, gram = ItemLinks.fit(known, biases, rng, part_of(progress, 0.15, 0.75))
        progress(0.75, "Learning how items and aspects are rated")
        ratings = RatingSignals.fit(data, known, biases, links, aspects)
        progress(0.9, "Learning what is picked together")
        choices = ChoiceSignals.fit(known, data.rating_scale, links, gram)
        return cls(biases, links, ratings, choices)

    def of_rating(self, data: Dataset, cells: Cells) -> dict[str, np.ndarray]:
        return self.ratings(data, cells, self.biases, self.links)

    def rating_parts(self, data: Dataset, cells: Cells, weights: Floats) -> dict[str, np.ndarray]:
        parts = self.biases.parts(cells)
        for reason, part in weighted(RATING, weights, self.of_rating(data, cells)).items():
            parts[reason] = parts.get(reason, 0) + part
        return parts

    def rating(self, data: Dataset, cells: Cells, weights: Floats) -> Floats:
        return sum(self.rating_parts(data, cells, weights).values(), np.zeros(cells.shape))

    def tastes(self, data: Dataset, people: Histories) -> Tastes:
        return self.choices.tastes(people, data.rating_scale, self.biases, self.links)

    def of_choice(self, cells: Cells, tastes: Tastes, rating: Floats) -> dict[str, np.ndarray]:
        return self.choices(cells, tastes, self.links) | self.standardised(rating)

    def standardised(self, rating: Floats) -> dict[str, np.ndarray]:
        return {"rating": (rating - self.biases.mean) / self.biases.spread}


@dataclass(frozen=True, eq=False)
class Blend:
    """The weights are in the order of `RATING`, `CHOICE` and `OUTLOOK`."""

    signals: Signals
    rating_weights: Floats
    choice_weights: Floats
    outlook_weights: Floats
