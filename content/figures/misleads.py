"""Three clouds whose first axis is not what one might hope for."""

import numpy as np
from _shared import bare_plane, draw_axis, first_axis

from lessonkit.api import (
    DROPPED,
    FIRST,
    GROUPS,
    INK,
    MUTED,
    Array,
    Control,
    Figure,
    Frame,
    linalg,
    percent,
)

POINTS = 120


def clouds() -> dict[str, Array]:
    random = np.random.default_rng(5)
    u, _, vt = linalg.svd(linalg.centre(random.normal(size=(POINTS, 2))))
    x, y = (u @ vt).T * np.sqrt(POINTS)  # of variance 1, and exactly uncorrelated
    turn = np.radians(np.linspace(-50, 230, POINTS))
    along = x.reshape(2, -1) - x.reshape(2, -1).mean(axis=1, keepdims=True)  # a row for each class
    made = {
        "prediction": 1.3 * np.array([x, 0.5 * x + 0.75**0.5 * y]),
        "curve": np.array([4.2 * np.cos(turn), 3 * np.sin(turn)]) + 0.1 * np.array([x, y]),
        "classes": np.array([1.6 * along.ravel(), np.repeat([0.8, -0.8], POINTS // 2) + 0.16 * y]),
    }
    return {name: linalg.centre(points.T) for name, points in made.items()}


def figure() -> Figure:
    cases, chart = clouds(), bare_plane("", (5.9, 4.4), height=250, cross=True)
    chart.label(5.7, 0, "x", MUTED, (0, -12), ha="right")
    chart.label(0, 4.2, "y", MUTED, (-10, 0), ha="right")

    def frame(case: str, flatten: bool) -> Frame:
        points = cases[case]
        angle, axes = first_axis(points), linalg.pca(points)
        axis, slope = axes.components[0], np.polyfit(points[:, 0], points[:, 1], 1)[0]
        shown = np.outer(points @ axis, axis) if flatten else points
        draw_axis(chart, angle, FIRST)
        if flatten:
            chart.segments(points, shown, DROPPED, lw=0.7, alpha=0.5)
        if case == "prediction":
            chart.points(shown, MUTED, ms=5, zorder=5)
            draw_axis(chart, np.degrees(np.arctan(slope)), INK, dashed=True)
            chart.label(3.5, 3.7, "first axis", FIRST, (-6, 0), ha="right")
            chart.label(5.8, 1.0, "regression", ha="right")
        else:
            # The curve's two ends are marked, to show where they land.
            one = np.arange(POINTS) < POINTS // 2 if case == "classes" else points[:, 1] < -1
            # The triangles are the smaller, so that the dots show from under them.
            chart.points(shown[~one], INK, ms=8, alpha=0.6, zorder=5)
            chart.points(shown[one], GROUPS[1], marker="^", ms=6.5, alpha=1, zorder=5)
            chart.label(5.7, 0, "first\naxis", FIRST, (0, 20), ha="right")
        return Frame(
            panels={"cloud": chart},
            readouts={"Variance on the first axis": percent(axes.shares[0])},
            alt=f"The {case} cloud, {'flattened onto' if flatten else 'with'} its first axis.",
            values={"share": axes.shares[0], "axis_slope": axis[1] / axis[0], "slope": slope},
        )

    controls = {
        "case": Control(list(cases), "Case"),
        "flatten": Control([False, True], "Keep one axis"),
    }
    return Figure(controls, frame)
