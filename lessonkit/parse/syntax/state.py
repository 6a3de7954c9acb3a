"""What the extensions learn about one Markdown file while they parse it."""

from collections import defaultdict, deque
from pathlib import Path

from lessonkit.faults import Fault, Place
from lessonkit.model import Equation, Heading, Settings, Slot
from lessonkit.parse.listings import Listings
from lessonkit.parse.tex import Typesetter
from lessonkit.tokens import token


class ChapterState:
    def __init__(self, file: Path, source: str, settings: Settings, listings: Listings) -> None:
        self.file = file
        self.source = source
        self.listings = listings
        self.typesetter = Typesetter(dict(settings.macros))
        self.slots: list[Slot] = []
        self.faults: list[Fault] = []
        self.headings: list[Heading] = []
        self.anchors: set[str] = set()
        self.equations: dict[str, Equation] = {}
        self.first_paragraph = ""
        # Python-Markdown finds links after line numbers are gone, so these are noted first.
        self.link_lines: defaultdict[str, deque[int]] = defaultdict(deque)

    def at(self, line: int | None) -> Place:
        return Place(self.file, line)

    def fault(self, line: int | None, message: str) -> None:
        self.faults.append(Fault(self.at(line), message))

    def add(self, slot: Slot) -> str:
        """Keep a slot, and return the token that stands for it in the text."""
        self.slots.append(slot)
        return token(len(self.slots) - 1)
