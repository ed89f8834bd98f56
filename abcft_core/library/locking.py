"""One change to the library at a time, prepared out of sight, whichever process makes it."""

import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from abcft_core.errors import AbcftError
from abcft_core.library.entries import STORED, read_entry

LOCK = ".lock"
_UNFINISHED = ".unfinished-"


@contextmanager
def changing(library: Path) -> Iterator[Path]:
    """Wait for any other change to end, and give a hidden folder to prepare this one in."""
    try:
        library.mkdir(0o700, parents=True, exist_ok=True)
        with FileLock(library / LOCK):
            _clear(library)
            staged = library / f"{_UNFINISHED}{secrets.token_hex(6)}"
            staged.mkdir(0o700)
            try:
                yield staged
            finally:
                _clear(library)
    except OSError as error:
        raise AbcftError(
            f"The library cannot be written to ({error.strerror or 'write failed'}), and is as "
            "it was. Free some space, or set ABCFT_HOME to another folder."
        ) from error


def clear_leftovers(library: Path) -> None:
    """Remove what a killed change left, such as a set that was half deleted. Never waits."""
    if any(library.glob(f"{_UNFINISHED}*")):
        with suppress(OSError), FileLock(library / LOCK, timeout=0):
            _clear(library)


def _clear(library: Path) -> None:
    """The hidden folders go last, since they are the sign that there may be more."""
    if not (unfinished := list(library.glob(f"{_UNFINISHED}*"))):
        return
    for folder in library.glob("[!.]*"):
        if not (entry := read_entry(folder)).problem:
            for path in folder.iterdir():
                if STORED.fullmatch(path.name) and path.name not in entry.stored:
                    _remove(path)
    for path in unfinished:
        _remove(path)


def _remove(path: Path) -> None:
    shutil.rmtree(path, ignore_errors=True)
    with suppress(OSError):
        path.unlink()
