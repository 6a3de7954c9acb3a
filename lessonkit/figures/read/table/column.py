"""One column of a table: whether it holds numbers, how they are spelt, and their values."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from lessonkit.figures.read.table.cells import MINUS, is_gap, is_number, is_word, spelling

# A column is kept as one string, a tenth of the memory of a list of cells. No text file holds this.
BETWEEN = "\0"
NINES = bytes.maketrans(b"0123456789", b"9" * 10)
# No thousands begin with 0, so 0,125 gets the shape of 9999,125, which is a decimal for certain.
LEADING_ZERO = rb"0%s(?=\d\d\d(?!\d))(?<![\d.,]0.)"
NOT_IN_A_FLOAT = bytes(set(range(256)) - set(b"0123456789eE+-.,(\0"))
TO_FLOAT = {".": (bytes.maketrans(b"(", b"-"), b","), ",": (bytes.maketrans(b"(,", b"-."), b".")}
WITH_UNIT = re.compile(r"\s*[-+]?9+ ?([^\d\s]{1,8})\s*")

Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]


class Column:
    """Cells are judged by their shape, such as 9,999.99: a million cells have only a few."""

    def __init__(self, name: str, text: str) -> None:
        self.name, self.text = name, text
        self.counts = Counter(self._shapes())
        # For each shape of number, the decimal marks that it can be read with.
        self.marks = {s: marks for s in self.counts if "9" in s and (marks := spelling(s)[0])}
        self.proven = Counter[str]()
        for shape, marks in self.marks.items():
            if len(marks) == 1:
                self.proven[marks] += self.counts[shape]
        self.doubtful = {s for s, both in self.marks.items() if both == ".," and set(both) & set(s)}
        self.mark: str | None = max(".,", key=self.proven.__getitem__)  # None when in doubt

    def cells(self) -> list[str]:
        return self.text.split(BETWEEN)

    def _shapes(self) -> list[str]:
        text = self.text.encode()
        for mark in filter(text.__contains__, (b".", b",")):
            text = re.sub(LEADING_ZERO % re.escape(mark), b"9999" + mark, text, count=1)
        return text.translate(NINES).decode().split(BETWEEN)

    @cached_property
    def is_numeric(self) -> bool:
        """Whether half of its cells, or most of its different cells, were meant as numbers."""
        filled = {shape: count for shape, count in self.counts.items() if not is_gap(shape)}
        words = [shape for shape in filled if is_word(shape)]
        units = {shape: found[1] for shape in words if (found := WITH_UNIT.fullmatch(shape))}
        # 3 kg is a number beside 4 kg or 0.5 g; 1A and 1B are codes.
        if len(set(units.values())) == 1 or len(words) + len(self.marks) < len(filled):
            words = [shape for shape in words if shape not in units]
        if 2 * sum(filled[shape] for shape in words) < sum(filled.values()) + bool(self.marks):
            return True
        different = set(self.cells()) if self.marks else set()
        return 2 * sum(map(is_number, different)) > len(different)

    @cached_property
    def values(self) -> Floats:
        """NaN for each cell that is not a number with the column's decimal mark."""
        mark = self.mark or "."
        text = self.text.replace("EUR", "")  # its E is no exponent
        for minus in MINUS:
            text = text.replace(minus, "-")
        table, thousands = TO_FLOAT[mark]
        digits = text.encode().translate(table, NOT_IN_A_FLOAT + thousands).decode()
        good = {shape for shape, marks in self.marks.items() if mark in marks}
        if len(good) < len(self.counts):
            pairs = zip(digits.split(BETWEEN), self._shapes(), strict=True)
            digits = BETWEEN.join(cell if shape in good else "nan" for cell, shape in pairs)
        return np.loadtxt([digits.replace(BETWEEN, " ")], ndmin=1)

    def problems(self) -> Iterator[tuple[int, str, str]]:
        """Each bad cell's row and text, and the rest of a sentence about it."""
        advice = "mend it, write NA for a gap, or leave it out with 'columns' or 'lines'"
        not_finite = f"is not a finite number; {advice}"
        wrong = {s: not_finite for s in self.counts if s not in self.marks and not is_gap(s)}
        units = Counter[str]()
        for shape in self.marks:
            units[spelling(shape)[1]] += self.counts[shape]
        if "%" not in units:  # a bare amount among dollars is fine; 0.5 among percentages is not
            del units[""]
        for shape, marks in self.marks.items():
            if self.mark and self.mark not in marks:
                word = "comma" if self.mark == "," else "point"
                wrong[shape] = f"is not written with a decimal {word}; mend it, or set 'decimal'"
            elif (unit := spelling(shape)[1]) in units and unit != units.most_common(1)[0][0]:
                wrong[shape] = "is not in the same unit as the rest; write them all alike"
        doubtful = set() if self.mark else self.doubtful
        if wrong or doubtful or np.isinf(self.values).any():
            for row, (cell, shape) in enumerate(zip(self.cells(), self._shapes(), strict=True)):
                if shape in doubtful:
                    doubtful = set()  # one message for the column
                    advice = 'give the figure decimal: "." or decimal: ","'
                    yield row, cell, f"could have a decimal mark or a thousands separator; {advice}"
                elif shape in wrong or abs(self.values[row]) == np.inf:
                    yield row, cell, wrong.get(shape, not_finite)


def to_columns(rows: Iterable[list[str]], names: list[str]) -> list[Column]:
    parts: list[list[str]] = [[] for _ in names]
    rows = iter(rows)
    while batch := list(islice(rows, 80)):  # so that few cells are in memory at once
        for part, cells in zip(parts, zip(*batch, strict=True), strict=True):
            part.append(BETWEEN.join(cells))
    return [Column(name, BETWEEN.join(parts.pop(0))) for name in names]


def decimal_mark(column: Column, numeric: list[Column], delimiter: str) -> str | None:
    """What a column's own cells show, or else the other columns'. None when it is in doubt."""
    doubtful = set("".join(column.doubtful)) & {".", ","}
    if len(doubtful) == 2:  # 1,234 among 1.234s is as likely a slip
        return None
    if column.proven or not doubtful:
        return column.mark
    proven = {mark for other in numeric for mark in other.proven}
    if proven == {"."} or (proven == {","} and (delimiter != "," or "," in doubtful)):
        return proven.pop()
    if delimiter == ";" or any("," in other.text for other in numeric):
        return None
    # 12.500 beside 987: a program that wrote three decimals would have written 987.000.
    bare = len(column.doubtful) < len(column.marks)
    if delimiter == ",":
        return None if bare and re.search(r"\.\d\d0", column.text) else "."
    return None if bare or any("999" in other.counts for other in numeric) else "."
