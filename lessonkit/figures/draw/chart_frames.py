"""Tell what each frame does to a Chart.

Most frames only add marks. Those are lifted off and drawn at the end, when the limits have seen
every frame, over axes that are drawn once. A frame that changes more is drawn whole.
"""

import copy
from collections.abc import Callable
from functools import cached_property
from typing import Any

import matplotlib
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.text import Text

from lessonkit.figures.draw.contents import all_axes
from lessonkit.figures.draw.drawing import SITE_FONT, Box, Drawing, grown, union
from lessonkit.figures.draw.grounds import needs_light_ground
from lessonkit.figures.draw.layout import Layout
from lessonkit.figures.draw.pixels import is_crowded
from lessonkit.figures.draw.plot import Handle, draw_figure, handle_point
from lessonkit.figures.draw.renderer import Renderer
from lessonkit.figures.draw.theme import TEXT_SIZE

MAY_CHANGE_IN_PLACE = {np.ndarray, np.ma.MaskedArray, FontProperties, Path, list, tuple}
LATE_CHANGE = (
    "this frame changes the chart's title, axes, legend or earlier marks, and the frames before it "
    "did not; set them in every frame, or make a new Chart in each"
)


class ChartFrames:
    def __init__(self, axes: Axes, layout: Layout) -> None:
        self.axes, self.layout = axes, layout
        self.begun = False
        self.lifted = False  # some frame's marks are waiting to be drawn over the backdrop
        self.whole = False  # some frame has changed the backdrop, so no later one can use it

    def begin(self) -> None:
        """All that is on the chart now is in every frame."""
        self.begun, self.everywhere = True, all_axes(self.axes.figure)
        self.fixed = {artist for axes in self.everywhere for artist in axes.get_children()}
        self.fixed_on_figure = set(self.axes.figure.get_children())
        self.had_legend = self.layout.legend is not None
        self.settings = self.current_settings()
        labels = [axis.label for axes in self.everywhere for axis in (axes.xaxis, axes.yaxis)]
        self.watched = [a for a in (*self.fixed, *labels) if not isinstance(a, Axis | Axes)]
        for artist in self.watched:
            artist.stale = False
        # Every frame starts from the same colour: the first that the backdrop has not used.
        used = [str(line.get_color()) for line in self.axes.lines]
        colours = matplotlib.rcParams["axes.prop_cycle"].by_key()["color"]
        self.colours = sorted(colours, key=used.__contains__)
        self.axes.set_prop_cycle(color=self.colours)

    def take(self, handle: Handle) -> Callable[[], Drawing]:
        """Call the result once every frame has been taken."""
        if not self.begun:  # this frame made the chart
            drawing = draw_whole(self.axes, self.layout, handle)
            return lambda: drawing
        if self.axes.title not in self.fixed:
            raise ValueError("a frame cleared the axes; there is no need, as each starts clean")
        new = {a: [m for m in a.get_children() if m not in self.fixed] for a in self.everywhere}
        marks = [mark for own in new.values() for mark in own]
        changed = any(a.stale for a in self.watched) or self.current_settings() != self.settings
        if changed and self.lifted and not self.whole:
            raise ValueError(LATE_CHANGE)
        self.whole |= changed
        if self.whole or is_crowded(marks) or any(map(needs_light_ground, marks)):
            draw = self.keep_whole(handle)
        else:
            draw, self.lifted = self.keep_marks(new, handle), True
        self.clear(new)
        return draw

    def current_settings(self) -> list[object]:
        figure = self.axes.figure
        return [*figure.get_children(), *map(settings_of, self.everywhere)]

    def keep_whole(self, handle: Handle) -> Callable[[], Drawing]:
        """With fixed limits it is drawn now. Otherwise a copy waits for the final limits."""
        if self.whole and not (self.axes.get_autoscalex_on() or self.axes.get_autoscaley_on()):
            drawing = draw_whole(self.axes, self.layout, handle)
            return lambda: drawing
        axes, layout, handle = copy.deepcopy((self.axes, self.layout, handle))

        def draw() -> Drawing:
            axes.update_datalim([*self.axes.dataLim.get_points(), self.axes.dataLim.minpos])
            return draw_whole(axes, layout, handle)

        return draw

    def keep_marks(self, new: dict[Axes, list[Artist]], handle: Handle) -> Callable[[], Drawing]:
        kept = [snapshot(mark, axes) for axes, marks in new.items() for mark in marks]
        kept.sort(key=Artist.get_zorder)

        def draw() -> Drawing:
            under, box = self.backdrop
            renderer = under.on_top()
            for mark in kept:
                mark.draw(renderer)
            point = None if handle is None else handle_point(handle, self.axes, renderer)
            return Drawing([*under.marks, *renderer.marks], box, SITE_FONT, TEXT_SIZE, point)

        return draw

    @cached_property
    def backdrop(self) -> tuple[Renderer, Box]:
        return draw_chart(self.axes, self.layout)

    def clear(self, new: dict[Axes, list[Artist]]) -> None:
        """The limits go on remembering what is taken off."""
        for axes in all_axes(self.axes.figure):
            if axes not in new and axes.figure:
                raise ValueError(
                    "a frame added axes or a colour bar; add them before the frames, "
                    "or make a new Chart in each"
                )
        for axes, marks in new.items():
            for mark in marks:
                if mark.axes:  # a contour takes its labels with it
                    mark.remove()
            if marks:
                axes.set_prop_cycle(color=self.colours)
        if self.whole:
            self.clear_figure()

    def clear_figure(self) -> None:
        """Take off what a frame put outside the axes. A legend that replaced another stays."""
        for artist in set(self.axes.figure.get_children()) - self.fixed_on_figure:
            if not (self.had_legend and artist is self.layout.legend):
                artist.remove()
        if not self.had_legend:
            self.layout.legend = None


