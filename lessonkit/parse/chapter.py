"""Read one Markdown file into a Chapter."""

import html
import re
from functools import lru_cache
from pathlib import Path

from lessonkit import limits
from lessonkit.faults import ContentError, Fault, Place
from lessonkit.files import read_text
from lessonkit.model import Chapter, Settings
from lessonkit.parse.mapping import Entry, as_flag, read_mapping
from lessonkit.parse.syntax import make_markdown
from lessonkit.parse.syntax.page import Page

FRONT_MATTER = re.compile(
    r"\s*?^---[ \t]*\n(?=(?:\s*#.*\n)*\s*[\w-]+ *:|---)((?s:.*?))^(?:---|\.\.\.)[ \t]*$", re.M
)
# Python-Markdown marks its own placeholders with two of these.
CONTROL_CHARACTERS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufeff]")


def read_chapter(file: Path, page: str, settings: Settings) -> Chapter:
    if (size := file.stat().st_size) > limits.MARKDOWN_BYTES:
        message = (
            f"the file is {size / limits.MB:.1f} MB, past the limit of "
            f"{limits.MARKDOWN_BYTES // limits.MB} MB; split it into chapters"
        )
        raise ContentError(Fault(Place(file), message))
    return parse_chapter(read_text(file), file, page, settings)


@lru_cache(maxsize=256)  # under `serve`, only the chapter that changed is parsed again
def parse_chapter(text: str, file: Path, name: str, settings: Settings) -> Chapter:
    front, body = split_front_matter(CONTROL_CHARACTERS.sub("", text), file)
    if "draft" in front:
        if (draft := as_flag(front["draft"].value)) is None:
            place = Place(file, front["draft"].line)
            raise ContentError(Fault(place, "draft is neither true nor false; write one of them"))
        if draft:
            return Chapter(file, name, draft=True)
    page = Page(file, body, settings)
    try:
        rendered = make_markdown(page).convert(body)
    except RecursionError:
        raise ContentError(
            Fault(Place(file), "blocks are nested too deeply; flatten them")
        ) from None
    first_title = next((heading.html for heading in page.headings if heading.level == 1), "")
    return Chapter(
        file,
        name,
        rendered,
        tuple(page.slots),
        title=as_html(front.get("title")) or first_title,
        description=as_html(front.get("description")) or page.first_paragraph,
        headings=tuple(page.headings),
        anchors=frozenset(page.anchors),
        equations=page.equations,
        faults=tuple(page.faults),
    )


def split_front_matter(text: str, file: Path) -> tuple[dict[str, Entry], str]:
    """Keys meant for other tools are ignored. Blank lines keep the body's line numbers true."""
    match = FRONT_MATTER.match(text)
    if not match:
        if re.match(r"\s*---[ \t]*\n\s*(title|description|draft) *:", text, re.I):
            raise ContentError(Fault(Place(file, 1), "the front matter never ends; add a --- line"))
        return {}, text
    entries = read_mapping(match[1], Place(file, text.count("\n", 0, match.start(1)) + 1))
    body = "\n" * match[0].count("\n") + text[match.end() :]
    return {key.lower(): entry for key, entry in entries.items()}, body


def as_html(entry: Entry | None) -> str:
    return html.escape(entry.value) if entry and isinstance(entry.value, str) else ""
