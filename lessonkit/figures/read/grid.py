"""A table's rows of data, turned into columns."""

import re
from array import array
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from lessonkit.faults import Fault, Place
from lessonkit.figures.read.cells import is_number, is_text
from lessonkit.figures.read.header import Header
from lessonkit.figures.read.lines import Lines
from lessonkit.figures.read.rows import ALIGNED, SPACES, Row, Sheet, is_comment

# A column is kept as one string, a tenth of the memory of a list of cells. No text file holds this.
BETWEEN = "\0"
BATCH_CELLS = 5_000
NOTE = re.compile(r"\s*(#\s|\*|```|(sources?|notes?)\b)", re.IGNORECASE)
MOST_FAULTS = 10


class Grid(NamedTuple):
    columns: list[str]
    lines: Sequence[int]  # of each row
    faults: list[Fault]  # for rows that are left out because their cells do not line up


def gather(sheet: Sheet, header: Header, named: Lines | None) -> Grid:
    lines, faults = array("l"), list[Fault]()
    parts: list[list[str]] = [[] for _ in range(header.width)]
    data = (row for row in sheet.rows() if row[0] in named) if named else data_rows(sheet, header)
    rows = _aligned(sheet, header, data, lines, faults)
    while batch := list(islice(rows, max(50, BATCH_CELLS // header.width))):
        for part, cells in zip(parts, zip(*batch, strict=True), strict=True):
            part.append(BETWEEN.join(cells))
    columns = [BETWEEN.join(parts.pop(0)) for _ in range(header.width)]
    return Grid(columns, lines, faults)


def data_rows(sheet: Sheet, header: Header) -> Iterator[Row]:
    """The rows under the header, without comments, repeats of the header and closing notes."""
    held: list[Row] = []  # a lone cell of text is a note only if no data comes after it
    last = header.first_line
    for row in sheet.rows():
        line, cells = row
        if line < header.first_line or cells == header.cells:
            continue
        if len(cells) != header.width or not cells[-1]:
            could_be_data = len(cells) == header.width and any(cells[1:])
            if is_comment(cells, header.width) and not could_be_data:
                continue
            if _is_note(cells, header.width, apart=bool(held) or line > last + 1):
                held.append(row)
                continue
        if held:
            yield from held
            held.clear()
        last = line
        yield row


def _is_note(cells: list[str], width: int, apart: bool) -> bool:
    if len(cells) < width and NOTE.match(cells[0]):
        return ":" in cells[0] or not any(map(is_number, cells[1:]))
    if "".join(cells[1:]).strip() or width == 1 or not is_text(cells[0]):
        return False
    return apart or bool(NOTE.match(cells[0])) or (len(cells) == 1 and " " in cells[0].strip())


def _aligned(
    sheet: Sheet, header: Header, data: Iterator[Row], lines: "array[int]", faults: list[Fault]
) -> Iterator[list[str]]:
    width = header.width
    # Cells after the last name come from trailing delimiters, which not every row need have.
    needed = max((j + 1 for j, name in enumerate(header.cells) if name.strip()), default=width)
    for line, cells in data:
        if len(cells) != width:
            if len(cells) < needed or "".join(cells[width:]).strip():
                if len(faults) < MOST_FAULTS:
                    faults.append(Fault(Place(sheet.file, line), _misfit(sheet, len(cells), width)))
                continue
            cells = (cells + [""] * width)[:width]
        lines.append(line)
        yield cells


def _misfit(sheet: Sheet, found: int, width: int) -> str:
    if found < width:
        advice = "give every column a cell, with NA for a gap"
    elif sheet.delimiter in (SPACES, ALIGNED):
        advice = "put quotes around a cell that holds a space"
    else:
        advice = f"remove the extra, or put quotes around a cell that holds {sheet.delimiter!r}"
    return (
        f"this row has {found} cell{'s' * (found != 1)} but the table has {width} columns; {advice}"
    )
