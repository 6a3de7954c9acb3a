"""One column of a table: whether it holds numbers, how they are spelt, and their values."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from lessonkit.figures.read.table.cells import MINUS, is_gap, is_number, is_word, spelling

# A column is kept as one string, a tenth of the memory of a list of cells. No text file holds this.
BETWEEN = "\0"
NINES = bytes.maketrans(b"0123456789", b"9" * 10)
# No thousands begin with 0, so 0,125 gets the shape of 9999,125, which is a decimal for certain.
LEADING_ZERO = rb"0(?=[%s]\d\d\d(?!\d))(?<![\d.,]0)"
NOT_IN_A_FLOAT = bytes(set(range(256)) - set(b"0123456789eE+-.,(\0"))
TO_FLOAT = {".": (bytes.maketrans(b"(", b"-"), b","), ",": (bytes.maketrans(b"(,", b"-."), b".")}
WITH_UNIT = re.compile(r"\s*[-+]?9+ ?([^\d\s]{1,8})\s*")
DECIMAL_CHOICES = 'decimal: "." or decimal: ","'


class Column:
    """Cells are judged by their shape, such as 9,999.99: a million cells have only a few."""

    def __init__(self, name: str, text: str) -> None:
        self.name, self.text = name, text
        self.counts = Counter(self._shapes())
        spelt = ((shape, spelling(shape)) for shape in self.counts if "9" in shape)
        self.numbers = {shape: (marks, unit) for shape, (marks, unit) in spelt if marks}
        # The decimal marks that cells prove, and the shapes that the two marks read differently.
        self.proven, self.doubtful = Counter[str](), set[str]()
        for shape, (marks, _) in self.numbers.items():
            if len(marks) == 1:
                self.proven[marks] += self.counts[shape]
            elif "." in shape or "," in shape:
                self.doubtful.add(shape)
        self.is_numeric = self._is_numeric()
        self.mark: str | None = max(".,", key=self.proven.__getitem__)  # None when in doubt

    def cells(self) -> list[str]:
        return self.text.split(BETWEEN)

    def _shapes(self) -> list[str]:
        text = self.text.encode()
        for mark in filter(text.__contains__, (b".", b",")):
            text = re.sub(LEADING_ZERO % mark, b"9999", text, count=1)
        return text.translate(NINES).decode().split(BETWEEN)

    def _is_numeric(self) -> bool:
        """Whether it was meant to hold numbers, so that text in it is a mistake."""
        filled = [shape for shape in self.counts if not is_gap(shape)]
        words = [s for s in filled if (is_word(s) if "9" in s or len(s) < 10 else True)]
        with_unit = {shape: found[1] for shape in words if (found := WITH_UNIT.fullmatch(shape))}
        # 3 kg is a number beside 4 kg or 0.5 g; 1A and 1B are codes.
        if len(set(with_unit.values())) == 1 or len(words) + len(self.numbers) < len(filled):
            words = [shape for shape in words if shape not in with_unit]
        cells, text = (sum(self.counts[shape] for shape in some) for some in (filled, words))
        if 2 * text < cells + bool(self.numbers):
            return True
        # Many different numbers beside a few words, such as "not measured".
        distinct = set(self.cells()) if self.numbers else set()
        return 2 * sum(map(is_number, distinct)) > len(distinct)

    @cached_property
    def values(self) -> NDArray[np.float64]:
        """NaN for each cell that is not a number with the column's decimal mark."""
        mark = self.mark or "."
        text = self.text.replace("EUR", "")  # its E is no exponent
        for minus in MINUS:
            text = text.replace(minus, "-")
        table, thousands = TO_FLOAT[mark]
        cells = text.encode().translate(table, NOT_IN_A_FLOAT + thousands).split(b"\0")
        good = {shape for shape, (marks, _) in self.numbers.items() if mark in marks}
        if len(good) < len(self.counts):
            pairs = zip(cells, self._shapes(), strict=True)
            cells = [cell if shape in good else b"nan" for cell, shape in pairs]
        return np.fromiter(map(float, cells), np.float64, len(cells))

    def problems(self) -> Iterator[tuple[int, str, str]]:
        """Each bad cell's row and text, and the rest of a sentence about it."""
        advice = "mend it, write NA for a gap, or leave it out with 'columns' or 'lines'"
        not_finite = f"is not a finite number; {advice}"
        wrong = {s: not_finite for s in self.counts if s not in self.numbers and not is_gap(s)}
        units = Counter[str]()
        for shape, (_, unit) in self.numbers.items():
            units[unit] += self.counts[shape]
        if "%" not in units:  # a bare amount among dollars is fine; 0.5 among percentages is not
            del units[""]
        for shape, (marks, unit) in self.numbers.items():
            if self.mark and self.mark not in marks:
                word = "comma" if self.mark == "," else "point"
                wrong[shape] = f"is not written with a decimal {word}; mend it, or set 'decimal'"
            elif unit in units and unit != units.most_common(1)[0][0]:
                wrong[shape] = "is not in the same unit as the rest; write them all alike"
        doubtful = set() if self.mark else {s for s in self.doubtful if "," in s} or self.doubtful
        if wrong or doubtful or np.isinf(self.values).any():
            for row, (cell, shape) in enumerate(zip(self.cells(), self._shapes(), strict=True)):
                if shape in doubtful:
                    doubtful = set()  # one message for the column
                    advice = f"give the figure {DECIMAL_CHOICES}"
                    yield row, cell, f"could have a decimal mark or a thousands separator; {advice}"
                elif shape in wrong or abs(self.values[row]) == np.inf:
                    yield row, cell, wrong.get(shape, not_finite)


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
    bare = len(column.doubtful) < len(column.numbers)
    if delimiter == ",":
        return None if bare and re.search(r"\.\d\d0", column.text) else "."
    return None if bare or any("999" in other.counts for other in numeric) else "."
