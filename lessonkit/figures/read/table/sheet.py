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
from lessonkit.figures.read.table.cells import is_comment, is_number

SPACES, ALIGNED = " ", "  "  # aligned cells are two spaces or more apart, and may hold one
ONE_COLUMN = "\0"
DELIMITERS = ("\t", ";", "|", ",", SPACES, ALIGNED)  # a tie goes to the first
BLOCK = re.compile(r"(?s:.{1,65536}).*\n?")  # whole lines, few enough to copy cheaply
CELL_CHARACTERS = 2_000_000  # csv's own limit is less than the outline of a country

Row = tuple[int, list[str]]  # the line on which it starts, and its cells


class Sheet(NamedTuple):
    file: Path
    text: str
    delimiter: str
    chosen: list[range]  # the option 'lines'; empty without it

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
            problem = 'a quote (") that does not close at the end of its cell'
            if "field limit" in str(error):
                problem += f", or a cell past the limit of {CELL_CHARACTERS:,} characters"
            raise self.error(line, f"this row has {problem}; mend it") from error

    def may_be_data(self, line: int, cells: list[str]) -> bool:
        return any(line in span for span in self.chosen) if self.chosen else not is_comment(cells)

    def sample(self) -> list[Row]:
        """The first rows that may be data: enough to tell the layout."""
        rows: list[Row] = []
        most = min(100, 20 + self.text.count("\n", 0, 50_000))  # few, if they are long
        with suppress(ContentError):  # reading the whole reports it
            rows.extend(islice((row for row in self.rows() if self.may_be_data(*row)), most))
        return rows

    def _lines(self, block: str) -> Iterator[str]:
        if self.delimiter in (SPACES, ALIGNED):
            block = "\n".join(map(str.strip, block.split("\n")))
            aligned = self.delimiter == ALIGNED
            block = re.sub(r"[ \t]{2,}", "\t", block) if aligned else block.replace("\t", " ")
        elif '" ' in block:  # padding after a quote
            block = re.sub(f'" +(?=[{re.escape(self.delimiter)}\n]|$)', '"', block)
        return io.StringIO(block)


def split(file: Path, text: str, chosen: list[range]) -> Sheet:
    """Choose the delimiter that leaves the most digits in cells that are numbers, in even rows."""
    if declared := re.match(r'"?sep=(.)"?[,;\t ]*(?=\n)', text, re.IGNORECASE):  # Excel's
        return Sheet(file, text[declared.end() :], declared[1], chosen)
    single = Sheet(file, text, ONE_COLUMN, chosen)
    match [cells[0] for _, cells in single.sample()]:
        case [name, *rest] if "," not in name and rest and all(map(is_number, rest)):
            if " " not in "".join(rest):
                return single  # its commas are decimal marks
    sheets = [Sheet(file, text, mark, chosen) for mark in DELIMITERS if mark in text or mark == " "]
    return max([single, *sheets], key=_digits_and_rows)


def usual_width(rows: list[Row]) -> int:
    """The commonest number of cells among the rows that hold numbers."""
    widths = Counter(len(cells) for _, cells in rows)
    numeric = Counter(len(cells) for _, cells in rows if any(map(is_number, cells)))
    return max(numeric or widths, key=lambda n: (n > 1, numeric[n] + widths[n]), default=0)


def _digits_and_rows(sheet: Sheet) -> tuple[int, int]:
    width, number = usual_width(sample := sheet.sample()), cache(is_number)
    rows = [cells[:100] for _, cells in sample if len(cells) == width > 1]
    if sheet.delimiter in (SPACES, ALIGNED):  # spaces also stand in text, beside a true delimiter
        rows = [row for row in rows if all(number(c) for c in row if re.search("[,;|]", c))]
    return sum(len("".join(cell.split())) for cell in chain(*rows) if number(cell)), len(rows)
