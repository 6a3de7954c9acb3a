"""The folders of one project, and which arrangements of them are safe."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
# The templates and the lesson: inside the package once installed, beside it in a checkout.
SHIPPED = PACKAGE / "shipped" if (PACKAGE / "shipped").is_dir() else PACKAGE.parent


class UsageError(Exception):
    """The command was called wrongly, as opposed to a fault in the content."""


@dataclass(frozen=True)
class Project:
    """All paths are absolute, with symbolic links resolved."""

    content: Path
    output: Path
    cache: Path
    single_file: bool = False

    def __post_init__(self) -> None:
        if not self.content.is_dir():
            raise UsageError(
                f"there is no content folder at {self.content}; "
                "name one with --content, or start a project with the command 'new DIR'"
            )
        for name, folder in (("output", self.output), ("cache", self.cache)):
            if os.path.lexists(folder) and not folder.is_dir():
                raise UsageError(f"{folder} is a file; give --{name} a folder")
            if any(kept.is_relative_to(folder) for kept in (self.content, self.templates)):
                raise UsageError(f"{folder} holds your sources; give --{name} a folder of its own")
            if folder.is_relative_to(self.templates):
                raise UsageError(f"{folder} is among the templates; give --{name} another folder")
        if Path.cwd().is_relative_to(self.output):
            raise UsageError("the output holds the current folder; give --output one of its own")
        if self.cache.is_relative_to(self.output):
            raise UsageError("the cache would be published; give --cache a folder elsewhere")

    @property
    def templates(self) -> Path:
        """The project's own templates, which override the shipped ones file by file."""
        return self.content.parent / "templates"

    def figure_files(self, kind: str) -> list[Path]:
        """Where the author's code for this kind may be. In a file's name, _ may stand for -."""
        names = dict.fromkeys([kind, kind.replace("-", "_")])
        return [self.content / f"figures/{n}.py" for n in names if re.fullmatch(r"[\w-]{1,200}", n)]

    def is_generated(self, path: Path) -> bool:
        return path.is_relative_to(self.output) or path.is_relative_to(self.cache)
