"""Rows that sum up the others. Read as data, one of them could be the first component.

Most of such a row's numbers are, to their last digit, one statistic of the other rows. What counts
is how often a real row would agree so well: among ratings often, among measurements almost never.
"""

from itertools import combinations

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

STATISTICS = ("sum", "mean", "spread", "spread", "variance", "median", "minimum", "maximum")
IS_SUM = np.array([[name == "sum"] for name in STATISTICS])
STEPS = np.r_[10, 5, 0.1 ** np.arange(10)]
BLOCK = 8  # the most summaries that stand together at the top or the bottom
# How many real rows would agree by chance. Related columns meet at their means more than at sums.
DOUBTFUL, CERTAIN = 0.004, np.where(IS_SUM.T, 1e-4, 1e-8)


@np.errstate(all="ignore")
def find_summaries(values: Floats, claims: dict[int, str]) -> dict[int, tuple[str, bool]]:
    """Each one's statistic, and whether it is certain. `claims` has those that labels name."""
    n = len(values)
    if not (sizes := range(1, min(BLOCK + 1, n - 1))):
        return {}
    sample = values[np.arange(min(n, 500)) * 1_000_003 % n]  # a prime, to follow no pattern
    # Each trial sets some rows aside, to compare them with the rest.
    blocks = [(*range(start, start + size),) for size in sizes for start in (n - size, 0)]
    likely = sorted({*_nearest_to_statistics(values, sample), *list(claims)[-3:]})
    trials = blocks + [rows for size in sizes[:3] for rows in combinations(likely, size)]
    suspects = sorted({row for trial in trials for row in trial})
    aside = np.array([[row in trial for row in suspects] for trial in trials])
    t, s = np.nonzero(aside)
    rows, cells = np.array(suspects)[s], values[suspects][s, None]
    # These are indexed by a row that is set aside, a statistic and a column.
    expected = _statistics(values, suspects, aside)[t]
    rounding = np.fmin(_step(values[suspects]), 1)[s, None] / 2
    off = (abs(cells - expected) - rounding) / (abs(expected) + 1e-300)
    near = off < np.where(IS_SUM, 0.1, 1e-9)  # a total may be out of date
    chances, step = (each[s] for each in _chances(values, suspects, sample))
    chances = np.fmin(1, chances * np.fmax(1, 2 * abs(cells - expected) / step))
    chance = np.where(near, chances, np.where(np.isnan(cells), 1, 50)).prod(axis=-1)
    twins = np.all(sample == values[suspects, None], axis=-1).sum(axis=1) - 1
    chance = np.fmax(chance, twins[s, None] * DOUBTFUL / 2)  # real rows have twins too
    chance[n - aside.sum(axis=1)[t] < 3] = 1  # the sum of two rows may be a lesson on rank
    chance[(near & (chances < 1)).sum(axis=-1) < 2] = 1
    chance[rows < n - BLOCK, -2:] = 1  # a sorted table starts with its minimum or maximum
    exact = ~(near & (off > 0.01)).any(axis=-1)
    claimed = np.array([claims.get(row, "") for row in suspects])[s, None] == STATISTICS
    chance[claimed & exact] = 0
    hits, filled = near.sum(axis=-1), np.isfinite(cells).sum(axis=-1)
    certain = exact & (chance * n < CERTAIN) & ((hits == filled) | IS_SUM.T | claimed)
    certain[:, -3:] = False  # these are made of real rows' numbers
    among = np.where(np.isin(rows, (0, n - 1)), 1, n)[:, None]

    found: dict[int, dict[int, tuple[str, bool]]] = {}  # by trial, the most telling first
    agreeing = np.argwhere((2 * hits > filled) & (chance * among < DOUBTFUL))
    for i, k in sorted(agreeing.tolist(), key=lambda at: chance[*at]):
        found.setdefault(t[i], {}).setdefault(int(rows[i]), (STATISTICS[k], bool(certain[i, k])))
    if full := [some for trial, some in found.items() if len(some) == len(trials[trial])]:
        return max(full, key=len)
    # The rows beside a summary may be statistics that are not known here.
    sure = agreeing[chance[*agreeing.T] * n < DOUBTFUL / 100]
    partial = {int(rows[i]): (STATISTICS[k], False) for i, k in sure}
    return partial or dict.fromkeys(_subtotals(values, sample), ("sum", False))


