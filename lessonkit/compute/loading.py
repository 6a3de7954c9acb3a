"""Find the function that makes a block's Figure: a built-in kind's, an author's, or a script's."""

import ast
import os
from collections.abc import Callable
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

from lessonkit.compute.importing import (
    names_defined,
    open_folder,
    parse,
    run_as_main,
    run_as_module,
    top_level,
)
from lessonkit.faults import ContentError, Fault, Place, suggest
from lessonkit.figures import interact, notebook
from lessonkit.figures.figure import Figure
from lessonkit.figures.printout import Printout
from lessonkit.kinds import image_rank, layers, pca, spectrum
from lessonkit.model import FigureSpec
from lessonkit.notes import note
from lessonkit.project import Project

Kind = Callable[..., Any]
BUILT_IN: dict[str, Kind] = {
    "image-rank": image_rank.figure,
    "layers": layers.figure,
    "pca": pca.figure,
    "spectrum": spectrum.figure,
}
NEED_A_WINDOW = ("matplotlib.animation", "matplotlib.widgets")
ONLY_A_STILL = (
    "matplotlib's animations and widgets cannot run in a page, so this is a still; "
    "draw it in a function, and give that to interact"
)


def find_kind(spec: FigureSpec, project: Project) -> Kind:
    """An author's file wins over a built-in kind. A script runs only when the result is called."""
    folder = project.content / "figures"
    for file in filter(Path.is_file, project.figure_files(spec.kind)):
        open_folder(folder, project.content)
        if may_define_figure(parse(file)):
            return figure_function(run_as_module(file), file)
        return lambda: run_script(file)
    if spec.kind not in BUILT_IN:
        advice = suggest(spec.kind, [*BUILT_IN, *sorted(f.stem for f in folder.glob("[!_]*.py"))])
        raise ContentError(Fault(spec.place, f"unknown kind '{spec.kind}'; {advice}"))
    return BUILT_IN[spec.kind]


def may_define_figure(tree: ast.Module) -> bool:
    """Judged before the file runs, since a script runs as __main__ and in its own folder.

    A file may assign its `figure`, or import it, perhaps with a star. A script may do the same,
    but it imports pyplot or, after the star, goes on to call something.
    """
    imports = [node for node in top_level(tree) if isinstance(node, ast.Import | ast.ImportFrom)]
    if any(isinstance(node, ast.FunctionDef) and node.name == "figure" for node in top_level(tree)):
        return not any("interact" in ast.unparse(node) for node in imports)
    if any(word in ast.unparse(node) for node in imports for word in ("pyplot", "pylab")):
        return False
    imported = {alias.asname or alias.name for node in imports for alias in node.names}
    if "figure" in imported | names_defined(tree):
        return True
    calls = (
        n for n in top_level(tree) if isinstance(n, ast.Expr) and isinstance(n.value, ast.Call)
    )
    return "*" in imported and not any(call.lineno > imports[-1].lineno for call in calls)


def figure_function(namespace: dict[str, Any], file: Path) -> Kind:
    function = namespace.get("figure")
    if callable(function) and not interact.cells:
        return function  # type: ignore[no-any-return]
    return lambda: figure_of_script(namespace, file, printed="")


def run_script(file: Path) -> Figure:
    """As in a notebook: in the file's own folder, and with no window."""
    os.chdir(file.parent)
    notebook.stand_in(file.read_bytes())
    with redirect_stdout(Printout()) as printed:
        namespace = run_as_main(file, display=notebook.display)
    return figure_of_script(namespace, file, printed.getvalue())


def figure_of_script(namespace: dict[str, Any], file: Path, printed: str) -> Figure:
    match interact.cells:
        case [cell]:
            return cell.as_figure(namespace)
        case [_, _, *_]:
            cause = "a file is one figure, and this calls interact more than once; split it"
        case _ if any(map(notebook.is_widget, namespace.values())):
            cause = "these widgets need a kernel; give them to interact, as its keywords"
        case _:
            if any(type(value).__module__ in NEED_A_WINDOW for value in namespace.values()):
                note(Place(file, 1), ONLY_A_STILL)
            return interact.script_figure(namespace, printed)
    raise ContentError(Fault(Place(file, 1), cause))
