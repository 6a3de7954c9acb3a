"""Copy the files that chapters link to into the site, with all that those files need in turn."""

import os
import posixpath
import re
import unicodedata
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from lessonkit.documents import LEAD_AWAY
from lessonkit.faults import ADVISED, ContentError, Fault, Place
from lessonkit.files import BIBLIOGRAPHY, MARKDOWN_SUFFIXES, UNBUILT_SUFFIXES, locate
from lessonkit.model import Asset, bytes_of
from lessonkit.names import Names
from lessonkit.pictures.cleaning import Cleaned, clean_file, rewritten, version_of
from lessonkit.render.addresses import Target, data_address, page_named, split_address
from lessonkit.store import Store

NOT_PUBLISHED = (
    "warning: {path} is not published; "
    'if it is needed, add <link rel="prefetch" href="/{name}"> to a page'
)


class Copy(NamedTuple):
    name: str  # in the site
    kind: str | None = None  # as in Cleaned
    version: str = ""


class LinkedFiles:
    """`pages` and `data_files` are the site's own, and no copy takes their names or a draft's."""

    def __init__(
        self,
        content: Path,
        store: Store,
        pages: Collection[str],
        drafts: Collection[str],
        data_files: Collection[str],
    ) -> None:
        self.content, self.store, self.pages, self.data_files = content, store, pages, data_files
        every_page = (*pages, *drafts)
        offline = (f"offline/{page}" for page in every_page)
        self.names = Names([*every_page, *offline, *data_files, "404.html", "assets/*"])
        self.files: dict[str, bytes | Asset] = {}
        self.faults: list[Fault] = []  # in linked documents
        self.warnings: list[Fault] = []
        self.copies: dict[Path, Copy] = {}
        self.waiting: dict[Path, Place] = {}  # named, but not copied yet
        self.documents: dict[str, tuple[Path, Place, Cleaned]] = {}  # and where each is linked
        self.missing: dict[tuple[Path, str], str] = {}  # the message for a folder and a path

    def add(self, path: str, place: Place) -> Copy:
        """The file that `path` means at `place`. Raises ContentError if it cannot be published."""
        copy = self.copy(self.find(path, place), place)
        while self.waiting:
            try:
                self.copy(*next(iter(self.waiting.items())))
            except ContentError as error:
                self.faults += error.faults
        return copy

    def site_name(self, path: str, place: Place) -> str:
        """Of a path as typed at `place`."""
        return self.name_of(self.folder_for(path, place) / path.lstrip("/"))

    def is_data_file(self, name: str) -> bool:
        return name in self.data_files and not (self.content / name).exists()

    def folder_for(self, path: str, place: Place) -> Path:
        return self.content if path.startswith("/") else place.file.parent

    def name_of(self, file: Path) -> str:
        name = os.path.relpath(file, self.content).replace(os.sep, "/")
        return unicodedata.normalize("NFC", name)

    def find(self, path: str, place: Place) -> Path:
        key = (folder := self.folder_for(path, place), path)
        if key not in self.missing:
            advise = len(self.missing) < ADVISED
            try:
                file = locate(path.lstrip("/"), [folder], self.content, place, advise)
                return Path(os.path.normpath(file))
            except ContentError as error:
                self.missing[key] = error.faults[0].message
        raise ContentError(Fault(place, self.missing[key]))

    def claim(self, file: Path, place: Place) -> Copy:
        if file not in self.copies:
            # GitHub Pages leaves out any name that starts with a dot.
            name = re.sub(r"(^|/)\.(?!\./)", r"\1dot-", self.name_of(file))
            if file.suffix.lower() in MARKDOWN_SUFFIXES:  # its source may be private
                cause = f"{file.name} is not a page of the site; move it, or the link"
                raise ContentError(Fault(place, cause))
            if file.suffix.lower() in UNBUILT_SUFFIXES:
                if (chapter := file.with_suffix(".md")).exists():  # a link from before the move
                    cause = f"{file.name} would be published with its answers and comments"
                    advice = f"link to {chapter.name}, or to a copy under another name"
                    raise ContentError(Fault(place, f"{cause}; {advice}"))
                remark = f"warning: {file.name} is published whole, with any answers and comments"
                self.warnings.append(Fault(place, remark))
            if file.resolve() == (self.content / BIBLIOGRAPHY).resolve():
                cause = f"{file.name} may hold private notes and paths; link to a copy without them"
                raise ContentError(Fault(place, cause))
            if name.startswith("../") or not self.names.claim(name):
                cause = f"the site cannot hold a file named {name}; rename or move it"
                raise ContentError(Fault(place, cause))
            self.copies[file], self.waiting[file] = Copy(name), place
        return self.copies[file]

    def copy(self, file: Path, place: Place) -> Copy:
        """A file that is being copied already, in a circle of stylesheets, has no version yet."""
        name = self.claim(file, place).name
        if self.waiting.pop(file, None):
            cleaned = clean_file(file, place, self.store)
            self.files[name], version = cleaned.content, cleaned.version
            if cleaned.addresses or cleaned.mentions:
                self.documents[name] = file, place, cleaned
            if cleaned.addresses:
                self.files[name] = data = self.rewrite(name)
                version = version_of(data)
            self.copies[file] = Copy(name, cleaned.kind, version)
        return self.copies[file]

    def rewrite(self, name: str, inside: tuple[str, ...] = ()) -> bytes:
        """A document with working addresses. Inside a single file, it holds what it loads."""
        file, _, cleaned = self.documents[name]

        def readdress(address: str, element: str, _offset: int) -> str:
            if not (line := cleaned.addresses.get(address)) or element == "base":
                return address
            try:
                target = split_address(address, place := Place(file, line))
                if not (target and (copy := self.follow(target, element, place, cleaned.kind))):
                    return address
            except ContentError as error:
                self.faults += error.faults
                return address
            if inside and copy.version and copy.name not in inside:
                return data_address(copy.name, self.whole(copy.name, inside)) + target.fragment
            path = posixpath.relpath(f"/{copy.name}", posixpath.dirname(f"/{name}"))
            return quote(path) + target.ending(copy.version)

        assert cleaned.kind
        return rewritten(bytes_of(cleaned.content), cleaned.kind, readdress)

    def follow(self, target: Target, element: str, place: Place, kind: str | None) -> Copy | None:
        """An address in a linked document. Other tools' pages often name files that they lack."""
        if not target.path:
            return None
        name = self.site_name(target.path, place)
        if page := page_named(name, self.pages) or (self.is_data_file(name) and name):
            return Copy(page)
        is_folder = os.path.isdir(self.content / name)  # noqa: PTH112  # a name may be too long
        try:
            file = self.find(target.path + "/index.html" * is_folder, place)
        except ContentError as error:
            if kind == "SVG" and element not in LEAD_AWAY:
                raise  # the picture would not be whole, and the path may be private
            self.warnings += [Fault(place, f"warning: {f.message}") for f in error.faults]
            return None
        if element in LEAD_AWAY:  # it waits, since a chain of pages may be long
            return Copy(self.claim(file, place).name)
        return self.copy(file, place)

    def whole(self, name: str, inside: tuple[str, ...] = ()) -> bytes:
        """A copy that needs no other file."""
        if name in self.documents:
            return self.rewrite(name, (*inside, name))
        return bytes_of(self.files[name])

    def remarks(self) -> list[Fault]:
        """Once all is added. A script may name a file for any reason, so none is published."""
        remarks = list(self.warnings)
        for file, linked_at, cleaned in self.documents.values():
            for path, line in cleaned.mentions.items():
                place = Place(file, line)
                # A script's addresses start at its own folder, or at that of its page.
                names = {self.site_name(path, place), self.site_name(path, linked_at)}
                for name in sorted(names - self.files.keys()):
                    if not name.startswith("../") and (self.content / name).is_file():
                        remarks.append(Fault(place, NOT_PUBLISHED.format(path=path, name=name)))
        return remarks
