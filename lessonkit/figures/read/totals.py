"""Rows that sum up a table. Read as data, one of them would be the first component."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from lessonkit.faults import ContentError, Fault, Place
from lessonkit.figures.read.cells import shown
from lessonkit.figures.read.column import Column

TOTAL = r"(?:grand |sub)?total(?:s|e)?|totaal|gesamt|insgesamt"
MEAN = r"average|avg|mean|mittelwert|moyenne"
SUMMARY = rf"{TOTAL}|sum|summe|somme|{MEAN}"
LAST_ROWS = 6


def labelled_totals(columns: Sequence[Column], rows: int) -> dict[int, str]:
    """The rows called Total, and those at the end called Sum or Mean, with their labels."""
    found: dict[int, str] = {}
    label = re.compile(rf"\s*({SUMMARY})\s*:?\s*", re.IGNORECASE)
    for column in columns:
        if not any(letter in column.text for letter in "tTmMgG"):  # quickly past plain numbers
            continue
        cells = column.cells()
        for cell in filter(label.fullmatch, set(cells)):
            row = cells.index(cell)
            if cells.count(cell) == 1 and (  # one that recurs is a category
                row >= rows - LAST_ROWS or re.match(TOTAL, cell.strip(), re.IGNORECASE)
            ):
                found[row] = cell
    return found


def without_totals(
    file: Path, values: NDArray[np.float64], totals: dict[int, str], lines: Sequence[int]
) -> NDArray[np.bool_]:
    """Which rows are data. One is left out only when its label and its numbers both say so."""
    is_data = np.ones(len(values), dtype=bool)
    is_data[list(totals)] = False
    for row, label in totals.items():
        is_mean = bool(re.match(MEAN, label.strip(), re.IGNORECASE))
        if not _sums_up(values[row], values[is_data], is_mean):
            message = f"the row {shown(label)} is not the {'mean' if is_mean else 'sum'}"
            message += " of the others; delete it, or rename it if it is data"
            raise ContentError(Fault(Place(file, lines[row]), message))
        if row >= max(len(values) - LAST_ROWS, len(values) / 2) and is_data[row:].any():
            message = f"more rows follow the row {shown(label)}; delete all that are not data"
            raise ContentError(Fault(Place(file, lines[row]), message))
    if not totals and _ends_in_sums(values):
        message = "the last row is the sum of the others; delete it, or move it up if it is data"
        raise ContentError(Fault(Place(file, lines[-1]), message))
    return is_data


def _sums_up(row: NDArray[np.float64], others: NDArray[np.float64], is_mean: bool) -> bool:
    """Whether a row is the others' sum or mean, to its rounding, in most of its filled columns."""
    expected = np.nansum(others, axis=0)
    if is_mean:
        expected /= np.maximum(1, np.isfinite(others).sum(axis=0))
    filled = np.isfinite(row).sum()
    return bool(not filled or 2 * np.isclose(row, expected, rtol=0.01, atol=0).sum() > filled)


def _ends_in_sums(values: NDArray[np.float64]) -> bool:
    """Whether the last row, though not labelled so, is too exactly the sum to be chance."""
    if len(values) < 6 or values.shape[1] < 2 or np.count_nonzero(abs(values[-1]) > 1) < 2:
        return False
    return np.allclose(values[-1], np.nansum(values[:-1], axis=0), rtol=1e-9, atol=0)
