"""Keep what was parsed or rendered in the cache. Fifty long chapters take a second to parse."""

import pickle
from collections.abc import Callable, Hashable
from pathlib import Path
from typing import Generic, TypeVar

from lessonkit.store import EntryWriter, read_entry

Result = TypeVar("Result")


class Memo(Generic[Result]):
    """Results by all that they were made from. `used` is what the next build should know."""

    def __init__(self, known: object = None) -> None:
        self.known: dict[Hashable, Result] = known if isinstance(known, dict) else {}
        self.used: dict[Hashable, Result] = {}

    def get(self, inputs: Hashable, make: Callable[[], Result]) -> Result:
        self.used[inputs] = self.known[inputs] if inputs in self.known else make()
        return self.used[inputs]


def recall(file: Path) -> object:
    entry = read_entry(file)
    return pickle.loads(entry.assets[entry.record].read()) if entry else None


def remember(file: Path, result: object) -> None:
    writer = EntryWriter(file)
    writer.finish(writer.add(pickle.dumps(result), ".pickle"))
