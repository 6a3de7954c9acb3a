"""Tell when the author has saved something."""

import os
import time
from collections.abc import Iterable, Iterator
from pathlib import Path

import watchfiles
from watchfiles._rust_notify import WatchfilesRustInternalError

from lessonkit.files import stamp
from lessonkit.project import SHIPPED, Project

QUIET_MS = 5  # a save is over once the files have been still for this long
LOOK_MS = 200  # how often to look for folders that were made or replaced


class Watcher:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.overlooked: dict[str, str] = {}

    def saves(self) -> Iterator[None]:
        """Yields at the start, and after each save."""
        while True:
            try:
                yield from self.saves_in(self.folders())
            except (FileNotFoundError, WatchfilesRustInternalError):
                time.sleep(LOOK_MS / 1000)  # a folder went as we looked, or a name is not UTF-8

    def saves_in(self, folders: dict[Path, int]) -> Iterator[None]:
        """Ends when the folders are no longer the ones to watch."""
        batches = watchfiles.watch(
            *folders,
            watch_filter=lambda _, path: self.matters(Path(path)),
            step=QUIET_MS,
            debounce=500,
            rust_timeout=LOOK_MS,
            yield_on_timeout=True,
            ignore_permission_denied=True,
        )
        # The first answer shows that the watcher is running, so no save is missed after it.
        next(batches)
        yield
        for changes in batches:
            # A new folder can have the inode of the one that was just deleted.
            deleted = {Path(path) for change, path in changes if change == change.deleted}
            if deleted & folders.keys() or self.folders() != folders:
                return
            if changes:
                yield

    def folders(self) -> dict[Path, int]:
        """With each folder's inode: a folder that is replaced needs a new watcher."""
        folders = (self.project.content, self.project.templates, SHIPPED / "templates")
        return {folder: folder.stat().st_ino for folder in folders if folder.is_dir()}

    def overlook(self, paths: Iterable[str]) -> None:
        """What a figure wrote is not a save. If it were, a failing one would run for ever."""
        self.overlooked = {path: stamp(path) for path in map(os.path.realpath, paths)}

    def matters(self, path: Path) -> bool:
        return not (
            path.name.endswith(("~", ".swp", ".swx", ".pyc"))
            or path.name.startswith((".#", ".DS_Store"))
            or {".git", "__pycache__"} & set(path.parts)
            or self.project.is_generated(path)
            or self.overlooked.get(str(path)) == stamp(str(path))
        )
