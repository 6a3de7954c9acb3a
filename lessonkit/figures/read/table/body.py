"""A table's rows of data, told from its other lines and turned into columns."""

import re
from array import array
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice

from lessonkit.faults import Fault, Place, count
from lessonkit.figures.read.table.cells import is_number, is_word
from lessonkit.figures.read.table.column import BETWEEN, Column
from lessonkit.figures.read.table.header import Header
from lessonkit.figures.read.table.rows import Row, Sheet, is_comment

MOST_FAULTS = 10


class Body:
    def __init__(self, sheet: Sheet, header: Header) -> None:
        self.sheet, self.header, self.width = sheet, header, len(header.cells)
        self.lines = array("l")  # of each row of data
        self.passed: dict[str, list[int]] = defaultdict(list)  # the other lines, by what they are
        self.faults: list[Fault] = []

    def fault(self, line: int, message: str) -> None:
        self.faults.append(Fault(Place(self.sheet.file, line), message))

    def columns(self) -> list[Column]:
        parts: list[list[str]] = [[] for _ in range(self.width)]
        rows = self.rows()
        while batch := list(islice(rows, max(50, 800 // self.width))):
            for part, cells in zip(parts, zip(*batch, strict=True), strict=True):
                part.append(BETWEEN.join(cells))
        return [Column(name, BETWEEN.join(parts.pop(0))) for name in self.header.names()]

    def rows(self) -> Iterator[list[str]]:
        """Those that 'lines' names, or else all but titles, comments, units and closing notes."""
        (at, names, start, _), named, width = self.header, self.sheet.named, self.width
        held: list[Row] = []  # text is a closing note only if no data come after it
        for line, cells in self.sheet.rows():
            odd = len(cells) != width or not cells[-1]
            if not (odd or held or named or line < start or "#" in cells[0] or cells == names):
                self.lines.append(line)  # nearly every row
                yield cells
            elif line == at:
                pass
            elif named and line not in named:
                self.passed["outside 'lines'"].append(line)
            elif not named and is_comment(cells):
                self.passed["as a comment"].append(line)
            elif not named and (line < start or cells == names):
                self.passed["as units or names" if 0 < at < line else "as a title"].append(line)
            elif not named and odd and self._is_note(line, cells):
                held.append((line, cells))
            else:
                yield from filter(None, (self._fit(*row) for row in [*held, (line, cells)]))
                held.clear()
        self.passed["as a closing note"] = [line for line, _ in held]

    def _is_note(self, line: int, cells: list[str]) -> bool:
        """Text that is set apart or reads as a sentence, unlike the label of a row with gaps."""
        first, fits = cells[0].strip(), len(cells) == self.width
        if not is_word(first) or (fits and "".join(cells[1:]).strip()):
            return False
        apart, words = bool(self.lines) and line > self.lines[-1] + 1, len(first.split())
        if any(map(is_number, cells[1:])):  # "Source: the survey, 2024"
            return len(cells) < self.width and (":" in first or (apart and words > 2))
        return apart or ":" in first or not first[0].isalnum() or words > 1 + fits

    def _fit(self, line: int, cells: list[str]) -> list[str]:
        """Cells after the last name come from trailing delimiters, which a row need not have."""
        at, names, width = self.header.line, self.header.cells, self.width
        short = any(names[len(cells) :]) if at else len(cells) < width
        if short or "".join(cells[width:]).strip():
            problem = f"has {count(len(cells), 'cell')} but the table has {width} columns; "
            problem += f"write NA for a gap, quote a cell that holds {self.sheet.delimiter[0]!r}"
        elif re.match(r"#[^\W\d]", cells[0]) and is_word(cells[0]) and not self.sheet.named:
            problem = "could be a comment or data; put a space after a comment's #"
        else:
            self.lines.append(line)
            return (cells + [""] * width)[:width]
        if len(self.faults) < MOST_FAULTS:
            self.fault(line, f"this row {problem}, or name the data in 'lines'")
        return []
