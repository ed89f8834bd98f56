"""Groups of users who stress the same aspects, their members, and the items that they like."""

from collections.abc import Iterable

lazy import plotly.graph_objects as go

import abcft_core as ab
from abcft_core.answers import methods, needs
from abcft_core.answers.answer import Answer, Chart, Lead, Reviews, Table
from abcft_core.answers.headlines import recommending as headlines
from abcft_core.answers.parameters import Number, Options, Pick, Values
from abcft_core.answers.subjects import ASPECT, SEED, cluster_count, how_many
from abcft_core.answers.tables import named
from abcft_core.answers.view import view
from abcft_core.answers.views.picks import stand_in
from abcft_core.answers.work import Work
from abcft_core.charts.recommend import profile_heatmap
from abcft_core.charts.theme import MOST_BARS
from abcft_core.charts.users import stress_bars
from abcft_core.recommend.groups import GroupItems, UserGroups
from abcft_core.stats.measures import MIN_OPINIONS

_GROUPING = (cluster_count("groups", "Groups (k)"), SEED)


def _groups(work: Work, k: int | str, seed: int) -> UserGroups:
    return work.large(ab.user_groups, k, seed)


def _names(labels: Iterable[str]) -> list[str]:
    return [f"{at}: {label}" for at, label in enumerate(labels)]


def _group_options(work: Work, values: Values) -> Options:
    return dict(enumerate(_names(_groups(work, values["k"], values["seed"]).profiles["label"])))


GROUP = Pick("group", "Group", options=_group_options, follows=("groups", "seed"))


@view(
    "Which groups of {users} stress the same aspects?",
    *_GROUPING,
    at="recommend?view=groups",
    method=methods.GROUPS,
    needs=[needs.ASPECTS],
)
def user_groups(work: Work, k: int | str, seed: int) -> Answer:
    data, found = work.data, _groups(work, k, seed)
    profiles = found.profiles
    names, aspects = _names(profiles["label"]), data.words.aspect.labels(data.aspects)

    def reviews(cell: int) -> Reviews:
        row, aspect = divmod(cell, len(aspects))
        return Reviews(f"Group {names[row]}", aspect=data.aspects[aspect], rows=found.rows(row))

    def draw() -> go.Figure:
        shares = profiles.iloc[:, -len(aspects) :].to_numpy()
        return profile_heatmap(shares, names, aspects, "Reviews with an opinion on it")

    table = Table(
        "User groups", profiles, aspects="share", leads=lambda at: Lead("group_members", group=at)
    )
    return Answer(headlines.groups(found), found, [Chart("groups", draw, reviews=reviews)], [table])


@view(
    "Who is in this group?",
    *_GROUPING,
    GROUP,
    at="recommend?view=groups&detail=members",
    method=methods.GROUPS,
    needs=[needs.ASPECTS, needs.USERS],
    names_users=True,
)
def group_members(work: Work, k: int | str, seed: int, group: int) -> Answer:
    data, members = work.data, _groups(work, k, seed).members_of(group)
    return Answer(
        f"Group {group} has {len(members):,} of the {data.words.user.count(len(data.users))}.",
        members,
        tables=[Table("Group members", members, aspects="share")],
    )


@view(
    "What is popular within a group?",
    *_GROUPING,
    GROUP,
    how_many("favourites", "{Items}", 20, most=200),
    Number("clusters", "{Item} clusters", 3, key="item_clusters", most=10),
    at="recommend?view=groups&detail=items",
    method=methods.GROUPS,
    needs=[needs.ASPECTS],
)
def group_items(work: Work, k: int | str, seed: int, group: int, n: int, clusters: int) -> Answer:
    data, groups = work.data, _groups(work, k, seed)
    found = work.large(_favourites, groups, group, n, clusters, seed)
    items, names = found.items, _names(found.clusters["label"])
    aspects = data.words.aspect.labels(data.aspects)

    def reviews(cell: int) -> Reviews:
        row, aspect = divmod(cell, len(aspects))
        rows = groups.rows(group, items["item"][items["cluster"] == row])
        title = f"Group {group} on {data.words.item.noun} cluster {names[row]}"
        return Reviews(title, aspect=data.aspects[aspect], rows=rows)

    def draw() -> go.Figure:
        cells = found.cells.set_index(["cluster", "aspect"])
        positive, negative, shares = (
            cells[name].unstack()[list(data.aspects)].to_numpy()
            for name in ("positive", "negative", "popularity")
        )
        title = "% positive in the group"
        return profile_heatmap(shares, names, aspects, title, (positive, negative))

    notes = [
        stand_in(data),
        "A fan gave a rating in the top quarter of the scale. With a lift above 1, the group has "
        "more than its share of the fans.",
    ]
    return Answer(
        headlines.favourite(data, found),
        found,
        [Chart("item_clusters", draw, reviews=reviews)],
        [Table("Group items", items, aspects="share")],
        notes,
        f"Grey cells rest on fewer than {MIN_OPINIONS} opinions.",
    )


@view(
    "Who stresses an aspect?",
    ASPECT,
    how_many("stressers", "{Users}"),
    at="recommend?view=stress",
    method=methods.STRESSERS,
    needs=[needs.ASPECTS, needs.USERS],
    names_users=True,
)
def users_who_stress(work: Work, aspect: str, n: int) -> Answer:
    data, table = work.data, work(ab.users_who_stress, aspect, n)

    def reviews(row: int) -> Reviews:
        return Reviews(user=table["user"][row], aspect=aspect)

    chart = Chart(
        "stressers", lambda: stress_bars(named(data, table.head(MOST_BARS))), reviews=reviews
    )
    return Answer(
        headlines.stressers(data, aspect, table),
        table,
        [chart] if len(table) else [],
        [Table("Users who stress", table, reviews=reviews)],
    )


def _favourites(_: ab.Dataset, groups: UserGroups, *how: int) -> GroupItems:
    return ab.group_items(groups, *how)
