"""A matrix as three moves: a turn, a stretch along the coordinate axes, and a turn."""

import math

import numpy as np
from _shared import CIRCLE, WORKED, bare_plane

from lessonkit.api import FIRST, MUTED, SECOND, Array, Control, Figure, Frame, linalg

STEPS = 6  # for each move
MOVES = ["start", "turn by Vᵀ", "stretch by Σ", "turn by U"]


def rotation(degrees: float) -> Array:
    return np.array([linalg.direction(degrees), linalg.direction(degrees + 90)]).T


def move_at(step: int) -> str:
    return MOVES[math.ceil(step / STEPS)]


def figure() -> Figure:
    u, s, vt = linalg.svd(WORKED)
    v_angle, u_angle = linalg.angle_of(vt[0]), linalg.angle_of(u[:, 0])
    chart = bare_plane("", (7, 6.6), height=210, cross=True)
    target = WORKED @ CIRCLE
    chart.line(target[0], target[1], MUTED, lw=1, ls="--")
    chart.label(3.3, 5, "where A\nsends it", MUTED)

    def frame(step: int) -> Frame:
        turned, stretched, turned_again = np.clip(step / STEPS - np.arange(3), 0, 1)
        stretch = np.diag(1 + stretched * (s - 1))
        so_far = rotation(turned_again * u_angle) @ stretch @ rotation(-turned * v_angle)
        rim, tips = so_far @ CIRCLE, so_far @ rotation(v_angle)
        chart.area(rim[0], rim[1], MUTED, alpha=0.2)
        chart.arrow(tips[:, 0], FIRST)
        chart.arrow(tips[:, 1], SECOND)
        return Frame(
            panels={"plane": chart},
            alt=f"The unit circle and its two arrows, at step {step}: {move_at(step)}.",
            values={"matrix": so_far},
        )

    marks: dict[float, str] = {STEPS: "Vᵀ", 2 * STEPS: "Σ"}
    return Figure(Control(range(3 * STEPS + 1), "Move", move_at, marks=marks), frame)
