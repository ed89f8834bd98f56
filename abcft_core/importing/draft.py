"""A file on its way through read, guess and build. Each stage runs again only when it must."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from abcft_core.data import table
from abcft_core.data.dataset import Dataset
from abcft_core.data.vocabulary import unknown_id
from abcft_core.errors import AbcftError
from abcft_core.importing.build import build
from abcft_core.importing.formats.files import Source, read
from abcft_core.importing.guessing.guess import Guess, guess
from abcft_core.importing.limits import within_memory
from abcft_core.importing.mapping import FILE_OPTIONS, OPTIONS, ROLES, Mapping
from abcft_core.importing.questions import AmbiguousError
from abcft_core.importing.sheet import Sheet
from abcft_core.progress import Progress, silent


@dataclass
class Draft:
    """`dataset()` is `load(source, **options)`. `options` may change between calls.

    With `isolate`, the file is parsed in another process, so that no file can end this one.
    """

    source: Source
    name: str
    options: dict[str, Any] = field(default_factory=dict)
    isolate: bool = True
    _latest: dict[str, tuple[object, Any]] = field(default_factory=dict, repr=False)

    def sheet(self, progress: Progress = silent) -> Sheet:
        given = self._mapping().given()
        mapping = Mapping(**{name: given[name] for name in FILE_OPTIONS if name in given})
        return self._once(
            "read", mapping, lambda: read(self.source, mapping, progress, self.isolate)
        )

    def guess(self) -> Guess:
        """The complete mapping, also while there are questions: each has its suggested answer."""
        mapping = self._mapping()
        return self._once("guess", mapping, lambda: guess(self.sheet(), mapping))

    def dataset(self, progress: Progress = silent) -> Dataset:
        self.sheet(lambda share, step: progress(0.6 * share, step))
        progress(0.6, "Finding the columns")
        found = self.guess()
        if found.questions:
            raise AmbiguousError(found.questions[0])

        def work() -> Dataset:
            return build(found, self.name, lambda share, step: progress(0.7 + 0.3 * share, step))

        data = self._once("build", (self._mapping(), self.name), work)
        progress(1, "Done")
        return data

    def _mapping(self) -> Mapping:
        for name in self.options.keys() - OPTIONS.keys():
            raise AbcftError(str(unknown_id("option", name, list(OPTIONS), where="")))
        given = {name: value for name, value in self.options.items() if value is not None}
        return Mapping(**(_own_options(self.source, given) | given))

    def _once[T](self, stage: str, key: object, work: Callable[[], T]) -> T:
        if stage not in self._latest or self._latest[stage][0] != key:
            self._latest.pop(stage, None)
            with within_memory():
                self._latest[stage] = key, work()
        return self._latest[stage][1]


def _own_options(source: Source, given: dict[str, Any]) -> dict[str, Any]:
    """What `to_table` says of its table, as long as that has the same columns in the same roles."""
    if not isinstance(source, pd.DataFrame) or given.keys() & {*ROLES, "scale"}:
        return {}
    own = source.attrs.get(table.OPTIONS, {})
    return own if {name for role in ROLES for name in own.get(role, ())} == {*source} else {}
