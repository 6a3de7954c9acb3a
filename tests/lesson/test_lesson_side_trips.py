"""What the figures of the lesson's side trips say, each reached here by another route."""

import numpy as np
import pytest
from published import (
    DATA,
    at,
    column,
    distance,
    drawn_points,
    frames,
    photograph,
    pixels_of,
    principal,
    projected,
    shown,
)


def test_less_its_mean_the_grass_is_far_worse_off_than_the_man(lesson):
    errors = {}
    for name, picture in (("man", photograph()), ("grass", pixels_of("grass.png"))):
        detail = picture - picture.mean()
        errors[name] = at(lesson, "textures", picture=name)["error"]
        assert errors[name] == pytest.approx(distance(projected(detail, 16), detail))
    assert errors["man"] < at(lesson, "textures", picture="cat")["error"] < errors["grass"] / 2


def test_a_steeper_spectrum_needs_fewer_layers(lesson):
    for frame in frames(lesson, "decay"):
        energy = np.arange(1.0, 65) ** (-2 * frame["controls"]["p"])
        assert frame["values"]["error"] ** 2 == pytest.approx(energy[8:].sum() / energy.sum())
        assert frame["values"]["k90"] == np.searchsorted(energy.cumsum() / energy.sum(), 0.9) + 1
    noise = np.random.default_rng(9).normal(size=(64, 64))
    energy = np.linalg.eigvalsh(noise.T @ noise)[::-1].cumsum() / np.sum(noise**2)
    k90 = np.searchsorted(energy, 0.9) + 1
    assert lesson.data("decay")["values"]["noise_k90"] == pytest.approx(k90, abs=2)


def test_rivals_of_the_same_rank_lose_and_those_of_the_same_size_need_not(lesson):
    errors = {}
    for rival in ("columns", "blocks", "fine-blocks"):
        for panel in ("svd", "rival"):
            picture = shown(lesson, "optimality", panel, rival=rival, k=16)
            errors[rival, panel] = at(lesson, "optimality", rival=rival, k=16)[panel]
            assert errors[rival, panel] == pytest.approx(distance(picture, photograph()), abs=3e-3)
    for rival in ("columns", "blocks"):
        svd, other = (column(lesson, "optimality", name, rival=rival) for name in ("svd", "rival"))
        assert (svd < other).all()
    assert errors["fine-blocks", "rival"] < errors["fine-blocks", "svd"]
    assert 16 < np.linalg.matrix_rank(picture) <= 90 and 90**2 < 16 * 512
    jpeg = lesson.data("optimality")["values"]
    assert jpeg["jpeg_bytes"] < 16 * 512 and jpeg["jpeg_error"] < errors["blocks", "svd"] / 2


def test_the_deblurring_error_falls_and_then_explodes(lesson):
    t, index = np.linspace(0, 1, 64), np.arange(64)
    bumps = [(1, 0.3, 0.045), (0.8, 0.42, 0.045), (0.6, 0.72, 0.08)]
    signal = sum(a * np.exp(-(((t - c) / w) ** 2)) for a, c, w in bumps)
    blur = np.exp(-(np.subtract.outer(index, index) ** 2) / 18)
    noise, data = np.random.default_rng(0).normal(size=64), blur @ signal
    data += 0.01 * noise * np.linalg.norm(data) / np.linalg.norm(noise)
    solved = {}
    for frame in frames(lesson, "deblurring"):
        values = frame["values"]
        solved[values["k"]] = np.linalg.lstsq(blur, data, rcond=0.999 / values["condition"])[0]
        assert values["error"] == pytest.approx(distance(solved[values["k"]], signal))
    errors, values = column(lesson, "deblurring", "error"), lesson.data("deblurring")["values"]
    assert errors.argmin() + 1 == values["best_k"] == 21
    assert errors.min() < values["blurred_error"] / 3 and errors[-1] > 10
    between, second_peak = 23, 26
    assert solved[10][between] > solved[10][second_peak]
    assert solved[21][between] < 0.7 * solved[21][second_peak]


