"""Reading an author's files, and keeping two builds out of one folder."""

import sys
import unicodedata
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import count
from pathlib import Path

from lessonkit.faults import ContentError, Fault, Place, suggest


def read_text(file: Path) -> str:
    import charset_normalizer

    # A one-byte sample turns off the scoring of "odd" text, which maths and tables would fail.
    match = charset_normalizer.from_bytes(
        file.read_bytes(),
        cp_isolation=["utf_8", "utf_16", "cp1252"],
        preemptive_behaviour=False,
        steps=1,
        chunk_size=1,
        threshold=10,
    ).best()
    if match is None or "\0" in (text := str(match)):
        raise ContentError(Fault(Place(file), "this is not a text file; save it as UTF-8 text"))
    return text.replace("\r\n", "\n").replace("\r", "\n")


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
        if file.is_file():
            return file
    wanted = folders[0] / spellings[0]
    nearby = (
        (Path(spellings[0]).parent / file.name).as_posix()
        for file in sorted(wanted.parent.glob("*.*"))
    )
    advice = suggest(name, nearby, "put it in the content folder, or mend the name")
    raise ContentError(Fault(place, f"there is no file '{name}'; {advice}"))


def require_inside(file: Path, content: Path, place: Place, name: str) -> None:
    if not file.resolve().is_relative_to(content):
        raise ContentError(Fault(place, f"'{name}' is outside the content folder; copy it in"))


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Wait for any other build that holds this folder.

    SQLite is the standard library's one portable lock that a killed process lets go of.
    """
    import sqlite3

    folder.mkdir(parents=True, exist_ok=True)
    lock = folder / ".lessonkit-lock"
    if not lock.exists() or lock.stat().st_size:  # SQLite would refuse a damaged one
        lock.write_bytes(b"")
    with closing(sqlite3.connect(lock, timeout=0.2, isolation_level=None)) as connection:
        for waits in count():  # short waits, so that Ctrl-C is heard
            try:
                connection.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
                break
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                    raise OSError(0, str(error), str(lock)) from error
                if waits == 2:
                    print(f"Waiting for another build in {Place(folder)}", file=sys.stderr)
        yield
