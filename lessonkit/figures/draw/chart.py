"""A matplotlib chart whose axes are drawn once, under the marks of each frame."""

import math
from collections.abc import Callable, Sequence
from typing import Any, ClassVar
from weakref import WeakSet

import numpy as np
from matplotlib.artist import Artist
from matplotlib.image import AxesImage
from matplotlib.lines import Line2D
from matplotlib.patches import Polygon
from matplotlib.transforms import Affine2D, ScaledTranslation
from numpy.typing import ArrayLike

from lessonkit.figures.draw.chart_frames import ChartFrames
from lessonkit.figures.draw.layout import WIDTH, Layout
from lessonkit.figures.draw.picture import OPACITY, PALETTE, Picture
from lessonkit.palette import INK, KEPT, MUTED

OUTLINE = {"mew", "mec", "mfc", "markeredgewidth", "markeredgecolor", "markerfacecolor"}
SIGNED_COLOURS = np.column_stack([np.reshape([*PALETTE], (-1, 3)), [*OPACITY]]).astype(np.uint8)


class Chart:
    """What is drawn before the frames stays. What a frame draws belongs to that frame alone.

    Draw with the methods here, or with any method of `axes`, a matplotlib Axes.
    """

    made: ClassVar[WeakSet["Chart"]] = WeakSet()  # by this process, which computes one figure

    def __init__(
        self,
        title: str = "",
        x: str = "",
        y: str = "",
        *,
        log: bool = False,
        percent: bool = False,
        ranks: bool = False,
        reach: tuple[float, float] | None = None,
        centre: tuple[float, float] = (0, 0),
        width: int = WIDTH,
        height: int = 250,
        axes: bool = True,
    ) -> None:
        """`log` and `percent` apply to y, and `ranks` keeps x whole. `reach` makes a plane with
        equal scales and fixed limits, at least so far from `centre` in x and in y."""
        self.title = title
        self.layout = Layout(width, height, centre, reach, ranks, percent)
        self.axes = self.layout.make_axes(x, y)
        self.layout.fit_plane(self.axes, width, height)
        if log:
            self.axes.set_yscale("log", nonpositive="mask")
        if not axes:
            self.axes.set_axis_off()
            self.axes.set(xticks=[], yticks=[])  # or they would be made, though never drawn
        self.frames = ChartFrames(self.axes, self.layout)
        self.made.add(self)

    def line(self, x: ArrayLike, y: ArrayLike, color: str = KEPT, **style: Any) -> Line2D:
        """`style` takes what a matplotlib Line2D does, such as ls, lw, marker and label."""
        if style.get("marker") in Line2D.filled_markers and OUTLINE.isdisjoint(style):
            style["mew"] = 0  # an outline would show as a dark ring on a translucent dot
        x, y = np.atleast_1d(x, y)
        for axis, values in ((self.axes.xaxis, x), (self.axes.yaxis, y)):
            if values.dtype.kind not in "biuf":
                axis.update_units(values)  # type: ignore[no-untyped-call]  # dates or names
        line = Line2D(x, y, color=color, **style)
        self.add(line, self.axes.add_line)
        return line

    def add(self, mark: Artist, add_and_widen: Callable[[Any], object]) -> None:
        if not (self.axes.get_autoscalex_on() or self.axes.get_autoscaley_on()):
            self.axes.add_artist(mark)  # quicker, with no limits to widen
        else:
            add_and_widen(mark)
            self.axes.autoscale(None)  # type: ignore[arg-type]  # as `plot` would ask for

    def dots(self, x: ArrayLike, y: ArrayLike, color: str = KEPT, **style: Any) -> Line2D:
        many = np.size(x) > 80
        usual = {
            "ls": "",
            "marker": "o",
            "ms": 4.5 if many else 8,
            "alpha": 0.65 if many else 1,
            "zorder": 3,
        }
        return self.line(x, y, color, **(usual | style))

    def points(self, rows: ArrayLike, color: str = KEPT, **style: Any) -> Line2D:
        """A dot at each (x, y) row."""
        x, y = np.atleast_2d(rows).T
        return self.dots(x, y, color, **style)

    def segments(self, start: ArrayLike, end: ArrayLike, color: str = MUTED, **style: Any) -> None:
        """A stroke from each (x, y) row of `start` to that of `end`."""
        first, last = np.broadcast_arrays(np.atleast_2d(start), np.atleast_2d(end))
        x, y = np.stack([first, last, np.full(first.shape, np.nan)], axis=1).reshape(-1, 2).T
        self.line(x, y, color, **({"lw": 1, "solid_capstyle": "butt"} | style))

    def area(self, x: ArrayLike, y: ArrayLike, color: str = KEPT, **style: Any) -> None:
        """A filled outline."""
        style = {"lw": 0, **style}
        self.add(
            Polygon(np.column_stack([x, y]), color=color, **style),
            self.axes.add_patch,
        )

    def picture(self, picture: Picture, x: tuple[float, float], y: tuple[float, float]) -> None:
        """Its pixels, stretched over x from left to right and over y from bottom to top."""
        levels = picture.levels()
        if picture.signed:
            levels = SIGNED_COLOURS[levels]
        elif levels.ndim == 2:
            levels = np.dstack([levels] * 3)
        image = AxesImage(self.axes, interpolation="none", origin="upper")
        image.set_data(levels)
        image.set_extent((*x, *y))
        self.axes.add_image(image)

    def cut(self, x: float) -> None:
        """A dashed upright line, such as the place where a spectrum is cut."""
        across = self.axes.get_xaxis_transform()
        self.axes.add_artist(Line2D([x, x], [0, 1], color=INK, lw=1, ls="--", transform=across))

    def level(self, y: float, name: str = "", color: str = MUTED) -> None:
        """A dotted line across the chart, named at its right end."""
        self.axes.axhline(y, color=color, lw=1.2, ls=":")
        if name:
            self.label(1, y, name, color, (0, 3), ha="right", va="bottom", across=True)

    def arrow(self, tip: ArrayLike, color: str, tail: ArrayLike = (0, 0)) -> None:
        """The head points the right way only on a chart with `reach`."""
        start, end = np.asarray(tail, float), np.asarray(tip, float)
        angle = math.atan2(*(end - start)[::-1])
        at_tip = Affine2D().rotate(angle) + ScaledTranslation(*end, self.axes.transData)  # type: ignore[call-arg]
        self.segments(start, end, color, lw=2.5, zorder=5)
        head = Polygon([(3, 0), (-8, 5), (-8, -5)], color=color, lw=0, zorder=5, transform=at_tip)
        self.axes.add_artist(head)

    def label(
        self,
        x: float,
        y: float,
        text: str,
        color: str = INK,
        shift: tuple[float, float] = (0, 0),
        across: bool = False,
        **style: Any,
    ) -> None:
        """Text at a point, moved by `shift` pixels. With `across`, x runs from 0 to 1."""
        base = self.axes.get_yaxis_transform() if across else self.axes.transData
        style = {"va": "center", "zorder": 6, **style}
        self.axes.text(
            x, y, text, color=color, transform=base + Affine2D().translate(*shift), **style
        )

    def legend(self, marks: Sequence[Artist] = ()) -> None:
        """Name these marks under the chart; by default, all drawn so far that have a label."""
        self.layout.add_legend(self.axes, marks or self.axes.get_legend_handles_labels()[0])
