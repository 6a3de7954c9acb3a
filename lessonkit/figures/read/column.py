"""One column of a table: whether it holds numbers, how they are spelt, and their values."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from lessonkit.figures.read.cells import MINUS, is_gap, spelling
from lessonkit.figures.read.grid import BETWEEN

NINES = bytes.maketrans(b"0123456789", b"9" * 10)
NOT_IN_A_FLOAT = bytes(set(range(256)) - set(b"0123456789eE+-.,(\0"))
TO_FLOAT = {".": (bytes.maketrans(b"(", b"-"), b","), ",": (bytes.maketrans(b"(,", b"-."), b".")}
# Shapes that were meant as numbers, though they are not: 9 kg, <9.9, Rs 9.99, 9.9 ± 9.9.
WHOLE_MEASURE = re.compile(r"[<>≤≥~≈=']?\s*\"?[-+]?9++(?:[.,]9++)*+\s*([^\d\s]{0,8})")
MEASURE = re.compile(r"([<>≤≥~≈]\s*|\D{1,3} )?[-+]?9++[.,]9++([^.,/:-].*)?|[-+]?inf", re.IGNORECASE)
DATE = re.compile(r"9+\.9+\.9")  # or a version


class Column:
    """Cells are judged by their shape, such as 9,999.99: a million cells have only a few."""

    def __init__(self, name: str, text: str) -> None:
        self.name = name
        self.text = text

    def cells(self) -> list[str]:
        return self.text.split(BETWEEN)

    def _shapes(self) -> list[str]:
        return self.text.encode().translate(NINES).decode().split(BETWEEN)

    @cached_property
    def _counts(self) -> Counter[str]:
        return Counter(self._shapes())

    @cached_property
    def _numbers(self) -> dict[str, tuple[str, str]]:
        found = ((shape, spelling(shape)) for shape in self._counts if "9" in shape)
        return {shape: spelt for shape, spelt in found if spelt.marks}

    @cached_property
    def _words(self) -> list[str]:
        return [shape for shape in self._counts if not (shape in self._numbers or is_gap(shape))]

    @cached_property
    def is_numeric(self) -> bool:
        """Whether it was meant to hold numbers, so that text in it is a mistake."""
        numbers = sum(self._counts[shape] for shape in self._numbers)
        words = sum(self._counts[shape] for shape in self._words)
        if numbers >= words:
            return numbers > 0
        if 2 * (numbers + self._measures()) > numbers + words:
            return True
        # Many different numbers beside a few words, such as "not measured".
        return numbers > len(self._words) and len(set(self.cells())) > 2 * self._distinct_words()

    def _measures(self) -> int:
        """How many cells are numbers with something attached. 9A, 9B and 9C are only codes."""
        decimals, wholes = 0, Counter[str]()
        for shape in self._words:
            if "9" not in shape and len(shape) > 5:
                continue
            if MEASURE.fullmatch(shape.strip()):
                decimals += self._counts[shape]
            elif (match := WHOLE_MEASURE.fullmatch(shape.strip())) and not DATE.match(shape):
                wholes[match[1]] += self._counts[shape]
        return decimals + (wholes.total() if len(wholes) == 1 or decimals else 0)

    def _distinct_words(self) -> int:
        pairs = zip(self.cells(), self._shapes(), strict=True)
        return len({cell for cell, shape in pairs if shape not in self._numbers})

    @cached_property
    def votes(self) -> Counter[str]:
        """For each decimal mark, the cells that are numbers with that mark alone."""
        votes = Counter[str]()
        for shape, (marks, _) in self._numbers.items():
            if len(marks) == 1:
                votes[marks] += self._counts[shape]
        if not votes:
            votes.update(mark for mark in self.doubtful_marks if _after_zero(mark, self.text))
        return votes

    def _either(self) -> set[str]:
        """The shapes that the two decimal marks read differently."""
        both = (shape for shape, (marks, _) in self._numbers.items() if len(marks) == 2)
        return {shape for shape in both if "." in shape or "," in shape}

    @cached_property
    def doubtful_marks(self) -> set[str]:
        """The marks in cells like 1,234 and 1.234."""
        return set("".join(self._either())) & {".", ","}

    def ambiguous(self) -> tuple[int, str] | None:
        """The first cell like 1,234, or else like 1.234, as its row and text."""
        shapes = self._either()
        return next(self._find({shape for shape in shapes if "," in shape} or shapes), None)

    def misspelt(self, mark: str) -> Iterator[tuple[int, str]]:
        """The cells that are neither gaps nor numbers with this decimal mark."""
        other = (shape for shape, (marks, _) in self._numbers.items() if mark not in marks)
        yield from self._find({*self._words, *other})
        for other_mark in self.doubtful_marks - {mark}:
            doubtful = self._find(self._either())
            yield from ((row, cell) for row, cell in doubtful if _after_zero(other_mark, cell))

    def in_other_units(self) -> Iterator[tuple[int, str]]:
        """Euros among dollars, or 0.5 among percentages. A bare amount among dollars is fine."""
        units = Counter[str]()
        for shape, (_, unit) in self._numbers.items():
            units[unit] += self._counts[shape]
        if "%" not in units:
            del units[""]
        odd = [unit for unit, _ in units.most_common()[1:]]
        return self._find({shape for shape, (_, unit) in self._numbers.items() if unit in odd})

    def _find(self, shapes: set[str]) -> Iterator[tuple[int, str]]:
        if shapes:
            pairs = enumerate(zip(self.cells(), self._shapes(), strict=True))
            yield from ((row, cell) for row, (cell, shape) in pairs if shape in shapes)

    def values(self, mark: str) -> NDArray[np.float64]:
        """NaN for each cell that is not a number with this decimal mark."""
        text = self.text.replace("EUR", "")  # its E is no exponent
        for minus in MINUS:
            text = text.replace(minus, "-")
        table, thousands = TO_FLOAT[mark]
        cells = text.encode().translate(table, NOT_IN_A_FLOAT + thousands).split(b"\0")
        good = {shape for shape, (marks, _) in self._numbers.items() if mark in marks}
        if len(good) < len(self._counts):
            pairs = zip(cells, self._shapes(), strict=True)
            cells = [cell if shape in good else b"nan" for cell, shape in pairs]
        return np.fromiter(map(float, cells), np.float64, len(cells))


def _after_zero(mark: str, text: str) -> bool:
    """No thousands begin with 0, as in 0,125; a shape does not show that."""
    return bool(re.search(rf"0(?<![0-9.,]0)[{mark}]", text))
