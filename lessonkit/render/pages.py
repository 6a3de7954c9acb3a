"""Give each chapter its page: title, contents, neighbours and figures."""

import re
from contextlib import suppress
from functools import cached_property, partial
from urllib.parse import quote, unquote

from markupsafe import Markup

from lessonkit.computed import Figures
from lessonkit.controls import NoFrame
from lessonkit.faults import ContentError, Fault
from lessonkit.memory import Memo, recall, remember
from lessonkit.model import Chapter, FigureBlock, Heading, Lesson, Link
from lessonkit.render.addresses import Embedded, Relative, data_address
from lessonkit.render.contents import Contents, Entry
from lessonkit.render.figure_html import RenderedFigure, Setting, render_figure
from lessonkit.render.links import Links
from lessonkit.render.overflow import with_focusable_tables, with_widths
from lessonkit.render.single_file import Pictures, without_rare_fonts
from lessonkit.render.slots import Slots
from lessonkit.render.theme import Theme

DESCRIPTION_LENGTH = 200


class Pages:
    def __init__(
        self,
        lesson: Lesson,
        figures: Figures,
        theme: Theme,
        links: Links,
        faults: list[Fault],
        single_file: bool,
    ) -> None:
        self.lesson, self.figures, self.theme = lesson, figures, theme
        self.links, self.faults, self.single_file = links, faults, single_file
        self.pictures: Pictures | None = None  # of the single file that is being rendered
        self.rendered = Memo[RenderedFigure]()  # of the page that is being rendered
        self.files: dict[str, bytes] = {}  # the figures' data and frame tables
        self.index = links.chapters["index.html"]
        self.chapters = [self.index, *(c for c in lesson.chapters if c is not self.index)]
        self.entries = [Entry(chapter.page, self.title_of(chapter)) for chapter in self.chapters]
        self.positions = {entry.page: position for position, entry in enumerate(self.entries)}
        self.contents = Contents(self.entries)
        self.numbers = {chapter.page: chapter.number for chapter in self.chapters}
        self.site_title = lesson.settings.title or self.entries[0].title

    def slots(self, chapter: Chapter, addresses: Relative) -> Slots:
        shared = (self.lesson, self.figures, self.links, self.faults)
        return Slots(chapter, addresses, *shared, self.render_figure)

    def title_of(self, chapter: Chapter) -> str:
        own = self.slots(chapter, Relative(chapter.page)).text(chapter.title)
        if chapter is self.index:
            return own or self.lesson.settings.title or ("Lesson" if chapter.html else "Contents")
        return own or chapter.page.rpartition("/")[2].removesuffix(".html")

    def render_page(self, chapter: Chapter) -> bytes:
        """Laying out its figures is most of the work, so the last build's are used again."""
        if not chapter.figure_ids:
            return self.render(chapter, Relative(chapter.page))
        entry = self.theme.store.file_for("rendered figures", chapter.page)
        self.rendered = Memo(recall(entry))
        page = self.render(chapter, Relative(chapter.page))
        if not self.faults and self.rendered.used.keys() != self.rendered.known.keys():
            remember(entry, self.rendered.used)
        return page

    def render(self, chapter: Chapter, addresses: Relative) -> bytes:
        settings, slots = self.lesson.settings, self.slots(chapter, addresses)
        self.pictures = Pictures(addresses) if isinstance(addresses, Embedded) else None
        position, sections = self.positions[chapter.page], sections_of(chapter)
        others = self.entries if addresses.reaches_pages else []

        def linked(heading: Heading) -> tuple[str, Markup]:
            return heading.anchor, Markup(slots.fill(heading.html))

        description = (chapter is self.index and settings.description) or slots.text(
            chapter.description
        )
        return self.theme.render(
            "page.html",
            site=settings,
            site_title=self.site_title,
            addresses=addresses,
            page=chapter.page,
            title=self.entries[position].title,
            needs_heading=not any(heading.level == 1 for heading in chapter.headings),
            description=shorten(description or settings.description),
            canonical=settings.url and settings.url + quote(chapter.page),
            preview=self.first_picture(chapter),
            body=Markup(with_widths(slots.fill(with_focusable_tables(chapter.html)))),
            lists_chapters=chapter.file.is_dir(),
            outline=list(map(linked, sections)),
            subsections={h.anchor: list(map(linked, under)) for h, under in sections.items()},
            entries=self.entries,
            titles=self.contents.titles,
            chapter_numbers=self.numbers,
            contents=self.contents.seen_from(chapter.page) if len(others) > 1 else [],
            previous=others[position - 1] if others and position else None,
            next=others[position + 1] if position + 1 < len(others) else None,
            pictures=self.pictures,
            without_rare_fonts=without_rare_fonts,
            offline_name=re.sub(r"\W+", "-", self.entries[position].title).strip("-") + ".html",
            offline_copy=f"offline/{chapter.page}" if self.single_file else None,
        ).encode()

    def render_figure(self, block: FigureBlock, slots: Slots) -> str:
        caption, spec = slots.fill(block.caption), block.spec
        if self.faults:  # nothing will be published, and the frames may not be drawn
            return ""
        computed, anchors = self.figures.by_id[spec.id], self.settings_linked.get(spec.id, ())
        setting = Setting(caption, tuple(sorted(anchors)), self.lesson.settings.macros)
        render = partial(
            render_figure, block, computed, setting, slots.addresses, self.theme, self.pictures
        )
        inputs = (spec.id, spec.kind, block.number, computed.version, setting, self.theme.version)
        try:
            rendered = render() if self.pictures else self.rendered.get(inputs, render)
        except ContentError as error:
            self.faults += error.faults
            return ""
        self.files |= rendered.files
        return rendered.html

    @cached_property
    def settings_linked(self) -> dict[str, set[str]]:
        """By figure, the anchors such as `shapes?k=6` that the site's links lead to."""
        anchors: dict[str, set[str]] = {}
        for slot in (slot for chapter in self.chapters for slot in chapter.slots):
            if isinstance(slot, Link):
                id, _, settings = slot.target.strip().partition("#")[2].partition("?")
                with suppress(NoFrame):  # which the link's own check reports
                    if query := self.links.query_for(id := unquote(id), settings):
                        anchors.setdefault(id, set()).add(quote(id) + query)
        return anchors

    def first_picture(self, chapter: Chapter) -> str | None:
        for slot in chapter.slots:
            if isinstance(slot, FigureBlock) and (figure := self.figures.by_id.get(slot.spec.id)):
                for frame in figure.data["frames"][figure.data["start"] :][:1]:
                    for image in frame["images"].values():
                        if image.endswith(".png"):
                            return image
        return None

    def render_missing(self) -> bytes:
        settings = self.lesson.settings
        return self.theme.render(
            "404.html",
            site=settings,
            site_title=self.site_title,
            icon=data_address("favicon.svg", self.theme.read("favicon.svg")),
        ).encode()


def sections_of(chapter: Chapter) -> dict[Heading, list[Heading]]:
    """Each with its subsections. Notes often give every section a top-level heading."""
    top = 1 if sum(heading.level == 1 for heading in chapter.headings) > 1 else 2
    sections: dict[Heading, list[Heading]] = {}
    for heading in chapter.headings:
        if heading.level == top:
            sections[heading] = []
        elif heading.level == top + 1 and sections:
            sections[next(reversed(sections))].append(heading)
    return sections


def shorten(text: str) -> str:
    if len(text) <= DESCRIPTION_LENGTH:
        return text
    return text[:DESCRIPTION_LENGTH].rsplit(" ", 1)[0] + "…"
