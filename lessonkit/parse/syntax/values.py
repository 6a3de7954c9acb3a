"""Read {{ figure.name:format }}, in the prose or in a formula."""

import re

from lessonkit.faults import Place
from lessonkit.model import ValueRef

BRACES = r"\{\{\s*[A-Za-z][^{}]*\}\}"
STEP = r"\.([\w-]+)|\[([^\[\]]+)\]"
VALUE = re.compile(rf"(?P<figure>[\w-]+)(?P<path>(?:{STEP})+)\s*(?::(?P<format>.*))?")


def read_value(braces: str, place: Place) -> ValueRef | None:
    if not (value := VALUE.fullmatch(braces[2:-2].strip())):
        return None
    path = tuple(name or index for name, index in re.findall(STEP, value["path"]))
    return ValueRef(value["figure"], path, (value["format"] or "").strip(), place)
