"""Learn which files a figure reads, so that the cache knows when it is out of date.

Python reports every `open` to an audit hook, so an author declares nothing: data files and
helper modules are found however they are reached.
"""

import hashlib
import os
import sys
import sysconfig
from pathlib import Path
from typing import Any

from lessonkit.project import PACKAGE

INSTALLED = tuple(sysconfig.get_path(name) + os.sep for name in ("purelib", "platlib"))
STANDARD_LIBRARY = sysconfig.get_path("stdlib") + os.sep
DRAWING_LIBRARIES = ("numpy", "matplotlib", "PIL")
# Every cache key covers the first of these already, and the rest are not really files.
IGNORED = (
    *(folder + name + os.sep for folder in INSTALLED for name in DRAWING_LIBRARIES),
    f"{PACKAGE}{os.sep}",
    "/dev/",
    "/proc/",
    "/sys/",
)


def stamp(path: str) -> str:
    try:
        status = Path(path).stat()
    except OSError:
        return "missing"
    return f"{status.st_size} {status.st_mtime_ns}"


def fingerprint(path: str) -> str:
    """An author's file is known by its bytes and by where it leads; a library's, by its stamp."""
    if path.startswith(INSTALLED):
        return stamp(path)
    file = Path(path)
    try:
        if file.is_dir():
            names = (entry.name for entry in file.iterdir() if entry.name != "__pycache__")
            return "/".join(sorted(names))
        with file.open("rb") as stream:
            return f"{hashlib.file_digest(stream, 'sha256').hexdigest()} {file.resolve()}"
    except OSError:
        return "missing"


class Inputs:
    """Records for the rest of the process's life, so each figure has a process of its own."""

    def __init__(self) -> None:
        self.stamps: dict[str, str] = {}
        self.written: set[str] = set()
        self.modules = set(sys.modules)
        sys.addaudithook(self.hear)

    def hear(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event not in ("open", "os.listdir", "os.scandir") or isinstance(arguments[0], int):
            return
        path = os.fsdecode(arguments[0] or ".")
        if event == "open" and arguments[2] & (os.O_WRONLY | os.O_TRUNC | os.O_EXCL):
            self.written.add(str(Path(path).absolute()))
        elif event == "open" or "importlib._bootstrap" not in sys._getframe(1).f_code.co_filename:
            self.note(Path(path))

    def note(self, file: Path) -> None:
        path = str(file.absolute())
        standard = path.startswith(STANDARD_LIBRARY) and not path.startswith(INSTALLED)
        known = path in self.stamps or path in self.written
        if not (known or standard or path.startswith(IGNORED) or path.endswith(".pyc")):
            self.stamps[path] = stamp(path)

    def fingerprints(self) -> dict[str, str]:
        # An import served from bytecode, or from a C extension, never opens the module's file.
        for name in sys.modules.keys() - self.modules:
            if source := getattr(sys.modules[name], "__file__", None):
                self.note(Path(source))
        found = {path: fingerprint(path) for path in list(self.stamps)}
        # A file that was saved during the work matches nothing, so the next build does it again.
        return {p: found[p] if stamp(p) == self.stamps[p] else "changed" for p in found}
