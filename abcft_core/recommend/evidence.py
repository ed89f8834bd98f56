"""What reviewers said of an item on the aspects a user stresses.

This is evidence beside a recommendation. It comes from counts, not from the model, whose own
reasons are `Model.explain` and `Model.explain_rank`.
"""

from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd

from abcft_core.data.dataset import Dataset
from abcft_core.data.needs import need
from abcft_core.data.vocabulary import Id
from abcft_core.recommend.histories import liked
from abcft_core.recommend.model import Model
from abcft_core.recommend.models.auto import Auto
from abcft_core.recommend.newcomers import NewUser, User
from abcft_core.stats.measures import MIN_OPINIONS, wilson_interval
from abcft_core.stats.ranking import aspect_order
from abcft_core.stats.thresholds import MIN_REVIEWS, SPLIT
from abcft_core.tools.controversy import score_columns
from abcft_core.tools.emphasis import aspect_emphasis

_COLUMNS = (
    "aspect",
    "emphasis",
    "positive",
    "negative",
    "popularity",
    "controversy",
    "controversy_low",
)
Counts = dict[Hashable, np.ndarray]
"""The columns of `aspect_evidence`. A frame for each pick would take longer than the picking."""


def aspect_evidence(model: Model, user: User, item: Id) -> pd.DataFrame:
    """An item's counts by aspect, the aspect that the user stresses most first.

    With the default model, `outlook` is its predicted chance that the user likes the aspect.
    """
    need(model.data, "aspects", "see what reviewers said of them")
    order, counts = _counts(model.data, _emphasis(model.data, user), item)
    table = pd.DataFrame(counts)
    if isinstance(model, Auto):
        table["outlook"] = model.predict_aspects(user, item).to_numpy()[0, order]
    return table


def recommend_with_evidence(
    model: Model, user: User, n: int = 10, order: str = "score"
) -> pd.DataFrame:
    """`Model.recommend` with each item's `caution` (empty if none) and `evidence`, in words."""
    table = model.recommend(user, n, order)
    if not model.data.aspects:
        evidence = [_overall_support(model.data, item) for item in table["item"]]
        return table.assign(caution="", evidence=evidence)
    emphasis = _emphasis(model.data, user)
    counts = [_counts(model.data, emphasis, item)[1] for item in table["item"]]
    table["caution"] = [_caution(model.data, each) for each in counts]
    table["evidence"] = [_support(model.data, user, each) for each in counts]
    return table


def in_words(data: Dataset, user: User, table: pd.DataFrame) -> tuple[str, str]:
    """The evidence and the caution for a table of `aspect_evidence`."""
    counts = {name: column.to_numpy() for name, column in table.items()}
    return _support(data, user, counts), _caution(data, counts)


def _counts(data: Dataset, emphasis: np.ndarray, item: Id) -> tuple[np.ndarray, Counts]:
    """The aspects' codes, the most stressed first, and the columns in that order."""
    aspects = np.arange(len(data.aspects))
    scores = score_columns(data, np.full(len(aspects), data.items.code(item)), aspects)
    order = aspect_order(data.aspects, emphasis, scores["positive"] + scores["negative"])
    columns = scores | {"emphasis": emphasis}
    return order, {name: np.asarray(columns[name])[order] for name in _COLUMNS}


def _overall_support(data: Dataset, item: Id) -> str:
    assert data.overall is not None
    ratings = data.overall[data.item_rows(item)]
    raters, fans = int((~np.isnan(ratings)).sum()), liked(ratings, data.rating_scale).sum()
    return (
        f"{fans:,} of {data.words.reviewer.count(raters)} rated it in the top quarter of the scale."
        f"{_thin(raters)}"
    )


def _thin(opinions: int) -> str:
    return " That is thin evidence." if opinions < MIN_OPINIONS else ""


def _support(data: Dataset, user: User, counts: Counts) -> str:
    """The stressed aspect that is most surely liked, in words."""
    opinions = counts["positive"] + counts["negative"]
    if not len(judged := np.flatnonzero(opinions)):
        return "Nobody has given an opinion on its aspects."
    low = wilson_interval(counts["positive"][judged], opinions[judged])[0]
    stressed = counts["emphasis"][judged]
    best = judged[np.lexsort((-low, -low * stressed, stressed == 0))[0]]
    return _praise(data, user, {name: column[best] for name, column in counts.items()})


def _caution(data: Dataset, counts: Counts) -> str:
    """The aspects that surely split the reviewers, and those that most surely dislike."""
    opinions = counts["positive"] + counts["negative"]
    solid = opinions >= MIN_OPINIONS
    disliked = solid & (wilson_interval(counts["positive"], opinions)[1] < 0.5)
    split = solid & ~disliked & (counts["controversy_low"] >= SPLIT)
    words, cautions = data.words, []
    if names := counts["aspect"][split].tolist():
        verb = "splits" if len(names) == 1 else "split"
        cautions.append(f"{words.aspect.listed(names)} {verb} {words.reviewer.plural}.")
    if names := counts["aspect"][disliked].tolist():
        cautions.append(f"Most dislike {words.aspect.listed(names)}.")
    return " ".join(cautions)


def _emphasis(data: Dataset, user: User) -> np.ndarray:
    if isinstance(user, NewUser):
        return user.weights(data)
    if user not in data.users:
        return np.zeros(len(data.aspects))
    return (
        aspect_emphasis(data, user).set_index("aspect")["emphasis"][list(data.aspects)].to_numpy()
    )


def _praise(data: Dataset, user: User, row: dict[Hashable, Any]) -> str:
    opinions = row["positive"] + row["negative"]
    count = f"{row['positive']:,} of {data.words.reviewer.count(opinions)} with an opinion liked"
    aspect, thin = data.words.aspect(row["aspect"]), _thin(opinions)
    if not row["emphasis"]:
        return f"{count} {aspect} here.{thin}"
    they = f"This {data.words.user.noun}"
    if isinstance(user, NewUser):
        stress = f"You care about {aspect}"
    elif (reviews := len(data.user_rows(user))) >= MIN_REVIEWS:
        stress = f"{they} stresses {aspect} in {row['emphasis']:.0%} of their reviews"
    else:
        times = f"{round(row['emphasis'] * reviews)} of their {reviews} reviews"
        stress = f"{they} stresses {aspect} in {times if reviews > 1 else 'their only review'}"
    return f"{stress}; {count} it here.{thin}"
