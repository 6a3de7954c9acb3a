"""Fit factors to the known ratings, and judge them on the hidden ones."""

from typing import Any

import numpy as np
from _shared import bare_plane, mark_best

from lessonkit.api import DROPPED, INK, KEPT, MUTED, Array, Chart, Figure, Frame, linalg

PEOPLE, FILMS, TRUE_RANK, SEEN, NOISE, RIDGE = 60, 40, 2, 0.4, 0.3, 0.1
CORNER = 16, 10  # the people and films that are drawn


def best_rows(ratings: Array, known: Array, other: Array) -> Array:
    """With one factor held fixed, each row of the other is a small ridge regression."""
    gram = (known[:, None] * other.T) @ other + RIDGE * np.eye(other.shape[1])
    return np.asarray(np.linalg.solve(gram, ((known * ratings) @ other)[..., None])[..., 0])


def fit(ratings: Array, known: Array, k: int) -> Array:
    """Alternating least squares, around the mean of the known ratings."""
    mean = np.average(ratings, weights=known)
    films = linalg.svd(known * (ratings - mean)).vt[:k].T
    for _ in range(40):
        people = best_rows(ratings - mean, known, films)
        films = best_rows((ratings - mean).T, known.T, people)
    return np.asarray(mean + people @ films.T)


def draw_ratings(chart: Chart, ratings: Array, where: Array, color: str, **style: Any) -> None:
    """A corner of the table, as dots that grow from one star to five."""
    corner = np.s_[: CORNER[0], : CORNER[1]]
    stars = ratings[corner].round().clip(1, 5) * where[corner]
    for count in range(1, 6):
        people, films = np.nonzero(stars == count)
        chart.dots(people, films, color, ms=3 * count, alpha=1, **style)


def figure() -> Figure:
    random = np.random.default_rng(1)
    tastes = 0.65 * random.normal(size=(PEOPLE, TRUE_RANK)) @ random.normal(size=(TRUE_RANK, FILMS))
    ratings = 3 + tastes + NOISE * random.normal(size=tastes.shape)
    known = (random.random(tastes.shape) < SEEN).astype(float)
    mean = np.average(ratings, weights=known)

    def rmse(guess: Array, where: Array) -> float:
        return float(np.sqrt(np.average((guess - ratings) ** 2, weights=where)))

    def filled_svd(filling: float, scale: float = 1) -> float:
        factors = linalg.svd(known * (ratings - filling))
        return rmse(filling + scale * linalg.truncate(factors, TRUE_RANK), 1 - known)

    ranks = range(1, 7)
    guesses = [fit(ratings, known, k) for k in ranks]
    training, hidden = ([rmse(guess, where) for guess in guesses] for where in (known, 1 - known))
    best = int(np.argmin(hidden)) + 1
    chart = Chart("Typical miss, in stars", "rank k", ranks=True, height=220)
    chart.line(ranks, hidden, INK)
    chart.line(ranks, training, MUTED, lw=1.5, ls="--")
    chart.label(ranks[-1], hidden[-1], "hidden ratings", INK, (0, -30), ha="right")
    chart.label(ranks[-1], training[-1], "known ratings", MUTED, (0, 22), ha="right")
    chart.axes.set(xlim=(0.6, ranks[-1] + 0.3), ylim=(0, 1.1 * max(hidden)))
    mark_best(chart, best, min(hidden), aside=8)
    grid = bare_plane("A corner of the table", (CORNER[0] / 2, CORNER[1] / 2 + 1), (7.5, 4), 220)
    grid.label(0, -1.3, "● known", INK)
    grid.label(CORNER[0] - 1, -1.3, "○ missing, and guessed", KEPT, ha="right")
    draw_ratings(grid, ratings, known, INK)

    def frame(k: int) -> Frame:
        draw_ratings(grid, guesses[k - 1], 1 - known, KEPT, mfc="none", mew=1.2)
        chart.dots([k, k], [hidden[k - 1], training[k - 1]], DROPPED)
        return Frame(
            panels={"ratings": grid, "errors": chart},
            readouts={
                "Rank k": str(k),
                "Miss on known ratings": f"{training[k - 1]:.2f}",
                "On hidden ratings": f"{hidden[k - 1]:.2f}",
            },
            alt=f"At rank {k}, predictions miss the hidden ratings by {hidden[k - 1]:.2f}.",
            values={"k": k, "training": training[k - 1], "held_out": hidden[k - 1]},
        )

    values = {"people": PEOPLE, "films": FILMS, "seen": known.mean(), "true_rank": TRUE_RANK}
    values |= {"best_k": best, "best_error": min(hidden), "noise": NOISE}
    values |= {"mean_only": rmse(np.full(ratings.shape, mean), 1 - known)}
    values |= {"zero_filled": filled_svd(0), "mean_filled": filled_svd(float(mean))}
    values["scaled_up"] = filled_svd(float(mean), 1 / known.mean())
    return Figure(ranks, frame, start=1, values=values)
