"""Finding and reading an author's files."""

import os
import unicodedata
from pathlib import Path

from lessonkit.faults import ContentError, Fault, Place, suggest

MARKDOWN_SUFFIXES = (".md", ".markdown")


def stamp(path: str) -> str:
    try:
        status = Path(path).stat()
    except OSError:
        return "missing"
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def locate(name: str, folders: list[Path], content: Path, place: Place) -> Path:
    """The file that `name` means in the first of `folders` that has it."""
    # macOS stores accents apart from their letters; editors type them together.
    spellings = [unicodedata.normalize(form, name.replace("\\", "/")) for form in ("NFC", "NFD")]
    for file in (folder / spelling for folder in folders for spelling in spellings):
        require_inside(file, content, place, name)
        if os.path.isfile(file):  # noqa: PTH113  # Path's raises at a name that is too long
            return file
    wanted = folders[0] / spellings[0]
    nearby = (
        (Path(spellings[0]).parent / file.name).as_posix()
        for file in sorted(wanted.parent.glob("*.*") if len(name) < 250 else ())
    )
    advice = suggest(name, nearby, "put it in the content folder, or mend the name")
    raise ContentError(Fault(place, f"there is no file '{name}'; {advice}"))


def require_inside(file: Path, content: Path, place: Place, name: str) -> None:
    # Path.resolve raises at a loop of links.
    if "\0" in name or not Path(os.path.realpath(file)).is_relative_to(content):
        raise ContentError(Fault(place, f"'{name}' is outside the content folder; copy it in"))
