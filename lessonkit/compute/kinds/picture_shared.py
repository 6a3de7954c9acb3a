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

    def __init__(self, length: int, title: str = "Singular values") -> None:
        super().__init__(title, "layer i", "σᵢ (log scale)", log=True, ranks=True)
        self.axes.set_xlim(0.5 - length / 50, length * 1.02 + 0.5)
        self.dotted = length <= 64

    def plot(self, s: Array, color: str = DROPPED) -> None:
        """Kept values are heavier, so colour is not the only cue. Zeros have no logarithm."""
        s, heavy = s[s > 0], color == KEPT
        marker = "o" if self.dotted or len(s) == 1 else ""
        width = 0 if self.dotted else 3.5 if heavy else 1.5
        self.line(
            np.arange(1, len(s) + 1), s, color, lw=width, marker=marker, ms=6 if heavy else 3.5
        )

    def keep(self, s: Array, k: int) -> None:
        self.plot(s[:k], KEPT)
        self.cut(k + 0.5)

    def name_parts(self) -> None:
        kept = self.dots([], [], KEPT, ms=6, label="kept")
        self.legend([kept, self.dots([], [], DROPPED, ms=3.5, label="dropped")])
