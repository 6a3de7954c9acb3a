"""Matrices with the same singular vectors, and spectra from flat to steep."""

import numpy as np
from _shared import spectrum_chart

from lessonkit.api import DROPPED, Figure, Frame, Picture, linalg, percent

SIDE, RANK = 64, 8


def figure() -> Figure:
    random = np.random.default_rng(3)
    # Random walks made orthonormal: the early vectors are smooth, as in real data.
    u, v = (linalg.svd(random.normal(size=(SIDE, SIDE)).cumsum(0)).u for _ in "uv")
    index = np.arange(1, SIDE + 1)
    chart = spectrum_chart(height=250)
    chart.cut(RANK + 0.5)

    def frame(p: float) -> Frame:
        s = np.asarray(index**-p, float)
        factors = linalg.SVD(u, s, v.T)
        whole = linalg.truncate(factors, SIDE)
        gain = 36 / whole.std()  # to grey levels
        k90, k99, error = linalg.rank_for(s, 0.9), linalg.rank_for(s, 0.99), linalg.errors(s)[RANK]
        chart.dots(index[RANK:], s[RANK:], DROPPED, ms=3.5)
        chart.dots(index[:RANK], s[:RANK], ms=6)
        return Frame(
            panels={
                "spectrum": chart,
                "matrix": Picture(128 + gain * whole, "The matrix"),
                "truncated": Picture(128 + gain * linalg.truncate(factors, RANK), f"Rank {RANK}"),
            },
            readouts={
                "Decay p": f"{p:.1f}",
                f"Error at rank {RANK}": percent(error),
                "90% of the energy": f"k = {k90}",
            },
            alt=f"With decay {p:.1f}, rank {RANK} leaves an error of {percent(error)}.",
            values={"p": p, "k90": k90, "k99": k99, "error": error},
        )

    noise_k90 = linalg.rank_for(linalg.svd(random.normal(size=(SIDE, SIDE))).s, 0.9)
    return Figure(np.arange(5) / 2, frame, 1, {"side": SIDE, "rank": RANK, "noise_k90": noise_k90})
