"""Users who are not in the data, and steering them by the aspects they care about."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from abcft_core.data.dataset import Dataset
from abcft_core.data.needs import need
from abcft_core.data.vocabulary import Id
from abcft_core.errors import AbcftError, checked_number
from abcft_core.recommend.histories import Histories
from abcft_core.stats.measures import MIN_OPINIONS, Floats, controversy

LIKED = "Liked or disliked on the aspects you stress"
DIVISIVE = "Controversy on the aspects you stress"

# An evenly split aspect that matters fully costs more than being the best-known item gains.
_STRENGTH = 4.0
_PRIOR_OPINIONS = MIN_OPINIONS / 2


@dataclass(frozen=True, eq=False)
class NewUser:
    """Overall `ratings` by item and `emphasis` by aspect, from 0 to 1. Either may be empty."""

    ratings: Mapping[Id, float] = field(default_factory=dict)
    emphasis: Mapping[str, float] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not all(hasattr(each, "items") for each in (self.ratings, self.emphasis)):
            raise AbcftError("Give ratings as {item: rating} and emphasis as {aspect: 0 to 1}.")

    def history(self, data: Dataset) -> Histories:
        scale = data.rating_scale
        by_code = {
            data.items.code(item): checked_number(
                f"The rating of {item!r}", value, scale.low, scale.high
            )
            for item, value in self.ratings.items()
        }
        items, ratings = np.array([*by_code], np.int32), np.array([*by_code.values()], float)
        return Histories.newcomer(items, ratings, len(data.items))

    def weights(self, data: Dataset) -> Floats:
        """The emphasis on every aspect of the data."""
        if self.emphasis:
            need(data, "aspects", "steer by them")
        weights = np.zeros(len(data.aspects))
        for aspect, value in self.emphasis.items():
            weights[data.aspect_code(aspect)] = checked_number(
                f"The emphasis on {aspect!r}", value, 0, 1
            )
        return weights


User = Id | NewUser


def steering(data: Dataset, emphasis: Floats) -> dict[str, Floats]:
    """What to add to each item's score, in standard deviations of the scores.

    4 * sum over aspects of e(a) * (log l+ - k), each against the average item. Both measures are
    shrunk towards the aspect's mean, so two happy reviews do not pass for unanimity. e is scaled
    down to length 1, so that stressing everything does not drown the model.
    """
    liked, divisive = np.zeros((2, len(data.items)))
    for aspect in np.flatnonzero(emphasis):
        positive, negative = data.counts.positive[:, aspect], data.counts.negative[:, aspect]
        opinions = positive + negative
        weight = _STRENGTH * emphasis[aspect] / max(1, np.linalg.norm(emphasis))
        split = np.nan_to_num(controversy(positive, negative)) * opinions
        liked += weight * np.log(_shrunk(positive, opinions))
        divisive -= weight * _shrunk(split, opinions)
    return {LIKED: liked - liked.mean(), DIVISIVE: divisive - divisive.mean()}


def _shrunk(totals: np.ndarray, opinions: np.ndarray) -> Floats:
    usual = (totals.sum() + 0.5) / (opinions.sum() + 1)
    return (totals + _PRIOR_OPINIONS * usual) / (opinions + _PRIOR_OPINIONS)
