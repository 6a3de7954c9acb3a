"""Start a new project from the shipped lesson."""

import os
import shlex
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

from lessonkit.project import PACKAGE, SHIPPED, UsageError

WORKFLOW = ".github/workflows/pages.yml"
GENERATOR = "vendor/lessonkit"
MANUAL = ("README.md", "docs", "CHANGELOG.md", "LICENSE")
HARMLESS = {".git", ".venv", ".DS_Store"}  # a folder that holds only these counts as empty
LEFT_OUT = shutil.ignore_patterns("__pycache__", "shipped")


def start_project(folder: Path) -> None:
    if folder.exists() and not (folder.is_dir() and {p.name for p in folder.iterdir()} <= HARMLESS):
        raise UsageError(f"{folder} is not empty; name a new or empty folder")
    copy(["content", WORKFLOW], folder)
    # The workflow installs this copy, so the published site is built by the author's own version.
    copy(["content", WORKFLOW, "templates", "pyproject.toml", *MANUAL], folder / GENERATOR)
    shutil.copytree(PACKAGE, folder / GENERATOR / PACKAGE.name, ignore=LEFT_OUT)
    shutil.copyfile(PACKAGE / "starter_readme.md", folder / "README.md")
    (folder / "requirements.txt").write_text(f"./{GENERATOR}\n", encoding="utf-8")
    (folder / ".gitignore").write_text(
        "/output/\n.cache/\n.venv/\n__pycache__/\n", encoding="utf-8"
    )


def next_steps(folder: Path) -> str:
    join = subprocess.list2cmdline if os.name == "nt" else shlex.join
    commands = (["cd", str(folder)], [*own_command(), "serve"])
    return f"Started a lesson in {folder}. To see it, run:\n\n" + "".join(
        f"    {join(words)}\n" for words in commands
    )


def own_command() -> list[str]:
    """What runs this very copy of lessonkit, from any folder."""
    if (PACKAGE.parent / "build.py").exists():
        return [sys.executable, str(PACKAGE.parent / "build.py")]
    found = shutil.which("lessonkit")
    if found and Path(found).resolve().parent == Path(sysconfig.get_path("scripts")).resolve():
        return ["lessonkit"]
    return [sys.executable, "-m", "lessonkit"]


def copy(names: list[str], folder: Path) -> None:
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        if (SHIPPED / name).is_dir():
            shutil.copytree(SHIPPED / name, folder / name, ignore=LEFT_OUT)
        else:
            shutil.copyfile(SHIPPED / name, folder / name)
