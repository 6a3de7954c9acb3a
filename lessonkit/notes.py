"""What a reader of files did that an author should know, such as a line that it passed over."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from lessonkit.faults import Fault, Place

_notes: ContextVar[list[Fault]] = ContextVar("notes")


def note(place: Place, message: str) -> None:
    """Every build prints it, even one that takes the figure from the cache."""
    _notes.get([]).append(Fault(place, f"note: {message}"))


@contextmanager
def taking_notes() -> Iterator[list[Fault]]:
    """The notes made inside this block. They reach no block around it."""
    notes: list[Fault] = []
    token = _notes.set(notes)
    try:
        yield notes
    finally:
        _notes.reset(token)
