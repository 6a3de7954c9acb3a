"""The top of a table: which row names the columns, and where the data begin."""

import re
from itertools import count, takewhile

import numpy as np

from lessonkit.figures.read.table.cells import (
    is_comment,
    is_gap,
    is_number,
    is_title,
    is_word,
    tidy,
)
from lessonkit.figures.read.table.column import Floats, to_columns
from lessonkit.figures.read.table.sheet import Row, Sheet, usual_width

RULE = re.compile(r"[-=+:\s]*")  # as under the header of a Markdown table
MARKS_UNITS = re.compile(r"\s*([(\[]|units?\W*$)", re.IGNORECASE)


class Header:
    """The first rows of numbers show which columns hold numbers. Rows above are judged by those."""

    def __init__(self, sheet: Sheet, declared: bool | None) -> None:
        self.sheet, sample = sheet, sheet.sample()
        self.width = width = usual_width(sample)
        full = [row for row in sample if len(row[1]) == width and any(map(is_number, row[1]))]
        self.columns = to_columns((cells for _, cells in full), [""] * width)
        self.filled = [j for j, column in enumerate(self.columns) if column.text.strip("\0 ")]
        self.numeric = [j for j in self.filled if self.columns[j].is_numeric] or [*range(width)]
        self.labels = [j for j in self.filled if j not in self.numeric]

        # The names stand above the first row of numbers. `line` is 0 when there are none.
        data = (line for line, cells in full if self._is_data(cells))
        first = sample[0][0] if sheet.chosen else next(data, sample[-1][0] + 1)
        above = list(takewhile(lambda row: row[0] < first, sheet.rows()))
        self.line, names = (0, []) if declared is False else self._row_of_names(above)

        # The data start after the titles and units, unless that row holds names that are numbers.
        below = (row for row in above + sample if row[0] > self.line)
        self.start, cells = next((row for row in below if not self._is_passed(row[1])), (first, []))
        if declared is not False and cells and not (sheet.chosen and self.start >= first):
            in_doubt = self._may_be_names(cells, [c for at, c in full if at > self.start], names)
            if declared and (in_doubt or not names):
                self.line, names, self.start = self.start, cells, self.start + 1
            elif in_doubt:
                advice = "give the figure 'header: true' or 'header: false'"
                raise sheet.error(self.start, f"this row could be names or data; {advice}")
        self.cells = self._one_for_each_column(names) if names else [""] * width

    def names(self) -> list[str]:
        """A different name for each column."""
        names: list[str] = []
        for number, cell in enumerate(self.cells, 1):
            name = tidy(cell) or f"column {number}"
            choices = (name if copy == 1 else f"{name} ({copy})" for copy in count(1))
            names.append(next(choice for choice in choices if choice not in names))
        return names

    def _over_numbers(self, cells: list[str]) -> list[str]:
        return [cells[j].strip() for j in self.numeric if j < len(cells) and not is_gap(cells[j])]

    def _is_data(self, cells: list[str]) -> bool:
        return 2 * sum(not is_word(cell) for cell in self._over_numbers(cells)) > len(self.numeric)

    def _is_passed(self, cells: list[str]) -> bool:
        """A title, or under a header its units: words with no label, unlike "Alice, absent"."""
        if is_comment(cells) or not self.line:
            return is_comment(cells) or is_title(cells, self.width)
        units = self._over_numbers(cells)
        labels = [cells[j] for j in self.labels if j < len(cells) and not is_gap(cells[j])]
        marked = all(map(MARKS_UNITS.match, labels)) or all(map(MARKS_UNITS.match, units))
        worded = 2 * sum(map(is_word, units)) > len(units) and not any(map(is_number, units))
        return (marked and worded) or all(map(RULE.fullmatch, cells))

    def _row_of_names(self, above: list[Row]) -> Row:
        """The first row that fits the table and has the most different words over the numbers."""
        typed = self.sheet.text[:100_000].split("\n")
        best, best_rank = (0, list[str]()), (False, 0, 0, False)
        for line, cells in above:
            comment = is_comment(cells)
            if comment and (cells[0] != "#" or len(cells) > self.width):  # as numpy writes names
                cells = cells[1:] if cells[0] == "#" else [cells[0].removeprefix("# "), *cells[1:]]
            over = self._over_numbers(["", *cells] if len(cells) == self.width - 1 else cells)
            words = [cell for cell in over if is_word(cell) and not RULE.fullmatch(cell)]
            fills = 2 * (1 + sum(map(bool, cells[1:]))) > len(self.filled)
            fits = len(cells) >= self.width - 1 and not "".join(cells[self.width :]).strip()
            # Titles end at a blank line. But beside labels, a later row may be someone's data.
            paragraph = typed[:line].count("") if self.sheet.chosen or not self.labels else 0
            prose = ", " in "".join(typed[line - 1 : line])
            rank = (fits and not comment, len(set(words)), paragraph, not prose)
            if 2 * len(words) > len(over) and fills and (fits or not comment) and rank > best_rank:
                best, best_rank = (line, cells), rank
        return best

    def _may_be_names(self, cells: list[str], below: list[list[str]], names: list[str]) -> bool:
        empty_corner = not cells[0].strip() and all(cells[1:]) and all(row[0] for row in below)
        if not names and (empty_corner or any(map(is_word, self._over_numbers(cells)))):
            return True
        if len(self.numeric) < 2 or not below or len(cells) != self.width:
            return False
        columns = to_columns([cells, *below], cells)
        numbers = np.transpose([columns[j].values for j in self.numeric])
        under_names = len(set(self._over_numbers(names))) > 1  # one word may be a spanning title
        return _are_years(numbers) or (not under_names and _is_scale(numbers, 0 in self.labels))

    def _one_for_each_column(self, names: list[str]) -> list[str]:
        while len(names) > self.width and not names[-1].strip():
            names = names[:-1]
        if len(names) > max(self.filled, default=0):
            return names
        first = self.columns[0]
        rising = set(first.text) <= set("0123456789\0") and (np.diff(first.values) > 0).all()
        distinct = not first.is_numeric and len(set(first.cells())) == len(first.cells())
        if len(names) == self.width - 1 and (rising or distinct):
            return ["", *names]  # R gives its row names no name
        message = f"the header has {len(names)} names but the rows have {self.width} cells"
        raise self.sheet.error(self.line, f"{message}; give each column a name")


