"""Truncating a noisy matrix brings it closer to the clean one, up to a point."""

import numpy as np
from _shared import (
    PLANTED,
    SIDE,
    errors_against,
    layers_above_noise,
    mark_best,
    noise_threshold,
    planted_matrix,
)

from lessonkit.api import DROPPED, INK, Chart, Figure, Frame, Picture, linalg, percent


def figure(noise: float = 0.3) -> Figure:
    clean, unit_noise = planted_matrix()
    noisy = clean + noise * unit_noise
    factors = linalg.svd(noisy)
    ranks = np.arange(1, 31)
    errors, misfits = errors_against(clean, factors, len(ranks)), linalg.errors(factors.s)[ranks]
    best = int(errors.argmin()) + 1
    gain = 127 / np.abs(clean).max()  # to grey levels

    chart = Chart("Error at rank k", "rank k", "relative error", percent=True, ranks=True)
    chart.line([], [], DROPPED, label="against the clean matrix")
    chart.line([], [], INK, lw=1.2, ls="--", label="against the noisy matrix")
    chart.axes.set(xlim=(0, 31), ylim=(0, 1.1 * misfits[0]))
    chart.legend()

    def frame(k: int) -> Frame:
        # Only as far as the slider has come, since the reader is asked to predict the rest.
        chart.line(ranks[:k], errors[:k], DROPPED)
        chart.line(ranks[:k], misfits[:k], INK, lw=1.2, ls="--")
        if k > best:
            mark_best(chart, best, errors.min())
        chart.dots(k, errors[k - 1], DROPPED)
        chart.dots(k, misfits[k - 1], INK, ms=6)
        return Frame(
            panels={
                "truncated": Picture(
                    128 + gain * linalg.truncate(factors, k), "Rank k of the noisy matrix"
                ),
                "noisy": Picture(128 + gain * noisy),
                "clean": Picture(128 + gain * clean),
                "errors": chart,
            },
            readouts={
                "Rank k": str(k),
                "Error against clean": percent(errors[k - 1]),
                "Error against noisy": percent(misfits[k - 1]),
            },
            alt=f"At rank {k}, the pattern is {percent(errors[k - 1])} away from the clean one.",
            values={"k": k, "error": errors[k - 1], "misfit": misfits[k - 1]},
        )

    values = {
        "side": SIDE,
        "noise": noise,
        "planted": len(PLANTED),
        "best_k": best,
        "best_error": errors.min(),
        "noisy_error": linalg.relative_error(noisy, clean),
        "threshold": noise_threshold(noise),
        "threshold_k": layers_above_noise(factors.s, noise),
        "median_k": np.sum(factors.s > 2.858 * np.median(factors.s)),
    }
    return Figure(ranks, frame, values=values)
