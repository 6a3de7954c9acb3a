"""A drawn chart as a list of marks, each of which can stand alone in an SVG."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from lessonkit.figures.draw.colours import declarations

Box = tuple[float, float, float, float]  # left, top, right and bottom, in points from the top left
Point = tuple[float, float]
OWN_ID = "\0"  # in a mark, the id of its definition. No text that is drawn holds this character
SITE_FONT = "-apple-system,'Segoe UI',Roboto,Helvetica,Arial,sans-serif"
MEASURED_FONT = "'DejaVu Sans',Verdana,sans-serif"  # as wide as matplotlib takes text to be


class Mark(NamedTuple):
    markup: str
    style: str
    box: Box
    clip: str = ""  # path data
    definition: str = ""  # a marker or a hatch


class Drawing(NamedTuple):
    marks: Sequence[Mark]
    box: Box  # the part to show
    font: str
    text_size: float
    handle: Point | None = None
    description: str = ""  # for a frame that has no alt text
    has_data: bool = True


BLANK = Drawing((), (0, 0, 0, 0), MEASURED_FONT, 0, description="No chart.", has_data=False)


def is_text(mark: Mark) -> bool:
    """Plain words, or the outline of a formula."""
    return mark.markup.startswith(("<text", "<path aria-label"))


def union(boxes: Iterable[Box]) -> Box:
    left, top, right, bottom = zip(*boxes, strict=True)
    return min(left), min(top), max(right), max(bottom)


def overlap(a: Box, b: Box) -> bool:
    return a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]


def shared(a: Box, b: Box) -> Box:
    return max(a[0], b[0]), max(a[1], b[1]), min(a[2], b[2]), min(a[3], b[3])


def grown(box: Box, margin: float) -> Box:
    return box[0] - margin, box[1] - margin, box[2] + margin, box[3] + margin


def to_svg(marks: Iterable[Mark], box: Box, font: str) -> bytes:
    """Neighbours that share a clip or a style share a group."""
    ids: dict[str, str] = {}

    def define(definition: str) -> str:
        return ids.setdefault(definition, f"d{len(ids)}")

    parts, clip, style = [], "", ""
    for mark in marks:
        own_id = define(mark.definition) if mark.definition else ""
        markup = mark.markup.replace(OWN_ID, own_id) if own_id else mark.markup
        if (mark.clip, mark.style) != (clip, style):
            parts.append("</g>" * bool(style))
            if mark.clip != clip:
                parts.append("</g>" * bool(clip))
                if mark.clip:
                    name = define(f'<clipPath id="{OWN_ID}"><path d="{mark.clip}"/></clipPath>')
                    parts.append(f'<g clip-path="url(#{name})">')
            clip, style = mark.clip, mark.style
            parts.append(f'<g style="{style}">' * bool(style))
        parts.append(markup)
    parts.append("</g>" * (bool(style) + bool(clip)))
    body = "".join([*(text.replace(OWN_ID, name) for text, name in ids.items()), *parts])
    light, dark = declarations(dict.fromkeys(re.findall(r"var\(--(\w+)\)", body)))
    text = f"text{{font-family:{font};white-space:pre}}" * ("<text" in body)
    width, height = box[2] - box[0], box[3] - box[1]
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:g}" height="{height:g}" '
        f'viewBox="{box[0]:g} {box[1]:g} {width:g} {height:g}" stroke-linejoin="round">'
        f"<style>svg{{{light}}}@media(prefers-color-scheme:dark){{svg{{{dark}}}}}{text}</style>"
        f"{body}</svg>"
    ).encode()
