"""The values that pass one way through the build: parse, compute, render, publish."""

import hashlib
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple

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
    solutions: bool = True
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


class Number(NamedTuple):
    """Within its page. The chapter's number is put before it later."""

    counter: str  # "equation", "figure", "table", "statement" or "exercise"
    ordinal: int


class Reference(NamedTuple):
    label: str
    brackets: bool
    place: Place


class Citation(NamedTuple):
    key: str
    form: Literal["full", "year", "sentence"]  # [@key], [-@key] or a bare @key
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
    ordinal: int
    number: str = ""  # as it is printed; `render` sets it


Slot = Formula | Number | Reference | Citation | ValueRef | Link | FigureBlock


class Heading(NamedTuple):
    level: int
    anchor: str
    html: str


class Label(NamedTuple):
    r"""What a \ref can name."""

    name: str
    anchor: str
    number: Number | str  # text, for an equation with a \tag
    line: int | None

    @property
    def counter(self) -> str:
        return "equation" if isinstance(self.number, str) else self.number.counter


class Work(NamedTuple):
    """An entry of references.bib, as HTML, with only what is published of it."""

    cited_as: str  # such as "Eckart and Young"
    authors: str
    year: str
    details: str
    order: tuple[str, ...]
    faults: tuple[Fault, ...]  # these and the notes count only if it is cited
    notes: tuple[Fault, ...]

    @property
    def text(self) -> str:
        return f"{self.authors} {self.year.removesuffix('.')}. {self.details}".strip()


ANY_NAME = "*"


def letters_of(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())


def work_anchor(key: str) -> str:
    return "lk-ref-" + re.sub(r"[^A-Za-z0-9_-]", lambda odd: f".{ord(odd[0]):x}.", key)


@dataclass(frozen=True)
class Chapter:
    file: Path
    page: str  # its path in the site, such as "week1/pca.html"
    html: str = ""
    slots: tuple[Slot | None, ...] = ()  # None for one that is not published
    title: str = ""
    description: str = ""
    headings: tuple[Heading, ...] = ()
    anchors: frozenset[str] = frozenset()
    labels: tuple[Label, ...] = ()
    number: str = ""  # the 2 of "Theorem 2.1"
    counts: Mapping[str, int] = field(default_factory=dict)  # of numbered things, by counter
    counted_before: Mapping[str, int] = field(default_factory=dict)  # on pages of the same number
    solutions_withheld: int = 0
    withheld: frozenset[str] = frozenset()  # the anchors in those solutions
    named_in_maths: frozenset[str] = frozenset()  # each `a` of a {{ a.b }} that may be plain TeX
    works: Mapping[str, Work] = field(default_factory=dict)  # those that it cites, by key
    ends_with_heading: bool = False
    draft: bool = False
    faults: tuple[Fault, ...] = ()
    notes: tuple[Fault, ...] = ()
    unread: frozenset[str] = frozenset()  # the letters of each name that those faults hide

    def may_hide(self, name: str) -> bool:
        """Whether this id, label or anchor may be here, once the faults are mended."""
        return ANY_NAME in self.unread or letters_of(name) in self.unread

    @cached_property
    def figure_ids(self) -> list[str]:
        return [slot.spec.id for slot in self.slots if isinstance(slot, FigureBlock)]

    def numeral(self, number: Number | str) -> str:
        if isinstance(number, str):
            return number
        ordinal = self.counted_before.get(number.counter, 0) + number.ordinal
        return f"{self.number}.{ordinal}" if self.number else str(ordinal)


@dataclass(frozen=True)
class Lesson:
    settings: Settings
    chapters: tuple[Chapter, ...]
    drafts: tuple[Chapter, ...]
    figures: tuple[FigureSpec, ...]
    faults: tuple[Fault, ...]

    @property
    def solutions_withheld(self) -> int:
        return sum(chapter.solutions_withheld for chapter in self.chapters)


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
