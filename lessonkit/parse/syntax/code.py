"""Fenced and indented code, highlighted at build time. A fence marked `math` is a formula."""

import html
import re
from xml.etree.ElementTree import Element, SubElement

from lessonkit.parse.syntax.formulas import add_formula
from lessonkit.parse.syntax.lines import Block, Line, LineParser, Lines

FENCE = re.compile(r" {0,3}(`{3,}(?!.*`)|~{3,})[ {.]*([\w+#-]*)")


def closes(fence: str, line: Line) -> bool:
    text = line.text.strip(" ")
    return line.indent < 4 and text.startswith(fence) and not text.strip(fence[0])


class FencedCode(Block):
    def starts(self, line: Line, following: Line | None) -> bool:
        return bool(FENCE.match(line.text))

    def read(self, parent: Element, lines: Lines) -> None:
        first = lines.popleft()
        opening = FENCE.match(first.text)
        assert opening
        body = []
        while lines and not lines[0].lazy and not closes(opening[1], line := lines.popleft()):
            body.append(line.dedent(first.indent))
        if opening[2] == "math":
            tex = "\n".join(line.text for line in body).strip(" $")
            SubElement(parent, "p").text = add_formula(self.state, tex, first.number + 1, True)
        else:
            add_code(self, parent, body, opening[2])


class IndentedCode(Block):
    def starts(self, line: Line, following: Line | None) -> bool:
        return line.text.startswith("    ")

    def interrupts(self, line: Line, following: Line | None) -> bool:
        return False

    def read(self, parent: Element, lines: Lines) -> None:
        body = []
        while lines and not lines[0].lazy and (lines[0].blank or lines[0].indent >= 4):
            body.append(lines.popleft())
        while body[-1].blank:
            lines.appendleft(body.pop())
        add_code(self, parent, [line.after(4) for line in body], "")


def add_code(block: Block, parent: Element, lines: list[Line], language: str) -> None:
    # A line that lost no marker keeps its tabs, which a Makefile needs.
    code = "".join(
        (line.typed if line.typed.expandtabs(4) == line.text else line.text) + "\n"
        for line in lines
    )
    # The tabindex lets a keyboard scroll a long line.
    inner = SubElement(SubElement(parent, "pre", tabindex="0"), "code")
    if language:
        inner.set("class", f"language-{language}")
    markup = block.state.listings.highlight(code, language) if language else html.escape(code)
    inner.text = block.md.htmlStash.store(markup.removesuffix("\n"))  # Python-Markdown adds one


def extend(parser: LineParser) -> None:
    parser.blocks.register(IndentedCode(parser), "indented_code", 100)
    parser.blocks.register(FencedCode(parser), "fenced_code", 90)
