"""Addresses: as an author types them, and as a page gives them, relative or holding the file."""

import base64
import html
import posixpath
import re
from collections.abc import Container, Mapping
from functools import cache
from typing import NamedTuple
from urllib.parse import quote, unquote

from markupsafe import Markup

from lessonkit.faults import ContentError, Fault, Place
from lessonkit.files import MARKDOWN_SUFFIXES
from lessonkit.model import Asset, bytes_of

ON_THIS_COMPUTER = re.compile(r"(?i)file:|[a-z]:[\\/]")
SCHEME = re.compile(r"(?i)[a-z][a-z0-9+.-]*:|//")
OUT_OF_REACH = "about:out-of-reach"


class Target(NamedTuple):
    """An address within the site."""

    path: str
    query: str  # with its ?
    fragment: str  # with its #

    def ending(self, version: str = "") -> str:
        """With a version, a browser that holds an older file of this name asks again."""
        query = f"{self.query}{'&' if self.query else '?'}v={version}" if version else self.query
        return query + self.fragment


def split_address(address: str, place: Place) -> Target | None:
    """None for one that leads out of the site."""
    address = address.strip()
    if ON_THIS_COMPUTER.match(address):
        message = f"'{address}' is on this computer only; copy it to the content folder"
        raise ContentError(Fault(place, message))
    if SCHEME.match(address):
        return None
    rest, sign, anchor = address.partition("#")
    path, mark, query = rest.partition("?")
    return Target(unquote(path).replace("\\", "/"), mark + query, sign + anchor)


def page_named(name: str, pages: Container[str]) -> str | None:
    """By its Markdown file, its own name, or its folder."""
    stem = name.rpartition(".")[0] if name.lower().endswith(MARKDOWN_SUFFIXES) else name
    inside = "" if name == "." else f"{name}/"
    names = (name, f"{stem}.html", f"{inside}index.html", f"{inside}README.html")
    return next((name for name in names if name in pages), None)


class Relative:
    """Each method takes a path from the site's root."""

    embedded = False
    reaches_pages = True  # whether a link to another page would work

    def __init__(self, page: str) -> None:
        self.folder = posixpath.dirname(page)
        self.root = "../" * page.count("/")

    def page(self, name: str) -> str:
        if self.folder and name.startswith(f"{self.folder}/"):
            return quote(name.removeprefix(f"{self.folder}/"))
        return self.root + quote(name)

    def image(self, name: str) -> str:
        return self.page(name)

    def resource(self, name: str) -> str:
        return self.page(name)

    def download(self, name: str) -> str:
        return self.page(name)


class Embedded(Relative):
    """For a page that is one file. Pictures are used many times, so each is stored once and
    referred to by a stand-in; templates/offline.html swaps them in."""

    embedded = True

    def __init__(self, page: str, files: Mapping[str, bytes | Asset], site_url: str) -> None:
        super().__init__(page)
        self.files, self.site_url = files, site_url
        self.reaches_pages = bool(site_url)  # the file travels alone
        self.pictures: dict[str, str] = {}

    def page(self, name: str) -> str:
        return self.site_url + quote(name) if self.reaches_pages else OUT_OF_REACH

    def without_dead_links(self, page: bytes) -> bytes:
        """A link to a page that is out of reach is left as its text."""
        return re.sub(rf' href="{OUT_OF_REACH}[^"]*"'.encode(), b"", page)

    def image(self, name: str) -> str:
        self.pictures[stand_in := f"data:,{quote(name)}"] = name
        return stand_in

    def resource(self, name: str) -> str:
        return data_address(name, bytes_of(self.files[name]))

    def download(self, name: str) -> Markup:
        """For an href. A browser will not open a data address, so it must be told to save it."""
        return Markup(f'{self.resource(name)}" download="{html.escape(posixpath.basename(name))}')

    def text(self, name: str) -> str:
        return bytes_of(self.files[name]).decode()


# Python lacks the last two, and every build needs the first, for the icon.
OWN_TYPES = {".svg": "image/svg+xml", ".webp": "image/webp", ".woff2": "font/woff2"}


@cache
def media_types() -> dict[str, str]:
    """Python's own table, without the machine's additions, which would make builds differ."""
    import mimetypes

    return mimetypes.MimeTypes().types_map[True]


def media_type(name: str) -> str:
    suffix = posixpath.splitext(name)[1].lower()
    return OWN_TYPES.get(suffix) or media_types().get(suffix, "application/octet-stream")


def data_address(name: str, data: bytes) -> str:
    return f"data:{media_type(name)};base64,{base64.b64encode(data).decode()}"
