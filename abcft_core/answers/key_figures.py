"""The few large figures that a data set or an item opens on."""

import numpy as np

from abcft_core.answers.answer import KeyFigure
from abcft_core.answers.columns import cell
from abcft_core.answers.work import Work
from abcft_core.data.dataset import Dataset
from abcft_core.data.needs import lacks
from abcft_core.data.scale import Scale
from abcft_core.errors import NotEnoughDataError
from abcft_core.insights.overall import Change, OverallRating, Rank, overall_rating, recommending
from abcft_core.insights.reviews import choose_rows
from abcft_core.stats.measures import MIN_OPINIONS
from abcft_core.words import percent

Pairs = tuple[tuple[str, str], ...]
_CHANGES = {
    "up": (1, "a real rise"),
    "down": (-1, "a real fall"),
    "may be up": (0, "may be a rise, or chance"),
    "may be down": (0, "may be a fall, or chance"),
    "level": (0, "no clear change"),
    "too few": (0, "too few to tell"),
}


def key_figures(
    work: Work, item: str | None = None, rivals: tuple = (), segments: Pairs = ()
) -> list[KeyFigure]:
    """Of all reviews or of one item's, as far as the data has what each takes."""
    data = work.data
    if lacks(data, "overall"):
        return work(_without_overall, item, segments)
    try:
        found = work(overall_rating, item, rivals=rivals, segments=segments)
    except NotEnoughDataError:
        return work(_without_overall, item, segments)
    scale = data.rating_scale
    interval = "" if np.isnan(found.low) else f"; likely {found.low:.2f} to {found.high:.2f}"
    unrated = f"{found.rated:,} with an overall rating" if found.rated < found.reviews else ""
    whose = f"of {data.words.item(data.items[0])}" if lacks(data, "items") else ""
    return [
        KeyFigure("Mean overall rating", f"{found.mean:.2f}", f"out of {scale.high:g}{interval}"),
        _spread(found, scale),
        KeyFigure("Reviews", f"{found.reviews:,}", "; ".join(filter(None, [whose, unrated]))),
        *recommended(found.recommend),
        *([_change(found.change)] if found.change else []),
        *([_rank(data, found.rank)] if found.rank else []),
    ]


def _without_overall(data: Dataset, item: str | None, segments: Pairs) -> list[KeyFigure]:
    rows = choose_rows(data, item, segments=dict(segments))
    figures = [KeyFigure("Reviews", f"{len(rows):,}"), *recommended(recommending(data, rows))]
    counts = [np.bincount(column[rows] + 1, minlength=3) for column in data.sentiments.T]
    negative, _, positive = sum(counts, np.zeros(3, int))
    if opinions := positive + negative:
        detail = f"{positive:,} of {opinions:,} on all aspects"
        figures.insert(0, KeyFigure("Positive opinions", percent(positive / opinions), detail))
    return figures


def _spread(found: OverallRating, scale: Scale) -> KeyFigure:
    step = found.table.attrs["step"]
    places = np.rint((found.table["overall"] - scale.low) / step).astype(int)
    bars = np.bincount(places, found.table["share"], round((scale.high - scale.low) / step) + 1)
    return KeyFigure(
        f"Rated above {scale.positive_above:g}",
        percent(found.positive / found.rated),
        f"{percent(found.negative / found.rated)} below {scale.negative_below:g}",
        bars=bars.tolist(),
    )


def recommended(counts: tuple[int, int] | None) -> list[KeyFigure]:
    if counts is None:
        return []
    would, said = counts
    return [KeyFigure("Would recommend", percent(would / said), f"{would:,} of {said:,} who said")]


def change_figure(
    label: str, before: float, after: float, verdict: str, detail: str = ""
) -> KeyFigure:
    """The move of a mean between two periods, with its verdict after any `detail`."""
    tone, words = _CHANGES[verdict]
    # Of the rounded means, so that the figures on the screen agree.
    return KeyFigure(
        label, cell("signed", round(after, 2) - round(before, 2)), detail + words, tone
    )


def _change(change: Change) -> KeyFigure:
    before, after = change.mean_before, change.mean_after
    detail = f"from {before:.2f} to {after:.2f}, as of {change.after.end:%b %Y}: "
    return change_figure(f"{change.months}-month change", before, after, change.verdict, detail)


def _rank(data: Dataset, rank: Rank) -> KeyFigure:
    endings = {} if rank.place % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}
    return KeyFigure(
        "Rank",
        f"{rank.place:,}{endings.get(rank.place % 10, 'th')}",
        f"of {data.words.item.count(rank.among)} with {MIN_OPINIONS}+ ratings; "
        f"{rank.above:,} clearly higher, {rank.below:,} lower",
    )
