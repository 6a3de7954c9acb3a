"""Blocks of HTML. As on GitHub, one ends at a blank line, and Markdown resumes after it."""

import re
from xml.etree.ElementTree import Element, SubElement

from markdown.postprocessors import RawHtmlPostprocessor
from markdown.util import BLOCK_LEVEL_ELEMENTS

from lessonkit.parse.syntax.lines import Block, Line, LineParser, Lines
from lessonkit.parse.syntax.paragraphs import take_line
from lessonkit.parse.syntax.spans import lift_spans
from lessonkit.parse.syntax.tags import ATTRIBUTE

VERBATIM = re.compile(r" {0,3}<(pre|script|style|textarea|svg)(?=[ >]|$)", re.I)
COMMENT = re.compile(r" {0,3}<!--")
HEADING = re.compile(r"<(h[1-6])(\s[^<>]*)?>((?:(?!<a\b|<img\b|<h\d).)*?)</\1>", re.S)
CONTAINER_TAG = re.compile(
    r"<(/?)(?:details|div|section|article|aside|figure|blockquote|center|table|[oud]l)\b", re.I
)
LONE_TAG = re.compile(r"<(?!img\b|br\b|input\b)[^<]*", re.I)
BLOCK_TAG = re.compile(rf" {{0,3}}</?(?:{'|'.join(BLOCK_LEVEL_ELEMENTS)})(?=[ />]|$)", re.I)


class RawHtml(Block):
    def starts(self, line: Line, following: Line | None) -> bool:
        return "<" in line.text and any(p.match(line.text) for p in (VERBATIM, COMMENT, BLOCK_TAG))

    def read(self, parent: Element, lines: Lines) -> None:
        first = lines[0]
        comment = COMMENT.match(first.text)
        if verbatim := VERBATIM.match(first.text):
            taken, closer = [lines.popleft()], f"</{verbatim[1].lower()}>"
            while lines and closer not in taken[-1].text.lower():
                taken.append(lines.popleft())
            if closer not in taken[-1].text.lower():
                message = f"this <{verbatim[1]}> is never closed; add {closer} after it"
                self.state.fault(first.number, message)
        else:
            taken = take_line(lines, self.parser)
            while not comment and lines and not lines[0].blank and not lines[0].lazy:
                taken += take_line(lines, self.parser)
        text = "\n".join(line.text for line in taken).strip()
        # Whatever follows a comment on its line is an ordinary paragraph.
        text = lift_spans(text, first.number, self.parser, in_html=not comment).strip()
        for tag in CONTAINER_TAG.finditer(text):
            self.state.open_tags = max(0, self.state.open_tags + (-1 if tag[1] else 1))
        if not comment and (heading := HEADING.match(text)):  # it belongs in the contents
            found = ATTRIBUTE.findall(heading[2] or "")
            element = SubElement(parent, heading[1], {name: "".join(v) for name, *v in found})
            element.text = self.md.htmlStash.store(heading[3].strip())
            text = text[heading.end() :].strip()
        if text and not comment:
            # Python-Markdown knows a block by its first tag, if a space or > ends the name.
            text = self.md.htmlStash.store(re.sub(r"\A(</?\w+)\n", r"\1 ", text))
        if text:
            SubElement(parent, "p").text = text


class Restore(RawHtmlPostprocessor):
    def isblocklevel(self, html: str) -> bool:
        """A tag alone between blank lines holds the blocks up to its closing tag."""
        return super().isblocklevel(html) or bool(LONE_TAG.fullmatch(html))


def extend(parser: LineParser) -> None:
    parser.md.postprocessors.register(Restore(parser.md), "raw_html", 30)
    parser.md.block_level_elements.append("svg")
    parser.blocks.register(RawHtml(parser), "raw_html", 45)
