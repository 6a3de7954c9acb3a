"""A chart's axes, legend and margins.

The usual chart's margins are counted in characters: the browser sets the text in a font of its
own, and matplotlib's layout engine would draw the whole chart an extra time.
"""

import math
import textwrap
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, MaxNLocator

from lessonkit.figures.draw.theme import CHARACTER_WIDTH, LINE_HEIGHT, apply_theme
from lessonkit.figures.draw.ticks import ROUND_STEPS, simplify_ticks, tick_labels

WIDTH = 320  # fits a phone at its own size
DPI = 72  # a point is a pixel
TOP, RIGHT = 10, 14
X_TICKS, Y_TICKS = 7, 6

apply_theme()


class Plane(NamedTuple):
    centre: tuple[float, float]
    reach: tuple[float, float]


def make_axes(x: str, y: str) -> Axes:
    figure = Figure(dpi=DPI)
    FigureCanvasSVG(figure)
    return figure.add_subplot(xlabel=wrap(x, 34), ylabel=wrap(y, 28))


def all_axes(main: Axes) -> list[Axes]:
    """With an author's twins, colour bars and insets."""
    return [each for axes in main.figure.axes for each in (axes, *axes.child_axes)]  # type: ignore[misc]


def length(text: str) -> int:
    """Of its longest line, in characters. East Asian ones are twice as wide."""
    widths = (
        [1 + (unicodedata.east_asian_width(c) in "WF") for c in line] for line in text.split("\n")
    )
    return max(map(sum, widths))


def wrap(text: str, characters: int) -> str:
    return (
        textwrap.fill(text, characters * len(text) // length(text))
        if length(text) > characters
        else text
    )


def add_legend(axes: Axes, marks: Sequence[Artist]) -> int:
    """Returns its height."""
    if not marks:
        raise ValueError("no mark has a label yet; draw them with label= before the legend")
    names = [wrap(str(mark.get_label()), 32) for mark in marks]
    entry = max(map(length, names)) * CHARACTER_WIDTH + 36
    columns = max(1, min(len(names), int(WIDTH // entry)))
    axes.figure.legend(marks, names, loc="lower center", ncols=columns, borderpad=0)
    lines = sum(name.count("\n") + 1 for name in names)
    return round(math.ceil(lines / columns) * LINE_HEIGHT) + 6


def lay_out(
    axes: Axes, height: int, footer: int, plane: Plane | None, ranks: bool, percent: bool
) -> None:
    """`height` includes the `footer`, which is kept free for the legend."""
    figure = axes.get_figure(root=True)
    assert figure
    figure.set_size_inches(WIDTH / DPI, height / DPI)
    for each in all_axes(axes):
        each.autoscale_view()
        simplify_ticks(each.xaxis, X_TICKS, whole=ranks and each is axes)
        simplify_ticks(each.yaxis, Y_TICKS, percent=percent and each is axes)
    bottom = footer + 27 + LINE_HEIGHT * len(axes.get_xlabel().splitlines())
    if plane:
        fit_plane(axes, plane, WIDTH - 60 - RIGHT, height - TOP - bottom)
    label = LINE_HEIGHT * len(axes.get_ylabel().splitlines())
    left = label + 14 + CHARACTER_WIDTH * max(map(length, tick_labels(axes.yaxis)), default=0)
    if plane:
        fit_plane(axes, plane, WIDTH - left - RIGHT, height - TOP - bottom)
    widest = CHARACTER_WIDTH * max(map(length, tick_labels(axes.xaxis)), default=0)
    room = max(2, min(X_TICKS, int((WIDTH - left - RIGHT) / (widest + 14))))
    if isinstance(locator := axes.xaxis.get_major_locator(), MaxNLocator):
        locator.set_params(nbins=room, steps=ROUND_STEPS if room > 3 else [1, 2, 3, 4, 5, 10])
    elif isinstance(locator, LogLocator):
        locator.set_params(numticks=room + 1)

    if is_unusual(axes):
        figure.tight_layout(pad=0.4, rect=(0, footer / height, 1, 1))
        if plane:
            fit_plane(axes, plane, *axes.bbox.size)
        return
    right = RIGHT if plane else max(RIGHT, widest / 2)
    figure.subplots_adjust(left / WIDTH, bottom / height, 1 - right / WIDTH, 1 - TOP / height)
    # Placed by hand, the labels need no measuring of the ticks.
    middle = (left + WIDTH - right) / 2 / WIDTH, (bottom + height - TOP) / 2 / height
    axes.xaxis.set_label_coords(middle[0], (bottom - 25) / height, figure.transFigure)
    axes.yaxis.set_label_coords(label / WIDTH, middle[1], figure.transFigure)


def is_unusual(axes: Axes) -> bool:
    """Whether the author has added something that must be measured."""
    return bool(
        len(axes.figure.axes) > 1
        or axes.get_title()
        or axes.xaxis.have_units()
        or axes.xaxis.get_major_ticks(1)[0].label1.get_rotation()
        or any("\n" in label for label in tick_labels(axes.xaxis))
    )


def fit_plane(axes: Axes, plane: Plane, width: float, height: float) -> None:
    (x, y), unit = plane.centre, max(plane.reach[0] / width, plane.reach[1] / height)
    axes.set(xlim=(x - unit * width, x + unit * width), ylim=(y - unit * height, y + unit * height))
