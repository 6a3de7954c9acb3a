"""Read the YAML of front matter and figure options, leaving every value as it was typed."""

from typing import NamedTuple

import yaml

from lessonkit.faults import ContentError, Fault, Place
from lessonkit.model import FLAGS, Typed

# The base loaders guess no types, so a column named "no" or "1.10" keeps its name.
LOADER = yaml.CBaseLoader if yaml.__with_libyaml__ else yaml.BaseLoader
ADVICE = "write one 'name: value' a line, and quote a value that holds ':' or '#'"


class Entry(NamedTuple):
    value: Typed | None  # None for a nested mapping, which no option takes
    line: int


def read_mapping(text: str, start: Place) -> dict[str, Entry]:
    def place(line: int) -> Place:
        return Place(start.file, (start.line or 1) + line)

    try:
        root = yaml.compose(text, LOADER)
    except yaml.YAMLError as error:
        mark, problem = getattr(error, "problem_mark", None), getattr(error, "problem", error)
        line = min(mark.line, text.count("\n")) if mark else 0
        raise ContentError(Fault(place(line), f"not valid YAML: {problem}; {ADVICE}")) from None
    if root is None:
        return {}
    if not isinstance(root, yaml.MappingNode):
        raise ContentError(Fault(start, f"expected a name and a value; {ADVICE}"))
    entries: dict[str, Entry] = {}
    for key, node in root.value:
        at = place(key.start_mark.line)
        if str(key.value) in entries:
            raise ContentError(Fault(at, f"'{key.value}' is given twice; keep one"))
        entries[str(key.value)] = Entry(as_typed(node), at.line or 1)
    return entries


def as_typed(node: yaml.Node, depth: int = 0) -> Typed | None:
    if isinstance(node, yaml.ScalarNode):
        return str(node.value)
    if isinstance(node, yaml.SequenceNode) and depth < 3:
        items = [as_typed(item, depth + 1) for item in node.value]
        return None if None in items else tuple(item for item in items if item is not None)
    return None


def as_flag(value: Typed | None) -> bool | None:
    return FLAGS.get(value.lower()) if isinstance(value, str) else None
