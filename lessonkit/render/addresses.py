"""How a page refers to the site's other files: by a relative address, or by holding them."""

import base64
import html
import posixpath
from collections.abc import Mapping
from functools import cache
from urllib.parse import quote

from markupsafe import Markup

from lessonkit.model import Asset, bytes_of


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
        return self.site_url + quote(name) if self.site_url else super().page(name)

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


@cache
def media_types() -> dict[str, str]:
    """Python's own table, without the machine's additions, which would make builds differ."""
    import mimetypes

    return mimetypes.MimeTypes().types_map[True] | {".webp": "image/webp", ".woff2": "font/woff2"}


def media_type(name: str) -> str:
    return media_types().get(posixpath.splitext(name)[1].lower(), "application/octet-stream")


def data_address(name: str, data: bytes) -> str:
    return f"data:{media_type(name)};base64,{base64.b64encode(data).decode()}"
