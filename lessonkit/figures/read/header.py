"""The top of a table: titles, the columns' names, their units, and the first row of data."""

import re
import unicodedata
from itertools import pairwise, takewhile
from typing import NamedTuple

from lessonkit.faults import ContentError, Fault, Place
from lessonkit.figures.read.cells import is_gap, is_number, is_text, shown
from lessonkit.figures.read.numeric_names import looks_like_names, looks_like_years
from lessonkit.figures.read.rows import Row, Sheet, is_comment, usual_width

NOT_A_FEATURE = re.compile(r"|#|id|index|row[._ ]?names?|unnamed: \d+(\.\d+)?", re.IGNORECASE)
# A number, or one with a slip of the finger such as 4.O. Neither is a name or a unit.
NEARLY_A_NUMBER = re.compile(r"[-+]?(inf(inity)?|[\d.,]++[^/\s]?[\d.,]*|[Ol][.,]\d+)|#.*!", re.I)
NOT_PRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ufffe\uffff]")  # most are not allowed in an SVG
RULE = re.compile(r"\s*([-=+:]{3,}\s*)?")


class Header(NamedTuple):
    cells: list[str]  # empty when the table has no header
    width: int
    first_line: int  # of the data
    doubt: str = ""  # why the row on that line could be either names or data

    @property
    def names(self) -> list[str]:
        """A different name for each column."""
        names: dict[str, None] = {}
        for number, cell in enumerate(self.cells or [""] * self.width, 1):
            name = base = tidy(cell) or f"column {number}"
            copy = 1
            while name in names:
                name = f"{base} ({(copy := copy + 1)})"
            names[name] = None
        return list(names)

    def is_label(self, column: int) -> bool:
        return bool(self.cells and NOT_A_FEATURE.fullmatch(tidy(self.cells[column])))


def tidy(name: str) -> str:
    printable = NOT_PRINTABLE.sub(lambda found: " " if found[0].isspace() else "", name)
    return unicodedata.normalize("NFC", printable.strip())


def find_header(sheet: Sheet, rows: list[Row], header: bool | None) -> Header:
    """From the sheet's first `rows`; `header` is the author's word on whether there is one."""
    body = _Body(rows)
    top = list(takewhile(lambda row: not body.holds(row[1]), rows))
    named = [row for row in top if body.could_be_named_by(row[1]) and header is not False]
    if named:
        line, cells = max(named, key=lambda row: _likeness(sheet, row, rows, body.width))
    else:
        line, cells = next((row for row in rows if not _is_title(row[1], body.width)), rows[0])
        if not header:
            return Header([], body.width, line, body.doubt(cells) if header is None else "")

    below = (row for row in rows if row[0] > line and not body.has_units(row[1]))
    first_line, first = next(below, (line + 1, []))
    if named and looks_like_years(body.numbers(first), body.numbers_after(first)):
        if header is None:  # the row above may only be a title that spans the years
            return Header([], body.width, first_line, body.doubt(first))
        line, cells, first_line = first_line, first, first_line + 1
    cells = body.fit(cells, Place(sheet.file, line))
    return Header(cells, len(cells), first_line)


