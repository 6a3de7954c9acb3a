"""The last principal axis of a scanned wall is its normal, until stray points tilt it."""

import numpy as np
from _shared import bare_plane

from lessonkit.api import INK, KEPT, MUTED, Array, Control, Figure, Frame, linalg

POINTS, CLUMP = 300, (1.5, 0.7, 2)
# Rows: rightwards and upwards on the screen, for a wall in the x-y plane with its normal along z.
OBLIQUE = np.array([[0.6, 0, -0.8], [0.26, 0.94, 0.2]])
FROM_ABOVE = np.array([[1.0, 0, 0], [0, 0, 1]])
OUTLINE = np.array([[-2, -1], [2, -1], [2, 1], [-2, 1]])


def fit_plane(points: Array) -> tuple[Array, float, float]:
    """The normal, its tilt from the true one in degrees, and σ₃ / √n."""
    axes = linalg.pca(linalg.centre(points))
    normal = axes.components[2] * np.sign(axes.components[2, 2])
    return normal, float(np.degrees(np.arccos(min(1, normal[2])))), float(axes.variances[2] ** 0.5)


def figure() -> Figure:
    random = np.random.default_rng(4)
    wall = random.uniform(-1, 1, (POINTS, 3)) * [2, 1, 0]
    jitter = random.normal(size=wall.shape)
    oblique = bare_plane("Seen at an angle", (2.3, 2), height=220)
    above = bare_plane("Seen edge-on", (2.8, 1.9), (0, 0.5), height=220)
    above.line([-3, 3], [0, 0], MUTED, lw=1, ls="--")
    above.label(-2.8, 0, "dashed: the true wall", MUTED, (0, -48))

    def frame(noise: float, strays: int) -> Frame:
        points = wall + noise * jitter
        points[:strays] = CLUMP + 0.1 * jitter[:strays]
        normal, tilt, thickness = fit_plane(points)
        middle = points.mean(axis=0)
        fitted = middle + np.column_stack([OUTLINE, -OUTLINE @ normal[:2] / normal[2]])
        for chart, view in ((oblique, OBLIQUE), (above, FROM_ABOVE)):
            chart.area(fitted @ view[0], fitted @ view[1], KEPT, alpha=0.25, lw=1.5)
            chart.points(points @ view.T, MUTED, ms=3.2)
            x, y = view @ (middle + 1.8 * normal)
            chart.arrow((x, y), INK, tail=view @ middle)
            chart.label(x, y, "v₃", INK, (-8, 6), ha="right", weight="bold")
        return Frame(
            panels={"oblique": oblique, "above": above},
            readouts={"Thickness σ₃ / √n": f"{thickness:.3f}", "v₃ is off by": f"{tilt:.1f}°"},
            alt=f"With {strays} stray points, the fitted plane is {tilt:.1f}° from the wall.",
            values={"thickness": thickness, "tilt": tilt},
        )

    controls = {
        "noise": Control([0.02, 0.1, 0.2], "Noise"),
        "strays": Control(range(0, 16, 3), "Stray points"),
    }
    return Figure(controls, frame, {"noise": 0.1}, {"points": POINTS})
