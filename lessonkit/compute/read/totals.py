"""Rows that sum up a table. Read as data, one of them would be the first component."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from lessonkit.compute.read.column import Column

TOTAL = r"(?:grand |sub)?total(?:s|e)?|totaal|gesamt|insgesamt"
SUMMARY = rf"{TOTAL}|sum|summe|somme|average|avg|mean|mittelwert|moyenne"
LAST_ROWS = 3


def labelled_totals(columns: Sequence[Column], rows: int) -> dict[int, str]:
    """The rows called Total, and those at the end called Sum or Mean, with their labels."""
    found: dict[int, str] = {}
    for column in columns[:3]:
        if not re.search("[tTmMgG]", column.text):
            continue
        label = re.compile(rf"\s*({SUMMARY})\s*:?\s*", re.IGNORECASE)
        cells = column.cells()
        for cell in filter(label.fullmatch, set(cells)):
            row = cells.index(cell)
            if cells.count(cell) == 1 and (  # one that recurs is a category
                row >= rows - LAST_ROWS or re.match(TOTAL, cell.strip(), re.IGNORECASE)
            ):
                found[row] = cell
    return found


def sums_up(row: NDArray[np.float64], others: NDArray[np.float64]) -> bool:
    """Whether a labelled row is the others' sum or mean, to its rounding, in half its columns."""
    sums = np.nansum(others, axis=0)
    means = sums / np.maximum(1, np.isfinite(others).sum(axis=0))
    agrees = np.isclose(row, sums, rtol=0.01, atol=0) | np.isclose(row, means, rtol=0.01, atol=0)
    return bool(2 * agrees.sum() >= np.isfinite(row).sum())


def ends_in_sums(values: NDArray[np.float64]) -> bool:
    """Whether the last row, though not labelled so, is too exactly the sum to be chance."""
    if len(values) < 6 or values.shape[1] < 2 or np.count_nonzero(abs(values[-1]) > 1) < 2:
        return False
    return np.allclose(values[-1], np.nansum(values[:-1], axis=0), rtol=1e-9, atol=0)
