"""Fenced and indented code, highlighted at build time. A fence marked `math` is a formula."""

import html
import re
from itertools import takewhile
from xml.etree.ElementTree import Element, SubElement

from lessonkit.faults import Fault
from lessonkit.parse.listings import highlight, is_language
from lessonkit.parse.syntax.comments import COMMENT, without_comments
from lessonkit.parse.syntax.dialects import BLOCKS
from lessonkit.parse.syntax.formulas import add_formula
from lessonkit.parse.syntax.lines import Block, Line, LineParser, Lines

FENCE = re.compile(r" {0,3}(`{3,}(?!.*`)|~{3,})[ {.]*([\w+#-]*)")
# MyST, Quarto and R Markdown put a name in braces, and options below it.
DIRECTIVE = re.compile(r"[ `~]+(?P<name>\{[A-Za-z][^{}]*\})(?P<argument>.*)")
OPTION = re.compile(r" *:([\w-]+):(.*)")
HIDING_OPTION = re.compile(
    r"(?:^ *[`~]{3}.*[ ,](?=(?:echo|include) *= *F)|^#\| *(?=(?:echo|include): *f|code-fold: *t)"
    r"|^:?tags:.*\b(?=(?:hide|remove)[-_](?:input|cell)))(?P<option>[\w-]+(?: *[:=] *\w+)?)"
)
# CommonMark lets a fence stay open, but not by design if it holds a block, a label or a section.
NOT_CODE = re.compile(r"(?m)^ *///|\\label\{|^\n##+ .*\n$")
NOT_RUN = "this cell is shown, and not run; code that draws goes in a file in figures/"
HIDING_ADVICE = "remove the block, or remove this option and fold the block in '/// details'"


def closes(fence: str, line: Line) -> bool:
    text = line.text.strip(" ")
    return line.indent < 4 and text.startswith(fence) and not text.strip(fence[0])


def reopens(fence: str, line: Line) -> bool:
    """Such as ```python inside ```python, which shows that the first was left open."""
    return line.indent < 4 and line.text.lstrip(" ").startswith(fence)


class FencedCode(Block):
    def starts(self, line: Line, following: Line | None) -> bool:
        return bool(FENCE.match(line.text))

    def read(self, parent: Element, lines: Lines) -> None:
        first = lines.popleft()
        opening = FENCE.match(first.text)
        assert opening
        body, is_closed = [], False
        while lines and not lines[0].lazy:
            if is_closed := closes(opening[1], line := lines.popleft()):
                break
            body.append(line.dedent(first.indent))
        is_left_open = not is_closed or any(reopens(opening[1], line) for line in body)
        if is_left_open and NOT_CODE.search("\n".join(line.text for line in body)):
            message = f"this {opening[1]} takes the text below it for code; close it, or remove it"
            self.state.fault(first.number, message)
        language, directive = opening[2], DIRECTIVE.match(first.text)
        if language == "math":
            argument = directive["argument"].strip() if directive else ""
            self.add_maths(parent, argument, body, first.number)
            return
        if directive and language.startswith("code"):  # MyST's {code-block} python
            language = directive["argument"].strip()
        elif directive and language != "mermaid" and not is_language(language):
            self.state.fault(
                first.number, f"'{directive['name']}' is another tool's Markdown; {BLOCKS}"
            )
        elif directive and language != "mermaid":
            self.state.notes.append(Fault(self.state.at(first.number), NOT_RUN))
        for line in [first, *body] if directive else ():
            if option := HIDING_OPTION.search(line.text):
                message = f"'{option['option']}' hides no code here; {HIDING_ADVICE}"
                self.state.fault(line.number, message)
        add_code(self, parent, body, language)

    def add_maths(self, parent: Element, argument: str, body: list[Line], line: int) -> None:
        rows = [row.text for row in body]
        for index, option in enumerate(takewhile(bool, map(OPTION.match, rows.copy()))):
            assert option
            rows[index] = (
                f"\\label{{{option[2].strip()}}}" if option[1] in ("label", "name") else ""
            )
            if option[1] not in ("label", "name", "nowrap"):
                message = f"a formula has no option ':{option[1]}:'; remove it"
                self.state.fault(line + 1 + index, message)
        tex = "\n".join([argument, "\n".join(rows).strip(" $")])
        SubElement(parent, "p").text = add_formula(self.state, tex, line, True)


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
        body = [line.after(4) for line in body]
        text = "\n".join(line.text for line in body)
        # Inside HTML, or with nothing beside it, a comment was indented for looks and is no code.
        if "<!--" in text and (
            self.state.open_tags or not re.sub(COMMENT, "", text, flags=re.S).strip()
        ):
            text = without_comments(text, body[0].number, self.state).strip("\n")
            body = [Line(row, body[0].number) for row in text.split("\n")]
        self.state.check_for_solutions(text, body[0].number)
        if text.strip():
            add_code(self, parent, body, "")


def add_code(block: Block, parent: Element, lines: list[Line], language: str) -> None:
    # A line that lost no marker keeps its tabs, which a Makefile needs.
    code = "".join(
        (line.typed if line.typed.expandtabs(4) == line.text else line.text) + "\n"
        for line in lines
    )
    # The tabindex lets a keyboard scroll a long line.
    inner = SubElement(SubElement(parent, "pre", tabindex="0"), "code")
    markup = html.escape(code)
    if language:
        inner.set("class", f"language-{language}")
        markup = block.state.listings.get((code, language), lambda: highlight(code, language))
    inner.text = block.md.htmlStash.store(markup.removesuffix("\n"))  # Python-Markdown adds one


def extend(parser: LineParser) -> None:
    parser.blocks.register(IndentedCode(parser), "indented_code", 100)
    parser.blocks.register(FencedCode(parser), "fenced_code", 90)
