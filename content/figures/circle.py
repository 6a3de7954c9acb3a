"""Turn two perpendicular inputs until their images are perpendicular too."""

import numpy as np
from _shared import CIRCLE, bare_plane, named_arrow

from lessonkit.api import (
    FIRST,
    INK,
    MUTED,
    RULE,
    SECOND,
    Array,
    Chart,
    Control,
    Figure,
    Frame,
    linalg,
)

WORKED = np.array([[3.0, 0], [4, 5]])  # the matrix that the lesson takes apart by hand
# Both sides share one chart, so that a phone shows them together. Its unit is the outputs'.
INPUTS, OUTPUTS, ZOOM = np.array([-5.2, 0]), np.array([6.2, 0]), 3.6


def draw_angle(chart: Chart, origin: Array, pair: Array) -> float:
    """An arc between two vectors, or the square that marks a right angle. Gives the degrees."""
    a, b = pair / np.linalg.norm(pair, axis=1, keepdims=True)
    degrees = float(np.degrees(np.arccos(a @ b)))
    if np.isclose(degrees, 90):
        corner = 0.9 * np.array([a, a + b, b])
    else:
        corner = np.linspace(a, b, 15)
        corner *= 1.3 / np.linalg.norm(corner, axis=1, keepdims=True)
    x, y = (origin + corner).T
    chart.line(x, y, INK, lw=1)
    return degrees


def two_sides() -> Chart:
    chart = bare_plane("", (10.8, 8.8), (0, -0.7), height=275, width=340)
    for origin, rim in ((INPUTS, ZOOM * CIRCLE), (OUTPUTS, WORKED @ CIRCLE)):
        x, y = origin[:, None] + rim
        reach = np.diag(np.abs(rim).max(axis=1))
        chart.segments(origin - reach, origin + reach, RULE)
        chart.area(x, y, MUTED, alpha=0.1)
        chart.line(x, y, MUTED, lw=1)
    chart.arrow((2.2, 3.8), MUTED, (-0.4, 3.8))
    chart.label(0.8, 3.8, "A", INK, (0, 14), ha="center", style="italic")
    chart.label(INPUTS[0], -8.9, "inputs, 90° apart", ha="center")
    return chart


def figure() -> Figure:
    u, s, vt = linalg.svd(WORKED)
    chart = two_sides()

    def frame(angle: int) -> Frame:
        pair = np.array([linalg.direction(angle), linalg.direction(angle + 90)])
        images = pair @ WORKED.T
        lengths = np.linalg.norm(images, axis=1)
        draw_angle(chart, INPUTS, pair)
        between = draw_angle(chart, OUTPUTS, images)
        looks = [("p", "Ap", INK), ("q", "Aq", MUTED)]
        if found := np.isclose(between, 90):
            looks = [("v₁", "σ₁u₁", FIRST), ("v₂", "σ₂u₂", SECOND)]
            looks = looks if lengths[0] > lengths[1] else looks[::-1]
        verdict, weight = f"outputs, {between:.0f}° apart", "bold" if found else "normal"
        chart.label(OUTPUTS[0], -8.9, verdict, ha="center", weight=weight)
        for vector, image, (name, image_name, color) in zip(pair, images, looks, strict=True):
            named_arrow(chart, ZOOM * vector, name, color, 20, INPUTS)
            named_arrow(chart, image, image_name, color, 22 if abs(image[1]) < 4 else 15, OUTPUTS)
        return Frame(
            panels={"plane": chart},
            readouts={
                "Turn": f"{angle}°",
                "Lengths of the outputs": f"{lengths[0]:.2f} and {lengths[1]:.2f}",
            },
            alt=f"With the first input at {angle}°, the outputs are {between:.0f}° apart.",
            values={"between": between, "lengths": lengths},
            handles={"plane": INPUTS + ZOOM * pair[0]},
        )

    first = linalg.truncate(linalg.SVD(u, s, vt), 1)
    values = {"A": WORKED, "gram": WORKED.T @ WORKED, "s": s, "squares": s**2}
    values |= {"A1": first, "rest": WORKED - first, "errors": linalg.errors(s)}
    values |= {"image": WORKED @ (1, 1), "energy": np.sum(s**2), "determinant": np.prod(s**2)}
    return Figure(Control(range(0, 360, 9), "Turn", "{}°"), frame, 9, values)
