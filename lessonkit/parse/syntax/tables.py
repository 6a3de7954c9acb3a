"""Find GitHub's tables, and hand their rows to Python-Markdown with the maths made safe."""

import re
from xml.etree.ElementTree import Element, SubElement

from markdown.extensions.tables import TableProcessor

from lessonkit.parse.syntax.lines import Block, Line, LineParser, Lines
from lessonkit.parse.syntax.spans import shield

ALIGNMENT_ROW = re.compile(r"(?=.*\|) {0,3}\|? *:?-+:? *(?:\| *:?-+:? *)*\|? *$")
BAR = re.compile(r"(?<!\\)\|")


def cells(row: str) -> list[str]:
    return BAR.split(re.sub(r"^\||(?<!\\)\|$", "", row.strip()))


class Table(Block):
    def starts(self, line: Line, following: Line | None) -> bool:
        if not following or following.lazy or not ALIGNMENT_ROW.match(following.text):
            return False
        without_maths = re.sub(r"\$[^$]*\$|`[^`]*`", "x", line.text)
        return len(cells(following.text)) in (len(cells(line.text)), len(cells(without_maths)))

    def read(self, parent: Element, lines: Lines) -> None:
        header, alignment = lines.popleft(), cells(lines.popleft().text)
        rows = [self.shield_row(header, len(alignment)), f"|{'|'.join(alignment)}|"]
        while lines and not lines[0].lazy and not self.parser.ends_paragraph(lines):
            rows.append(self.shield_row(lines.popleft(), len(alignment)))
        processor = TableProcessor(self.parser, {"use_align_attribute": False})
        scroller = SubElement(parent, "div", {"class": "table", "tabindex": "0"})
        if processor.test(scroller, text := "\n".join(rows)):
            processor.run(scroller, [text])
        else:
            self.page.fault(header.number, "this table's header does not fit its --- row; mend it")

    def shield_row(self, line: Line, width: int) -> str:
        """Bars belong to a formula only where the row would otherwise have too many cells."""
        if len(plain := cells(line.text)) <= width:
            row = [shield(cell, line.number, self.parser) for cell in plain]
        else:
            row = cells(shield(line.text, line.number, self.parser))
        # GitHub needs a bar in a cell's code escaped, and shows it without the backslash.
        return re.sub(r"`[^`]*`", lambda code: code[0].replace("\\|", "|"), f"|{'|'.join(row)}|")


def extend(parser: LineParser) -> None:
    parser.blocks.register(Table(parser), "table", 20)
