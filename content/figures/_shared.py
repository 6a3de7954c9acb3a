"""What several of the lesson's charts have in common."""

import numpy as np

from lessonkit.api import INK, RULE, Array, Chart, linalg

ORIGIN = np.zeros(2)
TURN = np.linspace(0, 2 * np.pi, 121)
CIRCLE = np.array([np.cos(TURN), np.sin(TURN)])


def bare_plane(
    title: str,
    reach: tuple[float, float],
    centre: tuple[float, float] = (0, 0),
    height: int = 250,
    width: int = 320,
    cross: bool = False,
) -> Chart:
    """Equal scales and no ticks. `cross` draws faint lines through the origin."""
    chart = Chart(title, reach=reach, centre=centre, width=width, height=height, axes=False)
    if cross:
        chart.segments([(-99, 0), (0, -99)], [(99, 0), (0, 99)], RULE, zorder=0)
    return chart


def first_axis(points: Array) -> float:
    """The angle of the first right singular vector. The points are taken as they are."""
    return linalg.angle_of(linalg.svd(points).vt[0])


def draw_axis(
    chart: Chart, degrees: float, color: str, through: Array | float = 0, dashed: bool = False
) -> None:
    """A line that runs off both sides of the chart."""
    far = 50 * linalg.direction(degrees)
    width, dashes = (1.4, "--") if dashed else (2.2, "-")
    chart.segments(through - far, through + far, color, lw=width, ls=dashes, zorder=4)


def named_arrow(
    chart: Chart, vector: Array, name: str, color: str, gap: float = 15, tail: Array = ORIGIN
) -> None:
    """An arrow, with its name `gap` pixels beyond the tip."""
    tip, (x, y) = tail + vector, gap * vector / np.linalg.norm(vector)
    chart.arrow(tip, color, tail)
    chart.label(tip[0], tip[1], name, color, (x, y), ha="center", weight="bold")


def spectrum_chart(x: str = "layer i", height: int = 220) -> Chart:
    return Chart("Singular values", x, "σᵢ (log scale)", log=True, ranks=True, height=height)


def mark_best(chart: Chart, k: int, error: float, aside: int = 0) -> None:
    """A pointer, since a ring would look like a handle. Its word stands `aside` pixels over."""
    chart.label(k, error, "▼", INK, (0, 11), ha="center")
    chart.label(k, error, "best", INK, (aside, 24), ha="center")
