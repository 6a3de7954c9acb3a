"""The handwritten digits, and their principal axes."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from lessonkit.api import Array, linalg

SIDE, FITTED = 28, 200  # of each digit, so many samples are fitted and the rest held back


def read_digits(source: Path) -> NDArray[np.uint8]:
    """Digit × sample × pixel, as levels from 0 to 255."""
    with Image.open(source) as image:
        return np.asarray(image).reshape(10, -1, SIDE**2)


def axes_of(centred: Array) -> tuple[Array, Array]:
    """Variances, and axes in rows. For hundreds of columns this is quicker than an SVD."""
    varying = centred.any(axis=0)  # the corners are always black
    columns = centred[:, varying]
    variances, vectors = np.linalg.eigh(columns.T @ columns / len(columns))
    axes = np.zeros((len(variances), centred.shape[1]), centred.dtype)
    axes[:, varying] = vectors.T[::-1]
    return variances[::-1].clip(0), linalg.orient(axes)


def square(row: Array) -> Array:
    return row.reshape(SIDE, SIDE)
