"""GitHub's tables, whose cells may hold maths with bars."""

import re
from xml.etree.ElementTree import Element, SubElement

from lessonkit.parse.syntax.dollars import inline_formula
from lessonkit.parse.syntax.lines import Block, Line, LineParser, Lines
from lessonkit.parse.syntax.spans import CODE, shield

ALIGNMENT_ROW = re.compile(r"(?=.*\|) {0,3}\|? *:?-+:? *(?:\| *:?-+:? *)*\|? *$")
ALIGNMENTS = {":-": "left", "-:": "right", "::": "center"}
BAR = re.compile(r"\\.|\|")
BAR_OR_SPAN = re.compile(rf"{CODE}|\$\$[^$]+\$\$|\\\((?:(?!\\\().)*?\\\)|\\.|[$|]")


class Table(Block):
    def starts(self, line: Line, following: Line | None) -> bool:
        if not following or following.lazy or not ALIGNMENT_ROW.match(following.text):
            return False
        width = len(split(following.text, BAR))
        return len(cells(line.text, width)) == width

    def read(self, parent: Element, lines: Lines) -> None:
        header, rules = lines.popleft(), split(lines.popleft().text, BAR)
        sides = [ALIGNMENTS.get(rule.strip()[0] + rule.strip()[-1]) for rule in rules]
        table = SubElement(SubElement(parent, "div", {"class": "table", "tabindex": "0"}), "table")
        self.add_row(SubElement(table, "thead"), "th", header, sides)
        while lines and not lines[0].lazy and not self.parser.ends_paragraph(lines):
            body = table[1] if len(table) > 1 else SubElement(table, "tbody")
            self.add_row(body, "td", lines.popleft(), sides)

    def add_row(self, parent: Element, tag: str, line: Line, sides: list[str | None]) -> None:
        row, width = SubElement(parent, "tr"), len(sides)
        texts = cells(line.text, width)
        if len(texts) > width:  # GitHub drops the extra cells; here they stay in sight
            texts[width - 1 :] = ["|".join(texts[width - 1 :]).rstrip("| ")]
        for side, text in zip(sides, texts + [""] * width, strict=False):
            cell = SubElement(row, tag, {"style": f"text-align: {side};"} if side else {})
            cell.text = shield(unescape_bars(text), line.number, self.parser).strip()


def cells(row: str, width: int) -> list[str]:
    """Bars belong to a formula or to code only where the row would otherwise be too long."""
    plain = split(row, BAR)
    return plain if len(plain) <= width else split(row, BAR_OR_SPAN)


def split(row: str, pattern: re.Pattern[str]) -> list[str]:
    row = row.strip().removeprefix("|")
    found, start, position = [], 0, 0
    while match := pattern.search(row, position):
        position = match.end()
        if match[0] == "|":
            found.append(row[start : match.start()])
            start = position
        elif match[0] == "$" and (formula := inline_formula(row, match.start())):
            # In "| $ | $ |", the dollars are cells.
            position = formula.end() if formula[1].strip("| ") else position
    return [*found, row[start:]] if row[start:] else found


def unescape_bars(cell: str) -> str:
    r"""GitHub needs every bar in a cell escaped, but to TeX a pair of \| is a norm."""

    def unescape(span: re.Match[str]) -> str:
        text = span[0]
        is_norm = text[0] == "$" and text.count("\\|") % 2 == 0 and "\\|\\|" not in text
        return text if is_norm else text.replace("\\|", "|")

    return re.sub(rf"{CODE}|\$[^$]+\$", unescape, cell) if "\\|" in cell else cell


def extend(parser: LineParser) -> None:
    parser.blocks.register(Table(parser), "table", 20)
