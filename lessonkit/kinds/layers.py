"""One rank-one layer at a time, with the two vectors that make it."""

from typing import Annotated

import numpy as np

from lessonkit.api import (
    Array,
    Between,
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
from lessonkit.kinds.singular_values import spectrum_values


def figure(
    source: ImageSource = "shapes",
    size: ImageSize = 256,
    count: Annotated[int, Between(1, limits.IMAGE_SIZE)] = 12,
) -> Figure:
    picture = load_image(source, size)
    factors = u, s, vt = linalg.svd(picture)
    shares, errors = linalg.shares(s), linalg.errors(s)
    ranks = range(1, min(count, len(s)) + 1)
    sums = linalg.truncations(factors, ranks)
    oriented = linalg.orient(vt)

    def frame(k: int) -> Frame:
        i = k - 1
        # Flipping both vectors leaves the layer as it is. A layer with σ = 0 shows as blank.
        left, right = u[:, i] * (oriented[i] @ vt[i]) * bool(s[i]), oriented[i] * bool(s[i])
        scale = s[i] * np.abs(left).max() * np.abs(right).max()
        layer = with_margins(left, right)
        return Frame(
            panels={
                "layer": Picture(layer, f"Layer {k}", 1, ("−scale", "+scale")),
                "sum": Picture(next(sums), f"Sum of layers 1 to {k}"),
            },
            readouts={
                "Layer i": str(k),
                "Weight σᵢ": number(s[i], 0),
                "Energy": percent(shares[i]),
                "Scale": f"±{number(scale, 0)} grey levels",
                "Error of the sum": percent(errors[k]),
            },
            alt=f"Layer {k} is a plaid pattern that holds {percent(shares[i])} of the energy.",
            values={"k": k, "share": shares[i], "scale": scale},
        )

    return Figure(ranks, frame, min(2, len(ranks)), spectrum_values(s, *picture.shape))


def with_margins(left: Array, right: Array) -> Array:
    """The outer product, with `left` down its side and `right` along its top, all scaled to ±1."""
    band = max(1, max(len(left), len(right)) // 20)
    margin = np.append(np.ones(band), np.zeros(max(1, band // 2)))
    column, row = (np.append(margin, v / (np.abs(v).max() or 1)) for v in (left, right))
    layer = np.outer(column, row)
    layer[:band, :band] = 0
    return layer
