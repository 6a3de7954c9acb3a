"""A Chart's axes, legend and margins.

Margins are counted in characters: the browser sets the text in a font of its own, and
matplotlib's layout engine would draw the whole chart an extra time.
"""

import math
import textwrap
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from matplotlib.ticker import LogLocator, MaxNLocator
from matplotlib.transforms import IdentityTransform

from lessonkit.figures.draw.contents import all_axes
from lessonkit.figures.draw.renderer import Renderer
from lessonkit.figures.draw.theme import CHARACTER_WIDTH, LINE_HEIGHT, apply_chart_style
from lessonkit.figures.draw.ticks import ROUND_STEPS, simplify_ticks, tick_labels

WIDTH = 320  # fits a phone at its own size
DPI = 72  # a point is a pixel
TOP, RIGHT = 10, 14
BARE_MARGIN = 4
WIDEST_MARGIN = 90  # longer tick labels widen the picture instead of narrowing the plot
X_TICKS, Y_TICKS = 7, 6


@dataclass
class Layout:
    width: int
    height: int
    centre: tuple[float, float]
    reach: tuple[float, float] | None
    ranks: bool
    percent: bool
    legend: Legend | None = None

    def make_axes(self, x: str, y: str) -> Axes:
        apply_chart_style()
        figure = Figure((self.width / DPI, self.height / DPI), DPI)
        return figure.add_subplot(xlabel=wrap(x, 34 * self.width // WIDTH), ylabel=wrap(y, 28))

    def add_legend(self, axes: Axes, marks: Sequence[Artist]) -> None:
        if not marks:
            raise ValueError("no mark has a label yet; draw them with label= before the legend")
        if self.legend:
            self.legend.remove()
        names = [wrap(str(mark.get_label()), 32) for mark in marks]
        entry = max(map(length, names)) * CHARACTER_WIDTH + 36
        columns = max(1, min(len(names), int(self.width // entry)))
        columns = math.ceil(len(names) / math.ceil(len(names) / columns))  # even rows
        self.legend = axes.figure.legend(
            marks, names, loc="upper center", ncols=columns, borderpad=0
        )

    def apply(self, axes: Axes) -> None:
        most = X_TICKS * self.width // WIDTH
        for each in all_axes(axes.figure):
            each.autoscale_view()
            simplify_ticks(each.xaxis, most, whole=self.ranks and each is axes)
            simplify_ticks(each.yaxis, Y_TICKS, percent=self.percent and each is axes)
        left, bottom, right, top = self.margins(axes) if axes.axison else [BARE_MARGIN] * 4
        self.fit_plane(axes, self.width - left - right, self.height - top - bottom)
        axes.figure.subplots_adjust(
            left / self.width, bottom / self.height, 1 - right / self.width, 1 - top / self.height
        )
        if self.reach and len(axes.figure.axes) > 1:  # a colour bar has taken some of the room
            self.fit_plane(axes, *axes.bbox.size)
        if self.legend:
            below = axes.axison and axes.xaxis.get_tightbbox(Renderer(self.width, self.height, DPI))
            place = self.width / 2, min(0, below.y0 if below else 0) + 2
            self.legend.set_bbox_to_anchor(place, IdentityTransform())

    def margins(self, axes: Axes) -> Sequence[float]:
        """Left, bottom, right and top. It also thins the ticks along x until they fit."""
        bottom = 27 + LINE_HEIGHT * len(axes.get_xlabel().splitlines())
        self.fit_plane(axes, self.width - 60 - RIGHT, self.height - TOP - bottom)
        left = 15 + LINE_HEIGHT * len(axes.get_ylabel().splitlines())
        left = min(WIDEST_MARGIN, left + longest(tick_labels(axes.yaxis)))
        self.fit_plane(axes, self.width - left - RIGHT, self.height - TOP - bottom)
        widest = longest(tick_labels(axes.xaxis))
        room = int((self.width - left - RIGHT) / (widest + 14))
        room = max(2, min(X_TICKS * self.width // WIDTH, room))
        if isinstance(locator := axes.xaxis.get_major_locator(), MaxNLocator):
            locator.set_params(nbins=room, steps=ROUND_STEPS if room > 3 else [1, 2, 3, 4, 5, 10])
        elif isinstance(locator, LogLocator):
            locator.set_params(numticks=room + 1)
        return left, bottom, RIGHT if self.reach else min(40, max(RIGHT, widest / 2 + 4)), TOP

    def fit_plane(self, axes: Axes, width: float, height: float) -> None:
        if self.reach:
            (x, y), unit = self.centre, max(self.reach[0] / width, self.reach[1] / height)
            axes.set_xlim(x - unit * width, x + unit * width)
            axes.set_ylim(y - unit * height, y + unit * height)


def longest(labels: Sequence[str]) -> float:
    return CHARACTER_WIDTH * max(map(length, labels), default=0)


def length(text: str) -> int:
    """Of its longest line, in characters. East Asian ones are twice as wide."""
    widths = (
        [1 + (unicodedata.east_asian_width(c) in "WF") for c in line] for line in text.split("\n")
    )
    return max(map(sum, widths))


def wrap(text: str, characters: int) -> str:
    if length(text) <= characters:
        return text
    return textwrap.fill(text, characters * len(text) // length(text))
