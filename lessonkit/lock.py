"""Keep two builds out of one folder."""

import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import count
from pathlib import Path

from lessonkit.faults import Place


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
