"""A notebook's `interact` cell, and a plain script, as a Figure."""

import inspect
import re
from collections.abc import Callable, Mapping
from contextlib import redirect_stdout
from functools import partial, wraps
from numbers import Number
from types import SimpleNamespace
from typing import Any

import matplotlib

from lessonkit.figures.control import Control, named_controls
from lessonkit.figures.draw.contents import figures_in, has_content, open_figures
from lessonkit.figures.draw.drawing import BLANK
from lessonkit.figures.figure import Figure, Frame
from lessonkit.figures.printout import Printout
from lessonkit.figures.pyplot_backend import keep_and_close, take_drawings
from lessonkit.figures.shared_figures import SharedFigures
from lessonkit.figures.widgets import NO_START, is_fixed, read_control

# "Error: 3%" or "n = 4", but not "n >= 4" or "n == 4".
LABELLED = re.compile(r"([^:=\s][^:=]{0,39}?)(?:: +| *(?<![<>!~])=(?![=>]) *)(\S.*)")
TERMINAL_STYLE = re.compile(r"\x1b\[[\d;]*m")  # bold or coloured output
NOTHING_DRAWN = "nothing is drawn; draw with pyplot, or return a matplotlib figure"

cells: list["Cell"] = []  # those of the file that this process runs


class Interact:
    def __call__(self, function: Callable[..., Any] | None = None, /, **controls: Any) -> Any:
        """A decorator or a call. Each keyword is a control, written as for ipywidgets."""
        if function is None:
            return partial(self, **controls)
        cells.append(Cell(function, controls))
        return function

    def options(self, **_: object) -> "Interact":
        """In ipywidgets these say when to run the function. Here every frame is drawn ahead."""
        return self


interact = Interact()


def interactive(
    function: Callable[..., Any], _options: object = None, /, **controls: Any
) -> SimpleNamespace:
    """Cells often go on to lay out the widget that this returns, which does nothing here."""
    interact(function, **controls)
    parts = [SimpleNamespace(layout=SimpleNamespace()) for _ in range(len(cells[-1].controls) + 1)]
    return SimpleNamespace(children=parts, layout=SimpleNamespace())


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
        shared = SharedFigures([*open_figures(), *figures_in(namespace.values())])
        take_drawings()  # what was drawn outside the function is in no frame

        @wraps(self.function)
        def frame(**settings: Any) -> Frame:
            shared.begin_frame()
            with matplotlib.rc_context():  # a style that one frame sets is not the next one's
                with redirect_stdout(Printout()) as printed:
                    result = self.function(**settings, **self.fixed)
                    if isinstance(result, str | Number):  # a notebook shows it too
                        print(result)
                for figure in dict.fromkeys([*shared.end_frame(), *figures_in([result])]):
                    keep_and_close(figure)
                drawings = take_drawings()
            if not drawings and printed.getvalue().strip():  # as in "a must be less than b"
                drawings = [BLANK]
            values = result if isinstance(result, Mapping) else {}
            return as_frame(drawings, printed.getvalue(), values)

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
    drawings = take_drawings()
    made_without_pyplot = [f for f in figures_in(namespace.values()) if has_content(f)]
    frame = as_frame(list(drawings or made_without_pyplot), printed, {})
    return Figure(frame=lambda: frame)


def as_frame(panels: list[Any], printed: str, values: Mapping[str, Any]) -> Frame:
    if not panels:
        raise ValueError(NOTHING_DRAWN)
    names = ["plot", *(f"plot_{number}" for number in range(2, len(panels) + 1))]
    return Frame(dict(zip(names, panels, strict=True)), as_readouts(printed), values=values)


def as_readouts(printed: str) -> dict[str, str]:
    """Lines that each have a label are readouts of their own. Other output stays as printed."""
    printed = TERMINAL_STYLE.sub("", printed)
    lines = [LABELLED.fullmatch(line.rstrip()) for line in printed.splitlines() if line.strip()]
    labelled = {line[1].strip(): line[2] for line in lines if line}
    return labelled if len(labelled) == len(lines) else {"": printed.strip("\n")}
