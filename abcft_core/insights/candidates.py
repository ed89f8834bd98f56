"""Weighing the candidate causes of a split against chance and against each other."""

from dataclasses import dataclass
from itertools import permutations

import numpy as np
from numpy.typing import NDArray

from abcft_core.insights.factors import Factor
from abcft_core.insights.permutation import SHUFFLES, Association, associate, design_effect
from abcft_core.stats.measures import MIN_OPINIONS, controversy
from abcft_core.stats.significance import FALSE_DISCOVERY_RATE, q_values
from abcft_core.stats.thresholds import NOTICEABLE

SLIGHT = 0.05
"""A real effect that accounts for less of the disagreement than this is no explanation."""
RULED_OUT = 0.2
"""A candidate is dismissed only if it accounts for less than this, with 95% confidence."""
AGREED = 0.2
"""Below this controversy, nine in ten agree."""
_ORDER = ("explains", "entangled", "stand-in", "slight", "no", "too few", "constant")
_SHUFFLES_GIVEN_A_RIVAL = 499


@dataclass(frozen=True, eq=False)
class Group:
    name: str
    cells: NDArray[np.intp]
    positive: int
    negative: int


@dataclass(eq=False)
class Candidate:
    """A factor that may explain a split. `verdict` is one of:

    "explains"   the split follows it, also with each other explanation held fixed
    "entangled"  it and `rival` both fit, and neither adds to the other
    "stand-in"   it fits only because it goes together with `rival`
    "slight"     a real effect, but a small part of the split
    "no"         ruled out as a main cause
    "too few"    neither shown nor ruled out
    "constant"   the same in all these reviews
    """

    factor: Factor
    fit: Association | None
    opinions: int
    inflation: float = 1
    p_value: float = np.nan
    q_value: float = np.nan
    explained: float = np.nan
    explained_high: float = np.nan
    verdict: str = "too few"
    rival: Factor | None = None

    @classmethod
    def test(
        cls, liked: NDArray[np.bool_], factor: Factor, shuffles: int, users: np.ndarray | None
    ) -> Candidate:
        known = liked[factor.cells >= 0]
        if not len(factor.sides) or known.all() or not known.any():
            return cls(factor, None, len(known))
        inflation = 1 if users is None else design_effect(known, users[factor.cells >= 0])
        fit = associate(liked, factor, None, shuffles, inflation)
        high = max(fit.explained, fit.explained_high)
        return cls(factor, fit, len(known), inflation, fit.p_value, np.nan, fit.explained, high)

    @property
    def significant(self) -> bool:
        return self.q_value <= FALSE_DISCOVERY_RATE

    @property
    def noticeable(self) -> bool:
        shares = [group.positive / (group.positive + group.negative) for group in self.groups()]
        return bool(np.ptp(shares) >= NOTICEABLE)

    @property
    def shown(self) -> bool:
        """Whether opinions really differ with it, whatever lies behind that."""
        return self.verdict in ("explains", "entangled", "stand-in", "slight")

    def groups(self) -> list[Group]:
        """Its groups. Unless significant, it is cut in the middle: a sharpest cut would mislead."""
        if self.fit is None:
            return []
        side, sides = self.fit.side, self.factor.sides
        if not self.significant:
            off_middle = np.abs(2 * self.factor.on_sides(self.fit.total) - self.opinions)
            side = int(np.where(sides[:, -1], off_middle, np.inf).argmin())
        group_of, names = self.factor.groups(side)
        groups = []
        for number, name in enumerate(names):
            cells = np.flatnonzero(group_of == number)
            positive, total = int(self.fit.positive[cells].sum()), int(self.fit.total[cells].sum())
            groups.append(Group(name, cells, positive, total - positive))
        if self.factor.kind == "segment":
            groups.sort(key=lambda group: group.positive / (group.positive + group.negative))
        return groups


def judge(
    liked: NDArray[np.bool_], factors: list[Factor], users: np.ndarray | None = None
) -> list[Candidate]:
    """Test the factors of one split under one false discovery rate. Returns them best first.

    `users` has each opinion's author, with each author's opinions side by side.
    """
    # Enough shuffles that one test alone can clear the threshold that all of them share.
    shuffles = max(SHUFFLES, 50 * len(factors))
    candidates = [Candidate.test(liked, factor, shuffles, users) for factor in factors]
    for each, q in zip(candidates, q_values([c.p_value for c in candidates]), strict=True):
        each.q_value = q
        if each.factor.constant:
            each.verdict = "constant"
        elif each.significant and each.explained >= SLIGHT:
            each.verdict = "explains"
        elif each.factor.mostly_pooled:
            each.verdict = "too few"
        elif each.significant:
            each.verdict = "slight" if each.noticeable else "no"
        elif each.explained_high < RULED_OUT:
            each.verdict = "no"
    ranked = sorted(candidates, key=lambda each: -np.nan_to_num(each.explained * each.opinions))
    fitting = [each for each in ranked if each.verdict == "explains"]
    adds = {pair: _adds_to(liked, *pair) for pair in permutations(fitting, 2)}
    for each in fitting:
        beaten_by = [r for r in fitting if r is not each and adds[r, each] and not adds[each, r]]
        if beaten_by:
            each.verdict, each.rival = "stand-in", beaten_by[0].factor
    standing = [each for each in fitting if each.verdict == "explains"] or fitting
    for each in standing:
        tied_with = [rival for rival in standing if rival is not each and not adds[each, rival]]
        if tied_with:
            each.verdict, each.rival = "entangled", tied_with[0].factor
    return sorted(ranked, key=lambda each: _ORDER.index(each.verdict))


def overall_verdict(positive: int, negative: int, candidates: list[Candidate]) -> str:
    verdicts = {each.verdict for each in candidates} - {"constant"}
    if "explains" in verdicts:
        return "explained"
    if "entangled" in verdicts:
        return "entangled"
    if positive + negative < MIN_OPINIONS:
        return "too few"
    if controversy(positive, negative) < AGREED:
        return "agreed"
    if not verdicts:
        return "unchecked"
    return "too few" if "too few" in verdicts else "unexplained"


def _adds_to(liked: NDArray[np.bool_], candidate: Candidate, rival: Candidate) -> bool:
    """Whether opinions still follow a candidate among reviews that are alike in its rival."""
    fit = associate(
        liked, candidate.factor, rival.factor, _SHUFFLES_GIVEN_A_RIVAL, candidate.inflation
    )
    # In a huge sample, what leaks through the rival's finite bands is significant too.
    return fit.p_value <= FALSE_DISCOVERY_RATE and fit.explained >= candidate.explained / 10
