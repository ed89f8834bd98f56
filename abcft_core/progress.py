"""How long work tells its caller where it stands."""

from collections.abc import Callable

Progress = Callable[[float, str], object]
"""Called with the share done, from 0 to 1, and a few words on the current step."""


def silent(share: float, step: str) -> None:
    """The default `Progress`: tells nobody."""
