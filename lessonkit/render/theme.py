"""The templates folder: Jinja2 pages, and the stylesheets, scripts and fonts that they name."""

import re
import traceback
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import jinja2
from jinja2.bccache import Bucket

from lessonkit.faults import ContentError, Fault, Place
from lessonkit.model import Asset, asset_name
from lessonkit.palette import NEGATIVE, POSITIVE, THEME, css_variables
from lessonkit.project import SHIPPED, Project
from lessonkit.text import read_text

LOCAL_URL = re.compile(
    r"""(?s)/\*.*?\*/|url\(["']?(?P<file>(?!/)[^"':()#]+)["']?\)"""
)  # or a comment


class Theme:
    """A project's own file wins over the shipped one of the same name."""

    def __init__(self, project: Project) -> None:
        self.folders = (project.templates, SHIPPED / "templates")
        self.files: dict[str, bytes | Asset] = {}  # those that the templates have asked for
        self.published: dict[object, str] = {}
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

    def find(self, name: str) -> Path:
        for folder in self.folders:
            if ".." not in Path(name).parts and (folder / name).is_file():
                return folder / name
        raise jinja2.TemplateNotFound(name, f"there is no file '{name}' among the templates")

    def source(self, name: str) -> tuple[str, str, None]:
        file = self.find(name)
        return read_text(file), str(file), None

    def render(self, template: str, **context: Any) -> str:
        try:
            return self.environment.get_template(template).render(context, theme=self)
        except (ContentError, MemoryError):
            raise
        except Exception as error:
            # Jinja rewrites the traceback to name template files and lines.
            steps = traceback.extract_tb(error.__traceback__)
            places = [Place(Path(step.filename), step.lineno) for step in steps]
            inside = [p for p in places if any(map(p.file.is_relative_to, self.folders))]
            place = inside[-1] if inside else Place(self.find(template))
            raise ContentError(Fault(place, f"{error}; mend the template")) from None

    def publish(self, key: object, suffix: str, read: Callable[[], bytes]) -> str:
        if key not in self.published:
            data = read()
            self.published[key] = asset_name(data, suffix)
            self.files[self.published[key]] = data
        return self.published[key]

    # Templates call the rest.

    def asset(self, name: str) -> str:
        """Publish a file of the theme, and return its path in the site."""
        return self.publish(name, Path(name).suffix, lambda: self.find(name).read_bytes())

    def stylesheet(self, names: list[str]) -> str:
        """Publish these stylesheets as one, and return its path in the site."""

        def beside(asset: str) -> str:
            return asset.removeprefix("assets/")

        return self.publish(tuple(names), ".css", lambda: self.css(names, beside).encode())

    def css(self, names: list[str], address: Callable[[str], str]) -> str:
        return colours() + "\n".join(self.with_addresses(self.find(n), address) for n in names)

    def with_addresses(self, stylesheet: Path, address: Callable[[str], str]) -> str:
        def rewrite(url: re.Match[str]) -> str:
            try:
                return f'url("{address(self.asset(url["file"]))}")' if url["file"] else url[0]
            except jinja2.TemplateNotFound as error:
                place = Place(stylesheet, url.string.count("\n", 0, url.start()) + 1)
                raise ContentError(Fault(place, f"{error}; put it there")) from None

        return LOCAL_URL.sub(rewrite, read_text(stylesheet))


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
