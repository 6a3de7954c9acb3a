"""Run a file of the author's figures folder, and the helpers that it imports."""

import ast
import os
import re
import sys
from collections.abc import Iterator
from importlib import import_module
from importlib.machinery import (
    EXTENSION_SUFFIXES,
    ExtensionFileLoader,
    FileFinder,
    SourceFileLoader,
)
from importlib.util import decode_source, find_spec, module_from_spec, spec_from_file_location
from pathlib import Path
from types import CodeType
from typing import Any

from lessonkit.faults import ContentError, Fault, Place

PACKAGE_NAME = "lessonkit.compute.authors_code"
NOTEBOOK_SETTING = re.compile(r"(?m)^%(?:matplotlib|config)\b.*")


class SourceLoader(SourceFileLoader):
    """Never uses bytecode, which outlives an edit of the same size in the same second."""

    def get_code(self, fullname: str) -> CodeType:
        tree = parse(Path(self.path))
        refuse_clashes(tree, Path(self.path))
        return compile(tree, self.path, "exec", dont_inherit=True)


def parse(file: Path) -> ast.Module:
    return ast.parse(NOTEBOOK_SETTING.sub("", decode_source(file.read_bytes())), file)


def open_folder(folder: Path, content: Path) -> None:
    """Helpers then import by name, with or without a dot."""

    def finder(path: str) -> FileFinder:
        if not (Path(path).is_dir() and Path(path).absolute().is_relative_to(content)):
            raise ImportError
        return FileFinder(path, (ExtensionFileLoader, EXTENSION_SUFFIXES), (SourceLoader, [".py"]))

    if str(folder) not in sys.path:
        os.environ["LESSONKIT_FIGURES"] = str(folder)
        sys.path_hooks.insert(0, finder)
        sys.path.append(str(folder))
        import_module(PACKAGE_NAME)


def run_as_module(file: Path) -> dict[str, Any]:
    return vars(import_module(f"{PACKAGE_NAME}.{file.stem}"))


def run_as_main(file: Path, **names: Any) -> dict[str, Any]:
    """The script's variables. It can use `names` without importing them."""
    spec = spec_from_file_location("__main__", file, loader=SourceLoader("__main__", str(file)))
    assert spec and spec.loader
    module = sys.modules["__main__"] = module_from_spec(spec)
    vars(module).update(names, __spec__=None, __package__=PACKAGE_NAME)
    sys.argv = [str(file)]
    try:
        spec.loader.exec_module(module)
    except SystemExit as ending:  # as in `sys.exit(main())`
        if ending.code:
            raise
    return vars(module)


def top_level(tree: ast.AST) -> Iterator[ast.AST]:
    """Every node that is not inside a function or a class."""
    for node in ast.iter_child_nodes(tree):
        yield node
        if not isinstance(node, ast.FunctionDef | ast.ClassDef | ast.Lambda):
            yield from top_level(node)


def names_defined(tree: ast.Module) -> set[str]:
    names = set()
    for node in top_level(tree):
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            names.add(node.name)
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.add(node.id)
    return names


def refuse_clashes(tree: ast.Module, file: Path) -> None:
    """An installed module wins over a helper of its name, which the author may not expect."""
    modules: dict[str, str] = {}  # by the name that the file uses
    uses: list[tuple[str, str, int]] = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            modules |= {alias.asname or alias.name: alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            uses += [(node.module, alias.name, node.lineno) for alias in node.names]
        elif isinstance(node, ast.Attribute) and getattr(node.value, "id", "") in modules:
            uses.append((modules[node.value.id], node.attr, node.lineno))  # type: ignore[attr-defined]
    helpers = {helper.stem: helper for helper in file.parent.iterdir() if helper.suffix == ".py"}
    for module, name, line in uses:
        if (helper := helpers.get(module, file)) == file:
            continue
        found = find_spec(module)
        is_hidden = found and not Path(found.origin or "").is_relative_to(file.parent)
        if is_hidden and name in {"*", *names_defined(parse(helper))}:
            message = (
                f"{helper.name} has the name of Python's own or an installed module '{module}'"
            )
            raise ContentError(Fault(Place(file, line), f"{message}; rename your file"))
