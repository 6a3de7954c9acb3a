"""The values that pass one way through the build: parse, compute, render, publish."""

import hashlib
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from lessonkit.faults import Fault, Place

# An option as typed. The figure's type hints say later whether "no" is a name or a flag.
Typed = str | tuple["Typed", ...]

FLAGS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
RIGHT_TO_LEFT = {"ar", "ckb", "dv", "fa", "he", "iw", "ks", "ps", "sd", "syr", "ug", "ur", "yi"}
RIGHT_TO_LEFT_SCRIPTS = {"adlm", "arab", "hebr", "nkoo", "rohg", "syrc", "thaa"}


@dataclass(frozen=True)
class Settings:
    title: str = ""
    description: str = ""
    language: str = "en"
    url: str = ""
    macros: tuple[tuple[str, str], ...] = ()

    @property
    def direction(self) -> str:
        """Of the prose. A script in the language tag, as in "az-Arab", settles it."""
        language, _, rest = self.language.lower().partition("-")
        script = rest.partition("-")[0]
        is_rtl = script in RIGHT_TO_LEFT_SCRIPTS if len(script) == 4 else language in RIGHT_TO_LEFT
        return "rtl" if is_rtl else "ltr"


@dataclass(frozen=True)
class FigureSpec:
    id: str
    kind: str
    options: Mapping[str, Typed]
    place: Place
    option_lines: Mapping[str, int] = field(default_factory=dict)

    def place_of(self, option: str | None) -> Place:
        return Place(self.place.file, self.option_lines.get(option or "", self.place.line))


# A chapter's HTML holds numbered tokens for these slots, which `render` fills in.


class Formula(NamedTuple):
    html: str
    mathml: str
    tex: str


class EquationRef(NamedTuple):
    label: str
    brackets: bool
    place: Place


class ValueRef(NamedTuple):
    figure: str
    path: tuple[str, ...]
    format: str
    place: Place


class Link(NamedTuple):
    target: str
    place: Place
    tag: str  # the element that holds it: "a" leads away, any other loads into the page


class FigureBlock(NamedTuple):
    spec: FigureSpec
    caption: str


Slot = Formula | EquationRef | ValueRef | Link | FigureBlock


class Heading(NamedTuple):
    level: int
    anchor: str
    html: str


class Equation(NamedTuple):
    anchor: str
    number: str


@dataclass(frozen=True)
class Chapter:
    file: Path
    page: str  # its path in the site, such as "week1/pca.html"
    html: str = ""
    slots: tuple[Slot, ...] = ()
    title: str = ""
    description: str = ""
    headings: tuple[Heading, ...] = ()
    anchors: frozenset[str] = frozenset()
    equations: Mapping[str, Equation] = field(default_factory=dict)
    named_in_maths: frozenset[str] = frozenset()  # each `a` of a {{ a.b }} that may be plain TeX
    draft: bool = False
    faults: tuple[Fault, ...] = ()


@dataclass(frozen=True)
class Lesson:
    settings: Settings
    chapters: tuple[Chapter, ...]
    drafts: tuple[Chapter, ...]
    figures: tuple[FigureSpec, ...]
    faults: tuple[Fault, ...]


class Asset(NamedTuple):
    """Bytes that stay on disk, as a slice of a file, until they are needed."""

    file: Path
    offset: int
    size: int
    named_by_content: bool = True

    def read(self) -> bytes:
        with self.file.open("rb") as stream:
            stream.seek(self.offset)
            return stream.read(self.size)


ASSET_NAME = re.compile(r"assets/[0-9a-f]{12}\.\w+")


def asset_name(data: bytes, suffix: str) -> str:
    """Assets are named by their content, so a new page never meets an old frame."""
    return f"assets/{hashlib.sha256(data).hexdigest()[:12]}{suffix}"


@dataclass(frozen=True)
class Site:
    files: Mapping[str, bytes | Asset]
    pages: int
    remarks: tuple[Fault, ...]  # warnings and notes, which do not stop a build

    @property
    def size(self) -> int:
        return sum(map(size_of, self.files.values()))


def size_of(content: bytes | Asset) -> int:
    return content.size if isinstance(content, Asset) else len(content)


def bytes_of(content: bytes | Asset) -> bytes:
    return content.read() if isinstance(content, Asset) else content
