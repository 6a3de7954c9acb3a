"""Keep each parsed chapter in the cache. Fifty long chapters take a second to parse."""

import pickle
from pathlib import Path
from typing import NamedTuple

from lessonkit.model import Chapter
from lessonkit.store import EntryWriter, read_entry


class Memory(NamedTuple):
    source: object  # all that the chapter was made from
    chapter: Chapter
    listings: dict[tuple[str, str], str]  # of use even once the chapter has changed


def recall(file: Path) -> Memory | None:
    entry = read_entry(file)
    return pickle.loads(entry.assets[entry.record].read()) if entry else None


def remember(file: Path, memory: Memory) -> None:
    writer = EntryWriter(file)
    writer.finish(writer.add(pickle.dumps(memory), ".pickle"))
