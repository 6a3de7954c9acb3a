"""HTML that an author typed: note a tag's anchor, and give its addresses slots."""

import re

from lessonkit.documents import LEAD_AWAY, rewrite_markup
from lessonkit.model import Link
from lessonkit.parse.syntax.state import ChapterState
from lessonkit.tokens import as_plain

TAG = r"""</?[A-Za-z][\w-]*(?:\s+[\w:.-]+(?:\s*=\s*(?:"[^"]*"|'[^']*'|[^\s"'=<>`]+))?)*\s*/?>"""
ATTRIBUTE = re.compile(r"""([\w:.-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"'=<>`]+))""")


def rewrite_tag(markup: str, line: int, state: ChapterState) -> str:
    """`markup` is one tag, or a whole <style> or <script>. It starts on `line`."""
    opening = re.match(TAG, markup)
    for name, *value in ATTRIBUTE.findall(opening[0] if opening else ""):
        if name.lower() == "id" or (name.lower() == "name" and re.match(r"(?i)<a\s", markup)):
            state.claim("".join(value), line, in_html=True)

    def readdress(address: str, element: str, offset: int) -> str:
        if address.startswith("#") and element not in LEAD_AWAY:  # a part of a drawing
            return address
        place = state.at(line + markup.count("\n", 0, offset))
        return as_plain(state.add(Link(address, place, element)))

    return rewrite_markup(markup, readdress)
