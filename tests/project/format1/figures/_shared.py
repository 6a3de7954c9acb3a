"""What several of the lesson's figures have in common."""

import numpy as np

from lessonkit.api import MUTED, Array, Chart, linalg

SIDE = 128
PLANTED = np.array([40.0, 28, 20, 14, 10])


def planted_matrix() -> tuple[Array, Array]:
    """A cosine pattern whose singular values are PLANTED, and unit Gaussian noise to add to it."""
    t = (np.arange(SIDE) + 0.5) / SIDE

    def waves(frequencies: list[int]) -> Array:
        return np.asarray(np.sqrt(2 / SIDE) * np.cos(np.pi * np.outer(frequencies, t)))

    clean = waves([2, 3, 6, 7, 11]).T * PLANTED @ waves([3, 2, 7, 5, 10])
    return clean, np.random.default_rng(0).normal(size=(SIDE, SIDE))


def noise_threshold(noise: float) -> float:
    """Gavish and Donoho's cut for a square matrix whose noise has this deviation."""
    return float(4 / np.sqrt(3) * noise * np.sqrt(SIDE))


def layers_above_noise(s: Array, noise: float) -> int:
    return int(np.sum(s > noise_threshold(noise)))


def errors_against(clean: Array, factors: linalg.SVD, count: int) -> Array:
    """How far from `clean` the truncations at ranks 1 to `count` are."""
    truncations = linalg.truncations(factors, range(1, count + 1))
    return np.array([linalg.relative_error(truncated, clean) for truncated in truncations])


def first_axis(points: Array) -> float:
    """The angle of the first right singular vector. The points are taken as they are."""
    return linalg.angle_of(linalg.svd(points).vt[0])


def draw_axis(
    chart: Chart, degrees: float, color: str, through: Array | float = 0, dashed: bool = False
) -> None:
    """A line that runs off both sides of the chart."""
    far = 50 * linalg.direction(degrees)
    chart.segments(through - far, through + far, color, lw=2, ls="--" if dashed else "-", zorder=4)


def spectrum_chart(first: int | None = None) -> Chart:
    """Empty axes for all the singular values, or for the first so many."""
    x = f"layer i (first {first})" if first else "layer i"
    return Chart("Singular values", x, "σᵢ (log scale)", log=True, ranks=True)


def angle_ticks(chart: Chart, top: int) -> None:
    ticks = range(0, top + 1, 15 if top <= 90 else 30)
    chart.axes.set_yticks(ticks, [f"{tick}°" for tick in ticks])


def mark_best(chart: Chart, k: int, error: float) -> None:
    chart.dots(k, error, MUTED, ms=13, mfc="none", mew=1.2)
    chart.label(k, error, "best", MUTED, shift=(12, -3))
