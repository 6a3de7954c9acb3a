"""The last principal axis of a scanned wall is its normal, and its σ measures the noise."""

import numpy as np

from lessonkit.api import FIRST, MUTED, SECOND, Array, Chart, Figure, Frame, linalg

POINTS, OUTLIERS, CLUMP = 300, 15, (1.5, 0.7, 2)
# Rows: rightwards and upwards on the screen, for a wall in the x-y plane with its normal along z.
OBLIQUE = np.array([[0.77, 0, 0.64], [0.22, 0.94, -0.26]])
EDGE_ON = np.array([[1.0, 0, 0], [0, 0, 1]])
OUTLINE = np.array([[-2, -1], [2, -1], [2, 1], [-2, 1], [-2, -1]])


def fit_plane(points: Array) -> tuple[Array, float, float]:
    """The normal, its tilt from the true one in degrees, and σ₃ / √n."""
    axes = linalg.pca(linalg.centre(points))
    normal = axes.components[2] * np.sign(axes.components[2, 2])
    return normal, float(np.degrees(np.arccos(min(1, normal[2])))), float(axes.variances[2] ** 0.5)


def figure() -> Figure:
    random = np.random.default_rng(4)
    wall = random.uniform(-1, 1, (POINTS, 3)) * [2, 1, 0]
    jitter = random.normal(size=wall.shape)
    oblique = Chart("The scan, seen at an angle", "across", "up", reach=(2.5, 2))
    edge_on = Chart("Seen edge-on, from above", "along the wall", "off the wall", reach=(3, 2))
    edge_on.line([-3, 3], [0, 0], MUTED, lw=1, ls="--", label="true wall")
    edge_on.line([], [], FIRST, label="fitted")
    edge_on.legend()
    oblique.line([], [], FIRST, label="fitted")
    oblique.line([], [], SECOND, label="normal")
    oblique.legend()

    def frame(noise: float) -> Frame:
        points = wall + noise * jitter
        normal, tilt, thickness = fit_plane(points)
        middle = points.mean(axis=0)
        fitted = middle + np.column_stack([OUTLINE, -OUTLINE @ normal[:2] / normal[2]])
        for chart, view in ((oblique, OBLIQUE), (edge_on, EDGE_ON)):
            chart.dots(*view @ points.T, ms=3.5)
            chart.line(fitted @ view[0], fitted @ view[1], FIRST, lw=1.5, zorder=4)
            chart.arrow(view @ (middle + 1.6 * normal), SECOND, tail=view @ middle)
        return Frame(
            panels={"oblique": oblique, "edge_on": edge_on},
            readouts={
                "Noise": f"{noise:.3f}",
                "Thickness σ₃ / √n": f"{thickness:.3f}",
                "The normal is off by": f"{tilt:.2f}°",
            },
            alt=f"With noise {noise:.2f}, the fitted plane is {tilt:.1f}° from the wall.",
            values={"noise": noise, "thickness": thickness, "tilt": tilt},
        )

    cluttered = wall + 0.01 * jitter
    cluttered[:OUTLIERS] = CLUMP + 0.1 * jitter[:OUTLIERS]
    values = {
        "points": POINTS,
        "outliers": OUTLIERS / POINTS,
        "outlier_distance": CLUMP[2],
        "outlier_tilt": fit_plane(cluttered)[1],
    }
    return Figure([0.01, *np.arange(1, 21) / 40], frame, start=0.1, values=values)
