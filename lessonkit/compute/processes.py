"""Run a function of `worker` in a fresh process.

Fresh, so that no figure's random state, styles or imports reach the next, which a cached build
could not repeat. A fork server imports matplotlib once for them all.
"""

import multiprocessing
import os
import signal
from collections.abc import Callable
from functools import cache
from importlib import import_module
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Any

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
# The cores go to whole figures and to PNG encoding. One BLAS thread also gives the same
# rounding on any number of cores, and a fixed hash seed the same order to an author's sets.
ENVIRONMENT = {
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "VECLIB_MAXIMUM_THREADS": "1",
    "PYTHONHASHSEED": "0",
}


@cache
def warm_up() -> Callable[..., BaseProcess]:
    """Start importing the drawing libraries in the background. Returns the process class."""
    os.environ.update(ENVIRONMENT)
    if "forkserver" not in multiprocessing.get_all_start_methods():
        return multiprocessing.get_context("spawn").Process
    from multiprocessing import forkserver

    from lessonkit.project import PACKAGE

    # Before Python 3.13 the server ignores our sys.path, so a checkout must be named to it.
    if (PACKAGE.parent / "build.py").exists():
        known = os.environ.get("PYTHONPATH")
        os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [str(PACKAGE.parent), known]))
    os.environ["PYTHONSAFEPATH"] = "1"  # an author's ./random.py is not the standard library's
    forkserver.set_forkserver_preload(["lessonkit.compute.preload"])
    forkserver.ensure_running()
    return multiprocessing.get_context("forkserver").Process


def start(function: str, *arguments: Any) -> tuple[BaseProcess, Connection]:
    """The function gets the sending end of the returned pipe, then `arguments`."""
    receiver, sender = multiprocessing.Pipe(duplex=False)
    process = warm_up()(target=enter, args=(function, sender, *arguments))
    process.start()
    sender.close()
    return process, receiver


def enter(function: str, *arguments: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the main process answers Ctrl-C for us all
    try:
        getattr(import_module("lessonkit.compute.worker"), function)(*arguments)
    except BrokenPipeError:  # the main process was killed
        raise SystemExit(1) from None
