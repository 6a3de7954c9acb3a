"""Find a figure's frame from its controls' values, as an author types them."""

import math
from collections.abc import Iterable, Mapping, Sequence

from lessonkit.computed import ControlData, FigureData, Value
from lessonkit.faults import suggest
from lessonkit.model import FLAGS


class NoFrame(Exception):
    """Its message says what does not exist, and what does."""


def find_frame(data: FigureData, settings: Mapping[str, str]) -> int:
    """The frame with these values. A control that is left out is at its start.

    The name "" stands for the first slider, or else the first control, as in `at[8]`.
    """
    controls = data["controls"]
    chosen = indices_of(controls, data["start"])
    for name, typed in settings.items():
        number = find_control(controls, name)
        chosen[number] = find_value(controls[number], typed)
    return frame_of(controls, chosen)


def find_control(controls: Sequence[ControlData], name: str) -> int:
    names = [control["name"] for control in controls]
    if not controls:
        raise NoFrame("this figure has no controls; leave the values out")
    if not name:
        return next((i for i, control in enumerate(controls) if control["sort"] == "slider"), 0)
    if name not in names:
        raise NoFrame(f"the figure has no control '{name}'; {suggest(name, names)}")
    return names.index(name)


def find_value(control: ControlData, typed: str) -> int:
    """The index of a value, which may also be given by its label."""
    typed = typed.strip()
    spelt = [spelling(value) for value in control["values"]]
    for known in (spelt, control["labels"] if control["sort"] == "choice" else []):
        for form in (typed, typed.strip("'\"")):
            if form in known:
                return known.index(form)
    for index, value in enumerate(control["values"]):
        if means(typed, value):
            return index
    raise NoFrame(f"'{control['name']}' has no position {typed}; {suggest(typed, spelt)}")


def means(typed: str, value: Value) -> bool:
    if isinstance(value, bool):
        return FLAGS.get(typed.lower()) is value
    try:
        return not isinstance(value, str) and math.isclose(float(typed), value)
    except ValueError:
        return False


def spelling(value: Value) -> str:
    """A value as it stands in a link."""
    if isinstance(value, bool):
        return str(value).lower()
    return value if isinstance(value, str) else f"{value:z.12g}"


def indices_of(controls: Sequence[ControlData], frame: int) -> list[int]:
    """The index of each control's value in this frame."""
    indices = []
    for control in reversed(controls):
        frame, index = divmod(frame, len(control["values"]))
        indices.append(index)
    return indices[::-1]


def frame_of(controls: Sequence[ControlData], indices: Iterable[int]) -> int:
    frame = 0
    for control, index in zip(controls, indices, strict=True):
        frame = frame * len(control["values"]) + index
    return frame
