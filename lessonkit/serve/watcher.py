"""Tell when the author has saved something."""

import time
from collections.abc import Iterator
from pathlib import Path

import watchfiles

from lessonkit.project import SHIPPED, Project

QUIET_MS = 5  # a save is over once the files have been still for this long
LOOK_MS = 200  # how often to look for folders that were made or replaced


class Watcher:
    def __init__(self, project: Project) -> None:
        self.project = project

    def saves(self) -> Iterator[set[str]]:
        """The paths of each save. None are named at the start, when anything may have changed."""
        while True:
            try:
                yield from self.saves_in(self.folders())
            except (FileNotFoundError, RuntimeError):
                time.sleep(LOOK_MS / 1000)  # a folder went as we looked, or a name is not UTF-8

    def saves_in(self, folders: dict[Path, int]) -> Iterator[set[str]]:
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
        yield set()
        for changes in batches:
            # A new folder can have the inode of the one that was just deleted.
            deleted = {Path(path) for change, path in changes if change == change.deleted}
            if deleted & folders.keys() or self.folders() != folders:
                return
            if changes:
                yield {path for _, path in changes}

    def folders(self) -> dict[Path, int]:
        """With each folder's inode: a folder that is replaced needs a new watcher."""
        folders = (self.project.content, self.project.templates, SHIPPED / "templates")
        return {folder: folder.stat().st_ino for folder in folders if folder.is_dir()}

    def matters(self, path: Path) -> bool:
        return not (
            path.name.endswith(("~", ".swp", ".swx", ".pyc"))
            or path.name.endswith(("-journal", "-wal", "-shm"))  # SQLite's, while a figure runs
            or path.name.startswith((".#", ".DS_Store"))
            or {".git", "__pycache__"} & set(path.parts)
            or self.project.is_generated(path)
        )
