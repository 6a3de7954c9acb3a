"""Telling a row of names such as 2019, 2020, 2021 from a row of data."""

import re
from itertools import pairwise

PLAIN = re.compile(r"-?[0-9]{1,9}(\.[0-9]+)?")


def looks_like_names(row: list[str], below: list[list[str]]) -> bool:
    """Years, wavelengths, or the 0, 1, 2 of pandas, above rows that are not like them."""
    row = row[1:] if row[:1] == [""] else row  # the corner, above the rows' own numbers
    first = _values(row)
    rest = [_values(cells[-len(row) :]) for cells in below]
    others = [value for values in rest for value in values]
    if len(first) < max(2, len(row)) or not others:
        return False
    if looks_like_years(row, below):
        return True
    if not (steps := _steps(first)) or min(steps) <= 0:
        return False
    if first == list(range(len(first))) and _steps(rest[0]) != {1}:
        return len(first) > 2 or not all(map(float.is_integer, others))
    if len(first) < 3:
        return False
    if len(steps) == 1 and _steps(rest[0]) != steps:
        wholes = sum(map(float.is_integer, others))
        if all(map(float.is_integer, first)) and (2 * wholes < len(others) or first[0] >= 100):
            return True
    low, high = min(others), max(others)
    return len(below) > 3 and (first[-1] > high + 2 * (high - low) or first[0] > high)


def looks_like_years(row: list[str], below: list[list[str]]) -> bool:
    def are_years(cells: list[str]) -> bool:
        return all(re.fullmatch(r"(18|19|20)[0-9][0-9](\.0)?", cell) for cell in cells if cell)

    steps = _steps(_values(row))
    in_order = bool(steps) and (min(steps) > 0 or max(steps) < 0)
    return in_order and are_years(row) and 2 * sum(map(are_years, below)) < len(below)


def _values(cells: list[str]) -> list[float]:
    plain = (cell.replace(",", ".").removesuffix("%") for cell in cells)
    return [float(cell) for cell in plain if PLAIN.fullmatch(cell)]


def _steps(values: list[float]) -> set[float]:
    return {b - a for a, b in pairwise(values)}
