"""`python -m tests.insights.rates [FILE]` measures the error rates quoted in docs/insights.md."""

import sys
from collections import Counter

import numpy as np

import abcft_core as ab
from abcft_core.insights.causes import explain_controversies, explain_controversy
from abcft_core.insights.changes import find_changes
from abcft_core.insights.scorecard import scorecard
from abcft_core.insights.stability import check_clusters
from abcft_core.insights.trends import trend
from tests.insights.samples import generated, shuffled, without_structure

KINDS = {"segment": "segment", "fall": "time", "rise": "time", "reviewers": "reviewers"}


def flukes(data, seed, items=10):
    """For each scan, whether it found anything where shuffling has left nothing to find."""
    within, across = shuffled(data, seed), shuffled(data, seed, within_items=False)
    loose = without_structure(data, seed)
    busiest = [data.items[code] for code in np.argsort(-data.reviews_per_item)[:items]]
    aspect = data.aspects[seed % len(data.aspects)]
    checks = [check_clusters(loose, item, k=3) for item in busiest[:2]]
    return {
        "one split": [explain_controversy(within, item, aspect).traced for item in busiest],
        "ten splits": [any(each.traced for each in explain_controversies(within).explanations)],
        "changes": [len(find_changes(within).table) > 0],
        "trend": [bool(trend(within, aspect, item).turns) for item in busiest],
        "scorecard": [
            scorecard(across, item).table["standing"].isin(["ahead", "behind"]).any()
            for item in busiest
        ],
        "clusters": [check.table["real"].any() for check in checks],
        "make-up": [(check.makeup["standing"] != "level").any() for check in checks],
    }


def recovered(data, truth):
    """For each planted effect, whether it was named rightly."""
    moved = set(find_changes(data).table[["item", "aspect"]].itertuples(index=False, name=None))
    found = {}
    for planted in truth.planted:
        result = explain_controversy(data, planted.item, planted.aspect)
        right = not result.traced
        if planted.cause != "none":
            right = result.verdict == "explained"
            right = right and result.causes["kind"][0] == KINDS[planted.cause]
        found.setdefault(f"planted {planted.cause}", []).append(right)
        if planted.cause in ("fall", "rise"):
            found.setdefault("planted move", []).append((planted.item, planted.aspect) in moved)
    return found


if __name__ == "__main__":
    real = ab.load(sys.argv[1]) if sys.argv[1:] else None
    hits, runs = Counter(), Counter()
    for seed in range(1, 101):
        data, truth = (real, None) if real else generated(seed)
        for name, found in (flukes(data, seed) | (recovered(data, truth) if truth else {})).items():
            hits[name] += sum(found)
            runs[name] += len(found)
    for name, count in runs.items():
        print(f"{name}: {hits[name]} of {count} ({hits[name] / count:.1%})")
