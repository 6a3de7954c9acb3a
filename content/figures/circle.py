"""Turn two perpendicular inputs until their images are perpendicular too."""

import numpy as np
from _shared import CIRCLE, WORKED, bare_plane, name_tip

from lessonkit.api import FIRST, INK, MUTED, SECOND, Array, Chart, Control, Figure, Frame, linalg


def draw_angle(chart: Chart, first: Array, second: Array, size: float) -> float:
    """An arc between two vectors, or the square that marks a right angle. Gives the degrees."""
    a, b = (size * vector / np.linalg.norm(vector) for vector in (first, second))
    degrees = float(np.degrees(np.arccos(a @ b / size**2)))
    if np.isclose(degrees, 90):
        corner = np.array([a, a + b, b]).T * 0.75
    else:
        corner = np.linspace(a, b, 15).T
        corner *= size / np.hypot(*corner)
    chart.line(corner[0], corner[1], INK, lw=1)
    return degrees


def figure() -> Figure:
    u, s, vt = linalg.svd(WORKED)
    inputs = bare_plane("Two perpendicular inputs", (1.3, 1.3), height=240, cross=True)
    outputs = bare_plane("What A makes of them", (7.9, 7.9), height=240, cross=True)
    for chart, rim in ((inputs, CIRCLE), (outputs, WORKED @ CIRCLE)):
        chart.area(rim[0], rim[1], MUTED, alpha=0.1)
        chart.line(rim[0], rim[1], MUTED, lw=1)
    outputs.line(CIRCLE[0], CIRCLE[1], MUTED, lw=0.8, ls="--")

    def frame(angle: float) -> Frame:
        pair = np.array([linalg.direction(angle), linalg.direction(angle + 90)])
        images = pair @ WORKED.T
        lengths = np.linalg.norm(images, axis=1)
        draw_angle(inputs, pair[0], pair[1], 0.18)
        between = draw_angle(outputs, images[0], images[1], 1.2)
        looks = [("x", "Ax", INK), ("y", "Ay", MUTED)]
        if found := np.isclose(between, 90):
            looks = [("v₁", "σ₁u₁", FIRST), ("v₂", "σ₂u₂", SECOND)]
            looks = looks if lengths[0] > lengths[1] else looks[::-1]
        for vector, image, (name, image_name, color) in zip(pair, images, looks, strict=True):
            inputs.arrow(vector, color)
            outputs.arrow(image, color)
            name_tip(inputs, vector, name, color, 20)
            name_tip(outputs, image, image_name, color, 22 if abs(image[1]) < 4 else 16)
        return Frame(
            panels={"inputs": inputs, "outputs": outputs},
            readouts={
                "Angle between the outputs": f"{between:.0f}°" + ": found" * int(found),
                "Their lengths": f"{lengths[0]:.2f} and {lengths[1]:.2f}",
            },
            alt=f"With the first input at {angle:g}°, the outputs are {between:.0f}° apart.",
            values={"between": between, "lengths": lengths},
            handles={"inputs": pair[0]},
        )

    first = linalg.truncate(linalg.SVD(u, s, vt), 1)
    values = {"A": WORKED, "gram": WORKED.T @ WORKED, "s": s, "squares": s**2}
    values |= {"A1": first, "rest": WORKED - first, "errors": linalg.errors(s)}
    values |= {"image": WORKED @ (1, 1), "energy": np.sum(s**2), "determinant": np.prod(s**2)}
    return Figure(Control(np.arange(0, 360, 7.5), "Turn", "{:g}°"), frame, 0, values)
