"""PCA of four points, step by step, in whole numbers."""

import numpy as np
from _shared import bare_plane, draw_axis, name_tip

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
    steps = {
        "table": (tex(TABLE), "One row for each point"),
        "centre": (f"X = {tex(centred)}", f"Less the mean, {point(mean)}"),
        "axes": (
            rf"\begin{{gathered}} C = {tex(covariance)} \\ \first{{v_1 = {tex(axes[0])}}} \quad "
            rf"\second{{v_2 = {tex(axes[1])}}} \end{{gathered}}",
            "The eigenvectors of C",
        ),
        "scores": (rf"X \first{{v_1}} = \kept{{{tex(scores)}}}", "One number for each point"),
        "back": (rf"\kept{{{tex(kept + mean)}}}", "Score × axis + mean"),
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
                chart.arrow(8 * axis, color)
                name_tip(chart, 8 * axis, name, color)
        if step in ("scores", "back"):
            draw_axis(chart, linalg.angle_of(axes[0]), FIRST)
            chart.segments(centred, kept, DROPPED, lw=1.8)
            chart.points(kept, KEPT, zorder=5)
            for (x, y), score, side in zip(kept, scores, (1, -1, -1, 1), strict=True):
                name = number(score, 0) if step == "scores" else point(np.add((x, y), mean))
                align = "left" if side > 0 else "right"
                chart.label(x, y, name, KEPT, (7 * side, -9 * side), ha=align, weight="bold")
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
