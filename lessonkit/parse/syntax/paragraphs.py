"""Paragraphs, underlined headings and rules."""

import re
from xml.etree.ElementTree import Element, SubElement

from lessonkit.parse.syntax.lines import Block, Line, LineParser, Lines, next_two
from lessonkit.parse.syntax.scanner import overrun
from lessonkit.parse.syntax.spans import lift_spans

UNDERLINE = re.compile(r" {0,3}(=+|-+) *$")
RULE = re.compile(r" {0,3}([-*_])(?: *\1){2,} *$")


class Paragraph(Block):
    def starts(self, line: Line, following: Line | None) -> bool:
        return True

    def interrupts(self, line: Line, following: Line | None) -> bool:
        return False

    def read(self, parent: Element, lines: Lines) -> None:
        first, tag = lines[0].number, "p"
        taken = take_line(lines, self.parser)
        while lines:
            if not lines[0].lazy and (underline := UNDERLINE.match(lines[0].text)):
                tag = "h1" if underline[1][0] == "=" else "h2"
                lines.popleft()
                break
            if self.parser.ends_paragraph(*next_two(lines)):
                break
            taken += take_line(lines, self.parser)
        text = "\n".join(line.text.lstrip(" ") for line in taken)
        if text := lift_spans(text, first, self.parser).strip():
            SubElement(parent, tag).text = text


def take_line(lines: Lines, parser: LineParser) -> list[Line]:
    """One line, with the rest of any formula or comment that it opens, blank lines and all."""
    taken = [lines.popleft()]
    rest = taken[0].text
    while span := overrun(rest, lines, parser):
        taken += [lines.popleft() for _ in range(span.lines)]
        rest = span.rest
    return taken


class Rule(Block):
    def starts(self, line: Line, following: Line | None) -> bool:
        return bool(RULE.match(line.text))

    def read(self, parent: Element, lines: Lines) -> None:
        lines.popleft()
        SubElement(parent, "hr")


def extend(parser: LineParser) -> None:
    parser.blocks.register(Rule(parser), "rule", 60)
    parser.blocks.register(Paragraph(parser), "paragraph", 0)
