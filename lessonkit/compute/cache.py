"""One file per figure: its assets end to end, then its JSON, then a length and a checksum."""

import hashlib
import json
import os
import struct
import zlib
from collections.abc import Mapping
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from lessonkit.compute.inputs import fingerprint
from lessonkit.files import stamp
from lessonkit.model import Asset, Computed, FigureSpec, asset_name
from lessonkit.project import Project
from lessonkit.versions import code_version

TRAILER = struct.Struct("<QI")  # where the JSON starts, and the CRC of all before the trailer
SUFFIX = ".entry"
ENTRIES = "[0-9a-f]" * 24 + SUFFIX  # the folder may hold other programs' files
PUBLISHED = "lessonkit-published"  # names the entries of the last good build
SPARES, SPARE_BYTES = 16, 200_000_000  # unused entries kept, so that undoing an edit is instant


class Cache:
    """Hold the cache folder's lock while using this."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.used: set[Path] = set()
        self.written_by_figures: set[str] = set()
        self.fingerprint = cache(fingerprint)  # figures share files

    def entry(self, spec: FigureSpec) -> Path:
        """Ids, captions and line numbers are left out: they change no number and no picture."""
        folders = (self.project.content, spec.place.file.parent)
        return self.entry_for(spec.kind, sorted(spec.options.items()), *folders)

    def entry_for(self, *key: object) -> Path:
        digest = hashlib.sha256(ascii((code_version(), key)).encode()).hexdigest()
        self.used.add(file := self.project.cache / f"{digest[:24]}{SUFFIX}")
        return file

    def load(self, file: Path) -> Computed | None:
        inputs, computed = read_entry(file)
        fresh = all(self.fingerprint(path) == known for path, known in inputs.items())
        return computed if fresh else None

    def mark_published(self) -> None:
        if (earlier := self.published()) != self.used:
            names = sorted(file.name for file in self.used)
            (self.project.cache / PUBLISHED).write_text("\n".join(names))
            for file in filter(Path.exists, earlier - self.used):
                file.touch()  # it is now the newest spare

    def published(self) -> set[Path]:
        try:
            names = (self.project.cache / PUBLISHED).read_text().split()
        except (OSError, ValueError):
            return set()
        return {self.project.cache / name for name in names if name.endswith(SUFFIX)}

    def prune(self) -> None:
        """A typo can hide every figure from a build, so the last good build's entries stay."""
        folder = self.project.cache
        for unfinished in (*folder.glob(f"{ENTRIES}.*"), *folder.glob("__jinja2_*.tmp")):
            unfinished.unlink(missing_ok=True)
        unused = set(folder.glob(ENTRIES)) - self.used - self.published()
        size = 0
        for count, file in enumerate(sorted(unused, key=os.path.getmtime, reverse=True), 1):
            size += file.stat().st_size
            if count > SPARES or size > SPARE_BYTES:
                file.unlink()


def read_entry(file: Path) -> tuple[Mapping[str, str], Computed | None]:
    """The files that an entry was made from, and the entry unless it is missing or damaged."""
    return read_checked(file, stamp(str(file)))


@lru_cache(maxsize=512)  # under `serve`, an untouched entry is checked once
def read_checked(file: Path, _stamp: str) -> tuple[Mapping[str, str], Computed | None]:
    try:
        with file.open("rb") as stream:
            end = stream.seek(-TRAILER.size, os.SEEK_END)
            start, expected = TRAILER.unpack(stream.read())
            checksum = stream.seek(0)
            while chunk := stream.read(min(1 << 18, end - stream.tell())):
                checksum = zlib.crc32(chunk, checksum)
            if checksum != expected or start >= end:
                return {}, None
            stream.seek(start)
            record = json.loads(stream.read(end - start))
    except (OSError, ValueError):
        return {}, None
    assets = {name: Asset(file, *span) for name, span in record["assets"].items()}
    return record["inputs"], Computed(record["data"], assets)


class EntryWriter:
    """Streams assets to disk as they are drawn. The entry appears whole or not at all."""

    def __init__(self, file: Path) -> None:
        self.file = file
        self.unfinished = file.with_name(f"{file.name}.{os.getpid()}")
        self.stream = self.unfinished.open("wb")
        self.assets: dict[str, tuple[int, int]] = {}
        self.size = self.checksum = 0

    def add(self, data: bytes, suffix: str) -> str:
        name = asset_name(data, suffix)
        if name not in self.assets:
            self.assets[name] = (self.size, len(data))
            self.write(data)
        return name

    def write(self, data: bytes) -> None:
        self.size += self.stream.write(data)
        self.checksum = zlib.crc32(data, self.checksum)

    def finish(self, data: Mapping[str, Any], inputs: Mapping[str, str]) -> None:
        start = self.size
        self.write(json.dumps({"data": data, "assets": self.assets, "inputs": inputs}).encode())
        self.stream.write(TRAILER.pack(start, self.checksum))
        self.stream.close()
        self.unfinished.replace(self.file)
