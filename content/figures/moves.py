"""A shear as three moves: a turn, a stretch along the coordinate axes, and a turn."""

import math

import numpy as np
from _shared import CIRCLE, bare_plane, named_arrow

from lessonkit.api import FIRST, MUTED, SECOND, Array, Control, Figure, Frame, linalg

SHEAR = np.array([[1.0, 1], [0, 1]])
SQUARE = np.array([[-1, 1, 1, -1, -1], [-1, -1, 1, 1, -1]])
STEPS = 6  # for each move
MOVES = ["start", "turn by Vᵀ", "stretch by Σ", "turn by U"]
NAMES = [("v₁", "v₂"), ("Vᵀv₁", "Vᵀv₂"), ("ΣVᵀv₁", "ΣVᵀv₂"), ("σ₁u₁", "σ₂u₂")]  # after each move


def rotation(degrees: float) -> Array:
    return np.array([linalg.direction(degrees), linalg.direction(degrees + 90)]).T


def move_at(step: int) -> str:
    return MOVES[math.ceil(step / STEPS)]


def figure() -> Figure:
    u, s, vt = linalg.svd(SHEAR)
    v_angle, u_angle = linalg.angle_of(vt[0]), linalg.angle_of(u[:, 0])
    chart = bare_plane("", (2.6, 1.55), height=200, cross=True)
    target = SHEAR @ SQUARE
    chart.line(target[0], target[1], MUTED, lw=1, ls="--")
    chart.label(-2, -1.2, "sheared", MUTED)

    def frame(step: int) -> Frame:
        turned, stretched, turned_again = np.clip(step / STEPS - np.arange(3), 0, 1)
        stretch = np.diag(1 + stretched * (s - 1))
        so_far = rotation(turned_again * u_angle) @ stretch @ rotation(-turned * v_angle)
        for outline in (so_far @ SQUARE, so_far @ CIRCLE):
            chart.area(outline[0], outline[1], MUTED, alpha=0.15)
        for index, color in enumerate((FIRST, SECOND)):
            tip = so_far @ rotation(v_angle)[:, index]
            name = NAMES[math.ceil(step / STEPS)][index]
            named_arrow(chart, tip, name, color, (30, 13)[index] if step else 18)
        return Frame(
            panels={"plane": chart},
            alt=f"A square, its circle and two arrows, at step {step}: {move_at(step)}.",
            values={"matrix": so_far},
        )

    marks: dict[float, str] = {STEPS: "Vᵀ", 2 * STEPS: "Σ"}
    return Figure(Control(range(3 * STEPS + 1), "Move", move_at, marks=marks), frame)
