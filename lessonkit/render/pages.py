"""Give each chapter its page: title, contents, neighbours and figures."""

import re
from itertools import count
from typing import NamedTuple
from urllib.parse import quote

from markupsafe import Markup

from lessonkit.computed import Figures
from lessonkit.faults import ContentError, Fault
from lessonkit.model import Chapter, FigureBlock, Lesson
from lessonkit.render.addresses import Relative, data_address
from lessonkit.render.figures import FigureView, data_file
from lessonkit.render.links import Links
from lessonkit.render.slots import Slots
from lessonkit.render.theme import Theme

DESCRIPTION_LENGTH = 200
INLINE_TABLE = 3_000  # characters; a longer frame table is fetched when its figure nears


class Entry(NamedTuple):
    page: str
    title: str

    @property
    def folder(self) -> str:
        """The outermost, under which the contents list it."""
        return self.page.partition("/")[0] if "/" in self.page else ""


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
        self.numbers = count(1)
        self.index = links.chapters["index.html"]
        self.chapters = [self.index, *(c for c in lesson.chapters if c is not self.index)]
        self.entries = [Entry(chapter.page, self.title_of(chapter)) for chapter in self.chapters]
        self.site_title = lesson.settings.title or self.entries[0].title

    def slots(self, chapter: Chapter, addresses: Relative) -> Slots:
        shared = (self.lesson, self.figures, self.links, self.faults)
        return Slots(chapter, addresses, *shared, self.render_figure)

    def title_of(self, chapter: Chapter) -> str:
        own = self.slots(chapter, Relative(chapter.page)).text(chapter.title)
        if chapter is self.index:
            return own or self.lesson.settings.title or ("Lesson" if chapter.html else "Contents")
        return own or chapter.page.rpartition("/")[2].removesuffix(".html")

    def render(self, chapter: Chapter, addresses: Relative) -> bytes:
        settings, slots = self.lesson.settings, self.slots(chapter, addresses)
        self.numbers = count(1)
        position = next(i for i, entry in enumerate(self.entries) if entry.page == chapter.page)
        # Notes often give every section a top-level heading.
        titles = sum(heading.level == 1 for heading in chapter.headings)
        outline = [h for h in chapter.headings if h.level == 2 or (h.level == 1 and titles > 1)]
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
            needs_heading=not titles,
            description=shorten(description or settings.description),
            canonical=settings.url and settings.url + quote(chapter.page),
            preview=self.first_picture(chapter),
            body=Markup(slots.fill(chapter.html)),
            lists_chapters=chapter.file.is_dir(),
            outline=[(heading.anchor, Markup(slots.fill(heading.html))) for heading in outline],
            entries=self.entries,
            previous=self.entries[position - 1] if position else None,
            next=self.entries[position + 1] if position + 1 < len(self.entries) else None,
            offline_name=re.sub(r"\W+", "-", self.entries[position].title).strip("-") + ".html",
            offline_copy=f"offline/{chapter.page}" if self.single_file else None,
        ).encode()

    def render_figure(self, block: FigureBlock, slots: Slots) -> str:
        caption = Markup(slots.fill(block.caption))
        if self.faults:  # nothing will be published, and the frames may not be drawn
            return ""
        spec, addresses = block.spec, slots.addresses
        try:
            macros = dict(self.lesson.settings.macros)
            figure = FigureView(spec, self.figures.by_id[spec.id], addresses, macros)
        except ContentError as error:
            self.faults += error.faults
            return ""
        table, table_file = figure.frame_table.as_json(), None
        if len(table) > INLINE_TABLE and not addresses.embedded:
            script = f"document.currentScript.table={table}".encode()
            table_file = addresses.resource(self.theme.publish(script, ".js", lambda: script))
        return self.theme.render(
            "figure.html",
            id=spec.id,
            number=getattr(block, "number", "") or next(self.numbers),
            caption=caption,
            data_file=data_file(spec),
            addresses=addresses,
            anchors=[],
            figure=figure,
            frame_table=table,
            table_file=table_file,
        )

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
            icon=data_address("favicon.svg", self.theme.find("favicon.svg").read_bytes()),
        ).encode()


def shorten(text: str) -> str:
    if len(text) <= DESCRIPTION_LENGTH:
        return text
    return text[:DESCRIPTION_LENGTH].rsplit(" ", 1)[0] + "…"
