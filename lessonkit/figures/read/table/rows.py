"""A table's text as rows of cells, whatever separates them."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from lessonkit.faults import ContentError, Fault, Place
from lessonkit.figures.read.table.cells import is_number, is_word
from lessonkit.figures.read.table.lines import Lines

SPACES, ALIGNED = " ", "  "  # aligned cells are two spaces or more apart, and may hold one
ONE_COLUMN = "\0"
DELIMITERS = ("\t", ";", "|", ",", SPACES, ALIGNED)  # a tie goes to the first
# Whole lines, a few at a time: StringIO takes four bytes for each character.
BLOCK = re.compile(r"(?s:.{1,65536}).*\n?")
# csv's own limit is less than the outline of a country. Some limit stops a stray quote early.
CELL_CHARACTERS = 2_000_000

Row = tuple[int, list[str]]  # the line on which it starts, and its cells


class Sheet(NamedTuple):
    file: Path
    text: str
    delimiter: str
    named: Lines | None  # the lines that the author says are data

    def error(self, line: int | None, message: str) -> ContentError:
        return ContentError(Fault(Place(self.file, line), message))

    def rows(self) -> Iterator[Row]:
        """Every row that is not blank."""
        lines = chain.from_iterable(self._lines(block[0]) for block in BLOCK.finditer(self.text))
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
            raise self.error(line, message) from error

    def sample(self, most: int = 200) -> list[Row]:
        """The first rows that may be data: enough to tell the layout, and few if they are long."""
        rows, size = list[Row](), 0
        with suppress(ContentError):  # reading the whole reports it
            for line, cells in self.rows():
                if line in self.named if self.named else not is_comment(cells):
                    rows.append((line, cells))
                    size += sum(map(len, cells)) + len(cells)
                    if len(rows) > (most if size < 250 * most else most // 10):
                        break
        return rows

    def _lines(self, block: str) -> Iterator[str]:
        if self.delimiter in (SPACES, ALIGNED):
            block = "\n".join(map(str.strip, block.split("\n")))
            aligned = self.delimiter == ALIGNED
            block = re.sub(r"[ \t]{2,}", "\t", block) if aligned else block.replace("\t", " ")
        elif '" ' in block:  # padding after a quote
            block = re.sub(f'" +(?=[{re.escape(self.delimiter)}\n]|$)', '"', block)
        return io.StringIO(block)


def split(file: Path, text: str, named: Lines | None) -> Sheet:
    """Choose the delimiter that leaves the most digits in cells that are numbers, in even rows."""
    if declared := re.match(r'"?sep=(.)"?[,;\t ]*(?=\n)', text, re.IGNORECASE):  # Excel's
        return Sheet(file, text[declared.end() :], declared[1], named)
    single = Sheet(file, text, ONE_COLUMN, named)
    match [cells[0] for _, cells in single.sample()]:
        case [name, *rest] if "," not in name and rest and all(map(is_number, rest)):
            if " " not in "".join(rest):
                return single  # its commas are decimal marks
    sheets = [Sheet(file, text, mark, named) for mark in DELIMITERS if mark in text or mark == " "]
    return max([single, *sheets], key=_digits_and_rows)


def is_comment(cells: list[str]) -> bool:
    """With no space after it, a # may start a row of data, as in #N/A or #1."""
    if (first := cells[0])[:1] != "#":
        return False
    return first[1:2] in " \t#" or (is_word(first) and not any(map(is_number, cells[1:])))


def usual_width(rows: list[Row]) -> int:
    """The commonest number of cells among the rows that hold numbers."""
    numeric = [cells for _, cells in rows if any(map(is_number, cells))]
    widths = Counter(map(len, numeric or [cells for _, cells in rows]))
    everywhere = Counter(len(cells) for _, cells in rows)
    return max(widths, key=lambda n: (n > 1, widths[n] + everywhere[n]), default=0)


def _digits_and_rows(sheet: Sheet) -> tuple[int, int]:
    width, number = usual_width(sample := sheet.sample(100)), cache(is_number)
    rows = [cells[:100] for _, cells in sample if len(cells) == width > 1]
    if sheet.delimiter in (SPACES, ALIGNED):  # spaces also stand in text, beside a true delimiter
        rows = [row for row in rows if all(number(c) for c in row if re.search("[,;|]", c))]
    return sum(len("".join(cell.split())) for cell in chain(*rows) if number(cell)), len(rows)
