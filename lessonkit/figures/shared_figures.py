"""The figures that a cell makes outside its function, for the function to change."""

from collections.abc import Iterable

import matplotlib.figure
from matplotlib.artist import Artist

from lessonkit.figures.draw.contents import added_to

DRAWS_OVER = (
    "this draws over the frame before, on a figure that all frames share; "
    "make the figure inside the function, or clear it first"
)


class SharedFigures:
    def __init__(self, figures: Iterable[matplotlib.figure.Figure]) -> None:
        self.figures = list(dict.fromkeys(figures))
        self.margins = [(f.subplotpars, f.subplotpars.to_dict()) for f in self.figures]
        self.places = [
            (axes, axes.get_position(original=True).frozen(), axes.get_in_layout())
            for figure in self.figures
            for axes in figure.axes
        ]
        self.fixed = self.artists()
        self.left_over: set[Artist] = set()
        self.in_use: set[matplotlib.figure.Figure] = set()

    def artists(self) -> set[Artist]:
        return {artist for figure in self.figures for artist in added_to(figure)}

    def begin_frame(self) -> None:
        """An automatic layout depends on where the axes were, so each starts from the same."""
        for margins, values in self.margins:
            margins.update(**values)
        for axes, place, in_layout in self.places:
            axes.set_position(place)
            axes.set_in_layout(in_layout)
        for figure in self.figures:
            figure.stale = False

    def end_frame(self) -> list[matplotlib.figure.Figure]:
        """Those to show: the ones that this frame or an earlier one has changed."""
        added = self.artists() - self.fixed
        if added & self.left_over:
            raise ValueError(DRAWS_OVER)
        self.left_over = added
        self.in_use.update(figure for figure in self.figures if figure.stale)
        return [figure for figure in self.figures if figure in self.in_use]
