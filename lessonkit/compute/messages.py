"""What passes between the main process and a worker."""

from pathlib import Path
from typing import NamedTuple

from lessonkit.computed import FigureData
from lessonkit.faults import Fault
from lessonkit.model import FigureSpec
from lessonkit.project import Project

DIED = "the figure's process died, perhaps out of memory; give it less to do"


class Job(NamedTuple):
    specs: list[FigureSpec]  # one to compute, or any number to check
    only_checks: bool
    project: Project
    language: str
    folder: Path  # the current one
    entry: Path | None  # None asks only for the figure's values
    cores: int  # to share its frames among


class Progress(NamedTuple):
    done: int
    frames: int
    size: int  # in bytes, so far


class Printed(NamedTuple):
    text: str


class Wrote(NamedTuple):
    path: str


class Finished(NamedTuple):
    data: FigureData | None = None  # when no entry was asked for
    faults: tuple[Fault, ...] = ()
    wrong_options: bool = False


class Ended(NamedTuple):
    """The worker is gone, with all that it started. It is the last message of every job."""


Message = Progress | Printed | Wrote | Finished | Ended
