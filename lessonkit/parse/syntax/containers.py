"""Blocks between `///` lines: figures, statements, fold-outs and callouts."""

import re
from collections import deque
from itertools import islice
from xml.etree.ElementTree import Element, SubElement

from lessonkit.faults import suggest
from lessonkit.parse.syntax.code import FENCE, closes
from lessonkit.parse.syntax.figures import OPTION, Captions, read_figure
from lessonkit.parse.syntax.lines import Block, Line, LineParser, Lines, drop
from lessonkit.parse.syntax.lists import MARKER
from lessonkit.parse.syntax.quotes import CALLOUT_KINDS, add_callout
from lessonkit.parse.syntax.spans import lift_spans
from lessonkit.parse.syntax.statements import KINDS, read_statement

DELIMITER = re.compile(r" {0,3}/{3,} *(?P<name>[\w-]*) *\|? *(?P<argument>.*)")
NAMES = ("figure", "details", *KINDS, *CALLOUT_KINDS)


class Container(Block):
    def __init__(self, parser: LineParser) -> None:
        super().__init__(parser)
        self.unclosed: set[int] = set()  # one search to the end finds them all

    def starts(self, line: Line, following: Line | None) -> bool:
        return bool(DELIMITER.match(line.text))

    def read(self, parent: Element, lines: Lines) -> None:
        first = lines.popleft()
        opening = DELIMITER.match(first.text)
        assert opening
        name, argument = opening["name"], opening["argument"].strip()
        if not name:
            self.state.fault(first.number, "this /// closes no block; remove it, or name a block")
            return
        if (length := self.body_length(first, lines)) is None:
            self.state.fault(
                first.number, f"this /// {name} is never closed; end it with a /// line"
            )
            body: Lines = deque()  # enough to check its options and know its id
            while name in ("figure", *KINDS) and lines and OPTION.match(lines[0].text):
                body.append(lines.popleft())
        else:
            body = deque(line.dedent(first.indent) for line in islice(lines, length))
            drop(lines, length + 1)

        known = len(self.state.anchors)
        if name == "figure":
            element = read_figure(self.state, parent, argument, first.number, body)
        elif name in KINDS:
            title = lift_spans(argument, first.number, self.parser)
            element = read_statement(self.parser, parent, name, title, body)
        elif name == "details":
            element = SubElement(parent, "details")
            summary = lift_spans(argument, first.number, self.parser) or "Details"
            SubElement(element, "summary").text = summary
        else:
            if name not in CALLOUT_KINDS:
                self.state.fault(first.number, f"unknown block '{name}'; {suggest(name, NAMES)}")
            element = add_callout(parent, name, lift_spans(argument, first.number, self.parser))
        self.parser.read_blocks(element, deque(line.after(0) for line in body))
        if name == "solution" and self.state.cuts_solutions:
            self.state.withheld.update(self.state.anchors_since(known))

    def body_length(self, first: Line, lines: Lines) -> int | None:
        """How many lines come before the closing `///`, passing over nested blocks and code."""
        if first.number in self.unclosed:
            return None
        opened, fence, margin = [first.number], "", 0
        for index, line in enumerate(lines):
            if fence:
                fence = "" if closes(fence, line.dedent(margin)) else fence
                continue
            margin = item.end() + 1 if (item := MARKER.match(line.text)) else 0
            if opening := FENCE.match(line.text, margin):
                fence = opening[1]
            elif delimiter := DELIMITER.match(line.text, margin):
                if delimiter["name"]:
                    opened.append(line.number)
                elif opened.pop() == first.number:
                    return index
        self.unclosed.update(opened)
        return None


def extend(parser: LineParser) -> None:
    parser.blocks.register(Container(parser), "container", 85)
    parser.md.treeprocessors.register(Captions(parser), "captions", -20)
