"""Keep each parsed chapter in the cache, so that a build parses only those that changed."""

import hashlib
import pickle
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from lessonkit.model import Chapter
from lessonkit.versions import code_version


class Memory(NamedTuple):
    source: object  # all that the chapter was made from
    chapter: Chapter
    listings: dict[tuple[str, str], str]  # of use even once the chapter has changed


def store_for(page: str, cache: Path) -> Path:
    return cache / "chapters" / f"{hashlib.sha256(ascii(page).encode()).hexdigest()[:24]}.pickle"


def seal(data: bytes) -> bytes:
    return hashlib.sha256(code_version().encode() + data).digest()


def recall(store: Path) -> Memory | None:
    """None unless this very code wrote the store, and it is whole."""
    try:
        saved = store.read_bytes()
    except OSError:
        return None
    return pickle.loads(saved[32:]) if saved[:32] == seal(saved[32:]) else None


def remember(store: Path, memory: Memory) -> None:
    data = pickle.dumps(memory)
    store.parent.mkdir(exist_ok=True)
    store.write_bytes(seal(data) + data)


def forget_all_but(pages: Iterable[str], cache: Path) -> None:
    stores = cache.glob("chapters/" + "[0-9a-f]" * 24 + ".pickle")
    for store in set(stores) - {store_for(page, cache) for page in pages}:
        store.unlink()
