"""The top of a table: titles, the columns' names, their units, and the first row of data."""

import re
import unicodedata
from itertools import pairwise
from typing import NamedTuple

from lessonkit.compute.read.cells import is_gap, is_number, is_text, shown
from lessonkit.compute.read.rows import Row, Sheet, usual_width
from lessonkit.faults import ContentError, Fault, Place

NOT_A_FEATURE = re.compile(r"|#|id|index|row[._ ]?names?|unnamed: \d+(\.\d+)?", re.IGNORECASE)
# A number, or one with a slip of the finger such as 4.O. Neither is a name or a unit.
NEARLY_A_NUMBER = re.compile(r"[-+]?(inf(inity)?|[\d.,]++[^/\s]?[\d.,]*|[Ol][.,]\d+)|#.*!", re.I)


class Header(NamedTuple):
    cells: list[str]  # as typed; empty when the table has no header
    width: int
    first_line: int  # of the data
    doubt: str = ""  # why the first row could be either names or data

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
    return unicodedata.normalize("NFC", name.strip().replace("\n", " "))


def find_header(sheet: Sheet, header: bool | None) -> Header:
    rows = sheet.sample()
    if not rows:
        list(sheet.rows())  # a stray quote may be why
        raise ContentError(Fault(Place(sheet.file), "this table is empty; export it again"))
    width = usual_width(rows)
    full = [cells for _, cells in rows if len(cells) == width]
    body = [cells for cells in full if any(map(is_number, cells))]
    numeric = [j for j in range(width) if _mostly_numbers([cells[j] for cells in body[-50:]])]

    def numbers_in(cells: list[str]) -> int:
        return sum(_nearly_number(cells[j]) for j in numeric if j < len(cells))

    data = (i for i, (_, cells) in enumerate(rows) if 2 * numbers_in(cells) > len(numeric))
    data = (i for i in data if len(rows[i][1]) >= width and not _is_comment(rows[i][1]))
    top = rows[: next(data, len(rows))]
    used = [j for j in range(width) if any(cells[j].strip() for cells in body or full)]
    named = [row for row in top if _could_name(row[1], used, numeric)]

    if named and header is not False:
        line, cells = max(named, key=lambda row: _likeness(row, rows, width))
    else:
        line, cells = next((row for row in rows if not _is_title(row[1], width)), rows[0])
        if not header:
            doubt = _doubt(cells, body[1:], numeric) if header is None else ""
            return Header([], width, line, doubt)

    below = [row for row in rows if row[0] > line]
    data_lines = (at for at, row in below if not _is_units(row, numeric, width))
    first_line = next(data_lines, line + 1)
    cells = _fitted(Place(sheet.file, line), cells, width, body)
    return Header(cells, len(cells), first_line)


def _mostly_numbers(cells: list[str]) -> bool:
    return sum(map(is_number, cells)) >= max(1, sum(map(is_text, cells)))


def _nearly_number(cell: str) -> bool:
    return is_number(cell) or (not is_gap(cell) and bool(NEARLY_A_NUMBER.fullmatch(cell.strip())))


def _is_word(cell: str) -> bool:
    return not is_gap(cell) and not _nearly_number(cell)


def _is_comment(cells: list[str]) -> bool:
    return cells[0].startswith("# ") or cells[0] == "#"


def _could_name(cells: list[str], used: list[int], numeric: list[int]) -> bool:
    cells = cells + [""] * (used[-1] + 1 - len(cells))
    filled = sum(j == 0 or bool(cells[j].strip()) for j in used)
    words = sum(_is_word(cells[j]) for j in numeric)
    numbers = sum(_nearly_number(cells[j]) for j in numeric)
    return 2 * filled > len(used) and (words > numbers or not numeric)


