"""Find a figure's code."""

import re
import sys
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from types import ModuleType

from lessonkit.faults import ContentError, Fault, Place, suggest
from lessonkit.figures.figure import Figure
from lessonkit.kinds import image_rank, layers, pca, spectrum
from lessonkit.model import FigureSpec

BUILT_IN: dict[str, Callable[..., Figure]] = {
    "image-rank": image_rank.figure,
    "layers": layers.figure,
    "pca": pca.figure,
    "spectrum": spectrum.figure,
}
PACKAGE_NAME = "lesson_figures"


def find_kind(
    spec: FigureSpec, folder: Path, note: Callable[[Path], None]
) -> Callable[..., Figure]:
    """An author's file wins over a built-in kind. In a file's name, _ may stand for -."""
    for name in (spec.kind, spec.kind.replace("-", "_")):
        note(file := folder / f"{name}.py")
        if re.fullmatch(r"[\w-]+", name) and file.is_file():
            function: Callable[..., Figure] | None = getattr(load(folder, name), "figure", None)
            if not callable(function):
                message = "there is no function named figure; define one that returns a Figure"
                raise ContentError(Fault(Place(file, 1), message))
            return function
    if spec.kind not in BUILT_IN:
        advice = suggest(spec.kind, [*BUILT_IN, *sorted(f.stem for f in folder.glob("[!_]*.py"))])
        raise ContentError(Fault(spec.place, f"unknown kind '{spec.kind}'; {advice}"))
    return BUILT_IN[spec.kind]


def load(folder: Path, name: str) -> ModuleType:
    """In a package, a figure may be called `random`. Helpers import with or without a dot."""
    package = ModuleType(PACKAGE_NAME)
    package.__path__ = [str(folder)]
    sys.modules.setdefault(PACKAGE_NAME, package)
    sys.path.append(str(folder))
    return import_module(f"{PACKAGE_NAME}.{name}")
