"""Turn whatever goes wrong in a figure into a fault at the author's nearest line."""

import inspect
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from lessonkit.compute.dependencies import INSTALLED
from lessonkit.faults import ContentError, Fault, OptionError, Place, places_in
from lessonkit.model import FigureSpec
from lessonkit.project import Project


@contextmanager
def blame(
    spec: FigureSpec,
    project: Project,
    function: Any = None,
    settings: Mapping[str, Any] | None = None,
) -> Iterator[None]:
    """If the author's code has returned already, the fault is at the start of `function`."""
    try:
        yield
    except (ContentError, BrokenPipeError):
        raise
    except OptionError as error:
        raise ContentError(Fault(spec.place_of(error.option), str(error))) from None
    except (Exception, SystemExit) as error:
        places = [Place(file, 1) for file in project.figure_files(spec.kind) if file.is_file()][:1]
        if code := getattr(inspect.unwrap(function), "__code__", None):
            places.append(Place(Path(code.co_filename), code.co_firstlineno))
        places += places_in(error)
        authors = [
            place
            for place in places
            if place.file.is_relative_to(project.content)
            and not str(place.file).startswith(INSTALLED)
        ]
        at = ", ".join(f"{name}={value!r}" for name, value in (settings or {}).items())
        cause = error.msg if isinstance(error, SyntaxError) else str(error)
        message = f"{type(error).__name__}: {cause}{f' (at {at})' if at else ''}"
        if advice := advice_for(error, spec):
            message += f"; {advice}"
        raise ContentError(Fault(authors[-1] if authors else spec.place, message)) from None


def advice_for(error: BaseException, spec: FigureSpec) -> str:
    if isinstance(error, ModuleNotFoundError) and error.name and "." not in error.name:
        if error.name == "ipywidgets":
            return "import interact and its sliders from lessonkit.api instead"
        return "install its package with pip, and add that to requirements.txt"
    if isinstance(error, FileNotFoundError) and error.filename:
        return f"a relative name is looked for in {Place(Path.cwd()).file.name}/"
    return "" if "; " in str(error) else f"mend the figure '{spec.id}'"
