"""Stage 4: bring the output folder in line with a Site. Nothing else writes there.

A manifest in the folder says which files builds wrote and what they held, and nothing else is
ever replaced or deleted. Files arrive whole, by renaming, and before any page that needs them,
so the site works at whatever moment a build is killed.
"""

import json
import os
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from lessonkit.faults import ContentError, Fault, Place
from lessonkit.lock import locked
from lessonkit.model import Asset, Site, asset_name, bytes_of, size_of
from lessonkit.names import clashing, folders_of

MANIFEST = ".lessonkit-files"
UNFINISHED = ".lessonkit-unfinished"
LEADS_OUT = re.compile(r"(?i)^([a-z]:)?[/\\]|(^|[/\\])\.\.([/\\]|$)|\0")  # on any system

# For each name, the fingerprints that the file may have: two while a build is replacing it.
Manifest = dict[str, list[str]]


def publish(site: Site, output: Path) -> None:
    with locked(output):
        manifest = read_manifest(output)
        ours = set(manifest)
        orphans = ours - site.files.keys()
        obstacles = clashing(orphans, site.files.keys())
        displaced = clashing(site.files.keys(), obstacles)
        changed = {name for name, data in site.files.items() if not holds(output, name, data)}
        refuse_to_overwrite(output, changed - displaced, ours)  # before anything is removed
        refuse_to_lose_edits(output, orphans | (changed & ours), manifest)
        remove(output, obstacles)
        refuse_to_overwrite(output, displaced, ours - obstacles)
        changed |= displaced
        # A copy of an author's file that was there already may be the author's own.
        written = {
            name: [fingerprint_of(name, data)]
            for name, data in site.files.items()
            if name in ours or name in changed or isinstance(data, bytes) or data.named_by_content
        }

        write_manifest(output, merged(manifest, written))
        for folder in {name.rpartition("/")[0] for name in changed}:
            (output / folder).mkdir(parents=True, exist_ok=True)
        for name in sorted(changed, key=lambda name: writing_order(output, name)):
            write(output, name, bytes_of(site.files[name]))
        remove(output, orphans - obstacles)
        write_manifest(output, written)
        (output / UNFINISHED).unlink(missing_ok=True)


def writing_order(output: Path, name: str) -> tuple[bool, bool, str]:
    """Pages come last, and what readers can reach already comes after what it will lead to."""
    return name.endswith(".html"), os.path.lexists(f"{output}/{name}"), name


def merged(old: Manifest, new: Manifest) -> Manifest:
    """What holds while the files are being replaced. One that had no fingerprint gets none yet."""
    both = {name: old[name] and sorted({*old[name], *new[name]}) for name in old.keys() & new}
    return old | new | both


def fingerprint_of(name: str, content: bytes | Asset) -> str:
    """The hash in an asset's name, so that thousands of frames need not be read for it."""
    if not (isinstance(content, Asset) and content.named_by_content):
        name = asset_name(bytes_of(content), "")
    return name.removeprefix("assets/").partition(".")[0]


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


def refuse_to_lose_edits(output: Path, names: set[str], manifest: Manifest) -> None:
    """Leaving an edited page in place is no better: its chapter may now be a draft."""

    def is_edited(name: str) -> bool:
        file = output / name
        data = file.read_bytes() if manifest[name] and file.is_file() else b""
        versions = (data, data.replace(b"\r\n", b"\n"))  # git on Windows changes line ends
        return bool(data) and all(fingerprint_of(name, v) not in manifest[name] for v in versions)

    message = (
        "this was changed after a build wrote it, and the change would be lost; "
        "make it in the content or the templates, then delete this file or move it away"
    )
    if edited := list(filter(is_edited, names)):
        raise ContentError(*(Fault(Place(output / name), message) for name in edited))


def write(output: Path, name: str, data: bytes) -> None:
    unfinished = output / UNFINISHED
    try:
        unfinished.write_bytes(data)
        unfinished.replace(f"{output}/{name}")
    except OSError as error:
        with suppress(OSError):
            unfinished.unlink()
        advice = "close any program that has it open, and check its permissions and the disk"
        raise ContentError(Fault(Place(output / name), f"{error.strerror}; {advice}")) from None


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


def read_manifest(output: Path) -> Manifest:
    """Whatever it says, no name leads out of the folder. A plain list has no fingerprints."""
    try:
        found = json.loads((output / MANIFEST).read_bytes())
        manifest = {str(n): list(found[n]) if isinstance(found, dict) else [] for n in found}
    except (FileNotFoundError, ValueError, TypeError):
        return {}
    return {
        name: fingerprints
        for name, fingerprints in manifest.items()
        if not (LEADS_OUT.search(name) or os.path.splitdrive(name)[0])
    }


def write_manifest(output: Path, manifest: Manifest) -> None:
    data = json.dumps(manifest, sort_keys=True).encode()
    if not holds(output, MANIFEST, data):
        write(output, MANIFEST, data)
