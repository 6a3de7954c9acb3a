"""The main process's end of the host: start a job, stop it, and receive its messages.

The host ends, with every worker, when its standard input closes. So no process outlives this one,
however this one ends.
"""

import os
import pickle
import queue
import subprocess
import sys
import threading
from contextlib import suppress
from itertools import count
from typing import TYPE_CHECKING

from lessonkit.project import PACKAGE

if TYPE_CHECKING:
    from lessonkit.compute.messages import Job, Message

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
# The cores go to whole figures, frames and PNG encoding. One BLAS thread also gives the same
# rounding on any number of cores, and a fixed hash seed the same order to an author's sets.
ENVIRONMENT = {
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "VECLIB_MAXIMUM_THREADS": "1",
    "MPLBACKEND": "agg",
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
}
# A checkout is not installed, so it must be named. -P keeps an author's ./random.py off the path.
START_HOST = """import sys
if sys.argv[1] not in sys.path: sys.path.insert(0, sys.argv[1])
from lessonkit.compute.host import main; main()"""


class Runner:
    def __init__(self) -> None:
        inherited = dict(os.environ)
        if sys.flags.ignore_environment:  # as under pipx. The host must still see our own settings
            inherited = {k: v for k, v in inherited.items() if not k.startswith("PYTHON")}
        self.host = subprocess.Popen(
            [sys.executable, "-P", "-c", START_HOST, str(PACKAGE.parent)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=inherited | ENVIRONMENT,
            # Ctrl-C is for the main process alone.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self.numbers = count()
        self.replies: queue.SimpleQueue[tuple[int, bytes | None] | None] = queue.SimpleQueue()
        threading.Thread(target=self.read_replies, daemon=True).start()

    def read_replies(self) -> None:
        assert self.host.stdout
        # A reader of its own, since Python cannot exit while a thread waits in the shared one.
        stream = os.fdopen(os.dup(self.host.stdout.fileno()), "rb")
        with stream, suppress(EOFError, pickle.UnpicklingError):
            while True:
                self.replies.put(pickle.load(stream))
        self.replies.put(None)

    def start(self, job: "Job") -> int:
        self.send(number := next(self.numbers), pickle.dumps(job))
        return number

    def stop(self, number: int) -> None:
        self.send(number, None)

    def send(self, number: int, job: bytes | None) -> None:
        assert self.host.stdin
        with suppress(OSError):  # `receive` says that the host is gone
            self.host.stdin.write(pickle.dumps((number, job)))
            self.host.stdin.flush()

    def receive(self, timeout: float) -> "tuple[int, Message] | None":
        from lessonkit.compute.messages import Ended

        try:
            reply = self.replies.get(timeout=timeout)
        except queue.Empty:
            return None
        if reply is None:
            self.replies.put(None)
            self.host.wait()
            raise OSError(0, "the process that runs the figures has died")
        return reply[0], Ended() if reply[1] is None else pickle.loads(reply[1])

    def close(self) -> None:
        assert self.host.stdin
        with suppress(OSError):
            self.host.stdin.close()
        self.host.wait()


_runners: list[Runner] = []


def shared_runner() -> Runner:
    """The first call starts the host, which then imports matplotlib in the background."""
    if not _runners or _runners[0].host.poll() is not None:
        _runners[:] = [Runner()]
    return _runners[0]


def close_runner() -> None:
    while _runners:
        _runners.pop().close()
