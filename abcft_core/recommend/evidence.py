"""What reviewers said of an item on the aspects a user stresses.

This is evidence beside a recommendation. It comes from counts, not from the model, whose own
reasons are `Model.explain` and `Model.explain_rank`.
"""

from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd

from abcft_core.data.dataset import Dataset
from abcft_core.data.vocabulary import Id
from abcft_core.recommend.auto import Auto
from abcft_core.recommend.model import Model
from abcft_core.recommend.newcomers import NewUser, User
from abcft_core.tools.controversy import score_columns
from abcft_core.tools.emphasis import aspect_emphasis
from abcft_core.tools.headlines import MIN_REVIEWS, SPLIT
from abcft_core.tools.measures import MIN_OPINIONS, wilson_interval
from abcft_core.tools.ranking import aspect_order
from abcft_core.words import counted, listed

_COLUMNS = ("aspect", "positive", "negative", "popularity", "controversy", "controversy_low")


def aspect_evidence(model: Model, user: User, item: Id) -> pd.DataFrame:
    """An item's counts by aspect, the aspect that the user stresses most first.

    With the default model, `outlook` is its predicted chance that the user likes the aspect.
    """
    data, aspects = model.data, np.arange(len(model.data.aspects))
    scores = score_columns(data, np.full(len(aspects), data.items.code(item)), aspects)
    table = pd.DataFrame({name: scores[name] for name in _COLUMNS})
    emphasis = _emphasis(data, user)
    table.insert(1, "emphasis", emphasis)
    if isinstance(model, Auto):
        table["outlook"] = model.predict_aspects(user, item).to_numpy()[0]
    order = aspect_order(data.aspects, emphasis, scores["positive"] + scores["negative"])
    return table.take(order).reset_index(drop=True)


def evidence_sentence(data: Dataset, user: User, evidence: pd.DataFrame) -> str:
    """`aspect_evidence` in words: the stressed aspect that is best liked, then any cautions."""
    judged = evidence[evidence["positive"] + evidence["negative"] > 0]
    if judged.empty:
        return "Nobody has given an opinion on its aspects."
    opinions = judged["positive"] + judged["negative"]
    low, high = wilson_interval(judged["positive"], opinions)
    stressed = judged["emphasis"].to_numpy()
    best = judged.to_dict("records")[np.lexsort((-low, -low * stressed, stressed == 0))[0]]
    sentence = _praise(data, user, best)
    solid = opinions >= MIN_OPINIONS
    disliked = solid & (high < 0.5)
    split = solid & ~disliked & (judged["controversy_low"] >= SPLIT)
    cautions = []
    if names := judged["aspect"][split].tolist():
        cautions.append(f"{listed(names)} split{'s' * (len(names) == 1)} reviewers")
    if names := judged["aspect"][disliked].tolist():
        cautions.append(f"most dislike {listed(names)}")
    return f"{sentence} Caution: {'; '.join(cautions)}." if cautions else sentence


def recommend_with_evidence(model: Model, user: User, n: int = 10) -> pd.DataFrame:
    """`Model.recommend` with each item's `evidence` in words."""
    table = model.recommend(user, n)
    table["evidence"] = [
        evidence_sentence(model.data, user, aspect_evidence(model, user, item))
        for item in table["item"]
    ]
    return table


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
    count = f"{row['positive']:,} of {counted(opinions, 'reviewer')} with an opinion liked"
    thin = " That is thin evidence." * (opinions < MIN_OPINIONS)
    if not row["emphasis"]:
        return f"{count} {row['aspect']} here.{thin}"
    if isinstance(user, NewUser):
        stress = f"You care about {row['aspect']}"
    elif (reviews := len(data.user_rows(user))) >= MIN_REVIEWS:
        stress = f"You stress {row['aspect']} in {row['emphasis']:.0%} of your reviews"
    else:
        times = f"{round(row['emphasis'] * reviews)} of your {reviews} reviews"
        stress = f"You stress {row['aspect']} in {times if reviews > 1 else 'your only review'}"
    return f"{stress}; {count} it here.{thin}"
