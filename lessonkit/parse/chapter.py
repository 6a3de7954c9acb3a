"""Read one Markdown file into a Chapter."""

import html
import re
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from lessonkit import limits
from lessonkit.documents import without_svg_metadata
from lessonkit.faults import ContentError, Fault, Place
from lessonkit.memory import Memo, recall, remember
from lessonkit.model import ANY_NAME, Chapter, FigureBlock, Formula, Slot
from lessonkit.parse.drafts import draft_settings
from lessonkit.parse.front_matter import split_front_matter
from lessonkit.parse.mapping import Entry, as_flag, read_mapping
from lessonkit.parse.syntax import make_parser
from lessonkit.parse.syntax.comments import CODE, without_comments
from lessonkit.parse.syntax.lines import LineParser
from lessonkit.parse.syntax.spans import lift_spans
from lessonkit.parse.syntax.state import ChapterState, Reading
from lessonkit.parse.unread import unread_names
from lessonkit.text import read_text
from lessonkit.tokens import CONTROL_CHARACTERS, TOKEN

CHAPTER_NUMBER = re.compile(r"(?:[0-9]{1,4}[a-z]?|[^\W\d_]|[IVX]+|[A-Z][0-9]+)(?:\.[0-9]{1,4})*")


class Memory(NamedTuple):
    source: object  # all that the chapter was made from
    chapter: Chapter
    listings: object  # highlighted code, which is of use even once the chapter has changed


def read_chapter(file: Path, page: str, reading: Reading, store: Path) -> Chapter:
    if (size := file.stat().st_size) > limits.MARKDOWN_BYTES:
        message = (
            f"the file is {size / limits.MB:.1f} MB, past the limit of "
            f"{limits.MARKDOWN_BYTES // limits.MB} MB; split it into chapters"
        )
        raise ContentError(Fault(Place(file), message))
    return recall_or_parse(read_text(file), file, page, reading, store)


@lru_cache(maxsize=256)  # under `serve`, an unchanged chapter is not even read back
def recall_or_parse(text: str, file: Path, page: str, reading: Reading, store: Path) -> Chapter:
    source, earlier = (text, file, reading), recall(store)
    if isinstance(earlier, Memory) and earlier.source == source:
        return earlier.chapter
    listings = Memo[str](earlier.listings if isinstance(earlier, Memory) else None)
    chapter = parse_chapter(text, file, page, reading, listings)
    remember(store, Memory(source, chapter, listings.used))
    return chapter


def parse_chapter(
    text: str, file: Path, page: str, reading: Reading, listings: Memo[str]
) -> Chapter:
    header, body = split_front_matter(CONTROL_CHARACTERS.sub("", text), file)
    state = ChapterState(file, body, reading, listings)
    front = read_front_matter(header, state)
    draft = read_flag(front, "draft", False, state)
    state.publishes_solutions = read_flag(front, "solutions", state.publishes_solutions, state)
    understood = [front[name].line for name in ("draft", "solutions") if name in front]
    for offset, message in draft_settings(header) if front else ():
        if (line := header.count("\n", 0, offset) + 1) not in understood:
            state.fault(line, message)
    parser = make_parser(state)
    try:
        rendered = without_svg_metadata(parser.md.convert(body))
    except RecursionError:
        fault = Fault(Place(file), "blocks are nested too deeply; flatten them")
        return replace(unreadable(file, page, fault), draft=draft)
    title, description = (as_html(front.get(key), parser) for key in ("title", "description"))
    first_title = next((heading.html for heading in state.headings if heading.level == 1), "")
    number = read_number(front.get("chapter"), state)
    return Chapter(
        file,
        page,
        rendered,
        slots_in(rendered + title + description, state.slots),
        title=title or first_title,
        description=description or state.first_paragraph,
        headings=tuple(state.headings),
        anchors=frozenset(state.anchors.keys() - state.withheld),
        labels=tuple(state.labels),
        number=number,
        counts=dict(state.counts),
        solutions_withheld=len(state.cut_out),
        withheld=frozenset(state.withheld),
        named_in_maths=frozenset(state.named_in_maths),
        ends_with_heading=state.ends_with_heading,
        draft=draft,
        faults=tuple(state.faults),
        notes=tuple(state.notes),
        unread=unread_names(state),
    )


def unreadable(file: Path, page: str, *faults: Fault) -> Chapter:
    return Chapter(file, page, faults=faults, unread=frozenset([ANY_NAME]))


def slots_in(markup: str, slots: list[Slot]) -> tuple[Slot | None, ...]:
    """Only those that `markup` leads to, so that no later stage can publish what was cut out."""
    kept: list[Slot | None] = [None] * len(slots)
    waiting = [markup]
    while waiting:
        for _, index in TOKEN.findall(waiting.pop()):
            slot = kept[int(index)] = slots[int(index)]
            if isinstance(slot, Formula | FigureBlock):
                waiting.append(slot.html if isinstance(slot, Formula) else slot.caption)
    return tuple(kept)


def read_flag(front: dict[str, Entry], name: str, default: bool, state: ChapterState) -> bool:
    if not (entry := front.get(name)):
        return default
    if (flag := as_flag(entry.value)) is None:
        state.fault(entry.line, f"{name} is neither true nor false; write one of them")
    return bool(flag)


def read_number(entry: Entry | None, state: ChapterState) -> str:
    """Other tools keep a chapter's name under this key, so that is no fault."""
    if entry and isinstance(entry.value, str) and CHAPTER_NUMBER.fullmatch(entry.value):
        return entry.value.lstrip("0") or "0" if entry.value.isdecimal() else entry.value
    if entry and state.counts:
        message = "this chapter is no number or letter, such as 3 or A, so it is passed over"
        state.notes.append(Fault(state.at(entry.line), message))
    return ""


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
