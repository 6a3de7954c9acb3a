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
NO_SPACE = re.compile(r" *(?P<name>[a-z_][a-z0-9_-]*):(?P<value>[^\s/].*)")
TAG_OR_ANCHOR = re.compile(r"(?!!!str )[!&]\S*")


class Entry(NamedTuple):
    value: Typed | None  # None for a nested mapping, which no option takes
    line: int
    problem: str = ""  # a fault only if the entry is used


def read_mapping(text: str, start: Place, listing_settings: str = "") -> dict[str, Entry]:
    """Under the name `listing_settings`, a mapping such as {k: 8, n: 2} is read as "k=8&n=2"."""

    def place(line: int) -> Place:
        return Place(start.file, (start.line or 1) + line)

    # Pasted from a web page, the spaces around a name may be no-break ones.
    text = NAME.sub(lambda name: name[0].replace("\xa0", " "), text)
    try:
        root = yaml.compose(text, LOADER)
    except yaml.YAMLError as error:
        require_spaces(text, start)
        mark, problem = getattr(error, "problem_mark", None), getattr(error, "problem", error)
        if re.search("simple key|quoted|flow", getattr(error, "context", None) or ""):
            mark = getattr(error, "context_mark", mark)  # what was left open, not where that showed
        line = min(mark.line, text.count("\n")) if mark else 0
        advice = QUOTING if re.search("escape|hexdecimal", str(problem)) else ADVICE
        raise ContentError(Fault(place(line), f"not valid YAML: {problem}; {advice}")) from None
    if root is None:
        return {}
    if not isinstance(root, yaml.MappingNode):
        require_spaces(text, start)
        raise ContentError(Fault(start, f"expected a name and a value; {ADVICE}"))
    entries: dict[str, Entry] = {}
    for key, node in root.value:
        at = place(key.start_mark.line)
        if str(key.value) in entries:
            raise ContentError(Fault(at, f"'{key.value}' is given twice; keep one"))
        garbled = f"a backslash in '{key.value}' makes a control character; {QUOTING}"
        problem = garbled if is_garbled(node) else lost_text(node, text)
        value = as_settings(node) if key.value == listing_settings else None
        entries[str(key.value)] = Entry(value or as_typed(node), at.line or 1, problem)
    return entries


def require_spaces(text: str, start: Place) -> None:
    """YAML reads `start:6` as one word, and then stumbles on another line."""
    first = re.search(r"(?m)^ *(?=[^\s#])", text)
    margin = len(first[0]) if first else 0
    for number, line in enumerate(text.split("\n"), start.line or 1):
        if (typed := NO_SPACE.match(line)) and typed.start("name") == margin:
            advice = f"write '{typed['name']}: {typed['value']}'"
            message = f"a space is missing after the colon; {advice}"
            raise ContentError(Fault(Place(start.file, number), message))


def as_settings(node: yaml.Node) -> Typed | None:
    """None unless it is a mapping of plain values, or a list with such mappings in it."""
    items = node.value if isinstance(node, yaml.SequenceNode) else [node]
    if not any(isinstance(item, yaml.MappingNode) for item in items):
        return None
    settings = []
    for item in items:
        pairs = item.value if isinstance(item, yaml.MappingNode) else [(item,)]
        if not all(isinstance(part, yaml.ScalarNode) for pair in pairs for part in pair):
            return None
        settings.append("&".join("=".join(part.value for part in pair) for pair in pairs))
    return tuple(settings)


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
