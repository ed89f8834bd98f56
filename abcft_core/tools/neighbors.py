"""The users who think most like a given one on an aspect (NN)."""

import numpy as np
import pandas as pd

from abcft_core.data.dataset import Dataset, check_dataset
from abcft_core.data.indexes import spans
from abcft_core.data.vocabulary import Id
from abcft_core.errors import check_count
from abcft_core.tools.ranking import Top, top

# How two sentiments on one item compare, in three bits. Two of them are the squared difference.
_ONE_SILENT, _AGREED, _OPPOSED = 1, 2, 4


def nearest_neighbors(
    data: Dataset, user: Id, aspect: Id, n: int = 10, min_common: int = 1
) -> pd.DataFrame:
    """NN, among the users with at least `min_common` items in common with this one.

    distance = sqrt(sum over the common items of (s(u) - s(v))^2) / common items (Eq. 10).
    Ties go to more `agreed` opinions, then to more common items. `attrs["candidates"]` tells
    how many users were compared.
    """
    check_dataset(data)
    check_count("min_common", min_common)
    column = data.sentiments[:, data.aspect_code(aspect)]
    own_rows = data.user_rows(user)
    items = data.item_codes[own_rows]
    visits = list(map(slice, data.item_offsets[items], data.item_offsets[items + 1]))
    theirs = np.concatenate([column[rows] for rows in visits])
    mine = np.repeat(column[own_rows], data.reviews_per_item[items])
    comparisons = np.square(mine - theirs) | (mine * theirs > 0) * np.int8(_AGREED)

    # Sorting (user, comparison) pairs groups them without a table as long as all the users.
    keys = np.concatenate([data.user_codes[rows] for rows in visits])
    keys <<= 3
    keys |= comparisons
    keys.sort()
    comparisons = keys.astype(np.uint8)
    keys >>= 3
    bounds = np.flatnonzero(np.concatenate([[True], keys[1:] != keys[:-1], [True]]))
    common = np.diff(bounds)

    def running(bits: int) -> np.ndarray:
        total = np.zeros(len(keys) + 1, np.int32)
        np.bitwise_and(comparisons, bits, out=total[1:])
        return np.cumsum(total, out=total)

    # Ranked before the root is taken: equal fractions are then equal floats.
    sums = np.diff(running(_ONE_SILENT | _OPPOSED).take(bounds))
    squared = sums / np.square(common)
    left_out = common < min_common
    left_out[bounds.searchsorted(keys.searchsorted(data.user_codes[own_rows[0]]))] = True
    squared[left_out] = np.inf
    candidates = len(common) - int(np.count_nonzero(left_out))
    agreements = running(_AGREED)

    def agreed(at: np.ndarray) -> np.ndarray:
        return (agreements.take(bounds.take(at + 1)) - agreements.take(bounds.take(at))) // _AGREED

    best = top(n, squared, lambda at: -agreed(at), lambda at: -common.take(at))
    if candidates <= n:
        best = Top(best.positions[:candidates], ties=0)
    at = best.positions
    opposed = [np.count_nonzero(comparisons[bounds[k] : bounds[k + 1]] & _OPPOSED) for k in at]
    table = best.table(
        {
            "user": data.users.decode(keys[bounds[at]]),
            "distance": np.sqrt(squared[at]),
            "common_items": common[at],
            "agreed": agreed(at),
            "opposed": np.array(opposed, np.int64),
        }
    )
    table.attrs["candidates"] = candidates
    return table


def closest_other(data: Dataset, user: Id) -> str:
    """Whom to compare a user with first: whoever has most items in common, else anyone else."""
    items = data.item_codes[data.user_rows(user)]
    met = data.user_codes[spans(data.item_offsets[items], data.item_offsets[items + 1])]
    common = np.bincount(met, minlength=len(data.users))
    common[data.users.code(user)] = -1
    return data.users[int(common.argmax())]
