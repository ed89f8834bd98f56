"""The interface of every model. A model itself only says what its prediction is the sum of."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from abcft_core.data.dataset import Dataset
from abcft_core.data.vocabulary import Id
from abcft_core.errors import AbcftError, check_choice, check_count
from abcft_core.progress import Progress, silent
from abcft_core.recommend.histories import (
    Cells,
    Histories,
    codes_of,
    reviewed_items,
    top_quarter,
)
from abcft_core.recommend.models.biases import ITEM_BIAS, USER_BIAS, Biases
from abcft_core.recommend.newcomers import NewUser, User, steering
from abcft_core.stats.measures import Floats, share
from abcft_core.stats.ranking import top

CLIPPED = "Kept within the scale"
ORDERS = ("score", "rating")
Parts = dict[str, np.ndarray]

_PAIRS_PER_BLOCK = 1_000


@dataclass(frozen=True, eq=False)
class Terms:
    """The addends of some predictions by reason. Where `stuck`, the baseline answers instead."""

    parts: Parts
    stuck: np.ndarray | bool = False
    neighbors: np.ndarray | None = None


@dataclass(frozen=True, eq=False)
class Ranking:
    """The addends of some scores by reason, and the predicted ratings of the same cells."""

    parts: Parts
    ratings: Floats

    def scores(self, cells: Cells) -> Floats:
        return sum(self.parts.values(), np.zeros(cells.shape))


class Model:
    """A fitted model. It never changes, so threads can share it.

    A user is an id or a `NewUser`. An id that is not in the data is a user without reviews.
    """

    summary: ClassVar[str]
    ranks_by: ClassVar[str | None] = None
    """What orders the recommendations, where that is not the predicted rating."""
    holds_back = True
    """Whether the items predicted below the user's usual rating come last."""
    stuck_because: ClassVar[str] = ""

    def __init__(
        self, data: Dataset, seed: int, progress: Progress, biases: Biases | None = None
    ) -> None:
        self.data, self.scale = data, data.rating_scale
        self.stand_in = data.overall is None
        """Whether the mean aspect rating stands in for the overall one."""
        if biases is None:
            progress(0, "Learning the biases")
            biases = Biases.fit(self._known)
        self._biases = biases

    @cached_property
    def _known(self) -> Histories:
        return Histories.of(self.data)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} model of {self.data!r}>"

    def predict(self, users: User | Iterable[Id], items: Id | Iterable[Id]) -> Floats:
        """The overall rating of each pair, within the scale. A single user or item is repeated."""
        return self._predictions(users, items)["predicted_rating"]

    def predictions(
        self, users: User | Iterable[Id], items: Id | Iterable[Id], *, progress: Progress = silent
    ) -> pd.DataFrame:
        """`predict` as a table that also says why a row is a `fallback` (empty if it is none)."""
        return pd.DataFrame(self._predictions(users, items, progress))

    def usual_rating(self, user: User) -> float:
        """The user's mean rating, or everyone's, but at most where the top quarter begins."""
        return float(self._usual(self._person(user))[0])

    def recommend(self, user: User, n: int = 10, order: str = "score") -> pd.DataFrame:
        """The n best items that the user has not reviewed: item, score and `predictions`.

        Those predicted `below_usual` come after all others. With `order="rating"` the score is the
        predicted rating, whatever else the model would rank by.
        """
        check_count("n", n)
        cells, ranking = self._ranked_for(user, order)
        scores, keys = ranking.scores(cells)[0], self._sort_keys(cells, ranking, order)[0]
        if isinstance(user, NewUser):
            reviewed = cells.people.items
        else:
            reviewed = reviewed_items(self.data, user).indices
        left = np.delete(np.arange(len(keys)), reviewed)
        best = top(n, -keys[left])
        codes = left[best.positions]
        ids = self.data.items.decode(codes)
        columns = {"item": ids, "score": scores[codes]} | self._predictions(user, ids)
        below = self._below_usual(cells, ranking)[0, codes]
        return best.table(columns | {"below_usual": below})

    def recommend_many(
        self, users: Iterable[Id], n: int = 10, *, progress: Progress = silent
    ) -> pd.DataFrame:
        """Several users' lists in one table: user, rank (from 1), item and score."""
        check_count("n", n)
        ids = pd.Series([users] if isinstance(users, str | int) else list(users), dtype=str)
        people = Histories.of(self.data, self.data.users.find_all(ids))
        reviewed, contenders = reviewed_items(self.data, ids), self._contenders(n)
        best = np.full((len(people), min(n, people.n_items)), -1)
        top_scores = np.empty(best.shape)
        for span, block in people.blocks(contenders):
            progress(span.start / len(people), "Ranking")
            cells, scores, keys = self._bulk_scores(block, contenders)
            keys[cells.of(reviewed[span])] = -np.inf
            places = _best_columns(keys, best.shape[1])
            top_scores[span] = np.take_along_axis(scores, places, axis=1)
            best[span] = np.where(
                places < 0, -1, np.take_along_axis(cells.codes[1], places, axis=1)
            )
        who, place = np.nonzero(best >= 0)
        columns = {"user": ids.array.take(who), "rank": place + 1}
        items = self.data.items.decode(best[who, place])
        return pd.DataFrame(columns | {"item": items, "score": top_scores[who, place]})

    def explain(self, user: User, item: Id) -> pd.DataFrame:
        """Reasons whose contributions add up to the prediction. A fallback's rows say they are."""
        cells = Cells(self._person(user), (np.array([0]), codes_of(self.data.items, item)))
        terms = self._settled(cells)
        why = str(self._fallbacks(cells, terms)[0])
        parts = self._baseline(cells) if np.any(terms.stuck) else terms.parts
        table = {name: part.item() for name, part in parts.items()}
        if why:
            table = {f"{name} (fallback: {why})": part for name, part in table.items()}
        total = sum(table.values())
        if clipped := np.clip(total, self.scale.low, self.scale.high) - total:
            table[CLIPPED] = clipped
        return _reasons(table, why)

    def explain_rank(self, user: User, item: Id, order: str = "score") -> pd.DataFrame:
        """Reasons whose contributions add up to the item's `score` in `recommend`."""
        code, (cells, ranking) = self.data.items.code(item), self._ranked_for(user, order)
        parts = ranking.parts.items()
        return _reasons({name: np.broadcast_to(x, cells.shape)[0, code] for name, x in parts})

    def _terms(self, cells: Cells) -> Terms:
        """The model's formula, for items that are in the data."""
        raise NotImplementedError

    def _ranking(self, cells: Cells) -> Ranking:
        """The model's own order."""
        return self._by_rating(cells)

    def _by_rating(self, cells: Cells) -> Ranking:
        ratings = self._total(cells, self._terms(cells))
        return Ranking({"Predicted rating, before clipping": ratings}, ratings)

    def _ranked_for(self, user: User, order: str) -> tuple[Cells, Ranking]:
        """All items for one user, moved by what a newcomer stresses."""
        check_choice("order", order, ORDERS)
        cells = Cells(self._person(user))
        ranking = self._by_rating(cells) if order == "rating" else self._ranking(cells)
        steered = ranking.parts | self._steering(user, ranking.scores(cells))
        return cells, Ranking(steered, ranking.ratings)

    def _usual(self, people: Histories) -> Floats:
        rated = people.rated
        means = share(rated.user_sums(rated.ratings), rated.sizes)
        return np.nan_to_num(means, nan=self._biases.mean).clip(max=top_quarter(self.scale))

    def _below_usual(self, cells: Cells, ranking: Ranking) -> NDArray[np.bool_]:
        return ranking.ratings.clip(self.scale.low) < cells.user(self._usual(cells.people)) - 1e-6

    def _sort_keys(self, cells: Cells, ranking: Ranking, order: str = "score") -> Floats:
        """The scores, with the items below the user's usual moved under all others."""
        scores = ranking.scores(cells)
        if order == "score" and not self.holds_back:
            return scores
        return scores - (np.ptp(scores) + 1) * self._below_usual(cells, ranking)

    def _contenders(self, n: int) -> int:
        """How many items `recommend_many` scores for a list of n."""
        return len(self.data.items)

    def _bulk_scores(self, people: Histories, contenders: int) -> tuple[Cells, Floats, Floats]:
        """Each user's contenders, their scores, and the keys that they are sorted by."""
        cells = Cells(people)
        ranking = self._ranking(cells)
        return cells, ranking.scores(cells), self._sort_keys(cells, ranking)

    def _person(self, user: User) -> Histories:
        if isinstance(user, NewUser):
            return user.history(self.data)
        return Histories.of(self.data, np.array([self.data.users.find(user)], np.int32))

    def _steering(self, user: User, scores: Floats) -> Parts:
        if not isinstance(user, NewUser) or not (emphasis := user.weights(self.data)).any():
            return {}
        unit = scores.std() if np.ptp(scores) else 1
        return {name: unit * part[None] for name, part in steering(self.data, emphasis).items()}

    def _baseline(self, cells: Cells) -> Parts:
        parts = self._biases.parts(cells)
        if cells.pairs:
            parts[ITEM_BIAS] = np.where(cells.pairs[1] >= 0, parts[ITEM_BIAS], 0)
        return parts

    def _settled(self, cells: Cells) -> Terms:
        """The terms of some pairs, stuck also where the item is unknown."""
        assert cells.pairs
        who, items = cells.pairs
        terms = self._terms(Cells(cells.people, (who, items.clip(0))))
        neighbors = None if terms.neighbors is None else np.where(items >= 0, terms.neighbors, 0)
        return Terms(terms.parts, terms.stuck | (items < 0), neighbors)

    def _total(self, cells: Cells, terms: Terms) -> Floats:
        total = sum(terms.parts.values(), np.zeros(cells.shape))
        if np.any(terms.stuck):
            return np.where(terms.stuck, sum(self._baseline(cells).values()), total)
        return total

    def _fallbacks(self, cells: Cells, terms: Terms) -> NDArray[np.object_]:
        assert cells.pairs
        causes = [cells.pairs[1] < 0, cells.user(cells.people.rated.sizes == 0), terms.stuck]
        why = ["unknown item", "no ratings from this user", self.stuck_because, ""]
        return np.array(why, object)[np.select(causes, [0, 1, 2], 3)]

    def _pairs(
        self, users: User | Iterable[Id], items: Id | Iterable[Id]
    ) -> tuple[Histories, np.ndarray, np.ndarray]:
        """Some users, and for each pair a position among them and an item; -1 if unknown."""
        if isinstance(users, NewUser):
            pool, who = users.history(self.data), np.array([0])
        else:
            codes, who = np.unique(codes_of(self.data.users, users), return_inverse=True)
            pool = Histories.of(self.data, codes)
        what = codes_of(self.data.items, items)
        if len(who) != len(what) and 1 not in (len(who), len(what)):
            raise AbcftError(f"Give as many users as items, not {len(who):,} and {len(what):,}.")
        who, what = np.broadcast_arrays(who, what)
        return pool, who, what

    def _predictions(
        self, users: User | Iterable[Id], items: Id | Iterable[Id], progress: Progress = silent
    ) -> Parts:
        pool, who, what = self._pairs(users, items)
        columns: Parts = {"predicted_rating": np.empty(len(who))}
        columns["fallback"] = np.empty(len(who), object)
        # In order of user, so that each one's taste is worked out once.
        order = np.argsort(who, kind="stable")
        for start in range(0, len(order), _PAIRS_PER_BLOCK):
            progress(start / len(order), "Predicting")
            at = order[start : start + _PAIRS_PER_BLOCK]
            people, positions = np.unique(who[at], return_inverse=True)
            cells = Cells(pool.take(people), (positions, what[at]))
            terms = self._settled(cells)
            total = self._total(cells, terms)
            columns["predicted_rating"][at] = total.clip(self.scale.low, self.scale.high)
            columns["fallback"][at] = self._fallbacks(cells, terms)
            if terms.neighbors is not None:
                columns.setdefault("neighbors", np.zeros(len(who), np.int64))[at] = terms.neighbors
        return columns


