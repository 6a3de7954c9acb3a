"""Where a figure's entry is, and whether it is still true."""

from collections.abc import Sequence
from pathlib import Path

from lessonkit.compute.dependencies import Dependencies, Disk
from lessonkit.computed import Computed
from lessonkit.model import FigureSpec
from lessonkit.project import Project
from lessonkit.store import Store, read_entry


class Cache:
    def __init__(self, project: Project, store: Store, language: str) -> None:
        self.project, self.store, self.language = project, store, language

    def file_of(self, spec: FigureSpec) -> Path:
        """Ids, captions and line numbers are left out: they change no number and no picture."""
        context = (self.project.content, spec.place.file.parent, self.language)
        return self.store.file_for(spec.kind, sorted(spec.options.items()), *context)

    def read(self, spec: FigureSpec) -> Computed:
        """The entry that a worker has just written."""
        if not (entry := read_entry(file := self.file_of(spec))):
            raise OSError(0, "a new cache entry cannot be read", str(file))
        return Computed(entry.record["data"], entry.assets, entry.version)

    def fresh(self, specs: Sequence[FigureSpec]) -> dict[str, Computed]:
        """By id, the figures that need no computing."""
        entries = {spec.id: entry for spec in specs if (entry := read_entry(self.file_of(spec)))}
        needs: dict[str, Dependencies] = {id: e.record["needs"] for id, e in entries.items()}
        # Blocks that differ only in their ids share an entry, and write once.
        written = {
            self.file_of(spec): needs[spec.id]["written"] for spec in specs if spec.id in needs
        }
        disk = Disk(self.project, [path for paths in written.values() for path in paths])
        return {
            id: Computed(entry.record["data"], entry.assets, entry.version)
            for id, entry in entries.items()
            if disk.matches(needs[id])
        }
