"""Link definitions, and a slot for every address so that `render` can check and rewrite it."""

import html
import re
from itertools import islice
from xml.etree.ElementTree import Element

from markdown.extensions.toc import strip_tags
from markdown.inlinepatterns import LINK_RE, ReferenceInlineProcessor
from markdown.treeprocessors import Treeprocessor
from markdown.util import AMP_SUBSTITUTE, HTML_PLACEHOLDER_RE

from lessonkit.model import Link
from lessonkit.parse.syntax.lines import Block, Line, LineParser, Lines, drop
from lessonkit.tokens import as_plain

# The address and the title may each start a new line.
DEFINITION = re.compile(
    r""" {0,3}\[(?P<name>[^\[\]^\n][^\[\]\n]*)\]: *\n? *(?P<target><[^<>\n]*>|[^\s$]\S*)"""
    r"""(?:(?: +| *\n *)(?P<title>".*"|'.*'|\(.*\)))? *(?=\n|$)"""
)
SECOND_BRACKETS = re.compile(r"\[([^\[\]]*)\]")
ADDRESSES = {"a": "href", "img": "src"}


class Definition(Block):
    def starts(self, line: Line, following: Line | None) -> bool:
        text = f"{line.text}\n{following.text}" if following else line.text
        return bool(DEFINITION.match(text))

    def interrupts(self, line: Line, following: Line | None) -> bool:
        return False

    def read(self, parent: Element, lines: Lines) -> None:
        number = lines[0].number
        match = DEFINITION.match("\n".join(line.text for line in islice(lines, 3)))
        assert match
        drop(lines, match[0].count("\n") + 1)
        name, target = label(match["name"]), match["target"].strip("<>")
        self.md.references.setdefault(name, (target, (match["title"] or "")[1:-1]))
        self.state.link_lines[target].append(number)


def label(name: str) -> str:
    return " ".join(name.replace("`", "").lower().split())


class Reference(ReferenceInlineProcessor):
    """[text][name], [name][] or [name]. A name may hold code, and "[1] [2]" is two links."""

    def evalId(self, data: str, index: int, text: str) -> tuple[str, int, bool]:
        second = SECOND_BRACKETS.match(data, index)
        name = (second and second[1]) or text
        name = label(html.unescape(self.unescape(name))) if len(name) < 1000 else ""
        return name, second.end() if second else index, name in self.md.references


class Addresses(Treeprocessor):
    def __init__(self, parser: LineParser) -> None:
        super().__init__(parser.md)
        self.state = parser.chapter_state

    def run(self, root: Element) -> None:
        for element in root.iter():
            if not (attribute := ADDRESSES.get(element.tag)):
                continue
            if not element.get("class", "").startswith("footnote-"):
                typed = element.get(attribute, "")
                target = unescape_entities(typed.replace(AMP_SUBSTITUTE, "&"))
                link = Link(target, self.state.at(self.line_of(typed)), element.tag)
                element.set(attribute, self.state.add(link))
            element.attrib = {name: self.plain(value) for name, value in element.items()}

    def plain(self, value: str) -> str:
        """Stashed HTML comes back after attributes are escaped, so it must come out here."""

        def text_of(placeholder: re.Match[str]) -> str:
            markup = str(self.md.htmlStash.rawHtmlBlocks[int(placeholder[1])])
            return self.plain(strip_tags(markup))

        return as_plain(HTML_PLACEHOLDER_RE.sub(text_of, value))

    def line_of(self, target: str) -> int | None:
        if lines := self.state.link_lines.get(target):
            return lines.popleft() if len(lines) > 1 else lines[0]
        if target.startswith(("mailto:", "http://www.", AMP_SUBSTITUTE)):
            return None  # never a fault, so not worth a search
        return self.state.source.count("\n", 0, max(0, self.state.source.find(target))) + 1


def unescape_entities(address: str) -> str:
    """Only whole entities: the "&copy" of "?a=1&copy=2" is part of the address."""
    return re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), address)


def extend(parser: LineParser) -> None:
    parser.blocks.register(Definition(parser), "link_definition", 30)
    # Last among links, so that one which is not defined hides no image or link inside it.
    parser.md.inlinePatterns.deregister("reference")
    parser.md.inlinePatterns.register(Reference(LINK_RE, parser.md), "short_reference", 130)
    parser.md.treeprocessors.register(Addresses(parser), "addresses", -5)
