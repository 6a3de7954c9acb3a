"""Fix what a Frame shows at the moment that it is returned, before a later frame can change it."""

import math
import sys
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import matplotlib.figure
import numpy as np
from numpy.typing import NDArray

from lessonkit.computed import ViewData
from lessonkit.figures.draw.chart import Chart
from lessonkit.figures.draw.contents import open_figures
from lessonkit.figures.draw.drawing import Drawing, Point
from lessonkit.figures.draw.formula import Formula
from lessonkit.figures.draw.picture import Picture
from lessonkit.figures.draw.plot import Handle, draw_plot
from lessonkit.figures.figure import Frame


class Pixels(NamedTuple):
    levels: NDArray[np.uint8]
    signed: bool
    brightest: float | None  # of a picture of floats, which may be on the wrong scale
    handle: Point | None


# A Chart's drawing waits until every frame has been taken. A formula has nothing to draw.
Content = Pixels | Drawing | Callable[[], Drawing] | None


class Shot(NamedTuple):
    contents: dict[str, Content]
    views: dict[str, ViewData]
    readouts: dict[str, str]
    values: dict[str, Any]
    table: list[list[str]]
    alt: str


class Camera:
    """Takes one figure's shots. What is on a Chart when the camera is made is in every frame."""

    def __init__(self) -> None:
        self.sorts: dict[str, str] = {}
        self.earlier_figures = set(open_figures())
        for chart in Chart.made:
            chart.frames.begin()

    def shoot(self, frame: Frame) -> Shot:
        if not isinstance(frame, Frame):
            raise TypeError(f"the frame function returned {type(frame).__name__}, not a Frame")
        if not frame.panels:
            raise ValueError("a frame has no panel; give it at least one")
        if unknown := frame.handles.keys() - frame.panels.keys():
            raise ValueError(f"the handle '{min(unknown)}' has no panel; give it a panel's name")
        taken = {
            name: take(name, panel, frame.handles.get(name)) for name, panel in frame.panels.items()
        }
        # A cell's panels are drawn already, and their number may change from frame to frame.
        named = (name for name, panel in frame.panels.items() if not isinstance(panel, Drawing))
        sorts = {name: sort_of(taken[name][0]) for name in named}
        self.sorts = self.sorts or sorts
        if sorts != self.sorts:
            raise ValueError(
                f"this frame has {listed(sorts)}, and the first has {listed(self.sorts)}; "
                "give every frame the same panels"
            )
        self.close_figures(frame)
        return Shot(
            contents={name: taken[name][0] for name in self.sorts or taken},
            views={name: taken[name][1] for name in self.sorts or taken},
            readouts={str(label): str(text) for label, text in frame.readouts.items()},
            values=plain(frame.values),
            table=as_table(frame.table),
            alt=str(frame.alt),
        )

    def close_figures(self, frame: Frame) -> None:
        for figure in set(open_figures()) - self.earlier_figures:
            is_shown = any(figure is panel for panel in frame.panels.values())
            if not is_shown and any(axes.has_data() for axes in figure.axes):
                raise ValueError("what pyplot has drawn is not shown; give its figure as a panel")
            sys.modules["matplotlib.pyplot"].close(figure)


def empty_view() -> ViewData:
    return ViewData(title="", key=None, tex="", handle=None)


def take(name: str, panel: Any, handle: Handle) -> tuple[Content, ViewData]:
    view = empty_view()
    if isinstance(panel, np.ndarray):
        panel = Picture(panel)
    match panel:
        case Picture(pixels):
            view["title"] = str(panel.title or name.replace("_", " ").capitalize())
            view["key"] = panel.key
            is_float = pixels.dtype.kind == "f" and not panel.signed
            brightest = float(pixels.max()) if is_float else None
            point = None if handle is None else pixel_point(handle, pixels.shape)
            return Pixels(panel.levels(), bool(panel.signed), brightest, point), view
        case Chart():
            view["title"] = str(panel.title)
            return panel.frames.take(None if handle is None else tuple(handle)), view
        case matplotlib.figure.Figure():
            return draw_plot(panel, handle), view
        case Drawing():
            return panel, view
        case Formula(tex, title):
            view["title"], view["tex"] = str(title), str(tex)
            return None, view
    raise TypeError(
        f"the panel '{name}' is a {type(panel).__name__}; "
        "give an array, a Picture, a Chart, a Formula or a matplotlib figure"
    )


def pixel_point(handle: Sequence[Any], shape: tuple[int, ...]) -> Point:
    column, row = handle[:2]
    x = shape[1] / 2 if column is None else column + 0.5
    y = shape[0] / 2 if row is None else row + 0.5
    return x, y


def sort_of(content: Content) -> str:
    return "formula" if content is None else "picture" if isinstance(content, Pixels) else "chart"


def listed(sorts: Mapping[str, str]) -> str:
    return ", ".join(f"the {sort} '{name}'" for name, sort in sorts.items())


def as_table(rows: Sequence[Sequence[str]]) -> list[list[str]]:
    return [list(map(str, row)) for row in rows]


def plain(value: Any) -> Any:
    """As JSON can hold it. It has no NaN and no infinity, so those become null."""
    if hasattr(value, "tolist"):  # numpy's and pandas' arrays and numbers
        value = value.tolist()
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, Mapping):
        return {str(name): plain(item) for name, item in value.items()}
    if isinstance(value, list | tuple | range):
        return [plain(item) for item in value]
    if value is None or isinstance(value, int | str):
        return value
    raise TypeError(f"a value is a {type(value).__name__}, not a number, text or a list of them")
