"""GitHub's tables, whose cells may hold maths with bars."""

import re
from itertools import pairwise
from xml.etree.ElementTree import Element, SubElement

from lessonkit.parse.syntax.lines import Block, Line, LineParser, Lines, next_two
from lessonkit.parse.syntax.scanner import spans
from lessonkit.parse.syntax.spans import lift_spans

ALIGNMENT_ROW = re.compile(r"(?=.*\|) {0,3}\|? *:?-+:? *(?:\| *:?-+:? *)*\|? *$")
ALIGNMENTS = {":-": "left", "-:": "right", "::": "center"}
BAR = re.compile(r"\\.|\|")


class Table(Block):
    def starts(self, line: Line, following: Line | None) -> bool:
        if not following or following.lazy or not ALIGNMENT_ROW.match(following.text):
            return False
        width = len(split(following.text))
        return len(cells(line.text, width)) == width

    def read(self, parent: Element, lines: Lines) -> None:
        header, rules = lines.popleft(), split(lines.popleft().text)
        sides = [ALIGNMENTS.get(rule.strip()[0] + rule.strip()[-1]) for rule in rules]
        table = SubElement(SubElement(parent, "div", {"class": "table", "tabindex": "0"}), "table")
        self.add_row(SubElement(table, "thead"), "th", header, sides)
        while lines and not lines[0].lazy and not self.parser.ends_paragraph(*next_two(lines)):
            body = table[1] if len(table) > 1 else SubElement(table, "tbody")
            self.add_row(body, "td", lines.popleft(), sides)

    def add_row(self, parent: Element, tag: str, line: Line, sides: list[str | None]) -> None:
        row, width = SubElement(parent, "tr"), len(sides)
        texts = cells(line.text, width)
        if len(texts) > width:  # GitHub drops the extra cells; here they stay in sight
            texts[width - 1 :] = ["|".join(texts[width - 1 :]).rstrip("| ")]
        for side, text in zip(sides, texts + [""] * width, strict=False):
            cell = SubElement(row, tag, {"style": f"text-align: {side};"} if side else {})
            cell.text = lift_spans(unescape_bars(text), line.number, self.parser).strip()


def cells(row: str, width: int) -> list[str]:
    """Bars belong to a formula or to code only where the row would otherwise be too long."""
    plain = split(row)
    return plain if len(plain) <= width else split(row, outside_spans=True)


def split(row: str, outside_spans: bool = False) -> list[str]:
    row = row.strip().removeprefix("|")
    bars = {match.start() for match in BAR.finditer(row) if match[0] == "|"}
    for span in spans(row) if outside_spans else ():
        if span.kind != "maths" or span.tex.strip("| "):  # in "| $ | $ |", the dollars are cells
            bars.difference_update(range(span.start, span.end))
    found = [row[start + 1 : end] for start, end in pairwise([-1, *sorted(bars), len(row)])]
    return found if found[-1] else found[:-1]


def unescape_bars(cell: str) -> str:
    r"""GitHub needs every bar in a cell escaped, but to TeX a pair of \| is a norm."""
    pieces, position = [], 0
    for span in spans(cell) if "\\|" in cell else ():
        text = cell[span.start : span.end]
        is_norm = span.kind == "maths" and text.count("\\|") % 2 == 0 and "\\|\\|" not in text
        if not is_norm and span.opener[0] in "$`":
            pieces += [cell[position : span.start], text.replace("\\|", "|")]
            position = span.end
    return "".join(pieces) + cell[position:]


def extend(parser: LineParser) -> None:
    parser.blocks.register(Table(parser), "table", 20)
