"""A picture rebuilt from its first k layers."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal

import numpy as np

from lessonkit.api import (
    Array,
    Between,
    Control,
    Figure,
    Frame,
    ImageSize,
    ImageSource,
    OptionError,
    Panel,
    Picture,
    limits,
    linalg,
    load_image,
    percent,
)
from lessonkit.kinds.singular_values import SpectrumChart, energy_text, spectrum_values

PanelName = Literal["reconstruction", "original", "residual", "spectrum"]
RESIDUAL_SCALE = 64  # grey levels; fixed, so that the residual visibly fades as k grows


def figure(
    source: ImageSource | list[ImageSource] = "shapes",
    size: ImageSize = 256,
    steps: Annotated[int | None, Between(2, limits.FRAMES)] = None,
    start: Annotated[int | None, Between(1, limits.IMAGE_SIZE)] = None,
    color: bool = False,
    panels: Sequence[PanelName] = ("reconstruction", "original", "residual", "spectrum"),
    names: Sequence[str] = (),
) -> Figure:
    sources = source if isinstance(source, list) else [source]
    names = names or [Path(each).stem for each in sources]
    if len(set(names)) != len(sources):
        raise OptionError("names", "each source needs a name of its own; list them in 'names'")
    pictures = {
        name: Truncations(load_image(each, size, color), panels)
        for name, each in zip(names, sources, strict=True)
    }
    first = pictures[names[0]]
    full, break_even = len(first.s), first.values["break_even"]
    if start and start > full:
        raise OptionError("start", f"this picture has ranks 1 to {full}; choose one of them")
    is_shared = all(each.values["break_even"] == break_even for each in pictures.values())
    marks = {break_even: "break-even"} if is_shared and full > 3 else {}
    ranks = Control(geometric_ranks(full, steps or full), "Rank k", marks=marks)
    start = start or round(full**0.5)
    if len(pictures) == 1:
        return Figure(ranks, first.frame, start, first.values)
    return Figure(
        {"picture": Control(names, "Picture"), "k": ranks},
        lambda picture, k: pictures[picture].frame(k),
        {"k": start},
        first.values | {"pictures": {name: each.values for name, each in pictures.items()}},
    )


class Truncations:
    """The frames of one picture, asked for by rising k."""

    def __init__(self, picture: Array, panels: Sequence[PanelName]) -> None:
        self.panels, self.original = panels, Picture(picture.astype(np.uint8), "Original")
        self.channels = np.moveaxis(np.atleast_3d(picture), 2, 0)
        self.factors = linalg.svd(self.channels)
        # Layer i of a colour picture is layer i of each channel, and their energies add.
        self.s = np.linalg.norm(self.factors.s, axis=0)
        self.errors, self.energies = linalg.errors(self.s), linalg.energies(self.s)
        self.values = spectrum_values(self.s, *picture.shape[:2])
        self.chart = SpectrumChart(self.s) if "spectrum" in panels else None
        self.rebuilt, self.k = np.zeros(self.channels.shape), 0

    def frame(self, k: int) -> Frame:
        count, rows, columns = self.channels.shape
        asked, k = k, min(k, len(self.s))  # a later picture may have fewer ranks than the first
        self.rebuilt += linalg.layers(self.factors, self.k, k)
        self.k, error = k, self.errors[k]
        pixels = np.moveaxis(self.rebuilt, 0, 2) if count > 1 else self.rebuilt[0]
        shown: dict[str, Panel] = {
            "reconstruction": Picture(pixels, f"Rank {k}"),
            "original": self.original,
        }
        if "residual" in self.panels:
            residual = strongest(self.channels - self.rebuilt)
            shown["residual"] = Picture(residual, "Residual", signed=RESIDUAL_SCALE)
        if self.chart:
            self.chart.keep(k)
            shown["spectrum"] = self.chart
        stored, whole = count * k * (rows + columns), self.channels.size
        product = f"{'3 × ' if count > 1 else ''}{k} × ({rows} + {columns}) = {stored:,}"
        return Frame(
            panels={name: shown[name] for name in self.panels},
            readouts={
                "Rank k": str(asked),
                "Error": percent(error) if error else "0%: exact",
                "Energy kept": energy_text(self.energies[k]),
                "Storage": f"{product} of {whole:,} numbers{': no saving' * (stored >= whole)}",
            },
            alt=f"The picture at rank {k} of {len(self.s)}, with {percent(error)} error.",
            values={"k": k, "error": error, "energy": self.energies[k], "stored": stored},
            handles={"spectrum": (k + 0.5, None)} if self.chart else {},
        )


def geometric_ranks(full: int, steps: int) -> list[int]:
    """Exactly `steps` ranks from 1 to `full`: each in turn, until equal ratios outrun that."""
    ranks = [1]
    for remaining in range(min(steps, full) - 1, 0, -1):
        ranks.append(max(ranks[-1] + 1, round(ranks[-1] * (full / ranks[-1]) ** (1 / remaining))))
    return ranks


def strongest(channels: linalg.Array) -> linalg.Array:
    """At each pixel, the channel furthest from zero. A mean would let hues cancel."""
    high, low = channels.max(axis=0), channels.min(axis=0)
    return np.asarray(np.where(high >= -low, high, low))
