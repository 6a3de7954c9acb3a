"""Read BibTeX's syntax. pybtex gets one entry at a time, so a broken one spoils no other."""

import re
from pathlib import Path
from typing import NamedTuple

from pybtex.database.input.bibtex import LowLevelParser, month_names
from pybtex.scanner import Pattern, PrematureEOF, PybtexSyntaxError

from lessonkit.faults import Fault, Place

# Between entries, all is comment: an address with an @ in it, and an entry behind a %.
START = re.compile(
    r"%.*|@(?:comment|preamble)\b|@(?P<kind>\w+)\s*[{(]\s*(?P<key>[^\s,{}]*)"
    r"|^[ \t]*(?P<odd>@)(?!comment|preamble)",
    re.M | re.I,
)
NEXT_ENTRY = re.compile(r"\n[ \t]*@\w+[ \t]*[{(]|\Z")
STRAY_FIELD = re.compile(r"[\s,]*[\w-]+\s*=")
UNDEFINED = "\0"  # stands on both sides of a name that no @string defines


class Entry(NamedTuple):
    kind: str
    key: str
    place: Place
    fields: dict[str, list[str]]  # as TeX; a field may be given twice
    is_broken: bool = False


class Parser(LowLevelParser):  # type: ignore[misc]
    WHITESPACE = Pattern(r"(?:\s|%.*)+", "whitespace")  # as in Biber, % hides a field


class Strings(dict[str, str]):
    """Few files define every name that they use, and it matters only in a published field."""

    def __setitem__(self, name: str, text: str) -> None:
        super().__setitem__(name.lower(), text)

    def __getitem__(self, name: str) -> str:
        return self.get(name.lower(), f"{UNDEFINED}{name}{UNDEFINED}")


def read_entries(text: str, file: Path) -> tuple[list[Entry], list[Fault]]:
    entries, faults, strings = [], [], Strings(month_names)
    position, counted, line = 0, 0, 1
    while start := START.search(text, position):
        position, kind = start.end(), (start["kind"] or "").lower()
        if not (kind or start["odd"]):
            continue
        line, counted = line + text.count("\n", counted, start.start()), start.start()
        following = NEXT_ENTRY.search(text, position)
        assert following
        source, place = text[counted : following.start()], Place(file, line)
        parser = Parser(source, macros=strings)
        try:
            command, body = next(iter(parser), ("comment", ("", [])))
            if STRAY_FIELD.match(source, parser.pos):
                raise PybtexSyntaxError("a } ends it before its last field", parser)
        except PybtexSyntaxError as error:
            faults.append(broken(start["key"], place, error))
            entries.append(Entry(kind, start["key"] or "", place, {}, is_broken=True))
            position = following.start()
            continue
        position = counted + parser.pos
        if (kind := command.lower()) not in ("comment", "preamble", "string"):
            fields: dict[str, list[str]] = {}
            for name, parts in body[1]:
                fields.setdefault(name.lower(), []).append(" ".join("".join(parts).split()))
            entries.append(Entry(kind, body[0], place, fields))
    return entries, faults


def broken(key: str | None, start: Place, error: PybtexSyntaxError) -> Fault:
    entry = f"the entry '{key}'" if key else "this entry"
    if isinstance(error, PrematureEOF):
        return Fault(start, f"{entry} never ends; close each of its braces and quotes")
    place = Place(start.file, start.line + error.lineno - 1)
    advice = "write @type{key, name = {value}, …}, with a comma after each field"
    return Fault(place, f"{entry} is broken here: {error.args[0]}; {advice}")
