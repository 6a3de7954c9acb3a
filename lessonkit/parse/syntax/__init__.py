"""GitHub's Markdown, with maths and figures, as extensions to Python-Markdown."""

from markdown import Markdown

from lessonkit.parse.syntax import (
    citations,
    code,
    containers,
    footnotes,
    headings,
    inline,
    links,
    lists,
    paragraphs,
    quotes,
    raw_html,
    solutions,
    tables,
)
from lessonkit.parse.syntax.lines import LineParser
from lessonkit.parse.syntax.state import ChapterState

EXTENSIONS = (
    citations,
    code,
    containers,
    footnotes,
    headings,
    inline,
    links,
    lists,
    paragraphs,
    quotes,
    raw_html,
    solutions,
    tables,
)


def make_parser(state: ChapterState) -> LineParser:
    md = Markdown(output_format="html")
    # Both of these would drop lines before they are numbered.
    md.preprocessors.deregister("normalize_whitespace")
    md.preprocessors.deregister("html_block")
    md.parser = parser = LineParser(md, state)
    for extension in EXTENSIONS:
        extension.extend(parser)
    return parser
