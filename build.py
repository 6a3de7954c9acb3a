"""Build content/ into output/. `python build.py --help` lists the other commands."""

import os
import sys
from importlib.util import find_spec
from pathlib import Path

LIBRARIES = ("filelock", "jinja2", "markdown", "math_core", "matplotlib", "watchfiles", "yaml")


def main() -> int | str:
    if all(map(find_spec, LIBRARIES)):
        from lessonkit.cli import launch

        return launch()
    # `make` installs them in .venv, which need not be activated.
    here = Path(__file__).resolve().parent
    python = here / ".venv/bin/python"
    if python.exists() and Path(sys.prefix) != here / ".venv":
        os.execv(python, [str(python), *sys.argv])
    install = f'"{sys.executable}" -m pip install -e "{here}"'
    return f"lessonkit's libraries are missing; run make, or: {install}"


if __name__ == "__main__":
    raise SystemExit(main())
