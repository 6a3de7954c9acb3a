"""Run a Figure's frames, and record them as plain data and assets."""

import math
import sys
from collections.abc import Iterator, Mapping, Sized
from typing import Any

import numpy as np

from lessonkit import limits
from lessonkit.compute.encoder import Encoder
from lessonkit.computed import FigureData, FrameData, PanelData
from lessonkit.faults import suggest
from lessonkit.figures.control import control_data, named_controls
from lessonkit.figures.draw.chart import Chart
from lessonkit.figures.draw.picture import Picture
from lessonkit.figures.figure import Figure, Frame, Panel
from lessonkit.store import EntryWriter


def plain(value: Any) -> Any:
    """As JSON can hold it. It has no NaN and no infinity, so those become null."""
    if isinstance(value, np.ndarray | np.generic):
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


def describe(figure: Figure) -> FigureData:
    """All of a figure but its panels and frames."""
    if not isinstance(figure, Figure):
        raise TypeError(f"figure() returned {type(figure).__name__}, not a Figure")
    if not isinstance(figure.positions, Sized):
        raise TypeError("the positions cannot be counted; give them as a list")
    if not 1 <= (count := len(figure.positions)) <= limits.FRAMES:
        raise ValueError(f"there are {count:,} positions, and 1 to {limits.FRAMES:,} are allowed")
    controls = named_controls(figure.positions, figure.frame)
    return FigureData(  # type: ignore[typeddict-item]
        controls=[control_data(*item) for item in controls.items()],
        start=starting_index(plain(list(figure.positions)), figure.start),
        values=plain(figure.values),
        note=figure.note,
        remark=figure.remark,
        table=[list(map(str, row)) for row in figure.table],
        notes=[],
        panels=[],
        frames=[],
    )


def starting_index(positions: list[Any], start: float | str | None) -> int:
    if start is None:
        return 0
    if start in positions:
        return positions.index(start)
    if isinstance(start, str) or not all(isinstance(p, int | float) for p in positions):
        raise ValueError(
            f"start is {start!r}, not a position; {suggest(str(start), map(str, positions))}"
        )
    return int(np.abs(np.subtract(positions, start)).argmin())


def draw_frames(figure: Figure, data: FigureData, writer: EntryWriter) -> Iterator[int]:
    """Fill in `data`'s panels and frames. Yields the number of frames made so far."""
    first: Frame | None = None
    brightest: dict[str, float] = {}
    for chart in Chart.made:
        chart.overlays.begin()
    with Encoder(writer.add) as encoder:
        for done, position in enumerate(figure.positions, 1):
            frame = figure.frame(position)
            first = first or frame
            require_alike(frame, first)
            images = dict.fromkeys(frame.panels, "")
            for name, panel in frame.panels.items():
                if isinstance(panel, Chart):
                    panel.overlays.take_frame()
                else:
                    encoder.submit(as_picture(panel), images, name)
                if isinstance(panel, np.ndarray) and panel.dtype.kind == "f":
                    brightest[name] = max(brightest.get(name, 0), panel.max())
            data["frames"].append(
                FrameData(  # type: ignore[typeddict-item]
                    position=plain(position),
                    values=plain(frame.values),
                    images=images,
                    readouts={str(label): str(text) for label, text in frame.readouts.items()},
                    alt=str(frame.alt),
                )
            )
            yield done
    assert first
    refuse_pyplot()
    for name, level in brightest.items():
        if 0 < level <= 1:
            raise ValueError(f"the picture '{name}' would be black; scale it to levels of 0 to 255")
    for name, panel in first.panels.items():
        data["panels"].append(finish_panel(name, panel, data["frames"], writer))


def finish_panel(
    name: str, panel: Panel, frames: list[FrameData], writer: EntryWriter
) -> PanelData:
    backdrop = key = None
    if isinstance(panel, Chart):
        # Charts are drawn last, when their limits have seen every frame's marks.
        drawings = (writer.add(svg, ".svg") for svg in panel.draw())
        backdrop = next(drawings)
        for frame, drawing in zip(frames, drawings, strict=True):
            frame["images"][name] = drawing
        width, height = panel.size
    else:
        panel = as_picture(panel)
        height, width = np.shape(panel.pixels)[:2]
        key = panel.key
    label = panel.title or name.replace("_", " ").capitalize()
    return PanelData(name=name, label=label, width=width, height=height, backdrop=backdrop, key=key)  # type: ignore


def refuse_pyplot() -> None:
    """What it draws goes to a figure of its own, and the chart would be published empty."""
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        figures = map(pyplot.figure, pyplot.get_fignums())
        if any(axes.has_data() for figure in figures for axes in figure.axes):
            raise ValueError("what pyplot draws is not shown; draw on the chart's axes instead")


def as_picture(panel: Panel) -> Picture:
    if isinstance(panel, np.ndarray):
        return Picture(panel)
    if not isinstance(panel, Picture):
        raise TypeError(f"a panel is a {type(panel).__name__}, not an array, a Picture or a Chart")
    return panel


def require_alike(frame: Frame, first: Frame) -> None:
    if not isinstance(frame, Frame):
        raise TypeError(f"the frame function returned {type(frame).__name__}, not a Frame")
    if not (frame.panels and frame.readouts and frame.alt):
        raise ValueError("a frame needs at least one panel, one readout and its alt text")
    if (list(frame.panels), list(frame.readouts)) != (list(first.panels), list(first.readouts)):
        raise ValueError("the names of the panels or readouts differ from the first frame's")
    for name, panel in frame.panels.items():
        earlier = first.panels[name]
        if isinstance(panel, Chart) or isinstance(earlier, Chart):
            if panel is not earlier:
                raise ValueError(
                    f"the chart '{name}' is made anew; make it once, before the frames"
                )
        elif np.shape(as_picture(panel).pixels)[:2] != np.shape(as_picture(earlier).pixels)[:2]:
            raise ValueError(f"the picture '{name}' changes its size from frame to frame")
