"""The whole build."""

import sys
import time
from dataclasses import replace
from typing import NamedTuple

from lessonkit import limits
from lessonkit.compute import Supervision, compute_figures
from lessonkit.faults import ContentError, Fault, count
from lessonkit.lock import locked
from lessonkit.model import Lesson, Site
from lessonkit.notes import taking_notes
from lessonkit.parse import read_lesson
from lessonkit.project import Project
from lessonkit.publish import publish
from lessonkit.render import render_site
from lessonkit.render.theme import Theme
from lessonkit.store import Store


class Report(NamedTuple):
    lesson: Lesson
    site: Site
    private: Site | None  # with the drafts and the withheld solutions, for the preview alone
    remarks: tuple[Fault, ...]  # warnings and notes, which do not stop a build
    computed: int
    seconds: float

    def show(self) -> None:
        for remark in self.remarks:
            print(remark, file=sys.stderr)
        held_back = {"draft": len(self.lesson.drafts), "solution": self.lesson.solutions_withheld}
        left_out = " and ".join(count(amount, noun) for noun, amount in held_back.items() if amount)
        reused = len(self.lesson.figures) - self.computed
        print(
            f"Built {count(self.site.pages, 'page')}{left_out and f', left out {left_out}'}; "
            f"figures: {self.computed} computed, {reused} reused; "
            f"{self.site.size / limits.MB:.1f} MB in {self.seconds:.2f} s\n",
            end="",  # one write, which Ctrl-C cannot cut in two
            flush=True,
        )


def build(
    project: Project,
    started: float | None = None,
    supervision: Supervision | None = None,
    previewing: bool = False,
) -> Report:
    """Raises ContentError, with every fault found, before the output folder is touched."""
    started, supervision = started or time.perf_counter(), supervision or Supervision()
    store, private = Store(project.cache), None
    with locked(project.cache), taking_notes() as notes:
        try:
            lesson = read_lesson(project, store)
            theme = Theme(project, store)
            figures = compute_figures(lesson, project, store, supervision)
            site = render_site(lesson, figures, theme, project, store)
            publish(site, project.output)
            notes += site.remarks
            if previewing and (lesson.drafts or lesson.solutions_withheld):
                private = private_site(project, store, supervision, notes)
            store.mark_published()
        finally:
            store.prune()
    remarks, seconds = tuple(dict.fromkeys(notes)), time.perf_counter() - started
    return Report(lesson, site, private, remarks, figures.computed, seconds)


def private_site(
    project: Project, store: Store, supervision: Supervision, remarks: list[Fault]
) -> Site | None:
    """What is held back cannot stop the site, so its faults are only remarks."""
    project = replace(project, single_file=False)  # a file to hand out must hold no answers
    try:
        lesson = read_lesson(project, store, preview=True)
        figures = compute_figures(lesson, project, store, supervision)
        site = render_site(lesson, figures, Theme(project, store), project, store)
    except ContentError as error:
        remarks += error.faults
        return None
    remarks += site.remarks
    return site
