"""The matplotlib backend of scripts and cells. What they show or save becomes a panel."""

from typing import NamedTuple

import matplotlib.figure
from matplotlib.artist import Artist
from matplotlib.backend_bases import FigureManagerBase
from matplotlib.backends.backend_agg import FigureCanvasAgg

from lessonkit.figures.draw.contents import added_to, has_content, open_figures
from lessonkit.figures.draw.drawing import Drawing
from lessonkit.figures.draw.plot import draw_plot


class Kept(NamedTuple):
    figure: matplotlib.figure.Figure
    artists: set[Artist]
    name: str | None  # that it was saved under
    drawing: Drawing


_kept: list[Kept] = []


def keep(figure: matplotlib.figure.Figure, name: str | None = None) -> None:
    """A figure that is saved, then drawn on further and shown, counts once."""
    if not has_content(figure):
        return
    new = Kept(figure, added_to(figure), name, draw_plot(figure))
    for index, old in reversed(list(enumerate(_kept))):
        if old.figure is figure:
            is_saved_anew = name and old.name and name != old.name
            if old.drawing == new.drawing or (old.artists <= new.artists and not is_saved_anew):
                _kept[index] = new._replace(name=name or old.name)
                return
            break
    _kept.append(new)


def keep_and_close(figure: matplotlib.figure.Figure) -> None:
    """As in a notebook, whatever is plotted next starts a new figure."""
    from matplotlib import pyplot  # a build with no script never pays for it

    keep(figure)
    pyplot.close(figure)


def take_drawings() -> list[Drawing]:
    """All that was shown, saved or left open since the last call."""
    FigureManager.pyplot_show()
    drawings = [kept.drawing for kept in _kept]
    _kept.clear()
    return drawings


class FigureManager(FigureManagerBase):
    def show(self) -> None:
        pass

    @classmethod
    def pyplot_show(cls, *, block: bool | None = None) -> None:
        if block is not False:  # as from `pause`, after which a script draws on in the same window
            for figure in open_figures():
                keep_and_close(figure)


class FigureCanvas(FigureCanvasAgg):
    manager_class = FigureManager

    def draw_idle(self) -> None:
        """There is no window to refresh."""

    def start_event_loop(self, timeout: float = 0) -> None:
        """Nobody is there to watch a pause, or to click."""
