"""What a worker process does with its job."""

import os
import sys
import threading
import time
import warnings
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from lessonkit.compute.blame import blame
from lessonkit.compute.dependencies import CHANGED, Dependencies
from lessonkit.compute.file_use import FileUse
from lessonkit.compute.frames import take_shots
from lessonkit.compute.loading import BUILT_IN, find_kind
from lessonkit.compute.messages import Finished, Job, Message, Printed, Progress, Wrote
from lessonkit.compute.options import BlockOptions, convert_options
from lessonkit.compute.outline import as_figure, label_controls, outline
from lessonkit.compute.record import Recorder
from lessonkit.faults import ContentError, Fault
from lessonkit.figures.control import Control, named_controls
from lessonkit.figures.draw.theme import apply_site_style
from lessonkit.figures.printout import Printout
from lessonkit.figures.randomness import seed_everything
from lessonkit.model import FigureSpec
from lessonkit.notes import taking_notes
from lessonkit.store import EntryWriter, read_entry
from lessonkit.text import site_language

SECONDS_BETWEEN_REPORTS = 0.1

apply_site_style()


class Channel(Printout):
    """To the main process. As standard output, it carries what a figure prints."""

    def __init__(self, pipe: Connection) -> None:
        super().__init__()
        self.pipe, self.pid, self.lock = pipe, os.getpid(), threading.RLock()

    def send(self, message: Message) -> None:
        if os.getpid() == self.pid:  # messages from a process forked later would mix with ours
            with self.lock:
                self.pipe.send(message)
        elif isinstance(message, Printed):
            sys.stderr.write(message.text)

    def write(self, text: str) -> int:
        self.send(Printed(text))
        return len(text)


def run(job: Job, pipe: Connection) -> None:
    channel = Channel(pipe)
    sys.stdout = Printout() if job.only_checks else channel
    os.chdir(job.folder)
    site_language.set(job.language)
    seed_everything()
    show_warnings_once()
    files = FileUse(job.project, lambda path: channel.send(Wrote(path)))
    with suppress(BrokenPipeError):  # the host was killed
        try:
            channel.send(check(job, files) if job.only_checks else compute(job, files, channel))
        except ContentError as error:
            channel.send(Finished(faults=tuple(error.faults)))


def show_warnings_once() -> None:
    """Not once a frame: Python forgets them whenever matplotlib changes the filters."""
    show, seen = warnings.showwarning, set()

    def show_if_new(message: Any, category: Any, file: str, line: int, *more: Any) -> None:
        if (key := (str(message), file, line)) not in seen:
            seen.add(key)
            show(message, category, file, line, *more)

    warnings.showwarning = show_if_new  # type: ignore[assignment]


def check(job: Job, files: FileUse) -> Finished:
    """Find every wrong option at once, however late its figure's turn is."""
    faults: list[Fault] = []
    for spec in job.specs:
        with suppress(ContentError):  # the figure's own worker says what is wrong with its code
            if isinstance(prepared := prepare(spec, job, files), Finished):
                faults += prepared.faults
    return Finished(faults=tuple(faults), wrong_options=True)


def prepare(
    spec: FigureSpec, job: Job, files: FileUse
) -> tuple[partial[Any], BlockOptions] | Finished:
    for file in job.project.figure_files(spec.kind):
        files.note_read(file)  # a file put here later would replace a built-in kind
    with blame(spec, job.project):
        kind = find_kind(spec, job.project)
    with blame(spec, job.project, kind):
        try:
            options, block = convert_options(kind, spec, job.project.content, files.note_read)
        except ContentError as error:
            return Finished(faults=tuple(error.faults), wrong_options=True)
    return partial(kind, **options), block


def compute(job: Job, files: FileUse, channel: Channel) -> Finished:
    (spec,) = job.specs
    with taking_notes() as notes:
        if isinstance(prepared := prepare(spec, job, files), Finished):
            return prepared
        make, block = prepared
        with blame(spec, job.project, make.func):
            figure = as_figure(make())
            controls = named_controls(figure.positions, figure.frame)
            data = outline(figure, controls, block)
        shots = take_shots(figure, controls, job, files)
        if job.entry is None:
            next(shots)
            return Finished(data)
        writer = EntryWriter(job.entry)
        report = throttled(channel.send)
        with blame(spec, job.project, figure.frame), Recorder(data, block, writer) as recorder:
            for done, shot in enumerate(shots, 1):
                recorder.add(shot)
                report(Progress(done, recorder.frames, recorder.size))
    label_controls(data, not isinstance(figure.positions, Mapping | Control))
    data["notes"] = [(str(note.place.file), note.place.line, note.message) for note in notes]
    needs = files.dependencies(repr(spec.options), is_authors=make.func not in BUILT_IN.values())
    for name in changed_again(needs, job.entry):
        channel.send(Wrote(str(job.project.content / name)))
    writer.finish({"data": data, "needs": needs})
    return Finished()


def changed_again(needs: Dependencies, entry: Path) -> list[str]:
    """Files that changed during two runs in a row are a C library's output, and not saves.

    `serve` must know that, or each build would start the next.
    """
    changed = [name for name, found in needs["content"].items() if found == CHANGED]
    if not (changed and (earlier := read_entry(entry))):
        return []
    return [name for name in changed if earlier.record["needs"]["content"].get(name) == CHANGED]


def throttled(send: Callable[[Message], None]) -> Callable[[Message], None]:
    sent = time.monotonic()

    def send_if_due(message: Message) -> None:
        nonlocal sent
        if time.monotonic() - sent > SECONDS_BETWEEN_REPORTS:
            send(message)
            sent = time.monotonic()

    return send_if_due
