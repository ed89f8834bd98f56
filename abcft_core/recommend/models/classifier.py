"""Collaborative filtering as classification."""

from typing import Any

import numpy as np
lazy from sklearn.base import clone
lazy from sklearn.linear_model import LogisticRegression

from abcft_core.data.dataset import Dataset
from abcft_core.errors import AbcftError
from abcft_core.progress import Progress
from abcft_core.recommend.histories import Cells, Histories
from abcft_core.recommend.model import Model, Terms
from abcft_core.recommend.models.low_rank import Svd
from abcft_core.recommend.models.neighbors import USER_MEAN
from abcft_core.stats.measures import Floats


class Classifier(Model):
    """r(u,i) = sum over sentiments c of P(c | i) * the user's mean rating among their c ratings.

    P is the user's own classifier (logistic regression, or a copy of `estimator`), trained when
    they are asked about. It sees each item as its column of the `Svd` model's matrix, reduced.
    """

    summary = "A classifier per user, over items described by their SVD-reduced ratings."
    stuck_because = "this user's ratings are too few or too alike to train a classifier"

    def __init__(
        self,
        data: Dataset,
        seed: int,
        progress: Progress,
        *,
        factors: int = 10,
        estimator: Any = None,
    ) -> None:
        estimator = LogisticRegression() if estimator is None else estimator
        if isinstance(estimator, type) or not hasattr(estimator, "predict_proba"):
            raise AbcftError(
                "estimator must be a scikit-learn classifier with predict_proba, "
                f"such as GaussianNB(), not {estimator!r}."
            )
        self._estimator = clone(estimator)
        if self._estimator.get_params().get("random_state", 0) is None:
            self._estimator.set_params(random_state=seed)
        svd = Svd(data, seed, progress, factors=factors)
        super().__init__(data, seed, lambda _, step: progress(0.9, step))
        features = svd.basis * svd.singular_values
        features -= features.mean(axis=0)
        self._features = features / (np.sqrt(features.var(axis=0).sum()) or 1)

    def _terms(self, cells: Cells) -> Terms:
        mean, rest, trained = cells.each_user(self._classify, 3)
        parts = {USER_MEAN: mean, "The rest: the classifier's verdict, which is not a sum": rest}
        return Terms(parts, trained == 0)

    def _classify(self, person: Histories) -> Floats:
        rated, result = person.rated, np.zeros((3, person.n_items))
        kinds, labels = np.unique(self.scale.sentiment(rated.ratings), return_inverse=True)
        if len(kinds) < 2:
            return result
        try:
            fitted = clone(self._estimator).fit(self._features[rated.items], labels)
            chances = fitted.predict_proba(self._features)
        except ValueError:  # Some estimators need more examples than this user has.
            return result
        if np.isfinite(chances).all():
            typical = np.bincount(labels, rated.ratings) / np.bincount(labels)
            result[0], result[2] = rated.ratings.mean(), 1
            result[1] = chances @ typical - result[0]
        return result
