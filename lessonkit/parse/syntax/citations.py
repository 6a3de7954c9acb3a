"""Citations as Pandoc writes them: [@key], [see @a, p. 3; @b], [-@key], and @key in a sentence."""

import re
from collections.abc import Callable
from xml.etree.ElementTree import Element

from markdown.treeprocessors import Treeprocessor

from lessonkit.faults import Fault
from lessonkit.model import Citation
from lessonkit.parse.syntax.dialects import link_names
from lessonkit.parse.syntax.lines import LineParser
from lessonkit.parse.syntax.state import ChapterState

# Not the text of a link.
BRACKETED = r"\[(?=[^\[\]@]{0,200}+@)[^\[\]]{2,2000}+\](?!\(|\[(?!-?@))"
# Not an address, nor another tool's reference to a figure.
IN_SENTENCE = (
    r"(?<![\w/.@-])@(?!(?:fig|eq|thm|lem|cor|def|exm|exr|sec|tbl)[-:])\w(?:[\w:.+&/-]*[^\W_])?"
)
ITEM = re.compile(
    r"\s*(?P<before>(?:[^@`$<]*\s)?)(?P<year>-?)@(?P<key>\w(?:[^\s,]*[\w+])?)(?P<after>.*?)\s*",
    re.S,
)
BETWEEN_ITEMS = re.compile(r";(?=[^;]*@)|,(?=\s*-?@)")
NO_FILE = "there is no references.bib in the content folder, so {} stays as typed"


def add_citations(
    typed: str, line: int, state: ChapterState, lift: Callable[[str, int], str]
) -> str | None:
    """The text for these square brackets, or None if they are no citation.

    `lift` reads the words around a key, given their line.
    """
    items = [ITEM.fullmatch(part) for part in BETWEEN_ITEMS.split(typed[1:-1])]
    if not all(items) or typed[1:-1].lower() in link_names(state.source):
        return None
    if not state.reading.has_bibliography:
        state.notes.append(Fault(state.at(line), NO_FILE.format(typed)))
        return None
    shown = []
    for item in filter(None, items):
        place = state.at(line + item[0].count("\n", 0, item.start("key")))
        citation = Citation(item["key"], "year" if item["year"] else "full", place)
        after = re.sub(r"\b(pp?\.) (?=\w)", "\\1\xa0", item["after"])
        shown.append(lift(item["before"], line) + state.add(citation) + lift(after, line))
        line += item[0].count("\n")
    return f"&#40;{'; '.join(shown)})"  # after a ], a plain bracket would make a link


class LastHeading(Treeprocessor):
    """A heading with nothing under it is for the list of works."""

    def __init__(self, parser: LineParser) -> None:
        super().__init__(parser.md)
        self.state = parser.chapter_state

    def run(self, root: Element) -> None:
        tags = [block.tag for block in root if block.tag != "footnote"]
        self.state.ends_with_heading = bool(tags and re.fullmatch("h[1-6]", tags[-1]))


def extend(parser: LineParser) -> None:
    parser.md.treeprocessors.register(LastHeading(parser), "last_heading", 17)  # before "withhold"
