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
# A quarter of this import goes on writing help for each matplotlib artist's `set`, which no worker
# reads. Should the method be renamed, this line does nothing.
import_module("matplotlib.artist").Artist._update_set_signature_and_docstring = lambda: None
import_module("lessonkit.compute.worker")
gc.freeze()
gc.set_threshold(20_000)  # and drawing makes little
gc.enable()
