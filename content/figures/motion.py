"""As a camera sweeps round an object, a third singular value brings its depth."""

import numpy as np
from _shared import bare_plane

from lessonkit.api import INK, KEPT, MUTED, Array, Control, Figure, Frame, linalg

POINTS, VIEWS, NOISE = 60, 12, 0.01
SWEEPS = [0, 2, 4, 8, 15, 25, 40, 60]


def film(shape: Array, sweep: float) -> Array:
    """Views × 2 × points: what a distant camera sees as it circles the upright axis."""
    turns = np.radians(np.linspace(-sweep / 2, sweep / 2, VIEWS))
    across = np.outer(np.cos(turns), shape[0]) + np.outer(np.sin(turns), shape[2])
    return np.stack([across, np.broadcast_to(shape[1], across.shape)], axis=1)


def recover(factors: linalg.SVD, shape: Array) -> Array:
    """The rank-3 factor has the shape up to a linear map. This takes the map that fits best."""
    rows = factors.vt[:3]
    return np.asarray(shape @ rows.T @ rows)


def figure() -> Figure:
    t = np.linspace(0, 2 * np.pi, POINTS, endpoint=False)
    knot = [np.sin(t) + 2 * np.sin(2 * t), np.cos(t) - 2 * np.cos(2 * t), 2 * np.sin(3 * t)]
    shape, loop = np.array(knot) / 3, [*range(POINTS), 0]
    jitter = NOISE * np.random.default_rng(2).normal(size=(VIEWS, 2, POINTS))
    tracks = bare_plane("The film: each point’s track", (1.25, 1.05), (0, -0.12), height=220)
    above = bare_plane("From above, where no camera was", (1.1, 0.95), height=220)
    above.line(shape[0, loop], shape[2, loop], MUTED, lw=1, ls="--")
    above.label(-1.3, 0.85, "- - true", MUTED)
    above.label(1.3, 0.85, "━ recovered", KEPT, ha="right")

    def frame(sweep: int) -> Frame:
        seen = film(shape, sweep) + jitter
        factors = linalg.svd(linalg.centre(seen.reshape(2 * VIEWS, POINTS).T).T)
        s, recovered = factors.s, recover(factors, shape)
        tracks.segments(seen[0].T, seen[-1].T, MUTED, lw=1.5, alpha=0.6)
        tracks.line(seen[-1, 0, loop], seen[-1, 1, loop], INK, lw=1, marker="o", ms=4, zorder=3)
        above.line(recovered[0, loop], recovered[2, loop], KEPT)
        miss = linalg.relative_error(recovered[2], shape[2])
        return Frame(
            panels={"tracks": tracks, "above": above},
            readouts={"σ₁ to σ₄": ", ".join(f"{sigma:.2f}" for sigma in s[:4])},
            alt=f"After a sweep of {sweep}°, the recovered depth is {miss:.0%} off.",
            values={"sigma3": s[2], "sigma4": s[3], "depth_error": miss},
        )

    sweeps = Control(SWEEPS, "Camera sweep", "{}°", {8: "8°", 25: "25°"})
    return Figure(sweeps, frame, start=8, values={"points": POINTS, "views": VIEWS})
