"""A block parser that walks numbered lines.

Python-Markdown's own cuts the text at blank lines. That loses line numbers, and cannot keep a
formula or a fence whole inside a list item.
"""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Iterable
from typing import NamedTuple
from xml.etree.ElementTree import Element, ElementTree

from markdown import Markdown
from markdown.blockparser import BlockParser
from markdown.util import Registry

from lessonkit.parse.syntax.state import ChapterState


class Line(NamedTuple):
    text: str  # with tabs expanded, less the markers of the blocks around it
    number: int
    typed: str = ""
    lazy: bool = False  # it lacks those markers, so it can only carry on a paragraph

    @property
    def blank(self) -> bool:
        return not self.text.strip(" ")

    @property
    def indent(self) -> int:
        return len(self.text) - len(self.text.lstrip(" "))

    def after(self, columns: int) -> "Line":
        return Line(self.text[columns:], self.number, self.typed)

    def dedent(self, columns: int) -> "Line":
        return self.after(min(columns, self.indent))


Lines = deque[Line]


def drop(lines: Lines, count: int) -> None:
    for _ in range(count):
        lines.popleft()


class Block(ABC):
    """One kind of block: how to know it by its first line, and how to read it."""

    def __init__(self, parser: "LineParser") -> None:
        self.parser = parser
        self.md = parser.md
        self.state = parser.chapter_state

    @abstractmethod
    def starts(self, line: Line, following: Line | None) -> bool: ...

    @abstractmethod
    def read(self, parent: Element, lines: Lines) -> None:
        """Take the block off the front of `lines`, and add it to `parent`."""

    def interrupts(self, line: Line, following: Line | None) -> bool:
        """Whether it ends a paragraph that has no blank line after it."""
        return self.starts(line, following)

    def ends_container(self, line: Line) -> bool:
        """Whether, unindented, it ends the list item or quote above it."""
        return self.interrupts(line, None)


class LineParser(BlockParser):
    def __init__(self, md: Markdown, state: ChapterState) -> None:
        super().__init__(md)
        self.chapter_state = state  # BlockParser has a `state` of its own
        self.blocks: Registry[Block] = Registry()

    def parseDocument(self, lines: Iterable[str]) -> ElementTree:
        self.root = Element(self.md.doc_tag)
        numbered = (Line(typed.expandtabs(4), n, typed) for n, typed in enumerate(lines, 1))
        self.read_blocks(self.root, deque(numbered))
        return ElementTree(self.root)

    def read_blocks(self, parent: Element, lines: Lines) -> bool:
        """Read up to a stray lazy line. Says whether a blank line stood between two blocks."""
        started = gap = spaced = False
        while lines and not lines[0].lazy:
            if lines[0].blank:
                gap = started
                lines.popleft()
                continue
            started, spaced = True, spaced or gap
            ahead = next_two(lines)
            next(block for block in self.blocks if block.starts(*ahead)).read(parent, lines)
        return spaced

    def read_container(self, parent: Element, inside: list[Line], lines: Lines) -> bool:
        """Read `inside`, the front of `lines` less its markers, and drop what that used."""
        while len(inside) > 1 and inside[-1].blank and lines[len(inside) - 1].blank:
            inside.pop()
        rest = deque(inside)
        spaced = self.read_blocks(parent, rest)
        drop(lines, len(inside) - len(rest))
        return spaced

    def ends_paragraph(self, line: Line, following: Line | None = None) -> bool:
        return line.blank or (
            not line.lazy and any(block.interrupts(line, following) for block in self.blocks)
        )


def next_two(lines: Lines) -> tuple[Line, Line | None]:
    return lines[0], lines[1] if len(lines) > 1 else None
