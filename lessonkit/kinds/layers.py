"""One rank-one layer at a time, with the two vectors that make it."""

import math
from typing import Annotated

import numpy as np

from lessonkit.api import (
    INK,
    MUTED,
    Array,
    Between,
    Chart,
    Figure,
    Frame,
    ImageSize,
    ImageSource,
    Picture,
    limits,
    linalg,
    load_image,
    number,
    percent,
)
from lessonkit.kinds.singular_values import averaged, spectrum_values

LARGEST_LAYER = 128  # pixels on a side; a larger one is drawn as the means of boxes


def figure(
    source: ImageSource = "shapes",
    size: ImageSize = 256,
    count: Annotated[int, Between(1, limits.IMAGE_SIZE)] = 12,
) -> Figure:
    picture = load_image(source, size)
    factors = u, s, vt = linalg.svd(picture)
    shares = linalg.shares(s)
    ranks = range(1, min(count, len(s)) + 1)
    sums = linalg.truncations(factors, ranks)
    oriented, chart = linalg.orient(vt), LayerChart(*picture.shape)

    def frame(k: int) -> Frame:
        i = k - 1
        # Flipping both vectors leaves the layer as it is. A layer with σ = 0 shows as blank.
        left, right = u[:, i] * (oriented[i] @ vt[i]) * bool(s[i]), oriented[i] * bool(s[i])
        scale = s[i] * np.abs(left).max() * np.abs(right).max()
        chart.show(k, left, right)
        return Frame(
            panels={
                "sum": Picture(next(sums), f"Sum up to layer {k}"),
                "layer": chart,
            },
            readouts={
                "Layer i": str(k),
                "Weight σᵢ": number(s[i], 0),
                "Energy": percent(shares[i]),
                "Strongest pixel": f"±{number(scale, 0)} grey levels",
            },
            alt=f"Layer {k} is a plaid pattern that holds {percent(shares[i])} of the energy.",
            values={"k": k, "share": shares[i], "scale": scale},
        )

    return Figure(ranks, frame, min(2, len(ranks)), spectrum_values(s, *picture.shape))


class LayerChart(Chart):
    """A layer in the unit square, with u as a profile down its side and v along its top."""

    def __init__(self, rows: int, columns: int) -> None:
        longest = max(rows, columns)
        self.step = math.ceil(longest / LARGEST_LAYER)
        self.across, self.down = (max(0.1, side / longest) for side in (columns, rows))
        super().__init__(
            "One layer: a column times a row",
            reach=(0.66, self.down / 2 + 0.2),
            centre=(self.across / 2 - 0.15, 0.09 - self.down / 2),
            height=round(236 * (self.down + 0.4)),
            axes=False,
        )
        self.segments([(-0.15, 0), (0, 0.15)], [(-0.15, -self.down), (self.across, 0.15)], lw=0.6)
        middle, y = self.across / 2, -self.down - 0.07
        key = Picture(np.linspace(-1, 1, 33)[None], signed=1)
        self.picture(key, (middle - 0.2, middle + 0.2), (y - 0.015, y + 0.015))
        self.label(middle - 0.22, y, "darkens", MUTED, ha="right")
        self.label(middle + 0.22, y, "brightens", MUTED)

    def show(self, k: int, left: Array, right: Array) -> None:
        left, right = (vector / (np.abs(vector).max() or 1) for vector in (left, right))
        layer = np.outer(averaged(left[:, None], self.step), averaged(right[:, None], self.step))
        self.picture(Picture(layer, signed=1), (0, self.across), (-self.down, 0))
        down, across = ((np.arange(len(vector)) + 0.5) / len(vector) for vector in (left, right))
        self.line(0.12 * left - 0.15, -self.down * down, INK, lw=1.3)
        self.line(self.across * across, 0.12 * right + 0.15, INK, lw=1.3)
        index = str(k).translate(str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"))
        self.label(-0.15, 0.05, f"u{index}", ha="center", weight="bold")
        self.label(-0.02, 0.17, f"v{index}", ha="right", weight="bold")
