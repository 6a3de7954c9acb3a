"""A held-back digit, rebuilt from the mean and its first k scores."""

from pathlib import Path

import numpy as np
from _digits import FITTED, SIDE, axes_of, read_digits, square
from _shared import bare_plane

from lessonkit.api import KEPT, Array, Control, Figure, Frame, Picture, linalg, number, percent

RANKS = [0, 1, 2, 3, 5, 10, 30, 100, 300]
SHOWN, IN_A_ROW = 5, 3


def corner(tile: int) -> tuple[float, float]:
    """The top left of a tile, whose side is 1."""
    return 1.15 * (tile % IN_A_ROW), -1.4 * (tile // IN_A_ROW)


def typical(samples: Array) -> Array:
    """The one nearest to their mean."""
    return np.asarray(samples[np.linalg.norm(linalg.centre(samples), axis=1).argmin()])


def figure(source: Path) -> Figure:
    samples = read_digits(source)
    fitted = samples[:, :FITTED].reshape(-1, SIDE**2) / 255
    held_back = np.array([typical(rest / 255) for rest in samples[:, FITTED:]])
    mean = fitted.mean(axis=0)
    fitted -= mean
    variances, axes = axes_of(fitted)
    scores = (held_back - mean) @ axes.T

    recipe = bare_plane("The mean, plus scores times axes", (1.68, 1.42), (1.65, -1.05), height=250)
    tiles = [Picture(square(axis), signed=0.13) for axis in axes[:SHOWN]]
    for index, tile in enumerate([Picture(255 * square(mean)), *tiles]):
        x, y = corner(index)
        recipe.picture(tile, (x, x + 1), (y - 1, y))
        name = f"v{'₁₂₃₄₅'[index - 1]}" + " …" * (index == SHOWN) if index else "mean"
        recipe.label(x + (0.66 if index else 0.3), y + 0.12, name)

    def frame(digit: int, k: int) -> Frame:
        rebuilt = mean + scores[digit, :k] @ axes[:k]
        for i, score in enumerate(scores[digit, : min(k, SHOWN)], 1):
            x, y = corner(i)
            term = f"{'−' if score < 0 else '+'} {number(abs(score), 1)}"
            recipe.label(x + 0.6, y + 0.12, term, KEPT, ha="right", weight="bold")
        share = variances[:k].sum() / variances.sum()
        return Frame(
            panels={
                "recipe": recipe,
                "rebuilt": Picture(255 * square(rebuilt), f"From {k} score{'s' * (k != 1)}"),
                "original": Picture(255 * square(held_back[digit]), f"All {SIDE**2} pixels"),
            },
            readouts={"Variance explained": percent(share)},
            alt=f"A handwritten {digit}, rebuilt from the mean and {k} axes.",
            values={"k": k, "share": share},
        )

    controls = {
        "digit": Control({str(digit): digit for digit in range(10)}, "Digit"),
        "k": Control(RANKS, "Axes k", marks={5: "5", 30: "30"}),
    }
    values = {"side": SIDE, "pixels": SIDE**2, "fitted": len(fitted)}
    return Figure(controls, frame, {"digit": 3, "k": 5}, values)
