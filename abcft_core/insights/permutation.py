"""Whether opinions follow a factor: a permutation test that allows for the search of a cut."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import chndtrinc

from abcft_core.insights.factors import Factor

SHUFFLES = 1999
_FIRST_LOOK = 199
# A spell has two ends to fit where a turn has one, so it must fit this much better to be chosen.
_SPELL_HANDICAP = 6.0


@dataclass(frozen=True, eq=False)
class Association:
    """`explained` is the share of the disagreement that goes with the factor, less what chance
    gives, and `explained_high` its upper 95% bound. `side` is the sharpest of the factor's sides;
    `positive` and `total` count the opinions in each of its cells.
    """

    p_value: float
    explained: float
    explained_high: float
    side: int
    positive: NDArray[np.int64]
    total: NDArray[np.int64]


def associate(
    liked: NDArray[np.bool_],
    factor: Factor,
    given: Factor | None = None,
    shuffles: int = SHUFFLES,
    inflation: float = 1,
) -> Association:
    """Test a factor that has at least one side, holding the factor `given` fixed.

    Each side gets the Cochran-Mantel-Haenszel statistic over the strata s of `given`,

        z² = (sum of (positive_s - n_s p_s))² / sum of n_s (N_s - n_s) p_s (1 - p_s) / (N_s - 1),

    where n_s of the stratum's N_s opinions are on that side and p_s of all N_s are positive. A
    segment scores Pearson's sum over its values; time and harshness score their best side.
    Opinions are then shuffled within strata and the whole search is repeated on each shuffle. A
    shuffle is a hypergeometric draw of the cells' counts, so its cost does not grow with the data.

    Where people repeat themselves, chance strays further than a shuffle does, by `inflation`.
    """
    total, positive = _tabulate(liked, factor, given)
    sizes, likes = total.sum(axis=1), positive.sum(axis=1)
    rate, opinions = likes / sizes, int(sizes.sum())
    inside = factor.on_sides(total)
    spread = rate * (1 - rate) / np.maximum(sizes - 1, 1)
    variance = spread @ (inside * (sizes[:, None] - inside))
    precision = np.divide(1, variance, out=np.zeros_like(variance), where=variance > 1e-9)
    expected = rate @ total
    handicap = spell_handicap(factor) if factor.kind == "time" else 0

    def squares(counts: np.ndarray) -> np.ndarray:
        excess = factor.on_sides(counts - expected)
        if factor.kind == "reviewers":  # Only the generous liking it more is an explanation.
            excess = excess.clip(min=0)
        return excess**2 * precision

    def score(counts: np.ndarray) -> np.ndarray:
        if factor.kind == "segment":
            return (squares(counts) * (1 - inside.sum(axis=0) / opinions)).sum(axis=-1)
        return (squares(counts) - handicap).max(axis=-1)

    rng = np.random.default_rng(0)

    def shuffled(count: int) -> np.ndarray:
        strata = zip(total, likes, strict=True)
        return score(np.sum([rng.multivariate_hypergeometric(*s, count) for s in strata], axis=0))

    counts = positive.sum(axis=0)
    deflated = expected + (counts - expected) / np.sqrt(inflation)
    observed, chance = float(score(deflated)) - 1e-9, shuffled(_FIRST_LOOK)
    if (chance >= observed).mean() < 0.15:  # More shuffles only matter near significance.
        chance = np.r_[chance, shuffled(shuffles - _FIRST_LOOK)]

    side = int((squares(counts) - handicap).argmax())
    chi2, freedom = float(squares(deflated)[side]), 1
    if factor.kind == "segment":
        chi2, freedom = observed, factor.size - 1
    overall = likes.sum() / opinions
    left = sizes @ (rate * (1 - rate)) / max(opinions * overall * (1 - overall), 1e-9)
    effective_size = max(opinions / inflation, 2)
    by_chance = min(float(chance.mean()), effective_size - 2)
    return Association(
        p_value=float((chance >= observed).sum() + 1) / (len(chance) + 1),
        explained=float(
            np.clip(left * (chi2 - by_chance) / (effective_size - 1 - by_chance), 0, 1)
        ),
        explained_high=min(
            1.0, float(chndtrinc(max(chi2, freedom), freedom, 0.05)) / effective_size
        ),
        side=side,
        positive=counts,
        total=total.sum(axis=0),
    )


def spell_handicap(time: Factor) -> NDArray[np.float64]:
    """What each side's score is docked."""
    return np.where(time.sides[:, -1], 0, _SPELL_HANDICAP)


def design_effect(liked: np.ndarray, users: NDArray[np.integer]) -> float:
    """How many of these opinions it takes to weigh as one person's: 1 if nobody gave two.

    The design effect: the variance of their sum when each user's count as one, over that when not.
    """
    residuals = liked - liked.mean()
    by_user = np.add.reduceat(residuals, np.flatnonzero(np.diff(users, prepend=-1)))
    return max(1.0, round(float(np.square(by_user).sum() / np.square(residuals).sum()), 9))


def _tabulate(
    liked: NDArray[np.bool_], factor: Factor, given: Factor | None
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """All and positive opinions as strata x cells. Where `given` is unknown is a stratum too."""
    strata, width = 1 if given is None else given.size + 1, factor.size + 1
    key = factor.cells.astype(np.int16) + 1
    if given is not None:
        key += (given.cells.astype(np.int16) + 1) * width
    table = np.bincount(2 * key + liked, minlength=2 * strata * width).reshape(strata, width, 2)
    table = table[table[:, 1:].any(axis=(1, 2)), 1:]
    return table.sum(axis=2), table[:, :, 1]
