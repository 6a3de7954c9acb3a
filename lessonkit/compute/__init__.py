"""Stage 2: turn each FigureSpec into numbers and pictures, from the cache where it can.

The main process uses only `cache`, `inputs`, `photos`, `processes` and `schedule`. The other
modules import numpy, matplotlib or Pillow, and run in worker processes.
"""

from lessonkit.compute.cache import Cache
from lessonkit.computed import Figures
from lessonkit.model import Lesson


def compute_figures(lesson: Lesson, cache: Cache) -> Figures:
    done = {spec.id: entry for spec in lesson.figures if (entry := cache.load(cache.entry(spec)))}
    missing = [spec for spec in lesson.figures if spec.id not in done]
    if not missing:
        return Figures(done, computed=0)
    from lessonkit.compute.schedule import Schedule  # an edit to prose never pays for it

    faults = Schedule(cache, done, drawing=not lesson.faults).run(missing)
    return Figures(done, len(missing), tuple(faults))
