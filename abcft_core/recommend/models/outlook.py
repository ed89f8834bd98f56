"""The default model's signals of whether a user's opinion on an aspect will be positive."""

import numpy as np
from scipy.sparse import csr_array
from scipy.special import logit

from abcft_core.data.dataset import Dataset
from abcft_core.recommend.histories import Histories
from abcft_core.stats.measures import Floats


class AspectSignals:
    """Each signal is a log-odds. The opinions in `hidden_rows` are not counted."""

    def __init__(self, data: Dataset, hidden_rows: np.ndarray) -> None:
        self._data = data
        positive, negative = data.counts.positive.copy(), data.counts.negative.copy()
        hidden, items = data.sentiments[hidden_rows], data.item_codes[hidden_rows]
        np.subtract.at(positive, items, hidden > 0)
        np.subtract.at(negative, items, hidden < 0)
        self._positive, self._opinions = positive, positive + negative
        self._usual = (positive.sum(axis=0) + 0.5) / (self._opinions.sum(axis=0) + 1)

    def __call__(self, people: Histories, items: np.ndarray) -> dict[str, np.ndarray]:
        """Pairs x aspects, for each of `people` with the item at the same position."""
        usual = logit(self._usual)
        reviewed = people.where(people.rows >= 0)
        felt = self._data.sentiments[reviewed.rows]
        # How much more often than the items' other reviewers this user was positive.
        others = self._popularity(reviewed.items, felt)
        entries = np.arange(len(felt))
        own = csr_array((np.ones(len(felt)), entries, reviewed.offsets), (len(people), len(felt)))
        excess = own @ np.where(felt != 0, (felt > 0) - others, 0)
        weight = own @ np.where(felt != 0, others * (1 - others), 0)
        item = logit(self._popularity(items)) - usual
        return {"aspect": usual[None], "item": item, "user": excess / (weight + 1)}

    def _popularity(self, items: np.ndarray, own: np.ndarray | int = 0) -> Floats:
        """l+ with ten opinions of the usual kind added, and the user's `own` taken away."""
        known = (items >= 0)[:, None]
        positive = np.where(known, self._positive[items], 0) - (own > 0)
        opinions = np.where(known, self._opinions[items], 0) - (own != 0)
        return (positive + 10 * self._usual) / (opinions + 10)
