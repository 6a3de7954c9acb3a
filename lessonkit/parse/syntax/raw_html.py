"""Blocks of HTML. As on GitHub, one ends at a blank line, and Markdown resumes after it."""

import re
from xml.etree.ElementTree import Element, SubElement

from markdown.util import BLOCK_LEVEL_ELEMENTS

from lessonkit.parse.syntax.lines import Block, Line, LineParser, Lines
from lessonkit.parse.syntax.paragraphs import take_line
from lessonkit.parse.syntax.spans import shield

VERBATIM = re.compile(r" {0,3}<(pre|script|style|textarea|svg)(?=[ >]|$)", re.I)
COMMENT = re.compile(r" {0,3}<!--")
BLOCK_TAG = re.compile(rf" {{0,3}}</?(?:{'|'.join(BLOCK_LEVEL_ELEMENTS)})(?=[ />]|$)", re.I)


class RawHtml(Block):
    def starts(self, line: Line, following: Line | None) -> bool:
        return "<" in line.text and any(p.match(line.text) for p in (VERBATIM, COMMENT, BLOCK_TAG))

    def read(self, parent: Element, lines: Lines) -> None:
        first = lines[0]
        comment = COMMENT.match(first.text)
        if verbatim := VERBATIM.match(first.text):
            taken = [lines.popleft()]
            while lines and f"</{verbatim[1].lower()}>" not in taken[-1].text.lower():
                taken.append(lines.popleft())
        else:
            taken = take_line(lines)
            while not comment and lines and not lines[0].blank and not lines[0].lazy:
                taken += take_line(lines)
        text = "\n".join(line.text for line in taken).strip()
        if comment:  # whatever follows it on its line is an ordinary paragraph
            text = shield(text, first.number, self.parser).strip()
        else:
            text = self.md.htmlStash.store(shield(text, first.number, self.parser, in_html=True))
        if text:
            SubElement(parent, "p").text = text


def extend(parser: LineParser) -> None:
    parser.md.block_level_elements.append("svg")
    parser.blocks.register(RawHtml(parser), "raw_html", 45)
