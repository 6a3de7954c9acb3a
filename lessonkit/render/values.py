"""Print a figure's value where the prose says {{ id.name }}."""

import math
from collections.abc import Mapping
from typing import Any

from lessonkit.computed import FigureData, FrameData
from lessonkit.faults import suggest
from lessonkit.model import ValueRef


class NoValue(Exception):
    pass


def print_value(reference: ValueRef, data: FigureData) -> str:
    value: Any = data["values"]
    path, reached = list(reference.path), reference.figure
    if path[0] == "at" and len(path) > 1 and "at" not in value:
        if not data["frames"]:  # not drawn, because of a fault elsewhere
            return ""
        value, reached = frame_at(path[1], data["frames"])["values"], f"{reached}.at[{path[1]}]"
        path = path[2:]
    for step in path:
        value = step_into(value, step.strip("'\" "), reached)
        reached += f"[{step}]" if step.lstrip("-").isdecimal() else f".{step}"
    return as_text(value, reference.format, reached)


def frame_at(typed: str, frames: list[FrameData]) -> FrameData:
    for frame in frames:
        position = frame["position"]
        try:
            if position == typed or math.isclose(float(typed), float(position), abs_tol=1e-12):
                return frame
        except (TypeError, ValueError):
            continue
    positions = [as_text(frame["position"], "", "") for frame in frames]
    raise NoValue(f"the slider has no position {typed}; {suggest(typed, positions)}")


def step_into(value: Any, step: str, reached: str) -> Any:
    if isinstance(value, Mapping):
        if step not in value:
            raise NoValue(f"{reached} has no value '{step}'; {suggest(step, value)}")
        return value[step]
    if not isinstance(value, list):
        raise NoValue(f"{reached} is a single value; remove what follows it")
    try:
        return value[int(step)]
    except (ValueError, IndexError):
        raise NoValue(f"{reached} has no item {step}; use 0 to {len(value) - 1}") from None


def as_text(value: Any, spec: str, reached: str) -> str:
    if isinstance(value, list):
        return ", ".join(as_text(item, spec, reached) for item in value)
    if isinstance(value, Mapping):
        raise NoValue(f"{reached} holds several values; {suggest('', value)}")
    if value is None:
        raise NoValue(f"{reached} is not a finite number here; print another value")
    if isinstance(value, float) and not spec:
        spec = ".0f" if 1e5 <= abs(value) < 1e15 else "g"
    try:
        return format(value, spec)
    except (ValueError, MemoryError, OverflowError):
        raise NoValue(
            f"'{spec}' cannot format {value!r}; use a Python format such as .1%"
        ) from None
