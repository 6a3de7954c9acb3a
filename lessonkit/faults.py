"""What an author is told when the content is wrong."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

ADVISED = 20  # faults of one sort


class Place(NamedTuple):
    file: Path
    line: int | None = None

    def __str__(self) -> str:
        here = Path.cwd()
        name = self.file.relative_to(here) if self.file.is_relative_to(here) else self.file
        return f"{name.as_posix()}:{self.line}" if self.line else name.as_posix()


class Fault(NamedTuple):
    place: Place
    message: str  # "what is wrong; how to mend it"

    def __str__(self) -> str:
        return f"{self.place}: {' '.join(self.message.splitlines())}"


def report_order(fault: Fault) -> tuple[bool, Path, int]:
    """The settings are read before any chapter."""
    file, line = fault.place
    return file.name != "site.toml", file, line or 0


class ContentError(Exception):
    """Stops the work, carrying every fault found so far in reading order."""

    def __init__(self, *faults: Fault) -> None:
        super().__init__(*faults)
        self.faults = sorted(dict.fromkeys(faults), key=report_order)

    def __str__(self) -> str:
        return "\n".join(map(str, self.faults))


class OptionError(Exception):
    """Raised by a figure that cannot use an option. It is reported at that option's line."""

    def __init__(self, option: str, message: str) -> None:
        super().__init__(message)
        self.option = option


def error_text(error: ContentError | OSError) -> str:
    if isinstance(error, ContentError):
        return str(error)
    place = Place(Path(error.filename)) if error.filename else "lessonkit"
    return f"{place}: {error.strerror or error}; check the file, its permissions and the disk"


def places_in(error: BaseException) -> list[Place]:
    """The lines that led to an exception, outermost first."""
    import traceback  # only a failing build pays for it

    steps = [(step.filename, step.lineno) for step in traceback.extract_tb(error.__traceback__)]
    if isinstance(error, SyntaxError):
        steps.append((error.filename or "", error.lineno))
    return [Place(Path(name), line) for name, line in steps]


def count(amount: int, noun: str) -> str:
    return f"{amount:,} {noun}{'' if amount == 1 else 's'}"


def suggest(name: str, known: Iterable[str], otherwise: str = "") -> str:
    """The "how to mend it" for a name that does not exist."""
    import difflib  # only a failing build pays for it

    spelling = {choice.casefold(): choice for choice in known}
    if close := difflib.get_close_matches(name.casefold(), spelling, n=1, cutoff=0.5):
        return f"did you mean '{spelling[close[0]]}'?"
    if otherwise or not spelling:
        return otherwise or "there are none to choose from"
    choices = list(spelling.values())
    return "choose from " + ", ".join(choices[:20]) + (", …" if len(choices) > 20 else "")


class Advice:
    """Finding the nearest name is slow, so only the first names that are asked about get one."""

    def __init__(self) -> None:
        self.given: dict[str, str] = {}

    def on(self, name: str, known: Iterable[str], otherwise: str) -> str:
        if name not in self.given and len(self.given) < ADVISED:
            self.given[name] = suggest(name, known, otherwise)
        return self.given.get(name, otherwise)
