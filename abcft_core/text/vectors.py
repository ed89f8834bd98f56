"""Each text's vector, made once and kept on disk, so that only new text is ever embedded."""

import hashlib
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import nullcontext
from itertools import batched
from pathlib import Path

import numpy as np
from filelock import FileLock
from numpy.typing import NDArray

from abcft_core.text.encoder import cores, embed, unit
from abcft_core.text.language_model import LanguageModel

Vectors = NDArray[np.float32]

_TASK = 128
"""Texts in one task: about a second's work, which is all that a cancelled reading loses."""
_SORTED_TOGETHER = 4096
_TASKS_AHEAD = 512
"""Tasks handed to another's executor before the first is waited for."""


class VectorStore:
    """One file of (hash of the text, vector) records that only grows. It holds no text.

    Memory holds the hashes alone. A record cut short by a crash is ignored, then overwritten.
    """

    def __init__(
        self, folder: Path, model: LanguageModel, executor: Executor | None = None
    ) -> None:
        folder.mkdir(0o700, parents=True, exist_ok=True)
        self.model, self.executor = model, executor
        self.path = folder / f"{model.key}.vectors"
        self._record = np.dtype([("key", "<u8"), ("vector", "i1", model.width)])
        self._keys, self._places = np.empty(0, np.uint64), np.empty(0, np.int64)
        self._index()

    def __len__(self) -> int:
        return len(self._keys)

    def of(self, texts: Sequence[str]) -> Vectors:
        """The unit vectors of some texts. Those that are new are embedded first."""
        keys = keys_of(texts)
        if not len(keys):
            return np.empty((0, self.model.width), np.float32)
        if not self.holds(keys).all():
            self.add(self.missing([texts]))
        places = self._places[np.searchsorted(self._keys, keys)]
        return unit(self._records()["vector"][places])

    def holds(self, keys: NDArray[np.uint64]) -> NDArray[np.bool_]:
        if not len(self):
            return np.zeros(len(keys), bool)
        return self._keys.take(np.searchsorted(self._keys, keys), mode="clip") == keys

    def missing(self, groups: Iterable[Sequence[str]]) -> Iterator[str]:
        """The texts that have no vector yet, each once."""
        seen: set[int] = set()
        for texts in groups:
            keys = keys_of(texts)
            for at in np.flatnonzero(~self.holds(keys)).tolist():
                if (key := int(keys[at])) not in seen:
                    seen.add(key)
                    yield texts[at]
            if len(seen) > 200_000:  # Those long since stored need no second list.
                self._index()
                waiting = np.fromiter(seen, np.uint64)
                seen = set(waiting[~self.holds(waiting)].tolist())

    def add(
        self, texts: Iterable[str], done: Callable[[list[str]], object] = lambda _: None
    ) -> None:
        """Embed and store texts, calling `done` with each task's. An error there cancels."""
        ahead = _TASKS_AHEAD if self.executor else 2 * cores()
        pending: deque[tuple[list[str], Future[NDArray[np.int8]]]] = deque()

        def finish_first() -> None:
            batch, future = pending.popleft()
            self._append(batch, future.result())
            done(batch)

        with nullcontext(self.executor) if self.executor else ThreadPoolExecutor(cores()) as pool:
            try:
                for batch in _tasks(texts):
                    pending.append((batch, pool.submit(embed, self.model, batch)))
                    if len(pending) >= ahead:
                        finish_first()
                while pending:
                    finish_first()
            finally:
                for _, future in pending:
                    future.cancel()
                self._index()

    def _append(self, texts: list[str], vectors: NDArray[np.int8]) -> None:
        records = np.empty(len(texts), self._record)
        records["key"], records["vector"] = keys_of(texts), vectors
        with FileLock(self.path.with_suffix(".lock")), self.path.open("ab") as file:
            file.truncate(self._stored() * self._record.itemsize)
            file.write(records.tobytes())

    def _stored(self) -> int:
        return self.path.stat().st_size // self._record.itemsize if self.path.exists() else 0

    def _records(self) -> np.ndarray:
        """Mapped anew for each use, so that the pages read do not pile up in this process."""
        return np.memmap(self.path, self._record, "r", shape=self._stored())

    def _index(self) -> None:
        known, stored, step = len(self), self._stored(), 1 << 16
        if stored > known:
            starts = range(known, stored, step)
            new = [self._records()["key"][at : min(at + step, stored)].copy() for at in starts]
            keys = np.concatenate([self._keys, *new])
            order = np.argsort(keys, kind="stable")
            self._keys = keys[order]
            self._places = np.r_[self._places, np.arange(known, stored)][order]


def keys_of(texts: Iterable[str]) -> NDArray[np.uint64]:
    hashes = (hashlib.blake2b(text.encode(), digest_size=8).digest() for text in texts)
    return np.frombuffer(b"".join(hashes), "<u8")


def _tasks(texts: Iterable[str]) -> Iterator[list[str]]:
    """Texts of like length go together, for the encoder takes one length at a time."""
    for group in batched(texts, _SORTED_TOGETHER, strict=False):
        yield from map(list, batched(sorted(group, key=len), _TASK, strict=False))
