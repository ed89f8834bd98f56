"""Work that is done once, shared by all visitors, and forgotten when it has been least used."""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor, wait
from functools import partial
from inspect import signature
from threading import Lock
from time import monotonic
from typing import Any
from weakref import WeakSet

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

import abcft_core as ab
from abcft_core.answers.work import Work

_QUIET_SECONDS = 0.3
_ABANDONED_SECONDS = 5.0


class _Job:
    """Work on a thread of its own, since any click stops the thread that runs the page.

    Work that reports progress is given up once nobody has waited for it for a while.
    """

    def __init__(self) -> None:
        self.step: tuple[float, str] | None = None
        self.visitors: set[str] = set()
        self._future: Future[Any] | None = None
        self._wanted, self._lock = monotonic(), Lock()

    def attempt(self, work: Callable[..., Any]) -> Future[Any] | None:
        """Start the work unless it is under way, and wait a moment. None while it goes on."""
        with self._lock:
            self._wanted = monotonic()
            future = self._future or self._start(work)
        done = wait([future], _QUIET_SECONDS).done
        return future if done and not isinstance(future.exception(), CancelledError) else None

    def _start(self, work: Callable[..., Any]) -> Future[Any]:
        options = {"progress": self._report} if "progress" in signature(work).parameters else {}
        thread = ThreadPoolExecutor(1)
        future = self._future = thread.submit(work, **options)
        future.add_done_callback(self._forget_failure)
        thread.shutdown(wait=False)
        return future

    def _forget_failure(self, future: Future[Any]) -> None:
        # Its traceback would keep all that the work had built.
        if future.exception():
            self._future, self.step = None, None

    def _report(self, share: float, step: str) -> None:
        if monotonic() - self._wanted > _ABANDONED_SECONDS:
            raise CancelledError
        self.step = min(max(float(share), 0.0), 1.0), step


class Cache:
    """Remembers up to `entries` results. Streamlit's caches cannot draw a progress bar."""

    def __init__(self, entries: int) -> None:
        self._jobs = OrderedDict[Hashable, _Job]()
        self._entries, self._lock = entries, Lock()
        _EVERY_CACHE.add(self)

    def __call__[Result](
        self, work: Callable[..., Result], data: ab.Dataset, *args: Hashable, **options: Hashable
    ) -> Result:
        """`work(data, *args, **options)`, which gets a progress bar if it takes `progress`.

        `work` must come from an imported module and draw nothing. Callers must not change the
        result.
        """
        job, call = self._find(work, data, args, options)
        # Always one element, so that what follows keeps its place whether or not there was work.
        place = st.empty()
        if not (finished := job.attempt(call)):
            with place.container(), st.spinner("Working…"):
                bar = st.empty()
                while not (finished := job.attempt(call)):
                    if job.step:
                        bar.progress(*job.step)
            place.empty()
        return finished.result()

    def unseen[Result](
        self, work: Callable[..., Result], data: ab.Dataset, *args: Hashable, **options: Hashable
    ) -> Result:
        """The same without drawing anything, for a download or for other remembered work."""
        job, call = self._find(work, data, args, options)
        while not (finished := job.attempt(call)):
            pass
        return finished.result()

    def forget(self, visitor: str, results: bool) -> None:
        with self._lock:
            for key, job in list(self._jobs.items()):
                if results and job.visitors <= {visitor}:
                    del self._jobs[key]
                job.visitors.discard(visitor)

    def _find(
        self, work: Callable[..., Any], data: ab.Dataset, args: tuple, options: dict
    ) -> tuple[_Job, Callable[..., Any]]:
        key = work, data.cache_key, args, tuple(sorted(options.items()))
        with self._lock:
            job = self._jobs.setdefault(key, _Job())
            self._jobs.move_to_end(key)
            job.visitors.update(filter(None, [visitor()]))
            if len(self._jobs) > self._entries:
                self._jobs.popitem(last=False)
        return job, partial(work, data, *args, **options)


def visitor() -> str:
    """Whose page this thread runs, or "" if it runs none."""
    run = get_script_run_ctx(suppress_warning=True)
    return run.session_id if run else ""


def forget(visitor: str, results: bool) -> None:
    """Someone has left. With `results`, so does all that nobody else has asked for."""
    for each in list(_EVERY_CACHE):
        each.forget(visitor, results)


_EVERY_CACHE = WeakSet[Cache]()
remember = Cache(256)
"""For tables and other small results."""
_CACHES = {"small": remember, "large": Cache(6), "model": Cache(3)}


class SharedWork(Work):
    """A view's work, remembered for all visitors and shown with its progress."""

    def _run(self, size: str, function: Callable[..., Any], args: tuple, options: dict) -> Any:
        return _CACHES[size](function, self.data, *args, **options)
