"""What a worker process does. Each function's last message is its result."""

import sys
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from multiprocessing.connection import Connection
from pathlib import Path

from lessonkit.compute.inputs import INSTALLED, Inputs
from lessonkit.compute.loading import find_kind
from lessonkit.compute.options import convert_options
from lessonkit.compute.record import describe, draw_frames
from lessonkit.compute.schedule import Progress
from lessonkit.computed import Computed
from lessonkit.faults import ContentError, Fault, OptionError, Place
from lessonkit.figures.figure import Figure
from lessonkit.model import FigureSpec
from lessonkit.notes import taking_notes
from lessonkit.project import Project
from lessonkit.store import EntryWriter
from lessonkit.text import site_language

SECONDS_BETWEEN_REPORTS = 0.1


def check(pipe: Connection, specs: list[FigureSpec], project: Project) -> None:
    """Find a wrong option or a broken limit at once, however late its figure's turn is."""
    try:
        for spec in specs:
            with blame(spec, project):
                prepare(spec, project, lambda file: None)
    except ContentError:
        pipe.send(ContentError())  # the figure's own worker says what is wrong
    else:
        pipe.send(None)


def compute(
    pipe: Connection, spec: FigureSpec, project: Project, entry: Path | None, language: str
) -> None:
    """Write the figure to `entry`. Without one, send its values and draw nothing."""
    site_language.set(language)
    inputs = Inputs()
    reported = time.monotonic()
    try:
        with blame(spec, project) as suspects, taking_notes() as notes:
            make = prepare(spec, project, inputs.note)
            suspects.append(make.func)
            figure = make()
            data = describe(figure)
            suspects.append(figure.frame)
            if entry is None:
                figure.frame(next(iter(figure.positions)))
                pipe.send(Computed(data, {}))
                return
            writer = EntryWriter(entry)
            for done in draw_frames(figure, data, writer):
                if time.monotonic() - reported > SECONDS_BETWEEN_REPORTS:
                    pipe.send(Progress(done, len(figure.positions), writer.size))
                    reported = time.monotonic()
            data["notes"] = [(str(n.place.file), n.place.line, n.message) for n in notes]
            writer.finish({"data": data, "inputs": inputs.fingerprints()})
    except ContentError as error:
        pipe.send(error)
    else:
        pipe.send(None)


def prepare(spec: FigureSpec, project: Project, note: Callable[[Path], None]) -> partial[Figure]:
    sys.dont_write_bytecode = True  # bytecode is checked by the second, and edits come faster
    kind = find_kind(spec, project.content / "figures", note)
    options = convert_options(kind, spec, project.content, note)
    return partial(kind, **options)


@contextmanager
def blame(spec: FigureSpec, project: Project) -> Iterator[list[object]]:
    """Turn whatever goes wrong into a fault at the author's nearest line. When their code has
    returned already, that is the start of the last function put in the yielded list."""
    suspects: list[object] = []
    try:
        yield suspects
    except (ContentError, BrokenPipeError):
        raise
    except OptionError as error:
        raise ContentError(Fault(spec.place_of(error.option), str(error))) from None
    except (Exception, SystemExit) as error:
        codes = filter(None, (getattr(function, "__code__", None) for function in suspects))
        steps: list[tuple[str, int | None]] = [(c.co_filename, c.co_firstlineno) for c in codes]
        steps += [
            (step.filename, step.lineno) for step in traceback.extract_tb(error.__traceback__)
        ]
        cause = str(error)
        if isinstance(error, SyntaxError):
            steps.append((error.filename or "", error.lineno))
            cause = error.msg
        places = [Place(Path(name), line) for name, line in steps if not name.startswith(INSTALLED)]
        authors = [place for place in places if place.file.is_relative_to(project.content)]
        message = f"{type(error).__name__}: {cause}; mend the figure '{spec.id}'"
        raise ContentError(Fault(authors[-1] if authors else spec.place, message)) from None
