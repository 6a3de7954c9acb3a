"""Each part of the package uses only those below it."""

import ast
from graphlib import TopologicalSorter

from support import ROOT

STAGES = {"parse", "compute", "render", "publish"}
COMMANDS = {"__main__", "cli", "serve", "starter"}
LAYERS = [COMMANDS, {"pipeline"}, STAGES, {"kinds"}, {"api"}, {"figures"}]
FILES = {
    ".".join(file.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): file
    for file in (ROOT / "lessonkit").rglob("*.py")
}


def imported(module, nodes=ast.walk):
    names = set()
    for node in nodes(ast.parse(FILES[module].read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            inside = [f"{node.module}.{alias.name}" for alias in node.names]
            names |= {name if name in FILES else node.module for name in inside}
    return names


def part(module):
    return module.partition(".")[2].partition(".")[0]


def depth(module):
    return next((i for i, layer in enumerate(LAYERS) if part(module) in layer), len(LAYERS))


def test_imports_point_downwards_and_no_stage_uses_another():
    wrong = [
        (module, used)
        for module in FILES
        for used in imported(module) & FILES.keys()
        if depth(used) < depth(module)
        or ({part(used), part(module)} <= STAGES and part(used) != part(module))
    ]
    assert wrong == []


def test_built_in_kinds_use_only_the_api():
    used = {part(name) for m in FILES if part(m) == "kinds" for name in imported(m) & FILES.keys()}
    assert used == {"api", "kinds"}


def test_figures_know_no_cache_and_no_process():
    used = {name for module in FILES if part(module) == "figures" for name in imported(module)}
    assert "numpy" in used
    assert not {name.partition(".")[0] for name in used} & {
        "multiprocessing",
        "subprocess",
        "concurrent",
    }
    assert "lessonkit.store" not in used


def test_no_modules_import_each_other_in_a_circle():
    graph = {module: imported(module, ast.iter_child_nodes) & FILES.keys() for module in FILES}
    assert set(TopologicalSorter(graph).static_order()) == FILES.keys()
