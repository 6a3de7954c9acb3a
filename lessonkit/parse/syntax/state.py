"""What the extensions learn about one Markdown file while they parse it."""

import re
from collections import Counter, defaultdict, deque
from functools import cached_property
from pathlib import Path

from lessonkit.faults import Fault, Place
from lessonkit.model import Equation, Heading, Settings, Slot
from lessonkit.parse.listings import Listings
from lessonkit.tex import Typesetter
from lessonkit.tokens import token

RESERVED = "lk-"  # starts every id in the templates


class ChapterState:
    def __init__(
        self,
        file: Path,
        source: str,
        settings: Settings,
        listings: Listings,
        not_figures: frozenset[str],
    ) -> None:
        self.file = file
        self.source = source
        self.listings = listings
        self.typesetter = Typesetter(dict(settings.macros))
        self.not_figures = not_figures  # in a formula, {{ a.b }} is TeX if `a` is one of these
        self.named_in_maths: set[str] = set()
        self.slots: list[Slot] = []
        self.faults: list[Fault] = []
        self.headings: list[Heading] = []
        self.anchors: dict[str, int | None] = {}  # with the line of each that an author typed
        self.html_anchors: set[str] = set()
        self.repeats: Counter[str] = Counter()
        self.equations: dict[str, Equation] = {}
        self.first_paragraph = ""
        self.open_tags = 0  # how many HTML elements, such as <details>, hold the block in hand
        # Python-Markdown finds links after line numbers are gone, so these are noted first.
        self.link_lines: defaultdict[str, deque[int]] = defaultdict(deque)

    @cached_property
    def closing_tags(self) -> set[str]:
        return set(re.findall(r"</\w+", self.source.lower()))

    def at(self, line: int | None) -> Place:
        return Place(self.file, line)

    def fault(self, line: int | None, message: str) -> None:
        self.faults.append(Fault(self.at(line), message))

    def claim(self, anchor: str, line: int | None = None, in_html: bool = False) -> str:
        """Every id in the chapter passes through here. Only a footnote's has no line."""
        if anchor.startswith(RESERVED):
            self.fault(line, f"ids that start with '{RESERVED}' are the theme's; choose another")
        elif anchor in self.anchors and not (in_html and anchor in self.html_anchors):
            first = self.anchors[anchor]  # pasted SVGs repeat each other's ids, and do no harm
            user = f"on line {first}" if line else "by a footnote"
            self.fault(line or first, f"the id '{anchor}' is already used {user}; choose another")
        self.anchors.setdefault(anchor, line)
        if in_html:
            self.html_anchors.add(anchor)
        return anchor

    def claim_like(self, slug: str) -> str:
        """The first free id that is made from `slug`."""
        anchor = slug = f"section-{slug}" if slug.startswith(RESERVED) else slug
        while anchor in self.anchors:
            self.repeats[slug] += 1
            anchor = f"{slug}-{self.repeats[slug]}"
        self.anchors[anchor] = None
        return anchor

    def add(self, slot: Slot) -> str:
        """Keep a slot, and return the token that stands for it in the text."""
        self.slots.append(slot)
        return token(len(self.slots) - 1)
