"""Lists as CommonMark reads them, with GitHub's task items."""

import re
from xml.etree.ElementTree import Element, SubElement

from markdown.treeprocessors import Treeprocessor

from lessonkit.parse.syntax.lines import Block, Line, LineParser, Lines, drop
from lessonkit.parse.syntax.nesting import gather
from lessonkit.parse.syntax.paragraphs import RULE

MARKER = re.compile(r" {0,3}(?:[-+*]|(?P<number>[0-9]{1,9})[.)])(?= |$)")
TASK = re.compile(r"\[([ xX])\] +")


class List(Block):
    def starts(self, line: Line, following: Line | None) -> bool:
        return bool(MARKER.match(line.text))

    def interrupts(self, line: Line, following: Line | None) -> bool:
        # A sentence that wraps before "1936. " starts no list.
        marker = MARKER.match(line.text)
        return bool(
            marker and int(marker["number"] or 1) == 1 and line.text[marker.end() :].strip()
        )

    def ends_container(self, line: Line) -> bool:
        return self.starts(line, None)

    def read(self, parent: Element, lines: Lines) -> None:
        marker = MARKER.match(lines[0].text)
        assert marker
        element = SubElement(parent, "ol" if marker["number"] else "ul")
        if int(marker["number"] or 1) != 1:
            element.set("start", str(int(marker["number"])))
        loose = False
        while marker:
            item = SubElement(element, "li")
            loose |= self.parser.read_container(item, self.item_lines(marker.end(), lines), lines)
            self.mark_task(item)
            gap, marker = next_item(lines, marker[0][-1])
            if marker:
                loose |= gap > 0
                drop(lines, gap)
        if not loose:
            element.set("tight", "")

    def item_lines(self, marker_end: int, lines: Lines) -> list[Line]:
        first = lines[0].after(marker_end)
        # Five spaces or more after the marker start indented code.
        width = marker_end + (1 if first.blank or first.indent > 4 else first.indent)
        if first.blank and len(lines) > 1 and lines[1].blank:
            return [first]

        def unmark(line: Line) -> Line | None:
            return line.after(width) if line.blank or line.indent >= width else None

        return gather(self.parser, lines, lines[0].after(width), unmark)

    def mark_task(self, item: Element) -> None:
        if len(item) and item[0].tag == "p" and (task := TASK.match(item[0].text or "")):
            state = 'aria-label="to do"' if task[1] == " " else 'aria-label="done" checked'
            box = self.md.htmlStash.store(f'<input type="checkbox" disabled {state}>')
            item[0].text = f"{box} {task.string[task.end() :]}"
            item.set("class", "task")


def next_item(lines: Lines, delimiter: str) -> tuple[int, re.Match[str] | None]:
    """The number of blank lines before the list's next marker, and that marker."""
    for gap, line in enumerate(lines):
        if not line.blank:
            marker = None if line.lazy or RULE.match(line.text) else MARKER.match(line.text)
            return gap, marker if marker and marker[0][-1] == delimiter else None
    return 0, None


class TightItems(Treeprocessor):
    """In a list with no blank lines, an item holds its text without a paragraph."""

    def run(self, root: Element) -> None:
        for element in list(root.iterfind(".//*[@tight]")):
            del element.attrib["tight"]
            for item in element:
                previous = None
                for child in list(item):
                    if child.tag != "p":
                        previous = child
                        continue
                    if previous is None:
                        item.text = "\n".join(filter(None, [item.text, child.text]))
                    else:
                        previous.tail = "\n".join(filter(None, [previous.tail, child.text]))
                    item.remove(child)


def extend(parser: LineParser) -> None:
    parser.blocks.register(List(parser), "list", 50)
    parser.md.treeprocessors.register(TightItems(parser.md), "tight_items", 30)
