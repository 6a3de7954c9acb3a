"""Place a figure's panels on a grid: the main one, some beside it, and the rest in rows below."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

COLUMNS = 240  # of the grid in figure.css
GAP = 16
TITLE = 44  # the height that each further row loses to its title and its gaps


class Size(NamedTuple):
    shape: float  # width over height
    best: float  # width, in CSS pixels
    most: float
    is_chart: bool = False


class Cell(NamedTuple):
    row: int
    rows: int
    left: float
    width: float


class Arrangement(NamedTuple):
    cells: list[Cell]  # one for each panel
    width: float
    heights: list[float]  # of each row

    def scale_within(self, height: float) -> float:
        """How far all must shrink to fit this height. Their titles do not shrink."""
        return min(1, max(TITLE, height - TITLE * len(self.heights)) / sum(self.heights))

    def main_within(self, height: float) -> float:
        return self.cells[0].width * self.scale_within(height)

    def areas(self, skipped: int) -> list[str]:
        """For CSS's grid-area. So many rows are left free under the main panel."""
        found = []
        for cell in self.cells:
            row = 1 + cell.row + (skipped if cell.row >= self.cells[0].rows else 0)
            left = round(COLUMNS * cell.left / self.width)
            span = int(COLUMNS * cell.width / self.width + 1e-6)  # equal panels stay equal
            found.append(f"{row}/{left + 2}/span {cell.rows}/span {max(1, span)}")
        return found


def for_page(sizes: Sequence[Size], width: float, height: float) -> Arrangement:
    """Only the main panel and those beside it must fit the height."""

    def cost(plan: Arrangement) -> float:
        below = sum(plan.heights[plan.cells[0].rows :])
        # Of plans that fit equally well, the one with the fewest rows is the easiest to read.
        return misfit(plan, sizes, 1) + 1.5 * below / height + 0.01 * len(plan.heights)

    return min(candidates(sizes, width, height), key=cost)


def for_screen(sizes: Sequence[Size], width: float, height: float) -> Arrangement:
    """Every panel must fit the height, and larger is better."""
    sizes = [size._replace(best=2 * size.best, most=4 * size.most) for size in sizes]
    return min(
        candidates(sizes, width, height),
        key=lambda plan: misfit(plan, sizes, plan.scale_within(height)),
    )


def misfit(plan: Arrangement, sizes: Sequence[Size], scale: float) -> float:
    """How much smaller than their best the panels are. The main one counts double."""
    short = [
        min(0, math.log(scale * cell.width / size.best)) ** 2
        for cell, size in zip(plan.cells, sizes, strict=True)
    ]
    return 4 * (sum(short) + short[0])


def candidates(sizes: Sequence[Size], width: float, height: float) -> Iterator[Arrangement]:
    main, *others = sizes
    for count in range(min(4, len(others)) + 1):
        for beside in splits(others[:count]):
            yield arrange(main, beside, wrapped(others[count:], width), width, height)


def splits(sizes: list[Size]) -> Iterator[list[list[Size]]]:
    """Every way to break them into rows."""
    if not sizes:
        yield []
    for count in range(1, len(sizes) + 1):
        for rest in splits(sizes[count:]):
            yield [sizes[:count], *rest]


def wrapped(sizes: list[Size], width: float) -> list[list[Size]]:
    rows: list[list[Size]] = []
    for size in sizes:
        if not rows or 0.85 * sum(s.best for s in (*rows[-1], size)) > width:
            rows.append([])
        rows[-1].append(size)
    return rows


def at_one_scale(charts: list[Size], width: float, height: float) -> list[float]:
    """The widths at which a row of charts has one size of text."""
    scale = min(
        (width - GAP * len(charts)) / sum(size.best for size in charts),
        *(min(size.most, size.shape * height) / size.best for size in charts),
    )
    return [scale * size.best + GAP for size in charts]


def arrange(
    main: Size, beside: list[list[Size]], below: list[list[Size]], width: float, height: float
) -> Arrangement:
    side = 0.0
    if beside:  # as wide as makes its rows, together, as tall as the main panel
        shape = 1 / sum(1 / sum(size.shape for size in row) for row in beside)
        lost = TITLE * (len(beside) - 1)
        side = shape * max(TITLE, min(height, (width + shape * lost) / (main.shape + shape)) - lost)
        side = min(side, 0.8 * width)
        side = min(side, max(sum(size.most + GAP for size in row) for row in beside))
    first = min(main.most + GAP, main.shape * height, width - side)
    shares = [[size.shape for size in row] for row in beside]  # which gives them one height
    if len(beside) == 1 and all(size.is_chart for size in (main, *beside[0])):
        first, *shares[0] = at_one_scale([main, *beside[0]], width, height)
        side = sum(shares[0])
    lengths = [min(width, sum(size.best + GAP for size in row)) for row in below]
    whole = max([first + side, *lengths])
    left = (whole - first - side) / 2
    cells = [Cell(0, len(beside) or 1, left, first)]
    heights: list[float] = []

    def add_row(row: list[Size], left: float, length: float, weights: list[float]) -> None:
        widths = [length * weight / sum(weights) for weight in weights]
        cells.extend(Cell(len(heights), 1, left + sum(widths[:i]), w) for i, w in enumerate(widths))
        heights.append(max(w / size.shape for w, size in zip(widths, row, strict=True)))

    for row, weights in zip(beside, shares, strict=True):
        add_row(row, left + first, side, weights)
    stretch = max(1, first / main.shape / sum(heights)) if beside else 1
    heights[:] = [stretch * each for each in heights] or [first / main.shape]
    for row, length in zip(below, lengths, strict=True):
        add_row(row, (whole - length) / 2, length, [size.best for size in row])
    return Arrangement(cells, whole, heights)