class _Body:
    """The sampled rows that hold numbers, against which the rows above them are judged."""

    def __init__(self, sample: list[Row]) -> None:
        self.width = usual_width(sample)
        full = [cells for _, cells in sample if len(cells) == self.width]
        self.rows = [cells for cells in full if any(map(is_number, cells))]
        columns = list(zip(*(self.rows or full)[-50:], strict=True))
        self.filled = [j for j, cells in enumerate(columns) if "".join(cells).strip()]
        self.numeric = [j for j, cells in enumerate(columns) if _mostly_numbers(cells)]

    def numbers(self, cells: list[str]) -> list[str]:
        """A row's cells in the columns of numbers."""
        return [cells[j].strip() for j in self.numeric if j < len(cells)]

    def numbers_after(self, cells: list[str]) -> list[list[str]]:
        return [self.numbers(row) for row in self.rows if row is not cells]

    def holds(self, cells: list[str]) -> bool:
        mostly = 2 * sum(map(_nearly_number, self.numbers(cells))) > len(self.numeric)
        return mostly and len(cells) >= self.width and not is_comment(cells, self.width)

    def could_be_named_by(self, cells: list[str]) -> bool:
        filled = sum(j == 0 or bool(cells[j].strip()) for j in self.filled if j < len(cells))
        if len(cells) == self.width - 1:  # as R writes it
            filled, cells = filled + (filled > 1), ["", *cells]
        above = self.numbers(cells)
        worded = sum(map(_is_word, above)) > sum(map(_nearly_number, above))
        return 2 * filled > len(self.filled) and (worded or not self.numeric)

    def has_units(self, cells: list[str]) -> bool:
        """Also a rule of dashes, or a second row of names."""
        if all(map(RULE.fullmatch, cells)):
            return True
        units = self.numbers(cells)
        if len(cells) > self.width or any(map(_nearly_number, units)):
            return False
        labels = (cell for j, cell in enumerate(cells) if j not in self.numeric)
        if any(not is_gap(cell) and "unit" not in cell.lower() for cell in labels):
            # "Alabama, lost, lost" is a row of data that needs mending.
            return len(set(filter(_is_word, units))) > 1
        return any(map(_is_word, units)) or (len(units) < len(cells) and "-" in units)

    def fit(self, cells: list[str], place: Place) -> list[str]:
        """One name for each cell of a row."""
        cells = _uncommented(cells, self.width)
        while len(cells) > self.width and not cells[-1].strip():
            cells = cells[:-1]
        if not any(cell.strip() for row in self.rows for cell in row[len(cells) :]):
            return cells
        if len(cells) == self.width - 1 and _are_row_names([row[0].strip() for row in self.rows]):
            return ["", *cells]  # R gives them no name
        message = f"the header has {len(cells)} names but the rows have {self.width} cells"
        raise ContentError(Fault(place, f"{message}; give each column a name"))

    def doubt(self, cells: list[str]) -> str:
        """Why a first row that holds numbers may be a header all the same."""
        first = self.numbers(cells)
        if word := next(filter(_is_word, first), None):
            return f"it has {shown(word)} above a column of numbers"
        if looks_like_names(first, self.numbers_after(cells)):
            return f"it counts {', '.join([cell for cell in first if cell][:3])}, as names would"
        return ""


def _likeness(sheet: Sheet, row: Row, rows: list[Row], width: int) -> tuple[int, ...]:
    """How much more a row looks like names than a title or units do. The first wins a tie."""
    line, cells = row[0], _uncommented(row[1], width)
    lettered = any(map(str.isalnum, "".join(cells)))
    fits = len(cells) >= width - 1 and not any(map(str.strip, cells[width:]))
    names = len({cell.strip() for cell in cells[1:]} - {""})
    joined = any(at == line + 1 for at, _ in rows)  # a title is often set off by a blank row
    prose = ", " in sheet.line(line)
    return lettered, fits, names, joined, not prose


def _mostly_numbers(cells: tuple[str, ...]) -> bool:
    return sum(map(is_number, cells)) >= max(1, sum(map(is_text, cells)))


def _nearly_number(cell: str) -> bool:
    return is_number(cell) or (not is_gap(cell) and bool(NEARLY_A_NUMBER.fullmatch(cell.strip())))


def _is_word(cell: str) -> bool:
    return not is_gap(cell) and not _nearly_number(cell)


def _is_title(cells: list[str], width: int) -> bool:
    filled = [cell for cell in cells if cell.strip()]
    if is_comment(cells, width) or (len(filled) == 1 < width and _is_word(filled[0])):
        return True
    return len(cells) != width and 2 * sum(map(is_number, cells)) <= len(filled)


def _uncommented(cells: list[str], width: int) -> list[str]:
    """numpy writes its header as a comment."""
    if cells[0] == "#" and len(cells) > width:
        return cells[1:]
    return [re.sub(r"^# (?!of )", "", cells[0]), *cells[1:]]


def _are_row_names(cells: list[str]) -> bool:
    if all(cell.isdecimal() and len(cell) < 10 for cell in cells):
        return all(int(a) < int(b) for a, b in pairwise(cells))
    return len(set(cells)) == len(cells) and not _mostly_numbers(tuple(cells))
