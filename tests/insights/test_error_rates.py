from collections import Counter

from scipy.stats import binom

from abcft_core.insights.evidence import FALSE_DISCOVERY_RATE
from tests.insights.rates import flukes


def test_findings_on_shuffled_data_stay_within_the_stated_rate(demo):
    """Where nothing is real, the false discovery rate is the chance of any finding at all."""
    hits, runs = Counter(), Counter()
    for seed in range(20):
        for scan, found in flukes(demo, seed).items():
            hits[scan] += sum(found)
            runs[scan] += len(found)
    for scan, count in runs.items():
        assert hits[scan] <= binom.ppf(0.99, count, FALSE_DISCOVERY_RATE), scan
