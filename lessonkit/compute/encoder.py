"""Encode pictures on several threads while the next frame is computed."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Self

import numpy as np
from numpy.typing import NDArray

from lessonkit.compute.processes import CORES
from lessonkit.figures.draw.picture import Picture, encode

THREADED_FROM = 100 * 100  # pixels; below this, handing over costs more than it saves


class Encoder:
    """Stores pictures in the order given, holding only a few at a time."""

    def __init__(self, store: Callable[[bytes, str], str]) -> None:
        self.store = store
        self.pool = ThreadPoolExecutor(CORES)
        self.pending: deque[tuple[Future[bytes], dict[str, str], str]] = deque()
        self.latest: dict[str, tuple[NDArray[np.uint8], Future[bytes]]] = {}

    def submit(self, picture: Picture, images: dict[str, str], name: str) -> None:
        """In time, `images[name]` becomes the address of the picture."""
        levels, signed = picture.levels(), bool(picture.signed)
        if name in self.latest and np.array_equal(levels, self.latest[name][0]):
            encoded = self.latest[name][1]
        elif levels.size >= THREADED_FROM:
            encoded = self.pool.submit(encode, levels, signed)
        else:
            encoded = Future()
            encoded.set_result(encode(levels, signed))
        self.latest[name] = levels, encoded
        self.pending.append((encoded, images, name))
        self.drain(keep=4 * CORES)

    def drain(self, keep: int) -> None:
        while len(self.pending) > keep:
            encoded, images, name = self.pending.popleft()
            images[name] = self.store(encoded.result(), ".png")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        if failure is None:
            self.drain(keep=0)
        self.pool.shutdown(cancel_futures=True)
