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
# Of the scores and the loadings. So wide, the two fill the page and have the same size of text.
PAIR_WIDTH, PAIR_HEIGHT, LEGEND_HEIGHT = 378, 290, 24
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
        self.groups = {name: rows[chosen] for name, rows in split(table).items()}
        places = name_places(self.whole, self.groups, reach.max()) if table.groups else {}
        has_legend = bool(table.groups) and not places
        width, height = 320, 270
        if len(table.columns) > 2:
            width, height = PAIR_WIDTH, PAIR_HEIGHT - LEGEND_HEIGHT * has_legend
        self.chart = Chart(title, x, y, reach=(reach[0], reach[1]), width=width, height=height)
        end = 3 * reach.max() * self.basis[0]
        self.chart.segments(-end, end, FIRST, lw=0.8)
        self.chart.arrow(self.arrows[0], FIRST)  # under the points, which fall onto it
        self.name_axis(0, FIRST)
        first, second = np.hypot(*self.arrows.T)
        self.has_second = second > 0.05 * first  # or its arrow would be all head
        if self.has_second:
            self.name_axis(1, SECOND)
        for index, (name, (across, up)) in enumerate(places.items()):
            color, shift = self.style(index)["color"], (0, 12 if up > 0 else -12)
            self.chart.label(across, up, name, color, shift, ha="center", weight="bold")
        if has_legend:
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
            size = 4.5 if len(shown) > 60 else 7
            if MARKERS[index] in "^v<>":
                size *= 1.35  # a triangle has half the ink of a square
            self.chart.dots(*shown[rows].T, **self.style(index), ms=size, alpha=0.85)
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

    def point_at(self, scores: Array, name: str) -> None:
        """With a line from its name. A ring would look like a handle."""
        x, y = scores @ self.basis
        self.chart.dots(x, y, INK, marker="*", ms=16, mfc="none", mew=1.2, zorder=6)
        line = {"arrowstyle": "-", "color": INK, "lw": 0.8, "shrinkA": 1, "shrinkB": 5}
        self.chart.axes.annotate(
            name, (x, y), (-26, -36), textcoords="offset points", ha="center", arrowprops=line
        )


def name_places(
    points: Array, groups: dict[str, NDArray[np.bool_]], reach: float
) -> dict[str, tuple[float, float]]:
    """A place above or below each group, or none at all if the groups or their names would mix."""
    clouds = [points[rows] for rows in groups.values()]
    if len(clouds) > len(GROUPS) or min(map(len, clouds)) == 0 or max(map(len, groups)) > 12:
        return {}
    centres = np.array([np.median(cloud, axis=0) for cloud in clouds])
    places: dict[str, tuple[float, float]] = {}
    for index, (name, cloud) in enumerate(zip(groups, clouds, strict=True)):
        nearest = np.linalg.norm(cloud[:, None] - centres, axis=2).argmin(axis=1)
        x, y = centres[index, 0], cloud[:, 1].max() if centres[index, 1] > 0 else cloud[:, 1].min()
        crowded = any(
            abs(x - other_x) < 0.6 * reach and abs(y - other_y) < 0.15 * reach
            for other_x, other_y in places.values()
        )
        if crowded or np.mean(nearest == index) < 0.7:
            return {}
        places[name] = x, y
    return places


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
    chart = Chart(
        title, width=PAIR_WIDTH, height=max(PAIR_HEIGHT, 30 + 52 * len(shown)), axes=False
    )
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
