"""Mark what may be wider than the column, so that all of it can be reached."""

import re
from contextlib import suppress
from xml.etree.ElementTree import ParseError

from lessonkit.render.room import formula_size, table_width, widest

FORMULA = re.compile(r'(<span class="(?:display|long)"[^>]*)>(?=(<math.*?</math>))', re.DOTALL)
TABLE = re.compile(r"(<table\b[^>]*)>(?=(.*?)</table>)", re.DOTALL)
CELL, TAG = re.compile(r"<t[dh]\b[^>]*>"), re.compile(r"<[^>]*>")
LINE = 25  # ems that fit the column and any paper, even if the estimate is short
# Code, and a table that Markdown has already put in a scrolling box, are matched to be skipped.
RAW_TABLE = re.compile(
    r"<(?:(script|textarea)\b.*?</\1"
    r"""|div [^>]*class="table"[^>]*>\s*<table|(table\b[^>]*)(?=>))""",
    re.DOTALL | re.IGNORECASE,
)


def with_focusable_tables(markup: str) -> str:
    """A table in raw HTML scrolls by itself, and Safari's keyboard must be told so."""
    return RAW_TABLE.sub(
        lambda found: found[0] + " tabindex=0" * bool(found[2] and "tabindex" not in found[2]),
        markup,
    )


def with_widths(markup: str) -> str:
    """What says, in --ems, that it is wide shrinks on paper. A formula also uses the margins."""

    def formula(found: re.Match[str]) -> str:
        with suppress(ParseError):  # an author's own MathML need not be XML
            if len(found[2]) > 4 * LINE:
                return widened(found[1], formula_size([found[2]])[0])
        return found[0]

    def table(found: re.Match[str]) -> str:
        rows = (CELL.split(row)[1:] for row in found[2].split("<tr"))
        words = [[widest(TAG.sub("", cell).split()) for cell in row] for row in rows]
        return widened(found[1], table_width(words))

    return TABLE.sub(table, FORMULA.sub(formula, markup))


def widened(tag: str, ems: float) -> str:
    return f"{tag} style=--ems:{ems:.0f}>" if ems > LINE and " style=" not in tag else f"{tag}>"
