"""How harsh or generous each reviewer is, judged on their other reviews."""

import numpy as np
from numpy.typing import NDArray

from abcft_core.data.dataset import Dataset
from abcft_core.data.indexes import frozen
from abcft_core.insights.memo import once_per_dataset


@once_per_dataset
def reviewer_generosity(data: Dataset) -> NDArray[np.float32]:
    """Per review, how far above others its author rates *other* items; NaN if there are none.

    A review's residual is the mean, over its aspects, of the rating less the mean rating that the
    item's other reviewers gave. With m other reviews, generosity = their residuals' sum / (m + 1):
    the 1 pulls a thin record towards 0. Nothing said about the item itself enters, so an unhappy
    review cannot be explained by its own unhappiness.
    """
    starts, sizes = data.item_offsets[:-1], data.reviews_per_item
    levels = np.nan_to_num(data.levels).astype(np.float32)
    residual, compared = np.zeros(len(data), np.float32), np.zeros(len(data), np.float32)
    counts = data.counts.positive + data.counts.negative + data.counts.neutral
    for codes, rated in zip(data.rating_codes.T, counts.T, strict=True):
        ratings = levels[codes]
        mean = np.add.reduceat(ratings, starts, dtype=np.float64) / np.maximum(rated, 1)
        # A rating's distance from the mean of the other n - 1 is n / (n - 1) times that from all n.
        stretch = np.where(rated > 1, rated / np.maximum(rated - 1, 1), 0).astype(np.float32)
        weight = np.repeat(stretch, sizes) * (codes > 0)
        residual += (ratings - np.repeat(mean.astype(np.float32), sizes)) * weight
        compared += weight > 0
    residual /= np.maximum(compared, 1)
    known = compared > 0
    others = np.bincount(data.user_codes, known)[data.user_codes] - known
    total = np.bincount(data.user_codes, residual)[data.user_codes] - residual
    # Rounded, so that what subtracting the review's own residual leaves behind cannot break a tie.
    return frozen(np.where(others > 0, total / (others + 1), np.nan).round(5).astype(np.float32))
