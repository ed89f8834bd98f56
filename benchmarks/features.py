"""Every feature through the Python API: how its time and memory grow with the data."""

import tracemalloc
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import abcft_core as ab
from abcft_core.insights.harshness import reviewer_generosity
from abcft_core.recommend import Model
from benchmarks.timing import duration, in_turns, once, print_table, size


def features(data: ab.Dataset) -> dict[str, Callable[[], object]]:
    """On the heaviest item and user. `replace` gives a copy with nothing indexed or remembered."""
    item = data.items[int(data.reviews_per_item.argmax())]
    other, user = (data.users[int(code)] for code in data.reviews_per_user.argsort()[-2:])
    aspect, fitted = data.aspects[0], dict[str, Model]()
    ab.most_disagreeing_users(data, aspect)  # Builds the indexes and loads the compiled code.
    reviewer_generosity(data)
    _ = data.counts
    return {
        "Indexes": lambda: ((fresh := replace(data)).counts, fresh.by_user),
        "Digest": lambda: replace(data).digest,
        "All scores": partial(ab.aspect_scores, data),
        "ConAsp": partial(ab.controversial_aspects, data, item),
        "ConItem": partial(ab.controversial_items, data, aspect),
        "MPU": partial(ab.most_positive_users, data, item),
        "Leave one aspect out": partial(ab.leave_one_aspect_out, data),
        "NN": partial(ab.nearest_neighbors, data, user, aspect),
        "MDU by distance": partial(ab.most_disagreeing_users, data, aspect, rank_by="distance"),
        "MDU by opposed": partial(ab.most_disagreeing_users, data, aspect),
        "Two users": partial(ab.compare_users, data, user, other),
        "Emphasis": partial(ab.aspect_emphasis, data, user),
        "Average emphasis": partial(ab.average_emphasis, data),
        "Top aspects": partial(ab.top_aspects, data, user, item),
        "ClSent": partial(ab.sentiment_clusters, data, item),
        "ClEmp": partial(ab.emphasis_clusters, data, item),
        "Cluster check": partial(ab.check_clusters, data, item),
        "Filter": partial(ab.Filters(start="2008-01-01", min_user_reviews=2).apply, data),
        "Source reviews": partial(ab.source_reviews, data, item, aspect),
        "Scorecard": partial(ab.scorecard, data, item),
        "Drivers": partial(ab.aspect_drivers, data),
        "Harshness": lambda: reviewer_generosity(replace(data)),
        "Why it splits": partial(ab.explain_controversy, data, item, aspect),
        "Trend, all items": partial(ab.trend, data, aspect),
        "Changes": partial(ab.find_changes, data),
        "Report": lambda: ab.to_html(ab.build_report(data)),
        "Fit auto": lambda: fitted.update(auto=ab.fit(data)),
        "Recommend": lambda: fitted["auto"].recommend(user),
        "Explain": lambda: fitted["auto"].explain(user, item),
    }


def run(files: dict[str, Path]) -> None:
    """With "1m" and "10m" among the files, the last columns give the growth between them."""
    works = {name: features(ab.load(path)) for name, path in files.items()}
    rows = []
    for feature in next(iter(works.values())):
        results = dict(
            zip(works, _measure([each[feature] for each in works.values()]), strict=True)
        )
        cells = [f"{duration(seconds)}, {size(memory)}" for seconds, memory in results.values()]
        if {"1m", "10m"} <= results.keys():
            pairs = zip(results["1m"], results["10m"], strict=True)
            cells.append(", ".join(f"{large / small:.1f}x" for small, large in pairs))
        rows.append([feature, *cells])
    header = ["Feature", *works, "Growth, 1m to 10m"][: len(rows[0])]
    print_table("Time and working memory of each feature", header, rows)


def _measure(works: list[Callable[[], object]]) -> list[tuple[float, int]]:
    """Each one's time, and its memory in a run of its own, since tracing slows it."""
    seconds, memory = [], []
    for work in works:
        tracemalloc.start()
        seconds.append(once(work))
        memory.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    seconds = in_turns(works) if max(seconds) < 20 else [once(work) for work in works]
    return list(zip(seconds, memory, strict=True))
