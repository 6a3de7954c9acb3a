"""A table's rows of data, told from its other lines."""

import re
from array import array
from collections import defaultdict
from collections.abc import Iterator

from lessonkit.faults import Place, count
from lessonkit.figures.read.table.cells import is_number, is_title, is_word
from lessonkit.figures.read.table.header import Header
from lessonkit.figures.read.table.lines import list_lines
from lessonkit.figures.read.table.sheet import Row, Sheet
from lessonkit.notes import note


class Body:
    def __init__(self, sheet: Sheet, header: Header) -> None:
        self.sheet, self.header = sheet, header
        self.lines = array("l")  # of each row of data
        self.passed: dict[str, list[int]] = defaultdict(list)  # the other lines, by what they are

    def rows(self) -> Iterator[list[str]]:
        """Those that 'lines' names, or else all but titles, comments, units and closing notes."""
        names, start, chosen = self.header.cells, self.header.start, self.sheet.chosen
        width = len(names)
        held: list[Row] = []  # text is a closing note only if no data come after it
        for line, cells in self.sheet.rows():
            plain = len(cells) == width and cells[-1] and "#" not in cells[0]
            if plain and not (held or chosen or line < start or cells == names):
                self.lines.append(line)  # nearly every row
                yield cells
            elif line == self.header.line:
                pass
            elif not self.sheet.may_be_data(line, cells):
                self.passed["outside 'lines'" if chosen else "as a comment"].append(line)
            elif not chosen and (line < start or cells == names):
                under = 0 < self.header.line < line
                self.passed["as units or names" if under else "as a title"].append(line)
            elif not chosen and self.lines and self._is_note(line, cells):
                held.append((line, cells))
            else:
                yield from (self._checked(*row) for row in [*held, (line, cells)])
                held.clear()
        self.passed["as a closing note"] = [line for line, _ in held]

    def note_what_was_passed_over(self) -> None:
        if not self.header.line:
            message = "no row names the columns, so this one is data; they are 'column 1' and so on"
            note(Place(self.sheet.file, self.lines[0]), message)
        for reason, lines in self.passed.items():
            if lines:
                subject = f"lines {list_lines(lines)} are" if lines[1:] else f"line {lines[0]} is"
                note(Place(self.sheet.file, lines[0]), f"{subject} passed over {reason}")

    def _is_note(self, line: int, cells: list[str]) -> bool:
        """A title that is set apart or reads as a sentence, unlike a row that was cut short."""
        first, width = cells[0].strip(), len(self.header.cells)
        if not is_word(first) or not is_title(cells, width):
            return False
        apart, sentence = line > self.lines[-1] + 1, len(first.split()) > 1 + (len(cells) == width)
        if any(map(is_number, cells)):
            return ":" in first or (apart and len(first.split()) > 2)
        return ":" in first or apart or sentence or not first[0].isalnum()

    def _checked(self, line: int, cells: list[str]) -> list[str]:
        """Cells after the last name come from trailing delimiters, which a row need not have."""
        names, width = self.header.cells, len(self.header.cells)
        short = any(names[len(cells) :]) if self.header.line else len(cells) < width
        if short or "".join(cells[width:]).strip():
            problem = f"has {count(len(cells), 'cell')} but the table has {width} columns; "
            problem += f"write NA for a gap, quote a cell that holds {self.sheet.delimiter[0]!r}"
        elif re.match(r"#[^\W\d]", cells[0]) and is_word(cells[0]) and not self.sheet.chosen:
            problem = "could be a comment or data; put a space after a comment's #"
        else:
            self.lines.append(line)
            return (cells + [""] * width)[:width]
        raise self.sheet.error(line, f"this row {problem}, or name the data in 'lines'")
