"""What the extensions learn about one Markdown file while they parse it."""

import re
from collections import Counter, defaultdict, deque
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element

from lessonkit.faults import Fault, Place
from lessonkit.memory import Memo
from lessonkit.model import Heading, Label, Number, Settings, Slot
from lessonkit.tex import Typesetter
from lessonkit.tokens import token

RESERVED = "lk-"  # starts every id in the templates
SOLUTION = re.compile(r"/{3,} *solution\b", re.I)


class Reading(NamedTuple):
    """All that a chapter depends on, besides its own text."""

    settings: Settings
    has_bibliography: bool = False
    shows_withheld: bool = False  # for the preview
    broken_macros: frozenset[str] = frozenset()  # by a fault in site.toml
    not_figures: frozenset[str] = frozenset()  # in a formula, {{ a.b }} is TeX if `a` is one


class ChapterState:
    def __init__(self, file: Path, source: str, reading: Reading, listings: Memo[str]) -> None:
        self.file = file
        self.source = source
        self.reading = reading
        self.listings = listings
        self.typesetter = Typesetter(dict(reading.settings.macros))
        self.named_in_maths: set[str] = set()
        self.slots: list[Slot] = []
        self.faults: list[Fault] = []
        self.notes: list[Fault] = []
        self.headings: list[Heading] = []
        self.anchors: dict[str, int | None] = {}  # with the line of each that an author typed
        self.html_anchors: set[str] = set()
        self.repeats: Counter[str] = Counter()
        self.labels: list[Label] = []
        self.equation_labels: set[str] = set()
        self.counts: Counter[str] = Counter()
        self.publishes_solutions = reading.settings.solutions
        self.cut_out: list[Element] = []  # the withheld solutions
        self.withheld: set[str] = set()  # their anchors
        self.first_paragraph = ""
        self.ends_with_heading = False
        self.has_nameless_block = False
        self.broken_macros = set(reading.broken_macros)
        self.open_tags = 0  # how many HTML elements, such as <details>, hold the block in hand
        # Python-Markdown finds links after line numbers are gone, so these are noted first.
        self.link_lines: defaultdict[str, deque[int]] = defaultdict(deque)

    @cached_property
    def closing_tags(self) -> set[str]:
        return set(re.findall(r"</\w+", self.source.lower()))

    @property
    def cuts_solutions(self) -> bool:
        return not (self.publishes_solutions or self.reading.shows_withheld)

    def at(self, line: int | None) -> Place:
        return Place(self.file, line)

    def fault(self, line: int | None, message: str) -> None:
        self.faults.append(Fault(self.at(line), message))

    def check_for_solutions(self, text: str, line: int) -> None:
        """`text` starts on `line`, and is to be shown as typed."""
        if not (self.publishes_solutions or self.faults) and (found := SOLUTION.search(text)):
            cause = "this solution is not read as a block, so it would be published"
            advice = "put a blank line before it, and do not indent it"
            self.fault(line + text.count("\n", 0, found.start()), f"{cause}; {advice}")

    def check_fold_out(self, title: str, line: int) -> None:
        if not self.publishes_solutions and re.search(r"(?i)\b(?:solution|answer)", title):
            message = "this fold-out is published; only a '/// solution' block is withheld"
            self.notes.append(Fault(self.at(line), message))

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

    def anchors_since(self, known: int) -> list[str]:
        """Those that were claimed after the first `known`, newest first."""
        return list(islice(reversed(self.anchors), len(self.anchors) - known))

    def count(self, counter: str) -> Number:
        self.counts[counter] += 1
        return Number(counter, self.counts[counter])

    def add(self, slot: Slot) -> str:
        """Keep a slot, and return the token that stands for it in the text."""
        self.slots.append(slot)
        return token(len(self.slots) - 1)
