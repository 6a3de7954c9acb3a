"""Stage 2: turn each FigureSpec into numbers and pictures, from the cache where it can.

`cache`, `schedule`, `progress` and `runner` are in the main process. `host` is a process that has
imported matplotlib and starts a `worker` for each figure. Both sides use `dependencies` and
`messages`. The other modules are the worker's.
"""

import threading
from dataclasses import dataclass, field

from lessonkit.compute.cache import Cache
from lessonkit.computed import Figures
from lessonkit.model import Lesson
from lessonkit.project import Project
from lessonkit.store import Store


class Cancelled(Exception):
    """The build was asked to stop."""


@dataclass
class Supervision:
    """What another thread may tell a running build, and learn from it."""

    cancel: threading.Event = field(default_factory=threading.Event)
    written: set[str] = field(default_factory=set)  # by figures


def compute_figures(
    lesson: Lesson, project: Project, store: Store, supervision: Supervision
) -> Figures:
    cache = Cache(project, store, lesson.settings.language)
    done = cache.fresh(lesson.figures)
    missing = [spec for spec in lesson.figures if spec.id not in done]
    if not missing:
        return Figures(done, computed=0)
    from lessonkit.compute.schedule import Schedule  # an edit to prose never pays for it

    faults = Schedule(cache, done, supervision, drawing=not lesson.faults).run(missing)
    return Figures(done, len(missing), tuple(faults))
