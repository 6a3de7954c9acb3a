"""Learn which files a figure reads, so that the cache knows when it is out of date.

Python reports every `open` to an audit hook, so an author declares nothing: data files and
helper modules are found however they are reached. A path that is only looked for counts too,
because a file put there later would change the result.
"""

import hashlib
import os
import sys
import sysconfig
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from lessonkit.files import stamp
from lessonkit.project import PACKAGE
from lessonkit.versions import DRAWING_LIBRARIES

INSTALLED = tuple(
    folder + os.sep for folder in sys.path if folder.endswith(("site-packages", "dist-packages"))
)
STANDARD_LIBRARY = sysconfig.get_path("stdlib") + os.sep
# Every cache key covers the first of these already, and the rest are not really files.
IGNORED = (
    *(folder + name + os.sep for folder in INSTALLED for name in DRAWING_LIBRARIES),
    f"{PACKAGE}{os.sep}",
    "/proc/",
    "/sys/",
)
NOT_AN_AUTHORS = (*INSTALLED, STANDARD_LIBRARY, *IGNORED)
LOOKED_FOR = "?"  # before a path that was looked at but not opened


def fingerprint(path: str) -> str:
    """An author's file is known by its bytes and by where it leads; a library's, by its stamp."""
    if path.startswith(INSTALLED):
        return stamp(path)
    file = Path(path.removeprefix(LOOKED_FOR))
    try:
        if path.startswith(LOOKED_FOR):
            size = file.stat().st_size if file.is_file() else None
            return f"{size} {file.is_dir()} {file.is_symlink() and file.readlink()}"
        if file.is_dir():
            names = (entry.name for entry in file.iterdir() if entry.name != "__pycache__")
            return "/".join(sorted(names))
        if not file.is_file():  # a device may never end
            return "missing"
        with file.open("rb") as stream:
            return f"{hashlib.file_digest(stream, 'sha256').hexdigest()} {file.resolve()}"
    except OSError:
        return "missing"


def absolute(path: Any) -> str:
    return str(Path(os.fsdecode(path or ".")).absolute())


def changed_by(event: str, arguments: tuple[Any, ...]) -> list[str]:
    """The paths that an audit event is about to write, make or remove."""
    if event == "open":
        changes = bool(arguments[2] & (os.O_WRONLY | os.O_TRUNC | os.O_EXCL))
    elif event == "os.mkdir":
        changes = not os.access(arguments[0], os.F_OK)
    else:
        return list(map(absolute, arguments[: {"os.rename": 2, "os.remove": 1}.get(event, 0)]))
    return [absolute(arguments[0])] if changes and not isinstance(arguments[0], int) else []


class Inputs:
    """Records for the rest of the process's life, so each figure has a process of its own."""

    def __init__(self) -> None:
        self.stamps: dict[str, str] = {}
        self.presences: dict[str, str] = {}
        self.written: set[str] = set()
        self.modules = set(sys.modules)
        sys.addaudithook(self.hear)
        sys.meta_path.insert(0, self)
        # No audit event tells of these, and every `exists` and `resolve` goes through them.
        os.stat, os.lstat = self.overhear(os.stat), self.overhear(os.lstat)

    def hear(self, event: str, arguments: tuple[Any, ...]) -> None:
        self.written.update(changed_by(event, arguments))
        if event not in ("open", "os.listdir", "os.scandir") or isinstance(arguments[0], int):
            return
        path = absolute(arguments[0])
        if Path(path).match("__pycache__/*.pyc") and not path.startswith(NOT_AN_AUTHORS):
            raise FileNotFoundError(path)  # bytecode outlives an edit of the same size and time
        if event == "open" or "importlib._bootstrap" not in sys._getframe(1).f_code.co_filename:
            self.note(Path(path))

    def overhear(self, look: Callable[..., os.stat_result]) -> Callable[..., os.stat_result]:
        def overheard(path: Any, **options: Any) -> os.stat_result:
            if not isinstance(path, int):
                self.note_presence(absolute(path))
            return look(path, **options)

        return overheard

    def find_spec(self, name: str, folders: Sequence[str] | None, target: object = None) -> None:
        """Finds nothing, but hears of every import: a new module might be found first."""
        stem = name.rpartition(".")[2]
        for folder in folders or sys.path:
            for file in (f"{stem}.py", f"{stem}/__init__.py"):
                self.note_presence(absolute(Path(folder, file)))

    def note_presence(self, path: str) -> None:
        if not (path in self.presences or path.startswith(NOT_AN_AUTHORS)):
            self.presences[path] = ""  # the next line looks, too
            self.presences[path] = fingerprint(LOOKED_FOR + path)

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
        looked_for = self.presences.keys() - self.stamps.keys() - self.written
        found = {LOOKED_FOR + path: self.presences[path] for path in looked_for}
        for path, earlier in list(self.stamps.items()):
            # A file saved during the work matches nothing, so the next build does it again.
            latest = fingerprint(path)
            found[path] = latest if stamp(path) == earlier else "changed"
        return found
