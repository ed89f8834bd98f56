"""How much each aspect goes with the overall rating."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import stdtr, stdtrit

from abcft_core.data.dataset import Dataset
from abcft_core.data.needs import need
from abcft_core.data.wording import Words
from abcft_core.display import Displayed
from abcft_core.errors import NotEnoughDataError
from abcft_core.progress import Progress, silent
from abcft_core.stats.covariances import Covariances
from abcft_core.stats.measures import Floats
from abcft_core.stats.significance import FALSE_DISCOVERY_RATE, q_values

FEWEST_RATED, MOST_ASPECTS = 30, 30
_FOLDS = 40
_MOST_CELLS = 10_000_000
"""Reviews x aspects², from which on a sample stands in for all the reviews."""
_SMALLEST_EIGENVALUE = 0.01
_RARE = 0.2


@dataclass(frozen=True, eq=False)
class Drivers(Displayed):
    """A row per aspect, heaviest first, from `reviews` reviews with an overall rating.

    `weight` is the points of overall rating that go with one more point on the aspect when the
    other aspects stay the same; `correlation` is what the aspect shows on its own. `explained` is
    R². Aspects that are rated too rarely, or always alike, are named in `left_out`.
    """

    table: pd.DataFrame
    reviews: int
    explained: float
    left_out: tuple[str, ...]
    headline: str
    notes: tuple[str, ...]


def aspect_drivers(data: Dataset, progress: Progress = silent) -> Drivers:
    """Least squares of the overall rating on all aspect ratings at once: w = Cxx⁻¹ Cxy.

    The covariances allow for gaps, which neither drop a review nor shift weight to the aspects
    rated most often. Intervals come from a jackknife over groups of reviewers, because one
    person's reviews are not independent.
    """
    need(data, "overall", "see which aspects go with it")
    need(data, "aspects", "see which go with the overall rating")
    assert data.overall is not None
    rated = ~np.isnan(data.overall)
    reviews = np.array([np.count_nonzero(rated & (codes > 0)) for codes in data.rating_codes.T])
    chosen = _weighable(data, rated, reviews)
    if not len(chosen) or np.nanmin(data.overall) == np.nanmax(data.overall):
        raise NotEnoughDataError(
            f"Weighing aspects needs {FEWEST_RATED} reviews with an overall and an aspect rating, "
            "and ratings that differ. Add reviews or widen the filters."
        )
    most = _MOST_CELLS // (len(chosen) + 1) ** 2
    matrices = _covariances(data, data.overall, chosen, most, progress)
    weights, alone, explained = _regress(matrices)
    weight = weights[0]
    error = np.maximum(np.sqrt((_FOLDS - 1) * weights[1:].var(axis=0)), 1e-12)
    margin = stdtrit(_FOLDS - 1, 0.975) * error
    table = pd.DataFrame(
        {
            "aspect": data.decode_aspects(chosen),
            "weight": weight,
            "weight_low": weight - margin,
            "weight_high": weight + margin,
            "correlation": alone,
            "reviews": reviews[chosen],
            "q_value": q_values(2 * stdtr(_FOLDS - 1, -np.abs(weight) / error)),
        }
    ).sort_values(["weight", "aspect"], ascending=[False, True], ignore_index=True)
    left_out = tuple(name for code, name in enumerate(data.aspects) if code not in chosen)
    total, names = int(rated.sum()), data.words.aspect
    rare = table["aspect"][table["reviews"] < _RARE * total]
    notes = []
    if len(rare):
        notes.append(f"Few reviews rate {names.listed(rare)}, and those who do may be unusual.")
    if left_out:
        notes.append(f"Left out, as rated too rarely or always alike: {names.listed(left_out)}.")
    if total > most:
        notes.append(f"Each aspect is weighed on a random sample of about {most:,} reviews.")
    return Drivers(table, total, explained, left_out, _headline(data.words, table), tuple(notes))


def matters(table: pd.DataFrame) -> pd.Series:
    """Which rows of the drivers clearly go with the overall rating."""
    return (table["q_value"] <= FALSE_DISCOVERY_RATE) & (table["weight"] > 0)


def _weighable(data: Dataset, rated: NDArray[np.bool_], reviews: np.ndarray) -> NDArray[np.intp]:
    """The aspects whose ratings differ and are enough to weigh, commonest first."""
    chosen: list[int] = []
    for aspect in np.argsort(-reviews, kind="stable"):
        needed = max(FEWEST_RATED, 5 * (len(chosen) + 1))
        if len(chosen) == MOST_ASPECTS or reviews[aspect] < needed:
            break
        codes = data.rating_codes[:, aspect]
        if np.ptp(codes[rated & (codes > 0)]):
            chosen.append(aspect)
    return np.array(chosen, np.intp)


def _covariances(
    data: Dataset, overall: NDArray[np.float32], aspects: np.ndarray, most: int, progress: Progress
) -> Floats:
    """Of the overall rating and the aspects, from up to about `most` reviews of each."""
    rated = ~np.isnan(overall)
    who = data.user_codes if len(data.users) >= 2 * _FOLDS else np.arange(len(data))
    fold_of = (who % _FOLDS).astype(np.int8)
    draws, found = np.random.default_rng(0).random(len(data), np.float32), Covariances(_FOLDS)
    for step in range(len(aspects) + 1):
        progress(step / (len(aspects) + 1), "Weighing the aspects")
        has = rated & (data.rating_codes[:, aspects[step - 1]] > 0) if step else rated
        count = np.count_nonzero(has)
        rows = np.flatnonzero(has & (draws < most / count))
        ratings = data.levels.take(data.rating_codes.T.take(rows, axis=1)[aspects[:step]]).T
        found.add(np.c_[overall[rows], ratings], fold_of[rows], count / np.count_nonzero(rated))
    return found.matrices


def _regress(matrices: Floats) -> tuple[Floats, Floats, float]:
    """The weights by each matrix; by the first, each aspect's own correlation, and R²."""
    spread = np.sqrt(matrices.diagonal(axis1=1, axis2=2).clip(min=1e-12))
    correlation = matrices / (spread[:, :, None] * spread[:, None, :])
    # Twin aspects have no inverse, and so share their weight.
    values, vectors = np.linalg.eigh(correlation[:, 1:, 1:])
    alone = correlation[:, 0, 1:]
    along = np.einsum("gi,gij->gj", alone, vectors) / np.maximum(values, _SMALLEST_EIGENVALUE)
    standard = np.einsum("gij,gj->gi", vectors, along)
    weights = standard * spread[:, :1] / spread[:, 1:]
    return weights, alone[0], float(np.clip(standard[0] @ alone[0], 0, 1))


def _headline(words: Words, table: pd.DataFrame) -> str:
    clear = table[matters(table)]
    if clear.empty:
        return "No aspect clearly goes with the overall rating once the others are allowed for."
    # A rarely rated aspect can come out on top by luck, so the leader is the surest.
    first = clear.iloc[int(clear["weight_low"].argmax())]
    margins = np.hypot(
        clear["weight_high"] - clear["weight"], first["weight_high"] - first["weight"]
    )
    level = clear["aspect"][first["weight"] - clear["weight"] <= margins]
    lead = f"{words.aspect.listed(level)} {'goes' if len(level) == 1 else 'go'} most"
    if len(level) == len(table) > 1:
        lead = "No aspect clearly goes more than the others"
    return (
        f"{lead} with the overall rating. With the other aspects equal, one more point on "
        f"{words.aspect(first['aspect'])} goes with {points(first)} ({first['reviews']:,} reviews)."
    )


def points(row: pd.Series) -> str:
    """A weight, such as "0.31 ± 0.04 more overall"."""
    return f"{row['weight']:.2f} ± {max(row['weight_high'] - row['weight'], 0.01):.2f} more overall"
