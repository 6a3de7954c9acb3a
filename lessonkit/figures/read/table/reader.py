"""A table file as a matrix of numbers, or the reason why it cannot be read for certain."""

import re
from collections.abc import Sequence
from itertools import compress, islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from lessonkit import limits
from lessonkit.faults import ContentError, Fault, OptionError, Place, suggest
from lessonkit.figures.read.table.body import Body
from lessonkit.figures.read.table.cells import NO_LABEL, is_word, shown, tidy
from lessonkit.figures.read.table.column import Column, Floats, Mask, decimal_mark, to_columns
from lessonkit.figures.read.table.header import Header
from lessonkit.figures.read.table.lines import list_lines, parse_lines
from lessonkit.figures.read.table.sheet import Sheet, split
from lessonkit.figures.read.table.summaries import find_summaries, is_certain, labelled_summaries
from lessonkit.notes import note
from lessonkit.text import read_text

WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
ID = re.compile(
    r"(?i:|#|index|row[._ ]?names?|unnamed: [\d.]+|(.*[\W_])?id|id[\W_].*)|.*[a-z]I[Dd]"
)
MOST_FAULTS = 10


class Table(NamedTuple):
    columns: list[str]
    values: Floats  # rows used × columns
    groups: list[str] | None  # the color_by cell of each row used; "" for a gap
    dropped: int  # rows with a gap in a used column
    summaries: tuple[str, ...] = ()  # the labels of rows left out because they sum up the rest


def check_table(file: Path) -> None:
    """Refuse a table that is past a limit, without reading any of its numbers."""
    _open(file, [])


def read_table(
    file: Path,
    columns: Sequence[str] | None = None,
    color_by: str | None = None,
    header: bool | None = None,
    decimal: str | None = None,
    lines: str | Sequence[str] | None = None,
) -> Table:
    if decimal not in (None, ".", ","):
        raise OptionError("decimal", 'write decimal: "." or decimal: ","')
    sheet = _open(file, [] if lines is None else parse_lines(lines))
    body = Body(sheet, head := Header(sheet, header))
    everything = to_columns(body.rows(), head.names())
    if not body.lines:
        raise sheet.error(None, "this table has no rows of numbers; export it again")
    numeric = [column for column in everything if column.is_numeric]
    for column in everything:
        column.mark = decimal or decimal_mark(column, numeric, sheet.delimiter)

    ids = {c for c, cell in zip(everything, head.cells, strict=True) if ID.fullmatch(tidy(cell))}
    features = [column for column in numeric if not (head.line and column in ids)]
    group = None if color_by is None else _named(file, "color_by", [color_by], everything)[0]
    used = [column for column in features if column is not group]
    used = used if columns is None else _named(file, "columns", columns, everything)
    if not used:
        raise sheet.error(None, "no column of this table holds numbers to use; set 'columns'")

    summaries = {} if sheet.chosen else _summaries(body, everything, features or used, used)
    is_data = np.ones(len(body.lines), dtype=bool)
    is_data[list(summaries)] = False
    used = _without_row_numbers(body, used, is_data) if columns is None else used
    _check_cells(body, used, summaries)
    values = np.column_stack([column.values for column in used])
    keep = is_data & ~np.isnan(values).any(axis=1)
    if not keep.any():
        worst = shown(used[int(np.isnan(values).sum(axis=0).argmax())].name)
        message = f"every row of '{file.name}' has a gap, most often in column {worst}"
        raise OptionError("columns", f"{message}; list the fuller columns in 'columns'")

    gaps = body.passed["for a gap"] = [body.lines[row] for row in np.flatnonzero(is_data & ~keep)]
    body.note_what_was_passed_over()
    for column in everything:
        if columns is None and column.marks and column not in (*used, group):
            reason = "it only tells the rows apart" if column.is_numeric else "most of it is text"
            message = f"column {shown(column.name)} is left out, as {reason}; 'columns' can name it"
            note(Place(file, head.line or body.lines[0]), message)
    names, groups = [column.name for column in used], _groups(group, keep) if group else None
    values = values if keep.all() else values[keep]
    return Table(names, values, groups, len(gaps), tuple(summaries.values()))


