"""Read the YAML of front matter and figure options, leaving every value as it was typed."""

import re
from typing import NamedTuple

import yaml

from lessonkit.faults import ContentError, Fault, Place
from lessonkit.model import FLAGS, Typed

# The base loaders guess no types, so a column named "no" or "1.10" keeps its name.
LOADER = yaml.CBaseLoader if yaml.__with_libyaml__ else yaml.BaseLoader
ADVICE = "write one 'name: value' a line, and quote a value that holds ':' or '#'"
QUOTING = "write TeX between single quotes, which keep backslashes"
# Between double quotes, YAML turns the start of \beta or \theta into a control character.
# A tab or a line break may be meant, but not in a formula.
CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")
NAME = re.compile(r"^[ \xa0]*[\w-]+:[ \xa0]*", re.M)
NUMBER_SIGN = re.compile(r" +#(?:[^\s#].*| \d+(?:[:.,].*| *$))", re.M)  # not "# a comment"
TAG_OR_ANCHOR = re.compile(r"(?!!!str )[!&]\S*")


class Entry(NamedTuple):
    value: Typed | None  # None for a nested mapping, which no option takes
    line: int
    problem: str = ""  # a fault only if the entry is used


def read_mapping(text: str, start: Place) -> dict[str, Entry]:
    def place(line: int) -> Place:
        return Place(start.file, (start.line or 1) + line)

    # Pasted from a web page, the spaces around a name may be no-break ones.
    text = NAME.sub(lambda name: name[0].replace("\xa0", " "), text)
    try:
        root = yaml.compose(text, LOADER)
    except yaml.YAMLError as error:
        mark, problem = getattr(error, "problem_mark", None), getattr(error, "problem", error)
        line = min(mark.line, text.count("\n")) if mark else 0
        advice = QUOTING if re.search("escape|hexdecimal", str(problem)) else ADVICE
        raise ContentError(Fault(place(line), f"not valid YAML: {problem}; {advice}")) from None
    if root is None:
        return {}
    if not isinstance(root, yaml.MappingNode):
        raise ContentError(Fault(start, f"expected a name and a value; {ADVICE}"))
    entries: dict[str, Entry] = {}
    for key, node in root.value:
        at = place(key.start_mark.line)
        if str(key.value) in entries:
            raise ContentError(Fault(at, f"'{key.value}' is given twice; keep one"))
        garbled = f"a backslash in '{key.value}' makes a control character; {QUOTING}"
        problem = garbled if is_garbled(node) else lost_text(node, text)
        entries[str(key.value)] = Entry(as_typed(node), at.line or 1, problem)
    return entries


def as_typed(node: yaml.Node, depth: int = 0) -> Typed | None:
    if isinstance(node, yaml.ScalarNode):
        return str(node.value)
    if isinstance(node, yaml.SequenceNode) and depth < 3:
        items = [as_typed(item, depth + 1) for item in node.value]
        return None if None in items else tuple(item for item in items if item is not None)
    return None


def is_garbled(node: yaml.Node, depth: int = 0) -> bool:
    if isinstance(node, yaml.SequenceNode):
        return depth < 3 and any(is_garbled(item, depth + 1) for item in node.value)
    if not isinstance(node, yaml.ScalarNode) or node.style != '"':
        return False
    formulas = "$".join(node.value.split("$")[1:-1:2])
    return bool(CONTROL.search(node.value) or re.search(r"[\t\n][a-z]", formulas))


def lost_text(node: yaml.Node, text: str) -> str:
    """YAML drops the end of `Problem set #3` as a comment, and the start of `!New notes`."""
    if not isinstance(node, yaml.ScalarNode) or node.style:
        return ""
    is_phrase = not re.fullmatch(r"[-+\d.]+", node.value) and as_flag(node.value) is None
    after = NUMBER_SIGN.match(text, node.end_mark.index) if is_phrase else None
    if lost := after or TAG_OR_ANCHOR.match(text, node.start_mark.index):
        return f"YAML would drop '{lost[0].strip()}'; put the whole value in quotes"
    return ""


def as_flag(value: Typed | None) -> bool | None:
    return FLAGS.get(value.lower()) if isinstance(value, str) else None
