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
from lessonkit.files import locked
from lessonkit.model import Asset, Site, bytes_of, size_of

MANIFEST = ".lessonkit-files"
UNFINISHED = ".lessonkit-unfinished"


def publish(site: Site, output: Path) -> None:
    with locked(output):
        ours = read_manifest(output)
        changed = [name for name, data in site.files.items() if not holds(output, name, data)]
        orphans = ours - site.files.keys()
        # On a disk that ignores case, Notes.html would pass for notes.html and then be deleted.
        if twins := {name.casefold() for name in orphans} & {n.casefold() for n in site.files}:
            remove(output, [name for name in orphans if name.casefold() in twins])
            changed = [name for name, data in site.files.items() if not holds(output, name, data)]
            orphans = {name for name in orphans if name.casefold() not in twins}
        refuse_to_overwrite(output, changed, ours)

        write_manifest(output, ours | site.files.keys())
        for folder in {name.rpartition("/")[0] for name in changed}:
            (output / folder).mkdir(parents=True, exist_ok=True)
        for name in sorted(changed, key=lambda name: (name.endswith(".html"), name in ours)):
            write(output, name, bytes_of(site.files[name]))
        remove(output, orphans)
        write_manifest(output, site.files)
        (output / UNFINISHED).unlink(missing_ok=True)


def holds(output: Path, name: str, content: bytes | Asset) -> bool:
    try:
        # A string, not a Path: this runs for each of thousands of frames in every build.
        if os.stat(f"{output}/{name}").st_size != size_of(content):  # noqa: PTH116
            return False
        is_frame = isinstance(content, Asset) and content.named_by_content
        return is_frame or (output / name).read_bytes() == bytes_of(content)
    except OSError:
        return False


def refuse_to_overwrite(output: Path, names: list[str], ours: set[str]) -> None:
    folders = {
        output / parent
        for name in {n.rpartition("/")[0] for n in names}
        for parent in (Path(name), *Path(name).parents)
    }
    blocked = [f for f in folders if f.is_symlink() or (f.exists() and not f.is_dir())]
    blocked += [output / n for n in names if n not in ours and os.path.lexists(f"{output}/{n}")]
    message = "no build wrote this, and the site needs its name; move it away, or change --output"
    if blocked:
        raise ContentError(*(Fault(Place(file), message) for file in blocked))


def write(output: Path, name: str, data: bytes) -> None:
    unfinished = output / UNFINISHED
    unfinished.write_bytes(data)
    unfinished.replace(f"{output}/{name}")


def remove(output: Path, names: Iterable[str]) -> None:
    """Pages go first, then what they used, then the folders that this leaves empty."""
    folders: set[Path] = set()
    for name in sorted(names, key=lambda name: not name.endswith(".html")):
        file = output / name
        # Whatever the list says, never follow ".." or a link out of the folder.
        if file.parent.resolve() == file.parent and file.is_relative_to(output) and file.is_file():
            file.unlink()
            folders.update(folder for folder in file.parents if output in folder.parents)
    for folder in sorted(folders, reverse=True):
        with suppress(OSError):
            folder.rmdir()


def read_manifest(output: Path) -> set[str]:
    try:
        return set(map(str, json.loads((output / MANIFEST).read_bytes())))
    except (FileNotFoundError, ValueError, TypeError):
        return set()


def write_manifest(output: Path, names: Iterable[str]) -> None:
    data = json.dumps(sorted(names), indent=0).encode()
    if not holds(output, MANIFEST, data):
        write(output, MANIFEST, data)
