"""The spectra of the opening's three pictures, each in grey and less its mean."""

from pathlib import Path

import numpy as np

from lessonkit.api import DROPPED, MUTED, Chart, Control, Figure, Frame, linalg, load_image

RANK, SHOWN = 16, 100
NAME_SHIFTS = {"man": -12, "cat": 14, "grass": 14}  # pixels above each curve's end


def figure(man: Path, cat: Path, grass: Path) -> Figure:
    pictures = {"man": load_image(man), "cat": load_image(cat), "grass": load_image(grass)}
    spectra = {
        name: np.linalg.svd(each - each.mean(), compute_uv=False) for name, each in pictures.items()
    }
    index, x = np.arange(1, SHOWN + 1), f"layer i (first {SHOWN})"
    chart = Chart("Singular values", x, "σᵢ / σ₁ (log scale)", log=True, ranks=True, height=220)
    chart.axes.set_ylim(0.004, 1.3)
    chart.cut(RANK + 0.5)
    for name, s in spectra.items():
        chart.line(index, s[:SHOWN] / s[0], MUTED, lw=1)
        chart.label(SHOWN, s[SHOWN - 1] / s[0], name, shift=(0, NAME_SHIFTS[name]), ha="right")

    def frame(picture: str) -> Frame:
        s = spectra[picture]
        error = linalg.errors(s)[RANK]
        chart.line(index[RANK - 1 :], s[RANK - 1 : SHOWN] / s[0], DROPPED)
        chart.line(index[:RANK], s[:RANK] / s[0], lw=3.5)
        return Frame(
            panels={"spectra": chart},
            readouts={f"Error at rank {RANK}": f"{error:.0%}"},
            alt=f"The grass has the flattest spectrum. The {picture} is {error:.0%} off.",
            values={"error": error},
        )

    start = {"picture": "grass"}
    return Figure({"picture": Control(list(pictures), "Picture")}, frame, start, {"rank": RANK})
