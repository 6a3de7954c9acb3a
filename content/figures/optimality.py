"""The truncated SVD against two sensible rivals of the same rank."""

import io

import numpy as np
from PIL import Image

from lessonkit.api import (
    DROPPED,
    KEPT,
    MUTED,
    Array,
    Chart,
    Figure,
    Frame,
    ImageSource,
    Picture,
    linalg,
    load_image,
    percent,
)

RANKS = [1, 2, 3, 4, 6, 8, 12, 16, 24, 32]
LOOKS = {
    "svd": ("SVD", KEPT, "o"),
    "columns": ("k columns", DROPPED, "s"),
    "blocks": ("k × k blocks", MUTED, "^"),
}


def from_columns(picture: Array, k: int) -> Array:
    """Fit every column as a mix of k evenly spaced ones."""
    chosen = picture[:, ((np.arange(k) + 0.5) * picture.shape[1] / k).astype(int)]
    return np.asarray(chosen @ (np.linalg.pinv(chosen) @ picture))


def from_blocks(picture: Array, k: int) -> Array:
    """Replace each of k × k blocks by its mean."""
    rows, columns = (np.eye(k)[np.arange(n) * k // n] for n in picture.shape)
    means = np.linalg.pinv(rows) @ picture @ np.linalg.pinv(columns).T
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
    rivals = {
        "svd": {k: linalg.truncate(factors, k) for k in RANKS},
        "columns": {k: from_columns(picture, k) for k in RANKS},
        "blocks": {k: from_blocks(picture, k) for k in RANKS},
    }
    errors = {
        name: {k: linalg.relative_error(matrix, picture) for k, matrix in by_rank.items()}
        for name, by_rank in rivals.items()
    }
    chart = Chart("Error at rank k", "rank k", "relative error", percent=True, ranks=True)
    for name, (label, color, marker) in LOOKS.items():
        chart.line(RANKS, list(errors[name].values()), color, marker=marker, ms=6, label=label)
    chart.axes.set_ylim(bottom=0)
    chart.legend()

    def frame(k: int) -> Frame:
        chart.cut(k)
        pictures = {name: Picture(rivals[name][k], look[0]) for name, look in LOOKS.items()}
        scores = {look[0]: f"{percent(errors[name][k])} off" for name, look in LOOKS.items()}
        return Frame(
            panels={"original": picture, **pictures, "errors": chart},
            readouts={"Rank k": str(k), **scores},
            alt=f"At rank {k}, the SVD's error of {percent(errors['svd'][k])} is the lowest.",
            values={"k": k, "stored": k * sum(picture.shape), **{n: errors[n][k] for n in LOOKS}},
        )

    return Figure(RANKS, frame, start=8, values=as_jpeg(picture))
