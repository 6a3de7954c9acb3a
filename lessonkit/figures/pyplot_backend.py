"""The matplotlib backend of scripts and cells. What they show or save becomes a panel."""

import os
from typing import Any

import matplotlib.figure
from matplotlib import pyplot
from matplotlib.artist import Artist
from matplotlib.backend_bases import FigureManagerBase
from matplotlib.backends.backend_agg import FigureCanvasAgg

from lessonkit.figures.draw.drawing import Drawing
from lessonkit.figures.draw.plot import all_axes, draw_plot, has_content, marks_of

_drawn: list[tuple[set[Artist], Drawing]] = []  # with the artists of each


def keep(figure: matplotlib.figure.Figure, close: bool = False) -> None:
    """A figure that is saved, then drawn on further and shown, counts once."""
    if has_content(figure):
        everywhere = all_axes(figure)
        artists = {mark for axes in everywhere for mark in marks_of(axes)} or {figure}
        _drawn[:] = [earlier for earlier in _drawn if not earlier[0] <= artists | {figure}]
        _drawn.append((artists, draw_plot(figure)))
    if close:
        pyplot.close(figure)


def open_figures() -> list[matplotlib.figure.Figure]:
    return [pyplot.figure(number) for number in pyplot.get_fignums()]


def take_drawings() -> list[Drawing]:
    """All that was shown, saved or left open since the last call."""
    FigureManager.pyplot_show()
    drawings = [drawing for _, drawing in _drawn]
    _drawn.clear()
    return drawings


class FigureManager(FigureManagerBase):
    def show(self) -> None:
        pass

    @classmethod
    def pyplot_show(cls, *, block: bool | None = None) -> None:
        """As in a notebook, whatever is plotted next starts a new figure."""
        for figure in open_figures():
            keep(figure, close=True)


class FigureCanvas(FigureCanvasAgg):
    manager_class = FigureManager

    def print_figure(self, filename: Any, *arguments: Any, **options: Any) -> Any:
        """A build leaves no picture files among the author's sources."""
        if isinstance(filename, str | os.PathLike):
            return keep(self.figure)
        return super().print_figure(filename, *arguments, **options)
