"""How a file was read."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ReadReport:
    notes: tuple[str, ...] = ()

    def lines(self) -> list[str]:
        """The reading in plain sentences."""
        return list(self.notes)
