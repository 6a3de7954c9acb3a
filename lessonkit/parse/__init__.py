"""Stage 1: read the content folder into a Lesson. Every item keeps its file and line."""

import os
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from lessonkit.faults import ContentError, Fault, Place
from lessonkit.files import BIBLIOGRAPHY, MARKDOWN_SUFFIXES, UNBUILT_SUFFIXES, require_inside
from lessonkit.model import Chapter, FigureBlock, FigureSpec, Lesson
from lessonkit.notes import note
from lessonkit.parse.chapter import read_chapter, unreadable
from lessonkit.parse.numbering import numbered
from lessonkit.parse.settings import broken_macros, read_settings
from lessonkit.parse.syntax.state import Reading
from lessonkit.parse.works import with_works
from lessonkit.project import Project
from lessonkit.store import Store
from lessonkit.text import site_language


def read_lesson(project: Project, store: Store, preview: bool = False) -> Lesson:
    """A preview has the drafts among its chapters, and keeps withheld solutions in its HTML.

    Whatever is published has the same number in both.
    """
    settings, faults = read_settings(project.content)
    site_language.set(settings.language)
    pages: dict[str, Chapter] = {}
    drafts = []
    broken = broken_macros(project.content, settings) if faults else frozenset()
    bibliography = project.content / BIBLIOGRAPHY
    reading = Reading(settings, bibliography.is_file(), preview, broken)
    for chapter in numbered(list(read_chapters(project, reading, store))):
        file = chapter.file
        if chapter.draft and not preview:
            drafts.append(chapter)
            continue
        faults += chapter.faults
        for remark in chapter.notes:
            note(*remark)
        # Pages must stay apart on a disk that ignores case, too.
        if chapter.page == "404.html" or chapter.page.casefold() in pages:
            faults.append(Fault(Place(file), f"the name {chapter.page} is taken; rename this file"))
        pages.setdefault(chapter.page.casefold(), chapter)
    if not pages:
        message = "there is no page to build, since no name ends with .md; add index.md"
        faults.append(Fault(Place(project.content), message))
    chapters = with_works(list(pages.values()), bibliography, settings, store, faults)
    figures = unique_figures(chapters, faults)
    return Lesson(settings, tuple(chapters), tuple(drafts), figures, tuple(faults))


def read_chapters(project: Project, reading: Reading, store: Store) -> Iterator[Chapter]:
    """Only the whole site tells whether the {{ a.b }} in a formula names a figure.

    It is taken to, and a chapter where it does not is read again.
    """
    files = markdown_files(project.content, project)
    chapters = [read_page(file, project.content, reading, store) for file in files]
    ids = {label.name for c in chapters for label in c.labels if label.counter == "figure"}
    faulty = [chapter for chapter in chapters if chapter.unread and not chapter.draft]
    for chapter in chapters:
        others = frozenset(
            name
            for name in chapter.named_in_maths - ids
            if not (is_misspelt(name, ids) or any(other.may_hide(name) for other in faulty))
        )
        again = reading._replace(not_figures=others)
        yield read_page(chapter.file, project.content, again, store) if others else chapter


def is_misspelt(name: str, ids: set[str]) -> bool:
    import difflib

    return len(name) > 2 and bool(
        difflib.get_close_matches(name.lower(), [id.lower() for id in ids], 1, 0.75)
    )


def markdown_files(folder: Path, project: Project) -> Iterator[Path]:
    """In reading order: a folder's index and README first, then 2 before 10."""
    for path in sorted(folder.iterdir(), key=reading_order):
        if path.name.startswith(".") or project.is_generated(path):
            continue
        if path.is_dir():
            # Skip a link back to a folder above, and installed packages with their licences.
            if not folder.resolve().is_relative_to(path.resolve()) and not holds_packages(path):
                yield from markdown_files(path, project)
        elif path.suffix.lower() in MARKDOWN_SUFFIXES:
            yield path
        elif path.suffix.lower() in UNBUILT_SUFFIXES and not path.with_suffix(".md").exists():
            note(Place(path), "this is not built; to make it a page, end its name with .md")


def holds_packages(folder: Path) -> bool:
    return folder.name == "node_modules" or os.path.lexists(folder / "pyvenv.cfg")


def reading_order(path: Path) -> tuple[bool, bool, list[int | str], str]:
    stem = (path.name if path.is_dir() else path.stem).casefold()
    pieces = re.split(r"[ _-]?([0-9]+)", stem)
    runs = [int(piece) if i % 2 else piece for i, piece in enumerate(pieces)]
    return stem != "index", stem != "readme", runs, path.name


def read_page(file: Path, content: Path, reading: Reading, store: Store) -> Chapter:
    page = unicodedata.normalize("NFC", file.relative_to(content).with_suffix(".html").as_posix())
    if re.search("[\ud800-\udfff]", page):  # how Python holds bytes that are not UTF-8
        fault = Fault(Place(file), "this file's name is not UTF-8 text; rename it")
        return unreadable(file, ascii(page), fault)
    try:
        require_inside(file, content, Place(file), file.name)
        entry = store.file_for("chapter", page, sorted(reading.not_figures), reading.shows_withheld)
        return read_chapter(file, page, reading, entry)
    except ContentError as error:
        return unreadable(file, page, *error.faults)
    except OSError as error:
        if error.filename != str(file):
            raise
        fault = Fault(Place(file), f"this file cannot be read: {error.strerror}; mend or remove it")
        return unreadable(file, page, fault)


def unique_figures(chapters: list[Chapter], faults: list[Fault]) -> tuple[FigureSpec, ...]:
    figures: dict[str, FigureSpec] = {}
    for chapter in sorted(chapters, key=lambda chapter: chapter.draft):  # a draft gives way
        for spec in (slot.spec for slot in chapter.slots if isinstance(slot, FigureBlock)):
            first = figures.setdefault(spec.id.casefold(), spec)
            # A chapter has already reported the ids that it repeats itself.
            if (first.id, first.place.file) != (spec.id, spec.place.file):
                message = f"the id '{spec.id}' is already used at {first.place}; choose another"
                faults.append(Fault(spec.place_of("id"), message))
    return tuple(figures.values())
