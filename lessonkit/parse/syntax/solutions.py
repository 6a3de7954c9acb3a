"""Withhold solutions. They are read like the rest and then cut out, so no number shifts."""

from xml.etree.ElementTree import Element

from markdown.treeprocessors import Treeprocessor

from lessonkit.parse.syntax.lines import LineParser


class Withhold(Treeprocessor):
    def __init__(self, parser: LineParser) -> None:
        super().__init__(parser.md)
        self.state = parser.chapter_state

    def run(self, root: Element) -> None:
        if self.state.publishes_solutions:
            return
        for parent in root.findall(".//details[@class='solution']/.."):
            for solution in parent.findall("details[@class='solution']"):
                if self.state.reading.shows_withheld:
                    solution.set("class", "solution withheld")
                else:
                    parent.remove(solution)
                    self.state.cut_out.append(solution)


def extend(parser: LineParser) -> None:
    # Before footnotes are numbered, and before links and headings are noted.
    parser.md.treeprocessors.register(Withhold(parser), "withhold", 16)
