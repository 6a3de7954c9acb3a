"""Truncating a noisy matrix brings it closer to the clean one, up to the elbow."""

import numpy as np
from _shared import mark_best, spectrum_chart

from lessonkit.api import DROPPED, MUTED, Array, Chart, Control, Figure, Frame, Picture, linalg

SIDE, SHOWN = 128, 12
PLANTED = np.array([40.0, 28, 20, 14, 10])
NOISES = {"low": 0.1, "medium": 0.3, "high": 0.8}


def planted_matrix() -> Array:
    """A cosine pattern whose singular values are PLANTED."""
    t = (np.arange(SIDE) + 0.5) / SIDE

    def waves(frequencies: list[int]) -> Array:
        return np.asarray(np.sqrt(2 / SIDE) * np.cos(np.pi * np.outer(frequencies, t)))

    return np.asarray(waves([2, 3, 6, 7, 11]).T * PLANTED @ waves([3, 2, 7, 5, 10]))


def figure() -> Figure:
    clean, unit_noise = planted_matrix(), np.random.default_rng(0).normal(size=(SIDE, SIDE))
    ranks, gain = np.arange(1, SHOWN + 1), 127 / np.abs(clean).max()  # to grey levels
    noisy = {noise: clean + noise * unit_noise for noise in NOISES.values()}
    factors = {noise: linalg.svd(matrix) for noise, matrix in noisy.items()}
    errors = {
        noise: [linalg.relative_error(each, clean) for each in linalg.truncations(svd, ranks)]
        for noise, svd in factors.items()
    }
    spectrum = spectrum_chart(f"layer i (first {SHOWN} of {SIDE})", 335)
    spectrum.axes.set(xlim=(0.3, SHOWN + 0.9), ylim=(1.4, 55))
    title = "Distance from the clean pattern"
    curve = Chart(title, "rank k", percent=True, ranks=True, width=285, height=170)
    curve.axes.set(xlim=(0.3, SHOWN + 0.9), ylim=(0, 1.05 * max(errors[NOISES["high"]])))

    def frame(noise: float, k: int) -> Frame:
        s, error = factors[noise].s, errors[noise][k - 1]
        best, k90 = int(np.argmin(errors[noise])) + 1, linalg.rank_for(s, 0.9)
        threshold = 4 / np.sqrt(3) * noise * np.sqrt(SIDE)
        spectrum.dots(ranks[k:], s[k:SHOWN], DROPPED, ms=5)
        spectrum.dots(ranks[:k], s[:k])
        spectrum.cut(k + 0.5)
        curve.line(ranks, errors[noise], MUTED)
        curve.dots(k, error, DROPPED)
        mark_best(curve, best, min(errors[noise]))
        return Frame(
            panels={
                "spectrum": spectrum,
                "noisy": Picture(128 + gain * noisy[noise], "Noisy"),
                "truncated": Picture(128 + gain * linalg.truncate(factors[noise], k), f"Rank {k}"),
                "errors": curve,
            },
            readouts={
                "Distance from the clean pattern": f"{error:.0%}",
                "From the noisy one": f"{linalg.errors(s)[k]:.0%}",
                "k90": str(k90),
            },
            alt=f"At noise {noise}, rank {k} is {error:.0%} away from the clean pattern.",
            values={
                "error": error,
                "misfit": linalg.errors(s)[k],
                "noisy_error": linalg.relative_error(noisy[noise], clean),
                "best_k": best,
                "k90": k90,
                "threshold_k": np.sum(s > threshold),
                "median_k": np.sum(s > 2.858 * np.median(s)),
            },
            handles={"spectrum": (k + 0.5, 3.4)},
        )

    controls = {"noise": Control(NOISES, "Noise"), "k": Control(ranks, "Rank k")}
    values = {"side": SIDE, "planted": len(PLANTED)}
    return Figure(controls, frame, {"noise": 0.3, "k": 2}, values, drag=["k"])
