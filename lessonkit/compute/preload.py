"""What the fork server imports, so that no worker has to."""

import gc
import sys
from importlib import import_module
from types import TracebackType


def report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    if kind is not EOFError:  # the main process was stopped as it asked for a worker
        sys.__excepthook__(kind, error, trace)


sys.excepthook = report
gc.disable()  # importing makes many objects and no garbage
import_module("lessonkit.compute.worker")
gc.freeze()
gc.set_threshold(20_000)  # and drawing makes little
gc.enable()
