"""A process that imports matplotlib once, and starts a fresh worker for each job.

Fresh, so that no figure's random state, styles or imports reach the next, which a cached build
could not repeat. The host runs no author's code, so it is always free to end a worker.
"""

import gc
import multiprocessing
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from importlib import import_module
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Any, NoReturn

START_METHOD = os.environ.get("LESSONKIT_START_METHOD") or (
    "fork" if hasattr(os, "fork") else "spawn"
)
SECONDS_BETWEEN_LOOKS = 0.2  # for a worker that died while its own children hold its pipe


def main() -> None:
    Host().run()


class Host:
    def __init__(self) -> None:
        # The standard streams lead to the main process, and no figure may use them.
        self.commands, self.replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        self.pending: queue.SimpleQueue[tuple[int, bytes | None]] = queue.SimpleQueue()
        self.workers: dict[int, BaseProcess] = {}
        self.changing, self.replying = threading.Lock(), threading.Lock()

    def run(self) -> NoReturn:
        threading.Thread(target=self.read_commands, daemon=True).start()
        if START_METHOD == "fork":
            load_worker()
        context: Any = multiprocessing.get_context(START_METHOD)
        while True:
            number, job = self.pending.get()
            with self.changing:
                if job is None:
                    if worker := self.workers.get(number):
                        kill_with_children(worker)
                    continue
                receiver, sender = context.Pipe(duplex=False)
                worker = context.Process(target=work, args=(job, sender, self.replies.fileno()))
                worker.start()
                self.workers[number] = worker
            sender.close()
            threading.Thread(target=self.relay, args=(number, receiver), daemon=True).start()

    def read_commands(self) -> None:
        with suppress(EOFError, pickle.UnpicklingError):
            while True:
                self.pending.put(pickle.load(self.commands))
        with self.changing:
            for worker in self.workers.values():
                kill_with_children(worker)
            os._exit(0)

    def relay(self, number: int, receiver: Connection) -> None:
        worker = self.workers[number]
        with receiver, suppress(EOFError, OSError):
            while (ready := receiver.poll(SECONDS_BETWEEN_LOOKS)) or worker.is_alive():
                if ready:
                    self.reply(number, receiver.recv_bytes())
        with self.changing:
            kill_with_children(self.workers.pop(number))
        self.reply(number, None)
        worker.join()

    def reply(self, number: int, message: bytes | None) -> None:
        with self.replying, suppress(OSError):
            self.replies.write(pickle.dumps((number, message)))
            self.replies.flush()


def kill_with_children(worker: BaseProcess) -> None:
    assert worker.pid
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(worker.pid)], capture_output=True)
    else:
        worker.kill()
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(worker.pid, signal.SIGKILL)


def load_worker() -> None:
    gc.disable()  # importing makes many objects and no garbage
    # A quarter of this import goes on writing help for each matplotlib artist's `set`, which no
    # worker reads. Should the method be renamed, this line does nothing.
    import_module("matplotlib.artist").Artist._update_set_signature_and_docstring = lambda: None
    import_module("lessonkit.compute.worker")
    gc.freeze()
    gc.set_threshold(20_000)  # and drawing makes little
    gc.enable()


def work(job: bytes, pipe: Connection, hosts_replies: int) -> None:
    """A worker starts here."""
    if sys.platform != "win32":
        os.setpgid(0, 0)  # whatever it starts is in this group, and ends with it
    if START_METHOD == "fork":
        os.close(hosts_replies)
    else:
        load_worker()
    import_module("lessonkit.compute.worker").run(pickle.loads(job), pipe)
