"""Print a figure's value where the prose or a formula says {{ id.name }}."""

import html
import re
from collections.abc import Mapping
from typing import Any

from lessonkit.computed import FigureData
from lessonkit.controls import NoFrame, find_frame
from lessonkit.faults import suggest
from lessonkit.model import ValueRef

SETTING = re.compile(r"""\s*(\w+)\s*=\s*("[^"]*"|'[^']*'|.*?)\s*(?:,(?=\s*\w+\s*=)|,?\s*$)""")
NEGATIVE_ZERO = re.compile(r"^( *)-(?=[0.,]+(?:%|[eE]\+00)? *$)")
CELL = '<mtd style="text-align: right;justify-items: end;">'


class NoValue(Exception):
    pass


def print_value(reference: ValueRef, data: FigureData, in_maths: bool = False) -> str:
    """As HTML, or as one MathML element."""
    value: Any = data["values"]
    path, reached = list(reference.path), reference.figure
    if path[0] == "at" and len(path) > 1 and "at" not in value:
        if not data["frames"]:  # not drawn, because of a fault elsewhere
            return ""
        try:
            value = data["frames"][find_frame(data, read_settings(path[1]))]["values"]
        except NoFrame as error:
            raise NoValue(str(error)) from None
        path, reached = path[2:], f"{reached}.at[{path[1]}]"
    elif path[0] not in value and data["frames"] and path[0] in data["frames"][0]["values"]:
        raise NoValue(f"'{path[0]}' belongs to a frame; write {reached}.at[…].{path[0]}")
    for step in path:
        value = step_into(value, step.strip("'\" "), reached)
        reached += f"[{step}]" if step.lstrip("-").isdecimal() else f".{step}"
    if in_maths:
        return as_mathml(value, reference.format, reached)
    return html.escape(as_text(value, reference.format, reached))


def read_settings(typed: str) -> dict[str, str]:
    """What stands in at[…]: a lone position, or `name=value` for some of the controls."""
    if not SETTING.match(typed):
        return {"": typed}
    pairs = SETTING.findall(typed)
    if len(dict(pairs)) < len(pairs):
        raise NoValue(f"at[{typed}] names a control twice; keep one")
    return dict(pairs)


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
        between = "; " if any(isinstance(item, list) for item in value) else ", "
        return between.join(as_text(item, spec, reached) for item in value)
    if isinstance(value, Mapping):
        raise NoValue(f"{reached} holds several values; {suggest('', value)}")
    if value is None:
        raise NoValue(f"{reached} is not a finite number here; print another value")
    if isinstance(value, float) and not spec:
        spec = ".0f" if 1e5 <= abs(value) < 1e15 else "g"
    try:
        text = format(value, spec)
    except (ValueError, MemoryError, OverflowError):
        raise NoValue(
            f"'{spec}' cannot format {value!r}; use a Python format such as .1%"
        ) from None
    return NEGATIVE_ZERO.sub(r"\1", text) if isinstance(value, float) else text


def as_mathml(value: Any, spec: str, reached: str) -> str:
    if isinstance(value, list):
        return as_matrix(value, spec, reached)
    text = html.escape(as_text(value, spec, reached))
    if isinstance(value, str | bool):
        return f"<mtext>{text}</mtext>"
    text = text.strip().replace("-", "−")
    if power := re.fullmatch(r"(.*\d)[eE](?:\+|(−))0*(\d+)", text):
        ten = f"<msup><mn>10</mn><mn>{power[2] or ''}{power[3]}</mn></msup>"
        return f"<mrow><mn>{power[1]}</mn><mo>×</mo>{ten}</mrow>"
    return f"<mn>{text}</mn>"


def as_matrix(items: list[Any], spec: str, reached: str) -> str:
    """A flat list is a column."""
    rows = [item if isinstance(item, list) else [item] for item in items]
    if len(set(map(len, rows))) > 1 or any(isinstance(x, list) for row in rows for x in row):
        raise NoValue(f"{reached} is not a matrix; print one item of it, as in {reached}[0]")
    cells = ("".join(f"{CELL}{as_mathml(x, spec, reached)}</mtd>" for x in row) for row in rows)
    table = "".join(f"<mtr>{row}</mtr>" for row in cells)
    return f"<mrow><mo>[</mo><mtable>{table}</mtable><mo>]</mo></mrow>"
