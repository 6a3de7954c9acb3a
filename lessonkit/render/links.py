"""Check every address in a chapter, and give it as the published page needs it."""

import html
import posixpath
import re
from functools import cached_property
from pathlib import Path
from urllib.parse import quote, unquote

from markupsafe import escape

from lessonkit.computed import Figures
from lessonkit.controls import NoFrame, find_control, find_frame, indices_of, spelling
from lessonkit.documents import IN_CODE, LEAD_AWAY, LOADED
from lessonkit.faults import ADVISED, ContentError, Fault, suggest
from lessonkit.model import Chapter, Lesson, Link
from lessonkit.pictures import BadPicture
from lessonkit.pictures.cleaning import clean_address
from lessonkit.render.addresses import Relative, Target, page_named, split_address
from lessonkit.render.data_files import data_file
from lessonkit.render.labels import WITHHELD, Labels, in_draft
from lessonkit.render.linked_files import Copy, LinkedFiles
from lessonkit.store import Store

REMOTE = re.compile(r"(?i)(?:https?:|ftp:)?//")
NOT_FOR_BROWSERS = ("PDF", "TIFF")


class Links:
    """Faults and remarks gather here as addresses are resolved; copied files, in `linked`."""

    def __init__(self, lesson: Lesson, figures: Figures, content: Path, store: Store) -> None:
        self.figures, self.store = figures, store
        self.chapters = {c.page: c for c in (*lesson.drafts, *lesson.chapters)}
        if not any(chapter.page == "index.html" for chapter in lesson.chapters):
            self.chapters["index.html"] = Chapter(content, "index.html")  # a list of the rest
        pages = {"index.html", *(chapter.page for chapter in lesson.chapters)}
        drafts, data_files = self.chapters.keys() - pages, set(map(data_file, lesson.figures))
        self.linked = LinkedFiles(content, store, pages, drafts, data_files)
        self.labels = Labels(lesson)
        self.faults: list[Fault] = []
        self.remarks: list[Fault] = []
        self.guesses: dict[tuple[str, str], str] = {}

    def resolve(self, link: Link, chapter: Chapter, addresses: Relative) -> str:
        """The address as HTML, for an attribute in double quotes, or for a style or a script."""
        address = link.target.strip()
        try:
            if target := split_address(address, link.place):
                markup = self.resolve_local(target, link, chapter, addresses)
                return html.unescape(markup) if link.tag in IN_CODE else markup
            address = clean_address(address, self.store)
        except ContentError as error:
            self.faults += error.faults
        except BadPicture as error:
            self.faults.append(Fault(link.place, str(error)))
        if link.tag not in LEAD_AWAY and REMOTE.match(address):
            message = f"warning: {address} will not load offline; save it in the content folder"
            self.remarks.append(Fault(link.place, message))
        if link.tag in (*IN_CODE, LOADED):  # it may stand in url("")
            address = address.replace('"', "%22")
        return address if link.tag in IN_CODE else html.escape(address)

    def resolve_local(
        self, target: Target, link: Link, chapter: Chapter, addresses: Relative
    ) -> str:
        if not target.path:
            if link.tag == "img":
                raise fault(link, "this image names no file; give it one")
            return html.escape(self.ending_on(chapter, target, link, chapter))
        place = link.place._replace(file=chapter.file)
        name = self.linked.site_name(target.path, place)
        if found := page_named(name, self.chapters):
            if (page := self.chapters[found]).draft and not chapter.draft:
                raise fault(link, f"'{target.path}' is a draft; publish it, or remove the link")
            ending = html.escape(self.ending_on(page, target, link, chapter))
            if page is chapter and addresses.embedded:
                return ending or "#"  # the file may be renamed
            return addresses.page(page.page) + ending
        copy = Copy(name) if self.linked.is_data_file(name) else self.linked.add(target.path, place)
        if link.tag in ("img", LOADED) and copy.kind in NOT_FOR_BROWSERS:
            shown = posixpath.basename(name)
            raise fault(link, f"browsers cannot show {shown}; save it as PNG, JPEG or SVG")
        by_tag = {"a": addresses.download, "img": addresses.image}
        address = str(escape(by_tag.get(link.tag, addresses.resource)(copy.name)))
        if addresses.embedded:
            return address + ("" if link.tag in by_tag else html.escape(target.fragment))
        return address + html.escape(target.ending("" if link.tag in LEAD_AWAY else copy.version))

    def ending_on(self, page: Chapter, target: Target, link: Link, source: Chapter) -> str:
        """What follows the page's name: an anchor, and perhaps the controls of a figure."""
        anchor = unquote(target.fragment[1:])
        if anchor in ("", "top"):
            return target.ending()
        settings = ""
        if anchor not in page.anchors:
            typed, _, settings = target.fragment[1:].partition("?")
            if (anchor := unquote(typed)) in page.withheld:
                raise fault(link, f"'{anchor}' {WITHHELD}")
            if anchor not in page.anchors and page.may_hide(anchor):
                return target.ending()
            if anchor not in page.anchors:
                advice = self.advice_on(anchor, page, source)
                raise fault(link, f"{page.file.name} has no anchor '{anchor}'; {advice}")
        elif not (target.query and anchor in page.figure_ids):
            return target.ending()
        if target.query:
            raise fault(link, f"a figure's controls follow its id; write #{anchor}{target.query}")
        if anchor not in (ids := page.figure_ids):
            advice = suggest(anchor, ids, "leave out the ? and what follows it")
            raise fault(link, f"'{anchor}' is not a figure, so it has no controls; {advice}")
        try:
            return f"#{quote(anchor)}{self.query_for(anchor, settings)}"
        except NoFrame as error:
            raise fault(link, f"in the link to '{anchor}', {error}") from None

    def query_for(self, figure: str, settings: str) -> str:
        """The controls that the author named, spelt as the page's script knows them."""
        if not (settings and (computed := self.figures.by_id.get(figure))):
            return ""  # the figure has reported its own fault
        controls, typed = computed.data["controls"], {}
        for setting in filter(None, settings.split("&")):
            name, _, value = map(unquote, setting.partition("="))
            if not (name and value):
                raise NoFrame(f"'{setting}' sets nothing; write name=value")
            if name in typed:
                raise NoFrame(f"'{name}' is set twice; keep one")
            typed[name] = value
        indices = indices_of(controls, find_frame(computed.data, typed))
        pairs = []
        for name in typed:
            number = find_control(controls, name)
            value = spelling(controls[number]["values"][indices[number]])
            pairs.append(f"{quote(name, safe='')}={quote(value, safe='')}")
        return "?" + "&".join(pairs)

    def advice_on(self, anchor: str, page: Chapter, source: Chapter) -> str:
        found = self.homes.get(anchor, [])
        if homes := [home for home in found if not home.draft]:
            paths = (home.file.as_posix() for home in homes[:3])
            there = (posixpath.relpath(path, source.file.parent.as_posix()) for path in paths)
            return "link to " + " or ".join(f"{path}#{anchor}" for path in there)
        if found:
            return f"'{anchor}' {in_draft(found[0])}"
        if (page.page, anchor) not in self.guesses and len(self.guesses) < ADVISED:
            self.guesses[page.page, anchor] = suggest(anchor, sorted(page.anchors))
        return self.guesses.get((page.page, anchor), "mend the link, or add the anchor")

    @cached_property
    def homes(self) -> dict[str, list[Chapter]]:
        """The chapters that have each anchor."""
        homes: dict[str, list[Chapter]] = {}
        for chapter in self.chapters.values():
            for anchor in chapter.anchors:
                homes.setdefault(anchor, []).append(chapter)
        return homes


def fault(link: Link, message: str) -> ContentError:
    return ContentError(Fault(link.place, message))
