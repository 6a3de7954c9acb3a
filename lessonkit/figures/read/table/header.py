"""The top of a table: which row names the columns, and where the data begin."""

import re
from itertools import pairwise, takewhile
from typing import NamedTuple

import numpy as np

from lessonkit.figures.read.table.cells import is_gap, is_number, is_word, tidy
from lessonkit.figures.read.table.column import BETWEEN, Column
from lessonkit.figures.read.table.rows import Row, Sheet, is_comment

RULE = re.compile(r"[-=+:\s]*")
MARKS_UNITS = re.compile(r"\s*([(\[]|units?\W*$)", re.IGNORECASE)


class Header(NamedTuple):
    line: int  # 0 when the table has none
    cells: list[str]  # one for each column
    start: int  # the first line that may be data
    in_doubt: bool = False  # whether the row on `line` could be data as well as names

    def names(self) -> list[str]:
        """A different name for each column."""
        names: dict[str, None] = {}
        for number, cell in enumerate(self.cells, 1):
            name = base = tidy(cell) or f"column {number}"
            copy = 1
            while name in names:
                name = f"{base} ({(copy := copy + 1)})"
            names[name] = None
        return list(names)


class Layout:
    """What the first rows of numbers are like. The rows above them are judged against that."""

    def __init__(self, sheet: Sheet, sample: list[Row], width: int) -> None:
        self.sheet, self.sample, self.width = sheet, sample, width
        self.full = [row for row in sample if len(row[1]) == width and any(map(is_number, row[1]))]
        texts = map(BETWEEN.join, zip(*(cells for _, cells in self.full), strict=True))
        self.columns = [Column("", text) for text in texts]
        self.filled = [j for j, column in enumerate(self.columns) if column.text.strip("\0 ")]
        self.numeric = [j for j in self.filled if self.columns[j].is_numeric] or [*range(width)]
        self.labels = sorted({*self.filled} - {*self.numeric})

    def header(self, declared: bool | None) -> Header:
        data = (line for line, cells in self.full if self._is_data(cells))
        first = self.sample[0][0] if self.sheet.named else next(data, self.sample[-1][0] + 1)
        top = list(takewhile(lambda row: row[0] < first, self.sheet.rows()))
        names = None if declared is False else self._row_of_words(top)
        skip, after = (self._has_units, names[0]) if names else (self._is_title, 0)
        below = (r for r in top + self.sample if r[0] > after and not is_comment(r[1]))
        line, cells = next((row for row in below if not skip(row[1])), (first, []))
        if declared is not False and cells and not (self.sheet.named and line >= first):
            in_doubt = self._may_be_names(line, cells, names)
            if in_doubt or (declared and not names):
                return Header(line, self._fit(line, cells), line + 1, in_doubt and not declared)
        return Header(after, self._fit(*names) if names else [""] * self.width, line)

    def _over_numbers(self, cells: list[str]) -> list[str]:
        return [cells[j].strip() for j in self.numeric if j < len(cells) and not is_gap(cells[j])]

    def _is_data(self, cells: list[str]) -> bool:
        return 2 * sum(not is_word(cell) for cell in self._over_numbers(cells)) > len(self.numeric)

    def _is_title(self, cells: list[str]) -> bool:
        if len(cells) == self.width:
            return len(cells) > 1 and is_word(cells[0]) and not "".join(cells[1:]).strip()
        return 2 * sum(map(is_number, cells)) <= len(cells)

    def _has_units(self, cells: list[str]) -> bool:
        """Words over the numbers and no label, unlike "Alice, absent". Or a rule of dashes."""
        units = self._over_numbers(cells)
        labels = [cells[j] for j in self.labels if j < len(cells) and not is_gap(cells[j])]
        marked = all(map(MARKS_UNITS.match, labels)) or all(map(MARKS_UNITS.match, units))
        worded = 2 * sum(map(is_word, units)) > len(units) and not any(map(is_number, units))
        return (marked and worded) or all(map(RULE.fullmatch, cells))

    def _row_of_words(self, top: list[Row]) -> Row | None:
        """The first row that has the most different words over the numbers."""
        typed, ranked, paragraph = self.sheet.text[:100_000].split("\n"), [], 0
        for (before, _), (line, cells) in pairwise([(0, list[str]()), *top]):
            # Beside labels, a later row of words may be someone's row, which must not vanish.
            paragraph += line > before + 1 and bool(self.sheet.named or not self.labels)
            if comment := is_comment(cells) and (cells[0] != "#" or len(cells) > self.width):
                # numpy writes its header as a comment, but "# of cars" is a name.
                cells = [re.sub("^# (?!of )", "", cells[0]), *cells[1:]][cells[0] == "#" :]
            above = self._over_numbers([""] * (len(cells) == self.width - 1 in self.filled) + cells)
            words = [cell for cell in above if is_word(cell) and not RULE.fullmatch(cell)]
            fits = len(cells) >= self.width - 1 and not "".join(cells[self.width :]).strip()
            fills = 2 * (sum(map(bool, cells[1:])) + 1) > len(self.filled)
            if 2 * len(words) > len(above) and fills and (fits or not comment):
                prose = ", " in "".join(typed[line - 1 : line])
                rank = fits, not comment, len(set(words)), paragraph, not prose, line * comment
                ranked.append((rank, (line, cells)))
        return max(ranked, key=lambda pair: pair[0])[1] if ranked else None

    @np.errstate(all="ignore")
    def _may_be_names(self, line: int, cells: list[str], under: Row | None) -> bool:
        """Whether the first row of numbers is years, a count or a scale, and the rest are not."""
        rows = [cells, *(row for at, row in self.full if at > line)]
        above, corner = self._over_numbers(cells), not cells[0].strip()
        if not under and (any(map(is_word, above)) or (corner and all(cells[1:]) and rows[-1][0])):
            return True
        if len(self.numeric) < 2 or len(rows) < 2 or len(cells) != self.width:
            return False
        columns = (Column("", BETWEEN.join(row[j] for row in rows)) for j in self.numeric)
        numbers = np.transpose([column.values for column in columns])
        first, rest, steps = numbers[0], numbers[1:], np.diff(numbers[0])
        years = ((numbers % 1 == 0) & (numbers > 1800) & (numbers < 2100)).all(axis=1)
        if years[0] and years[1:].mean() < 0.5 and (not under or abs(steps).max() <= 10):
            return True
        if under and not len(titles := self._over_numbers(under[1])) > 1 == len(set(titles)):
            return False  # only one title that spans the columns may stand above other names
        low, high = np.fmin.reduce(rest), np.fmax.reduce(rest)
        far = len(rest) > 3 and (np.fmax(first - high, low - first) > 2 * (high - low)).mean() > 0.5
        even = len(first) > 2 and not np.ptp(steps) and np.ptp(np.diff(rest[0]))
        pandas = first[0] == 0 and first[1] == 1 and (rest**2 != rest).any()
        rounder = any(not (first % m).any() and (rest % m > 0).mean() > 0.6 for m in (1, 5))
        scale = 0 in self.labels and ((first % 0.5 == 0) | (abs(first) < 1)).all()
        scale = scale and (len(first) > 2 or first.tolist() == [1, 2] or not (first % 5).any())
        in_order = (steps > 0).all() or (len(first) > 2 and (steps < 0).all())
        return bool(far or (in_order and (even or pandas or scale or (rounder and len(rest) > 2))))

    def _fit(self, line: int, cells: list[str]) -> list[str]:
        """One name for each column."""
        while len(cells) > self.width and not cells[-1].strip():
            cells = cells[:-1]
        if len(cells) > max(self.filled, default=0):
            return cells
        first = self.columns[0]
        rising = set(first.text) <= set("0123456789\0") and (np.diff(first.values) > 0).all()
        distinct = not first.is_numeric and len(set(first.cells())) == len(self.full)
        if len(cells) == self.width - 1 and (rising or distinct):
            return ["", *cells]  # R gives its row names no name
        message = f"the header has {len(cells)} names but the rows have {self.width} cells"
        raise self.sheet.error(line, f"{message}; give each column a name")
