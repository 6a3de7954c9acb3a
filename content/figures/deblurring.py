"""Undo a blur with a truncated solve: too few layers blur, too many explode."""

import numpy as np
from _shared import mark_best

from lessonkit.api import DROPPED, INK, KEPT, MUTED, PAPER, Chart, Figure, Frame, linalg, percent

SAMPLES, BLUR = 64, 3
LOWEST, HIGHEST = -0.5, 1.4  # of the chart
WIDTH, HEIGHT = 378, 230  # of both charts, so that their text is of one size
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

    traces = Chart("The signal", width=WIDTH, height=HEIGHT, axes=False)
    traces.area([0, *t, 1], [0, *signal, 0], MUTED, alpha=0.2)
    traces.line(t, data, INK, lw=0, marker="o", ms=3)
    traces.axes.set(xlim=(0, 1), ylim=(LOWEST, HIGHEST))
    traces.label(0.3, 1, "true", MUTED, (0, 10), ha="center")
    traces.label(0.55, HIGHEST, "••• blurred", INK, ha="right", va="bottom")
    traces.label(0.6, HIGHEST, "━ recovered", KEPT, va="bottom")
    title = "Distance from the true signal"
    curve = Chart(
        title, "rank k", "log scale", log=True, percent=True, ranks=True, width=WIDTH, height=HEIGHT
    )
    curve.line(ranks, errors, MUTED)
    curve.level(blurred, color=INK)
    curve.label(1, blurred, "blurred", INK, (0, -10))
    curve.axes.set(xlim=(0, 33), ylim=(errors.min() / 2.2, errors.max() * 1.5))
    mark_best(curve, best, errors.min())

    def frame(k: int) -> Frame:
        error, condition = errors[k - 1], s[0] / s[k - 1]
        fits = LOWEST <= solutions[k - 1].min() <= solutions[k - 1].max() <= HIGHEST
        traces.line(t, solutions[k - 1], alpha=1 if fits else 0.3)
        if not fits:
            swing = "it runs off the chart"
            traces.label(0.5, -0.35, swing, ha="center", backgroundcolor=PAPER)
        curve.dots(k, error, DROPPED)
        return Frame(
            panels={"signal": traces, "errors": curve},
            readouts={
                "Rank k": str(k),
                title: percent(error),
                "Condition number σ₁ / σₖ": f"{condition:,.1f}",
            },
            alt=f"From {k} layers, the recovered signal is {percent(error)} from the truth.",
            values={"k": k, "error": error, "condition": condition},
            handles={"errors": (k, error)},
        )

    values = {
        "noise": noise,
        "best_k": best,
        "best_error": errors.min(),
        "best_condition": s[0] / s[best - 1],
        "blurred_error": blurred,
    }
    return Figure(ranks, frame, start=10, values=values)
