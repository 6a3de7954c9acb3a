"""Two ways to choose k for a table: against its shuffled columns, and on held-back samples."""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from _digits import FITTED, SIDE, axes_of, read_digits

from lessonkit.api import (
    DROPPED,
    INK,
    KEPT,
    MUTED,
    Array,
    Chart,
    Control,
    Figure,
    Frame,
    linalg,
    read_table,
)

MEASUREMENTS = ["bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g"]
SHOWN = 100  # axes, at most
WIDTH, HEIGHT = 280, 215  # of both charts, so that they line up


class Samples(NamedTuple):
    rows: Array
    labels: Any


def shuffled_variances(centred: Array, times: int) -> Array:
    """For each axis, the 95th percentile of its variance over so many shuffles."""
    random, varying = np.random.default_rng(0), centred[:, centred.any(axis=0)]
    tables = (random.permuted(varying, axis=0) for _ in range(times))
    variances = [np.linalg.eigvalsh(table.T @ table / len(table))[::-1] for table in tables]
    return np.asarray(np.percentile(variances, 95, axis=0))


def accuracy(known: Samples, new: Samples) -> float:
    """How often the nearest known sample has the new one's label."""
    # a · b − |b|² / 2 is largest where |a − b| is least, and one product of matrices gives it.
    a = np.column_stack([new.rows, np.ones(len(new.rows))]).astype(np.float32)
    b = np.vstack([known.rows.T, -np.sum(known.rows**2, axis=1) / 2]).astype(np.float32)
    nearest = np.concatenate([(part @ b).argmax(axis=1) for part in np.array_split(a, 4)])
    return float(np.mean(known.labels[nearest] == new.labels))


def accuracies(known: Samples, new: Samples, axes: Array, ranks: list[int]) -> list[float]:
    """With each sample reduced to its first k scores."""
    known_scores, new_scores = known.rows @ axes.T, new.rows @ axes.T
    return [
        accuracy(Samples(known_scores[:, :k], known.labels), Samples(new_scores[:, :k], new.labels))
        for k in ranks
    ]


def shuffle_chart(real: Array, shuffled: Array, kept: int) -> Chart:
    real, shuffled = real[:SHOWN], shuffled[:SHOWN]
    index, few = np.arange(1, len(real) + 1), len(real) < 10
    title = "Against shuffled columns"
    chart = Chart(title, "axis i", "variance", log=not few, ranks=True, width=WIDTH, height=HEIGHT)
    chart.line(index, shuffled, MUTED, lw=1.5, ls="--")
    chart.dots(index[kept:], real[kept:], DROPPED, ms=6 if few else 3, alpha=1)
    chart.dots(index[:kept], real[:kept], KEPT, ms=10 if few else 5, alpha=1)
    chart.label(index[-1], shuffled[-1], "shuffled", MUTED, (0, 20), ha="right")
    chart.label(1, real[0], "the real table", INK, (10, 0))
    chart.axes.set_ylim(0 if few else None, 1.15 * real[0])
    return chart


def accuracy_chart(ranks: list[int], scores: list[float], ticks: list[int]) -> Chart:
    title = "Accuracy on held-back samples"
    chart = Chart(title, "axes k (log scale)", percent=True, width=WIDTH, height=HEIGHT)
    chart.line(ranks, scores, INK, lw=1.5, marker="o", ms=5)
    best = int(np.argmax(scores))
    chart.dots(ranks[best], scores[best], KEPT, ms=10)
    text = f"{scores[best]:.1%} at k = {ranks[best]}"
    chart.label(ranks[best], scores[best], text, KEPT, (20, 14), ha="right")
    span = 1 - min(scores)
    chart.axes.set(xscale="log", ylim=(min(scores) - 0.3 * span, 1 + 0.14 * span))
    chart.axes.set_xticks(ticks, list(map(str, ticks)))
    return chart


def judged(
    real: Array,
    shuffled: Array,
    ranks: list[int],
    scores: list[float],
    ticks: list[int],
    held_back: int,
) -> Frame:
    kept, best = int(np.argmax(real <= shuffled)), ranks[int(np.argmax(scores))]
    k90 = linalg.rank_for(np.sqrt(real), 0.9)
    values = {"kept": kept, "best": best, "k90": k90, "held_back": held_back}
    return Frame(
        panels={
            "shuffle": shuffle_chart(real, shuffled, kept),
            "accuracy": accuracy_chart(ranks, scores, ticks),
        },
        readouts={"90% rule": f"k = {k90}", "Shuffling": f"k = {kept}", "The task": f"k = {best}"},
        alt=f"{kept} axes beat their shuffled twins, and accuracy is highest with {best}.",
        values=values | {"accuracy": dict(zip(ranks, scores, strict=True))},
    )


def judge_digits(source: Path) -> Frame:
    samples = read_digits(source) / np.float32(255)  # twice as quick, and precise enough
    samples -= samples[:, :FITTED].mean(axis=(0, 1))
    known, new = (
        Samples(part.reshape(-1, SIDE**2), np.repeat(np.arange(10), part.shape[1]))
        for part in np.split(samples, [FITTED], axis=1)
    )
    variances, axes = axes_of(known.rows)
    ranks = [1, 2, 3, 5, 10, 20, 30, 50, 100, SIDE**2]
    scores = [*accuracies(known, new, axes[:SHOWN], ranks[:-1]), accuracy(known, new)]
    # One shuffle: a hundred would take seconds, and so large a table's floor hardly varies.
    floor = shuffled_variances(known.rows, 1)
    return judged(variances, floor, ranks, scores, [1, 3, 10, 30, 100, 784], len(new.rows))


def judge_penguins(source: Path) -> Frame:
    table = read_table(source, MEASUREMENTS, "species")
    whole, species = linalg.standardize(table.values), np.array(table.groups)
    # A random half is held back, and has no say in the means, the scales or the axes.
    halves = np.array_split(np.random.default_rng(0).permutation(len(species)), 2)
    fitted = table.values[halves[0]]
    rows = (table.values - fitted.mean(axis=0)) / fitted.std(axis=0)
    known, new = (Samples(rows[half], species[half]) for half in halves)
    ranks = [1, 2, 3, 4]
    scores = accuracies(known, new, linalg.pca(known.rows).components, ranks)
    floor = shuffled_variances(whole, 100)
    return judged(linalg.pca(whole).variances, floor, ranks, scores, ranks, len(new.rows))


def figure(digits: Path, penguins: Path) -> Figure:
    frames = {"digits": judge_digits(digits), "penguins": judge_penguins(penguins)}
    return Figure({"table": Control(list(frames), "Table")}, lambda table: frames[table])
