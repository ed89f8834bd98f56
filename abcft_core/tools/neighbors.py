"""The users who think most like a given one on an aspect (NN)."""

import numpy as np
import pandas as pd

from abcft_core.data.dataset import Dataset
from abcft_core.data.indexes import spans
from abcft_core.data.vocabulary import Id
from abcft_core.errors import check_count
from abcft_core.tools.ranking import top

# How two sentiments on one item compare: both 0, the same opinion, one 0, opposite opinions.
_BOTH_SILENT, _AGREED, _ONE_SILENT, _OPPOSED = range(4)
# Three counters share one integer, so that one pass sums them all.
_BITS = 21
_MASK = (1 << _BITS) - 1
_COUNTERS = np.array([0, 1, 1 << _BITS, 1 << 2 * _BITS])


def nearest_neighbors(
    data: Dataset, user: Id, aspect: Id, n: int = 10, min_common: int = 1
) -> pd.DataFrame:
    """NN, among the users with at least `min_common` items in common with this one.

    distance = sqrt(sum over the common items of (s(u) - s(v))^2) / common items (Eq. 10).
    Ties go to more `agreed` opinions, then to more common items. `attrs["candidates"]` tells
    how many users were compared.
    """
    check_count("min_common", min_common)
    column = data.sentiments[:, data.aspect_code(aspect)]
    own_rows = data.user_rows(user)
    items = data.item_codes[own_rows]
    visits = list(map(slice, data.item_offsets[items], data.item_offsets[items + 1]))
    theirs = np.concatenate([column[rows] for rows in visits])
    mine = np.repeat(column[own_rows], data.reviews_per_item[items])
    gap = np.abs(mine - theirs)

    # Sorting (user, comparison) pairs groups them without a table as long as all the users.
    keys = np.concatenate([data.user_codes[rows] for rows in visits])
    keys <<= 2
    keys |= gap + ((mine | theirs) != 0)
    keys.sort()
    comparisons = keys & 3
    keys >>= 2
    bounds = np.flatnonzero(np.concatenate([[True], keys[1:] != keys[:-1], [True]]))
    users, common = keys[bounds[:-1]], np.diff(bounds)
    totals = np.diff(np.cumsum(_COUNTERS.take(comparisons))[bounds[1:] - 1], prepend=0)

    eligible = (common >= min_common) & (users != data.user_codes[own_rows[0]])
    users, common, totals = users[eligible], common[eligible], totals[eligible]
    opposed = totals >> 2 * _BITS
    # Ranked before the root is taken: equal fractions are then equal floats.
    squared = ((totals >> _BITS & _MASK) + 4 * opposed) / (common * common)
    best = top(n, squared, lambda at: -(totals[at] & _MASK), lambda at: -common[at])
    at = best.positions
    table = best.table(
        {
            "user": data.users.decode(users[at]),
            "distance": np.sqrt(squared[at]),
            "common_items": common[at],
            "agreed": totals[at] & _MASK,
            "opposed": opposed[at],
        }
    )
    table.attrs["candidates"] = len(users)
    return table


def closest_other(data: Dataset, user: Id) -> str:
    """Whom to compare a user with first: whoever has most items in common, else anyone else."""
    items = data.item_codes[data.user_rows(user)]
    met = data.user_codes[spans(data.item_offsets[items], data.item_offsets[items + 1])]
    common = np.bincount(met, minlength=len(data.users))
    common[data.users.code(user)] = -1
    return data.users[int(common.argmax())]
