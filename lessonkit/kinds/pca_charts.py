"""The charts of the `pca` kind."""

import re

import numpy as np
from numpy.typing import NDArray

from lessonkit.api import (
    DROPPED,
    FIRST,
    GROUPS,
    INK,
    KEPT,
    PAPER,
    RULE,
    SECOND,
    Array,
    Chart,
    OptionError,
    Table,
    limits,
    linalg,
    number,
    percent,
)

SAMPLE = 1_000
AXES = ("v₁", "v₂")
BARS = 8  # the most columns that the chart of loadings names
# Shape tells groups apart too, for a reader who cannot rely on colour.
MARKERS = ("o", "^", "s", "D", "v", "P", "X", "*", "<", ">", "p", "h")


class Scatter:
    """Two columns are shown as they are; more, by their scores on the first two components."""

    def __init__(self, points: Array, axes: linalg.PCA, table: Table, standardized: bool) -> None:
        chosen = np.sort(np.random.default_rng(0).permutation(len(points))[:SAMPLE])
        self.scores = points[chosen] @ axes.components[:2].T
        if len(table.columns) == 2:
            self.basis, title = axes.components, "The cloud and its principal axes"
            suffix = "standardised" if standardized else "centred"
            x, y = (f"{name}, {suffix}" for name in table.columns)
        else:
            self.basis, title = np.eye(2), "Scores on the first two axes"
            x, y = (f"score on {AXES[i]} ({percent(axes.shares[i])})" for i in (0, 1))
        # Two deviations long, so that the arrows reach the rim of the cloud.
        self.arrows = 2 * np.sqrt(axes.variances[:2, None]) * self.basis
        self.whole = self.scores @ self.basis
        extent = np.vstack([self.whole, np.outer(self.scores[:, 0], self.basis[0]), self.arrows])
        reach = 1.08 * np.abs(extent).max(axis=0)
        self.chart = Chart(title, x, y, reach=(reach[0], reach[1]), height=270)
        end = 3 * reach.max() * self.basis[0]
        self.chart.segments(-end, end, FIRST, lw=0.8)
        self.chart.arrow(self.arrows[0], FIRST)  # under the points, which fall onto it
        self.name_axis(0, FIRST)
        first, second = np.hypot(*self.arrows.T)
        self.has_second = second > 0.05 * first  # or its arrow would be all head
        if self.has_second:
            self.name_axis(1, SECOND)
        self.groups = {name: rows[chosen] for name, rows in split(table).items()}
        if table.groups:
            keys = [
                self.chart.dots([], [], **self.style(i), label=n) for i, n in enumerate(self.groups)
            ]
            self.chart.legend(keys)

    def style(self, group: int) -> dict[str, str]:
        return {
            "color": GROUPS[group % len(GROUPS)] if len(self.groups) > 1 else KEPT,
            "marker": MARKERS[group],
        }

    def draw(self, blend: float) -> None:
        shown = (self.scores * [1, blend]) @ self.basis
        if blend < 1 and len(shown) <= 400:
            self.chart.segments(self.whole, shown, DROPPED, lw=0.6, alpha=0.4)
        for index, rows in enumerate(self.groups.values()):
            self.chart.dots(
                *shown[rows].T, **self.style(index), ms=4.5 if len(shown) > 60 else 7, alpha=0.6
            )
        if self.has_second:
            self.chart.arrow(self.arrows[1], SECOND)

    def name_axis(self, index: int, color: str) -> None:
        tip, (x, y) = self.arrows[index], self.basis[index]
        # The first name stands beside its line, and the second beyond its arrow.
        shift = (14 * x, 14 * y) if index else (18 * y, -18 * x)
        plate = {"color": PAPER, "alpha": 0.8, "lw": 0, "pad": 0}  # over the points
        self.chart.label(
            tip[0], tip[1], AXES[index], color, shift, ha="center", weight="bold", bbox=plate
        )

    def ring(self, scores: Array, name: str) -> None:
        x, y = scores @ self.basis
        self.chart.dots(x, y, INK, ms=12, mfc="none", mew=1.4, zorder=6)
        self.chart.label(x, y, name, INK, (0, -16), ha="center")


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


def strongest_columns(axes: linalg.PCA, count: int) -> NDArray[np.intp]:
    """Those with the most weight in the first two components, in the table's order."""
    return np.sort(np.argsort(-np.hypot(*axes.components[:2]), kind="stable")[:count])


def shortened(name: str) -> str:
    """The table under the chart has the whole name."""
    return name if len(name) <= 40 else f"{name[:24]}…{name[-15:]}"


def loadings_chart(axes: linalg.PCA, columns: list[str]) -> Chart:
    """Each column's name stands over its weights in the first two components."""
    shown = strongest_columns(axes, BARS)
    title = "Loadings" if len(columns) <= BARS else f"The {BARS} largest loadings"
    chart = Chart(title, height=30 + 52 * len(shown), axes=False)
    chart.axes.set(xlim=(-4, 4), ylim=(len(shown), -0.6))
    largest = np.abs(axes.components[:2, shown]).max()
    for row, column in enumerate(shown):
        chart.label(-4, row + 0.25, shortened(columns[column]))
        chart.segments((-4, row), (4, row), RULE)
    for index, (zero, color) in enumerate(((-2, FIRST), (2, SECOND))):
        chart.label(zero, -0.35, f"in {AXES[index]}", color, ha="center", weight="bold")
        for row, weight in enumerate(axes.components[index, shown]):
            end, top, bottom = zero + 1.8 * weight / largest, row + 0.52, row + 0.82
            chart.area([zero, end, end, zero], [top, top, bottom, bottom], color)
            chart.segments((zero, top - 0.06), (zero, bottom + 0.06))
            side, shift = ("right", -5) if weight >= 0 else ("left", 5)
            chart.label(zero, row + 0.68, number(weight), INK, (shift, 0), ha=side)
    return chart
