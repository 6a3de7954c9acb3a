"""Headings, with the anchors that GitHub would give them."""

import html
import re
from copy import deepcopy
from xml.etree.ElementTree import Element, SubElement

from markdown.extensions.toc import remove_fnrefs, render_inner_html, strip_tags
from markdown.treeprocessors import Treeprocessor

from lessonkit.model import Citation, Formula, Heading
from lessonkit.parse.syntax.lines import Block, Line, LineParser, Lines
from lessonkit.parse.syntax.spans import lift_spans
from lessonkit.tokens import TOKEN, as_unlinked

HASHES = re.compile(r" {0,3}(#{1,6})(?: |$)")
ENDING = re.compile(r"(?:(?:^| )#+)?(?: \{#(?P<anchor>[\w:.-]+)\})?$")
UNSEEN = re.compile(r"<(script|style|template|svg)\b.*?</\1>", re.I | re.S)
LEVELS = {f"h{level}": level for level in range(1, 7)}


class HashHeading(Block):
    def starts(self, line: Line, following: Line | None) -> bool:
        return bool(HASHES.match(line.text))

    def read(self, parent: Element, lines: Lines) -> None:
        line = lines.popleft()
        hashes, _, text = line.text.strip().partition(" ")
        ending = ENDING.search(text)
        assert ending
        element = SubElement(parent, f"h{len(hashes)}")
        element.text = lift_spans(text[: ending.start()].strip(), line.number, self.parser).strip()
        if anchor := ending["anchor"]:
            element.set("id", self.state.claim(anchor, line.number))


class Outline(Treeprocessor):
    """Name each heading, and note what the contents and a link preview will show."""

    def __init__(self, parser: LineParser) -> None:
        super().__init__(parser.md)
        self.state = parser.chapter_state

    def run(self, root: Element) -> None:
        for element in root.iter():
            if element.tag in LEVELS:
                inner = self.without_links(element)
                anchor = element.get("id") or self.state.claim_like(self.slug(inner))
                element.set("id", anchor)
                self.state.headings.append(Heading(LEVELS[element.tag], anchor, inner))
        paragraphs = (UNSEEN.sub("", self.without_links(p)) for p in root.iterfind("p"))
        self.state.first_paragraph = next((p for p in paragraphs if strip_tags(p).strip()), "")

    def without_links(self, element: Element) -> str:
        copy = remove_fnrefs(deepcopy(element))
        copy.tail = None
        for link in copy.iter("a"):
            link.tag, link.attrib = "span", {}
        return as_unlinked(render_inner_html(copy, self.md))

    def slug(self, inner: str) -> str:
        def as_typed(token: re.Match[str]) -> str:
            slot = self.state.slots[int(token[2])]
            if isinstance(slot, Citation):
                return slot.key
            return slot.tex.strip() if isinstance(slot, Formula) else ""

        text = TOKEN.sub(as_typed, html.unescape(strip_tags(inner)))
        return re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") or "section"


def extend(parser: LineParser) -> None:
    parser.blocks.register(HashHeading(parser), "heading", 80)
    parser.md.treeprocessors.register(Outline(parser), "outline", -10)