def _likeness(row: Row, rows: list[Row], width: int) -> tuple[bool, bool, int, bool]:
    """How much more a row looks like names than a title or units do. The first wins a tie."""
    line, cells = row
    cells = _uncommented(cells, width)
    names = {cell.strip() for cell in cells} - {""}
    fits = len(cells) >= width - 1 and not any(map(str.strip, cells[width:]))
    joined = any(at == line + 1 for at, _ in rows)  # a title is often set off by a blank row
    lettered = any(map(str.isalnum, "".join(cells)))
    return lettered, fits, len(names) + (not cells[0].strip() and line == rows[0][0]), joined


def _is_title(cells: list[str], width: int) -> bool:
    filled = [cell for cell in cells if cell.strip()]
    if _is_comment(cells) or (len(filled) == 1 < width and _is_word(filled[0])):
        return True
    return len(cells) != width and 2 * sum(map(is_number, cells)) <= len(filled)


def _is_units(cells: list[str], numeric: list[int], width: int) -> bool:
    """Also a rule of dashes, or a second row of names."""
    if all(re.fullmatch(r"\s*([-=+:]{3,}\s*)?", cell) for cell in cells):
        return True
    under = [cells[j] for j in numeric if j < len(cells)]
    return len(cells) <= width and any(map(_is_word, under)) and not any(map(_nearly_number, under))


def _uncommented(cells: list[str], width: int) -> list[str]:
    """numpy writes its header as a comment."""
    if cells[0] == "#" and len(cells) > width:
        return cells[1:]
    return cells


def _fitted(place: Place, cells: list[str], width: int, body: list[list[str]]) -> list[str]:
    """One name for each cell of a row."""
    cells = _uncommented(cells, width)
    if len(cells) >= width or not any(cell.strip() for row in body for cell in row[len(cells) :]):
        while len(cells) > width and not cells[-1].strip():
            cells = cells[:-1]
        return cells
    # R leaves out the name of its row names, which are all different and never fractions.
    labels = [row[0].strip() for row in body]
    whole = all(label.isdigit() or not is_number(label) for label in labels)
    if len(cells) == width - 1 and whole and len(set(labels)) == len(labels):
        return ["", *cells]
    message = f"the header has {len(cells)} names but the rows have {width} cells; name each column"
    raise ContentError(Fault(place, message))


def _doubt(cells: list[str], body: list[list[str]], numeric: list[int]) -> str:
    """Why a first row that holds numbers may be a header all the same."""
    first = [cells[j].strip() for j in numeric if j < len(cells)]
    if word := next(filter(_is_word, first), None):
        return f"it has {shown(word)} above a column of numbers"
    if not body:
        return ""
    below = [[row[j].strip() for j in numeric] for row in body]
    if _series(first) and not _series(below[0]) and _stands_out(first, below):
        return f"it counts {', '.join([cell for cell in first if cell][:3])}, as names would"
    return ""


def _series(cells: list[str]) -> bool:
    """Years in order, or whole numbers at even steps, such as wavelengths or pandas' 0, 1, 2."""
    cells = cells[1:] if cells[:1] == [""] else cells
    if len(cells) < 2 or not all(re.fullmatch(r"[0-9]{1,9}(\.0)?", cell) for cell in cells):
        return False
    values = [float(cell) for cell in cells]
    steps = {b - a for a, b in pairwise(values)}
    if all(1800 <= value <= 2100 for value in values):
        return min(steps) > 0 or max(steps) < 0
    return len(steps) == 1 and min(steps) > 0 and (len(values) > 2 or values == [0, 1])


def _stands_out(first: list[str], below: list[list[str]]) -> bool:
    """Small whole numbers above others like them are just data; 0, 1, 2 is how pandas names."""
    if first[0] == "" or first[:3] == ["0", "1", "2"] or float(first[-1]) >= 100:
        return True
    rest = [cell for row in below for cell in row if not is_gap(cell)]
    return 2 * sum(cell.isdigit() and len(cell) < 3 for cell in rest) < len(rest)
