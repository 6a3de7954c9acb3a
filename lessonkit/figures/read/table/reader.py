"""A table file as a matrix of numbers, or the reason why it cannot be read for certain."""

import re
from collections.abc import Sequence
from itertools import compress, islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lessonkit import limits
from lessonkit.faults import ContentError, Fault, OptionError, Place, suggest
from lessonkit.figures.read.table.body import MOST_FAULTS, Body
from lessonkit.figures.read.table.cells import NO_LABEL, is_word, shown, tidy
from lessonkit.figures.read.table.column import DECIMAL_CHOICES, Column, decimal_mark
from lessonkit.figures.read.table.header import Layout
from lessonkit.figures.read.table.lines import Lines, as_option, note_lines
from lessonkit.figures.read.table.rows import split, usual_width
from lessonkit.figures.read.table.summaries import STATISTICS, find_summaries
from lessonkit.notes import note
from lessonkit.text import read_text

WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
NAMES_ROWS = re.compile(
    r"(?i:|#|index|row[._ ]?names?|unnamed: [\d.]+|(.*[\W_])?id|id[\W_].*)|.*[a-z]I[Dd]"
)
WITNESSES = 8  # columns enough to know a summary by
Mask = NDArray[np.bool_]


class Table(NamedTuple):
    columns: list[str]
    values: NDArray[np.float64]  # rows used × columns
    groups: list[str] | None  # the color_by cell of each row used; "" for a gap
    dropped: int  # rows with a gap in a used column
    summaries: tuple[str, ...] = ()  # the labels of rows left out because they sum up the rest


def check_table(file: Path) -> None:
    """Refuse a table that is past a limit, without reading any of its numbers."""
    _open(file, None, None)


def read_table(
    file: Path,
    columns: Sequence[str] | None = None,
    color_by: str | None = None,
    header: bool | None = None,
    decimal: str | None = None,
    lines: str | Sequence[str] | None = None,
) -> Table:
    if decimal not in (None, ".", ","):
        raise OptionError("decimal", f"'decimal' is {shown(decimal)}; write {DECIMAL_CHOICES}")
    body = _open(file, header, None if lines is None else Lines(lines))
    head, names = body.header, body.header.names()
    if head.in_doubt:
        advice = "give the figure 'header: true' or 'header: false'"
        raise body.sheet.error(head.line, f"this row could be names or data; {advice}")
    everything = dict(zip(names, body.columns(), strict=True))
    if not body.lines:
        message = "this table has no rows of numbers; export it again"
        raise ContentError(*body.faults or [Fault(Place(file), message)])
    numeric = [column for column in everything.values() if column.is_numeric]
    for column in everything.values():
        column.mark = decimal or decimal_mark(column, numeric, body.sheet.delimiter)
    ids = {n for n, cell in zip(names, head.cells, strict=True) if NAMES_ROWS.fullmatch(tidy(cell))}
    features = [column for column in numeric if not (head.line and column.name in ids)]
    group = None if color_by is None else _named(file, "color_by", [color_by], everything)[0]
    used = [column for column in features if column is not group]
    used = used if columns is None else _named(file, "columns", columns, everything)
    if not used:
        message = "no column of this table holds numbers to use; check the file, or set 'columns'"
        raise ContentError(*body.faults or [Fault(Place(file), message)])

    # Columns that the figure does not use help to know a summary, where they cost little.
    witnesses = [*dict.fromkeys(used + features * (len(body.lines) < 10_000))]
    summaries = {} if body.sheet.named else _summaries(body, [*everything.values()], witnesses)
    is_data = np.ones(len(body.lines), dtype=bool)
    is_data[list(summaries)] = False
    used = _without_row_numbers(body, used, is_data) if columns is None else used
    _check_cells(body, used, is_data)

    values = np.column_stack([column.values for column in used])
    keep = is_data & ~np.isnan(values).any(axis=1)
    if not keep.any():
        worst = shown(used[int(np.isnan(values).sum(axis=0).argmax())].name)
        message = f"every row of '{file.name}' has a gap, most often in column {worst}"
        raise OptionError("columns", f"{message}; list the fuller columns in 'columns'")
    gaps = body.passed["for a gap"] = [body.lines[row] for row in np.flatnonzero(is_data & ~keep)]
    unused = [c for c in everything.values() if c.numbers and c not in used and c is not group]
    _say_what_was_left_out(body, unused if columns is None else [])
    names, groups = [column.name for column in used], _groups(group, keep) if group else None
    values = values if keep.all() else values[keep]
    return Table(names, values, groups, len(gaps), tuple(summaries.values()))


def _open(file: Path, header: bool | None, named: Lines | None) -> Body:
    def too_large(found: str, limit: str) -> OptionError:
        message = f"'{file.name}' has {found}, and the limit is {limit}"
        return OptionError("source", f"{message}; point 'source' at a smaller table")

    if (size := file.stat().st_size) > limits.TABLE_BYTES:
        raise too_large(f"{size:,} bytes", f"{limits.TABLE_BYTES / limits.MB:g} MB")
    with file.open("rb") as stream:
        if stream.read(4) in WORKBOOKS:
            message = "this is a workbook (.xlsx or .xls) or a zip file; save the table as CSV"
            raise ContentError(Fault(Place(file), message))
    sheet = split(file, read_text(file), named)
    if not (sample := sheet.sample()):
        if sum(1 for _ in sheet.rows()) and named:  # a stray quote is reported first
            raise OptionError("lines", f"'lines' names no row of '{file.name}'; check its numbers")
        raise sheet.error(None, "this table is empty; export it again")
    width = usual_width(sample)  # it may count a trailing delimiter
    most = limits.TABLE_COLUMNS
    if width > most + 1 or len((head := Layout(sheet, sample, width).header(header)).cells) > most:
        raise too_large(f"{width:,} columns", f"{most:,}")
    # Lines are quick to count, and only when there are too many need rows be.
    lines = sheet.text.count("\n") + (not sheet.text.endswith("\n")) - head.start + 1
    past_limit = islice(Body(sheet, head).rows(), limits.TABLE_ROWS, None)
    if lines > limits.TABLE_ROWS and next(past_limit, None):
        raise too_large(f"about {lines:,} rows", f"{limits.TABLE_ROWS:,}")
    return Body(sheet, head)


