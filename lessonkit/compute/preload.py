"""What the fork server imports, so that no worker has to."""

import gc
import signal
from importlib import import_module

signal.signal(signal.SIGINT, signal.SIG_IGN)
gc.disable()  # importing makes many objects and no garbage
import_module("lessonkit.compute.worker")
gc.freeze()
gc.enable()
