"""One stray point turns the first axis."""

import numpy as np
from _shared import bare_plane, draw_axis, first_axis

from lessonkit.api import FIRST, INK, MUTED, Control, Figure, Frame, linalg, make_cloud

POINTS = 20


def figure() -> Figure:
    cloud = 1.25 * make_cloud()[:POINTS]
    before = first_axis(linalg.centre(cloud))
    chart = bare_plane("", (11, 9), height=260)
    chart.points(cloud, MUTED, ms=5)
    draw_axis(chart, before, MUTED, cloud.mean(axis=0), dashed=True)
    end_x, end_y = cloud.mean(axis=0) + 8 * linalg.direction(before)
    chart.label(end_x, end_y, "without\nthe stray", MUTED, (-4, -8), va="top")

    def frame(x: int, y: int) -> Frame:
        points = np.vstack([cloud, (x, y)])
        angle = first_axis(linalg.centre(points))
        turn = abs((angle - before + 90) % 180 - 90)
        draw_axis(chart, angle, FIRST, points.mean(axis=0))
        name_x, name_y = points.mean(axis=0) - 7 * linalg.direction(angle)
        aside_x, aside_y = linalg.direction(angle + 90)
        chart.label(name_x, name_y, "first axis", FIRST, (36 * aside_x, 18 * aside_y), ha="center")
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
