"""Stage 4: bring the output folder in line with a Site. Nothing else writes there.

A list of the files that builds wrote is kept in the folder, and no other file is ever replaced
or deleted. Files arrive whole, by renaming, and before any page that needs them, so the site
works at whatever moment a build is killed.
"""

import json
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from lessonkit.faults import ContentError, Fault, Place
from lessonkit.lock import locked
from lessonkit.model import Asset, Site, bytes_of, size_of
from lessonkit.names import clashing, folders_of

MANIFEST = ".lessonkit-files"
UNFINISHED = ".lessonkit-unfinished"


def publish(site: Site, output: Path) -> None:
    with locked(output):
        ours = read_manifest(output)
        orphans = ours - site.files.keys()
        obstacles = clashing(orphans, site.files.keys())
        displaced = clashing(site.files.keys(), obstacles)
        changed = {name for name, data in site.files.items() if not holds(output, name, data)}
        refuse_to_overwrite(output, changed - displaced, ours)  # before anything is removed
        remove(output, obstacles)
        refuse_to_overwrite(output, displaced, ours - obstacles)
        changed |= displaced
        # A copy of an author's file that was there already may be the author's own.
        written = {
            name
            for name, data in site.files.items()
            if name in ours or name in changed or isinstance(data, bytes) or data.named_by_content
        }

        write_manifest(output, ours | written)
        for folder in {name.rpartition("/")[0] for name in changed}:
            (output / folder).mkdir(parents=True, exist_ok=True)
        for name in sorted(changed, key=lambda name: turn(output, name)):
            write(output, name, bytes_of(site.files[name]))
        remove(output, orphans - obstacles)
        write_manifest(output, written)
        (output / UNFINISHED).unlink(missing_ok=True)


def turn(output: Path, name: str) -> tuple[bool, bool]:
    """Pages come last, and what readers can reach already comes after what it will lead to."""
    return name.endswith(".html"), os.path.lexists(f"{output}/{name}")


def holds(output: Path, name: str, content: bytes | Asset) -> bool:
    try:
        # A string, not a Path: this runs for each of thousands of frames in every build.
        if os.stat(f"{output}/{name}").st_size != size_of(content):  # noqa: PTH116
            return False
        is_frame = isinstance(content, Asset) and content.named_by_content
        return is_frame or (output / name).read_bytes() == bytes_of(content)
    except OSError:
        return False


def refuse_to_overwrite(output: Path, names: set[str], ours: set[str]) -> None:
    folders = [output / folder for folder in set[str]().union(*map(folders_of, names))]
    blocked = [f for f in folders if f.is_symlink() or (f.exists() and not f.is_dir())]
    blocked += [output / n for n in names if n not in ours and os.path.lexists(f"{output}/{n}")]
    blocked += [output / n for n in names & ours if (output / n).is_dir()]
    message = "no build wrote this, and the site needs its name; move it away, or change --output"
    if blocked:
        raise ContentError(*(Fault(Place(file), message) for file in blocked))


def write(output: Path, name: str, data: bytes) -> None:
    unfinished = output / UNFINISHED
    unfinished.write_bytes(data)
    unfinished.replace(f"{output}/{name}")


def remove(output: Path, names: Iterable[str]) -> None:
    """Pages go first, then what they used, then the folders that this leaves empty."""
    folders: set[str] = set()
    for name in sorted(names, key=lambda name: not name.endswith(".html")):
        file = output / name
        if file.parent.resolve() == file.parent:  # never follow a link out of the folder
            folders |= folders_of(name)
            if file.is_file():
                file.unlink()
    for folder in sorted(folders, reverse=True):
        with suppress(OSError):
            (output / folder).rmdir()


def read_manifest(output: Path) -> set[str]:
    """Whatever the list says, no name leads out of the folder."""
    try:
        names = map(str, json.loads((output / MANIFEST).read_bytes()))
    except (FileNotFoundError, ValueError, TypeError):
        return set()
    return {name for name in names if not (name.startswith("/") or "../" in name)}


def write_manifest(output: Path, names: Iterable[str]) -> None:
    data = json.dumps(sorted(names), indent=0).encode()
    if not holds(output, MANIFEST, data):
        write(output, MANIFEST, data)
