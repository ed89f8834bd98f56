"""Saved data sets, each with its files and the options that they were read with.

A set is a folder. Its `set.json` names the files and readings in use, and is only ever replaced
whole, so a set is always either as it was or as it is meant to be.
"""

import os
import re
import secrets
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import IO, Any

from abcft_core.data.dataset import Dataset
from abcft_core.data.vocabulary import unknown_id
from abcft_core.data.wording import Wording
from abcft_core.errors import AbcftError
from abcft_core.importing import combining
from abcft_core.importing.combining.same import Same
from abcft_core.library import storage
from abcft_core.library.entries import DESCRIPTION, STORED, Entry, read_entry
from abcft_core.library.home import home
from abcft_core.library.locking import changing, clear_leftovers
from abcft_core.library.pins import Pins
from abcft_core.library.set_folder import open_reading, sources_of, write_set
from abcft_core.library.text_store import TextStore
from abcft_core.words import unique
lazy from abcft_core.importing.combining.matching import Files
lazy from abcft_core.importing.combining.overlap import Additions
lazy from abcft_core.importing.combining.sources import Sources

_LAST_USED = ".last-used"


class Library:
    """The saved sets in a folder: by default `sets` in the user's data folder."""

    def __init__(self, folder: str | os.PathLike[str] | None = None) -> None:
        self.folder = Path(folder) if folder else home() / "sets"
        clear_leftovers(self.folder)

    def entries(self) -> list[Entry]:
        """All the sets, by name, including those that cannot be opened."""
        found = [read_entry(each) for each in self.folder.glob("[!.]*") if each.is_dir()]
        return sorted(found, key=lambda entry: (entry.name.casefold(), entry.id))

    def find(self, wanted: str | Entry) -> Entry:
        """A set by its name or its id."""
        key, entries = wanted.id if isinstance(wanted, Entry) else wanted.strip(), self.entries()
        for entry in sorted(entries, key=lambda entry: entry.id != key):
            if key in (entry.id, entry.name):
                return entry
        raise unknown_id("saved set", key, [entry.name for entry in entries], where="")

    def open(self, wanted: str | Entry) -> Dataset:
        entry = self._openable(wanted)
        try:
            return open_reading(self.folder / entry.id, entry, entry.reading)
        except AbcftError:
            if self._openable(entry).reading == entry.reading:
                raise
            return self.open(entry)  # A change replaced the reading meanwhile.

    def folder_of(self, wanted: str | Entry) -> Path:
        """What else is kept here outlasts every change to the set, and is deleted with it."""
        return self.folder / self._openable(wanted).id

    def pins(self, wanted: str | Entry) -> Pins:
        """The views that are pinned to a set."""
        return Pins(self.folder_of(wanted) / "pins.json", self.folder)

    def text(self, wanted: str | Entry) -> TextStore:
        """Where a set's text reading, corrections and vectors are kept."""
        return TextStore(self.folder_of(wanted) / "text")

    def sources(self, wanted: str | Entry) -> Sources:
        """A set's files, each with its own reading."""
        entry = self._openable(wanted)
        return sources_of(self.folder / entry.id, entry)

    def source(self, wanted: str | Entry) -> Path:
        """The copy of a set's first file."""
        file = self.sources(wanted).exports[0].file
        assert isinstance(file, Path)
        return file

    def save(
        self,
        data: Dataset,
        source: str | os.PathLike[str] | IO[bytes],
        options: dict[str, Any] | None = None,
        credit: str = "",
    ) -> Entry:
        """Keep `data`, which `load(source, **options)` gave. A name that is taken gets a number."""
        if data.mentions is not None:
            raise AbcftError("Save the set as it was loaded, then its reading with `Library.text`.")
        if isinstance(source, list | tuple | dict):
            raise AbcftError("Give several files to `Library.add`, which reads and saves them.")
        return self.keep(
            combining.Sources.of(source, data, options or {}), data.name, data.wording, credit
        )

    def add(self, files: Files, name: str | None = None, **options: Any) -> Entry:
        """Read one file or several, as `load` does with these options, and keep them as a set."""
        same = Same.taken_from(options)
        sources = combining.read_files(files, options).declaring(same)
        return self.keep(sources, name or sources.data.name)

    def keep(
        self, sources: Sources, name: str, wording: Wording | None = None, credit: str = ""
    ) -> Entry:
        with changing(self.folder) as staged:
            name = unique([*dict.fromkeys(e.name for e in self.entries()), _checked(name)])[-1]
            stem = re.sub("[^a-z0-9]+", "-", name.lower())[:24].strip("-") or "set"
            entry = Entry(f"{stem}-{secrets.token_hex(3)}", name, credit=credit)
            entry = write_set(staged, replace(entry, wording=wording or Wording()), sources)
            staged.rename(self.folder / entry.id)
        return self.find(entry)

    def append(self, wanted: str | Entry, files: Files, **options: Any) -> dict[str, Additions]:
        """Add files to a set, and return what each brought. One that brings nothing is not kept."""
        same, additions = Same.taken_from(options), {}

        def extend(old: Sources) -> Sources:
            new = combining.read_files(files, options, old.appendable())
            additions.update(new.additions_since(old))
            return new.useful_since(old).declaring(same)

        self.change(wanted, extend)
        return additions

    def remove(self, wanted: str | Entry, file: str) -> Entry:
        """Take a file out of a set, which is then as if that had never been added."""
        return self.change(wanted, lambda sources: sources.without(file))

    def remap(
        self, wanted: str | Entry, data: Dataset, options: dict[str, Any], source: str | None = None
    ) -> Entry:
        """Read a source like `data`, which its first file gave with other `options`."""
        return self.change(wanted, lambda sources: combining.reread(sources, source, data, options))

    def change(self, wanted: str | Entry, edit: Callable[[Sources], Sources]) -> Entry:
        """Edit a set's files as they are now, while every other change waits."""
        with changing(self.folder) as staged:
            entry = self._openable(wanted)
            old = sources_of(folder := self.folder / entry.id, entry)
            if (new := edit(old)) is not old:
                write_set(staged, entry, new)
                for path in [each for each in staged.iterdir() if STORED.fullmatch(each.name)]:
                    if not (folder / path.name).is_dir():
                        path.replace(folder / path.name)
                (staged / DESCRIPTION).replace(folder / DESCRIPTION)
            return self.find(entry)

    def rename(self, wanted: str | Entry, name: str) -> Entry:
        return self._describe(wanted, name=_checked(name))

    def reword(self, wanted: str | Entry, wording: Wording) -> Entry:
        """Replace a set's nouns and display names. They outlast every change to its files."""
        return self._describe(wanted, wording=wording)

    def delete(self, wanted: str | Entry) -> None:
        with changing(self.folder) as staged:
            (self.folder / self.find(wanted).id).rename(staged / "deleted")

    def last_used(self) -> str | None:
        """The key of the set that the dashboard showed last, or else the id of the newest."""
        with suppress(OSError, ValueError):
            return (self.folder / _LAST_USED).read_text("utf-8")
        return max(self.entries(), key=lambda entry: entry.saved, default=Entry("", "")).id or None

    def note_use(self, key: str) -> None:
        with suppress(OSError):  # With no folder, there is nothing to return to.
            if self.last_used() != key:
                (self.folder / _LAST_USED).write_text(key, "utf-8")

    def _openable(self, wanted: str | Entry) -> Entry:
        entry = self.find(wanted)
        if entry.problem:
            raise AbcftError(f"The saved set {entry.name!r} cannot be opened. {entry.problem}")
        return entry

    def _describe(self, wanted: str | Entry, **changes: Any) -> Entry:
        with changing(self.folder) as staged:
            entry = replace(self._openable(wanted), **changes)
            others = [each.name for each in self.entries() if each.id != entry.id]
            if changes.get("name") in others:
                raise AbcftError(
                    f"There is already a saved set {entry.name!r}. Choose another name."
                )
            storage.write_json(staged / DESCRIPTION, entry.description())
            (staged / DESCRIPTION).replace(self.folder / entry.id / DESCRIPTION)
        return entry


def _checked(name: str) -> str:
    name = " ".join(name.split())[:100]
    if not name or name == "demo":
        raise AbcftError("A saved set needs a name, and `demo` is taken. Choose another.")
    return name