def _named(file: Path, option: str, names: Sequence[str], known: dict[str, Column]) -> list[Column]:
    found: list[Column] = []
    for name in names or [""]:
        if (column := known.get(tidy(name))) is None:
            advice = suggest(name, known)
            raise OptionError(option, f"'{file.name}' has no column '{name}'; {advice}")
        if column in found:
            raise OptionError(option, f"'columns' lists '{name}' twice; remove one")
        if option == "columns" and not (column.is_numeric or column.numbers):
            message = f"column '{name}' of '{file.name}' holds no numbers; take it out of 'columns'"
            raise OptionError(option, f"{message} (labels belong in 'color_by')")
        found.append(column)
    return found


def _summaries(body: Body, everything: list[Column], witnesses: list[Column]) -> dict[int, str]:
    """The rows to leave out, with their labels. One that is in doubt is a fault."""
    values = np.array([c.values for c in witnesses[:: -(-len(witnesses) // WITNESSES)]]).T
    claiming = (c.cells() for c in everything if any(map(_claim, c.counts)))
    claims = {row: cell for cells in claiming for row, cell in enumerate(cells) if _claim(cell)}
    found = find_summaries(values, {row: _claim(cell) for row, cell in claims.items()})
    texts, labels = [c.cells() for c in everything if found and any(map(is_word, c.counts))], {}
    for row, (statistic, certain) in sorted(found.items()):
        label = claims.get(row) or next(filter(is_word, (cells[row] for cells in texts)), "")
        if certain and label:
            labels[row] = tidy(label)
            body.passed[f"as {shown(label)}, the {statistic} of the others"].append(body.lines[row])
        else:
            data = as_option(line for at, line in enumerate(body.lines) if at not in found)
            message = f"this row could be data or the {statistic} of others; {data} leaves it out"
            body.fault(body.lines[row], f"{message}, and adding its line keeps it")
    return labels


def _claim(label: str) -> str:
    """The statistic that a label names. It settles what a small table's numbers cannot."""
    name = label.strip(" :").lower().replace("total", "sum")
    return name if name in STATISTICS else ""


def _without_row_numbers(body: Body, used: list[Column], is_data: Mask) -> list[Column]:
    """A first column that counts up by one is no feature. Any other that does is in doubt."""
    for j, column in enumerate(used[:]):
        steps = np.diff(column.values[is_data & np.isfinite(column.values)])
        if len(steps) > (3 if j else 2) and (steps > 0).all() and (steps == 1).mean() >= 0.75:
            if j or len(used) < 3:
                message = f"column {shown(column.name)} counts up by one, like row numbers"
                body.fault(body.lines[0], f"{message}; list the columns to use in 'columns'")
            used = [other for other in used if other is not column]
    return used


def _check_cells(body: Body, used: list[Column], is_data: Mask) -> None:
    for column in used:
        bad = (p for p in column.problems() if is_data[p[0]] or not is_word(p[1]))
        for row, cell, problem in islice(bad, MOST_FAULTS + 1):
            if row == 0 and not body.header.line:
                problem += "; if this row holds the names, set 'header: true'"
            body.fault(body.lines[row], f"{shown(cell)} in column {shown(column.name)} {problem}")
    if faults := ContentError(*body.faults).faults:
        more = "more cells are wrong from here on; mend those above and build again"
        rest = [Fault(fault.place, more) for fault in faults[MOST_FAULTS : MOST_FAULTS + 1]]
        raise ContentError(*faults[:MOST_FAULTS], *rest)


def _say_what_was_left_out(body: Body, unused: list[Column]) -> None:
    file = body.sheet.file
    if not body.header.line:
        message = "no row names the columns, so this one is data and they are 'column 1' and so on"
        note(Place(file, body.lines[0]), message)
    for reason, lines in body.passed.items():
        note_lines(file, lines, f"passed over {reason}")
    for column in unused:
        reason = "it only tells the rows apart" if column.is_numeric else "most of it is text"
        message = f"column {shown(column.name)} is left out, as {reason}; 'columns' can name it"
        note(Place(file, body.header.line or body.lines[0]), message)


def _groups(column: Column, keep: Mask) -> list[str]:
    """A measurement with too many values to be groups is respelt as Python's `float` reads it."""
    cells = column.cells()
    is_measurement = column.is_numeric and len(set(cells)) > limits.GROUPS
    if is_measurement and not any(keep[row] for row, _, _ in column.problems()):
        cells = [f"{value:.15g}" for value in column.values.tolist()]
    labels = {cell: "" if cell.strip().lower() in NO_LABEL else tidy(cell) for cell in set(cells)}
    return [labels[cell] for cell in compress(cells, keep.tolist())]
