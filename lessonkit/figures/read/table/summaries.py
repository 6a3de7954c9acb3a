"""Rows that sum up the others. Read as data, one of them could be the first component."""

import re
from collections import Counter
from collections.abc import Collection

import numpy as np

from lessonkit.figures.read.table.column import Column, Floats

SUM, MEAN, MEDIAN, SPREAD, MINIMUM, MAXIMUM = 0, 1, 2, 3, 6, 7  # places in _statistics
NAMED = {"total": SUM, "sum": SUM, "mean": MEAN, "average": MEAN, "median": MEDIAN}
CLAIM = re.compile(rf"\b({'|'.join(NAMED)})\b", re.IGNORECASE | re.ASCII)
LAST_ROWS = 8  # the most summaries that close a table
RARE = 1 / 250  # a real row should agree so well in no more tables than this


@np.errstate(all="ignore")
def labelled_summaries(used: list[Column], everything: list[Column]) -> dict[int, str]:
    """The rows whose numbers are the statistic that their label names."""
    texts = (column.cells() for column in everything if any(map(CLAIM.search, column.counts)))
    labels = {row: text for cells in texts for row, text in enumerate(cells) if CLAIM.search(text)}
    uses = Counter(labels.values())
    labels = {row: text for row, text in labels.items() if uses[text] == 1 or is_certain(text)}
    if not 0 < len(labels) <= LAST_ROWS:  # a label that recurs is a category
        return {}
    values = np.transpose([column.values for column in used])
    statistics = _statistics(values, labels)
    for row, label in list(labels.items()):
        cells, filled = values[row], np.isfinite(values[row]).sum()
        expected = statistics[[NAMED[word.lower()] for word in CLAIM.findall(label)]]
        miss = abs(cells - expected) - _last_digit(cells) / 2
        if is_certain(label):
            agrees = 2 * (miss <= abs(expected) / 100).sum() > filled
        else:  # "Mean Girls" has a year, and any year is within 1% of the mean
            agrees = (miss <= 1e-9).sum(axis=1).max() == filled > 1
        if not agrees:
            del labels[row]
    return labels


def is_certain(label: str) -> bool:
    """Unlike "average", which may be a rating, or "Total Oil"."""
    return label.strip(" :").lower() in ("total", "grand total", "sum", "mean", "median")


@np.errstate(all="ignore")
def find_summaries(values: Floats) -> set[int]:
    """Set a few rows aside, and see whether they are statistics of the rest."""
    n, found, ending = len(values), set[int](), set[int]()
    # One summary could hide another, so set aside the likeliest rows one after another.
    trials, most = ([set[int](), {n - 1}], 4) if 3 < n < 2000 else ([set[int]()], 2)
    for aside in trials:
        statistics = _statistics(values, aside)
        if all(_matches(values, row, statistics) for row in aside):
            found |= aside
        if len(aside) < min(most, n - 3):
            longer = [aside | {row} for row in _likely_rows(values, aside, statistics)]
            trials += [rows for rows in longer if rows not in trials]
    # The last rows may also hold statistics that are not known here, so one match is enough.
    for start in range(n - 1, max(2, n // 3, n - LAST_ROWS - 1), -1):
        statistics = _statistics(values[:start], [row for row in found if row < start])
        if any(_matches(values, row, statistics) for row in {*range(start, n)} - ending):
            ending = {*range(start, n)}
    # A subtotal is the sum of the rows above it.
    sums = np.flatnonzero(np.isclose(2 * values, np.nancumsum(values, axis=0)).all(axis=1))
    subtotals = sums[sums > 2][:LAST_ROWS].tolist()
    return found | ending | {r for r in subtotals if _matches(values, r, _statistics(values[:r]))}


def _likely_rows(values: Floats, aside: set[int], statistics: Floats) -> set[int]:
    """The row farthest from the mean, and any that is close to the mean, median or spread."""
    misses = (abs(values - statistics[k]) / statistics[SPREAD] for k in (MEAN, MEDIAN, SPREAD))
    distances = np.array([np.where(np.isfinite(miss), miss, 0.5).mean(axis=1) for miss in misses])
    distances[:, list(aside)] = np.nan
    close = np.nanmin(distances, axis=1) < 30 / len(values)
    return {int(np.nanargmax(distances[0])), *np.nanargmin(distances, axis=1)[close].tolist()}


def _matches(values: Floats, row: int, statistics: Floats) -> bool:
    """Whether most of a row is one statistic to the last digit, and chance does not explain it."""
    cells, n, sample = values[row], len(values), values[:: 1 + len(values) // 500]
    miss, step = abs(cells - statistics), _last_digit(cells)
    agree = miss <= step * 0.5001
    agree[SUM] |= (miss[SUM] < cells / 10) & (cells > 2 * statistics[MAXIMUM])  # or out of date
    agree[MINIMUM:] &= agree[MINIMUM:].all(axis=1, keepdims=True) & (row >= n - LAST_ROWS)
    most = 2 * agree.sum(axis=1) > np.isfinite(cells).sum()
    if not most.any() or (values == cells).all(axis=1).sum() > 1:  # only real rows have twins
        return False
    # A real cell comes so close about once in (its column's range ÷ the miss) rows, or as often as
    # its number recurs. Ratings, zeros and even steps agree too easily to count.
    span = np.fmax(3 * statistics[SPREAD], abs(cells - statistics[MEAN]))
    recurs = ((sample == cells).sum(axis=0) - 2) / len(sample)
    chance = np.fmax(np.fmax(step, 2 * miss) / span, recurs)
    even = np.isclose(values[row - 1] + values[(row + 1) % n], 2 * cells)
    telling = agree & (chance < 0.17) & (cells != 0) & ~even
    chance = np.select([telling, agree | np.isnan(cells)], [chance, 1], 50).prod(axis=1)
    rare = chance < (RARE if row == n - 1 else RARE / n)
    return bool((most & rare & (telling.sum(axis=1) > 1)).any())


def _last_digit(cells: Floats) -> Floats:
    """0.01 for 3.25, and 1 for any whole number."""
    return np.array([0.1 ** len(f"{x:.9f}".rstrip("0").partition(".")[2]) for x in cells])


def _statistics(rows: Floats, aside: Collection[int] = ()) -> Floats:
    """Each column's sum, mean, median, two standard deviations, variance, minimum and maximum."""
    rows = rows.copy(order="F")  # so that columns are quick to read
    rows[list(aside)] = np.nan
    filled = np.isfinite(rows)
    count, total = filled.sum(axis=0), rows.sum(axis=0, where=filled)
    squares = np.sum((rows - total / count) ** 2, axis=0, where=filled)
    places = np.array([0 * count, (count - 1) // 2, count // 2, count - 1])
    low, below, above, high = np.take_along_axis(np.sort(rows, axis=0), places, axis=0)
    spreads = np.sqrt(squares / count), np.sqrt(squares / (count - 1)), squares / (count - 1)
    return np.array([total, total / count, (below + above) / 2, *spreads, low, high])
