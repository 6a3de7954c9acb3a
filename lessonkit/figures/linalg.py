"""The lesson's linear algebra, as pure functions. `s` is always a falling list of σ."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
EPSILON = np.finfo(float).eps


class SVD(NamedTuple):
    """A = u · diag(s) · vt. A stack of matrices, such as colour channels, gives stacked factors."""

    u: Array
    s: Array
    vt: Array


def svd(matrix: Array) -> SVD:
    """The thin SVD. A σ that is only rounding error is exactly 0, so the rank can be counted."""
    u, s, vt = np.linalg.svd(matrix, full_matrices=False)
    return SVD(u, np.where(s > s[..., :1] * max(matrix.shape[-2:]) * EPSILON, s, 0.0), vt)


def layers(factors: SVD, start: int, stop: int) -> Array:
    """The sum of σᵢ uᵢ vᵢᵀ over start < i ≤ stop."""
    u, s, vt = factors
    total: Array = (u[..., start:stop] * s[..., None, start:stop]) @ vt[..., start:stop, :]
    return total


def truncate(factors: SVD, k: int) -> Array:
    """A_k, the sum of the first k layers."""
    return layers(factors, 0, k)


def truncations(factors: SVD, ranks: Iterable[int]) -> Iterator[Array]:
    """A_k for rising k. Each adds only its new layers to the one before."""
    total, done = truncate(factors, 0), 0
    for k in ranks:
        total, done = total + layers(factors, done, k), k
        yield total


def shares(s: Array) -> Array:
    """Each layer's part of the energy Σσ²."""
    energy = (s / s[0]) ** 2 if s[0] else s
    return np.asarray(energy / (energy.sum() or 1))


def errors(s: Array) -> Array:
    """Entry k is ‖A − A_k‖ / ‖A‖, by Eckart–Young. Summing from the tail keeps small ones exact."""
    tails: Array = np.append(np.cumsum(shares(s)[::-1])[::-1], 0)
    return tails**0.5


def energies(s: Array) -> Array:
    """Entry k is the share of the energy that A_k keeps."""
    return 1 - errors(s) ** 2


def rank_for(s: Array, share: float) -> int:
    """The smallest k that keeps this share of the energy."""
    return int(np.argmax(energies(s) >= share - 1e-12))


def relative_error(estimate: Array, truth: Array) -> float:
    return float(np.linalg.norm(estimate - truth) / (np.linalg.norm(truth) or 1))


def break_even(rows: int, columns: int) -> float:
    """The factors of A_k hold fewer numbers than A while k is below this."""
    return rows * columns / (rows + columns)


def orient(vectors: Array) -> Array:
    """Flip each row so that its largest entry is positive; of entries that tie, the first."""
    size = np.abs(vectors)
    leading = np.argmax(size >= size.max(axis=1, keepdims=True) - 1e-9, axis=1)
    signs: Array = np.sign(vectors[np.arange(len(vectors)), leading])
    return vectors * signs[:, None] + 0.0  # adding zero turns −0 into 0


def centre(table: Array) -> Array:
    shifted: Array = table - table[0]  # exact for a constant column, whose mean would round
    shifted -= shifted.mean(axis=0)
    return shifted


def standardize(table: Array) -> Array:
    """Each column gets mean 0 and variance 1, dividing by n."""
    centred = centre(table)
    centred /= np.abs(centred).max(axis=0)  # so that squaring cannot overflow
    centred /= centred.std(axis=0)
    return centred


class PCA(NamedTuple):
    variances: Array
    shares: Array
    components: Array  # one unit vector in each row


def pca(centred: Array) -> PCA:
    """The principal axes of a table with one centred sample in each row. Variances divide by n."""
    # X = QR has the σ and V of its small R, and U is never needed.
    _, s, vt = svd(np.asarray(np.linalg.qr(centred, mode="r")))
    return PCA(s**2 / len(centred), shares(s), orient(vt))


def direction(degrees: float) -> Array:
    return np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])


def angle_of(axis: Array) -> float:
    """In degrees from 0 up to 180, since an axis has no sign."""
    return float(np.degrees(np.arctan2(axis[1], axis[0])) % 180)
