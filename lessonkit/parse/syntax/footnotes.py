"""Footnote definitions, read in place for Python-Markdown's footnote extension."""

import re
from itertools import islice
from xml.etree.ElementTree import Element

from markdown.extensions.footnotes import FootnoteExtension

from lessonkit.parse.syntax.lines import Block, Line, LineParser, Lines

DEFINITION = re.compile(r" {0,3}\[\^([^\]\s]+)\]: *")
USE = re.compile(r"(?m)^ {0,3}\[\^[^\]\s]+\]:|\[\^([^\]\s]+)\]")


class Definition(Block):
    def __init__(self, parser: LineParser, footnotes: FootnoteExtension) -> None:
        super().__init__(parser)
        self.footnotes = footnotes
        self.used = set(USE.findall(re.sub(r"(?s)<!--.*?-->", "", self.page.source)))

    def starts(self, line: Line, following: Line | None) -> bool:
        return bool(DEFINITION.match(line.text))

    def read(self, parent: Element, lines: Lines) -> None:
        marker = DEFINITION.match(lines[0].text)
        assert marker
        inside = [lines[0].after(marker.end())]
        for line in islice(lines, 1, None):
            if line.blank or (line.indent >= 2 and not line.lazy):
                inside.append(line.dedent(4))
            elif lazy := self.parser.as_lazy(line, inside[-1]):
                inside.append(lazy)
            else:
                break
        note = Element("div")
        self.parser.read_container(note, inside, lines)
        if marker[1] in self.used:  # GitHub hides the others
            self.parser.prepared[marker[1]] = note
            self.footnotes.setFootnote(marker[1], marker[1])


def extend(parser: LineParser) -> None:
    footnotes = FootnoteExtension(
        USE_DEFINITION_ORDER=False, SEPARATOR="-", BACKLINK_TEXT="&#8593;", PLACE_MARKER="\0"
    )
    footnotes.extendMarkdown(parser.md)
    parser.blocks.register(Definition(parser, footnotes), "footnote", 40)
