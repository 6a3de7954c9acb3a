import numpy as np

from lessonkit.api import Chart, Control, Figure, Formula, Frame, matrix


def figure():
    chart = Chart()
    chart.axes.set(xlim=(-1.2, 1.2), ylim=(-1.2, 1.2))

    def frame(angle):
        x, y = np.cos(np.radians(angle)), np.sin(np.radians(angle))
        chart.axes.plot([0, x], [0, y], color="C0")
        rotation = Formula("R = " + matrix([[x, -y], [y, x]], ".2f"), f"Turned by {angle}°")
        readouts = {"Cosine": f"{x:.2f}"} | ({"<b>Past</b>": "upright"} if angle > 90 else {})
        return Frame(
            {"line": chart, "rotation": rotation},
            readouts | {"Sine": f"{y:.2f}"},
            f"A line at {angle} degrees.",
            handles={"line": (x, y)},
        )

    return Figure(Control(range(0, 181, 10), "Angle", "{}°", {90: "upright"}), frame, start=30)
