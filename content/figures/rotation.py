"""Turn a line by hand: the most variance and the least error come together."""

import numpy as np
from _shared import bare_plane, first_axis

from lessonkit.api import (
    DROPPED,
    INK,
    KEPT,
    MUTED,
    Control,
    Figure,
    Frame,
    linalg,
    make_cloud,
    number,
)

RADIUS = 5.4  # of the line, which is long enough to catch every point
BAR_END, BAR_TOP, BAR_BOTTOM = 6.2, -5.3, -5.8


def figure() -> Figure:
    cloud = make_cloud()
    total = cloud.var(axis=0).sum()
    chart = bare_plane("", (6.3, 6.5), (0, -0.4), height=300)
    chart.points(cloud, MUTED, ms=3.5)
    chart.label(-BAR_END, BAR_BOTTOM, "spread along", KEPT, (0, -11))
    chart.label(BAR_END, BAR_BOTTOM, "missed", DROPPED, (0, -11), ha="right")

    def frame(angle: int) -> Frame:
        axis = linalg.direction(angle)
        positions, misses = cloud @ axis, cloud @ linalg.direction(angle + 90)
        along, across, between = positions.var(), misses.var(), np.mean(positions * misses)
        feet = np.outer(positions, axis)
        chart.segments(cloud, feet, DROPPED, lw=0.7, alpha=0.55)
        chart.segments(-0.9 * RADIUS * axis, RADIUS * axis, INK, lw=1.2, zorder=3)
        chart.points(feet, KEPT, zorder=4)
        split = BAR_END * (2 * along / total - 1)
        for end, color in ((-BAR_END, KEPT), (BAR_END, DROPPED)):
            chart.area([end, split, split, end], [BAR_TOP, BAR_TOP, BAR_BOTTOM, BAR_BOTTOM], color)
        return Frame(
            panels={"cloud": chart},
            readouts={
                "Spread along + missed": f"{along:.2f} + {across:.2f} = {total:.2f}",
                "Covariance": number(float(between)),
            },
            alt=f"A line at {angle}° keeps variance {along:.2f} and misses {across:.2f}.",
            values={"angle": angle, "along": along, "across": across, "covariance": between},
            handles={"cloud": RADIUS * axis},
        )

    values = {"best": first_axis(cloud), "total": total}
    return Figure(Control(range(0, 181, 5), "Angle", "{}°"), frame, 100, values)
