"""Tell the marks that each frame adds to a chart from those that were there before."""

import matplotlib
from matplotlib.artist import Artist
from matplotlib.axes import Axes

from lessonkit.figures.draw.layout import all_axes

SHARED = "which all frames share"


class Overlays:
    def __init__(self, axes: Axes) -> None:
        self.axes = axes
        self.frames: list[list[Artist]] = []
        self.fixed: set[Artist] | None = None
        self.watched: list[Artist] = []
        self.parts: list[Artist] = []
        self.colours: list[str] = []
        self.first_settings: object = None

    def begin(self) -> None:
        self.parts = self.axes_and_legends()
        self.fixed = {artist for axes in all_axes(self.axes) for artist in axes.get_children()}
        for axes in all_axes(self.axes):
            self.watched += [
                *axes.lines,
                *axes.collections,
                *axes.patches,
                *axes.texts,
                *axes.images,
            ]
        for artist in self.watched:
            artist.stale = False
        # Every frame starts from the same colour: the first that the backdrop has not used.
        used = [str(line.get_color()) for line in self.axes.lines]
        self.colours = sorted(
            matplotlib.rcParams["axes.prop_cycle"].by_key()["color"], key=used.__contains__
        )
        self.axes.set_prop_cycle(color=self.colours)

    def take_frame(self) -> None:
        """Lift the new marks off the axes, whose limits go on remembering them."""
        if self.fixed is None:  # the only frame made the whole chart
            self.frames.append([])
            return
        self.require_same_backdrop()
        marks = []
        for axes in all_axes(self.axes):
            new = [artist for artist in axes.get_children() if artist not in self.fixed]
            for artist in new:
                if artist.axes:  # a contour takes its labels with it
                    artist.remove()
            for artist in new:
                artist.axes = axes
                artist.set_figure(axes.figure)
            if new:
                axes.set_prop_cycle(color=self.colours)
            marks += new
        self.frames.append(sorted(marks, key=Artist.get_zorder))

    def axes_and_legends(self) -> list[Artist]:
        return [*all_axes(self.axes), *self.axes.figure.legends]

    def require_same_backdrop(self) -> None:
        """The backdrop is drawn once, so a change to it would show in the wrong frames."""
        assert self.fixed
        if self.axes.title not in self.fixed:
            raise ValueError("a frame cleared the axes; there is no need, as each starts clean")
        if self.axes_and_legends() != self.parts:
            raise ValueError(
                f"a frame added axes, a colour bar or a legend, {SHARED}; add it first"
            )
        if any(artist.stale for artist in self.watched):
            raise ValueError(f"a frame changed an earlier mark, {SHARED}; draw a new one instead")
        settings = list(map(settings_of, all_axes(self.axes)))
        self.first_settings = self.first_settings or settings
        if settings != self.first_settings:
            raise ValueError(
                f"a frame changed the title, labels or limits, {SHARED}; use a readout"
            )


def settings_of(axes: Axes) -> tuple[object, ...]:
    x_limits = None if axes.get_autoscalex_on() else axes.get_xlim()
    y_limits = None if axes.get_autoscaley_on() else axes.get_ylim()
    return axes.title.get_text(), axes.get_xlabel(), axes.get_ylabel(), x_limits, y_limits
