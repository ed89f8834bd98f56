"""How a view gets its results, so that whoever asks decides what is kept and for how long."""

from collections.abc import Callable, Hashable
from inspect import signature
from typing import Any

from abcft_core.data.dataset import Dataset
from abcft_core.progress import Progress, silent


class Work:
    """Runs the core's functions on one data set, each call once for as long as this lives."""

    def __init__(self, data: Dataset, progress: Progress = silent) -> None:
        self.data, self._progress = data, progress
        self._done: dict[Hashable, Any] = {}

    def __call__[Result](
        self, function: Callable[..., Result], *args: Hashable, **options: Hashable
    ) -> Result:
        """`function(data, *args, **options)`. The caller must not change the result."""
        return self._run("small", function, args, options)

    def large[Result](
        self, function: Callable[..., Result], *args: Hashable, **options: Hashable
    ) -> Result:
        """The same for a result that grows with the data, such as an item's clusters."""
        return self._run("large", function, args, options)

    def model[Result](
        self, function: Callable[..., Result], *args: Hashable, **options: Hashable
    ) -> Result:
        """The same for a fitted model, which is dear enough to outlast other large results."""
        return self._run("model", function, args, options)

    def _run(self, size: str, function: Callable[..., Any], args: tuple, options: dict) -> Any:
        # By their text, since 1, 1.0 and True are equal keys but not equally good arguments.
        key = function, args, repr(args), repr(sorted(options.items()))
        if key not in self._done:
            if "progress" in signature(function).parameters:
                options = options | {"progress": self._progress}
            self._done[key] = function(self.data, *args, **options)
        return self._done[key]
