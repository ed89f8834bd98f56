"""Whole-table work that is done once and lives exactly as long as its data set."""

from collections.abc import Callable
from functools import wraps
from threading import Lock
from weakref import WeakKeyDictionary

from abcft_core.data.dataset import Dataset


def once_per_dataset[T](build: Callable[[Dataset], T]) -> Callable[[Dataset], T]:
    """Remember a result, which must not refer to the data set. Other threads wait for it."""
    results: WeakKeyDictionary[Dataset, T] = WeakKeyDictionary()
    locks: WeakKeyDictionary[Dataset, Lock] = WeakKeyDictionary()

    @wraps(build)
    def get(data: Dataset) -> T:
        with locks.setdefault(data, Lock()):
            if data not in results:
                results[data] = build(data)
            return results[data]

    return get
