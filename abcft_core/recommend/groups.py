"""Groups of users who stress the same aspects, and the items that each group likes."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from abcft_core.data.dataset import Dataset
from abcft_core.data.needs import need_tensor
from abcft_core.data.vocabulary import Id
from abcft_core.display import Displayed
from abcft_core.errors import AbcftError, check_count
from abcft_core.progress import Progress, silent
from abcft_core.recommend.histories import liked, overall_ratings
from abcft_core.stats.measures import Floats, popularity, share, wilson_interval
from abcft_core.stats.ranking import top
from abcft_core.stats.thresholds import MIN_DISSENT
from abcft_core.tools.kmeans import kmeans, shrunk_note

_MOST_CELLS = 200_000_000
_MOST_POINTS, _MOST_POINT_CELLS = 50_000, 2_000_000
_NOTABLE = 0.1
"""A centre this far from the average is worth naming; failing that, its widest gaps are."""


@dataclass(frozen=True, eq=False)
class UserGroups(Displayed):
    """All users by their emphasis. Group 0 is the largest.

    `profiles` has group, size, label and the mean emphasis on each aspect; `labels` is each user's
    group, in the order of `data.users`. `note` says so if there are fewer groups than asked for.
    """

    _shows = "profiles"

    data: Dataset
    profiles: pd.DataFrame
    labels: NDArray[np.intp]
    note: str

    @property
    def members(self) -> pd.DataFrame:
        """user and group."""
        users = self.data.users.decode(np.arange(len(self.labels)))
        return pd.DataFrame({"user": users, "group": self.labels})

    def members_of(self, group: int) -> pd.DataFrame:
        """A group's users, the most active first: user, reviews and their emphasis by aspect."""
        data, users = self.data.latest, np.flatnonzero(self.holds(group))
        users = users[np.argsort(-data.reviews_per_user[users], kind="stable")]
        reviews = data.reviews_per_user[users]
        columns = {"user": data.users.decode(users), "reviews": reviews}
        for aspect, name in enumerate(data.aspect_columns(columns)):
            columns[name] = _opinions_by_user(data, aspect)[users] / reviews
        return pd.DataFrame(columns)

    def holds(self, group: int) -> NDArray[np.bool_]:
        """Whether each user is in a group."""
        check_count("group", group, minimum=0)
        if group >= len(self.profiles):
            raise AbcftError(f"There is no group {group}. Choose 0 to {len(self.profiles) - 1}.")
        return self.labels == group

    def rows(self, group: int, items: Iterable[Id] | None = None) -> NDArray[np.intp]:
        """The rows of the data with a group's latest reviews: all, or those of some items."""
        own = self.holds(group)[self.data.user_codes] & self.data.is_latest
        if items is not None:
            own &= np.isin(self.data.item_codes, self.data.items.find_all(items))
        return np.flatnonzero(own)


@dataclass(frozen=True, eq=False)
class GroupItems(Displayed):
    """The items with most fans in a group, clustered by how the group judged their aspects.

    `items` has item, fans, reviews, lift (the group's share of the item's fans over its share of
    all fans), cluster and each aspect's popularity within the group. `clusters` has cluster, size,
    label and each aspect's popularity over the cluster's items, NaN without opinions; `cells` has
    the counts behind those. `note` says so if there are fewer clusters than asked for.
    """

    _shows = "items"

    items: pd.DataFrame
    clusters: pd.DataFrame
    cells: pd.DataFrame
    note: str


