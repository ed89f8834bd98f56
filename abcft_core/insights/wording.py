"""The phrases that headlines share."""

from collections.abc import Sequence


def either(names: Sequence[str]) -> str:
    """A, B or C."""
    return " or ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def percent(share: float) -> str:
    """A share that reads as 0% or 100% only when it is exactly that."""
    return (
        "under 1%" if 0 < share <= 0.005 else "over 99%" if 0.995 <= share < 1 else f"{share:.0%}"
    )


def positive_share(positive: int, negative: int) -> str:
    """Such as "62% positive (50 of 81)"."""
    total = positive + negative
    return f"{percent(positive / total)} positive ({positive:,} of {total:,})"
