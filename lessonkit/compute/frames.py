"""Call a figure's frame function at every setting of its controls, on several cores if it may."""

import itertools
import multiprocessing
import time
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from lessonkit.compute.blame import blame
from lessonkit.compute.file_use import FileUse, Uses
from lessonkit.compute.messages import Job
from lessonkit.compute.shots import Camera, Shot
from lessonkit.figures.control import Control
from lessonkit.figures.draw.chart import Chart
from lessonkit.figures.figure import Figure
from lessonkit.figures.randomness import remember_generators

WORTH_SHARING = 0.3  # seconds of frames still to draw
FRAMES_TO_TIME = 2  # the first also loads fonts and libraries, which the other processes inherit

_shared_work: list[Callable[[int], tuple[Shot, Uses]]] = []  # reaches the pool by forking


def take_shots(
    figure: Figure, controls: Mapping[str, Control], job: Job, files: FileUse
) -> Iterator[Shot]:
    combinations = itertools.product(*(control.arguments for control in controls.values()))
    settings = [dict(zip(controls, values, strict=True)) for values in combinations]
    by_keyword = isinstance(figure.positions, Mapping)
    restore_generators = remember_generators() if figure.any_order else lambda: None
    with blame(job.specs[0], job.project, figure.frame):
        camera = Camera()

    def shoot(index: int) -> Shot:
        setting: dict[str, Any] = settings[index]
        restore_generators()
        with blame(job.specs[0], job.project, figure.frame, setting):
            frame = figure.frame(**setting) if by_keyword else figure.frame(*setting.values())
            return camera.shoot(frame)

    # Only a fork gives every process the very same data. A Chart needs to see every frame.
    may_share = figure.any_order and job.cores > 1 and not Chart.made
    may_share &= multiprocessing.get_start_method() == "fork"
    for index in range(len(settings)):
        started = time.monotonic()
        yield shoot(index)
        rest = range(index + 1, len(settings))
        is_slow = (time.monotonic() - started) * len(rest) > WORTH_SHARING
        if may_share and is_slow and index + 1 >= FRAMES_TO_TIME and len(rest) > 1:
            yield from share(shoot, rest, job.cores, files)
            return


def share(
    shoot: Callable[[int], Shot], indices: range, cores: int, files: FileUse
) -> Iterator[Shot]:
    from concurrent.futures import ProcessPoolExecutor

    _shared_work.append(lambda index: (shoot(index), files.so_far()))
    # No shutdown, which would wait for frames after a fault. The pool ends with the worker.
    pool = ProcessPoolExecutor(min(cores, len(indices)))
    for shot, uses in pool.map(do_shared_work, indices):
        files.add(uses)
        yield shot


def do_shared_work(index: int) -> tuple[Shot, Uses]:
    return _shared_work[0](index)
