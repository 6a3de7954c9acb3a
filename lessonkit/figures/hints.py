"""Checks that an option's type hint can carry."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Between:
    """Bounds a number, as in `Annotated[int, Between(1, 64)]`."""

    low: float
    high: float

    def __call__(self, value: float | None) -> None:
        if value is not None and not self.low <= value <= self.high:
            raise ValueError(f"is out of range; give a number from {self.low:,} to {self.high:,}")


def if_file(check: Callable[[Path], None]) -> Callable[[object], None]:
    """For an option that takes a file or a word: check it only when it is a file."""
    return lambda value: check(value) if isinstance(value, Path) else None
