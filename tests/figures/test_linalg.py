"""The pure functions, each checked by another route than its own."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lessonkit.api import linalg, make_cloud, percent
from lessonkit.kinds.image_rank import geometric_ranks


@st.composite
def matrices(draw, least=1):
    rows, columns = draw(st.integers(least, 12)), draw(st.integers(least, 12))
    random = np.random.default_rng(draw(st.integers(0, 10**6)))
    return random.normal(size=(rows, columns)) * 10.0 ** draw(st.integers(-8, 8))


@given(matrices())
def test_the_measured_error_is_the_tail_of_the_spectrum(matrix):
    factors = linalg.svd(matrix)
    ranks = range(len(factors.s) + 1)
    measured = [np.linalg.norm(matrix - part) for part in linalg.truncations(factors, ranks)]
    assert measured / np.linalg.norm(matrix) == pytest.approx(linalg.errors(factors.s), abs=1e-12)


@given(matrices(), st.integers(1, 12))
def test_a_truncation_projects_onto_the_leading_eigenvectors(matrix, k):
    leading = np.linalg.eigh(matrix.T @ matrix).eigenvectors[:, ::-1][:, :k]
    difference = linalg.truncate(linalg.svd(matrix), k) - matrix @ leading @ leading.T
    assert np.abs(difference).max() < 1e-7 * np.abs(matrix).max()


@given(matrices(least=3), st.integers(1, 2), st.sampled_from([1e-3, 0.1, 10]))
def test_no_rival_of_the_same_rank_wins(matrix, k, distance):
    factors, random = linalg.svd(matrix), np.random.default_rng(k)
    best = linalg.relative_error(linalg.truncate(factors, k), matrix)
    for _ in range(10):
        # The best fit within a column space near the winner's: no straw man.
        basis = factors.u[:, :k] + distance * random.normal(size=(len(matrix), k))
        assert linalg.relative_error(basis @ np.linalg.pinv(basis) @ matrix, matrix) > best


@given(matrices(least=4), st.integers(0, 3))
def test_the_rank_is_counted_through_rounding_error(matrix, rank):
    product = matrix[:, :rank] @ matrix[:rank]
    assert np.count_nonzero(linalg.svd(product).s) == rank


@given(matrices(), st.sampled_from([0.5, 0.9, 0.99]))
def test_rank_for_is_the_first_rank_that_holds_the_share(matrix, share):
    factors = linalg.svd(matrix)
    k = linalg.rank_for(factors.s, share)
    held = [np.sum(linalg.truncate(factors, i) ** 2) / np.sum(matrix**2) for i in (k - 1, k)]
    assert held[0] < share <= held[1]


def test_a_share_that_is_met_exactly_counts():
    assert linalg.rank_for(np.ones(10), 0.9) == 9


@given(matrices(least=2))
def test_principal_axes_are_the_eigenvectors_of_the_covariance(table):
    axes, covariance = linalg.pca(linalg.centre(table)), np.cov(table.T, bias=True)
    scale = np.trace(covariance)
    expected = np.linalg.eigvalsh(covariance)[::-1][: len(axes.variances)]
    assert axes.variances / scale == pytest.approx(expected / scale, abs=1e-10)
    assert axes.shares == pytest.approx(expected / scale, abs=1e-10)
    for variance, axis in zip(axes.variances, axes.components, strict=True):
        assert covariance @ axis / scale == pytest.approx(variance * axis / scale, abs=1e-10)
        assert axis.max() >= np.abs(axis).max() - 1e-9
        assert axis @ axis == pytest.approx(1)


@given(matrices(least=2))
def test_standardising_gives_the_correlation_matrix(table):
    standard = linalg.standardize(table)
    assert standard.T @ standard / len(table) == pytest.approx(np.corrcoef(table.T), abs=1e-9)


def test_among_entries_that_tie_the_first_is_positive():
    assert linalg.orient(np.array([[-0.7, 0.7 + 1e-15]]))[0, 0] == 0.7


def test_the_cloud_has_exactly_its_stated_spread():
    variances, vectors = np.linalg.eigh(np.cov(make_cloud().T, bias=True))
    assert np.sqrt(variances) == pytest.approx([0.6, 2])
    assert vectors[1, 1] / vectors[0, 1] == pytest.approx(np.tan(np.pi / 6))


@given(st.integers(1, 1024), st.integers(2, 2000))
def test_steps_gives_that_many_rising_ranks_from_one_to_full(full, steps):
    ranks = geometric_ranks(full, steps)
    assert (ranks[0], ranks[-1], len(ranks)) == (1, full, min(steps, full))
    assert ranks == sorted(set(ranks))


def test_steps_are_geometric():
    assert geometric_ranks(256, 9) == [1, 2, 4, 8, 16, 32, 64, 128, 256]


@pytest.mark.parametrize(
    ("share", "text"),
    [(0, "0%"), (1, "100%"), (0.3162, "31.6%"), (0.99989, "99.99%"), (1e-9, "< 0.001%")],
)
def test_a_part_is_never_rounded_to_none_or_all(share, text):
    assert percent(share) == text
