"""Finding and reading an author's files."""

import hashlib
import os
import unicodedata
from functools import lru_cache
from itertools import product
from pathlib import Path

from lessonkit.faults import ContentError, Fault, Place, suggest

MARKDOWN_SUFFIXES = (".md", ".markdown")
UNBUILT_SUFFIXES = (".qmd", ".rmd")  # Quarto's and R Markdown's chapters
BIBLIOGRAPHY = "references.bib"
PUT_IT_THERE = "put it in the content folder, or mend the name"


def stamp(path: str) -> str:
    try:
        status = os.stat(path)  # noqa: PTH116  # a build stamps hundreds of files
    except OSError:
        return "missing"
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def stamps_in(folder: Path, suffix: str = "") -> str:
    """Changes when a file with that suffix does, in the folder or below it."""
    found = []
    for parent, folders, names in os.walk(folder, followlinks=True):
        folders[:] = [name for name in folders if name != "__pycache__"]
        found += [f"{parent}/{name}" for name in names if name.endswith(suffix)]
    stamps = [(path, stamp(path)) for path in sorted(found)]
    return hashlib.sha256(ascii(stamps).encode()).hexdigest()


def locate(
    name: str, folders: list[Path], content: Path, place: Place, advise: bool = True
) -> Path:
    """The file that `name` means in the first of `folders` that has it."""
    # macOS stores accents apart from their letters; editors type them together.
    spellings = [unicodedata.normalize(form, name.replace("\\", "/")) for form in ("NFC", "NFD")]
    for folder, spelling in product(folders, spellings):
        require_inside(file := folder / spelling, content, place, name)
        # Path.is_file raises at a name that is too long.
        if os.path.isfile(file) and has_that_case(folder, spelling):  # noqa: PTH113
            return file
    advise = advise and len(name) < 250
    advice = advice_on(spellings[0], folders[0], content) if advise else PUT_IT_THERE
    raise ContentError(Fault(place, f"there is no file '{name}'; {advice}"))


def has_that_case(folder: Path, path: str) -> bool:
    """Windows and macOS find Photo.PNG as photo.png, but the host that builds the site won't."""
    for part in Path(path).parts:
        is_in_doubt = part != part.swapcase() and os.path.lexists(folder / part.swapcase())
        name = unicodedata.normalize("NFC", part)
        if is_in_doubt and name not in names_in(folder, stamp(str(folder))):
            return False
        folder /= part
    return True


@lru_cache(maxsize=64)
def names_in(folder: Path, _stamp: str) -> set[str]:
    return {unicodedata.normalize("NFC", entry.name) for entry in folder.iterdir()}


def advice_on(path: str, folder: Path, content: Path) -> str:
    """A file of that very name in another folder is likelier than a like one in this folder."""
    wanted = folder / path
    namesakes = []
    for parent, folders, names in os.walk(content):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        namesakes += [Path(parent, n) for n in names if n.casefold() == wanted.name.casefold()]
    paths = [Path(os.path.relpath(file, folder)).as_posix() for file in namesakes]
    if paths := [found for found in paths if found != path]:  # a broken link finds itself
        return suggest(path, paths, f"did you mean '{paths[0]}'?")
    nearby = [(Path(path).parent / file.name).as_posix() for file in wanted.parent.glob("*.*")]
    return suggest(path, sorted(nearby), PUT_IT_THERE)


def require_inside(file: Path, content: Path, place: Place, name: str) -> None:
    # Path.resolve raises at a loop of links.
    if "\0" in name or not Path(os.path.realpath(file)).is_relative_to(content):
        raise ContentError(Fault(place, f"'{name}' is outside the content folder; copy it in"))
