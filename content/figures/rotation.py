"""Turn a line by hand: the most variance and the least error come together."""

import numpy as np
from _shared import bare_plane, first_axis

from lessonkit.api import DROPPED, INK, KEPT, MUTED, Array, Control, Figure, Frame, linalg

POINTS = 30  # few enough to follow one by one
RADIUS = 4.3  # of the line, which is long enough to catch every point
BAR_END, BAR_TOP, BAR_BOTTOM = 5.2, -4.3, -4.7


def small_cloud() -> Array:
    """Its deviations are exactly 2 and 0.6, and its long axis lies at 30°."""
    u, _, vt = linalg.svd(linalg.centre(np.random.default_rng(3).uniform(size=(POINTS, 2))))
    axes = np.array([2 * linalg.direction(30), 0.6 * linalg.direction(120)])
    return np.asarray(u @ vt * np.sqrt(POINTS) @ axes)


def figure() -> Figure:
    cloud = small_cloud()
    total = cloud.var(axis=0).sum()
    chart = bare_plane("", (5.3, 5.15), (0, -0.3), height=300)
    chart.points(cloud, MUTED, ms=6)
    chart.label(-BAR_END, BAR_BOTTOM, "spread along", KEPT, (0, -11))
    chart.label(BAR_END, BAR_BOTTOM, "missed", DROPPED, (0, -11), ha="right")

    def frame(angle: int) -> Frame:
        axis = linalg.direction(angle)
        positions, misses = cloud @ axis, cloud @ linalg.direction(angle + 90)
        along, across = positions.var(), misses.var()
        feet = np.outer(positions, axis)
        chart.segments(cloud, feet, DROPPED, lw=1, alpha=0.7)
        chart.segments(-0.9 * RADIUS * axis, RADIUS * axis, INK, lw=1.2, zorder=3)
        chart.points(feet, KEPT, ms=5, zorder=4)
        split = BAR_END * (2 * along / total - 1)
        for end, color in ((-BAR_END, KEPT), (BAR_END, DROPPED)):
            chart.area([end, split, split, end], [BAR_TOP, BAR_TOP, BAR_BOTTOM, BAR_BOTTOM], color)
        return Frame(
            panels={"cloud": chart},
            readouts={
                "Angle": f"{angle}°",
                "Spread along + missed": f"{along:.2f} + {across:.2f} = {total:.2f}",
            },
            alt=f"A line at {angle}° keeps variance {along:.2f} and misses {across:.2f}.",
            values={"angle": angle, "along": along, "across": across},
            handles={"cloud": RADIUS * axis},
        )

    values = {"best": first_axis(cloud), "total": total}
    return Figure(Control(range(0, 181, 5), "Angle", "{}°"), frame, 100, values)
