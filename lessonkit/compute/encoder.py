"""Encode pictures on several threads while the next frame is computed."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor

import numpy as np
from numpy.typing import NDArray

from lessonkit.compute.runner import CORES
from lessonkit.figures.draw.picture import encode

THREADED_FROM = 100 * 100  # pixels; below this, handing over costs more than it saves


class Encoder:
    """Stores pictures in the order given, holding only a few at a time."""

    def __init__(self, store: Callable[[bytes, str], str]) -> None:
        self.store = store
        self.pool = ThreadPoolExecutor(CORES)
        self.pending: deque[tuple[Future[bytes], dict[str, str], str]] = deque()
        self.latest: dict[tuple[str, bool], tuple[NDArray[np.uint8], Future[bytes]]] = {}

    def submit(
        self, levels: NDArray[np.uint8], signed: bool, images: dict[str, str], name: str
    ) -> None:
        """In time, `images[name]` becomes the address of the picture."""
        key = name, signed
        if key in self.latest and np.array_equal(levels, self.latest[key][0]):
            encoded = self.latest[key][1]
        elif levels.size >= THREADED_FROM:
            encoded = self.pool.submit(encode, levels, signed)
        else:
            encoded = Future()
            encoded.set_result(encode(levels, signed))
        self.latest[key] = levels, encoded
        self.pending.append((encoded, images, name))
        self.drain(keep=4 * CORES)

    def drain(self, keep: int) -> None:
        while len(self.pending) > keep:
            encoded, images, name = self.pending.popleft()
            images[name] = self.store(encoded.result(), ".png")

    def finish(self) -> None:
        self.drain(keep=0)