def _are_years(rows: Floats) -> bool:
    """Whether the first row holds years that are close together, and most rows do not."""
    years = np.all(np.isin(rows, range(1800, 2100)), axis=1)
    return bool(years[0] and years[1:].mean() < 0.5 and abs(np.diff(rows[0])).max() <= 10)


@np.errstate(all="ignore")
def _is_scale(rows: Floats, labelled: bool) -> bool:
    """Whether the first row is far from the rest, or is in order and more regular than they are."""
    first, rest, steps = rows[0], rows[1:], np.diff(rows[0])
    low, high = np.fmin.reduce(rest), np.fmax.reduce(rest)
    far = len(rest) > 3 and (np.fmax(first - high, low - first) > 2 * (high - low)).mean() > 0.5
    rounder = any(not (first % m).any() and (rest % m > 0).mean() > 0.6 for m in (1, 5))
    if len(first) == 2:  # any two numbers are in order
        counts = first.tolist() == ([1, 2] if labelled else [0, 1]) and rest.max() > 1
        return bool(far or counts or (rounder and steps[0] > 0 and len(rest) > 2))
    even = not np.ptp(steps) and np.ptp(np.diff(rest[0]))
    doses = labelled and ((first % 0.5 == 0) | (abs(first) < 1)).all()
    return bool(far or (((steps > 0).all() or (steps < 0).all()) and (rounder or even or doses)))
