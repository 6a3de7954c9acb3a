"""Word vectors from a language model, placed by their first two scores."""

from pathlib import Path

import numpy as np
from _shared import bare_plane

from lessonkit.api import FIRST, GROUPS, INK, MUTED, Array, Control, Figure, Frame, linalg, percent

# How far a name stands from its point, in pixels, where the usual place is taken.
SHIFTS = {"spain": (-22, 3), "japan": (-22, 5), "china": (0, -12), "germany": (-32, -3)}
SHIFTS |= {"italy": (12, 11), "france": (-16, 11), "paris": (-8, -11), "madrid": (30, 0)}
SHIFTS |= {"1916": (24, 2)}
SHIFTS |= {"moscow": (-34, -5), "beijing": (28, -2), "tokyo": (24, 2), "berlin": (24, 2)}


def first_scores(vectors: Array) -> tuple[Array, float]:
    """Two for each word, and their share of the variance. The last word lies to the right."""
    u, s, _ = linalg.svd(linalg.centre(vectors))
    scores = linalg.orient((u[:, :2] * s[:2]).T).T
    return scores * [np.sign(scores[-1, 0]), 1], float(linalg.shares(s)[:2].sum())


def figure(source: Path) -> Figure:
    with np.load(source) as saved:
        names, vectors = saved["words"], saved["vectors"].astype(float)
    is_year = np.char.isdigit(names)
    chart = bare_plane("", (0.8, 0.62), (0.04, 0.04), height=260)
    chart.arrow((0.75, -0.53), FIRST, (0.5, -0.53))
    chart.label(0.48, -0.53, "first score", FIRST, ha="right")

    def draw_years(years: list[str], scores: Array) -> None:
        chart.line(scores[:, 0], scores[:, 1], MUTED, lw=1, marker="o", ms=5)
        chart.points(scores[::4], INK, ms=7)
        for year, (x, y) in zip(years[::4], scores[::4], strict=True):
            outward = np.array([x - 0.08, y * 0.8]) / np.hypot(x - 0.08, y * 0.8)
            chart.label(
                x, y, year, INK, SHIFTS.get(year, (31 * outward[0], 20 * outward[1])), ha="center"
            )

    def draw_places(places: list[str], scores: Array) -> None:
        countries, capitals = np.split(scores, 2)
        chart.segments(countries, capitals, MUTED, lw=0.7, alpha=0.6)
        chart.points(countries, INK, ms=6)
        chart.points(capitals, GROUPS[1], marker="^", ms=7)
        for index, (name, (x, y)) in enumerate(zip(places, scores, strict=True)):
            color = INK if index < len(countries) else GROUPS[1]
            chart.label(x, y, name.title(), color, SHIFTS.get(name, (0, 11)), ha="center")

    def frame(words: str) -> Frame:
        chosen = is_year == (words == "years")
        scores, share = first_scores(vectors[chosen])
        if words == "years":
            scores[:, 1] *= -np.sign(scores[0, 1])  # an arch, and not a bowl
            draw_years(names[chosen].tolist(), scores)
        else:
            draw_places(names[chosen].tolist(), scores)
        return Frame(
            panels={"words": chart},
            readouts={"Variance on these two axes": percent(share)},
            alt="Years lie along an arch, nearly in order."
            if words == "years"
            else "Each capital lies to the right of its country.",
            values={"share": share},
        )

    return Figure(
        Control(["years", "capitals"], "Words"), frame, values={"dimensions": vectors.shape[1]}
    )
