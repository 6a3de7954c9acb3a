"""A table's text as rows of cells, whatever separates them."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from lessonkit.faults import ContentError, Fault, Place
from lessonkit.figures.read.cells import is_number

SPACES = " "
ALIGNED = "  "  # two spaces or more, so that a name may hold one
ONE_COLUMN = "\0"
DELIMITERS = ("\t", ";", "|", ",", SPACES, ALIGNED)  # a tie goes to the first

SAMPLE_ROWS = 200
SAMPLE_CHARACTERS = 50_000
BLOCK = 1 << 18
# csv's own limit is less than the outline of a country. Some limit stops a stray quote early.
CELL_CHARACTERS = 2_000_000

Row = tuple[int, list[str]]  # the line on which it starts, and its cells


class Sheet(NamedTuple):
    file: Path
    text: str
    delimiter: str

    def rows(self) -> Iterator[Row]:
        """Every row that is not blank."""
        lines = chain.from_iterable(map(self._lines, _blocks(self.text)))
        delimiter = "\t" if self.delimiter == ALIGNED else self.delimiter
        csv.field_size_limit(CELL_CHARACTERS)
        # Unless it is strict, the reader lets one stray quote swallow the rows after it.
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
        line = 1
        try:
            for cells in reader:
                if cells and (cells[0].strip() or "".join(cells).strip()):
                    yield line, cells
                line = reader.line_num + 1
        except csv.Error as error:
            message = 'a quote (") in this row does not close at the end of its cell; mend it'
            if "field limit" in str(error):
                message = f"a cell in this row is past the limit of {CELL_CHARACTERS:,} characters"
                message += '; shorten it, or close its quote (") if it has one'
            raise ContentError(Fault(Place(self.file, line), message)) from error

    def sample(self) -> list[Row]:
        """The first rows: enough to tell the layout, and few when they are long."""
        rows: list[Row] = []
        size = 0
        with suppress(ContentError):  # reading the whole reports it
            for row in islice(self.rows(), SAMPLE_ROWS):
                rows.append(row)
                size += sum(map(len, row[1])) + len(row[1])
                if size > SAMPLE_CHARACTERS and len(rows) > 20:
                    break
        return rows

    def line(self, number: int) -> str:
        """One of the first lines, as typed."""
        return "".join(self.text[:SAMPLE_CHARACTERS].split("\n")[number - 1 : number])

    def _lines(self, block: str) -> Iterator[str]:
        if self.delimiter == SPACES:
            block = "\n".join(map(str.strip, block.replace("\t", " ").split("\n")))
        elif self.delimiter == ALIGNED:
            block = re.sub(r"[ \t]{2,}", "\t", "\n".join(map(str.strip, block.split("\n"))))
        elif '" ' in block:
            block = re.sub(f'" +(?=[{self.delimiter}\n]|$)', '"', block)  # padding after a quote
        return io.StringIO(block)


def split(file: Path, text: str) -> Sheet:
    """Choose the delimiter that leaves the most digits in cells that are numbers, in even rows."""
    if declared := re.match(r'"?sep=(.)"?[,;\t ]*(?=\n)', text, re.IGNORECASE):  # Excel's
        return Sheet(file, text[declared.end() :], declared[1])
    start = text[: 20 * SAMPLE_CHARACTERS]
    sheets = [Sheet(file, text, mark) for mark in DELIMITERS if mark in start or mark == SPACES]
    single = Sheet(file, text, ONE_COLUMN)
    match [cells[0] for _, cells in single.sample()]:
        case [name, *rest] if "," not in name and rest and all(map(is_number, rest)):
            if " " not in "".join(rest):
                return single  # its commas are decimal marks
    scores = {sheet.delimiter: _score(sheet) for sheet in sheets}
    sheets = [sheet for sheet in sheets if scores[sheet.delimiter] > (0, 0)]
    return max(sheets, key=lambda sheet: scores[sheet.delimiter], default=single)


def is_comment(cells: list[str], width: int) -> bool:
    """With no space after it, a # may start a cell such as #N/A, unless it is alone in its row."""
    first = cells[0]
    return first.startswith("# ") or first == "#" or (len(cells) == 1 < width and first[0] == "#")


def usual_width(rows: list[Row]) -> int:
    """The commonest number of cells among the rows that hold numbers."""
    numeric = [cells for _, cells in rows if any(map(is_number, cells))]
    widths = Counter(map(len, numeric or [cells for _, cells in rows]))
    everywhere = Counter(len(cells) for _, cells in rows)
    return max(widths, key=lambda n: (n > 1, widths[n] + everywhere[n]), default=0)


def _score(sheet: Sheet) -> tuple[int, int]:
    sample = sheet.sample()
    width = usual_width(sample)
    rows = [cells for _, cells in sample if len(cells) == width > 1]
    number = cache(is_number)
    if sheet.delimiter in (SPACES, ALIGNED):  # spaces also stand in text, beside a true delimiter
        rows = [
            cells
            for cells in rows
            if not any(re.search("[,;|]", cell) and not number(cell) for cell in cells[:100])
        ]
    digits = sum(
        len("".join(cell.split())) for cells in rows for cell in cells[:100] if number(cell)
    )
    return digits, len(rows)


def _blocks(text: str) -> Iterator[str]:
    """Whole lines, a few at a time: StringIO takes four bytes for each character."""
    start = 0
    while start < len(text):
        end = text.find("\n", start + BLOCK) + 1 or len(text)
        yield text[start:end]
        start = end
