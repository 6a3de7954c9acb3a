"""One stray point turns the first axis."""

import numpy as np
from _shared import bare_plane, draw_axis, first_axis

from lessonkit.api import FIRST, INK, MUTED, PAPER, Control, Figure, Frame, linalg, make_cloud

POINTS = 20


def figure() -> Figure:
    cloud = 1.25 * make_cloud()[:POINTS]
    before = first_axis(linalg.centre(cloud))
    chart = bare_plane("", (11, 9), height=260)
    chart.points(cloud, MUTED, ms=5)
    draw_axis(chart, before, MUTED, cloud.mean(axis=0), dashed=True)
    chart.label(10.8, 2.2, "without\nthe stray", MUTED, ha="right")

    def frame(x: int, y: int) -> Frame:
        points = np.vstack([cloud, (x, y)])
        angle = first_axis(linalg.centre(points))
        turn = abs((angle - before + 90) % 180 - 90)
        draw_axis(chart, angle, FIRST, points.mean(axis=0))
        name_x, name_y = points.mean(axis=0) - 7 * linalg.direction(angle)
        chart.label(name_x, name_y, "first axis", FIRST, ha="center", backgroundcolor=PAPER)
        chart.dots(x, y, INK, ms=10, zorder=5)
        return Frame(
            panels={"cloud": chart},
            readouts={"The first axis turns by": f"{turn:.0f}°"},
            alt=f"A stray point at ({x}, {y}) turns the first axis by {turn:.0f}°.",
            values={"turn": turn},
            handles={"cloud": (x, y)},
        )

    positions = {"x": Control(range(-10, 11, 2), "Across"), "y": Control(range(-8, 9, 2), "Up")}
    return Figure(positions, frame, {"x": 0, "y": 4}, {"points": POINTS})
