"""As a camera sweeps round an object, a third singular value rises out of the noise."""

import numpy as np
from _shared import spectrum_chart

from lessonkit.api import DROPPED, INK, KEPT, Array, Chart, Figure, Frame, linalg

POINTS, VIEWS, NOISE, SHOWN = 40, 12, 0.005, 8


def film(shape: Array, sweep: float) -> Array:
    """Views × 2 × points: what a distant camera sees as it circles the upright axis."""
    turns = np.radians(np.linspace(-sweep / 2, sweep / 2, VIEWS))
    across = np.outer(np.cos(turns), shape[0]) + np.outer(np.sin(turns), shape[2])
    return np.stack([across, np.broadcast_to(shape[1], across.shape)], axis=1)


def figure() -> Figure:
    t = np.linspace(0, 2 * np.pi, POINTS, endpoint=False)
    knot = [np.sin(t) + 2 * np.sin(2 * t), np.cos(t) - 2 * np.cos(2 * t), 2 * np.sin(3 * t)]
    shape = np.array(knot) / 3
    jitter = NOISE * np.random.default_rng(2).normal(size=(VIEWS, 2, POINTS))
    tracks = Chart("The last view, and each point’s track", "across", "up", reach=(1.25, 1.1))
    spectrum = spectrum_chart(SHOWN)
    index = np.arange(1, SHOWN + 1)

    def frame(sweep: int) -> Frame:
        seen = film(shape, sweep) + jitter
        s = linalg.svd(linalg.centre(seen.reshape(2 * VIEWS, POINTS).T)).s
        loop = seen[-1][:, [*range(POINTS), 0]]
        tracks.line(loop[0], loop[1], INK, lw=1, marker="o", ms=4, zorder=3)
        tracks.segments(seen[0].T, seen[-1].T, KEPT, lw=1.8)
        spectrum.dots(index[3:], s[3:SHOWN], DROPPED, ms=6)
        spectrum.dots(index[:3], s[:3], ms=9)
        spectrum.label(3, s[2], "σ₃", KEPT, shift=(8, 9))
        return Frame(
            panels={"tracks": tracks, "spectrum": spectrum},
            readouts={
                "Camera sweep": f"{sweep}°",
                "σ₃": f"{s[2]:.2f}",
                "σ₄": f"{s[3]:.2f}",
            },
            alt=f"After a sweep of {sweep}°, σ₃ is {s[2] / s[3]:.1f} times σ₄.",
            values={"sweep": sweep, "sigma3": s[2], "sigma4": s[3]},
        )

    sweeps = [0, 1, 2, 3, 4, 6, 8, 10, 15, 20, 25, 30, 40, 50, 60]
    return Figure(sweeps, frame, start=20, values={"points": POINTS, "views": VIEWS})
