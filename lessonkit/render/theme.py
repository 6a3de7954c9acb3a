"""The templates folder: Jinja2 pages, and the stylesheets, scripts and fonts that they name."""

import posixpath
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import Any

import jinja2
from jinja2.bccache import Bucket

from lessonkit.documents import LEAD_AWAY, rewrite_css, rewrite_script
from lessonkit.faults import ContentError, Fault, Place, places_in
from lessonkit.files import has_that_case, stamps_in
from lessonkit.model import Asset, asset_name, bytes_of
from lessonkit.palette import NEGATIVE, POSITIVE, THEME, css_variables
from lessonkit.pictures import BadPicture
from lessonkit.pictures.cleaning import clean_address, clean_file, rewritten
from lessonkit.project import SHIPPED, Project
from lessonkit.render.addresses import data_address, split_address
from lessonkit.store import Store
from lessonkit.text import read_text

# A copy of one of these from version 0.1 cannot work today. Each is known by words only it holds.
OUTDATED = {
    "figure.html": "moving_panels",
    "figure.css": ".panels > .chart",
    "math.css": "url(fonts/math.woff2)",
    "offline.html": "window.embeddedPictures",
    "slider.js": "img[data-label]",
}


class Theme:
    """A project's own file wins over the shipped one of the same name."""

    def __init__(self, project: Project, store: Store) -> None:
        if faults := list(outdated_copies(project.templates)):
            raise ContentError(*faults)
        self.store = store
        self.reading: set[str] = set()  # files whose addresses are being followed
        self.folders = (project.templates, SHIPPED / "templates")
        self.files: dict[str, bytes | Asset] = {}  # those that the templates have asked for
        self.published: dict[object, str] = {}
        self.noted: dict[str, bytes] = {}
        self.environment = jinja2.Environment(
            loader=jinja2.FunctionLoader(self.source),
            bytecode_cache=CompiledTemplates(str(project.cache)),
            undefined=jinja2.StrictUndefined,
            autoescape=True,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        self.environment.policies["json.dumps_kwargs"] = {
            "separators": (",", ":"),
            "ensure_ascii": False,
        }
        # In a first build, matplotlib is still loading on the other core. A wrong template is
        # reported when it is rendered.
        with suppress(jinja2.TemplateError, ContentError):
            for name in ("page.html", "figure.html", "404.html"):
                self.environment.get_template(name)

    @cached_property
    def version(self) -> str:
        """Changes with any template."""
        return "".join(map(stamps_in, self.folders))

    @contextmanager
    def noting_files(self) -> Iterator[dict[str, bytes]]:
        """The files that are asked for inside this block."""
        self.noted = {}
        yield self.noted
        self.noted = {}

    def find(self, name: str) -> Path:
        for folder in self.folders:
            is_inside = ".." not in Path(name).parts and not Path(name).anchor
            if is_inside and (folder / name).is_file() and has_that_case(folder, name):
                return folder / name
        raise jinja2.TemplateNotFound(name, f"there is no file '{name}' among the templates")

    def source(self, name: str) -> tuple[str, str, None]:
        file = self.find(name)
        text = read_text(file)

        def readdress(address: str, _element: str, offset: int) -> str:
            return self.follow(address, name, Place(file, text.count("\n", 0, offset) + 1), str)

        return rewrite_script(text, readdress), str(file), None

    def render(self, template: str, **context: Any) -> str:
        try:
            return self.environment.get_template(template).render(context, theme=self)
        except (ContentError, MemoryError):
            raise
        except Exception as error:
            # Jinja rewrites the traceback to name template files and lines.
            inside = [p for p in places_in(error) if any(map(p.file.is_relative_to, self.folders))]
            place = inside[-1] if inside else Place(self.find(template))
            raise ContentError(Fault(place, f"{error}; mend the template")) from None

    def publish(self, key: object, suffix: str, read: Callable[[], bytes]) -> str:
        if key not in self.published:
            data = read()
            self.published[key] = asset_name(data, suffix)
            self.files[self.published[key]] = data
        self.noted[self.published[key]] = bytes_of(self.files[self.published[key]])
        return self.published[key]

    def read(self, name: str) -> bytes:
        """A file as it is published. A project's own is cleaned, and holds the files it names."""
        file = self.find(name)
        if not file.is_relative_to(self.folders[0]):
            return file.read_bytes()
        if name in self.reading:
            raise ContentError(Fault(Place(file), "this file loads itself; break the circle"))
        cleaned = clean_file(file, Place(file), self.store)

        def held(asset: str) -> str:
            return data_address(asset, bytes_of(self.files[asset]))

        def readdress(address: str, element: str, _offset: int) -> str:
            line = element not in LEAD_AWAY and cleaned.addresses.get(address)
            return self.follow(address, name, Place(file, line), held) if line else address

        if not (cleaned.kind and cleaned.addresses):
            return bytes_of(cleaned.content)
        self.reading.add(name)
        try:
            return rewritten(bytes_of(cleaned.content), cleaned.kind, readdress)
        finally:
            self.reading.remove(name)

    def follow(self, typed: str, inside: str, place: Place, address: Callable[[str], str]) -> str:
        """Publish what an address in the file `inside` leads to, and give its new address."""
        try:
            target = split_address(typed, place)
            if not (target and target.path) or target.path.startswith("/"):
                return clean_address(typed, self.store)
            name = posixpath.normpath(posixpath.join(posixpath.dirname(inside), target.path))
            return address(self.asset(name)) + target.fragment
        except jinja2.TemplateNotFound as error:
            raise ContentError(Fault(place, f"{error}; put it there")) from None
        except BadPicture as error:
            raise ContentError(Fault(place, str(error))) from None

    # Templates call the rest.

    def asset(self, name: str) -> str:
        """Publish a file of the theme, and return its path in the site."""
        return self.publish(name, Path(name).suffix, lambda: self.read(name))

    def stylesheet(self, names: list[str]) -> str:
        """Publish these stylesheets as one, and return its path in the site."""

        def beside(asset: str) -> str:
            return asset.removeprefix("assets/")

        return self.publish(tuple(names), ".css", lambda: self.css(names, beside).encode())

    def css(self, names: list[str], address: Callable[[str], str]) -> str:
        return colours() + "\n".join(self.with_addresses(n, address) for n in names)

    def with_addresses(self, name: str, address: Callable[[str], str]) -> str:
        text = read_text(file := self.find(name))

        def readdress(typed: str, _element: str, offset: int) -> str:
            return self.follow(typed, name, Place(file, text.count("\n", 0, offset) + 1), address)

        return rewrite_css(text, readdress)


def outdated_copies(folder: Path) -> Iterator[Fault]:
    for name, words in OUTDATED.items():
        if (file := folder / name).is_file() and words in (text := read_text(file)):
            yield Fault(
                Place(file, text.count("\n", 0, text.index(words)) + 1),
                f"this copy is from lessonkit 0.1, and no longer fits the page; delete it, or "
                f"make your changes again in a copy of {SHIPPED / 'templates' / name}",
            )


def colours() -> str:
    light, dark = css_variables(THEME)
    return (
        f":root{{color-scheme:light;{light};--negative:{NEGATIVE};--positive:{POSITIVE}}}\n"
        f"@media screen and (prefers-color-scheme:dark){{:root{{color-scheme:dark;{dark}}}}}\n"
    )


class CompiledTemplates(jinja2.FileSystemBytecodeCache):
    def load_bytecode(self, bucket: Bucket) -> None:
        with suppress(Exception):  # a damaged file is compiled again
            super().load_bytecode(bucket)
