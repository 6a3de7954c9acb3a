"""How a picture's energy is spread over its layers, seen three ways."""

import math
from collections.abc import Sequence
from typing import Literal

import numpy as np

from lessonkit.api import (
    DROPPED,
    INK,
    KEPT,
    Array,
    Chart,
    Control,
    Figure,
    Frame,
    ImageSize,
    ImageSource,
    Panel,
    Picture,
    linalg,
    load_image,
    percent,
)
from lessonkit.kinds.singular_values import SpectrumChart, averaged, energy_text, spectrum_values

PanelName = Literal["singular_values", "reconstruction", "shares", "error"]
LARGEST_PICTURE, SMALL_COPY = 256, 128  # a larger one would outweigh the charts, at every rank
HEIGHT = 180  # two charts, one above the other, are as tall as the picture


def figure(
    source: ImageSource = "shapes",
    size: ImageSize = 256,
    panels: Sequence[PanelName] = ("reconstruction", "singular_values", "shares"),
) -> Figure:
    picture = load_image(source, size)
    u, s, vt = linalg.svd(picture)
    values = spectrum_values(s, *picture.shape)
    errors, energies, ranks = linalg.errors(s), linalg.energies(s), range(1, len(s) + 1)
    step = (
        1 if max(picture.shape) <= LARGEST_PICTURE else math.ceil(max(picture.shape) / SMALL_COPY)
    )
    truncations = linalg.truncations(
        linalg.SVD(averaged(u, step), s, averaged(vt.T, step).T), ranks
    )

    share_chart = ShareChart(s, values["k90"], values["k99"])
    log_chart = SpectrumChart(s, height=HEIGHT)
    error_chart = Chart("Error at rank k", "rank k", "relative error", percent=True, ranks=True)
    error_chart.line(ranks, errors[1:], DROPPED)
    error_chart.axes.set(xlim=log_chart.axes.get_xlim(), ylim=(0, 1.08 * errors[1] or 1))

    def frame(k: int) -> Frame:
        shown: dict[str, Panel] = {
            "singular_values": log_chart,
            "shares": share_chart,
            "error": error_chart,
        }
        if "singular_values" in panels:
            log_chart.keep(k)
        if "shares" in panels:
            share_chart.keep(k)
        if "error" in panels:
            error_chart.dots(k, errors[k], INK)
        if "reconstruction" in panels:
            shown["reconstruction"] = Picture(next(truncations), f"Rank {k}")
        handles = {"singular_values": (k + 0.5, None), "error": (k, errors[k])}
        return Frame(
            panels={name: shown[name] for name in panels},
            readouts={
                "Rank k": str(k),
                "Energy kept": energy_text(energies[k]),
                "Error = √(energy dropped)": percent(errors[k]),
            },
            alt=f"Cut after layer {k}, which keeps {energy_text(energies[k])} of the energy.",
            values={"k": k, "error": errors[k], "energy": energies[k]},
            handles={name: point for name, point in handles.items() if name in panels},
        )

    return Figure(Control(ranks, "Rank k"), frame, max(1, values["k99"]), values)


class ShareChart(Chart):
    """Bars for the leading layers, and the error at each. Later bars would be too low to see."""

    def __init__(self, s: Array, k90: int, k99: int) -> None:
        count = min(len(s), max(12, round(1.5 * k99)))
        x = "layer i" if count == len(s) else f"layer i (first {count} of {len(s)})"
        super().__init__("Energy and error", x, percent=True, ranks=True, height=HEIGHT)
        self.shares, self.energies = linalg.shares(s)[:count], linalg.energies(s)[: count + 1]
        self.bars(0, KEPT)
        self.line(np.arange(1, count + 1), self.energies[1:], INK, lw=1.5, ls="--")
        self.errors = linalg.errors(s)[: count + 1]
        self.line(np.arange(1, count + 1), self.errors[1:], DROPPED, zorder=2.5)
        self.label(count, self.errors[-1], "error", DROPPED, (0, 11), ha="right")
        self.label(count, self.energies[-1], "running total", shift=(0, 10), ha="right")
        for name, k, height in (("k90", k90, 0.6), ("k99", k99, 0.84)):
            if k:  # the line slants, to clear the bar
                side, lean = ("right", -0.07) if k > 0.7 * count else ("left", 0.07)
                end = k + lean * count
                self.segments((end, height), (k, self.energies[k]), INK, lw=0.8, zorder=4)
                self.label(end, height, f"{name} = {k}", ha=side, va="top")
        self.axes.set(xlim=(0.3, count + 0.7), ylim=(0, 1.15))

    def bars(self, after: int, color: str) -> None:
        """One outline for them all, since a patch for each bar is slow to make."""
        edges = np.arange(after, len(self.shares))[:, None] + [0.6, 0.6, 1.4, 1.4]
        self.area(edges.ravel(), np.outer(self.shares[after:], [0, 1, 1, 0]).ravel(), color)

    def keep(self, k: int) -> None:
        if k < len(self.shares):
            self.bars(k, DROPPED)
        if k < len(self.energies):
            self.dots([k, k], [self.energies[k], self.errors[k]], INK, ms=6)
