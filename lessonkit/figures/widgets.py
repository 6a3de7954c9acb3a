"""Read a control that is written as for ipywidgets, which need not be installed."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from numbers import Integral, Real
from types import SimpleNamespace
from typing import Any

import numpy as np

from lessonkit.figures.control import Control, refuse_too_many
from lessonkit.figures.plain_math import plain_math

FLOAT_STEP = 0.1  # ipywidgets' own default
NO_START = object()


@dataclass(frozen=True)
class fixed:
    """An argument that is the same in every frame, and has no control."""

    value: Any


# Stand-ins for ipywidgets' classes, with their defaults, so that a cell needs one import only.
def widget(value: Any = NO_START, **attributes: Any) -> SimpleNamespace:
    return SimpleNamespace(value=value, **attributes)


def IntSlider(
    value: Any = NO_START, min: int = 0, max: int = 100, step: int = 1, **attributes: Any
) -> SimpleNamespace:
    return widget(value, min=min, max=max, step=step, **attributes)


FloatSlider = partial(widget, min=0.0, max=100.0, is_float=True)
FloatLogSlider = partial(widget, min=0.0, max=4.0, base=10.0, is_float=True)
Layout = widget
Checkbox = ToggleButton = partial(widget, options=[False, True])
Dropdown = RadioButtons = Select = SelectionSlider = ToggleButtons = partial(widget, options=[])


def is_fixed(given: Any) -> bool:
    return type(given).__name__ == "fixed"  # ours or ipywidgets'


def is_range(given: Any) -> bool:
    """(low, high) or (low, high, step)."""
    is_short = isinstance(given, tuple) and len(given) in (2, 3)
    return is_short and all(isinstance(number, Real) for number in given)


def read_control(name: str, given: Any, default: Any) -> tuple[Control, Any]:
    """The control and its start. `default` is the parameter's, or NO_START."""
    if isinstance(given, np.generic):
        given = given.item()
    if isinstance(given, Control):
        return given, default
    if isinstance(given, bool):
        return Control([False, True]), given
    if isinstance(given, int | float):
        low, high = sorted((-given, 3 * given)) if given else (given, given + 1)
        return Control(steps(name, low, high, start=given)), given
    if is_range(given):
        values = steps(name, *given, start=default)
        return Control(values), values[(len(values) - 1) // 2] if default is NO_START else default
    if isinstance(given, Iterable) and not isinstance(given, str | bytes):
        control = Control(options_of(given))
        is_listed = any(np.array_equal(default, value) for value in control.arguments)
        has_nearest = all(isinstance(value, Real) for value in (default, *control.arguments))
        return control, default if is_listed or has_nearest else NO_START
    return read_widget(name, given)


def read_widget(name: str, given: Any) -> tuple[Control, Any]:
    """As in ipywidgets, it starts at its own value, whatever the parameter's default."""
    value = getattr(given, "value", None)
    label = plain_math(str(getattr(given, "description", ""))).rstrip(": ")
    start = NO_START if value is None else value
    if hasattr(given, "options") and not isinstance(getattr(given, "index", 0), tuple):
        return Control(options_of(given.options), label), start
    if isinstance(value, bool):
        return Control([False, True], label), value
    if hasattr(given, "min") and hasattr(given, "max") and not isinstance(value, tuple):
        return read_slider(name, given, label, start)
    what = "free text" if isinstance(given, str) or isinstance(value, str) else type(given).__name__
    raise TypeError(
        f"the values of '{name}' cannot be listed, since it is {what}; "
        f"give it a list or a range, or write {name}=fixed(…)"
    )


def read_slider(name: str, slider: Any, label: str, start: Any) -> tuple[Control, Any]:
    number = float if getattr(slider, "is_float", isinstance(slider.value, float)) else int
    low, high = number(slider.min), number(slider.max)
    step = number(getattr(slider, "step", None) or 0) or None
    if base := getattr(slider, "base", None):  # its ends and its step are powers
        values = [float(f"{base**power:.12g}") for power in steps(name, low, high, step)]
        values = including(start, values, base**high)
    else:
        values = steps(name, low, high, step, start=start)
    usual_start = 1 if base else 0  # as in ipywidgets
    return Control(values, label), usual_start if start is NO_START else start


def steps(name: str, low: Any, high: Any, step: Any = None, *, start: Any = NO_START) -> list[Any]:
    whole = all(isinstance(v, Integral) for v in (low, high, 1 if step is None else step))
    if step is None:
        step = 1 if whole else FLOAT_STEP
        while not whole and 0 < high - low < 1.5 * step:  # or the slider could hardly move
            step /= 10
    if not (step > 0 and low <= high):
        raise ValueError(f"'{name}' runs from {low} to {high} by {step}; write (low, high, step)")
    count = math.floor((high - low) / step + 1e-9) + 1
    refuse_too_many({name: count})  # before they are listed
    if whole:
        return including(start, list(range(low, high + 1, step)), high)
    digits = 11 - math.floor(math.log10(max(abs(low), abs(high), step)))
    values = [round(float(low + index * step), digits) + 0.0 for index in range(count)]
    return including(start, values, high)


def including(start: Any, values: list[Any], high: Any) -> list[Any]:
    """A start that is in range is a position too, even if no step lands on it."""
    is_in_range = isinstance(start, Real) and values[0] < start <= high
    if not is_in_range or np.isclose(values, start, rtol=1e-9, atol=0).any():
        return values
    return sorted({*values, type(values[0])(start)})


def options_of(given: Iterable[Any]) -> list[Any] | Mapping[str, Any]:
    if isinstance(given, Mapping):
        return given
    options = list(given)
    are_pairs = all(isinstance(item, tuple | list) and len(item) == 2 for item in options)
    if are_pairs and len(named := {str(label): value for label, value in options}) == len(options):
        return named
    return options
