"""Tell the marks that each frame adds to a chart from those that were there before."""

from matplotlib.artist import Artist
from matplotlib.axes import Axes


class Overlays:
    def __init__(self, axes: Axes) -> None:
        self.figure = axes.figure
        self.frames: list[list[Artist]] = []
        self.fixed: set[Artist] | None = None
        self.watched: list[Artist] = []

    def begin(self) -> None:
        self.fixed = {artist for axes in self.figure.axes for artist in axes.get_children()}
        for axes in self.figure.axes:
            self.watched += [
                *axes.lines,
                *axes.collections,
                *axes.patches,
                *axes.texts,
                *axes.images,
            ]
            self.watched.append(axes.title)
            axes.set_prop_cycle(None)
        for artist in self.watched:
            artist.stale = False

    def take_frame(self) -> None:
        """Lift the new marks off the axes, whose limits go on remembering them."""
        if self.fixed is None:  # the only frame made the whole chart
            self.frames.append([])
            return
        if any(artist.stale for artist in self.watched):
            raise ValueError("a frame changed a mark that all frames share, instead of drawing one")
        marks = []
        for axes in self.figure.axes:
            for artist in axes.get_children():
                if artist not in self.fixed:
                    artist.remove()
                    artist.axes = axes
                    artist.set_figure(self.figure)
                    marks.append(artist)
            axes.set_prop_cycle(None)  # or a line would change colour from frame to frame
        self.frames.append(sorted(marks, key=Artist.get_zorder))
