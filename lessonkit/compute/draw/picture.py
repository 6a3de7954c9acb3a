"""Arrays as lossless PNG, encoded on several threads while the next frame is computed."""

import io
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageColor, PngImagePlugin

from lessonkit.compute.processes import CORES
from lessonkit.palette import NEGATIVE, POSITIVE

LEVELS = 64  # on each side of zero in a signed picture
PALETTE = [*ImageColor.getrgb(NEGATIVE)] * LEVELS + [*ImageColor.getrgb(POSITIVE)] * (LEVELS + 1)
# Strength is opacity, so zero is the colour of the page in either theme.
OPACITY = bytes(round(255 * (abs(i) / LEVELS) ** 0.8) for i in range(-LEVELS, LEVELS + 1))
RUN_LENGTH = 3  # zlib's fastest strategy, and no larger than its default on pictures
THREADED_FROM = 100 * 100  # pixels; below this, handing over costs more than it saves


@dataclass(frozen=True)
class Picture:
    """Levels from 0 to 255, rounded and clipped. With `signed`, values from −signed to +signed."""

    pixels: NDArray[Any]
    title: str = ""
    signed: float | None = None
    ends: tuple[str, str] | None = None  # names for the two ends of the signed scale

    def __post_init__(self) -> None:
        shape = np.shape(self.pixels)
        coloured = len(shape) == 3 and shape[2] == 3 and self.signed is None
        if not (len(shape) == 2 or coloured) or 0 in shape:
            raise ValueError(f"a picture is rows × columns, or × 3 in colour, and this is {shape}")
        if self.signed is not None and not self.signed > 0:
            raise ValueError("a signed picture's scale must be above zero")

    @property
    def key(self) -> tuple[str, str] | None:
        return self.ends or (f"−{self.signed:g}", f"+{self.signed:g}") if self.signed else None

    def levels(self) -> NDArray[np.uint8]:
        if self.pixels.dtype == np.uint8 and not self.signed:
            return self.pixels.copy()
        values = np.asarray(self.pixels, float)
        if self.pixels.dtype == bool and not self.signed:
            values = 255 * values
        if np.isnan(values.min()):
            raise ValueError("a picture holds NaN")
        if self.signed:
            values = values * (LEVELS / self.signed) + LEVELS
        whole: NDArray[np.float64] = np.rint(values)
        return whole.clip(0, 2 * LEVELS if self.signed else 255, out=whole).astype(np.uint8)


def encode(levels: NDArray[np.uint8], signed: bool) -> bytes:
    image, stream = Image.fromarray(levels), io.BytesIO()
    if signed:
        image.putpalette(PALETTE)
        image.info["transparency"] = OPACITY
    image.save(stream, PngImagePlugin.PngImageFile.format, compress_type=RUN_LENGTH)
    return stream.getvalue()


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
