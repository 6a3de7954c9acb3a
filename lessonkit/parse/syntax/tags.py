"""One HTML tag that an author typed: note its anchor, and give its addresses slots."""

import re

from lessonkit.model import Link
from lessonkit.parse.syntax.links import unescape_entities
from lessonkit.parse.syntax.state import ChapterState
from lessonkit.tokens import as_plain

TAG = r"""</?[A-Za-z][\w-]*(?:\s+[\w:.-]+(?:\s*=\s*(?:"[^"]*"|'[^']*'|[^\s"'=<>`]+))?)*\s*/?>"""
ATTRIBUTE = re.compile(r"""([\w:.-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"'=<>`]+))""")


def rewrite_tag(tag: str, line: int, state: ChapterState) -> str:
    element = re.split(r"[\s/>]", tag[1:].lower())[0]

    def address(target: str) -> str:
        return as_plain(state.add(Link(unescape_entities(target), state.at(line), element)))

    def rewrite(match: re.Match[str]) -> str:
        name, value = match[1].lower(), match[2] or match[3] or match[4] or ""
        if name == "id" or (name, element) == ("name", "a"):
            state.claim(value, line, in_html=True)
        elif name in ("href", "src", "poster") or (name, element) == ("data", "object"):
            return f'{name}="{address(value)}"'
        elif name == "srcset" and not value.startswith("data:"):
            choices = re.findall(r"([^\s,]+)( +[0-9.]+[wx])?", value)
            return f'{name}="{", ".join(address(url) + size for url, size in choices)}"'
        return match[0]

    return ATTRIBUTE.sub(rewrite, tag)
