"""Record the files that a figure opens and writes, and the programs that it starts."""

import inspect
import os
import sys
import sysconfig
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from lessonkit.compute.dependencies import (
    CHANGED,
    INSTALLED,
    Clues,
    Dependencies,
    Disk,
    find_clues,
    fingerprint,
)
from lessonkit.files import stamp
from lessonkit.project import PACKAGE, Project
from lessonkit.versions import DRAWING_LIBRARIES

STANDARD_LIBRARY = sysconfig.get_path("stdlib") + os.sep
# Every cache key covers the first of these already, and the rest are not really files.
IGNORED = (
    *(folder + name + os.sep for folder in INSTALLED for name in DRAWING_LIBRARIES),
    f"{PACKAGE}{os.sep}",
    "/proc/",
    "/sys/",
    "/dev/",
)
WRITING = os.O_WRONLY | os.O_TRUNC | os.O_EXCL
PATHS_CHANGED = {"os.rename": 2, "os.remove": 1, "os.mkdir": 1}  # how many each event names
PROGRAM_EVENTS = ("subprocess.Popen", "os.system", "os.exec", "os.posix_spawn", "os.spawn")
IMPORTER = "<frozen importlib"  # the caller of a standard module that is being imported
LARGEST_SCRIPT = 100_000  # bytes


class Uses(NamedTuple):
    opened: dict[str, str]  # each one's stamp at that time
    written: set[str]
    commands: list[str]


class FileUse:
    """An audit hook cannot be removed, so this lasts as long as the figure's process."""

    def __init__(self, project: Project, on_write: Callable[[str], None]) -> None:
        self.project, self.on_write = project, on_write
        self.uses = Uses({}, set(), [])
        self.before = Disk(project).stamps
        self.modules = set(sys.modules)
        sys.addaudithook(self.audit)

    def audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        """It imports nothing, since it is also called in the middle of imports."""
        if event == "open":
            (self.note_write if arguments[2] & WRITING else self.note_read)(arguments[0])
        elif event in ("os.listdir", "os.scandir"):
            # On the module path, Python and libraries only look for modules and their versions.
            if arguments[0] not in sys.path or self.is_authors(caller()):
                self.note_read(arguments[0] or ".")
        elif event in PATHS_CHANGED:
            for path in arguments[: PATHS_CHANGED[event]]:
                self.note_write(path)
        # A library's own program, as when it counts the cores, reads no file that goes unnamed.
        elif event in PROGRAM_EVENTS and not caller().startswith((*INSTALLED, IMPORTER)):
            self.uses.commands.append(repr(arguments[:2]))

    def is_authors(self, path: str) -> bool:
        return path.startswith(f"{self.project.content}{os.sep}") and not path.startswith(INSTALLED)

    def note_write(self, file: Any) -> None:
        if not isinstance(file, int) and (path := absolute(file)) not in self.uses.written:
            self.uses.written.add(path)
            self.on_write(path)

    def note_read(self, file: Any) -> None:
        if isinstance(file, int) or (path := absolute(file)) in self.uses.opened:
            return
        ignored = is_standard(path) or path.startswith(IGNORED) or path.endswith(".pyc")
        if not (ignored or path in self.uses.written):
            self.uses.opened[path] = stamp(path)

    def so_far(self) -> Uses:
        # An import served from bytecode, or from a C extension, never opens the module's file.
        for name in sys.modules.keys() - self.modules:
            self.modules.add(name)
            if isinstance(file := getattr(sys.modules[name], "__dict__", {}).get("__file__"), str):
                self.note_read(file)
        return self.uses

    def add(self, other: Uses) -> None:
        """From a process that drew some of the frames."""
        self.uses.opened.update(other.opened | self.uses.opened)
        self.uses.commands.extend(set(other.commands).difference(self.uses.commands))
        for path in other.written:
            self.note_write(path)

    def dependencies(self, options: str, is_authors: bool) -> Dependencies:
        """A file saved during the work matches nothing, so the next build does it again."""
        uses = self.so_far()
        stamps, written = dict(uses.opened), sorted(uses.written)
        opened = {path: fingerprint(path) for path in stamps}
        opened |= {path: CHANGED for path, earlier in stamps.items() if stamp(path) != earlier}
        if not is_authors:
            return Dependencies(opened=opened, clues=None, content={}, written=written)
        # A library may be installed later, for an import that has fallen back on something else.
        for folder in map(absolute, sys.path):
            if not Path(folder).is_relative_to(self.project.content) and not is_checkout(folder):
                opened[folder] = fingerprint(folder)
        disk = Disk(self.project)
        clues = self.clues(options, disk)
        content = disk.content_for(clues)
        for name, found in content.items():
            path = disk.path_of(name)
            is_new = stamp(path) != self.before.get(name) if found else name not in self.before
            if is_new and path not in uses.written:
                content[name] = CHANGED
        return Dependencies(opened=opened, clues=clues, content=content, written=written)

    def clues(self, options: str, disk: Disk) -> Clues:
        commands = self.uses.commands
        own = [path for path in self.uses.opened if self.is_authors(path)]
        listed = [Path(path).name for path in own if Path(path).is_dir()]  # it may be a hidden one
        texts, read = [options, *commands, *listed], set()
        unread = {path for path in own if path.endswith(".py")}
        while True:  # each file of code may name others
            texts += map(text_of, unread)
            read |= unread
            clues = find_clues(" ".join(texts), ran_programs=bool(commands))
            named = (name for name in disk.named_by(clues) if commands or name.endswith(".py"))
            if not (unread := set(map(disk.path_of, named)) - read):
                break
        # A program that is given no data file may find any by itself.
        given = (disk.named_by(find_clues(command)) for command in commands)
        clues["takes_all"] = any(all(name.endswith(".py") for name in names) for names in given)
        return clues


def caller() -> str:
    """The file of the nearest running code that is neither Python's own library nor this module."""
    frame = inspect.currentframe()
    while frame:
        file = frame.f_code.co_filename
        is_pythons = is_standard(file) or file == "<frozen os>"
        if not (is_pythons or file == __file__):
            return file
        frame = frame.f_back
    return ""


def is_standard(path: str) -> bool:
    return path.startswith(STANDARD_LIBRARY) and not path.startswith(INSTALLED)


def absolute(path: Any) -> str:
    return os.path.abspath(os.fsdecode(path))  # noqa: PTH100  # pathlib imports as it goes


def is_checkout(folder: str) -> bool:
    return Path(folder) == PACKAGE.parent and Path(folder, "build.py").exists()


def text_of(path: str) -> str:
    file = Path(path)
    is_script = file.is_file() and (file.suffix == ".py" or file.stat().st_size < LARGEST_SCRIPT)
    return file.read_text(encoding="utf-8", errors="replace") if is_script else ""
