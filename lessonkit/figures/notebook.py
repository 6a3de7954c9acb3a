"""Stand in for what a script or a cell expects around it: a window, IPython and ipywidgets."""

import io
import os
import warnings
from importlib import import_module
from importlib.util import find_spec
from pathlib import PurePath
from types import SimpleNamespace
from typing import Any

import matplotlib.figure

from lessonkit.figures import pyplot_backend
from lessonkit.figures.interact import interact, interactive

write_file = matplotlib.figure.Figure.savefig


def stand_in(source: bytes) -> None:
    """For the rest of this process. A library is imported only if the source names it."""
    from matplotlib import pyplot

    pyplot.switch_backend("module://lessonkit.figures.pyplot_backend")
    vars(pyplot)["switch_backend"] = do_nothing  # which `matplotlib.use` calls too
    matplotlib.figure.Figure.savefig = savefig  # type: ignore[method-assign]
    if b"PdfPages" in source:
        keep_pdf_pages_in_memory()
    if b"IPython" in source and find_spec("IPython"):
        vars(import_module("IPython.display")).update(display=display, clear_output=do_nothing)
    if b"ipywidgets" in source and find_spec("ipywidgets"):  # as in @widgets.interact
        ours = {"interact": interact, "interact_manual": interact, "interactive": interactive}
        for name in ("ipywidgets", "ipywidgets.widgets"):
            vars(import_module(name)).update(ours)


def keep_pdf_pages_in_memory() -> None:
    from matplotlib.backends import backend_pdf

    class PdfPages(backend_pdf.PdfPages):
        def __init__(self, filename: Any, *more: Any, **options: Any) -> None:
            is_name = isinstance(filename, str | os.PathLike)
            super().__init__(io.BytesIO() if is_name else filename, *more, **options)

    vars(backend_pdf)["PdfPages"] = PdfPages


def do_nothing(*_: object, **__: object) -> None:
    pass


def savefig(self: matplotlib.figure.Figure, fname: Any, **options: Any) -> None:
    """A build leaves no picture files among the author's sources."""
    if isinstance(fname, str | os.PathLike):
        pyplot_backend.keep(self, str(PurePath(fname).with_suffix("")))
        return
    if type(fname).__name__ == "PdfPages":
        pyplot_backend.keep(self, f"page {fname.get_pagecount()}")
    write_file(self, fname, **options)


def display(*things: Any, **_: object) -> None:
    """A figure becomes a panel, and anything else but a widget is printed."""
    for thing in things:
        if isinstance(thing, matplotlib.figure.Figure):
            pyplot_backend.keep(thing)
        elif type(thing).__module__.startswith("IPython."):  # such as Markdown or Math
            if isinstance(text := getattr(thing, "data", None), str):
                print(text)
            else:
                warnings.warn(f"a figure cannot show {type(thing).__name__}", stacklevel=2)
        elif not (isinstance(thing, SimpleNamespace) or is_widget(thing)):
            print(thing)


def is_widget(thing: Any) -> bool:
    return type(thing).__module__.startswith("ipywidgets.")
