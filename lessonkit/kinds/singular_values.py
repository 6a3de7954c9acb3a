"""A picture's singular values, as every kind that shows them reports and draws them."""

import math
from typing import Any

import numpy as np

from lessonkit.api import DROPPED, KEPT, Array, Chart, linalg, percent


def spectrum_values(s: Array, rows: int, columns: int) -> dict[str, Any]:
    return {
        "rows": rows,
        "columns": columns,
        "rank": np.count_nonzero(s),
        "singular_values": s,
        "k90": linalg.rank_for(s, 0.90),
        "k99": linalg.rank_for(s, 0.99),
        "break_even": linalg.break_even(rows, columns),
    }


def energy_text(share: float) -> str:
    """It never rounds up to 90% or 99%, which would contradict k90 and k99."""
    is_just_short = any(0 < level - share < 0.0005 for level in (0.9 - 1e-12, 0.99 - 1e-12))
    return f"{math.floor(share * 1e4) / 1e4:.2%}" if is_just_short else percent(share)


def averaged(rows: Array, step: int) -> Array:
    """The mean of each `step` rows. On both factors, that averages A_k over boxes."""
    starts = np.arange(0, len(rows), step)
    return np.asarray(np.add.reduceat(rows, starts) / np.diff([*starts, len(rows)])[:, None])


class SpectrumChart(Chart):
    """Singular values on a logarithmic scale, to be cut at a rank."""

    def __init__(self, s: Array, height: int = 240) -> None:
        self.s = s[s > 0]  # zeros have no logarithm
        x = "layer i" if len(self.s) == len(s) else f"layer i (σᵢ = 0 after {len(self.s)})"
        super().__init__(
            "Singular values", x, "σᵢ (log scale)", log=True, ranks=True, height=height
        )
        self.dotted = len(s) <= 64
        high, low = (self.s[0], self.s[-1]) if len(self.s) else (1, 1)
        margin = max(1.2, (high / low) ** 0.05)
        self.axes.set(
            xlim=(0.5 - len(s) / 20, len(s) * 1.02 + 0.5), ylim=(low / margin, high * margin)
        )
        self.plot(len(self.s), DROPPED)
        # Above the plot, where the cut never crosses them.
        self.label(0, high * margin, "kept", KEPT, across=True, va="bottom")
        self.label(1, high * margin, "dropped", DROPPED, across=True, ha="right", va="bottom")

    def plot(self, count: int, color: str) -> None:
        """Kept values are heavier, so colour is not the only cue."""
        s, heavy = self.s[:count], color == KEPT
        marker = "o" if self.dotted or len(s) == 1 else ""
        width = 0 if self.dotted else 3.5 if heavy else 1.5
        self.line(
            np.arange(1, len(s) + 1), s, color, lw=width, marker=marker, ms=6 if heavy else 3.5
        )

    def keep(self, k: int) -> None:
        self.plot(k, KEPT)
        self.cut(k + 0.5)
