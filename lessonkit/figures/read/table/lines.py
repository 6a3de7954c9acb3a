"""Sets of a file's lines: those that an author names as data, and those that were passed over."""

import re
import sys
from bisect import bisect
from collections.abc import Iterable, Sequence
from pathlib import Path

from lessonkit.faults import OptionError, Place
from lessonkit.notes import note

SPAN = re.compile(r"\s*([1-9]\d{0,9})\s*(?:([-–])\s*([1-9]\d{0,9})?\s*)?")
OWN_NOTES, LISTED = 5, 200  # runs of lines with a note each; runs in the note for the rest


class Lines:
    """The option 'lines', such as 2-31, 35-."""

    def __init__(self, option: str | Sequence[str]) -> None:
        parts = option if isinstance(option, str) else ",".join(map(str, option))
        self._runs = _runs(map(_span, parts.split(",")))

    def __contains__(self, line: int) -> bool:
        after = bisect(self._runs, [line + 1])
        return after > 0 and line <= self._runs[after - 1][1]


def note_lines(file: Path, lines: Iterable[int], what: str) -> None:
    runs = _runs((line, line) for line in lines)
    for group in filter(None, [*([run] for run in runs[:OWN_NOTES]), runs[OWN_NOTES:]]):
        listed, more = _listed(group[:LISTED]), sum(b - a + 1 for a, b in group[LISTED:])
        subject = f"line {listed} is" if listed.isdigit() else f"lines {listed} are"
        note(Place(file, group[0][0]), f"{subject} {what}" + f", and {more:,} more" * bool(more))


def as_option(lines: Iterable[int]) -> str:
    runs = _runs((line, line) for line in lines)
    return f"'lines: [{_listed(runs[:OWN_NOTES])}{', …' * (len(runs) > OWN_NOTES)}]'"


def _listed(runs: list[list[int]]) -> str:
    return ", ".join(str(first) if first == last else f"{first}-{last}" for first, last in runs)


def _runs(spans: Iterable[tuple[int, int]]) -> list[list[int]]:
    runs: list[list[int]] = []
    for first, last in sorted(spans):
        if runs and first <= runs[-1][1] + 1:
            runs[-1][1] = max(runs[-1][1], last)
        else:
            runs.append([first, last])
    return runs


def _span(text: str) -> tuple[int, int]:
    if found := SPAN.fullmatch(text):
        first, last = int(found[1]), int(found[3] or (sys.maxsize if found[2] else found[1]))
        if first <= last:
            return first, last
    advice = "write the file's line numbers as in 'lines: [2-31, 35-]'"
    raise OptionError("lines", f"'{text.strip()}' is not a range of lines; {advice}")