def settings_of(axes: Axes) -> list[object]:
    """What can change without any mark going stale. Widening the limits is no change."""
    settings: list[object] = [axes.axison, axes.get_aspect(), axes.get_legend()]
    for axis, free in (
        (axes.xaxis, axes.get_autoscalex_on()),
        (axes.yaxis, axes.get_autoscaley_on()),
    ):
        settings += [free or tuple(axis.get_view_interval()), axis.get_scale(), axis.get_visible()]
        for ticks in (axis.major, axis.minor):
            settings += [ticks.locator, ticks.formatter]
        settings += [axis.get_tick_params("major"), axis.get_tick_params("minor")]
        settings.append({look_of(tick.label1) for tick in axis.majorTicks})
    return settings


def look_of(text: Text) -> tuple[object, ...]:
    return str(text.get_color()), text.get_fontweight(), text.get_fontsize(), text.get_rotation()


def snapshot(mark: Artist, axes: Axes) -> Artist:
    """A copy that stays as the mark is now, whatever later frames do to it or to its arrays."""
    kept = copy.copy(mark)
    own = {name: value for name, value in vars(mark).items() if type(value) in MAY_CHANGE_IN_PLACE}
    vars(kept).update({name: copied(value) for name, value in own.items()})
    transform = Artist.get_transform(mark)
    # The axes' own part of it is settled only after the last frame.
    last = axes.transData if transform.contains_branch(axes.transData) else axes.transAxes
    if transform is not last and transform.contains_branch(last):
        before: Any = (transform - last).frozen()
        kept.set_transform(before + last)
    if isinstance(kept, Text):
        kept.set_parse_math(False)
    return kept


def copied(value: Any) -> Any:
    if isinstance(value, np.ndarray | FontProperties):
        return value.copy()
    if type(value) in (list, tuple):
        return type(value)(map(copied, value))
    return value.deepcopy() if type(value) is Path else value


def draw_chart(axes: Axes, layout: Layout) -> tuple[Renderer, Box]:
    """The picture grows to hold whatever stands out of it, so the plot keeps its size."""
    figure = axes.get_figure(root=True)
    assert figure
    # A column named "cost $ per $" is not a formula.
    with matplotlib.rc_context({"text.parse_math": False}):
        layout.apply(axes)
        for text in figure.findobj(Text):
            text.set_parse_math(False)
        renderer = draw_figure(figure, whole_markers=True)
    own, drawn = (0, 0, *renderer.size), renderer.extent()
    return renderer, union([own, grown(drawn, 1)]) if drawn else own


def draw_whole(axes: Axes, layout: Layout, handle: Handle) -> Drawing:
    renderer, box = draw_chart(axes, layout)
    point = None if handle is None else handle_point(handle, axes, renderer)
    return Drawing(renderer.marks, box, SITE_FONT, TEXT_SIZE, point)
