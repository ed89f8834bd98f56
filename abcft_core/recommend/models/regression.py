"""Small regressions. Each starts from given weights and leaves them only as evidence demands."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, log_expit, softmax
lazy from scipy.optimize import minimize

from abcft_core.stats.measures import Floats

# It weighs a list against the penalty about as log p would, where p is near 1 / 25.
_GAIN = 5
SignalValues = Mapping[str, np.ndarray]


@dataclass(frozen=True)
class Weight:
    """The `reason` that a signal counts under, its weight before any evidence, and its least."""

    reason: str
    start: float = 0.0
    least: float | None = None


Loss = Callable[[np.ndarray, np.ndarray], tuple[float, np.ndarray]]
"""The loss of some sums of signals, given what happened, and its slope in each sum."""


def squared_error(sums: np.ndarray, targets: np.ndarray) -> tuple[float, np.ndarray]:
    return np.square(sums - targets).sum(dtype=np.float64) / 2, sums - targets


def log_loss(sums: np.ndarray, signs: np.ndarray) -> tuple[float, np.ndarray]:
    return -log_expit(signs * sums).sum(dtype=np.float64), -signs * expit(-signs * sums)


def list_loss(sums: np.ndarray, gains: np.ndarray) -> tuple[float, np.ndarray]:
    """Minus the sum of gain x sqrt(p), where p is each row's softmax over the gains from 0 up.

    Unlike log p, the root gives little for moving an item from place 200 to place 100, so the
    weights are spent on the top of the list.
    """
    chances = softmax(np.where(gains < 0, -np.inf, sums), axis=1)
    earned = _GAIN * gains.clip(0) * np.sqrt(chances)
    per_list = earned.sum(axis=1, keepdims=True)
    return -2 * per_list.sum(dtype=np.float64), chances * per_list - earned


def fit_weights(
    weights: Mapping[str, Weight],
    cases: Iterable[tuple[SignalValues, np.ndarray]],
    loss: Loss,
    penalty: float,
) -> Floats:
    """The w that minimises the loss of w . signals, plus penalty / 2 x |w - start|^2."""
    start, designs, outcomes = np.array([each.start for each in weights.values()]), [], []
    for signals, outcome in cases:
        designs.append([np.broadcast_to(signals[name], outcome.shape) for name in weights])
        outcomes.append(outcome)
    if not sum(each.size for each in outcomes):
        return start
    happened = np.concatenate(outcomes, dtype=np.float32)
    design = np.concatenate(designs, axis=1, dtype=np.float32).reshape(len(start), -1)

    def objective(w: Floats) -> tuple[float, Floats]:
        value, slope = loss((w.astype(np.float32) @ design).reshape(happened.shape), happened)
        off = w - start
        return value + penalty * off @ off / 2, design @ slope.ravel() + penalty * off

    bounds = [(each.least, None) for each in weights.values()]
    return minimize(objective, start, jac=True, bounds=bounds, tol=1e-6).x


def weighted(
    weights: Mapping[str, Weight], values: Floats, signals: SignalValues
) -> dict[str, Floats]:
    """The weighted signals, added up by reason."""
    parts: dict[str, Floats] = {}
    for (name, each), value in zip(weights.items(), values, strict=True):
        parts[each.reason] = parts.get(each.reason, 0) + value * signals[name]
    return parts
