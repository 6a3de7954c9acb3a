"""Footnotes, numbered in reading order.

Python-Markdown's own extension numbers those in lists and tables after all the others.
"""

import re
from collections import Counter
from xml.etree.ElementTree import Element, SubElement

from markdown.inlinepatterns import InlineProcessor
from markdown.treeprocessors import Treeprocessor

from lessonkit.parse.syntax.lines import Block, Line, LineParser, Lines
from lessonkit.parse.syntax.nesting import gather
from lessonkit.parse.syntax.state import ChapterState

DEFINITION = re.compile(r" {0,3}\[\^([^\[\]\s]+)\]: *")
USE = r"\[\^([^\[\]\s]+)\]"
Notes = dict[str, Element]


class Definition(Block):
    """A note waits where it is defined, so that its text is parsed with the rest."""

    def __init__(self, parser: LineParser, notes: Notes) -> None:
        super().__init__(parser)
        self.notes = notes

    def starts(self, line: Line, following: Line | None) -> bool:
        return bool(DEFINITION.match(line.text))

    def read(self, parent: Element, lines: Lines) -> None:
        marker = DEFINITION.match(lines[0].text)
        assert marker
        note = SubElement(parent, "footnote")
        if self.notes.setdefault(marker[1].casefold(), note) is not note:
            message = f"the footnote [^{marker[1]}] is already defined; rename one of them"
            self.state.fault(lines[0].number, message)
        inside = gather(self.parser, lines, lines[0].after(marker.end()), unmark)
        known = len(self.state.anchors)
        self.parser.read_container(note, inside, lines)
        note.set("holds", " ".join(self.state.anchors_since(known)))
        note.set("line", str(inside[0].number))


def unmark(line: Line) -> Line | None:
    return line.dedent(4) if line.blank or line.indent >= 2 else None


class Use(InlineProcessor):
    def __init__(self, notes: Notes) -> None:
        super().__init__(USE)
        self.notes = notes

    def handleMatch(self, m: re.Match[str], data: str) -> tuple[Element | None, int, int]:  # type: ignore[override]
        name = m[1].casefold()
        return Element("sup", note=name) if name in self.notes else None, m.start(), m.end()


class Endnotes(Treeprocessor):
    """Move the notes to the end. As on GitHub, one that nothing refers to is left out."""

    def __init__(self, parser: LineParser, notes: Notes) -> None:
        super().__init__(parser.md)
        self.state = parser.chapter_state
        self.notes = notes

    def run(self, root: Element) -> None:
        if not self.notes:
            return
        for parent in root.findall(".//footnote/.."):
            parent[:] = [child for child in parent if child.tag != "footnote"]
        items = Element("ol")
        in_solutions = {note for part in self.state.cut_out for note in part.iter("footnote")}
        numbers: dict[str, int] = {}
        uses: Counter[str] = Counter()
        marks = root.findall(".//sup[@note]")
        for mark in marks:  # it grows, since a note may refer to another
            name = mark.attrib.pop("note")
            note = self.notes[name]
            if name not in numbers:
                if note in in_solutions:
                    message = f"[^{name}] is used outside this withheld solution; define it there"
                    self.state.fault(int(note.attrib["line"]), message)
                numbers[name] = len(numbers) + 1
                note.tag, note.attrib = "li", {"id": self.state.claim(f"fn-{numbers[name]}")}
                items.append(note)
                marks += note.findall(".//sup[@note]")
            uses[name] += 1
            link(self.state, mark, note, numbers[name], uses[name])
        withheld = self.used_by(self.state.cut_out)
        for name, note in self.notes.items():
            anchors = [] if name in numbers else note.attrib["holds"].split()
            if name in withheld:
                self.state.withheld.update(anchors)
            elif anchors:
                message = f"'{anchors[-1]}' is in the footnote [^{name}], which nothing refers to"
                line = self.state.anchors.get(anchors[-1])
                self.state.fault(line, f"{message}; use it, or remove it")
        if numbers:
            SubElement(root, "div", {"class": "footnote"}).extend([Element("hr"), items])

    def used_by(self, parts: list[Element]) -> set[str]:
        names, waiting = set(), list(parts)
        while waiting:
            for mark in waiting.pop().findall(".//sup[@note]"):
                if (name := mark.attrib["note"]) not in names:
                    names.add(name)
                    waiting.append(self.notes[name])
        return names


def link(state: ChapterState, mark: Element, note: Element, number: int, use: int) -> None:
    """Join a mark to its note, both ways."""
    anchor = f"fnref-{number}" + (f"-{use}" if use > 1 else "")
    mark.set("id", state.claim(anchor))
    SubElement(mark, "a", {"class": "footnote-ref", "href": f"#fn-{number}"}).text = str(number)
    last = note[-1] if len(note) and note[-1].tag == "p" else SubElement(note, "p")
    back = {"class": "footnote-backref", "href": f"#{anchor}", "aria-label": "Back to the text"}
    SubElement(last, "a", back).text = "\N{NO-BREAK SPACE}↑"


def extend(parser: LineParser) -> None:
    notes: Notes = {}
    parser.blocks.register(Definition(parser, notes), "footnote", 40)
    parser.md.inlinePatterns.register(Use(notes), "footnote", 175)
    parser.md.treeprocessors.register(Endnotes(parser, notes), "endnotes", 15)
