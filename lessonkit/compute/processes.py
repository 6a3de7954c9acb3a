"""Run a function of `worker` in a fresh process.

Fresh, so that no figure's random state, styles or imports reach the next, which a cached build
could not repeat. A fork server imports matplotlib once for them all.
"""

import atexit
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib import import_module
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Any

from lessonkit.compute.inputs import changed_by
from lessonkit.project import PACKAGE

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
# The cores go to whole figures and to PNG encoding. One BLAS thread also gives the same
# rounding on any number of cores, and a fixed hash seed the same order to an author's sets.
ENVIRONMENT = {
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "VECLIB_MAXIMUM_THREADS": "1",
    "PYTHONHASHSEED": "0",
    "PYTHONUNBUFFERED": "1",  # a worker is killed once it has answered, and an author may print
    "PYTHONUTF8": "1",
}


@cache
def warm_up() -> Callable[..., BaseProcess]:
    """Start importing the drawing libraries in the background. Returns the process class."""
    os.environ.update(ENVIRONMENT)
    atexit.register(stop_all)
    if "forkserver" not in multiprocessing.get_all_start_methods():
        return multiprocessing.get_context("spawn").Process
    from multiprocessing import forkserver, resource_tracker

    # Before Python 3.13 the server ignores our sys.path, so a checkout must be named to it.
    if (PACKAGE.parent / "build.py").exists():
        known = os.environ.get("PYTHONPATH")
        os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [str(PACKAGE.parent), known]))
    os.environ["PYTHONSAFEPATH"] = "1"  # an author's ./random.py is not the standard library's
    forkserver.set_forkserver_preload(["lessonkit.compute.preload"])
    resource_tracker.ensure_running()  # first, because starting it unblocks Ctrl-C
    # The server inherits the block. Ctrl-C would otherwise catch it starting, with a traceback.
    earlier = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        forkserver.ensure_running()
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, earlier)
    return multiprocessing.get_context("forkserver").Process


def stop_all() -> None:
    for worker in multiprocessing.active_children():
        worker.kill()
    # Left alone, the server finishes its imports and holds our pipes open. It has no public stop.
    with suppress(KeyError, AttributeError, TypeError, OSError):
        server = sys.modules["multiprocessing.forkserver"]._forkserver._forkserver_pid
        os.kill(server, signal.SIGKILL)


def start(function: str, *arguments: Any) -> tuple[BaseProcess, Connection]:
    """The function gets the sending end of the returned pipe, then `arguments`.

    Each path that the process writes to also comes down the pipe, as a string.
    """
    receiver, sender = multiprocessing.Pipe(duplex=False)
    process = warm_up()(target=enter, args=(function, sender, *arguments))
    process.start()
    sender.close()
    return process, receiver


def enter(function: str, pipe: Connection, *arguments: Any) -> None:
    def report_writes(event: str, details: tuple[Any, ...]) -> None:
        for path in changed_by(event, details):
            pipe.send(path)

    # The main process answers Ctrl-C for us. A program that a figure starts must still hear it.
    signal.signal(signal.SIGINT, lambda *_: None)
    if hasattr(signal, "pthread_sigmask"):
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])
    threading.Thread(target=end_with_parent, daemon=True).start()
    sys.addaudithook(report_writes)
    with suppress(BrokenPipeError):  # the main process was killed
        getattr(import_module("lessonkit.compute.worker"), function)(pipe, *arguments)


def end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