def _open(file: Path, chosen: list[range]) -> Sheet:
    def too_large(found: str, limit: str) -> OptionError:
        message = f"'{file.name}' has {found}, and the limit is {limit}"
        return OptionError("source", f"{message}; point 'source' at a smaller table")

    if (size := file.stat().st_size) > limits.TABLE_BYTES:
        raise too_large(f"{size:,} bytes", f"{limits.TABLE_BYTES / limits.MB:g} MB")
    with file.open("rb") as stream:
        if stream.read(4) in WORKBOOKS:
            message = "this is a workbook (.xlsx or .xls) or a zip file; save the table as CSV"
            raise ContentError(Fault(Place(file), message))
    sheet = split(file, read_text(file), chosen)
    if not (sample := sheet.sample()):
        if list(sheet.rows()) and chosen:  # a stray quote is reported first
            raise OptionError("lines", f"'lines' names no row of '{file.name}'; check its numbers")
        raise sheet.error(None, "this table is empty; export it again")
    if (width := max(sum(map(bool, cells)) for _, cells in sample)) > limits.TABLE_COLUMNS:
        raise too_large(f"{width:,} columns", f"{limits.TABLE_COLUMNS:,}")
    # Lines are quick to count, and only when there are too many need rows be.
    rows = (cells for _, cells in sheet.rows() if not all(map(is_word, cells)))
    lines = sheet.text.count("\n")
    if lines >= limits.TABLE_ROWS and next(islice(rows, limits.TABLE_ROWS, None), None):
        raise too_large(f"about {lines:,} rows", f"{limits.TABLE_ROWS:,}")
    return sheet


def _named(file: Path, option: str, names: Sequence[str], columns: list[Column]) -> list[Column]:
    known, found = {column.name: column for column in columns}, list[Column]()
    for name in names or [""]:
        if (column := known.get(tidy(name))) is None:
            advice = suggest(name, known)
            raise OptionError(option, f"'{file.name}' has no column '{name}'; {advice}")
        if column in found:
            raise OptionError(option, f"'columns' lists '{name}' twice; remove one")
        if option == "columns" and not (column.is_numeric or column.marks):
            message = f"column '{name}' of '{file.name}' holds no numbers; take it out of 'columns'"
            raise OptionError(option, f"{message} (labels belong in 'color_by')")
        found.append(column)
    return found


def _summaries(
    body: Body, everything: list[Column], features: list[Column], used: list[Column]
) -> dict[int, str]:
    """The labels of the summaries that say what they are. Any other summary is a fault."""
    enough = 8 if len(body.lines) < 2000 else 4  # columns to know a summary by
    witnesses = features[:: 1 + (len(features) - 1) // enough]
    values = np.array([column.values for column in witnesses]).T
    labelled = labelled_summaries(used, everything)
    named = {row: label for row, label in labelled.items() if is_certain(label)}
    if unnamed := sorted((find_summaries(values) | labelled.keys()) - named.keys()):
        doubts = [body.lines[row] for row in unnamed]
        data = list_lines(np.delete(body.lines, [*named, *unnamed]))
        advice = f"'lines: [{data}]' leaves out {list_lines(doubts)}; add any that is data"
        message = f"this row could be data or a summary of others, such as their mean; {advice}"
        raise body.sheet.error(doubts[0], message)
    body.passed["as a summary"] = [body.lines[row] for row in sorted(named)]
    return {row: tidy(label) for row, label in named.items()}


def _without_row_numbers(body: Body, used: list[Column], is_data: Mask) -> list[Column]:
    """A first column that counts up by one is no feature. Any other that does is in doubt."""
    for j, column in enumerate(used[:]):
        steps = np.diff(column.values[is_data & np.isfinite(column.values)])
        if len(steps) > (3 if j else 2) and (steps > 0).all() and (steps == 1).mean() >= 0.75:
            if j or len(used) < 3:
                message = f"column {shown(column.name)} counts up by one, like row numbers"
                raise body.sheet.error(body.lines[0], f"{message}; list those to use in 'columns'")
            used = used[1:]
    return used


def _check_cells(body: Body, used: list[Column], summaries: dict[int, str]) -> None:
    faults = []
    for column in used:
        bad = (p for p in column.problems() if p[0] not in summaries or not is_word(p[1]))
        for row, cell, problem in islice(bad, MOST_FAULTS + 1):
            if row == 0 and not body.header.line:
                problem += "; if this row holds the names, set 'header: true'"
            place = Place(body.sheet.file, body.lines[row])
            faults.append(Fault(place, f"{shown(cell)} in column {shown(column.name)} {problem}"))
    if faults := ContentError(*faults).faults:
        more = "more cells are wrong from here on; mend those above and build again"
        rest = [Fault(fault.place, more) for fault in faults[MOST_FAULTS : MOST_FAULTS + 1]]
        raise ContentError(*faults[:MOST_FAULTS], *rest)


def _groups(column: Column, keep: Mask) -> list[str]:
    """A measurement with too many values to be groups is respelt as Python's `float` reads it."""
    cells = column.cells()
    is_measurement = column.is_numeric and len(set(cells)) > limits.GROUPS
    if is_measurement and not any(keep[row] for row, _, _ in column.problems()):
        cells = [f"{value:.15g}" for value in column.values.tolist()]
    labels = {cell: "" if cell.strip().lower() in NO_LABEL else tidy(cell) for cell in set(cells)}
    return [labels[cell] for cell in compress(cells, keep.tolist())]
