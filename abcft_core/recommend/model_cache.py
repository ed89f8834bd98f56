"""What a model has learnt, kept beside a saved set as plain arrays. Nothing is unpickled."""

import hashlib
import io
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any, get_type_hints

import numpy as np
from scipy.sparse import csr_array

from abcft_core.data.dataset import Dataset
from abcft_core.errors import AbcftError
from abcft_core.files import write_whole

_MOST_MODELS, _MOST_BYTES = 3, 1_000_000_000
_SPARSE = ("data", "indices", "indptr", "shape")


def kept[Learnt](
    data: Dataset, key: tuple, kind: type[Learnt], learn: Callable[[], Learnt]
) -> Learnt:
    """The result of `learn`, from the set's folder if it was kept for the same reviews and `key`.

    `kind` is a data class of numbers, arrays, sparse tables and other such classes. A file that is
    damaged or cannot be written costs only the time to learn again.
    """
    if data.folder is None:
        return learn()
    name = hashlib.sha256(repr((data.digest, key)).encode()).hexdigest()[:32]
    file = data.folder / f"model-{name}.npz"
    with suppress(Exception):  # Damage surfaces as errors of many kinds, and all have one cure.
        with file.open("rb") as opened, np.load(opened, allow_pickle=False) as arrays:
            learnt = _restored(kind, arrays, "")
        with suppress(OSError):
            file.touch()
        return learnt
    learnt, content = learn(), io.BytesIO()
    np.savez(content, allow_pickle=False, **dict(_arrays(learnt, "")))
    with suppress(OSError, AbcftError):
        if content.tell() <= _MOST_BYTES:
            write_whole(file, content.getvalue())
            _prune(data.folder)
    return learnt


def _arrays(value: Any, name: str) -> Iterator[tuple[str, np.ndarray]]:
    if is_dataclass(value) or isinstance(value, csr_array):
        for part in [each.name for each in fields(value)] if is_dataclass(value) else _SPARSE:
            yield from _arrays(getattr(value, part), f"{name}.{part}")
    else:
        yield name, np.asarray(value)


def _restored(kind: Any, arrays: Mapping[str, np.ndarray], name: str) -> Any:
    if isinstance(kind, type) and is_dataclass(kind):
        parts = get_type_hints(kind).items()
        return kind(**{part: _restored(each, arrays, f"{name}.{part}") for part, each in parts})
    if kind is csr_array:
        *entries, shape = (arrays[f"{name}.{part}"] for part in _SPARSE)
        table = csr_array(tuple(entries), tuple(shape))
        table.check_format()
        return table
    return kind(arrays[name]) if kind in (float, bool) else arrays[name]


def _prune(folder: Path) -> None:
    """Delete all but the models that were used last."""
    files = sorted(folder.glob("model-*.npz"), key=lambda file: -file.stat().st_mtime_ns)
    sizes = np.cumsum([file.stat().st_size for file in files])
    for file in files[min(_MOST_MODELS, int((sizes <= _MOST_BYTES).sum())) :]:
        file.unlink()
