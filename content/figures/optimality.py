"""The truncated SVD against two sensible rivals of the same rank, and one of the same size."""

import io
import math

import numpy as np
from PIL import Image

from lessonkit.api import (
    Array,
    Control,
    Figure,
    Frame,
    ImageSource,
    Picture,
    linalg,
    load_image,
    percent,
)

RANKS = [2, 4, 8, 16, 32]


def from_columns(picture: Array, k: int) -> Array:
    """Fit every column as a mix of k evenly spaced ones."""
    chosen = picture[:, ((np.arange(k) + 0.5) * picture.shape[1] / k).astype(int)]
    return np.asarray(chosen @ (np.linalg.pinv(chosen) @ picture))


def from_blocks(picture: Array, k: int) -> Array:
    """Replace each of k × k blocks by its mean."""
    rows, columns = (np.eye(k)[np.arange(n) * k // n] for n in picture.shape)
    means = (rows / rows.sum(axis=0)).T @ picture @ (columns / columns.sum(axis=0))
    return np.asarray(rows @ means @ columns.T)


def as_jpeg(picture: Array) -> dict[str, float]:
    """Not a rival of any rank, but the one that readers ask about."""
    file = io.BytesIO()
    Image.fromarray(picture.astype(np.uint8)).save(file, "JPEG", quality=50)
    size, decoded = file.tell(), np.asarray(Image.open(file), float)
    return {"jpeg_bytes": size, "jpeg_error": linalg.relative_error(decoded, picture)}


def figure(source: ImageSource) -> Figure:
    picture = load_image(source)
    factors = linalg.svd(picture)

    def frame(rival: str, k: int) -> Frame:
        stored = k * sum(picture.shape)
        side = math.isqrt(stored) if rival == "fine-blocks" else k
        if rival == "columns":
            other, title, other_stored = from_columns(picture, k), f"{k} columns", stored
        else:
            other, title = from_blocks(picture, side), f"{side} × {side} blocks"
            other_stored = side**2
        error, other_error = linalg.errors(factors.s)[k], linalg.relative_error(other, picture)
        return Frame(
            panels={
                "svd": Picture(linalg.truncate(factors, k), f"SVD, rank {k}"),
                "rival": Picture(other, title),
            },
            readouts={
                "SVD": f"{percent(error)} off, {stored:,} numbers",
                "Rival": f"{percent(other_error)} off, {other_stored:,} numbers",
            },
            alt=f"Rank {k} is {percent(error)} off, and {title} are {percent(other_error)} off.",
            values={"svd": error, "rival": other_error, "stored": stored, "side": side},
        )

    rivals = {"columns": "columns", "blocks": "blocks", "fine blocks": "fine-blocks"}
    controls = {"rival": Control(rivals, "Rival"), "k": Control(RANKS, "Rank k")}
    return Figure(controls, frame, {"k": 16}, as_jpeg(picture))
