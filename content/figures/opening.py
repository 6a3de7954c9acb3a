"""A picture rebuilt from two thin tables, which are drawn to scale."""

from pathlib import Path

import numpy as np
from _shared import bare_plane

from lessonkit.api import (
    INK,
    KEPT,
    MUTED,
    Array,
    Control,
    Figure,
    Frame,
    Picture,
    linalg,
    load_image,
    number,
    percent,
)

SIDE, PATCH, GAP = 256, 3, 8
RANKS = [1, 2, 4, 6, 10, 16, 24, 32, 48]
CORNERS = {"man": (100, 86), "cat": (92, 100), "grass": (100, 120)}  # the patch's row and column


def boxed(pixels: Array, row: int, column: int) -> Array:
    """With a white and a black line round the patch, so that one shows on any ground."""
    marked = pixels.copy()
    for margin, level in ((4, 0), (3, 255), (1, pixels)):
        box = np.s_[row - margin : row + PATCH + margin, column - margin : column + PATCH + margin]
        marked[box] = np.broadcast_to(level, pixels.shape)[box]
    return marked


def as_pixels(channels: Array) -> Array:
    return channels[0] if len(channels) == 1 else np.moveaxis(channels, 0, 2)


def figure(man: Path, cat: Path, grass: Path) -> Figure:
    pictures = {"man": load_image(man), "cat": load_image(cat, color=True)}
    pictures["grass"] = load_image(grass)
    channels = {name: np.moveaxis(np.atleast_3d(each), 2, 0) for name, each in pictures.items()}
    factors = {name: linalg.svd(each) for name, each in channels.items()}
    spectra = {name: np.linalg.norm(each.s, axis=0) for name, each in factors.items()}

    stored = bare_plane("The two tables", (158, 158), (100, -100), 290, 290)
    stored.line([0, SIDE, SIDE, 0, 0], [0, 0, -SIDE, -SIDE, 0], MUTED, lw=1, ls="--")

    def print_patch(levels: Array, left: float, name: str, color: str) -> None:
        stored.label(left + 56, -152, name, color, ha="center", va="bottom")
        for index, column in enumerate(levels.T):
            text = "\n".join(number(level, 0) for level in column)
            stored.label(left + 30 + 36 * index, -160, text, color, ha="right", va="top")

    def draw_factors(name: str, k: int) -> None:
        u, _, vt = factors[name]
        # Each channel's vectors take the signs of the first's, or their colours would clash.
        signs = np.sign(np.sum(vt[:, :k] * linalg.orient(vt[0, :k]), axis=2))
        left, right = u[..., :k] * signs[:, None], vt[:, :k] * signs[..., None]
        stored.picture(Picture(as_pixels(128 + 800 * left)), (-GAP - k, -GAP), (-SIDE, 0))
        stored.picture(Picture(as_pixels(128 + 800 * right)), (0, SIDE), (GAP, GAP + k))
        stored.label(6, -62, f"← {SIDE} × {k}", KEPT, weight="bold")
        stored.label(SIDE / 2, -18, f"↑ {k} × {SIDE}", KEPT, ha="center", weight="bold")

    def frame(picture: str, k: int) -> Frame:
        whole, rebuilt = channels[picture], linalg.truncate(factors[picture], k)
        row, column = CORNERS[picture]
        patch = np.s_[0, row : row + PATCH, column : column + PATCH]
        red = "’ red" * (len(whole) > 1)
        draw_factors(picture, k)
        heading = f"the marked pixels{red}"
        stored.label(SIDE / 2, -120, heading, MUTED, ha="center", va="bottom")
        print_patch(rebuilt[patch], 14, "product", KEPT)
        print_patch(whole[patch], 140, "original", INK)
        count, error = len(whole) * k * 2 * SIDE, linalg.errors(spectra[picture])[k]
        return Frame(
            panels={
                "rebuilt": Picture(as_pixels(rebuilt), "The product of the two tables"),
                "original": Picture(boxed(as_pixels(whole), row, column), "The original"),
                "factors": stored,
            },
            readouts={
                "Numbers kept": f"{count:,} of {whole.size:,} = {count / whole.size:.1%}",
            },
            alt=f"The {picture} rebuilt from {k} columns and {k} rows, {percent(error)} off.",
            values={"k": k, "error": error, "stored": count, "part": count / whole.size},
        )

    values = {"side": SIDE, "pixels": SIDE**2, "k90": linalg.rank_for(spectra["man"], 0.9)}
    controls = {"k": Control(RANKS, "Width k"), "picture": Control(list(pictures), "Picture")}
    return Figure(controls, frame, {"k": 16}, values)
