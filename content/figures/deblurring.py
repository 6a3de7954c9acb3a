"""Undo a blur with a truncated solve: too few layers blur, too many explode."""

import numpy as np
from _shared import mark_best

from lessonkit.api import DROPPED, INK, MUTED, Chart, Figure, Frame, linalg, percent

SAMPLES, BLUR = 64, 3
BUMPS = [(1, 0.3, 0.045), (0.8, 0.42, 0.045), (0.6, 0.72, 0.08)]  # height, centre, width


def figure(noise: float = 0.01) -> Figure:
    t, index = np.linspace(0, 1, SAMPLES), np.arange(SAMPLES)
    signal = np.sum([a * np.exp(-(((t - c) / w) ** 2)) for a, c, w in BUMPS], axis=0)
    blur = np.exp(-0.5 * ((index[:, None] - index) / BLUR) ** 2) / (BLUR * np.sqrt(2 * np.pi))
    jitter = np.random.default_rng(0).normal(size=SAMPLES)
    data = blur @ signal
    data += noise * np.linalg.norm(data) * jitter / np.linalg.norm(jitter)

    u, s, vt = np.linalg.svd(blur)
    ranks = np.arange(1, 33)
    solutions = np.cumsum((u.T @ data / s)[:32, None] * vt[:32], axis=0)
    errors = np.array([linalg.relative_error(solution, signal) for solution in solutions])
    best, blurred = int(errors.argmin()) + 1, linalg.relative_error(data, signal)

    traces = Chart("The signal", "position", "height")
    traces.line(t, signal, INK, lw=1.2, ls="--", label="true")
    traces.line(t, data, MUTED, lw=0, marker="o", ms=3, label="blurred")
    traces.line([], [], label="recovered")
    traces.axes.set(xlim=(0, 1), ylim=(-0.5, 1.4))
    traces.legend()
    curve = Chart(
        "Error at rank k", "rank k", "error (log scale)", log=True, percent=True, ranks=True
    )
    curve.line(ranks, errors, DROPPED, label="recovered")
    curve.line([1, 32], [blurred, blurred], MUTED, lw=1.2, ls=":", label="blurred")
    curve.axes.margins(y=0.1)
    curve.legend()
    mark_best(curve, best, errors.min())

    def frame(k: int) -> Frame:
        error, condition = errors[k - 1], s[0] / s[k - 1]
        traces.line(t, solutions[k - 1])
        curve.dots(k, error, DROPPED)
        return Frame(
            panels={"signal": traces, "errors": curve},
            readouts={
                "Rank k": str(k),
                "Error": percent(error),
                "Condition number σ₁ / σₖ": f"{condition:,.1f}",
            },
            alt=f"From {k} layers, the recovered signal is {percent(error)} off.",
            values={"k": k, "error": error, "condition": condition},
        )

    values = {
        "noise": noise,
        "best_k": best,
        "best_error": errors.min(),
        "best_condition": s[0] / s[best - 1],
        "blurred_error": blurred,
        "condition_digits": np.log10(s[0] / s[-1]),
    }
    return Figure(ranks, frame, start=10, values=values)
