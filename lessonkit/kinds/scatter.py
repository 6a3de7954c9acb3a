"""The charts of the `pca` kind."""

import re

import numpy as np
from numpy.typing import NDArray

from lessonkit import limits
from lessonkit.api import (
    DROPPED,
    FIRST,
    INK,
    KEPT,
    MUTED,
    RULE,
    SECOND,
    Array,
    Chart,
    OptionError,
    linalg,
)
from lessonkit.figures.formats import percent
from lessonkit.figures.linalg import PCA
from lessonkit.figures.read.table import Table

SAMPLE = 1_000
ARROWS = 8
TURNS = (0, 35, -35, 75, -75, 110, -110)  # degrees
# Shape tells groups apart too, for a reader who cannot rely on colour.
COLOURS = (KEPT, DROPPED, INK, SECOND, FIRST)
MARKERS = ("o", "^", "s", "D", "v", "P", "X", "*", "<", ">", "p", "h")


class Scatter:
    """Two columns are shown as they are; more, by their scores on the first two components."""

    def __init__(self, points: Array, axes: PCA, table: Table, standardized: bool) -> None:
        chosen = np.sort(np.random.default_rng(0).permutation(len(points))[:SAMPLE])
        self.scores = points[chosen] @ axes.components[:2].T
        if len(table.columns) == 2:
            self.basis, title = axes.components, "The cloud and its principal axes"
            suffix = "standardised" if standardized else "centred"
            x, y = (f"{name}, {suffix}" for name in table.columns)
        else:
            self.basis, title = np.eye(2), "Scores on the first two components"
            x, y = (f"PC{i + 1} ({percent(axes.shares[i])})" for i in (0, 1))
        # Two deviations long, so that the arrows reach the rim of the cloud.
        self.arrows = 2 * np.sqrt(axes.variances[:2, None]) * self.basis
        self.whole = self.scores @ self.basis
        extent = np.vstack([self.whole, np.outer(self.scores[:, 0], self.basis[0]), self.arrows])
        reach = 1.08 * np.abs(extent).max(axis=0)
        self.chart = Chart(title, x, y, reach=(reach[0], reach[1]), height=270)
        end = 3 * reach.max() * self.basis[0]
        self.chart.segments(-end, end, FIRST, lw=0.8)
        self.chart.arrow(self.arrows[0], FIRST)  # under the points, which fall onto it
        self.groups = {name: rows[chosen] for name, rows in split(table).items()}
        keys = [
            self.chart.line([], [], c, lw=2.5, label=f"{n} axis")
            for c, n in ((FIRST, "first"), (SECOND, "second"))
        ]
        named = [
            self.chart.dots([], [], **self.style(i), label=n) for i, n in enumerate(self.groups)
        ]
        self.chart.legend(named + keys if table.groups else keys)

    def style(self, group: int) -> dict[str, str]:
        return {"color": COLOURS[group % len(COLOURS)], "marker": MARKERS[group]}

    def draw(self, blend: float) -> None:
        shown = (self.scores * [1, blend]) @ self.basis
        if blend < 1 and len(shown) <= 400:
            self.chart.segments(self.whole, shown, MUTED, lw=0.6, alpha=0.4)
        for index, rows in enumerate(self.groups.values()):
            self.chart.dots(
                *shown[rows].T, **self.style(index), ms=4.5 if len(shown) > 60 else 7, alpha=0.6
            )
        first, second = np.hypot(*self.arrows.T)
        if second > 0.05 * first:  # or it would be all head
            self.chart.arrow(self.arrows[1], SECOND)


def split(table: Table) -> dict[str, NDArray[np.bool_]]:
    """The rows of each `color_by` group. A measurement with many values is cut into quarters."""
    if table.groups is None:
        return {"": np.ones(len(table.values), bool)}
    names = sorted(set(table.groups) - {""}, key=by_value)
    cells = np.array(table.groups, object)
    gaps = {"not given": cells == ""} if "" in table.groups else {}
    if len(names) + len(gaps) <= limits.GROUPS:
        return {name: cells == name for name in names} | gaps
    try:
        numbers = np.array([cell or "nan" for cell in table.groups], float)
    except ValueError:
        message = f"color_by has {len(names):,} values; use a column with at most {limits.GROUPS}"
        raise OptionError("color_by", message) from None
    quarter = np.searchsorted(np.nanquantile(numbers, [0.25, 0.5, 0.75]), numbers)
    parts = [(quarter == index) & ~np.isnan(numbers) for index in range(4)]
    return {f"{numbers[p].min():g} to {numbers[p].max():g}": p for p in parts if p.any()} | gaps


def by_value(name: str) -> tuple[float, str]:
    return float(name) if re.fullmatch(r"-?[0-9]*\.?[0-9]+", name) else np.inf, name


def strongest_columns(axes: PCA, count: int) -> NDArray[np.intp]:
    """Those with the most weight in the first two components, in the table's order."""
    return np.sort(np.argsort(-np.hypot(*axes.components[:2]), kind="stable")[:count])


def loadings_chart(axes: PCA, columns: list[str]) -> Chart:
    """Arrows are numbered and named underneath, since names at their tips would collide."""
    loadings = axes.components[:2].T
    longest = strongest_columns(axes, ARROWS)
    # Among many columns every weight is small, so the chart closes in.
    unit = min(1, 1.3 * np.hypot(*loadings.T).max())
    title = "Loadings" if len(columns) <= ARROWS else f"The {ARROWS} largest loadings"
    chart = Chart(
        title, "weight in PC1", "weight in PC2", reach=(1.2 * unit, 1.2 * unit), height=270
    )
    turn = np.linspace(0, 2 * np.pi, 90)
    chart.line(np.cos(turn), np.sin(turn), RULE, lw=1.2)
    keys = []
    taken = [part * loadings[column] for column in longest for part in np.linspace(0, 1, 15)]
    for number, column in enumerate(longest, 1):
        tip = loadings[column]
        length = np.hypot(*tip)
        angle = np.degrees(np.arctan2(tip[1], tip[0]))
        if length > 0.05 * unit:
            chart.arrow(tip, INK)
        # The nearest spot around the tip that is clear of the arrows and the other numbers.
        spots = (tip + r * unit * linalg.direction(angle + t) for r in (0.15, 0.28) for t in TURNS)
        clear = (s for s in spots if np.hypot(*(np.array(taken) - s).T).min() > 0.12 * unit)
        place = next(clear, tip + 0.15 * unit * linalg.direction(angle))
        taken.append(place)
        chart.label(place[0], place[1], str(number), ha="center")
        keys.append(chart.line([], [], ls="", label=f"{number}  {columns[column]}"))
    chart.legend(keys)
    return chart
