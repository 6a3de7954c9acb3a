"""Fit factors to the known ratings, and judge them on the hidden ones."""

import numpy as np
from _shared import mark_best

from lessonkit.api import DROPPED, INK, Array, Chart, Figure, Frame, Picture, linalg

PEOPLE, FILMS, TRUE_RANK, SEEN, NOISE, RIDGE = 60, 40, 2, 0.4, 0.3, 0.1


def best_rows(ratings: Array, known: Array, other: Array) -> Array:
    """With one factor held fixed, each row of the other is a small ridge regression."""
    gram = np.einsum("ij,jk,jl->ikl", known, other, other) + RIDGE * np.eye(other.shape[1])
    return np.asarray(np.linalg.solve(gram, ((known * ratings) @ other)[..., None])[..., 0])


def fit(ratings: Array, known: Array, k: int) -> Array:
    """Alternating least squares, around the mean of the known ratings."""
    mean = np.average(ratings, weights=known)
    films = linalg.svd(known * (ratings - mean)).vt[:k].T
    for _ in range(40):
        people = best_rows(ratings - mean, known, films)
        films = best_rows((ratings - mean).T, known.T, people)
    return np.asarray(mean + people @ films.T)


def figure() -> Figure:
    random = np.random.default_rng(1)
    tastes = 0.65 * random.normal(size=(PEOPLE, TRUE_RANK)) @ random.normal(size=(TRUE_RANK, FILMS))
    ratings = 3 + tastes + NOISE * random.normal(size=tastes.shape)
    known = (random.random(tastes.shape) < SEEN).astype(float)
    mean = np.average(ratings, weights=known)

    def rmse(guess: Array, where: Array) -> float:
        return float(np.sqrt(np.average((guess - ratings) ** 2, weights=where)))

    def filled_svd(filling: float) -> float:
        factors = linalg.svd(known * (ratings - filling))
        return rmse(filling + linalg.truncate(factors, TRUE_RANK), 1 - known)

    def heat_map(deviations: Array, title: str) -> Picture:
        return Picture(deviations.T, title, signed=2, ends=("dislikes", "likes"))

    ranks = range(1, 9)
    guesses = [fit(ratings, known, k) for k in ranks]
    training, hidden = ([rmse(guess, where) for guess in guesses] for where in (known, 1 - known))
    best = int(np.argmin(hidden)) + 1
    chart = Chart("Error at rank k", "rank k", "root mean square error", ranks=True)
    chart.line(ranks, hidden, DROPPED, label="hidden ratings")
    chart.line(ranks, training, INK, lw=1.2, ls="--", label="known")
    chart.axes.set_ylim(bottom=0)
    chart.legend()
    mark_best(chart, best, min(hidden))

    def frame(k: int) -> Frame:
        chart.dots(k, hidden[k - 1], DROPPED)
        chart.dots(k, training[k - 1], INK, ms=6)
        return Frame(
            panels={
                "known": heat_map(known * (ratings - mean), "Known ratings"),
                "predicted": heat_map(guesses[k - 1] - mean, "Predicted at rank k"),
                "errors": chart,
            },
            readouts={
                "Rank k": str(k),
                "Error on known ratings": f"{training[k - 1]:.2f}",
                "Error on hidden ratings": f"{hidden[k - 1]:.2f}",
            },
            alt=f"At rank {k}, predictions miss the hidden ratings by {hidden[k - 1]:.2f}.",
            values={"k": k, "training": training[k - 1], "held_out": hidden[k - 1]},
        )

    values = {"people": PEOPLE, "films": FILMS, "seen": known.mean(), "true_rank": TRUE_RANK}
    values |= {"best_k": best, "best_error": min(hidden), "noise": NOISE}
    values |= {"mean_only": rmse(np.full(ratings.shape, mean), 1 - known)}
    values |= {"zero_filled": filled_svd(0), "mean_filled": filled_svd(float(mean))}
    return Figure(ranks, frame, start=1, values=values)
