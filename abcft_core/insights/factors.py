"""The things a split of opinions might follow: a segment, time, or reviewers' harshness."""

import re
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from abcft_core.data.dataset import Rows, Segment
from abcft_core.data.periods import Period
from abcft_core.data.wording import Words
from abcft_core.stats.measures import MIN_OPINIONS

MOST_VALUES, MOST_PERIODS, MOST_BANDS = 30, 40, 10
OTHER_VALUES = "all rarer values"
Counted = NDArray[np.bool_] | slice
"""Which of some reviews hold an opinion."""
_ALL = slice(None)
_VERDICT = re.compile(r"recommend(?!er)|satisf|sentiment|verdict|(?<![a-z])nps(?![a-z])", re.I)


@dataclass(frozen=True, eq=False)
class Factor:
    """Opinions sorted into a few cells; `cells` is -1 where the factor is unknown.

    `places` has the cell of every review, also of those without an opinion, which set no cell.
    Each row of `sides` is one way to set a run of cells against the rest. `labels` names a
    segment's cells, and `days` holds the first and last day of each cell of time.
    """

    kind: str
    name: str
    places: NDArray[np.int8]
    cells: NDArray[np.int8]
    sides: NDArray[np.bool_]
    labels: tuple[str, ...] = ()
    days: NDArray[np.datetime64] | None = None
    constant: bool = False
    mostly_pooled: bool = False

    @property
    def size(self) -> int:
        return self.sides.shape[1]

    def said(self, words: Words) -> str:
        """Its name for a sentence."""
        return words.segment(self.name) if self.kind == "segment" else words.phrase(self.name)

    def on_sides(self, counts: np.ndarray) -> np.ndarray:
        """Counts per cell, along the last axis, summed over each side."""
        # Not a matrix product, whose threads crawl when several visitors ask at once.
        running = np.cumulative_sum(counts, axis=-1, include_initial=True)
        starts = self.sides.argmax(axis=1)
        return running[..., starts + self.sides.sum(axis=1)] - running[..., starts]

    def groups(self, side: int) -> tuple[NDArray[np.intp], list[str]]:
        """The group of each cell, and the groups' names, when the factor is cut at one side."""
        if self.kind == "segment":
            return np.arange(self.size), list(self.labels)
        group = np.cumsum(np.diff(self.sides[side], prepend=self.sides[side, 0]))
        if self.days is None:
            return group, ["harsher reviewers", "more generous reviewers"]
        spans = [self.days[group == each] for each in range(group[-1] + 1)]
        return group, [str(Period(span[0, 0], span[-1, 1])) for span in spans]


def is_verdict(segment: Segment) -> bool:
    """Whether a column, such as `recommended`, is itself an opinion, and so explains none."""
    return bool(_VERDICT.search(segment.name))


def segment_factor(segment: Segment, rows: Rows, counted: Counted = _ALL) -> Factor:
    """A cell for each of the commonest values that have enough opinions, and one for the rest."""
    codes = segment.codes[rows] + 1
    sizes = np.bincount(codes[counted], minlength=codes.max(initial=0) + 1)
    sizes[0] = 0
    named = np.argsort(-sizes, kind="stable")[:MOST_VALUES]
    named = named[sizes[named] >= MIN_OPINIONS]
    labels = [segment.values[int(code) - 1] for code in named]
    pooled = int(sizes.sum() - sizes[named].sum())
    cell_of = np.full(len(sizes), len(named) if pooled >= MIN_OPINIONS else -1, np.int8)
    cell_of[0], cell_of[named] = -1, np.arange(len(named))
    if pooled >= MIN_OPINIONS:
        labels.append(OTHER_VALUES)
    sides = np.eye(len(labels), dtype=bool)
    return Factor(
        "segment",
        segment.name,
        cell_of[codes],
        cell_of[codes[counted]],
        sides if len(labels) > 1 else sides[:0],  # One cell has no rest to be set against.
        labels=tuple(labels),
        constant=bool(np.count_nonzero(sizes) == 1 and 2 * sizes.sum() > len(codes[counted])),
        mostly_pooled=bool(2 * pooled > sizes.sum()),
    )


def time_factor(dates: NDArray[np.datetime64], counted: Counted = _ALL) -> Factor:
    """Every lasting turn, and every spell that came and went, between periods of equal evidence."""
    known = ~np.isnat(dates)
    days = dates[known].astype("datetime64[D]", copy=False).view(np.int64)
    places, sizes, ends = _bands(days, known, counted, MOST_PERIODS)
    starts, stops = np.triu_indices(len(sizes) + 1, 1)
    sides = _runs(sizes, starts[starts > 0], stops[starts > 0])
    spans, constant = ends.view("datetime64[D]"), len(days) > 1 and days.min() == days.max()
    return Factor("time", "time", places, places[counted], sides, days=spans, constant=constant)


def harshness_factor(generosity: NDArray[np.float32], counted: Counted = _ALL) -> Factor:
    """Every cut between harsher and more generous reviewers."""
    known = ~np.isnan(generosity)
    values = generosity[known]
    steps = np.rint(values * (4096 / (np.abs(values).max(initial=0) or 1))).astype(np.int64)
    places, sizes, _ = _bands(steps, known, counted, MOST_BANDS)
    starts = np.arange(1, len(sizes))
    sides = _runs(sizes, starts, np.full(len(starts), len(sizes)))
    return Factor("reviewers", "reviewers’ harshness", places, places[counted], sides)


def _bands(
    values: NDArray[np.int64], known: NDArray[np.bool_], counted: Counted, most: int
) -> tuple[NDArray[np.int8], NDArray[np.int64], NDArray[np.int64]]:
    """Quantile bands of the opinions that keep equal values together.

    Gives each review's band, and each band's opinions and its lowest and highest value.
    """
    places, counts = np.full(len(known), -1, np.int8), np.zeros(len(known), bool)
    counts[counted] = True
    if not (counts := counts[known]).any():
        return places, np.zeros(0, np.int64), np.zeros((0, 2), np.int64)
    lowest = values.min()
    offsets = values - lowest
    present = np.flatnonzero(np.bincount(offsets))
    sizes = np.bincount(offsets[counts], minlength=present[-1] + 1)[present]
    total, held = int(sizes.sum()), np.flatnonzero(sizes)
    middles = (np.cumsum(sizes) - sizes / 2)[held] / total
    firsts = held[np.unique((middles * min(most, total // 5)).astype(int), return_index=True)[1]]
    firsts[0] = 0  # A value without opinions joins the band before it, or else the first.
    band_of = np.searchsorted(present[firsts], np.arange(present[-1] + 1), "right") - 1
    places[known] = band_of.astype(np.int8)[offsets]
    ends = np.c_[present[firsts], np.maximum.reduceat(present, firsts)] + lowest
    return places, np.add.reduceat(sizes, firsts), ends


def _runs(sizes: np.ndarray, starts: np.ndarray, stops: np.ndarray) -> NDArray[np.bool_]:
    """The runs of cells `start:stop` that leave enough opinions both inside and outside."""
    cell = np.arange(len(sizes))
    runs = (cell >= starts[:, None]) & (cell < stops[:, None])
    inside = runs @ sizes
    return runs[np.minimum(inside, sizes.sum() - inside) >= MIN_OPINIONS]
