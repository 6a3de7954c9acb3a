"""Call a figure's frame function at every setting of its controls, on several cores if it may."""

import itertools
import multiprocessing
import time
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from lessonkit.compute.blame import blame
from lessonkit.compute.file_use import FileUse, Uses
from lessonkit.compute.messages import DIED, Job
from lessonkit.compute.shots import Camera, Shot
from lessonkit.faults import Place
from lessonkit.figures.control import Control
from lessonkit.figures.draw.chart import Chart
from lessonkit.figures.draw.drawing import Drawing, Mark, is_text
from lessonkit.figures.figure import Figure
from lessonkit.figures.randomness import remember_generators
from lessonkit.notes import note

WORTH_SHARING = 0.3  # seconds of frames still to draw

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

    first = shoot(0)  # it loads fonts and libraries, which any other processes then inherit
    yield first
    # A frame that rests on the ones before it would be wrong, so the first is drawn again, last.
    checks = figure.any_order and len(settings) > 1 and bool(drawings_in(first))
    # Only a fork gives every process the very same data. A Chart needs to see every frame.
    may_share = figure.any_order and not Chart.made and multiprocessing.get_start_method() == "fork"
    indices = [*range(1, len(settings)), *[0] * checks]
    shots = shoot_each(shoot, indices, job.cores if may_share else 1, files)
    yield from itertools.islice(shots, len(settings) - 1)
    if checks:
        compare(first, next(shots), job.specs[0].place)


def drawings_in(shot: Shot) -> list[Drawing]:
    return [content for content in shot.contents.values() if isinstance(content, Drawing)]


def compare(first: Shot, again: Shot, place: Place) -> None:
    """Words alone may well differ, as when a frame says how long it took."""
    if shapes_in(first) != shapes_in(again):
        raise ValueError(
            "the first frame looks different when it is drawn again, after the others; "
            "change nothing in the function that was made outside it, or set it in every frame"
        )
    if (first.readouts, drawings_in(first)) != (again.readouts, drawings_in(again)):
        note(place, "the first frame has other text when it is drawn again, after the others")


def shapes_in(shot: Shot) -> list[list[Mark]]:
    return [[mark for mark in each.marks if not is_text(mark)] for each in drawings_in(shot)]


def shoot_each(
    shoot: Callable[[int], Shot], indices: list[int], cores: int, files: FileUse
) -> Iterator[Shot]:
    """In this process, until a frame's time shows that the rest are worth sharing."""
    for done, index in enumerate(indices, 1):
        started = time.monotonic()
        yield shoot(index)
        rest = len(indices) - done
        if cores > 1 and rest > 1 and (time.monotonic() - started) * rest > WORTH_SHARING:
            yield from share(shoot, indices[done:], cores, files)
            return


def share(
    shoot: Callable[[int], Shot], indices: list[int], cores: int, files: FileUse
) -> Iterator[Shot]:
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor

    _shared_work.append(lambda index: (shoot(index), files.so_far()))
    # No shutdown, which would wait for frames after a fault. The pool ends with the worker.
    pool = ProcessPoolExecutor(min(cores, len(indices)))
    try:
        for shot, uses in pool.map(do_shared_work, indices):
            files.add(uses)
            yield shot
    except BrokenProcessPool:
        raise RuntimeError(DIED) from None


def do_shared_work(index: int) -> tuple[Shot, Uses]:
    return _shared_work[0](index)
