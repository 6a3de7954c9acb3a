"""The inside of a figure block: its options in YAML, then its caption."""

import re
from xml.etree.ElementTree import Element, SubElement

from markdown.extensions.toc import render_inner_html
from markdown.treeprocessors import Treeprocessor

from lessonkit.faults import ContentError
from lessonkit.model import FigureBlock, FigureSpec, Label, Typed
from lessonkit.parse.mapping import NO_SPACE, read_mapping
from lessonkit.parse.syntax.lines import LineParser, Lines
from lessonkit.parse.syntax.state import ChapterState
from lessonkit.tokens import token

OPTION = re.compile(r" *[a-z_][a-z0-9_-]*:( |$)")
OPTION_OR_SLIP = re.compile(rf"{OPTION.pattern}|{NO_SPACE.pattern}")
# An id names a file, an anchor and the first half of a {{ id.value }}.
ID = re.compile(r"[A-Za-z][A-Za-z0-9_-]{0,99}")


def read_figure(state: ChapterState, parent: Element, kind: str, line: int, body: Lines) -> Element:
    """Take the options off `body`, and return the element that is to hold the caption."""
    element = SubElement(parent, "div", {"class": "figure"})
    if spec := read_spec(state, kind, line, take_options(body)):
        state.claim(spec.id, spec.place_of("id").line)
        element.set("slot", str(len(state.slots)))
        number = state.count("figure")
        state.labels.append(Label(spec.id, spec.id, number, spec.place_of("id").line))
        state.add(FigureBlock(spec, "", number.ordinal))
    return element


def take_options(body: Lines) -> str:
    """The YAML under the opening line: all that is indented, or reads as `name: value`."""
    taken: list[str] = []
    while body and (body[0].blank or body[0].indent or OPTION_OR_SLIP.match(body[0].text)):
        after_gap = bool(taken) and not taken[-1].strip()
        if after_gap and not body[0].blank and not (body[0].indent and OPTION.match(body[0].text)):
            break
        taken.append(body.popleft().text)
    return "\n".join(taken).rstrip()


def read_spec(state: ChapterState, kind: str, line: int, text: str) -> FigureSpec | None:
    try:
        entries = read_mapping(text, state.at(line + 1), listing_settings="stills")
    except ContentError as error:
        state.faults += error.faults
        return None
    for entry in entries.values():
        if entry.problem:
            state.fault(entry.line, entry.problem)
    if any(entry.problem for entry in entries.values()):
        return None
    lines = {name: entry.line for name, entry in entries.items()}
    options = {name: entry.value for name, entry in entries.items() if entry.value is not None}
    for name in entries.keys() - options.keys():
        state.fault(lines[name], f"'{name}' holds names of its own; give it a value or a list")
    identifier = options.pop("id", None)
    if not kind:
        advice = "write it as '/// figure | KIND', or put an ![image](file.png) in it"
        state.fault(line, f"this figure has no kind; {advice}")
    elif identifier is None:
        state.has_nameless_block = True
        state.fault(line, "this figure has no id; add an indented 'id: NAME' on the next line")
    elif problem := id_problem(identifier):
        state.has_nameless_block = True
        state.fault(lines["id"], problem)
    else:
        return FigureSpec(str(identifier), kind, options, state.at(line), lines)
    return None


def id_problem(identifier: Typed) -> str | None:
    if isinstance(identifier, str) and ID.fullmatch(identifier):
        return None
    return f"'{identifier}' cannot be an id; use a letter, then letters, digits, - or _"


class Captions(Treeprocessor):
    """Move each finished caption into its slot, so that a template can lay the figure out."""

    def __init__(self, parser: LineParser) -> None:
        super().__init__(parser.md)
        self.slots = parser.chapter_state.slots

    def run(self, root: Element) -> None:
        for element in reversed(root.findall(".//div[@slot]")):
            index = int(element.attrib.pop("slot"))
            block = self.slots[index]
            assert isinstance(block, FigureBlock)
            element.tail = None
            self.slots[index] = block._replace(caption=render_inner_html(element, self.md))
            element[:] = []
            element.text = token(index)
