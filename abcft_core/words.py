"""Small pieces of plain English."""

from collections.abc import Sequence


def counted(number: float, noun: str) -> str:
    """1 review, 1,200 reviews."""
    return f"{number:,.0f} {noun}{'' if number == 1 else 's'}"


def listed(names: Sequence[str], most: int = 4) -> str:
    """A, B and C; with more than `most` names, A, B, C and 5 more."""
    shown = (
        list(names) if len(names) <= most else [*names[: most - 1], f"{len(names) - most + 1} more"]
    )
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))
