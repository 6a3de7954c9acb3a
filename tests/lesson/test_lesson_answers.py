"""The numbers that the lesson types out: its listing's output, and its exercises' answers."""

import re

import matplotlib.pyplot as plt
import numpy as np
import pytest
from published import DATA, distance, principal, projected

CHAPTER = (DATA.parent / "index.md").read_text(encoding="utf-8")


def solution_with(words):
    (found,) = (
        s for s in re.findall(r"(?s)/// [^\n]*[Ss]olution\n(.*?)///", CHAPTER) if words in s
    )
    return " ".join(found.split())


def tex(matrix):
    return r" \\ ".join(" & ".join(f"{entry:.3g}" for entry in row) for row in matrix)


(LISTING,) = re.findall(r"(?s)```python\n(.*?)```", CHAPTER)


def run(listing, monkeypatch):
    """Its variables, and the points that it plots."""
    plotted = []
    monkeypatch.setattr(plt, "scatter", lambda x, y: plotted.extend([x, y]))
    monkeypatch.setattr(plt, "show", lambda: None)
    exec(listing, names := {})
    return names, np.transpose(plotted)


def run_on(rows, folder, monkeypatch):
    """With only the first lines changed."""
    lines = ["name,a,b,c", *(",".join(map(str, ['"Lee, J"', *row])) for row in rows)]
    (folder / "own.csv").write_text("\n".join(lines), encoding="utf-8")
    monkeypatch.chdir(folder)
    listing = re.sub(r"names = \[[^]]*\]", 'names = ["a", "b", "c"]', LISTING)
    return run(listing.replace("penguins.csv", "own.csv"), monkeypatch)[0]


def test_the_listing_prints_what_its_comments_say_and_plots_the_scores(monkeypatch, capsys):
    monkeypatch.chdir(DATA)
    names, plotted = run(LISTING, monkeypatch)
    promised = re.findall(r"(?m)^print.*  # (.*)", LISTING)
    printed = [line.partition(": ")[2] for line in capsys.readouterr().out.splitlines()]
    assert len(promised) == 3 and printed[:3] == promised
    assert np.allclose(names["Z"] @ names["axes"], projected(names["X"], 3))
    assert np.allclose(abs(plotted), abs(names["X"] @ principal(names["X"])[1][:2].T))


def test_the_listing_takes_another_table_with_gaps_and_small_numbers(tmp_path, monkeypatch, capsys):
    rows = [(0.001, 0.004, 0.002), (1, "", 3), (0.003, 0.001, 0.007), (0.008, 0.005, 0.003)]
    run_on(rows, tmp_path, monkeypatch)
    printed = capsys.readouterr().out.splitlines()
    assert printed[0] == "rows used: 3" and printed[-1] == "c: 0.002, rebuilt 0.002"


def test_the_listing_refuses_a_column_of_text(tmp_path, monkeypatch):
    with pytest.raises(ValueError, match="tall"):
        run_on([(1, "tall", 3), (2, "short", 5)], tmp_path, monkeypatch)


def test_the_listing_refuses_a_constant_column(tmp_path, monkeypatch):
    with pytest.raises(AssertionError, match="constant"):
        run_on([(1, 0.1, 3), (2, 0.1, 5), (4, 0.1, 1)], tmp_path, monkeypatch)


def test_noise_beats_one_shuffle_half_the_time_and_the_listing_seldom(tmp_path, monkeypatch):
    random, once, kept = np.random.default_rng(0), [], []
    for _ in range(60):
        names = run_on(random.normal(size=(30, 3)), tmp_path, monkeypatch)
        once.append(names["s"][0] > names["chance"][0][0])
        kept.append(names["s"][0] > names["floor"][0])
    assert 0.35 < np.mean(once) < 0.65 and np.mean(kept) < 0.15


def test_the_truncation_by_hand():
    a, answer = np.array([[2, 2], [-1, 2]]), solution_with("13\\lambda")
    assert tex(a) in CHAPTER and tex(a.T @ a) in answer and tex(projected(a, 1)) in answer
    assert f"{100 * distance(projected(a, 1), a):.0f}\\%" in answer


def test_the_pca_by_hand():
    points, answer = np.array([[0, 0], [2, 4], [4, 2], [6, 6]]), solution_with("The mean is")
    (large, small), (axis, _) = principal(points)
    back = points.mean(axis=0) + ((7, 5) - points.mean(axis=0)) @ axis * axis
    assert tex(np.cov(points.T, bias=True)) in answer
    assert f"eigenvalues {large:g} and {small:g}" in answer
    assert f"= ({back[0]:g}, {back[1]:g})$" in answer


def test_energy_and_the_two_errors():
    a, answer = np.diag([12, 4, 3]), solution_with("169")
    rest = a - projected(a, 1)
    shares = 1 - np.sum(rest**2) / np.sum(a**2), distance(a - rest, a), np.linalg.norm(rest, 2) / 12
    assert re.findall(r"(\d+)\\%", answer) == [f"{100 * share:.0f}" for share in shares]


def test_the_largest_ranks_that_save():
    ranks = [max(k for k in range(65) if k * (m + 64) < m * 64) for m in (64, 640, 64_000)]
    assert "ranks are {}, {} and {}".format(*ranks) in solution_with("mn/(m+n)")


def test_the_ranks_of_a_square_a_diamond_and_a_ramp():
    y, x = np.mgrid[-32:32, -32:32]
    square, diamond = np.maximum(abs(x), abs(y)) <= 15, abs(x) + abs(y) <= 21
    ranks = [np.linalg.matrix_rank(picture * 1.0) for picture in (square, diamond, x + y)]
    assert ranks == [1, len(set(diamond.sum(axis=1)) - {0}), 2]


def test_the_worst_entry():
    a, b, answer = np.diag([1, 0.9]), np.array([[0.5, 0.45]] * 2), solution_with("worst entry")
    assert tex(b) in answer and f"more than {np.abs(a - b).max():g}" in answer
    assert f"{np.linalg.norm(a - b):.2f} against {np.linalg.norm(a - projected(a, 1)):g}" in answer


def test_the_ellipse_is_uncorrelated():
    t = np.linspace(0, 2 * np.pi, 60, endpoint=False)
    assert np.cov(2 * np.cos(t), np.sin(t), bias=True) == pytest.approx(np.diag([2, 0.5]))


def test_the_exact_and_the_truncated_solve():
    a, answer = np.diag([1, 0.001]), solution_with("The exact solve")
    for cut in (0, 0.1):
        x, y = np.linalg.lstsq(a, a @ (1, 1) + (0, 0.01), rcond=cut + 1e-9)[0]
        assert f"$({x:g}, {y:g})$, which is off by {abs(y - 1):g}" in answer
