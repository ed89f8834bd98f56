"""The default model's signals of how far a rating will lie from the baseline."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array

from abcft_core.data.dataset import Dataset
from abcft_core.recommend.histories import (
    Cells,
    Histories,
    dense_if_small,
    disliked,
    mean_aspect_ratings,
)
from abcft_core.recommend.models.biases import Biases
from abcft_core.recommend.models.links import ItemLinks
from abcft_core.stats.measures import Floats


@dataclass(frozen=True, eq=False)
class RatingSignals:
    """Each signal is in points of the scale.

    `by_aspects` are the biases of the reviews' mean aspect ratings, `company` is the mean bias of
    the items reviewed with an item, and `usual_tops` the share of top marks.
    """

    uses_aspects: bool
    by_aspects: Biases
    company: Floats
    usual_tops: float

    @classmethod
    def fit(
        cls, data: Dataset, known: Histories, biases: Biases, links: ItemLinks, aspects: bool
    ) -> RatingSignals:
        rated = known.rated
        by_aspects = Biases.fit(_by_aspects(data, rated)) if aspects else biases
        company = links.together @ biases.items / (links.together.sum(axis=1) + 0.3)
        tops = (rated.ratings >= data.rating_scale.high).mean()
        return cls(aspects, by_aspects, company, tops)

    def __call__(
        self, data: Dataset, cells: Cells, biases: Biases, links: ItemLinks
    ) -> dict[str, np.ndarray]:
        rated, scale = cells.people.rated, data.rating_scale
        errors, own = biases.errors(rated), biases.users(rated)
        # A disliked item never speaks for its neighbours, even if worse was expected of it.
        errors = np.where(disliked(rated.ratings, scale), errors.clip(max=0), errors)
        quality = biases.items[rated.items]
        damping = 10 * biases.items.var() + 1e-9 * biases.spread**2
        slope = rated.user_sums(errors * quality) / (rated.user_sums(quality**2) + damping)
        habit = rated.user_sums(rated.ratings - biases.mean) / (rated.sizes + 0.5)
        # Top marks vary less with bad luck than the mean does, which a single 1 drags down.
        tops = rated.user_sums((rated.ratings >= scale.high) - self.usual_tops) / (rated.sizes + 3)
        by_aspects = self.by_aspects.users(_by_aspects(data, rated)) if self.uses_aspects else own

        def mean_error(table: csr_array, damping: float) -> np.ndarray:
            total, weight = Cells(rated, cells.pairs).through(errors, dense_if_small(table))
            return total / (weight + damping)

        return {
            "habit": cells.user(habit - own),
            "top_marks": cells.user(2 * biases.spread * tops - own),
            "user_aspects": cells.user(by_aspects - own),
            "item_aspects": cells.item(self.by_aspects.items - biases.items),
            "company": cells.item(self.company),
            "slope": cells.user(slope) * cells.item(biases.items),
            "alike": mean_error(links.alike, 0.05),
            "together": mean_error(links.together, 0.1),
        }


def _by_aspects(data: Dataset, rated: Histories) -> Histories:
    """The reviews with their mean aspect rating, where they have one, as the rating."""
    given, wanted = [(each.low, each.high) for each in (data.scale, data.rating_scale)]
    means = np.interp(mean_aspect_ratings(data, rated.rows), given, wanted)
    unknown = np.isnan(means) | (rated.rows < 0)
    return replace(rated, ratings=np.where(unknown, rated.ratings, means))
