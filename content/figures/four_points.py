"""PCA of four points, step by step, in whole numbers."""

import numpy as np
from _shared import bare_plane, draw_axis, named_arrow

from lessonkit.api import (
    DROPPED,
    FIRST,
    INK,
    KEPT,
    MUTED,
    SECOND,
    Array,
    Control,
    Figure,
    Formula,
    Frame,
    linalg,
    matrix,
    number,
)

TABLE = np.array([[5.0, 5], [19, 3], [27, 9], [29, 23]])


def tex(array: Array) -> str:
    return matrix(array.round(9), "g")


def point(pair: Array) -> str:
    return f"({number(pair[0], 0)}, {number(pair[1], 0)})"


def figure() -> Figure:
    mean, centred = TABLE.mean(axis=0), linalg.centre(TABLE)
    variances, shares, axes = linalg.pca(centred)
    covariance, scores = centred.T @ centred / len(TABLE), centred @ axes[0]
    kept = np.outer(scores, axes[0])
    first, second = rf"\first{{{tex(axes[0])}}}", rf"\second{{{tex(axes[1])}}}"
    steps = {
        "table": (
            rf"T = {tex(TABLE)}, \quad \text{{mean}} = {tex(mean[None])}",
            "One row for each point",
        ),
        "centre": (rf"X = T - \text{{mean}} = {tex(centred)}", "The mean taken from every row"),
        "axes": (
            rf"\begin{{gathered}} C = {tex(covariance)} \\ "
            rf"\first{{v_1}} = {first} \quad \second{{v_2}} = {second} \end{{gathered}}",
            "The eigenvectors of C",
        ),
        "scores": (rf"{tex(centred)} {first} = \kept{{{tex(scores)}}}", "X times the first axis"),
        "back": (
            rf"\kept{{{tex(scores)}}} \, \first{{v_1^\T}} + \text{{mean}} = {tex(kept + mean)}",
            "Scores times axis, plus the mean",
        ),
    }
    chart = bare_plane("", (22, 15.5), (-2, 2), height=230)

    def frame(step: str) -> Frame:
        # The points stay where they are, and the origin moves.
        shift = mean * (step in ("table", "back"))
        chart.segments(-shift - 99 * np.eye(2), -shift + 99 * np.eye(2), MUTED, lw=0.6)
        chart.points(centred, MUTED if step in ("scores", "back") else INK)
        if step == "table":
            chart.dots(0, 0, MUTED, marker="+", mew=1.5, ms=11)
            chart.label(0, 0, f"mean {point(mean)}", MUTED, (0, 15), ha="center")
        if step == "axes":
            for axis, name, color in zip(axes, ("v₁", "v₂"), (FIRST, SECOND), strict=True):
                named_arrow(chart, 8 * axis, name, color)
        if step in ("scores", "back"):
            draw_axis(chart, linalg.angle_of(axes[0]), FIRST)
            chart.segments(centred, kept, DROPPED, lw=1.8)
            chart.points(kept, KEPT, zorder=5)
            for (x, y), score, side in zip(kept, scores, (1, -1, -1, 1), strict=True):
                name = number(score, 0) if step == "scores" else point(np.add((x, y), mean))
                align = "left" if side > 0 else "right"
                chart.label(x, y, name, KEPT, (5 * side, -17 * side), ha=align, weight="bold")
        else:
            for each, away in zip(centred, ((0, -15), (-30, 0), (26, -10), (0, 15)), strict=True):
                chart.label(each[0], each[1], point(each + shift), INK, away, ha="center")
        return Frame(
            panels={"points": chart, "numbers": Formula(*steps[step])},
            alt=f"Four points. {steps[step][1]}.",
        )

    values = {"table": TABLE, "mean": mean, "X": centred, "C": covariance, "axes": axes}
    values |= {"variances": variances, "shares": shares, "scores": scores, "back": kept + mean}
    totals = {"trace": np.trace(covariance), "determinant": np.linalg.det(covariance)}
    return Figure(Control(list(steps), "Step"), frame, "table", values | totals)
