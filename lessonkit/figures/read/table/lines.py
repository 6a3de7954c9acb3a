"""Line numbers as an author writes them: 2-31, 35-."""

import re
import sys
from collections.abc import Iterable, Sequence

from lessonkit.faults import OptionError

SPAN = re.compile(r"\s*([1-9]\d{0,9})\s*(?:([-–])\s*([1-9]\d{0,9})?\s*)?")
MOST_LISTED = 200


def parse_lines(option: str | Sequence[str]) -> list[range]:
    spans = []
    for text in (option if isinstance(option, str) else ",".join(map(str, option))).split(","):
        if found := SPAN.fullmatch(text):
            last = found[3] or (sys.maxsize if found[2] else found[1])
            spans.append(range(int(found[1]), int(last) + 1))
        if not found or not spans[-1]:
            advice = "write the file's line numbers as in 'lines: [2-31, 35-]'"
            raise OptionError("lines", f"'{text.strip()}' is not a range of lines; {advice}")
    return spans


def list_lines(lines: Iterable[int]) -> str:
    runs: list[list[int]] = []
    for line in lines:
        if runs and line == runs[-1][1] + 1:
            runs[-1][1] = line
        else:
            runs.append([line, line])
    listed = ", ".join(str(a) if a == b else f"{a}-{b}" for a, b in runs[:MOST_LISTED])
    more = sum(last - first + 1 for first, last in runs[MOST_LISTED:])
    return f"{listed} and {more:,} more" if more else listed
