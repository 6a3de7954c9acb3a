"""Keep what was parsed in the cache. Fifty long chapters take a second to parse."""

import pickle
from pathlib import Path

from lessonkit.store import EntryWriter, read_entry


def recall(file: Path) -> object:
    entry = read_entry(file)
    return pickle.loads(entry.assets[entry.record].read()) if entry else None


def remember(file: Path, parsed: object) -> None:
    writer = EntryWriter(file)
    writer.finish(writer.add(pickle.dumps(parsed), ".pickle"))
