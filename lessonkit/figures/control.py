"""A figure's controls: numbers give a slider, names a choice, and bools a tick box."""

import inspect
import math
from collections.abc import Callable, Mapping, Sequence, Sized
from dataclasses import dataclass, field
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lessonkit import limits
from lessonkit.computed import ControlData, Value
from lessonkit.controls import spelling
from lessonkit.faults import suggest

Positions = Sequence[Any] | NDArray[Any]
FEWEST_WORTH_KEEPING = 5  # of a slider's values


@dataclass(frozen=True)
class Control:
    """Positions with more said about them. A mapping gives each value a name to choose it by."""

    values: Positions | Mapping[str, Any]
    label: str = ""
    format: str | Callable[[Any], str] = ""  # for each value, as in "{:.0%}" or ".0%"
    marks: Mapping[float, str] = field(default_factory=dict)  # values to point out on a slider

    @property
    def arguments(self) -> list[Any]:
        """What the frame function is given."""
        return list(self.values.values() if isinstance(self.values, Mapping) else self.values)


def named_controls(positions: Any, frame: Callable[..., Any]) -> dict[str, Control]:
    """A lone control is named after the frame function's parameter."""
    if not isinstance(positions, Mapping):
        parameters = [] if inspect.isbuiltin(frame) else inspect.signature(frame).parameters
        positions = {} if positions is None else {next(iter(parameters), "position"): positions}
    controls = {
        str(name): given if isinstance(given, Control) else Control(given)
        for name, given in positions.items()
    }
    for name, control in controls.items():
        if isinstance(control.values, str) or not isinstance(control.values, Sized):
            raise TypeError(f"the positions of '{name}' cannot be listed; give them as a list")
        if not len(control.values):
            raise ValueError(f"'{name}' has no positions; give it at least one")
    refuse_too_many({name: len(control.values) for name, control in controls.items()})
    return controls


def refuse_too_many(lengths: Mapping[str, int]) -> None:
    if (total := math.prod(lengths.values())) > limits.FRAMES:
        longest = max(lengths, key=lengths.__getitem__)
        product = " × ".join(f"{name} {length:,}" for name, length in lengths.items())
        fitting = limits.FRAMES * lengths[longest] // total
        advice = f"'{longest}' to {fitting:,} values or fewer"
        if fitting < FEWEST_WORTH_KEEPING:
            advice = shorten_evenly(lengths)
        raise ValueError(
            f"there are {total:,} positions ({product}), past the limit of {limits.FRAMES:,}; "
            f"shorten {advice}"
        )


def shorten_evenly(lengths: Mapping[str, int]) -> str:
    """Advice for when no one control can make room alone."""
    for most in range(limits.FRAMES, 1, -1):
        if math.prod(min(length, most) for length in lengths.values()) <= limits.FRAMES:
            names = ", ".join(f"'{name}'" for name, length in lengths.items() if length > most)
            return f"{names} to {most:,} values or fewer"
    return "the list of controls"


def control_data(name: str, control: Control) -> ControlData:
    given = [item.item() if isinstance(item, np.generic) else item for item in control.arguments]
    given = without_rounding_errors(given)
    named = isinstance(control.values, Mapping)
    labels = [str(key) for key in control.values] if named else labels_of(given, control.format)
    # A value that JSON cannot hold, such as a function, is known by its label.
    values: list[Value] = [
        item if isinstance(item, str) or is_number(item) else label
        for item, label in zip(given, labels, strict=True)
    ]
    if named and len(set(map(spelling, values))) < len(values):
        values = list(labels)
    is_tick = len(given) == 2 and given[0] is False and given[1] is True and not named
    is_slider = not named and all(is_number(v) and not isinstance(v, bool) for v in given)
    return ControlData(
        name=name,
        label=control.label or name.replace("_", " "),
        sort="tick" if is_tick else "slider" if is_slider else "choice",
        values=values,
        labels=labels,
        marks=[(nearest(name, control, value), text) for value, text in control.marks.items()],
        readout=None,
        dragged=is_slider,
    )


def without_rounding_errors(values: list[Any]) -> list[Any]:
    """Even steps as they were meant: np.arange(-2, 2, 0.1) has 1.8e-15 for 0."""
    if len(values) < 3 or not all(isinstance(v, float) and is_number(v) for v in values):
        return values
    steps = np.diff(values)
    if not steps[0] or not np.allclose(steps, steps[0], rtol=1e-9, atol=0):
        return values
    return [0.0 if abs(value / steps[0]) < 1e-9 else value for value in values]


def is_number(value: Any) -> bool:
    return isinstance(value, int | float) and math.isfinite(value)


def labels_of(values: list[Any], form: str | Callable[[Any], str]) -> list[str]:
    if callable(form):
        return list(map(form, values))
    if form:
        return [form.format(value) if "{" in form else format(value, form) for value in values]
    if all(isinstance(value, Real) and not isinstance(value, bool) for value in values):
        # As few digits as tell the values apart. A whole number keeps them all.
        for digits in range(4, 18):
            labels = [f"{v:z.{digits}g}" if v % 1 or abs(v) >= 1e9 else f"{v:z.0f}" for v in values]
            if len(set(labels)) == len(set(values)):
                break
        return [label.replace("-", "−") for label in labels]
    return [str(getattr(value, "__name__", value)) for value in values]


def nearest(name: str, control: Control, wanted: Any) -> int:
    """The index of the value or the name `wanted` or, among numbers, of the nearest."""
    values = control.arguments
    for known in (values, control.values):
        for index, value in enumerate(known):
            if value is wanted or np.array_equal(value, wanted):
                return index
    if not all(isinstance(value, Real) for value in (wanted, *values)):
        advice = suggest(str(wanted), map(str, values))
        raise ValueError(f"{wanted!r} is not a position of '{name}'; {advice}")
    return int(np.abs(np.array(values, float) - wanted).argmin())