def test_hidden_ratings_are_best_guessed_at_the_true_rank_nearly_down_to_the_noise(lesson):
    hidden, values = column(lesson, "recommender", "held_out"), lesson.data("recommender")["values"]
    assert hidden.argmin() + 1 == values["true_rank"] == 2
    assert values["noise"] < hidden.min() < 1.2 * values["noise"]
    assert (np.diff(column(lesson, "recommender", "training")) < 0).all()
    assert 1.5 * hidden.min() < values["mean_filled"] < values["mean_only"] < values["zero_filled"]
    assert 1.2 * hidden.min() < values["scaled_up"] < values["mean_filled"]


def word_scores(lesson, words, rows):
    with np.load(DATA / "words.npz") as saved:
        names, vectors = saved["words"][rows], saved["vectors"][rows].astype(float)
    variances, axes = principal(vectors)
    share = variances[:2].sum() / variances.sum()
    assert at(lesson, "words", words=words)["share"] == pytest.approx(share)
    scores = (vectors - vectors.mean(axis=0)) @ axes[:2].T
    return names, scores * np.sign(scores[-1])


def test_years_lie_along_an_arch_nearly_in_order(lesson):
    years, scores = word_scores(lesson, "years", np.s_[:29])
    time = years.astype(int) - 1956
    assert np.corrcoef(time, scores[:, 0])[0, 1] > 0.95
    assert np.corrcoef(time**2, scores[:, 1])[0, 1] > 0.9


def test_each_capital_is_right_of_its_country_and_egypt_is_among_the_cities(lesson):
    names, scores = word_scores(lesson, "capitals", np.s_[29:])
    countries, capitals = np.split(scores[:, 0], 2)
    assert (capitals > countries).all()
    assert list(names[:8][countries > capitals.min()]) == ["egypt"]


def test_the_real_update_is_steeper_than_noise_but_not_of_low_rank(lesson):
    with np.load(DATA / "update.npz") as saved:
        shares = {n: np.sum(s[..., :8] ** 2, -1) / np.sum(s**2, -1) for n, s in saved.items()}
    for name, share in shares.items():
        assert column(lesson, "update", name) == pytest.approx(share, rel=1e-5)
    update, weights, noise = (shares[name] for name in ("update", "weights", "noise"))
    assert 5 * noise < update.min() and update.max() == update[5] < 0.6
    assert list(np.flatnonzero(update < weights)) == [1]
    assert noise == pytest.approx(4 * 8 / 768, rel=0.1)  # the largest σ² is four times the mean


def test_the_wall_is_as_thick_as_the_noise_and_strays_tilt_it(lesson):
    assert column(lesson, "plane", "thickness", strays=0) == pytest.approx(
        [0.02, 0.1, 0.2], rel=0.06
    )
    assert column(lesson, "plane", "tilt", strays=0).max() < 2
    tilts = column(lesson, "plane", "tilt", noise=0.02)
    assert (np.diff(tilts) > 0).all() and tilts[-1] > 15
    for frame in frames(lesson, "plane"):
        for image in frame["images"].values():
            assert len(drawn_points(lesson, image)[0]) == 300


def test_depth_rises_out_of_a_steady_noise_floor(lesson):
    third, fourth, miss = (column(lesson, "motion", n) for n in ("sigma3", "sigma4", "depth_error"))
    floor = 0.01 * (24**0.5 + 60**0.5)  # the largest σ of pure noise
    assert fourth == pytest.approx(floor, rel=0.15) and third[0] == pytest.approx(floor, rel=0.15)
    turns = np.radians(np.linspace(-30, 30, 12))
    assert third[-1] == pytest.approx(np.linalg.norm(np.sin(turns)) * 2 / 3 * 30**0.5, rel=0.01)
    assert miss[0] > 0.9 and miss[-2] < 0.05
