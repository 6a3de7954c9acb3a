"""Paragraphs, underlined headings and rules."""

import re
from collections.abc import Iterable
from itertools import islice, takewhile
from xml.etree.ElementTree import Element, SubElement

from lessonkit.parse.syntax.dollars import inline_formula, reads_as_prose
from lessonkit.parse.syntax.lines import Block, Line, LineParser, Lines
from lessonkit.parse.syntax.spans import OPENER, closer_of, left_open, shield

UNDERLINE = re.compile(r" {0,3}(=+|-+) *$")
RULE = re.compile(r" {0,3}([-*_])(?: *\1){2,} *$")
# After a blank line, a heading, a fence or a sentence shows that a formula was left unclosed.
NOT_MATHS = re.compile(
    r" *(?:#+ |```|///|[^\\^_={}]*(?:[A-Za-z]{2,} [a-z]{2,}|[A-Za-z][a-z]{3,}[.:]))"
    r"|[^{]*(?<![\\$])\$(?!\$)"
)
LONGEST_FORMULA = 1_000  # lines
LONGEST_WRAP = 20  # lines on either side of a break, in a formula between single dollars
SIGN = re.compile(r" *[-+*] +[^\s$]")


class Paragraph(Block):
    def starts(self, line: Line, following: Line | None) -> bool:
        return True

    def interrupts(self, line: Line, following: Line | None) -> bool:
        return False

    def read(self, parent: Element, lines: Lines) -> None:
        first, tag = lines[0].number, "p"
        taken = take_line(lines)
        while lines:
            if not lines[0].lazy and (underline := UNDERLINE.match(lines[0].text)):
                tag = "h1" if underline[1][0] == "=" else "h2"
                lines.popleft()
                break
            if self.parser.ends_paragraph(lines) and not wraps_formula(taken, lines):
                break
            taken += take_line(lines)
        text = "\n".join(line.text.lstrip(" ") for line in taken)
        if text := shield(text, first, self.parser).strip():
            SubElement(parent, tag).text = text


def take_line(lines: Lines) -> list[Line]:
    """One line, with the rest of any formula or comment that it opens, blank lines and all."""
    taken = [lines.popleft()]
    rest = taken[0].text
    while (opener := left_open(rest)) and (count := lines_to_close(opener, lines)):
        taken += [lines.popleft() for _ in range(count)]
        rest = taken[-1].text.partition(closer_of(opener))[2]
    return taken


def wraps_formula(above: list[Line], below: Iterable[Line]) -> bool:
    """Whether the bullet that starts `below` is really a sign, in a $formula$ opened `above`."""
    before = near(reversed(above))[::-1]
    if not any("$" in line for line in before):
        return False
    after = near(below)
    if not after or not SIGN.match(after[0]):
        return False
    text, edge, position = "\n".join(before + after), len("\n".join(before)), 0
    while match := OPENER.search(text, position, edge):
        position = match.end()
        if match["opener"]:
            position = max(
                position, text.find(closer := closer_of(match[0]), position) + len(closer)
            )
        elif match[0] == "$" and (formula := inline_formula(text, match.start())):
            if formula.end() > edge:
                return is_surely_maths(formula)
            position = formula.end()
    return False


def near(lines: Iterable[Line]) -> list[str]:
    unbroken = takewhile(lambda line: not line.blank, lines)
    return [line.text for line in islice(unbroken, LONGEST_WRAP)]


def is_surely_maths(formula: re.Match[str]) -> bool:
    """Two items of a list may each hold a dollar, so more is asked than within one line."""
    tex, text = formula[1], formula.string
    neighbours = text[: formula.start()][-1:] + text[formula.end() :][:1]
    return (
        tex[0].isspace() == tex[-1].isspace()
        and bool(tex.partition("\n")[0].strip())
        and not re.search(r"[^\W_]|[\\{]", neighbours)
        and not reads_as_prose(tex)
    )


def lines_to_close(opener: str, lines: Iterable[Line]) -> int:
    """0 for a formula that is never closed. A comment then runs to the end."""
    closer, past_blank, count = closer_of(opener), False, 0
    for count, line in enumerate(lines, 1):
        text, closed, _ = line.text.partition(closer)
        if opener != "<!--":
            reopened = line.text.lstrip().startswith(opener) and opener in text
            if reopened or count > LONGEST_FORMULA or (past_blank and NOT_MATHS.match(text)):
                return 0
        if closed:
            return count
        past_blank = past_blank or line.blank
    return count if opener == "<!--" else 0


class Rule(Block):
    def starts(self, line: Line, following: Line | None) -> bool:
        return bool(RULE.match(line.text))

    def read(self, parent: Element, lines: Lines) -> None:
        lines.popleft()
        SubElement(parent, "hr")


def extend(parser: LineParser) -> None:
    parser.blocks.register(Rule(parser), "rule", 60)
    parser.blocks.register(Paragraph(parser), "paragraph", 0)
