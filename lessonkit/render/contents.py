"""The list of a site's pages that stands beside each of them."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

LISTED = 40  # in a larger site, a page lists only those near it, so that output grows linearly
NEARBY = 8


class Entry(NamedTuple):
    page: str
    title: str

    @property
    def folder(self) -> str:
        """The outermost."""
        return self.page.partition("/")[0] if "/" in self.page else ""


class Line(NamedTuple):
    depth: int
    title: str  # empty where pages are left out
    page: str  # empty for a folder that has no page of its own
    is_folder: bool = False


class Contents:
    def __init__(self, entries: Sequence[Entry]) -> None:
        self.titles = {entry.page: entry.title for entry in entries}
        # What each folder holds, with its place there. A folder's name ends with a slash.
        self.places: dict[str, dict[str, int]] = {}
        for entry in entries:
            path = folders_above(entry.page)
            for folder, name in zip(path, [*path[1:], entry.page], strict=True):
                places = self.places.setdefault(folder, {})
                places.setdefault(name, len(places))
        self.inside = {folder: list(places) for folder, places in self.places.items()}

    def seen_from(self, page: str) -> list[Line]:
        """The home page lists everything."""
        is_whole = page == "index.html" or len(self.titles) <= LISTED
        return list(self.lines([] if is_whole else [*folders_above(page), page], "", 0))

    def lines(self, path: list[str], folder: str, depth: int) -> Iterator[Line]:
        names: list[str | None] = [*self.inside[folder]] if not path else []
        if path:
            everything, place = self.inside[folder], self.places[folder][path[depth + 1]]
            first, end = max(1, place - NEARBY), place + NEARBY + 1
            gaps = [None] * (first > 1), [None] * (end < len(everything))
            names = [everything[0], *gaps[0], *everything[first:end], *gaps[1]]
        for name in names:
            if name is None:
                yield Line(depth, "", "index.html")
            elif name in self.titles:
                if name != self.own_page(folder):
                    yield Line(depth, self.titles[name], name)
            else:
                is_open, page = not path or name in path, self.own_page(name)
                title = self.titles[page] if page else title_of_folder(name)
                yield Line(depth, title, page if is_open else self.first_page(name), True)
                if is_open:
                    yield from self.lines(path, name, depth + 1)

    def own_page(self, folder: str) -> str:
        first = self.inside[folder][0]
        is_own = first.removeprefix(folder).lower() in ("index.html", "readme.html")
        return first if folder and is_own else ""

    def first_page(self, name: str) -> str:
        return name if name in self.titles else self.first_page(self.inside[name][0])


def folders_above(page: str) -> list[str]:
    return ["", *(page[: slash.end()] for slash in re.finditer("/", page))]


def title_of_folder(folder: str) -> str:
    """'02_linear-maps/' gives 'Linear maps', and 'week03/' gives 'Week 3'."""
    name = re.sub(r"^\d{1,3}[-_. ]+(?=\D)", "", posixpath.basename(folder[:-1]))
    name = re.sub(r"(?<=[^\W\d_]{2})[-_ ]?0*(?=\d)", " ", name)
    name = re.sub(r"_+|(?<!\d)-|-(?!\d)", " ", name).strip() or name
    return name[0].upper() + name[1:]
