"""Mark what may be wider than the column, so that all of it can be reached."""

import re
from contextlib import suppress
from xml.etree.ElementTree import ParseError

from lessonkit.render.room import formula_size

FORMULA = re.compile(r'(<span class="(?:display|long)"[^>]*)>(?=(<math.*?</math>))', re.DOTALL)
LINE = 30  # ems that fit any paper
# Code, and a table that Markdown has already put in a scrolling box, are matched to be skipped.
RAW_TABLE = re.compile(
    r"""<(script|textarea)\b.*?</\1|class="table"[^>]*>\s*<table|(<table\b[^>]*)(?=>)""",
    re.DOTALL | re.IGNORECASE,
)


def with_focusable_tables(markup: str) -> str:
    """A table in raw HTML scrolls by itself, and Safari's keyboard must be told so."""
    return RAW_TABLE.sub(
        lambda found: found[0] + " tabindex=0" * bool(found[2] and "tabindex" not in found[2]),
        markup,
    )


def with_formula_widths(markup: str) -> str:
    """Paper cannot scroll, so print.css shrinks a formula that says that it is wide."""

    def widened(found: re.Match[str]) -> str:
        if len(found[2]) > 4 * LINE:
            with suppress(ParseError):  # an author's own MathML need not be XML
                if (ems := formula_size([found[2]])[0]) > LINE:
                    return f'{found[1]} style="--ems:{ems:.0f}">'
        return found[0]

    return FORMULA.sub(widened, markup)
