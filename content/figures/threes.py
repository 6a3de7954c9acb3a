"""Any point in the plane of two scores is a picture of a 3."""

from pathlib import Path

import numpy as np
from _digits import SIDE, axes_of, read_digits, square
from _shared import bare_plane

from lessonkit.api import FIRST, INK, SECOND, Array, Control, Figure, Frame, Picture, number

ACROSS, UP = np.arange(-5, 6), np.arange(-4, 5)
CELL, COLUMNS, ROWS = 1.25, 9, 7  # the grid of real samples behind the point
GREY = (128, 134, 142)  # pixels cannot follow the theme, and this shows on both


def gallery(samples: Array, scores: Array) -> Array:
    """Each cell holds the sample nearest to its middle, if any lies in the cell."""
    sheet = np.zeros((ROWS, SIDE, COLUMNS, SIDE))
    for row, column in np.ndindex(ROWS, COLUMNS):
        middle = CELL * np.array([column - COLUMNS // 2, ROWS // 2 - row])
        distances = np.abs(scores - middle).max(axis=1)
        if distances.min() <= CELL / 2:
            sheet[row, :, column] = square(samples[distances.argmin()])
    return sheet.reshape(ROWS * SIDE, COLUMNS * SIDE)


def figure(source: Path) -> Figure:
    samples = read_digits(source)[3] / 255
    mean = samples.mean(axis=0)
    variances, axes = axes_of(samples - mean)
    ink = gallery(samples, (samples - mean) @ axes[:2].T)

    x, y = CELL * COLUMNS / 2, CELL * ROWS / 2
    plane = bare_plane("Real 3s, placed by two scores", (x + 0.4, y + 0.6), (-0.3, -0.4), 270)
    pixels = np.dstack([*(np.full(ink.shape, level) for level in GREY), 255 * ink]).astype(np.uint8)
    plane.axes.imshow(pixels, extent=(-x, x, -y, y), interpolation="none", aspect="auto")
    plane.arrow((x, -y - 0.1), FIRST, (-x, -y - 0.1))
    plane.arrow((-x - 0.1, y), SECOND, (-x - 0.1, -y))
    plane.label(0, -y, "first score", FIRST, (0, -14), ha="center")
    plane.label(-x, 0, "second score", SECOND, (-14, 0), ha="center", rotation=90)

    def frame(first: float, second: float) -> Frame:
        plane.dots(first, second, INK, ms=5)  # for paper, which has no handle
        picture = mean + first * axes[0] + second * axes[1]
        return Frame(
            panels={"plane": plane, "three": Picture(255 * square(picture), "The 3 at that point")},
            alt=f"The 3 whose scores are {number(first, 0)} and {number(second, 0)}.",
            handles={"plane": (first, second)},
        )

    controls = {"first": Control(ACROSS, "First score"), "second": Control(UP, "Second score")}
    values = {"samples": len(samples), "share": variances[:2].sum() / variances.sum()}
    return Figure(controls, frame, {"first": 0, "second": 0}, values)