class Popular(Model):
    """The same list for everyone: score = log(reviews of i), and r(u,i) = mean + b(i)."""

    summary = "The most reviewed items, the same for everyone."
    ranks_by = "the number of reviews"
    holds_back = False

    def _terms(self, cells: Cells) -> Terms:
        parts = self._biases.parts(cells)
        del parts[USER_BIAS]
        return Terms(parts)

    def _ranking(self, cells: Cells) -> Ranking:
        reviews = cells.item(np.log(self.data.reviews_per_item))
        return Ranking({"Number of reviews (logarithm)": reviews}, self._by_rating(cells).ratings)


def _best_columns(keys: Floats, n: int) -> NDArray[np.intp]:
    """Each row's n highest columns, the earlier of equals first; -1 in place of those at -inf."""
    # The highest of each of n stretches are n values, so the lowest of them bounds the n-th.
    starts = np.arange(n) * keys.shape[1] // n
    bound = np.maximum.reduceat(keys, starts, axis=1).min(axis=1, keepdims=True)
    rows, columns = np.divmod(np.flatnonzero(keys >= bound), keys.shape[1])
    order = np.lexsort((-keys[rows, columns], rows))
    best = columns[order[rows.searchsorted(np.arange(len(keys)))[:, None] + np.arange(n)]]
    return np.where(np.take_along_axis(keys, best, axis=1) > -np.inf, best, -1)


def _reasons(parts: dict[str, float], fallback: str = "") -> pd.DataFrame:
    table = pd.DataFrame({"reason": list(parts), "contribution": list(parts.values())})
    table.attrs["fallback"] = fallback
    return table
