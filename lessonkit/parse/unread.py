"""Find the names that a fault kept from being read, so that their uses are no faults too."""

import re

from lessonkit.model import ANY_NAME, letters_of
from lessonkit.parse.syntax.state import ChapterState

# Loosely, since the slip may be in this very line: an id, a label, or a heading and its anchor.
NAMING = re.compile(
    r"^\W*id\b(.*)|label\W*([\w:.-]+)|\{#([\w:.-]+)|^#+(?=(.*))|\bid=\W?([\w:.-]+)", re.I | re.M
)


def unread_names(state: ChapterState) -> frozenset[str]:
    if not state.faults:
        return frozenset()
    typed = {letters_of("".join(groups)) for groups in NAMING.findall(state.source)}
    read = set(map(letters_of, [*state.anchors, *(label.name for label in state.labels)]))
    return frozenset(typed - read | ({ANY_NAME} if state.has_nameless_block else set()))
