"""An author's file as text."""

from contextvars import ContextVar
from pathlib import Path

from lessonkit.faults import ContentError, Fault, Place

# Set by the build, in a figure's process too.
site_language = ContextVar("site_language", default="en")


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
