"""Give a figure its options, converted as the type hints of its function say."""

import inspect
import math
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, NamedTuple, Union, get_args, get_origin, get_type_hints

from lessonkit.faults import ContentError, Fault, OptionError, suggest
from lessonkit.files import locate
from lessonkit.model import FLAGS, FigureSpec, Typed

DECIMAL = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?")


class BlockOptions(NamedTuple):
    """What every block takes, unless its kind has a parameter of the same name."""

    alt: str = ""
    wide: bool | None = None
    stills: Sequence[str] = ()


def convert_options(
    kind: Callable[..., Any], spec: FigureSpec, content: Path, note_read: Callable[[Path], None]
) -> tuple[dict[str, Any], BlockOptions]:
    listed = inspect.signature(kind).parameters.values()
    parameters = {p.name: p for p in listed if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)}
    hints = get_type_hints(BlockOptions) | {
        name: hint_from_default(p) for name, p in parameters.items()
    }
    hints |= get_type_hints(getattr(kind, "func", kind), include_extras=True)
    known = [*parameters, *BlockOptions._fields]
    options, faults = {}, []

    def find_file(name: str) -> Path:
        note_read(spec.place.file.parent / name)  # a file put here later would win
        note_read(file := locate(name, [spec.place.file.parent, content], content, place))
        return file

    for name, typed in spec.options.items():
        place = spec.place_of(name)
        if name not in known:
            advice = suggest(name, known)
            faults.append(Fault(place, f"{spec.kind} has no option '{name}'; {advice}"))
            continue
        try:
            options[name] = convert(typed, hints[name], find_file)
        except ValueError as error:
            shown = typed if isinstance(typed, str) else list(typed)
            faults.append(Fault(place, f"{name}: {shown} {error}"))
        except OptionError as error:
            faults.append(Fault(place, str(error)))
        except ContentError as error:
            faults += error.faults
    for name, parameter in parameters.items():
        if parameter.default is parameter.empty and name not in spec.options:
            faults.append(Fault(spec.place, f"{spec.kind} needs '{name}'; add that option"))
    if faults:
        raise ContentError(*faults)
    block = {name: options.pop(name) for name in options.keys() - parameters.keys()}
    return options, BlockOptions(**block)


def hint_from_default(parameter: inspect.Parameter) -> Any:
    """With no hint, an option is of its default's type."""
    default = parameter.default
    if isinstance(default, list | tuple):
        return list[type(default[0]) if default else str]  # type: ignore[misc]
    if isinstance(default, Path):
        return Path
    return type(default) if isinstance(default, int | float) else str


def convert(typed: Typed, hint: Any, find_file: Callable[[str], Path]) -> Any:
    origin, arguments = get_origin(hint) or hint, get_args(hint)
    if origin is Annotated:
        value = convert(typed, arguments[0], find_file)
        for check in filter(callable, arguments[1:]):
            check(value)
        return value
    if origin in (Union, UnionType):
        return convert_to_any(typed, [a for a in arguments if a is not NoneType], find_file)
    if origin in (list, tuple, Sequence):
        items = typed if isinstance(typed, tuple) else re.split(r"\s*,\s*", typed)
        if not any(items):
            raise ValueError("is empty; list at least one, or leave the option out")
        values = [convert(item, arguments[0] if arguments else str, find_file) for item in items]
        return values if origin is list else tuple(values)
    if isinstance(typed, tuple):
        raise ValueError("is a list; give one value")
    if not typed:
        raise ValueError("has no value; give one, or leave the option out")
    if origin is Literal:
        choices = {str(choice): choice for choice in arguments}
        if typed not in choices:
            raise ValueError(f"is not known; {suggest(typed, choices)}")
        return choices[typed]
    return find_file(typed) if hint is Path else convert_scalar(typed, hint)


def convert_to_any(typed: Typed, hints: list[Any], find_file: Callable[[str], Path]) -> Any:
    """The first of `hints` that fits."""
    if len(hints) > 1 and isinstance(typed, str):
        words = [
            str(word) for hint in hints if get_origin(hint) is Literal for word in get_args(hint)
        ]
        if Path in hints and words and typed not in words and not re.search(r"[./\\]", typed):
            raise ValueError(f"is not a file's name, nor known; {suggest(typed, words)}")
    for hint in hints[:-1]:
        try:
            return convert(typed, hint, find_file)
        except ValueError:
            continue
    return convert(typed, hints[-1], find_file)


def convert_scalar(text: str, hint: Any) -> Any:
    if hint is bool:
        if (flag := FLAGS.get(text.lower())) is None:
            raise ValueError("is neither true nor false; write one of them")
        return flag
    if hint is int:
        if not re.fullmatch(r"[+-]?[0-9][0-9_]{0,30}", text):
            raise ValueError("is not a whole number; write one, such as 8")
        return int(text.replace("_", ""))
    if hint is float:
        if not DECIMAL.fullmatch(text) or math.isinf(float(text)):
            raise ValueError("is not a number; write one, such as 0.5")
        return float(text)
    if hint is not str:
        raise TypeError(f"an option cannot be of the type {hint}")
    return text
