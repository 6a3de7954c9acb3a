"""The works in references.bib. pybtex is imported only when that file has changed."""

import hashlib
from pathlib import Path
from typing import NamedTuple

from lessonkit.faults import Fault, Place
from lessonkit.files import require_inside
from lessonkit.memory import recall, remember
from lessonkit.model import Settings, Work
from lessonkit.notes import taking_notes
from lessonkit.store import Store
from lessonkit.text import read_text
from lessonkit.tokens import CONTROL_CHARACTERS


class Bibliography(NamedTuple):
    works: dict[str, Work | None]  # by key; None for a broken entry
    faults: list[Fault]
    notes: list[Fault]


def read_bibliography(file: Path, settings: Settings, store: Store) -> Bibliography:
    """Raises ContentError if the file cannot be read as text."""
    require_inside(file, file.parent, Place(file), file.name)
    digest = hashlib.sha256(file.read_bytes()).hexdigest()
    entry = store.file_for("bibliography", file, digest, settings.language, settings.macros)
    if not isinstance(bibliography := recall(entry), Bibliography):
        remember(entry, bibliography := parse_bibliography(file, settings))
    return bibliography


def parse_bibliography(file: Path, settings: Settings) -> Bibliography:
    from lessonkit.parse.bibliography.entries import read_entries
    from lessonkit.parse.bibliography.style import as_work
    from lessonkit.tex import Typesetter

    with taking_notes() as notes:
        entries, faults = read_entries(CONTROL_CHARACTERS.sub("", read_text(file)), file)
    typesetter = Typesetter(dict(settings.macros))
    works: dict[str, Work | None] = {}
    first = {entry.key: entry for entry in reversed(entries)}
    for entry in entries:
        work = None if entry.is_broken else as_work(entry, first, typesetter)
        earlier = works.setdefault(entry.key, work)
        # A work that was pasted in twice does no harm.
        if work and earlier and work.text != earlier.text:
            message = f"the key '{entry.key}' is already used on line {first[entry.key].place.line}"
            fault = Fault(entry.place, f"{message}; rename or remove one")
            works[entry.key] = earlier._replace(faults=(*earlier.faults, fault))
    return Bibliography(works, faults, notes)
