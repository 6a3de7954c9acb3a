"""A picture file or a table, with a number and a caption."""

import re
from collections import deque
from itertools import pairwise
from xml.etree.ElementTree import Element, SubElement

from lessonkit.model import Label
from lessonkit.parse.syntax.lines import Line, LineParser, Lines
from lessonkit.parse.syntax.statements import take_id

PICTURE = re.compile(r" *(?:\[?!\[|<(?:img|picture|svg|video|iframe)\b)")
IMAGE_OR_ROW = re.compile(r" *(?:\[?!\[.*[)\]]|<img .*>|\|.*\|) *")
NO_CAPTION = re.compile(rf"{PICTURE.pattern}| *\||.*</(?:table|div|svg|video|iframe|picture)> *$")


def shows_picture(body: Lines) -> bool:
    return any(PICTURE.match(line.text) for line in body)


def read_captioned(parser: LineParser, parent: Element, kind: str, body: Lines) -> None:
    """`kind` is "figure" or "table". The last paragraph is the caption."""
    state, element = parser.chapter_state, SubElement(parent, "figure", {"class": "captioned"})
    number, line = state.count(kind), body[0].number if body else None
    if identifier := take_id(state, kind, body):
        element.set("id", identifier)
        state.labels.append(Label(identifier, identifier, number, line))
    parser.read_blocks(element, parted(body))
    blocks = [block for block in element if block.tag != "footnote"]
    caption = blocks[-1] if len(blocks) > 1 else None
    if caption is None or caption.tag != "p" or NO_CAPTION.match(last_line(body)):
        caption = SubElement(element, "p")
    name = Element("b")
    name.text, name.tail = f"{kind.title()}\xa0{state.add(number)}.", f" {caption.text or ''}"
    caption.tag, caption.text = "figcaption", None
    caption.insert(0, name)


def parted(body: Lines) -> Lines:
    """With a blank line between an image or a table and the words directly under it."""
    lines = deque(line.after(0) for line in list(body)[:1])
    for above, line in pairwise(body):
        if IMAGE_OR_ROW.fullmatch(above.text) and not NO_CAPTION.match(line.text):
            lines.append(Line("", above.number))
        lines.append(line.after(0))
    return lines


def last_line(body: Lines) -> str:
    return next((line.text for line in reversed(body) if not line.blank), "")
