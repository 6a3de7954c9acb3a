"""Share figures among the cores, show progress, and stop drawing at the first fault."""

import sys
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import NamedTuple

from lessonkit import limits
from lessonkit.compute import processes
from lessonkit.compute.cache import Cache, read_entry
from lessonkit.faults import ContentError, Fault
from lessonkit.model import Computed, FigureSpec

FRAMES_TO_JUDGE_SIZE = 24


class Progress(NamedTuple):
    done: int
    frames: int
    size: int


class Worker(NamedTuple):
    process: BaseProcess
    spec: FigureSpec | None  # None for the one that checks every figure's options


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
                if self.drawing and len(specs) > processes.CORES:
                    process, pipe = processes.start("check", specs, self.cache.project)
                    self.running[pipe] = Worker(process, None)
                while self.waiting or self.running:
                    while self.waiting and len(self.running) < processes.CORES:
                        self.start(self.waiting.popleft())
                    ready = wait(list(self.running))[0]
                    assert isinstance(ready, Connection)
                    self.receive(ready)
                    show(sum(self.progress.values()))
        finally:
            self.stop_all()
        return self.faults

    def start(self, spec: FigureSpec) -> None:
        entry = self.cache.entry(spec) if self.drawing else None
        process, pipe = processes.start("compute", spec, self.cache.project, entry)
        self.running[pipe] = Worker(process, spec)

    def stop(self, pipe: Connection) -> FigureSpec | None:
        process, spec = self.running.pop(pipe)
        process.kill()
        pipe.close()
        return spec

    def stop_all(self) -> list[FigureSpec]:
        return list(filter(None, map(self.stop, list(self.running))))

    def receive(self, pipe: Connection) -> None:
        spec = self.running[pipe].spec
        try:
            message = pipe.recv()
        except EOFError:
            cause = "the figure's process died, perhaps out of memory; give it less to do"
            message = ContentError(Fault(spec.place, cause)) if spec else None
        if spec and isinstance(message, Progress):
            self.progress[spec.id] = message.done / message.frames
            if (fault := self.size_fault(spec, message)) is None:
                return
            message = ContentError(fault)
        self.stop(pipe)
        if isinstance(message, ContentError):
            self.faults += message.faults
            if self.drawing:
                self.drawing = False
                self.waiting += self.stop_all()
        elif spec:
            self.progress[spec.id] = 1
            self.collect(spec, message)

    def collect(self, spec: FigureSpec, undrawn: Computed | None) -> None:
        computed = undrawn or read_entry(self.cache.entry(spec))[1]
        if computed is None:
            raise OSError(0, "a new cache entry cannot be read", str(self.cache.entry(spec)))
        self.done[spec.id] = computed
        self.expected_sizes.pop(spec.id, None)
        self.sizes.update((name, asset.size) for name, asset in computed.assets.items())

    def size_fault(self, spec: FigureSpec, progress: Progress) -> Fault | None:
        if progress.done < FRAMES_TO_JUDGE_SIZE:
            return None
        self.expected_sizes[spec.id] = progress.size * progress.frames // progress.done
        expected = sum(self.expected_sizes.values()) + sum(self.sizes.values())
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
    with tqdm(total=figures, bar_format=layout, leave=False, delay=0.5, miniters=0) as bar:
        yield lambda done: bar.update(done - bar.n)
