"""Blocks between `///` lines: figures, tables, statements, fold-outs and callouts."""

import re
from collections import deque
from itertools import islice
from xml.etree.ElementTree import Element, SubElement

from lessonkit.faults import suggest
from lessonkit.parse.syntax.captioned import read_captioned, shows_picture
from lessonkit.parse.syntax.code import FENCE, closes, reopens
from lessonkit.parse.syntax.figures import OPTION, Captions, read_figure
from lessonkit.parse.syntax.lines import Block, Line, LineParser, Lines, drop
from lessonkit.parse.syntax.lists import MARKER
from lessonkit.parse.syntax.quotes import CALLOUT_KINDS, add_callout
from lessonkit.parse.syntax.spans import lift_spans
from lessonkit.parse.syntax.statements import KINDS, read_statement

DELIMITER = re.compile(r" {0,3}/{3,} *(?P<name>[\w-]*) *\|? *(?P<argument>.*)")
NAMES = ("figure", "table", "details", *KINDS, *CALLOUT_KINDS)
SHORT_OPENING = re.compile(rf"(?m)^ *//? *({'|'.join(NAMES)}) *(?:\||$)")


class Container(Block):
    def __init__(self, parser: LineParser) -> None:
        super().__init__(parser)
        self.unclosed: set[int] = set()  # one search to the end finds them all
        self.has_open_fence = False

    def starts(self, line: Line, following: Line | None) -> bool:
        return bool(DELIMITER.match(line.text))

    def read(self, parent: Element, lines: Lines) -> None:
        first = lines.popleft()
        opening = DELIMITER.match(first.text)
        assert opening
        name, argument = opening["name"], opening["argument"].strip()
        if not name:
            self.report_stray(first.number)
            return
        if (length := self.body_length(first, lines)) is None:
            if not self.has_open_fence:  # which is the cause, and reports itself
                message = f"this /// {name} is never closed; end it with a /// line"
                self.state.fault(first.number, message)
            body: Lines = deque()  # enough to check its options and know its id
            while name in ("figure", "table", *KINDS) and lines and OPTION.match(lines[0].text):
                body.append(lines.popleft())
        else:
            body = deque(line.dedent(first.indent) for line in islice(lines, length))
            drop(lines, length + 1)

        if name == "table" or (name == "figure" and not argument and shows_picture(body)):
            if argument:
                self.state.fault(first.number, "a table takes no title; put its caption below it")
            read_captioned(self.parser, parent, name, body)
            return
        known = len(self.state.anchors)
        if name == "figure":
            element = read_figure(self.state, parent, argument, first.number, body)
        elif name in KINDS:
            title = lift_spans(argument, first.number, self.parser)
            element = read_statement(self.parser, parent, name, title, body)
        elif name == "details":
            self.state.check_fold_out(argument, first.number)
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

    def report_stray(self, line: int) -> None:
        above = "\n".join(self.state.source.split("\n", line)[: line - 1])
        if slips := list(SHORT_OPENING.finditer(above)):
            slip = above.count("\n", 0, slips[-1].start()) + 1
            self.state.fault(slip, f"a block opens with three slashes; write /// {slips[-1][1]}")
        else:
            self.state.fault(line, "this /// closes no block; remove it, or name a block")

    def body_length(self, first: Line, lines: Lines) -> int | None:
        """How many lines come before the closing `///`, passing over nested blocks and code."""
        if first.number in self.unclosed:
            return None
        opened, fence, margin = [first.number], "", 0
        was_reopened = hides_delimiter = False
        for index, line in enumerate(lines):
            if fence:
                if closes(fence, line.dedent(margin)):
                    fence = ""
                elif reopens(fence, line.dedent(margin)):
                    was_reopened = True
                hides_delimiter = hides_delimiter or bool(DELIMITER.match(line.text))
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
        self.has_open_fence = hides_delimiter and (was_reopened or bool(fence))
        return None


def extend(parser: LineParser) -> None:
    parser.blocks.register(Container(parser), "container", 85)
    parser.md.treeprocessors.register(Captions(parser), "captions", -20)
