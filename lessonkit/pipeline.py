"""The whole build."""

import sys
import time
from typing import NamedTuple

from lessonkit import limits
from lessonkit.compute import compute_figures
from lessonkit.compute.cache import Cache
from lessonkit.lock import locked
from lessonkit.model import Site
from lessonkit.parse import read_lesson
from lessonkit.project import Project
from lessonkit.publish import publish
from lessonkit.render import render_site
from lessonkit.render.theme import Theme


class Report(NamedTuple):
    site: Site
    computed: int
    reused: int
    seconds: float

    def show(self) -> None:
        for remark in self.site.remarks:
            print(remark, file=sys.stderr)
        pages, size = self.site.pages, self.site.size / limits.MB
        print(
            f"Built {pages} page{'' if pages == 1 else 's'}; figures: {self.computed} computed, "
            f"{self.reused} reused; {size:.1f} MB in {self.seconds:.2f} s",
            flush=True,
        )


def build(project: Project, started: float | None = None, cache: Cache | None = None) -> Report:
    """Raises ContentError, with every fault found, before the output folder is touched."""
    started = started or time.perf_counter()
    cache = cache or Cache(project)
    with locked(project.cache):
        try:
            lesson = read_lesson(project)
            theme = Theme(project)
            figures = compute_figures(lesson, cache)
            site = render_site(lesson, figures, theme, cache)
            publish(site, project.output)
            cache.mark_published()
        finally:
            cache.prune()
    reused = len(lesson.figures) - figures.computed
    return Report(site, figures.computed, reused, time.perf_counter() - started)
