"""The generated pictures and cloud, and the `source` option that chooses a picture."""

from pathlib import Path
from typing import Annotated, Literal

import numpy as np
from PIL import Image

from lessonkit import limits
from lessonkit.figures import linalg
from lessonkit.figures.hints import Between, if_file
from lessonkit.figures.linalg import Array
from lessonkit.figures.read.image import check_image, read_image
from lessonkit.figures.read.table import check_table

ImageSource = Annotated[Literal["shapes", "test-card"] | Path, if_file(check_image)]
TableSource = Annotated[Literal["cloud"] | Path, if_file(check_table)]
ImageSize = Annotated[int, Between(1, limits.IMAGE_SIZE)]


def load_image(source: ImageSource, size: int = 256, color: bool = False) -> Array:
    """Whole levels from 0 to 255, as rows × columns, or rows × columns × 3 with `color`."""
    if isinstance(source, Path):
        return read_image(source, size, color)
    image = Image.fromarray(
        np.rint({"shapes": shapes, "test-card": card}[source]()).astype(np.uint8)
    )
    image.thumbnail((size, size), Image.Resampling.BOX, reducing_gap=None)
    return np.asarray(image.convert("RGB" if color else "L"), float)


def shapes() -> Array:
    """A gradient with a disc, a box, a triangle and a slanted line."""
    y, x = np.mgrid[:64, :64]
    picture: Array = 70.0 + x + y
    picture[(x - 19) ** 2 + (y - 19) ** 2 <= 12.4**2] = 225
    picture[8:26, 39:57] = 50
    picture[(y >= 36) & (y <= 57) & (abs(x - 44) <= (y - 36) * 0.7)] = 250
    picture[(abs(x + y - 64) <= 1) & (x >= 6) & (x <= 26)] = 30
    return picture


def card() -> Array:
    """Four patterns of one scale: upright and turned checkerboards, rings and spokes."""
    y, x = np.mgrid[:64, :64] - 31.5
    upright = (x // 8 + y // 8) % 2
    x, y = x + 0.3, y + 0.2  # off the centre, since mirrored rows would halve the rank
    turned_x, turned_y = (x + y) / np.sqrt(2), (x - y) / np.sqrt(2)
    turned = ((turned_x + 4) // 8 + (turned_y + 4) // 8) % 2
    rings = np.hypot(x, y) // 5 % 2
    spokes = (np.arctan2(y, x) / np.pi * 12 + 0.5) // 1 % 2
    picture: Array = 30 + 195 * np.block([[upright, turned], [rings, spokes]])
    return picture


def make_cloud() -> Array:
    """200 centred points whose deviations are exactly 2 and 0.6, the long axis at 30°."""
    noise = linalg.centre(np.random.default_rng(2).normal(size=(200, 2)))
    u, _, vt = linalg.svd(noise)
    white = u @ vt * np.sqrt(len(noise))
    axes = np.array([2 * linalg.direction(30), 0.6 * linalg.direction(120)])
    return np.asarray(white @ axes)
