"""Turn a pair of axes by hand: the most variance and the least error come together."""

import numpy as np
from _shared import draw_axis

from lessonkit.api import (
    DROPPED,
    FIRST,
    INK,
    KEPT,
    SECOND,
    Array,
    Chart,
    Figure,
    Frame,
    linalg,
    make_cloud,
    number,
)


def figure() -> Figure:
    cloud, angles = make_cloud(), range(0, 181, 5)

    def covariance(degrees: float) -> Array:
        scores = cloud @ np.array([linalg.direction(degrees), linalg.direction(degrees + 90)]).T
        return np.cov(scores.T, bias=True)

    plane = Chart("Each point, dropped onto a line", "x", "y", reach=(5.2, 4.6), height=280)
    plane.dots(*cloud.T, ms=3.5)
    curves = Chart("Variance along and across the line", "angle of the line", "variance")
    sweep = np.array([covariance(degrees) for degrees in range(181)])
    curves.line(range(181), sweep[:, 0, 0], KEPT, label="along: kept")
    curves.line(range(181), sweep[:, 1, 1], DROPPED, ls="--", label="across: error")
    curves.line(range(181), sweep[:, 0, 1], INK, lw=1, label="covariance")
    curves.level(0)
    curves.axes.set_xticks(range(0, 181, 30), [f"{tick}°" for tick in range(0, 181, 30)])
    curves.legend()

    def frame(degrees: int) -> Frame:
        (along, between), (_, across) = sweep[degrees]
        axis = linalg.direction(degrees)
        plane.segments(cloud, np.outer(cloud @ axis, axis), DROPPED, lw=0.7, alpha=0.6)
        draw_axis(plane, degrees, FIRST)
        draw_axis(plane, degrees + 90, SECOND, dashed=True)
        for value, color in ((along, KEPT), (across, DROPPED), (between, INK)):
            curves.dots(degrees, value, color)
        return Frame(
            panels={"cloud": plane, "variances": curves},
            readouts={
                "Angle": f"{degrees}°",
                "Along + across = total": f"{along:.2f} + {across:.2f} = {along + across:.2f}",
                "Covariance": number(between),
            },
            alt=f"A line at {degrees}° keeps variance {along:.2f} and loses {across:.2f}.",
            values={"angle": degrees, "along": along, "across": across, "covariance": between},
        )

    values = {"best": sweep[:, 0, 0].argmax(), "total": np.trace(sweep[0])}
    return Figure(angles, frame, start=100, values=values)
