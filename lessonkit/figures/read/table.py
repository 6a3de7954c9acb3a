"""A table file as a matrix of numbers, or the reason why it cannot be read for certain."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lessonkit import limits
from lessonkit.faults import ContentError, Fault, OptionError, Place, suggest
from lessonkit.figures.read.cells import NO_LABEL, is_number, shown
from lessonkit.figures.read.column import Column
from lessonkit.figures.read.decimals import Decimals
from lessonkit.figures.read.grid import MOST_FAULTS, data_rows, gather
from lessonkit.figures.read.header import Header, find_header, tidy
from lessonkit.figures.read.lines import Lines
from lessonkit.figures.read.rows import Sheet, split, usual_width
from lessonkit.figures.read.totals import labelled_totals, without_totals
from lessonkit.text import read_text

DECIMAL_CHOICES = 'decimal: "." or decimal: ","'
NOT_TEXT = {
    b"PK\x03\x04": "an Excel workbook (.xlsx) or another zip file",
    b"\xd0\xcf\x11\xe0": "an Excel workbook (.xls)",
    b"\x1f\x8b": "a gzip file",
    b"PAR1\x15": "a Parquet file",
    b"version https://git-lfs": "a Git LFS pointer",
}


class Table(NamedTuple):
    columns: list[str]
    values: NDArray[np.float64]  # rows used × columns
    groups: list[str] | None  # the color_by cell of each row used; "" for a gap
    dropped: int  # rows with a gap in a used column
    summaries: tuple[str, ...] = ()  # the labels of rows left out as the sum or mean of the rest


def check_table(file: Path) -> None:
    """Refuse a table that is past a limit, without reading any of its numbers."""
    _open(file, None)


def read_table(
    file: Path,
    columns: Sequence[str] | None = None,
    color_by: str | None = None,
    header: bool | None = None,
    decimal: str | None = None,
    lines: str | Sequence[str] | None = None,
) -> Table:
    named = None if lines is None else Lines(lines)
    if decimal not in (None, ".", ","):
        raise OptionError("decimal", f"'decimal' is {shown(decimal)}; write {DECIMAL_CHOICES}")
    sheet, head = _open(file, header)
    if head.doubt:
        raise _fault(
            file,
            head.first_line,
            f"this row could be names or data: {head.doubt}; "
            "give the figure 'header: true' or 'header: false'",
        )
    names, delimiter = head.names, sheet.delimiter
    group = None if color_by is None else _index(file, "color_by", color_by, names)
    chosen = None if columns is None else _indices(file, columns, names)

    texts, at, faults = gather(sheet, head, named)
    del sheet  # the whole text, which the columns now hold again
    if not at:
        message = "this table has names but no rows of data; export it again"
        raise ContentError(*faults or [Fault(Place(file), message)])
    everything = list(map(Column, names, texts))
    totals = {} if named else labelled_totals(everything, len(at))
    if chosen is None:
        features = (j for j in range(head.width) if j != group and not head.is_label(j))
        chosen = [j for j in features if everything[j].is_numeric]
    used = [everything[j] for j in chosen]
    _require_numbers(file, used, named=columns is not None, faults=faults)

    decimals = Decimals(everything, delimiter)
    values = np.empty((len(at), len(used)))
    for j, column in enumerate(used):
        mark = decimal or decimals.mark_of(column)
        values[:, j] = column.values(mark or ".")
        if len(faults) <= MOST_FAULTS:
            bad = _bad_cells(column, mark, values[:, j])
            bad = (cell for cell in bad if totals.get(cell[0]) != cell[1])
            for row, cell, problem in islice(bad, MOST_FAULTS + 1):
                message = f"{shown(cell)} in column {shown(column.name)} {problem}"
                if row == 0 and not head.cells:
                    message += "; if this row holds the names, set 'header: true'"
                faults.append(Fault(Place(file, at[row]), message))
    if faults:
        raise _capped(faults)

    is_data = np.ones(len(at), bool) if named else without_totals(file, values, totals, at)
    keep = is_data & ~np.isnan(values).any(axis=1)
    if not keep.any():
        worst = used[int(np.isnan(values).sum(axis=0).argmax())].name
        raise OptionError(
            "columns",
            f"every row of '{file.name}' has a gap, most often in column {shown(worst)}; "
            "list the fuller columns in 'columns'",
        )
    return Table(
        [column.name for column in used],
        values if keep.all() else values[keep],
        None if group is None else _labels(everything[group], keep, decimal, decimals),
        int(is_data.sum() - keep.sum()),
        tuple(tidy(totals[row]) for row in sorted(totals)),
    )


def _open(file: Path, header: bool | None) -> tuple[Sheet, Header]:
    def too_large(found: str, limit: str) -> OptionError:
        message = f"'{file.name}' has {found}, and the limit is {limit}"
        return OptionError("source", f"{message}; point 'source' at a smaller table")

    if (size := file.stat().st_size) > limits.TABLE_BYTES:
        raise too_large(f"{size:,} bytes", f"{limits.TABLE_BYTES / limits.MB:g} MB")
    with file.open("rb") as stream:
        start = stream.read(32)
    for sign, kind in NOT_TEXT.items():
        if start.startswith(sign):
            raise _fault(file, None, f"this is {kind}, not a text table; save the table as CSV")
    sheet = split(file, read_text(file))
    if not (sample := sheet.sample()):
        list(sheet.rows())  # a stray quote may be why
        raise _fault(file, None, "this table is empty; export it again")
    width = usual_width(sample)  # it may count a trailing delimiter
    head = find_header(sheet, sample, header) if width <= limits.TABLE_COLUMNS + 1 else None
    if head is None or head.width > limits.TABLE_COLUMNS:
        raise too_large(f"{width:,} columns", f"{limits.TABLE_COLUMNS:,}")
    # Lines are quick to count, and only when there are too many need rows be.
    lines = sheet.text.count("\n") + (not sheet.text.endswith("\n")) - head.first_line + 1
    past_limit = islice(data_rows(sheet, head), limits.TABLE_ROWS, None)
    if lines > limits.TABLE_ROWS and next(past_limit, None):
        raise too_large(f"about {lines:,} rows", f"{limits.TABLE_ROWS:,}")
    return sheet, head


def _index(file: Path, option: str, name: str, names: list[str]) -> int:
    if tidy(name) not in names:
        raise OptionError(option, f"'{file.name}' has no column '{name}'; {suggest(name, names)}")
    return names.index(tidy(name))


def _indices(file: Path, columns: Sequence[str], names: list[str]) -> list[int]:
    for name, count in Counter(map(tidy, columns)).items():
        if count > 1:
            raise OptionError("columns", f"'columns' lists '{name}' twice; remove one")
    if not columns:
        raise OptionError("columns", f"'columns' is empty; {suggest('', names)}")
    return [_index(file, "columns", name, names) for name in columns]


def _require_numbers(file: Path, used: list[Column], named: bool, faults: list[Fault]) -> None:
    if not used:
        message = "no column of this table holds numbers to use; check the file, or set 'columns'"
        raise ContentError(*faults or [Fault(Place(file), message)])
    for column in used if named else ():
        if not column.is_numeric and not any(map(is_number, column.cells())):
            raise OptionError(
                "columns",
                f"column {shown(column.name)} of '{file.name}' holds no numbers; "
                "take it out of 'columns' (labels belong in 'color_by')",
            )


def _bad_cells(
    column: Column, mark: str | None, values: NDArray[np.float64]
) -> Iterator[tuple[int, str, str]]:
    """Each one's row and text, and the rest of a sentence about it."""
    if mark is None and (found := column.ambiguous()):
        advice = f"give the figure {DECIMAL_CHOICES}"
        yield *found, f"could have a decimal mark or a thousands separator; {advice}"
    for row, cell in column.misspelt(mark or "."):
        if is_number(cell):
            word = "comma" if mark == "," else "point"
            yield row, cell, f"is not written with a decimal {word}; mend it, or set 'decimal'"
        else:
            advice = "mend it, write NA for a gap, or leave the column out with 'columns'"
            yield row, cell, f"is not a finite number; {advice}"
    for row, cell in column.in_other_units():
        yield row, cell, "is not in the same unit as the rest; write them all alike"
    if len(huge := np.flatnonzero(np.isinf(values))):
        cells = column.cells()
        yield from ((int(row), cells[row], "is too large to compute with; mend it") for row in huge)


def _labels(
    column: Column, keep: NDArray[np.bool_], decimal: str | None, decimals: Decimals
) -> list[str]:
    """A measurement with too many values to be groups is respelt as Python's `float` reads it."""
    cells = column.cells()
    if len(set(cells)) > limits.GROUPS and column.is_numeric:
        mark = decimal or decimals.mark_of(column)
        if mark and not any(column.misspelt(mark)):
            cells = [f"{value:.15g}" for value in column.values(mark).tolist()]
    labels = {cell: "" if cell.strip().lower() in NO_LABEL else tidy(cell) for cell in set(cells)}
    return [labels[cell] for cell, kept in zip(cells, keep.tolist(), strict=True) if kept]


def _capped(faults: list[Fault]) -> ContentError:
    first = ContentError(*faults).faults
    if len(first) > MOST_FAULTS:
        more = "more cells are wrong from here on; mend those above and build again"
        first[MOST_FAULTS:] = [Fault(first[MOST_FAULTS].place, more)]
    return ContentError(*first)


def _fault(file: Path, line: int | None, message: str) -> ContentError:
    return ContentError(Fault(Place(file, line), message))
