"""A chart's axes, ticks, legend and margins.

Margins are counted in characters: the browser sets the text in a font of its own, and
matplotlib's layout engines would draw the whole chart an extra time.
"""

import math
import textwrap
from collections.abc import Sequence
from typing import NamedTuple

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, MaxNLocator, NullLocator

from lessonkit.compute.draw.theme import CHARACTER_WIDTH, LINE_HEIGHT, apply_theme

WIDTH = 320  # fits a phone at its own size
DPI = 72  # a point is a pixel
SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")

apply_theme()


class Plane(NamedTuple):
    centre: tuple[float, float]
    reach: tuple[float, float]


def make_axes(x: str, y: str, log: bool, percent: bool, ranks: bool) -> Axes:
    figure = Figure(dpi=DPI)
    FigureCanvasSVG(figure)
    axes = figure.add_subplot(xlabel=textwrap.fill(x, 34), ylabel=textwrap.fill(y, 28))
    steps = [1, 2, 5, 10]
    axes.xaxis.set_major_locator(MaxNLocator(7, steps=steps, integer=ranks, min_n_ticks=2 - ranks))
    axes.yaxis.set_major_locator(MaxNLocator(6, steps=steps))
    axes.xaxis.set_major_formatter(lambda value, _: tick(value))
    if log:
        axes.set_yscale("log", nonpositive="mask")
        axes.yaxis.set_major_locator(LogLocator(numticks=7))
        axes.yaxis.set_minor_locator(NullLocator())
    axes.yaxis.set_major_formatter(lambda y, _: f"{tick(100 * y)}%" if percent else tick(y))
    return axes


def tick(value: float) -> str:
    """Plain text, where matplotlib would load its formula parser."""
    if value == 0 or 1e-3 <= abs(value) < 1e5:
        return f"{value:z,.8g}".replace("-", "−")
    digits, _, power = f"{value:.6e}".partition("e")
    factor = f"{float(digits):g}·".replace("-", "−") if float(digits) != 1 else ""
    return f"{factor}10{str(int(power)).translate(SUPERSCRIPTS)}"


def add_legend(axes: Axes, marks: Sequence[Artist]) -> int:
    """Returns its height."""
    names = [textwrap.fill(str(mark.get_label()), 32) for mark in marks]
    entry = max(map(len, names)) * CHARACTER_WIDTH + 36
    columns = max(1, min(len(names), int(WIDTH // entry)))
    axes.figure.legend(marks, names, loc="lower center", ncols=columns, borderpad=0)
    lines = sum(name.count("\n") + 1 for name in names)
    return round(math.ceil(lines / columns) * LINE_HEIGHT) + 6


def fit_margins(axes: Axes, size: tuple[int, int], footer: int, plane: Plane | None) -> None:
    width, height = size
    figure = axes.get_figure(root=True)
    assert figure
    figure.set_size_inches(width / DPI, height / DPI)
    axes.autoscale_view()
    if len(figure.axes) > 1:  # an author's colour bar or second axis
        figure.tight_layout(pad=0.4, rect=(0, footer / height, 1, 1))
        return
    top = 10 + (LINE_HEIGHT + 4 if axes.get_title() else 0)
    bottom = footer + 27 + LINE_HEIGHT * len(axes.get_xlabel().splitlines())
    right = 14
    if plane:
        fit_plane(axes, plane, width - 60 - right, height - top - bottom)
    if axes.get_yscale() == "log":
        fit_log_ticks(axes)
    labels = 14 + LINE_HEIGHT * len(axes.get_ylabel().splitlines())
    left = labels + CHARACTER_WIDTH * longest_tick(axes, "y")
    if plane:
        fit_plane(axes, plane, width - left - right, height - top - bottom)
    if (characters := longest_tick(axes, "x")) > 4 and isinstance(
        locator := axes.xaxis.get_major_locator(), MaxNLocator
    ):
        locator.set_params(nbins=max(2, int((width - left) / CHARACTER_WIDTH / (characters + 2))))
        right += 2 * characters * (not plane)
    figure.subplots_adjust(left / width, bottom / height, 1 - right / width, 1 - top / height)
    # Placed by hand, the labels need no measuring of the ticks.
    axes.xaxis.set_label_coords(
        (left + width - right) / 2 / width, (bottom - 25) / height, figure.transFigure
    )
    axes.yaxis.set_label_coords(
        (labels - 14) / width, (bottom + height - top) / 2 / height, figure.transFigure
    )


def longest_tick(axes: Axes, name: str) -> int:
    axis = axes.xaxis if name == "x" else axes.yaxis
    low, high = sorted(axis.get_view_interval())
    shown = [value for value in axis.get_majorticklocs() if low <= value <= high]
    return max(map(len, axis.get_major_formatter().format_ticks(shown)), default=0)


def fit_plane(axes: Axes, plane: Plane, width: float, height: float) -> None:
    (x, y), unit = plane.centre, max(plane.reach[0] / width, plane.reach[1] / height)
    axes.set(xlim=(x - unit * width, x + unit * width), ylim=(y - unit * height, y + unit * height))


def fit_log_ticks(axes: Axes) -> None:
    """A short range has too few powers of ten to read a value from."""
    low, high = axes.get_ylim()
    if isinstance(locator := axes.yaxis.get_major_locator(), LogLocator) and high < 200 * low:
        locator.set_params(subs=(1, 2, 5) if high < 50 * low else (1, 3))
