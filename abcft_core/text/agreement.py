"""How often a review's text and its stars say the same of an aspect."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from abcft_core.data.dataset import Dataset
from abcft_core.data.needs import need
from abcft_core.data.table import review_ids
from abcft_core.errors import AbcftError
from abcft_core.stats.measures import share, wilson_interval
from abcft_core.text.terms import WordFinder
from abcft_core.text.text_view import need_mentions


def text_agreement(
    data: Dataset, said: Dataset, pairs: Mapping[str, str] | None = None
) -> pd.DataFrame:
    """By aspect: of the `reviews` that take a side in both views, the share that take the same.

    `when_positive` and `when_negative` are that share by the stars' side, and `by_chance` what two
    unrelated views would reach. `pairs` maps text aspects to star aspects; by default a star aspect
    goes with the text aspect whose name, or else whose word, is in its name.
    """
    need(data, "aspects", "compare stars with text")
    known = need_mentions(said, "compare stars with text")
    if data.mentions is not None:
        raise AbcftError("Give the set with the stars first, then the one read from its text.")
    matched = list(pairs.items()) if pairs is not None else _pairs(data, known.words)
    ids = pd.Series(np.arange(len(data)), review_ids(data))
    own = ids[~ids.index.duplicated()].reindex(review_ids(said)).fillna(-1).to_numpy(np.int64)
    cells = np.zeros((4, len(matched)), np.int64)
    for at, (text, stars) in enumerate(matched):
        read = said.sentiments[own >= 0, said.aspect_code(text)]
        rated = data.sentiments[own[own >= 0], data.aspect_code(stars)]
        both = (read != 0) & (rated != 0)
        cells[:, at] = np.bincount(2 * (rated[both] > 0) + (read[both] > 0), minlength=4)
    both_blame, text_praises, text_blames, both_praise = cells
    reviews, agree = cells.sum(axis=0), both_blame + both_praise
    stars_like = share(both_praise + text_blames, reviews)
    text_likes = share(both_praise + text_praises, reviews)
    low, high = wilson_interval(agree, reviews)
    return pd.DataFrame(
        {
            "aspect": [text for text, _ in matched],
            "stars": [stars for _, stars in matched],
            "reviews": reviews,
            "agreement": share(agree, reviews),
            "agreement_low": low,
            "agreement_high": high,
            "by_chance": stars_like * text_likes + (1 - stars_like) * (1 - text_likes),
            "when_positive": share(both_praise, both_praise + text_blames),
            "when_negative": share(both_blame, both_blame + text_praises),
        }
    )


def _pairs(data: Dataset, words: Mapping[str, tuple[str, ...]]) -> list[tuple[str, str]]:
    names, titles = list(words), [data.words.aspect.label(each) for each in data.aspects]
    same = np.array([[name.casefold() == a.casefold() for name in names] for a in data.aspects])
    fit = 4 * same + 2 * WordFinder([[name] for name in names])(titles)
    fit += WordFinder(list(words.values()))(titles)
    return [(names[row.argmax()], a) for a, row in zip(data.aspects, fit, strict=True) if row.any()]
