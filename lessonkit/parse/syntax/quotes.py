"""Block quotes, and callouts such as `> [!NOTE]`."""

import re
from xml.etree.ElementTree import Element, SubElement

from lessonkit.faults import suggest
from lessonkit.parse.syntax.lines import Block, Line, LineParser, Lines
from lessonkit.parse.syntax.nesting import gather
from lessonkit.parse.syntax.spans import lift_spans

MARKER = re.compile(r" {0,3}> ?")
CALLOUT = re.compile(r" *\[!([\w-]+)\](?![(\[])([-+]?)(.*)")
CALLOUT_KINDS = ("note", "tip", "important", "warning", "caution")


class Quote(Block):
    def starts(self, line: Line, following: Line | None) -> bool:
        return bool(MARKER.match(line.text))

    def read(self, parent: Element, lines: Lines) -> None:
        first = unmark(lines[0])
        assert first
        inside = gather(self.parser, lines, first, unmark)
        if callout := CALLOUT.match(inside[0].text):
            kind, number = callout[1].lower(), inside[0].number
            title = lift_spans(callout[3].strip(), number, self.parser)
            if fold := callout[2]:  # as in Obsidian: - starts folded, and + open
                self.state.check_fold_out(callout[0], number)
                element = SubElement(parent, "details", {"open": "open"} if fold == "+" else {})
                SubElement(element, "summary").text = title or kind.title()
            else:
                if kind not in CALLOUT_KINDS:
                    advice = suggest(kind, map(str.upper, CALLOUT_KINDS))
                    self.state.fault(number, f"unknown callout '{callout[1]}'; {advice}")
                element = add_callout(parent, kind, title)
            inside[0] = Line("", number)
        else:
            element = SubElement(parent, "blockquote")
        self.parser.read_container(element, inside, lines)


def unmark(line: Line) -> Line | None:
    marker = MARKER.match(line.text)
    return line.after(marker.end()) if marker else None


def add_callout(parent: Element, kind: str, title: str) -> Element:
    element = SubElement(parent, "div", {"class": f"callout {kind}", "role": "note"})
    SubElement(element, "p", {"class": "callout-title"}).text = title or kind.title()
    return element


def extend(parser: LineParser) -> None:
    parser.blocks.register(Quote(parser), "quote", 70)
