"""A notebook's `interact` cell, and a plain script, as a Figure."""

import inspect
import io
import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import redirect_stdout
from functools import partial, wraps
from types import SimpleNamespace
from typing import Any

import matplotlib.figure
from matplotlib.artist import Artist

from lessonkit.figures.control import Control, named_controls
from lessonkit.figures.draw.plot import all_axes, has_content, marks_of
from lessonkit.figures.figure import Figure, Frame
from lessonkit.figures.widgets import NO_START, is_fixed, read_control

LABELLED = re.compile(r"(\S[^:=\n]{0,39}?)(?:: +| *= *)(\S.*)")  # "Error: 3%", or "n = 4"

cells: list["Cell"] = []  # those of the file that this process runs


def interact(function: Callable[..., Any] | None = None, /, **controls: Any) -> Any:
    """A decorator or a call. Each keyword is a control, written as for ipywidgets."""
    if function is None:
        return partial(interact, **controls)
    cells.append(Cell(function, controls))
    return function


def interactive(function: Callable[..., Any], /, **controls: Any) -> SimpleNamespace:
    """Cells often go on to lay out the widget that this returns, which does nothing here."""
    interact(function, **controls)
    return SimpleNamespace(children=[SimpleNamespace(layout=SimpleNamespace())])


class Cell:
    def __init__(self, function: Callable[..., Any], given: dict[str, Any]) -> None:
        self.function = function
        self.controls: dict[str, Control] = {}
        self.start: dict[str, Any] = {}
        self.fixed: dict[str, Any] = {}
        for name, default in parameters_of(function, given).items():
            if is_fixed(written := given.get(name, default)):
                self.fixed[name] = written.value
                continue
            default = default if name in given else NO_START
            self.controls[name], start = read_control(name, written, default)
            if start is not NO_START:
                self.start[name] = start
        named_controls(self.controls, function)  # too many are refused at the author's own line

    def as_figure(self, namespace: Mapping[str, Any]) -> Figure:
        from lessonkit.figures import pyplot_backend

        # Outside the function, a cell may make a figure that the function then changes.
        made = list(
            dict.fromkeys([*pyplot_backend.open_figures(), *figures_in(namespace.values())])
        )
        pyplot_backend.take_drawings()
        fixed_marks = marks_in(made)
        left_over: set[Artist] = set()

        @wraps(self.function)
        def frame(**settings: Any) -> Frame:
            nonlocal left_over
            for figure in made:
                figure.stale = False
            with redirect_stdout(io.StringIO()) as printed:
                result = self.function(**settings, **self.fixed)
            for figure in dict.fromkeys([*(f for f in made if f.stale), *figures_in([result])]):
                pyplot_backend.keep(figure, close=True)
            if left_over & (marks := marks_in(made) - fixed_marks):
                raise ValueError(
                    "this draws over the frame before, on a figure that all frames share; "
                    "make the figure inside the function, or clear its axes first"
                )
            left_over = marks
            values = result if isinstance(result, Mapping) else {}
            return as_frame(pyplot_backend.take_drawings(), printed.getvalue(), values)

        return Figure(self.controls, frame, self.start, any_order=True)


def parameters_of(function: Callable[..., Any], given: Mapping[str, Any]) -> dict[str, Any]:
    """Each one's default, or NO_START."""
    listed = inspect.signature(function).parameters.values()
    named = [p for p in listed if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
    defaults = {p.name: NO_START if p.default is p.empty else p.default for p in named}
    for name, default in defaults.items():
        if default is NO_START and name not in given:
            raise TypeError(f"'{name}' has no control; give interact its values, as {name}=(1, 10)")
    # As in ipywidgets, a keyword that the function does not take is passed over.
    takes_any = any(p.kind is p.VAR_KEYWORD for p in listed)
    return defaults | {name: NO_START for name in given if takes_any and name not in defaults}


def script_figure(namespace: Mapping[str, Any], printed: str) -> Figure:
    """The still of a script that has run."""
    from lessonkit.figures import pyplot_backend

    drawings = pyplot_backend.take_drawings()
    made_without_pyplot = [f for f in figures_in(namespace.values()) if has_content(f)]
    frame = as_frame(list(drawings or made_without_pyplot), printed, {})
    return Figure(frame=lambda: frame)


def as_frame(panels: list[Any], printed: str, values: Mapping[str, Any]) -> Frame:
    if not panels:
        raise ValueError("nothing is drawn; draw with pyplot, or return a matplotlib figure")
    names = ["plot", *(f"plot_{number}" for number in range(2, len(panels) + 1))]
    return Frame(dict(zip(names, panels, strict=True)), as_readouts(printed), values=values)


def as_readouts(printed: str) -> dict[str, str]:
    """Lines that each have a label are readouts of their own. Other output stays as printed."""
    lines = [LABELLED.fullmatch(line.rstrip()) for line in printed.splitlines() if line.strip()]
    labelled = {line[1].strip(): line[2] for line in lines if line}
    return labelled if len(labelled) == len(lines) else {"": printed.strip("\n")}


def figures_in(things: Iterable[Any]) -> list[matplotlib.figure.Figure]:
    """Those among `things`, or in a tuple or list among them, such as `figure, axes`."""
    items = (
        item for thing in things for item in (thing if isinstance(thing, tuple | list) else [thing])
    )
    return list(dict.fromkeys(item for item in items if isinstance(item, matplotlib.figure.Figure)))


def marks_in(figures: Iterable[matplotlib.figure.Figure]) -> set[Artist]:
    return {mark for figure in figures for axes in all_axes(figure) for mark in marks_of(axes)}
