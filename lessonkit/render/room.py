"""Estimate the room that text takes, so that a figure can keep enough for any of its frames."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import zip_longest
from xml.etree.ElementTree import Element, fromstring

NARROW = re.compile(r"[ .,:;!|'()\[\]fijlrtI/]")
BROAD = re.compile(r"[A-HJ-Zmw%@×−+=<>→]")
FULL_WIDTH = re.compile(r"[MW%@]")
FIRST_SQUARE = "\u2e80"  # from here on, Chinese, Japanese, Korean and emoji are an em wide
TALL = re.compile(r"<(?:mtr|mfrac|munder|mover|msqrt|mroot|msub|msup)")
TALL_BRACKETS = 0.7  # ems: a matrix's pair is so much wider than a plain one
CANDIDATES = 12  # the longest texts, which alone are measured


@lru_cache(maxsize=4096)  # formulas repeat a few symbols
def text_width(text: str) -> float:
    """In ems."""
    narrow, broad, full = (len(kind.findall(text)) for kind in (NARROW, BROAD, FULL_WIDTH))
    square = 0 if text.isascii() else sum(FIRST_SQUARE <= c <= "\U0001faff" for c in text)
    return 0.57 * len(text) - 0.27 * narrow + 0.15 * broad + 0.28 * full + 0.43 * square


def longest(texts: Iterable[str]) -> list[str]:
    return sorted(dict.fromkeys(texts), key=len, reverse=True)[:CANDIDATES]


def widest(texts: Iterable[str]) -> str:
    return max(longest(texts), key=text_width, default="")


def widest_table(tables: Iterable[Sequence[Sequence[str]]]) -> list[list[str]]:
    """One that has every row, with the longest text that each cell ever holds."""
    return [
        [max(cells, key=len) for cells in zip_longest(*rows, fillvalue="")]
        for rows in zip_longest(*tables, fillvalue=())
    ]


def table_width(table: Sequence[Sequence[str]]) -> float:
    return sum(text_width(widest(cells)) + 1.4 for cells in zip_longest(*table, fillvalue=""))


def build_of(mathml: str) -> tuple[int, frozenset[str]]:
    """Its rows and its tall parts. Frames that differ only in their numbers have the same."""
    return mathml.count("<mtr"), frozenset(TALL.findall(mathml))


def largest_formulas(formulas: Iterable[str]) -> list[str]:
    """The two widest and the two tallest, since their sizes are only estimates."""
    # The longest of each build are measured: a short one with more rows may be the tallest.
    builds: dict[tuple[int, frozenset[str]], list[str]] = {}
    for mathml in dict.fromkeys(formulas):
        builds.setdefault(build_of(mathml), []).append(mathml)
    sizes = {
        each: measure(fromstring(each)) for alike in builds.values() for each in longest(alike)
    }
    by_width = sorted(sizes, key=lambda each: sizes[each], reverse=True)
    by_height = sorted(by_width, key=lambda each: sizes[each][1], reverse=True)
    return list(dict.fromkeys([*by_width[:2], *by_height[:2]]))


def formula_size(formulas: Iterable[str]) -> tuple[float, float]:
    """The most that any is wide and high, in ems."""
    widths, heights = zip(*(measure(fromstring(mathml)) for mathml in formulas), strict=True)
    return max(1, *widths), max(1, *heights)


def measure(element: Element) -> tuple[float, float]:
    if element.tag == "mtable":
        rows = [[measure(cell) for cell in row] for row in element]
        columns = zip_longest(*rows, fillvalue=(0, 0))
        return (
            sum(max(width for width, _ in column) + 0.8 for column in columns) + TALL_BRACKETS,
            sum(max((height for _, height in row), default=0) + 0.3 for row in rows),
        )
    if element.tag == "mspace":
        ems = re.fullmatch(r"([\d.]+)em", element.get("width", ""))
        return float(ems[1]) if ems else 0, 0
    if not len(element):
        text = (element.text or "").strip("\u2061\u2062\u2063")
        is_spaced = element.tag == "mo" and text not in "()[]{}|‖,." and not element.get("lspace")
        return text_width(text) * 0.92 + 0.5 * is_spaced, 1.1
    widths, heights = zip(*map(measure, element), strict=True)
    if element.tag in ("mfrac", "munder", "mover", "munderover"):
        return max(widths), sum(heights)
    if element.tag in ("msub", "msup", "msubsup"):
        return widths[0] + 0.75 * max(widths[1:], default=0), heights[0] + 0.3
    return sum(widths) + (element.tag in ("msqrt", "mroot")), max(heights)
