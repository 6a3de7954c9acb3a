"""The files that a figure's result may rest on.

Python reports the files that it opens, but not those that a C library or another program reads,
nor a test for existence. So an author's figure also depends on every data file in the content
folder. Chapters and code are edited too often for that, and count when the figure names them.
"""

import hashlib
import os
import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from pathlib import Path
from typing import TypedDict

from lessonkit.files import MARKDOWN_SUFFIXES, stamp
from lessonkit.project import Project

INSTALLED = tuple(
    folder + os.sep for folder in sys.path if folder.endswith(("site-packages", "dist-packages"))
)
SOURCES = (*MARKDOWN_SUFFIXES, ".py", ".bib", "site.toml")
EDITORS_OWN = re.compile(r"(?:^|/)[.#]|~$")  # hidden files, and an editor's copies
NOT_CONTENT = (".git", "__pycache__", "node_modules")
# POSIX keeps a time of change that no program can set back, so a large file need not be read.
HASHED_UP_TO = 250_000 if os.name == "posix" else float("inf")
CHANGED = "changed"  # stands for the fingerprint of a file that changed during the work


class Clues(TypedDict):
    """From the figure's code, its options and the commands that it ran."""

    words: list[str]
    endings: list[str]  # of file names, such as "notes.md" or ".md"
    modules: list[str]  # the words that may name a file of code that ran
    takes_all: bool  # it ran a program that may have found any file by itself


class Dependencies(TypedDict):
    opened: dict[str, str]  # each file's or folder's fingerprint, by its whole path
    clues: Clues | None  # None for a built-in kind, which reads only through Python
    content: dict[str, str]  # the same, for the files of the content folder that the clues choose
    written: list[str]


def find_clues(text: str, ran_programs: bool = False) -> Clues:
    """An import may have run in another process, unseen. A program may be given any module."""
    text = re.sub(r"%\d*[a-z]", " ", text)  # a format's field can stand for anything
    imports = " ".join(re.findall(r"(?m)(?:\bfrom [\w.]+ )?\bimport [\w., ]+", text))
    return Clues(
        words=sorted(set(re.findall(r"\w+", text))),
        endings=sorted(set(re.findall(r"[\w.-]*\.[\w.-]*\w", text))),
        modules=sorted(set(re.findall(r"\w+", text if ran_programs else imports))),
        takes_all=False,
    )


def fingerprint(path: str) -> str:
    """An author's file is known by its bytes and by where it leads; a library's, by its stamp."""
    file = Path(path)
    try:
        if file.is_dir():
            names = sorted(set(os.listdir(path)) - {"__pycache__"})  # noqa: PTH208  # quicker
            return hashlib.sha256(ascii(names).encode()).hexdigest()[:24]
        if path.startswith(INSTALLED) or not file.is_file():  # a device may never end
            return stamp(path) if file.is_file() else "missing"
        with file.open("rb") as stream:
            digest = hashlib.file_digest(stream, "sha256")
        digest.update(os.fsencode(os.path.realpath(path)))
        return digest.hexdigest()[:24]
    except OSError:
        return "missing"


class Disk:
    """The files as they are now. Each is read once, however many figures ask."""

    def __init__(self, project: Project, written_by_figures: Iterable[str] = ()) -> None:
        self.project, self.writers = project, Counter(written_by_figures)
        self.fingerprint = cache(fingerprint)

    @cached_property
    def stamps(self) -> dict[str, str]:
        """Of all that is in the content folder, by its name there. A folder's is empty."""
        return dict(self.walk(str(self.project.content), "", ()))

    def walk(self, folder: str, prefix: str, above: tuple[str, ...]) -> Iterator[tuple[str, str]]:
        real = os.path.realpath(folder)
        if real in above or self.project.is_generated(Path(real)):
            return
        _, folders, files = next(os.walk(folder), ("", [], []))
        if above and "pyvenv.cfg" in files:
            return
        yield from ((prefix + name, stamp(f"{folder}/{name}")) for name in files)
        for name in set(folders).difference(NOT_CONTENT):
            yield prefix + name, ""
            yield from self.walk(f"{folder}/{name}", f"{prefix}{name}/", (*above, real))

    def named_by(self, clues: Clues) -> set[str]:
        endings, modules = tuple(clues["endings"]), set(clues["modules"])
        files = (name for name, stamped in self.stamps.items() if stamped)
        return {name for name in files if is_named(name, endings) or module_name(name) in modules}

    def content_for(self, clues: Clues) -> dict[str, str]:
        """Each file that a figure may have read. The fingerprint is "" if only its name counts."""
        words, named, found = set(clues["words"]), self.named_by(clues), {}
        for name, stamped in self.stamps.items():
            is_data = clues["takes_all"] or not name.lower().endswith(SOURCES)
            if not stamped:  # a folder
                if name.rpartition("/")[2] in words:
                    found[name] = ""
            elif name in named or (is_data and not EDITORS_OWN.search(name)):
                found[name] = self.content_fingerprint(name)
            elif module_name(name) in words:  # `import_module` may have looked for it
                found[name] = ""
        return found

    def content_fingerprint(self, name: str) -> str:
        size = self.stamps[name].partition(" ")[0]
        if size.isdigit() and int(size) > HASHED_UP_TO:
            return self.stamps[name]
        return self.fingerprint(self.path_of(name))

    def path_of(self, name: str) -> str:
        return f"{self.project.content}{os.sep}{name.replace('/', os.sep)}"

    def matches(self, needs: Dependencies) -> bool:
        if any(self.fingerprint(path) != known for path, known in needs["opened"].items()):
            return False
        if not (clues := needs["clues"]):
            return True
        changed = {name for name, _ in self.content_for(clues).items() ^ needs["content"].items()}
        return all(self.is_anothers_log(name, needs, clues) for name in changed)

    def is_anothers_log(self, name: str, needs: Dependencies, clues: Clues) -> bool:
        """Were that a change, two figures that keep logs would take turns for ever."""
        if (path := self.path_of(name)) in needs["written"]:
            return self.writers[path] > 1
        return path in self.writers and not is_named(name, tuple(clues["endings"]))


def is_named(name: str, endings: tuple[str, ...]) -> bool:
    """A hidden file or folder must be named itself: ".csv" does not reach into ".git"."""
    hidden = [part for part in name.split("/") if part.startswith(".")]
    return hidden[0] in endings if hidden else name.endswith(endings)


def module_name(name: str) -> str | None:
    if not name.endswith(".py"):
        return None
    return name.removesuffix("/__init__.py").removesuffix(".py").rpartition("/")[2]
