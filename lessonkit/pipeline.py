"""The whole build."""

import sys
import time
from typing import NamedTuple

from lessonkit import limits
from lessonkit.compute import Supervision, compute_figures
from lessonkit.faults import Fault, count
from lessonkit.lock import locked
from lessonkit.model import Site
from lessonkit.notes import taking_notes
from lessonkit.parse import read_lesson
from lessonkit.project import Project
from lessonkit.publish import publish
from lessonkit.render import render_site
from lessonkit.render.theme import Theme
from lessonkit.store import Store


class Report(NamedTuple):
    site: Site
    remarks: tuple[Fault, ...]  # warnings and notes, which do not stop a build
    drafts: int
    computed: int
    reused: int
    seconds: float

    def show(self) -> None:
        for remark in self.remarks:
            print(remark, file=sys.stderr)
        pages, size = self.site.pages, self.site.size / limits.MB
        drafts = f", left out {count(self.drafts, 'draft')}" if self.drafts else ""
        print(
            f"Built {count(pages, 'page')}{drafts}; figures: {self.computed} computed, "
            f"{self.reused} reused; {size:.1f} MB in {self.seconds:.2f} s\n",
            end="",  # one write, which Ctrl-C cannot cut in two
            flush=True,
        )


def build(
    project: Project, started: float | None = None, supervision: Supervision | None = None
) -> Report:
    """Raises ContentError, with every fault found, before the output folder is touched."""
    started = started or time.perf_counter()
    store = Store(project.cache)
    with locked(project.cache), taking_notes() as notes:
        try:
            lesson = read_lesson(project, store)
            theme = Theme(project, store)
            figures = compute_figures(lesson, project, store, supervision or Supervision())
            site = render_site(lesson, figures, theme, project, store)
            publish(site, project.output)
            store.mark_published()
        finally:
            store.prune()
    reused = len(lesson.figures) - figures.computed
    remarks = tuple(dict.fromkeys([*notes, *site.remarks]))
    return Report(
        site, remarks, len(lesson.drafts), figures.computed, reused, time.perf_counter() - started
    )
