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

FLOAT_STEP = 0.1  # ipywidgets' own default
NO_START = object()


@dataclass(frozen=True)
class fixed:
    """An argument that is the same in every frame, and has no control."""

    value: Any


def widget(value: Any = NO_START, **attributes: Any) -> SimpleNamespace:
    return SimpleNamespace(value=value, **attributes)


# Stand-ins for ipywidgets' classes, with their defaults, so that a cell needs one import only.
IntSlider = partial(widget, min=0, max=100, step=1)
FloatSlider = partial(widget, min=0.0, max=100.0, step=FLOAT_STEP, is_float=True)
FloatLogSlider = partial(widget, min=0.0, max=4.0, step=FLOAT_STEP, base=10.0, is_float=True)
Layout = widget
Checkbox = ToggleButton = partial(widget, options=[False, True])
Dropdown = RadioButtons = Select = SelectionSlider = ToggleButtons = partial(widget, options=[])


def is_fixed(given: Any) -> bool:
    return type(given).__name__ == "fixed"  # ours or ipywidgets'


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
        return Control(including(given, steps(name, low, high))), given
    if (
        isinstance(given, tuple)
        and len(given) in (2, 3)
        and all(isinstance(v, Real) for v in given)
    ):
        values = including(default, steps(name, *given))
        return Control(values), values[(len(values) - 1) // 2] if default is NO_START else default
    if isinstance(given, Iterable) and not isinstance(given, str | bytes):
        control = Control(options_of(given))
        is_listed = any(np.array_equal(default, value) for value in control.arguments)
        return control, default if is_listed or isinstance(default, Real) else NO_START
    return read_widget(name, given, default)


def read_widget(name: str, given: Any, default: Any) -> tuple[Control, Any]:
    value = getattr(given, "value", None)
    label = str(getattr(given, "description", "")).rstrip(": ")
    start = default if value is NO_START or value is None else value
    if hasattr(given, "options") and not isinstance(getattr(given, "index", 0), tuple):
        return Control(options_of(given.options), label), start
    if isinstance(value, bool):
        return Control([False, True], label), value
    if hasattr(given, "min") and hasattr(given, "max") and not isinstance(value, tuple):
        is_float = getattr(given, "is_float", isinstance(value, float))
        number = float if is_float else int
        step = getattr(given, "step", None) or (FLOAT_STEP if is_float else 1)
        values = steps(name, number(given.min), number(given.max), number(step) or 1)
        if base := getattr(given, "base", None):
            values = [float(f"{base**power:.12g}") for power in values]
        return Control(including(start, values), label), (
            1 if base else 0
        ) if start is NO_START else start
    what = "free text" if isinstance(given, str) or isinstance(value, str) else type(given).__name__
    raise TypeError(
        f"the values of '{name}' cannot be listed, since it is {what}; "
        f"give it a list or a range, or write {name}=fixed(…)"
    )


def steps(name: str, low: Any, high: Any, step: Any = None) -> list[Any]:
    whole = all(isinstance(v, Integral) for v in (low, high, 1 if step is None else step))
    step = (1 if whole else FLOAT_STEP) if step is None else step
    if not (step > 0 and low <= high):
        raise ValueError(f"'{name}' runs from {low} to {high} by {step}; write (low, high, step)")
    count = math.floor((high - low) / step + 1e-9) + 1
    refuse_too_many({name: count})  # before they are listed
    if whole:
        return list(range(low, high + 1, step))
    digits = 11 - math.floor(math.log10(max(abs(low), abs(high), step)))
    return [round(float(low + index * step), digits) + 0.0 for index in range(count)]


def including(start: Any, values: list[Any]) -> list[Any]:
    """A start that falls between two steps is a position too."""
    is_between = isinstance(start, int | float) and values[0] < start < values[-1]
    if not is_between or np.isclose(values, start, rtol=1e-9, atol=0).any():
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
