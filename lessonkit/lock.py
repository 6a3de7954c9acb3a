"""Keep two builds out of one folder."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from lessonkit.faults import Place


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Wait for any other build that holds this folder. A killed build lets go of it."""
    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / ".lessonkit-lock")
    try:
        lock.acquire(timeout=0.5)
    except Timeout:
        print(f"Waiting for another build in {Place(folder)}", file=sys.stderr)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()
