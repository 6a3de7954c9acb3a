from math import factorial

import numpy as np

from lessonkit.api import MUTED, Chart, Figure, Frame


def figure(terms: int = 8) -> Figure:
    x = np.linspace(-6, 6, 200)
    chart = Chart("The sine and its Taylor polynomial", "x", "y")
    chart.line(x, np.sin(x), MUTED, ls="--")  # drawn once
    chart.axes.set_ylim(-2, 2)

    def frame(n: int) -> Frame:
        y = sum((-1) ** i * x ** (2 * i + 1) / factorial(2 * i + 1) for i in range(n))
        gap = np.abs(y - np.sin(x)).max()
        chart.line(x, y)  # drawn for this frame alone
        readouts = {"Terms": str(n), "Largest gap": f"{gap:.3g}"}
        return Frame({"curves": chart}, readouts, f"The first {n} terms.", {"gap": gap})

    return Figure(range(1, terms + 1), frame, start=3, values={"terms": terms})
