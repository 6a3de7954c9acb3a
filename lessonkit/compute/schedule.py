"""Share figures among the cores, show progress, and stop drawing at the first fault."""

import os
import sys
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import NamedTuple, cast

from lessonkit import limits
from lessonkit.compute import processes
from lessonkit.compute.cache import Cache
from lessonkit.computed import Computed
from lessonkit.faults import ContentError, Fault
from lessonkit.model import FigureSpec
from lessonkit.text import site_language

FRAMES_TO_JUDGE_SIZE = 24
SINGLE_FILE_GROWTH = 1 + 4 / 3  # every asset once more, in base64
TICK = 0.25  # seconds between redraws of the bar when no worker speaks
PATIENCE = 3  # seconds that a known fault waits for a silent figure, which may hold another


class Progress(NamedTuple):
    done: int
    frames: int
    size: int


class Worker(NamedTuple):
    process: BaseProcess
    specs: list[FigureSpec]
    checks: bool  # it checks the options of many figures, rather than computing one


class Schedule:
    """After a fault, figures still give their values, so that one run finds every fault."""

    def __init__(self, cache: Cache, done: dict[str, Computed], drawing: bool) -> None:
        self.cache, self.done, self.drawing = cache, done, drawing
        self.waiting: deque[FigureSpec] = deque()
        self.running: dict[Connection, Worker] = {}
        self.progress: dict[str, float] = {}
        self.sizes = {name: a.size for c in done.values() for name, a in c.assets.items()}
        self.expected_sizes: dict[str, int] = {}
        self.faults: list[Fault] = []

    def run(self, specs: list[FigureSpec]) -> list[Fault]:
        self.waiting += specs
        try:
            with progress_bar(len(specs)) as show:
                # Rather than leave one figure to run alone at the end, all share the cores.
                slots = processes.CORES + (len(specs) == processes.CORES + 1)
                if len(specs) > slots:
                    self.check(specs)
                heard = time.monotonic()
                while self.waiting or self.running:
                    while self.waiting and len(self.running) < slots:
                        self.compute(self.waiting.popleft())
                        heard = time.monotonic()
                    if ready := wait(list(self.running), TICK):
                        self.receive(cast(Connection, ready[0]))
                        heard = time.monotonic()
                    elif not self.drawing and time.monotonic() - heard > PATIENCE:
                        break
                    show(sum(self.progress.values()))
        finally:
            for pipe in list(self.running):
                self.stop(pipe)
        return self.faults

    def check(self, specs: list[FigureSpec]) -> None:
        process, pipe = processes.start("check", specs, self.cache.project)
        self.running[pipe] = Worker(process, specs, checks=True)

    def compute(self, spec: FigureSpec) -> None:
        entry = self.cache.entry(spec) if self.drawing else None
        process, pipe = processes.start(
            "compute", spec, self.cache.project, entry, site_language.get()
        )
        self.running[pipe] = Worker(process, [spec], checks=False)

    def stop(self, pipe: Connection) -> None:
        self.running.pop(pipe).process.kill()
        pipe.close()

    def receive(self, pipe: Connection) -> None:
        _, specs, checks = self.running[pipe]
        spec = specs[0]
        try:
            message = pipe.recv()
        except EOFError:
            cause = "the figure's process died, perhaps out of memory; give it less to do"
            message = ContentError(Fault(spec.place, cause))
        if isinstance(message, str):
            self.cache.written_by_figures.add(message)
            return
        if isinstance(message, Progress):
            self.progress[spec.id] = message.done / message.frames
            if (fault := self.size_fault(spec, message)) is None:
                return
            message = ContentError(fault)
        self.stop(pipe)
        if not isinstance(message, ContentError):
            if not checks:
                self.collect(spec, message)
        elif checks:
            self.hasten(specs)
        else:
            self.faults += message.faults
            self.stop_drawing()

    def hasten(self, suspects: list[FigureSpec]) -> None:
        """Narrow a failed check down by halves, and run the figures at fault out of turn."""
        suspects = [spec for spec in suspects if spec in self.waiting]
        if len(suspects) == 1:
            self.waiting.remove(suspects[0])
            self.compute(suspects[0])
        elif suspects:
            self.check(suspects[::2])
            self.check(suspects[1::2])

    def stop_drawing(self) -> None:
        if self.drawing:
            self.drawing = False
            for pipe, worker in list(self.running.items()):
                if not worker.checks:
                    self.stop(pipe)
                    self.compute(worker.specs[0])

    def collect(self, spec: FigureSpec, undrawn: Computed | None) -> None:
        computed = undrawn or self.cache.read(spec)
        if computed is None:
            raise OSError(0, "a new cache entry cannot be read", str(self.cache.entry(spec)))
        self.done[spec.id] = computed
        self.progress[spec.id] = 1
        self.expected_sizes.pop(spec.id, None)
        self.sizes.update((name, asset.size) for name, asset in computed.assets.items())

    def size_fault(self, spec: FigureSpec, progress: Progress) -> Fault | None:
        if progress.done < FRAMES_TO_JUDGE_SIZE:
            return None
        self.expected_sizes[spec.id] = progress.size * progress.frames // progress.done
        expected = sum(self.expected_sizes.values()) + sum(self.sizes.values())
        if self.cache.project.single_file:
            expected = round(expected * SINGLE_FILE_GROWTH)
        if expected <= limits.SITE_BYTES:
            return None
        return Fault(spec.place, limits.site_too_large(expected))


@contextmanager
def progress_bar(figures: int) -> Iterator[Callable[[float], object]]:
    if not sys.stderr.isatty():
        yield lambda done: None
        return
    from tqdm import tqdm

    layout = "computing figures {percentage:3.0f}%|{bar}| {elapsed}"
    columns = os.get_terminal_size(sys.stderr.fileno()).columns or 80  # some terminals say 0
    with tqdm(
        total=figures,
        bar_format=layout,
        ncols=columns - 1,
        nrows=2,
        leave=False,
        delay=0.5,
        miniters=0,
    ) as bar:
        yield lambda done: bar.update(done - bar.n)
