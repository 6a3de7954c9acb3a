"""Blocks between `///` lines: figures, fold-outs and callouts."""

import re
from collections import deque
from itertools import islice
from xml.etree.ElementTree import Element, SubElement

from lessonkit.faults import suggest
from lessonkit.parse.syntax.code import FENCE, closes
from lessonkit.parse.syntax.figures import Captions, read_figure
from lessonkit.parse.syntax.lines import Block, Line, LineParser, Lines, drop
from lessonkit.parse.syntax.quotes import CALLOUT_KINDS, add_callout
from lessonkit.parse.syntax.spans import shield

DELIMITER = re.compile(r" {0,3}/{3,} *(?P<name>[\w-]*) *\|? *(?P<argument>.*?) *$")
NAMES = ("figure", "details", *CALLOUT_KINDS)


class Container(Block):
    def starts(self, line: Line, following: Line | None) -> bool:
        return bool(DELIMITER.match(line.text))

    def read(self, parent: Element, lines: Lines) -> None:
        first = lines.popleft()
        opening = DELIMITER.match(first.text)
        assert opening
        name, argument = opening["name"], opening["argument"]
        if not name:
            self.page.fault(first.number, "this /// closes no block; remove it, or name a block")
            return
        if (length := body_length(lines)) is None:
            self.page.fault(first.number, f"this {name} is never closed; end it with a /// line")
            length = next((i for i, line in enumerate(lines) if line.blank), len(lines))
            body = deque(lines.popleft() for _ in range(length))
        else:
            body = deque(line.dedent(first.indent) for line in islice(lines, length))
            drop(lines, length + 1)

        if name == "figure":
            element = read_figure(self.page, parent, argument, first.number, body)
        elif name == "details":
            element = SubElement(parent, "details")
            summary = shield(argument, first.number, self.parser) or "Details"
            SubElement(element, "summary").text = summary
        else:
            if name not in CALLOUT_KINDS:
                self.page.fault(first.number, f"unknown block '{name}'; {suggest(name, NAMES)}")
            element = add_callout(parent, name, shield(argument, first.number, self.parser))
        self.parser.read_blocks(element, deque(line.after(0) for line in body))


def body_length(lines: Lines) -> int | None:
    """How many lines come before the closing `///`, passing over nested blocks and code."""
    depth, fence = 1, ""
    for index, line in enumerate(lines):
        if fence:
            fence = "" if closes(fence, line) else fence
        elif opening := FENCE.match(line.text):
            fence = opening[1]
        elif delimiter := DELIMITER.match(line.text):
            depth += 1 if delimiter["name"] else -1
            if depth == 0:
                return index
    return None


def extend(parser: LineParser) -> None:
    parser.blocks.register(Container(parser), "container", 85)
    parser.md.treeprocessors.register(Captions(parser), "captions", -20)