def user_groups(
    data: Dataset, k: int | str = "auto", seed: int = 0, *, progress: Progress = silent
) -> UserGroups:
    """k-means over every user's emphasis (Eq. 5) on each aspect.

    With over 50,000 distinct patterns, the centres are found on a seeded sample of the users, and
    then every user joins the nearest.
    """
    given, data = data, need_tensor(data, "group reviewers by what they stress")
    check_count("seed", seed, minimum=0)
    if len(data.users) * len(data.aspects) > _MOST_CELLS:
        raise AbcftError(
            f"Grouping takes at most {_MOST_CELLS:,} users x aspects, not {len(data.users):,} x "
            f"{len(data.aspects):,}. Filter the reviews or load fewer aspects."
        )
    emphasis = np.empty((len(data.users), len(data.aspects)), np.float32, order="F")
    for aspect, column in enumerate(emphasis.T):
        progress(aspect / len(data.aspects) / 2, "Measuring each user's emphasis")
        column[:] = _opinions_by_user(data, aspect) / data.reviews_per_user
    progress(0.5, "Clustering")
    keys = pd.util.hash_pandas_object(pd.DataFrame(emphasis, copy=False), index=False).to_numpy()
    _, users, which = np.unique(keys, return_index=True, return_inverse=True)
    most = min(_MOST_POINTS, _MOST_POINT_CELLS // len(data.aspects))
    if len(users) <= most:
        labels = kmeans(emphasis[users], np.bincount(which), k, seed).labels[which]
    else:
        drawn = np.random.default_rng(seed).choice(which, most, replace=False)
        patterns, weights = np.unique(drawn, return_counts=True)
        centres = kmeans(emphasis[users[patterns]], weights, k, seed).centres.astype(np.float32)
        labels = (np.square(centres).sum(axis=1) - 2 * emphasis @ centres.T).argmin(axis=1)
        labels = np.argsort(np.argsort(-np.bincount(labels), kind="stable"))[labels]
    sizes = np.bincount(labels)
    means = np.column_stack([np.bincount(labels, column) / sizes for column in emphasis.T])
    names = [
        _label(data, gaps, ("Stress", "pass over")) for gaps in means - sizes @ means / len(labels)
    ]
    profiles = _profiles(data, "group", sizes, names, means)
    return UserGroups(given, profiles, labels, shrunk_note(k, len(sizes), "group"))


def users_who_stress(data: Dataset, aspect: Id, n: int = 10) -> pd.DataFrame:
    """The users who most stress an aspect: user, emphasis, emphasis_low, opinions, reviews.

    They are ranked by the low end of the 95% interval, so 19 of 20 comes before 1 of 1.
    """
    data = need_tensor(data, "see who stresses them")
    opinions = _opinions_by_user(data, data.aspect_code(aspect))
    users = np.flatnonzero(opinions)
    opinions, reviews = opinions[users], data.reviews_per_user[users]
    low = wilson_interval(opinions, reviews)[0]
    best = top(n, -low)
    columns: dict[str, np.ndarray] = {
        "emphasis": opinions / reviews,
        "emphasis_low": low,
        "opinions": opinions,
        "reviews": reviews,
    }
    chosen = {name: values[best.positions] for name, values in columns.items()}
    return best.table({"user": data.users.decode(users[best.positions])} | chosen)


def group_items(
    groups: UserGroups, group: int, n: int = 20, k: int | str = 3, seed: int = 0
) -> GroupItems:
    """The n items that most members rated in the top quarter of the scale, in k clusters."""
    data = groups.data.latest
    member = groups.holds(group)[data.user_codes]
    fan = liked(overall_ratings(data), data.rating_scale)
    all_fans, fans, reviews = (
        np.bincount(data.item_codes[rows], minlength=len(data.items))
        for rows in (fan, fan & member, member)
    )
    reviewed = np.flatnonzero(reviews)
    best = top(n, -fans[reviewed], lambda at: reviews[reviewed[at]])
    items = reviewed[best.positions]
    rows = [slice(*data.item_offsets[item : item + 2]) for item in items]
    felt = [data.sentiments[own][member[own]] for own in rows]
    positive = np.array([(each > 0).sum(axis=0) for each in felt])
    opinions = np.array([(each != 0).sum(axis=0) for each in felt])
    # One opinion of the usual kind keeps an aspect that nobody judged from setting an item apart.
    usual = (positive.sum(axis=0) + 0.5) / (opinions.sum(axis=0) + 1)
    smoothed = (positive + usual) / (opinions + 1)
    points, which = np.unique(smoothed, axis=0, return_inverse=True)
    labels = kmeans(points, np.bincount(which), k, seed).labels[which]
    columns = {
        "item": data.items.decode(items),
        "fans": fans[items],
        "reviews": reviews[items],
        "lift": share(share(fans[items], all_fans[items]), share(fans.sum(), all_fans.sum())),
        "cluster": labels,
    }
    columns |= zip(data.aspect_columns(columns), share(positive, opinions).T, strict=True)
    clusters, cells = _item_clusters(data, labels, positive, opinions - positive, usual)
    return GroupItems(
        best.table(columns), clusters, cells, shrunk_note(k, len(clusters), "cluster")
    )


def _item_clusters(
    data: Dataset, labels: np.ndarray, positive: np.ndarray, negative: np.ndarray, usual: Floats
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The clusters' profiles, from their items' pooled opinions, and the counts in each cell."""
    sizes = np.bincount(labels)
    inside = labels == np.arange(len(sizes))[:, None]
    positive, negative = inside @ positive, inside @ negative
    shares = popularity(positive, negative)
    gaps = np.where(positive + negative >= MIN_DISSENT, shares - usual, 0)
    names = [_label(data, each, ("Strong on", "weak on")) for each in gaps]
    cells = {
        "cluster": np.repeat(np.arange(len(sizes)), len(data.aspects)),
        "aspect": data.aspects * len(sizes),
        "positive": positive.ravel(),
        "negative": negative.ravel(),
        "popularity": shares.ravel(),
    }
    return _profiles(data, "cluster", sizes, names, shares), pd.DataFrame(cells)


def _opinions_by_user(data: Dataset, aspect: int) -> NDArray[np.int64]:
    return np.bincount(data.user_codes[data.sentiments[:, aspect] != 0], minlength=len(data.users))


def _profiles(
    data: Dataset, name: str, sizes: np.ndarray, labels: list[str], values: Floats
) -> pd.DataFrame:
    columns = {name: np.arange(len(sizes)), "size": sizes, "label": labels}
    return pd.DataFrame(columns | dict(zip(data.aspect_columns(columns), values.T, strict=True)))


def _label(data: Dataset, gaps: Floats, verbs: tuple[str, str]) -> str:
    """Where a cluster lies off the average."""
    phrases, notable = [], np.clip(0.7 * np.abs(gaps).max(), _NOTABLE / 10, _NOTABLE)
    for verb, towards in zip(verbs, (gaps, -gaps), strict=True):
        order = np.argsort(-towards, kind="stable")
        if names := [data.aspects[each] for each in order if towards[each] >= notable]:
            every = len(names) == len(data.aspects) > 2
            phrases.append(
                f"{verb} {'every aspect' if every else data.words.aspect.listed(names, 3)}"
            )
    label = "; ".join(phrases) or "near the average"
    return label[0].upper() + label[1:]
