"""What the kinds that work on a picture share."""

from typing import Any

import numpy as np

from lessonkit.api import DROPPED, KEPT, Array, Chart, linalg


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


class SpectrumChart(Chart):
    """Singular values on a logarithmic scale, to be cut at a rank."""

    def __init__(self, s: Array) -> None:
        super().__init__("Singular values", "layer i", "σᵢ (log scale)", log=True, ranks=True)
        self.dotted = len(s) <= 64
        self.s = s[s > 0]  # zeros have no logarithm
        high, low = (self.s[0], self.s[-1]) if len(self.s) else (1, 1)
        margin = max(1.2, (high / low) ** 0.05)
        self.axes.set(
            xlim=(0.5 - len(s) / 50, len(s) * 1.02 + 0.5), ylim=(low / margin, high * margin)
        )
        self.plot(len(self.s), DROPPED)
        self.dots([], [], KEPT, ms=6, label="kept")
        self.dots([], [], DROPPED, ms=3.5, label="dropped")
        self.legend()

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
