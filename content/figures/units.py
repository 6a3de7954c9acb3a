"""A change of units turns the first axis, unless the columns are standardised."""

import numpy as np
from _shared import bare_plane, draw_axis, first_axis

from lessonkit.api import FIRST, MUTED, Control, Figure, Frame, linalg, make_cloud


def figure() -> Figure:
    original = make_cloud()
    chart = bare_plane("", (1.05, 1.05), height=240, cross=True)
    chart.label(1.35, 0, "x", MUTED, (0, -10), ha="right")
    chart.label(0, 1, "c × y", MUTED, (-18, 0), ha="right")
    chart.label(1.35, -0.9, "━ first axis", FIRST, ha="right")

    def frame(standardise: bool, c: float) -> Frame:
        cloud = original * [1, c]
        cloud = linalg.standardize(cloud) if standardise else cloud
        angle = first_axis(cloud)
        # The view zooms to hold every point, alike in x and y so that the angle stays true.
        chart.points(cloud / np.abs(cloud).max(), MUTED, ms=3.5)
        draw_axis(chart, angle, FIRST)
        return Frame(
            panels={"cloud": chart},
            readouts={"First axis": f"{angle:.0f}°"},
            alt=f"With y multiplied by {c:g}, the first axis lies at {angle:.0f}°.",
            values={"angle": angle},
        )

    controls = {
        "standardise": Control([False, True], "Standardise"),
        "c": Control([0.1, 0.2, 0.3, 0.5, 0.7, 1, 1.5, 2, 3, 5, 10], "Factor c"),
    }
    return Figure(controls, frame, {"c": 1})
