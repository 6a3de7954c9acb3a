"""An array as a panel."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lessonkit.figures.draw.png import to_png
from lessonkit.palette import NEGATIVE, POSITIVE

LEVELS = 64  # on each side of zero in a signed picture
PALETTE = bytes.fromhex(NEGATIVE[1:] * LEVELS + POSITIVE[1:] * (LEVELS + 1))
# Strength is opacity, so zero is the colour of the page in either theme.
OPACITY = bytes(round(255 * (abs(i) / LEVELS) ** 0.8) for i in range(-LEVELS, LEVELS + 1))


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
    return to_png(levels, {b"PLTE": PALETTE, b"tRNS": OPACITY} if signed else {})
