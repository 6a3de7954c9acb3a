"""A picture rebuilt from its first k layers."""

from collections.abc import Sequence
from typing import Annotated, Literal

import numpy as np

from lessonkit import limits
from lessonkit.api import (
    Between,
    Chart,
    Figure,
    Frame,
    ImageSize,
    ImageSource,
    OptionError,
    Picture,
    linalg,
    load_image,
    percent,
)
from lessonkit.kinds.picture_shared import SpectrumChart, spectrum_values

PanelName = Literal["reconstruction", "original", "residual", "spectrum"]
RESIDUAL_SCALE = 64  # grey levels; fixed, so that the residual visibly fades as k grows


def figure(
    source: ImageSource = "shapes",
    size: ImageSize = 256,
    steps: Annotated[int | None, Between(2, limits.FRAMES)] = None,
    start: Annotated[int | None, Between(1, limits.IMAGE_SIZE)] = None,
    color: bool = False,
    panels: Sequence[PanelName] = ("reconstruction", "original", "residual", "spectrum"),
) -> Figure:
    picture = load_image(source, size, color)
    rows, columns = picture.shape[:2]
    channels = np.moveaxis(np.atleast_3d(picture), 2, 0)
    factors = linalg.svd(channels)
    # Layer i of a colour picture is layer i of each channel, and their energies add.
    s = np.linalg.norm(factors.s, axis=0)
    errors, energies = linalg.errors(s), linalg.energies(s)
    if start and start > len(s):
        raise OptionError("start", f"this picture has ranks 1 to {len(s)}; choose one of them")
    ranks = geometric_ranks(len(s), steps or len(s))
    truncations = linalg.truncations(factors, ranks)
    original = Picture(picture.astype(np.uint8), "Original")
    chart = SpectrumChart(s) if "spectrum" in panels else None

    def frame(k: int) -> Frame:
        rebuilt = next(truncations)
        shown: dict[str, Picture | Chart] = {
            "reconstruction": Picture(
                np.moveaxis(rebuilt, 0, 2) if color else rebuilt[0], "Rank k"
            ),
            "original": original,
        }
        if "residual" in panels:
            residual = strongest(channels - rebuilt)
            shown["residual"] = Picture(residual, "Residual", signed=RESIDUAL_SCALE)
        if chart:
            chart.keep(k)
            shown["spectrum"] = chart
        stored = len(channels) * k * (rows + columns)
        product = f"{'3 × ' if color else ''}{k} × ({rows} + {columns}) = {stored:,}"
        verdict = "" if stored < picture.size else ": no saving"
        return Frame(
            panels={name: shown[name] for name in panels},
            readouts={
                "Rank k": str(k),
                "Error": percent(errors[k]) if errors[k] else "0%: exact",
                "Energy kept": percent(energies[k]),
                "Storage": f"{product} of {picture.size:,} numbers{verdict}",
            },
            alt=f"The picture at rank {k} of {len(s)}, with {percent(errors[k])} error.",
            values={"k": k, "error": errors[k], "energy": energies[k], "stored": stored},
        )

    return Figure(ranks, frame, start or round(len(s) ** 0.5), spectrum_values(s, rows, columns))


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
