"""Whether a figure's entry is still true."""

from functools import cache
from pathlib import Path

from lessonkit.compute.inputs import fingerprint
from lessonkit.computed import Computed
from lessonkit.model import FigureSpec
from lessonkit.project import Project
from lessonkit.store import Store, read_entry
from lessonkit.text import site_language


class Cache:
    def __init__(self, project: Project) -> None:
        self.project, self.store = project, Store(project.cache)
        self.written_by_figures: set[str] = set()
        self.fingerprint = cache(fingerprint)  # figures share files

    def entry(self, spec: FigureSpec) -> Path:
        """Ids, captions and line numbers are left out: they change no number and no picture."""
        folders = (self.project.content, spec.place.file.parent, site_language.get())
        return self.store.file_for(spec.kind, sorted(spec.options.items()), *folders)

    def read(self, spec: FigureSpec) -> Computed | None:
        entry = read_entry(self.entry(spec))
        return Computed(entry.record["data"], entry.assets) if entry else None

    def load(self, file: Path) -> Computed | None:
        entry = read_entry(file)
        if entry and all(self.fingerprint(p) == v for p, v in entry.record["inputs"].items()):
            return Computed(entry.record["data"], entry.assets)
        return None
