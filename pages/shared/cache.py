"""Work that is done once, shared by all visitors, and forgotten when it has been least used."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import lru_cache, partial
from inspect import signature
from threading import Lock
from time import monotonic
from typing import Any, TypeVar

import streamlit as st

import abcft_core as ab

Result = TypeVar("Result")
_QUIET_SECONDS = 0.3


@dataclass
class _Slot:
    lock: Lock = field(default_factory=Lock)
    result: list[Any] = field(default_factory=list)

    def fill(self, work: Callable[[], object]) -> None:
        """Do the work unless it is done; a second visitor waits for the first."""
        with self.lock:
            if not self.result:
                self.result.append(work())


class Cache:
    """Remembers up to `entries` results. Streamlit's caches cannot draw a progress bar."""

    def __init__(self, entries: int) -> None:
        self._slot = lru_cache(entries)(lambda _key: _Slot())
        self._lock = Lock()

    def __call__(
        self, work: Callable[..., Result], data: ab.Dataset, *args: Hashable, **options: Hashable
    ) -> Result:
        """`work(data, *args, **options)`, which gets a progress bar if it takes `progress`.

        `work` must come from an imported module, and callers must not change the result.
        """
        slot = self._find(work, data, args, options)
        # Always one element, so that what follows keeps its place whether or not there was work.
        place = st.empty()
        if not slot.result:
            with place.container(), st.spinner("Working…"):
                bar = {"progress": _bar()} if "progress" in signature(work).parameters else {}
                slot.fill(partial(work, data, *args, **options, **bar))
            place.empty()
        return slot.result[0]

    def unseen(
        self, work: Callable[..., Result], data: ab.Dataset, *args: Hashable, **options: Hashable
    ) -> Result:
        """The same without drawing anything, as a download needs."""
        slot = self._find(work, data, args, options)
        slot.fill(partial(work, data, *args, **options))
        return slot.result[0]

    def _find(self, work: Hashable, data: ab.Dataset, args: Hashable, options: dict) -> _Slot:
        # A result may repeat the name or how the file was read, which the digest leaves out.
        source = (data.digest, data.name, *data.report.lines())
        with self._lock:
            return self._slot((work, source, args, tuple(sorted(options.items()))))


def _bar() -> Callable[[float, str], None]:
    place, shown = st.empty(), monotonic()

    def show(share: float, step: str) -> None:
        nonlocal shown
        if monotonic() - shown > _QUIET_SECONDS:
            place.progress(min(max(float(share), 0.0), 1.0), step)
            shown = monotonic()

    return show


remember = Cache(256)
"""For tables and other small results."""
remember_large = Cache(4)
"""For results that grow with the data, such as an item's clusters."""
