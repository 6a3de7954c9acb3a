"""The cache folder. Figures, parsed chapters and cleaned pictures are all entries of it.

An entry is one file: its assets end to end, then a JSON record, then a length and a checksum.
"""

import hashlib
import json
import os
import struct
import zlib
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from lessonkit.files import stamp
from lessonkit.model import Asset, asset_name
from lessonkit.versions import code_version

TRAILER = struct.Struct("<QI")  # where the JSON starts, and the CRC of all before the trailer
SUFFIX = ".entry"
ENTRIES = "[0-9a-f]" * 24 + SUFFIX  # the folder may hold other programs' files
PUBLISHED = "lessonkit-published"  # names the entries of the last good build
SPARES, SPARE_BYTES = 16, 200_000_000  # unused entries kept, so that undoing an edit is instant


class Entry(NamedTuple):
    record: Any
    assets: Mapping[str, Asset]
    version: str  # differs each time that the entry is written


class Store:
    """The entries of one build. Hold the folder's lock while using it."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.used: set[Path] = set()

    def file_for(self, *key: object) -> Path:
        """Where the entry of this key is, or is to be. It is kept while builds ask for it."""
        digest = hashlib.sha256(ascii((code_version(), key)).encode()).hexdigest()
        self.used.add(file := self.folder / f"{digest[:24]}{SUFFIX}")
        return file

    def mark_published(self) -> None:
        if (earlier := self.published()) != self.used:
            names = sorted(file.name for file in self.used)
            (self.folder / PUBLISHED).write_text("\n".join(names))
            for file in filter(Path.exists, earlier - self.used):
                file.touch()  # it is now the newest spare

    def published(self) -> set[Path]:
        try:
            names = (self.folder / PUBLISHED).read_text().split()
        except (OSError, ValueError):
            return set()
        return {self.folder / name for name in names if name.endswith(SUFFIX)}

    def prune(self) -> None:
        """A typo can hide every figure from a build, so the last good build's entries stay."""
        folder = self.folder
        for unfinished in (*folder.glob(f"{ENTRIES}.*"), *folder.glob("__jinja2_*.tmp")):
            with suppress(OSError):  # on Windows, a worker that is ending may still hold it
                unfinished.unlink()
        if unused := set(folder.glob(ENTRIES)) - self.used:
            unused -= self.published()
        size = 0
        for count, file in enumerate(sorted(unused, key=os.path.getmtime, reverse=True), 1):
            size += file.stat().st_size
            if count > SPARES or size > SPARE_BYTES:
                file.unlink()


def read_entry(file: Path) -> Entry | None:
    """None if it is missing or damaged."""
    return read_checked(file, stamp(str(file)))


@lru_cache(maxsize=2048)  # under `serve`, an untouched entry is checked once
def read_checked(file: Path, stamped: str) -> Entry | None:
    try:
        with file.open("rb") as stream:
            end = stream.seek(-TRAILER.size, os.SEEK_END)
            start, expected = TRAILER.unpack(stream.read())
            checksum = stream.seek(0)
            while chunk := stream.read(min(1 << 18, end - stream.tell())):
                checksum = zlib.crc32(chunk, checksum)
            if checksum != expected or start >= end:
                return None
            stream.seek(start)
            record, spans = json.loads(stream.read(end - start))
    except (OSError, ValueError):
        return None
    assets = {name: Asset(file, *span) for name, span in spans.items()}
    return Entry(record, assets, f"{file.name} {stamped} {checksum}")


class EntryWriter:
    """Streams assets to disk as they are made. The entry appears whole or not at all."""

    def __init__(self, file: Path) -> None:
        self.file = file
        self.unfinished = file.with_name(f"{file.name}.{os.getpid()}")
        self.stream = self.unfinished.open("wb")
        self.spans: dict[str, tuple[int, int]] = {}
        self.size = self.checksum = 0

    def add(self, data: bytes, suffix: str) -> str:
        """Returns the asset's name in the site."""
        name = asset_name(data, suffix)
        if name not in self.spans:
            self.spans[name] = (self.size, len(data))
            self.write(data)
        return name

    def write(self, data: bytes) -> None:
        self.stream.write(data)
        self.stream.flush()  # a process forked later must not hold bytes that it could write again
        self.size += len(data)
        self.checksum = zlib.crc32(data, self.checksum)

    def finish(self, record: Any) -> None:
        start = self.size
        self.write(json.dumps([record, self.spans]).encode())
        self.stream.write(TRAILER.pack(start, self.checksum))
        self.stream.close()
        self.unfinished.replace(self.file)