def _subtotals(values: Floats, sample: Floats) -> list[int]:
    sums = [~(abs(2 * x - np.nancumsum(x)) > 1e-9 * abs(x)) for x in values.T]
    rows = [row for row in np.flatnonzero(np.all(sums, axis=0))[:BLOCK].tolist() if row > 2]
    return [row for row in rows if _chances(values, [row], sample)[0][0, 0].prod() < DOUBTFUL / 10]


def _chances(values: Floats, rows: list[int], sample: Floats) -> tuple[Floats, Floats]:
    """How likely a real cell is to hit a number, by row, statistic and column; and to what step."""
    cells, (median, spread), n = values[rows], _middle(sample), len(sample)
    own, steps = _step(cells), _step(sample)
    usual = np.sort(steps, axis=0)[n // 4]  # 1 for whole marks, 5 if they end in 0 or 5
    step, rarity = np.fmin(own, usual), np.where(own < usual, (steps < usual).mean(axis=0), 1)
    chances = step / np.fmax(spread, abs(cells - median)) * np.fmax(rarity, 1 / n)
    chances = np.fmax(chances, ((sample == cells[:, None]).sum(axis=1) - 2) / n)
    chances[(chances > 0.15) | (cells == 0) | np.isnan(cells)] = 1  # coarse columns agree together
    rises = np.diff(values[np.clip(np.add.outer(rows, range(-5, 6)), 0, len(values) - 1)], axis=1)
    in_order = (rises >= 0).all(axis=1) | (rises <= 0).all(axis=1)  # so its middle is the median
    return np.where(in_order[:, None] & ~IS_SUM, 1, chances[:, None]), step[:, None]


def _step(cells: Floats) -> Floats:
    """The largest of the STEPS that divides each number: 0.01 for 3.25."""
    divides = [~(abs(cells / step - np.round(cells / step)) > 1e-5) for step in STEPS[:-1]]
    return np.asarray(STEPS[np.argmax([*divides, np.ones_like(divides[0])], axis=0)])


def _middle(sample: Floats) -> tuple[Floats, Floats]:
    """Each column's median, and twice the range of its middle half."""
    places = np.outer([0.25, 0.5, 0.75], np.isfinite(sample).sum(axis=0)).astype(int)
    low, median, high = np.take_along_axis(np.sort(sample, axis=0), places, axis=0)
    return median, 2 * (high - low)


def _nearest_to_statistics(values: Floats, sample: Floats) -> list[int]:
    """The two farthest rows, and those nearest to the middle or the spread of the rest."""
    median, spread = _middle(sample)
    scale = np.where(spread > 0, spread, abs(median) + 1)

    def distances(target: Floats) -> Floats:
        parts = (abs(x - to) / by for x, to, by in zip(values.T, target, scale, strict=True))
        return np.asarray(sum(np.where(np.isnan(part), 0.5, part) for part in parts))

    rows: list[int] = np.argpartition(distances(median), [-1, -2, 0, 1])[[-1, -2, 0, 1]].tolist()
    targets = _statistics(values, rows[:2], np.tri(3, 2, -1, dtype=bool))[:, 1:3]
    return rows + [int(distances(target).argmin()) for target in np.concatenate(targets)]


def _statistics(values: Floats, suspects: list[int], aside: NDArray[np.bool_]) -> Floats:
    """STATISTICS for each way of setting suspects aside. The other rows are read only once."""
    result = []
    for column in values.T:
        rest = np.delete(column, suspects)
        rest, kept = np.sort(rest[~np.isnan(rest)]), np.where(aside, np.nan, column[suspects])
        count = len(rest) + np.isfinite(kept).sum(axis=1)
        total = rest.sum() + np.nansum(kept, axis=1)
        mean, centre = total / count, rest.sum() / max(1, len(rest))
        squares = ((rest - centre) ** 2).sum() + len(rest) * (centre - mean) ** 2
        squares += np.nansum((kept - mean[:, None]) ** 2, axis=1)
        if (cut := len(rest) // 2 - len(suspects)) > 1:  # only the ends and the middle still matter
            rest = np.r_[rest[0], rest[cut:-cut], rest[-1]]
        ordered = np.sort(np.hstack([kept, np.tile(rest, (len(kept), 1))]))
        last = (~np.isnan(ordered)).sum(axis=1) - 1
        low, *middle, high = ordered[range(len(kept)), [0 * last, last // 2, (last + 1) // 2, last]]
        spreads = np.sqrt(squares / (count - 1)), np.sqrt(squares / count), squares / (count - 1)
        result.append([total, mean, *spreads, sum(middle) / 2, low, high])
    return np.transpose(result)
