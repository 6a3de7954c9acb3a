"""Check every address in a chapter, and publish the files that they lead to."""

import html
import os
import re
import unicodedata
from pathlib import Path
from urllib.parse import unquote

from markupsafe import escape

from lessonkit.faults import ContentError, Fault, suggest
from lessonkit.files import MARKDOWN_SUFFIXES, locate
from lessonkit.model import Asset, Chapter, Lesson, Link
from lessonkit.names import Names
from lessonkit.pictures.cleaning import publishable
from lessonkit.render.addresses import Relative
from lessonkit.render.figures import data_file
from lessonkit.store import Store

ADDRESS = re.compile(r"(?P<path>[^?#]*)[^#]*(?:#(?P<anchor>.*))?", re.S)
REMOTE = re.compile(r"(?i)(?:https?:|ftp:)?//")
ON_THIS_COMPUTER = re.compile(r"(?i)file:|[a-z]:[\\/]")
SCHEME = re.compile(r"(?i)[a-z][a-z0-9+.-]*:|//")
NOT_FOR_BROWSERS = (".heic", ".heif", ".pdf", ".tif", ".tiff")


class Links:
    def __init__(
        self,
        lesson: Lesson,
        content: Path,
        store: Store,
        files: dict[str, bytes | Asset],
        faults: list[Fault],
        remarks: list[Fault],
    ) -> None:
        self.content, self.store = content, store
        self.files, self.faults, self.remarks = files, faults, remarks
        self.chapters = {c.page: c for c in (*lesson.drafts, *lesson.chapters)}
        if not any(chapter.page == "index.html" for chapter in lesson.chapters):
            self.chapters["index.html"] = Chapter(self.content, "index.html")  # a list of the rest
        self.data_files = set(map(data_file, lesson.figures))
        generated = (*self.chapters, *self.data_files, "404.html")
        self.names = Names([*generated, *(f"offline/{page}" for page in self.chapters), "assets/*"])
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
            if page is chapter and ending and addresses.embedded:
                return ending  # the file may be renamed
            return addresses.page(page.page) + ending
        if name not in self.data_files or (self.content / name).exists():
            name = self.copy(locate(path.lstrip("/"), [folder], self.content, link.place), link)
        by_tag = {"a": addresses.download, "img": addresses.image}
        address = str(escape(by_tag.get(link.tag, addresses.resource)(name)))
        return address if addresses.embedded else address + ending

    def site_name(self, file: Path) -> str:
        return unicodedata.normalize(
            "NFC", os.path.relpath(file, self.content).replace(os.sep, "/")
        )

    def page_named(self, name: str) -> Chapter | None:
        """By its Markdown file, its own name, or its folder."""
        stem = name.rpartition(".")[0] if name.lower().endswith(MARKDOWN_SUFFIXES) else name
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
        file = Path(os.path.normpath(file))
        if file not in self.copied:
            # GitHub Pages leaves out any name that starts with a dot.
            name = re.sub(r"(^|/)\.", r"\1dot-", self.site_name(file))
            suffix = file.suffix.lower()
            if suffix in MARKDOWN_SUFFIXES:  # in a hidden folder; its source may be private
                raise fault(link, f"{file.name} is not a page of the site; move it, or the link")
            if link.tag == "img" and suffix in NOT_FOR_BROWSERS:
                raise fault(link, f"browsers cannot show {file.name}; save it as PNG, JPEG or SVG")
            if name.startswith("../") or not self.names.claim(name):
                raise fault(link, f"the site cannot hold a file named {name}; rename or move it")
            self.files[name] = publishable(file, link.place, self.store)
            self.copied[file] = name
        return self.copied[file]


def fault(link: Link, message: str) -> ContentError:
    return ContentError(Fault(link.place, message))
