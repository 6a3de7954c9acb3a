"""Read one Markdown file into a Chapter."""

import html
import re
from functools import lru_cache
from pathlib import Path

from lessonkit import limits
from lessonkit.documents import without_svg_metadata
from lessonkit.faults import ContentError, Fault, Place
from lessonkit.model import Chapter, Settings
from lessonkit.parse.drafts import draft_settings
from lessonkit.parse.front_matter import split_front_matter
from lessonkit.parse.listings import Listings
from lessonkit.parse.mapping import Entry, as_flag, read_mapping
from lessonkit.parse.memory import Memory, recall, remember
from lessonkit.parse.syntax import make_parser
from lessonkit.parse.syntax.comments import CODE, without_comments
from lessonkit.parse.syntax.lines import LineParser
from lessonkit.parse.syntax.spans import lift_spans
from lessonkit.parse.syntax.state import ChapterState
from lessonkit.text import read_text

# Python-Markdown marks its own placeholders with two of these. Colour codes come with text
# pasted from a terminal.
CONTROL_CHARACTERS = re.compile("\x1b\\[[0-9;]*m|[\x00-\x08\x0b\x0c\x0e-\x1f\ufeff]")


def read_chapter(
    file: Path, page: str, settings: Settings, store: Path, not_figures: frozenset[str]
) -> Chapter:
    if (size := file.stat().st_size) > limits.MARKDOWN_BYTES:
        message = (
            f"the file is {size / limits.MB:.1f} MB, past the limit of "
            f"{limits.MARKDOWN_BYTES // limits.MB} MB; split it into chapters"
        )
        raise ContentError(Fault(Place(file), message))
    return recall_or_parse(read_text(file), file, page, settings, store, not_figures)


@lru_cache(maxsize=256)  # under `serve`, an unchanged chapter is not even read back
def recall_or_parse(
    text: str, file: Path, page: str, settings: Settings, store: Path, not_figures: frozenset[str]
) -> Chapter:
    source, earlier = (text, file, settings), recall(store)
    if earlier and earlier.source == source:
        return earlier.chapter
    listings = Listings(earlier.listings if earlier else {})
    chapter = parse_chapter(text, file, page, settings, listings, not_figures)
    remember(store, Memory(source, chapter, listings.used))
    return chapter


def parse_chapter(
    text: str,
    file: Path,
    name: str,
    settings: Settings,
    listings: Listings,
    not_figures: frozenset[str] = frozenset(),
) -> Chapter:
    header, body = split_front_matter(CONTROL_CHARACTERS.sub("", text), file)
    state = ChapterState(file, body, settings, listings, not_figures)
    front = read_front_matter(header, state)
    if draft := front.get("draft"):
        if as_flag(draft.value):
            return Chapter(file, name, draft=True)
        if as_flag(draft.value) is None:
            state.fault(draft.line, "draft is neither true nor false; write one of them")
    for offset, message in draft_settings(header) if front else ():
        line = header.count("\n", 0, offset) + 1
        if not draft or line != draft.line:
            state.fault(line, message)
    parser = make_parser(state)
    try:
        rendered = without_svg_metadata(parser.md.convert(body))
    except RecursionError:
        raise ContentError(
            Fault(Place(file), "blocks are nested too deeply; flatten them")
        ) from None
    title, description = (as_html(front.get(key), parser) for key in ("title", "description"))
    first_title = next((heading.html for heading in state.headings if heading.level == 1), "")
    return Chapter(
        file,
        name,
        rendered,
        tuple(state.slots),
        title=title or first_title,
        description=description or state.first_paragraph,
        headings=tuple(state.headings),
        anchors=frozenset(state.anchors),
        equations=state.equations,
        named_in_maths=frozenset(state.named_in_maths),
        faults=tuple(state.faults),
    )


def read_front_matter(header: str, state: ChapterState) -> dict[str, Entry]:
    """Keys meant for other tools are ignored."""
    try:
        return {key.lower(): entry for key, entry in read_mapping(header, state.at(1)).items()}
    except ContentError as error:
        state.faults += error.faults
        return {}


def as_html(entry: Entry | None, parser: LineParser) -> str:
    """Plain text, but for its maths and values."""
    if not entry:
        return ""
    if entry.problem or not isinstance(entry.value, str):
        problem = entry.problem or "this is read as a list, not as text; put it in quotes"
        parser.chapter_state.fault(entry.line, problem)
        return ""
    text = without_comments(entry.value, entry.line, parser.chapter_state, spared=CODE)
    return lift_spans(html.escape(text.strip(), quote=False), entry.line, parser, in_html=True)
