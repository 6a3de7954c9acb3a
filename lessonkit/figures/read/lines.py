"""Sets of a file's lines, as an author writes them: 2-31, 35-."""

import re
import sys
from bisect import bisect
from collections.abc import Sequence

from lessonkit.faults import OptionError

SPAN = re.compile(r"\s*([1-9]\d{0,9})\s*(?:([-–])\s*([1-9]\d{0,9})?\s*)?")


class Lines:
    def __init__(self, option: str | Sequence[str]) -> None:
        parts = option if isinstance(option, str) else ",".join(map(str, option))
        self._edges: list[int] = []  # where each run starts, and the line after it
        for first, last in sorted(map(_span, parts.split(","))):
            if self._edges and first <= self._edges[-1]:
                self._edges[-1] = max(self._edges[-1], last + 1)
            else:
                self._edges += [first, last + 1]

    def __contains__(self, line: int) -> bool:
        return bisect(self._edges, line) % 2 == 1


def _span(text: str) -> tuple[int, int]:
    if found := SPAN.fullmatch(text):
        first, last = int(found[1]), int(found[3] or (sys.maxsize if found[2] else found[1]))
        if first <= last:
            return first, last
    advice = "write the file's line numbers as in 'lines: [2-31, 35-]'"
    raise OptionError("lines", f"'{text.strip()}' is not a range of lines; {advice}")
