"""Share figures among the cores, and stop drawing at the first fault."""

import sys
from collections import deque
from pathlib import Path

from lessonkit import limits
from lessonkit.compute import Cancelled, Supervision
from lessonkit.compute.cache import Cache
from lessonkit.compute.messages import DIED, Ended, Finished, Job, Message, Printed, Progress, Wrote
from lessonkit.compute.progress import progress_bar
from lessonkit.compute.runner import CORES, shared_runner
from lessonkit.computed import Computed
from lessonkit.faults import Fault
from lessonkit.model import FigureSpec

FRAMES_TO_JUDGE_SIZE = 24
SINGLE_FILE_GROWTH = 1 + 4 / 3  # every asset once more, in base64
TICK = 0.03  # seconds between looks at whether the build is cancelled


class Schedule:
    """After a fault, figures still give their values, so that one run finds every fault.

    A wrong option or a broken limit is refused at once: an author's code, which may take any
    time, is then stopped.
    """

    def __init__(
        self, cache: Cache, done: dict[str, Computed], supervision: Supervision, drawing: bool
    ) -> None:
        self.cache, self.done, self.supervision, self.drawing = cache, done, supervision, drawing
        self.runner = shared_runner()
        self.waiting: deque[FigureSpec] = deque()
        self.running: dict[int, Job] = {}
        self.alive: set[int] = set()  # those too that were told to stop
        self.progress: dict[str, Progress] = {}
        self.faults: list[Fault] = []

    def run(self, specs: list[FigureSpec]) -> list[Fault]:
        self.waiting += specs
        self.cores = min(CORES, max(2, CORES // len(specs)))
        # Rather than leave one figure to run alone at the end, all share the cores.
        slots = CORES + (len(specs) == CORES + 1)
        try:
            if len(specs) > 1 and (len(specs) > slots or any(map(self.is_authors, specs))):
                self.start(specs, only_checks=True)
            with progress_bar(len(specs)) as show:
                while self.waiting or self.running:
                    while self.waiting and len(self.figure_jobs()) < slots:
                        self.start([self.waiting.popleft()])
                    if self.supervision.cancel.is_set():
                        raise Cancelled
                    if received := self.runner.receive(TICK):
                        self.receive(*received)
                    show(sum(each.done / each.frames for each in self.progress.values()))
        finally:
            for number in list(self.running):
                self.stop(number)
            while self.alive:
                if received := self.runner.receive(TICK):
                    self.receive(*received)
        return self.faults

    def figure_jobs(self) -> dict[int, Job]:
        return {number: job for number, job in self.running.items() if not job.only_checks}

    def is_authors(self, spec: FigureSpec) -> bool:
        return any(map(Path.is_file, self.cache.project.figure_files(spec.kind)))

    def start(self, specs: list[FigureSpec], only_checks: bool = False) -> None:
        cache = self.cache
        entry = cache.file_of(specs[0]) if self.drawing else None
        job = Job(specs, only_checks, cache.project, cache.language, Path.cwd(), entry, self.cores)
        self.running[number := self.runner.start(job)] = job
        self.alive.add(number)

    def stop(self, number: int) -> Job:
        self.runner.stop(number)
        return self.running.pop(number)

    def receive(self, number: int, message: Message) -> None:
        match message:
            case Wrote(path):
                self.supervision.written.add(path)
            case Printed(text):
                print(text, end="", file=sys.stdout, flush=True)
            case Ended():
                self.alive.discard(number)
                if job := self.running.pop(number, None):
                    self.fail([] if job.only_checks else [Fault(job.specs[0].place, DIED)])
            case Progress() if number in self.running:
                spec = self.running[number].specs[0]
                self.progress[spec.id] = message
                if message.done >= FRAMES_TO_JUDGE_SIZE and (size := self.excess_size()):
                    self.stop(number)
                    self.fail([Fault(spec.place, limits.site_too_large(size))], at_once=True)
            case Finished() if number in self.running:
                job = self.stop(number)
                if message.faults:
                    self.fail(list(message.faults), message.wrong_options)
                elif not job.only_checks:
                    spec = job.specs[0]
                    undrawn = message.data and Computed(message.data, {})
                    self.done[spec.id] = undrawn or self.cache.read(spec)
                    self.progress[spec.id] = Progress(1, 1, 0)

    def fail(self, faults: list[Fault], at_once: bool = False) -> None:
        self.faults += faults
        if faults and (self.drawing or at_once):
            self.drawing = False
            self.waiting.extendleft(self.stop(number).specs[0] for number in self.figure_jobs())
        if at_once:
            self.waiting = deque(spec for spec in self.waiting if not self.is_authors(spec))

    def excess_size(self) -> int | None:
        """The size that the site is heading for, if that is past the limit."""
        sizes = {name: a.size for each in self.done.values() for name, a in each.assets.items()}
        judged = (p for p in self.progress.values() if p.done >= FRAMES_TO_JUDGE_SIZE)
        size = sum(sizes.values()) + sum(p.size * p.frames // p.done for p in judged)
        if self.cache.project.single_file:
            size = round(size * SINGLE_FILE_GROWTH)
        return size if size > limits.SITE_BYTES else None
