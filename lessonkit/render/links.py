"""Check every address in a chapter, and publish the files that they lead to."""

import html
import os
import re
import unicodedata
from pathlib import Path
from urllib.parse import unquote

from markupsafe import escape

from lessonkit.compute.cache import Cache
from lessonkit.compute.photos import publishable
from lessonkit.faults import ContentError, Fault, suggest
from lessonkit.files import locate
from lessonkit.model import Asset, Chapter, Lesson, Link
from lessonkit.render.addresses import Relative
from lessonkit.render.figures import data_file

ADDRESS = re.compile(r"(?P<path>[^?#]*)(?P<query>[^#]*)(?:#(?P<anchor>.*))?", re.S)
REMOTE = re.compile(r"(?i)(?:https?:|ftp:)?//")
ON_THIS_COMPUTER = re.compile(r"(?i)file:|[a-z]:[\\/]")
SCHEME = re.compile(r"(?i)[a-z][a-z0-9+.-]*:|//")


class Links:
    def __init__(
        self,
        lesson: Lesson,
        cache: Cache,
        files: dict[str, bytes | Asset],
        faults: list[Fault],
        remarks: list[Fault],
    ) -> None:
        self.cache, self.content = cache, cache.project.content
        self.files, self.faults, self.remarks = files, faults, remarks
        self.chapters = {c.page: c for c in (*lesson.drafts, *lesson.chapters)}
        if not any(chapter.page == "index.html" for chapter in lesson.chapters):
            self.chapters["index.html"] = Chapter(self.content, "index.html")  # a list of the rest
        self.data_files = set(map(data_file, lesson.figures))
        self.reserved = {name.casefold() for name in (*self.chapters, *self.data_files, "404.html")}
        self.copied: dict[Path, str] = {}

    def resolve(self, link: Link, chapter: Chapter, addresses: Relative) -> str:
        """The address as HTML, for an attribute in double quotes."""
        target = link.target.strip()
        try:
            if ON_THIS_COMPUTER.match(target):
                raise fault(
                    link, f"'{target}' is on this computer only; copy it to the content folder"
                )
            if not SCHEME.match(target):
                return self.resolve_local(target, link, chapter, addresses)
        except ContentError as error:
            self.faults += error.faults
        if link.tag not in ("a", "area") and REMOTE.match(target):
            message = f"warning: {target} will not load offline; save it in the content folder"
            self.remarks.append(Fault(link.place, message))
        return html.escape(target)

    def resolve_local(self, target: str, link: Link, chapter: Chapter, addresses: Relative) -> str:
        parts = ADDRESS.fullmatch(target)
        assert parts
        path, ending = unquote(parts["path"]), html.escape(target[parts.end("path") :])
        if not path:
            if link.tag == "img":
                raise fault(link, "this image names no file; give it one")
            self.require_anchor(parts["anchor"], chapter, link)
            return ending
        folder = self.content if path.startswith("/") else chapter.file.parent
        name = self.site_name(folder / path.replace("\\", "/").lstrip("/"))
        if page := self.page_named(name):
            if page.draft:
                raise fault(link, f"'{path}' is a draft; publish it, or remove the link")
            self.require_anchor(parts["anchor"], page, link)
            return (
                ""
                if page is chapter and ending and addresses.embedded
                else addresses.page(page.page)
            ) + ending
        if name not in self.data_files or (self.content / name).exists():
            name = self.copy(locate(path.lstrip("/"), [folder], self.content, link.place), link)
        by_tag = {"a": addresses.download, "img": addresses.image}
        return str(escape(by_tag.get(link.tag, addresses.resource)(name))) + ending * (
            not addresses.embedded
        )

    def site_name(self, file: Path) -> str:
        return unicodedata.normalize(
            "NFC", os.path.relpath(file, self.content).replace(os.sep, "/")
        )

    def page_named(self, name: str) -> Chapter | None:
        """By its Markdown file, its own name, or its folder."""
        stem = re.sub(r"(?i)\.(md|markdown)$", "", name)
        inside = "" if name == "." else f"{name}/"
        names = (name, f"{stem}.html", f"{inside}index.html", f"{inside}README.html")
        return next((self.chapters[n] for n in names if n in self.chapters), None)

    def require_anchor(self, typed: str | None, chapter: Chapter, link: Link) -> None:
        anchor = unquote(typed or "")
        unread = chapter.faults and not chapter.html
        if anchor not in chapter.anchors and anchor not in ("", "top") and not unread:
            advice = suggest(anchor, sorted(chapter.anchors))
            raise fault(link, f"{chapter.file.name} has no anchor '{anchor}'; {advice}")

    def copy(self, file: Path, link: Link) -> str:
        if file not in self.copied:
            # GitHub Pages leaves out any name that starts with a dot.
            name = re.sub(r"(^|/)\.", r"\1dot-", self.site_name(file))
            if name.casefold() in self.reserved or name.startswith("../"):
                raise fault(link, f"the site cannot hold a file named {name}; rename or move it")
            if (
                file.suffix.lower() in (".heic", ".heif", ".tif", ".tiff", ".pdf")
                and link.tag == "img"
            ):
                raise fault(link, f"browsers cannot show {file.name}; save it as PNG, JPEG or SVG")
            self.files[name] = publishable(file, link.place, self.cache)
            self.copied[file] = name
        return self.copied[file]


def fault(link: Link, message: str) -> ContentError:
    return ContentError(Fault(link.place, message))
