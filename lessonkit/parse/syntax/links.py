"""Link definitions, and a slot for every address so that `render` can check and rewrite it."""

import html
import re
from itertools import islice
from xml.etree.ElementTree import Element

from markdown.extensions.toc import strip_tags
from markdown.inlinepatterns import InlineProcessor
from markdown.treeprocessors import Treeprocessor
from markdown.util import HTML_PLACEHOLDER_RE

from lessonkit.model import Link
from lessonkit.parse.syntax.comments import without_comments
from lessonkit.parse.syntax.lines import Block, Line, LineParser, Lines, drop
from lessonkit.tokens import as_plain, as_unlinked

# The address and the title may each start a new line.
DEFINITION = re.compile(
    r" {0,3}\[(?!\^| *\])(?P<name>(?:\\.|[^\[\]\\\n])+)\]:"
    r" *\n? *(?P<target><[^<>\n]*>|[^\s$<]\S*)"
    r"""(?:(?: +| *\n *)(?P<title>".*"|'.*'|\(.*\)))? *(?=\n|$)"""
)
TITLE = r"""(?:\s+(?P<title>"(?:\\.|[^"\\])*+"|'(?:\\.|[^'\\])*+'|\([^()]*+\)))?\s*+\)"""
BALANCED = r"(?:\\[()]|[^\s()]|\((?:[^\s()]|\((?:[^\s()]|\([^\s()]*+\))*+\))*+\))*+"
DESTINATION = re.compile(rf"\(\s*+(?P<target><[^<>\n]*+>|(?!<){BALANCED}){TITLE}")
# CommonMark allows no space in an address, but a file's name is not mistaken for anything else.
WITH_SPACES = re.compile(
    r"\( *+(?P<target>(?:[^()\[\]<>$,\n]|\([^()\[\]\n]*+\)){1,300}?"
    rf"\.[A-Za-z]\w{{1,7}}(?:#[^\s()]*+)?){TITLE}"
)
LONGEST_LABEL = 999
SECOND_BRACKETS = re.compile(r"\[([^\[\]]*)\]")
ESCAPED = re.compile("\x02([0-9]+)\x03")  # how Python-Markdown holds an escaped character
# Python-Markdown's patterns, which would each search a paragraph again for every bracket.
REPLACED = ("reference", "short_reference", "image_link", "image_reference", "short_image_ref")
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
        name, target = label(unescape(match["name"])), unescape(match["target"].strip("<>"))
        title = without_comments(unescape(match["title"] or "")[1:-1], number, self.state)
        self.md.references.setdefault(name, (target, title))
        self.state.link_lines[target].append(number)


def unescape(text: str) -> str:
    return re.sub(r"\\([!-/:-@\[-`{-~])", r"\1", text)


def label(name: str) -> str:
    return " ".join(name.replace("`", "").casefold().split())


def read_destination(text: str, start: int) -> re.Match[str] | None:
    """The (address "title") after a link's text. The (x, y) of w[k](x, y) is none."""
    return DESTINATION.match(text, start) or WITH_SPACES.match(text, start)


class Brackets(InlineProcessor):
    """Links and images, in one pass: each ] closes the nearest [ that is open."""

    def __init__(self, parser: LineParser) -> None:
        super().__init__(r"!?\[|\]", parser.md)
        self.references = parser.md.references
        self.open: list[tuple[int, int]] = []  # where each [ or ![ starts and ends
        self.last_link = -1  # where it starts; no link may hold another

    def handleMatch(self, m: re.Match[str], data: str) -> tuple[Element | None, int, int]:  # type: ignore[override]
        if not m.pos:  # a new text
            self.open, self.last_link = [], -1
        if m[0] != "]":
            self.open.append(m.span())
        elif self.open:
            start, inner = self.open.pop()
            is_image = data[start] == "!"
            if (is_image or start > self.last_link) and (
                found := self.address(data, inner, m.start())
            ):
                target, title, end = found
                element = Element("img", src=target) if is_image else Element("a", href=target)
                if title:
                    element.set("title", title)
                element.text = data[inner : m.start()]
                self.last_link = min(self.last_link, start) if is_image else start
                return element, start, end
        return None, m.start(), m.end()

    def address(self, data: str, inner: int, close: int) -> tuple[str, str, int] | None:
        """The target, the title and the end of [text](…), [text][name], [name][] or [name]."""
        if found := read_destination(data, close + 1):
            target = found["target"][1:-1] if found["target"].startswith("<") else found["target"]
            return self.unescape(target), self.unescape(found["title"] or "")[1:-1], found.end()
        second = SECOND_BRACKETS.match(data, close + 1)
        start, end = second.span(1) if second and second[1] else (inner, close)
        if not self.references or end - start > LONGEST_LABEL:
            return None
        name = ESCAPED.sub(lambda code: chr(int(code[1])), self.unescape(data[start:end]))
        if defined := self.references.get(label(html.unescape(name))):
            return defined[0], defined[1] or "", second.end() if second else close + 1
        return None


class Addresses(Treeprocessor):
    def __init__(self, parser: LineParser) -> None:
        super().__init__(parser.md)
        self.state = parser.chapter_state

    def run(self, root: Element) -> None:
        for element in root.iter():
            if not (attribute := ADDRESSES.get(element.tag)):
                continue
            if element.tag == "img":  # its description was parsed as a link's text is
                element.set("alt", description(element))
                element.text, element[:] = None, []
            for inner in element.iter():
                inner.text = inner.text and as_unlinked(inner.text)
                if inner is not element:
                    inner.tail = inner.tail and as_unlinked(inner.tail)
            if not element.get("class", "").startswith("footnote-"):
                typed = element.get(attribute, "")
                target = unescape_entities(typed)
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
        if target.startswith(("mailto:", "http://www.")):
            return None  # never a fault, so not worth a search
        return self.state.source.count("\n", 0, max(0, self.state.source.find(target))) + 1


def description(element: Element) -> str:
    return (element.text or "") + "".join(description(x) + (x.tail or "") for x in element)


def unescape_entities(address: str) -> str:
    """Only whole entities: the "&copy" of "?a=1&copy=2" is part of the address."""
    return re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), address)


def extend(parser: LineParser) -> None:
    parser.blocks.register(Definition(parser), "link_definition", 30)
    for name in REPLACED:
        parser.md.inlinePatterns.deregister(name)
    parser.md.inlinePatterns.register(Brackets(parser), "link", 160)
    parser.md.treeprocessors.register(Addresses(parser), "addresses", -5)
