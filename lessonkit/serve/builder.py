"""Build at every save. A save cancels the build that is running."""

import os
import sys
import threading
import traceback

from lessonkit.compute import Cancelled, Supervision
from lessonkit.compute.dependencies import SOURCES
from lessonkit.faults import ContentError, error_text
from lessonkit.files import stamp
from lessonkit.pipeline import build
from lessonkit.project import Project
from lessonkit.serve.preview import Preview


class Builder:
    """`run` and `notice` are called from different threads."""

    def __init__(self, project: Project, preview: Preview) -> None:
        self.project, self.preview = project, preview
        self.wanted, self.has_built = threading.Event(), threading.Event()
        self.running: Supervision | None = None
        self.written: dict[str, str] = {}  # by figures, with each file's stamp after the build
        self.interrupters: set[str] = set()  # data files that have cancelled a build in a row

    def notice(self, paths: set[str]) -> None:
        """No paths means that anything may have changed."""
        running = self.running
        # What a figure writes is not a save. If it were, a failing one would run for ever.
        writing = {*map(os.path.realpath, running.written.copy()), *self.written} if running else ()
        saved = {p for p in paths if p not in writing and self.written.get(p) != stamp(p)}
        if paths and not saved:
            return
        # A C library's writes cannot be told from saves, so a data file cancels only once.
        if running and not (saved and saved <= self.interrupters):
            self.interrupters |= {path for path in saved if not path.endswith(SOURCES)}
            running.cancel.set()
        self.wanted.set()

    def run(self) -> None:
        while self.wanted.wait():
            self.running = supervision = Supervision()
            self.wanted.clear()
            self.build(supervision)
            written = {*self.written, *map(os.path.realpath, supervision.written)}
            self.written = {path: stamp(path) for path in written}
            self.running = None
            if not supervision.cancel.is_set():
                self.interrupters.clear()
                self.has_built.set()

    def build(self, supervision: Supervision) -> None:
        self.preview.show_building()
        try:
            report = build(self.project, supervision=supervision, previewing=True)
        except Cancelled:
            return
        except (ContentError, OSError) as error:
            faults = error_text(error)
        except Exception:  # even a bug of ours may pass with the next save
            faults = traceback.format_exc()
        else:
            self.preview.show_site(report)
            report.show()
            return
        self.preview.show_faults(faults)
        print(faults, file=sys.stderr, flush=True)
