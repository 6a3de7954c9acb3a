"""What the lesson's figures say of the SVD, each reached here by another route."""

import re

import numpy as np
import pytest
from PIL import Image
from published import at, column, distance, frames, photograph, pixels_of, projected, shown


@pytest.mark.parametrize("name", ["man", "cat", "grass"])
def test_the_opening_shows_the_product_of_its_thin_tables(lesson, name):
    picture = photograph() if name == "man" else pixels_of(f"{name}.png")
    channels = np.moveaxis(np.atleast_3d(picture), 2, 0)
    for k in (1, 16, 48):
        rebuilt = np.dstack([projected(channel, k) for channel in channels]).squeeze()
        differs = np.abs(
            shown(lesson, "photo", "rebuilt", picture=name, k=k) - rebuilt.clip(0, 255)
        )
        assert differs.max() <= 0.501
        values = at(lesson, "photo", picture=name, k=k)
        assert values["error"] == pytest.approx(distance(rebuilt, picture), abs=1e-9)
        assert values["part"] == k / 128


def test_the_opening_prints_the_pixels_in_its_box(lesson):
    (frame,) = frames(lesson, "photo", picture="man", k=16)
    rows, columns = np.nonzero(lesson.pixels(frame["images"]["original"]) != photograph().round())
    row, column = (rows.min() + rows.max()) // 2, (columns.min() + columns.max()) // 2
    printed = re.findall(r">(\d+)<", lesson.page(frame["images"]["factors"]))
    pictures = np.array([projected(photograph(), 16), photograph()])
    boxed = pictures[:, row - 1 : row + 2, column - 1 : column + 2].transpose(0, 2, 1)
    assert list(map(int, printed)) == pytest.approx(boxed.ravel(), abs=0.501)  # column by column


def test_sixteen_layers_keep_the_detail_of_the_man_and_the_cat_but_not_the_grass(lesson):
    def likeness(name, picture):
        rebuilt = shown(lesson, "photo", "rebuilt", picture=name, k=16)
        return np.corrcoef(rebuilt.ravel(), picture.ravel())[0, 1] ** 2

    assert likeness("man", photograph()) > 0.9 and likeness("cat", pixels_of("cat.png")) > 0.9
    assert likeness("grass", pixels_of("grass.png")) < 0.45


def test_the_right_angle_survives_only_where_the_outputs_are_longest_and_shortest(lesson):
    angles = np.array([frame["controls"]["angle"] for frame in frames(lesson, "circle")])
    between, lengths = column(lesson, "circle", "between"), column(lesson, "circle", "lengths")
    assert list(angles[np.isclose(between, 90)]) == [45, 135, 225, 315]
    assert lengths[:, 0] ** 2 == pytest.approx(25 + 20 * np.sin(np.radians(2 * angles)))
    assert at(lesson, "circle", angle=45)["lengths"] == pytest.approx([45**0.5, 5**0.5])


def test_the_worked_truncation(lesson):
    values = lesson.data("circle")["values"]
    assert values["gram"] == [[25, 20], [20, 25]] and values["image"] == [3, 9]
    assert np.roots([1, -values["energy"], values["determinant"]]) == pytest.approx([45, 5])
    assert np.allclose(values["A1"], [[1.5, 1.5], [4.5, 4.5]])
    assert np.sum(np.square(values["rest"])) == pytest.approx(5)


def test_the_three_moves_are_a_turn_a_stretch_and_a_turn_that_end_at_the_shear(lesson):
    start, turned, stretched, end = column(lesson, "moves", "matrix")[::6]
    golden = (1 + 5**0.5) / 2  # the shear's larger singular value
    assert np.allclose(start, np.eye(2)) and np.allclose(end, [[1, 1], [0, 1]])
    assert np.allclose(turned @ turned.T, np.eye(2))
    assert np.allclose(stretched @ turned.T, np.diag([golden, 1 / golden]))
    last = end @ np.linalg.inv(stretched)
    assert np.allclose(last @ last.T, np.eye(2))


def test_the_multiplication_tables_are_whole_and_add_up(lesson):
    columns, rows = column(lesson, "sum", "column"), column(lesson, "sum", "row")
    assert np.allclose(columns, columns.round()) and np.allclose(rows, rows.round())
    assert np.allclose(columns.T @ rows, lesson.data("sum")["values"]["A"])
    assert np.allclose(columns @ columns.T * (rows @ rows.T), np.diag([150, 30, 15]) ** 2)
    assert column(lesson, "sum", "missing") == pytest.approx([30**2 + 15**2, 15**2, 0])


def test_the_layers_grow_fainter_and_finer(lesson):
    picture = photograph()
    energies = np.linalg.eigvalsh(picture.T @ picture)[::-1] / np.sum(picture**2)
    assert column(lesson, "layers", "share") == pytest.approx(energies[:10])
    assert lesson.data("photo")["values"]["k90"] == np.searchsorted(energies.cumsum(), 0.9) + 1

    def roughness(k):
        layer = shown(lesson, "layers", "sum", k=k) - shown(lesson, "layers", "sum", k=k - 1)
        return np.diff(layer).std() / layer.std()

    assert roughness(10) > 1.5 * roughness(2)


@pytest.mark.parametrize("name", ["shapes", "test-card"])
def test_every_rank_decodes_to_the_rounded_truncation(lesson, name):
    picture = shown(lesson, "shapes", "original", picture=name, k=1)
    assert list(column(lesson, "shapes", "k", picture=name)) == list(range(1, 65))
    for k, frame in enumerate(frames(lesson, "shapes", picture=name), 1):
        truncated = projected(picture, k)
        published = lesson.pixels(frame["images"]["reconstruction"])
        assert np.abs(published - truncated.clip(0, 255)).max() <= 0.5 + 1e-4
        error, stored = distance(truncated, picture), k * sum(picture.shape)
        expected = {"k": k, "error": error, "energy": 1 - error**2, "stored": stored}
        assert frame["values"] == pytest.approx(expected, abs=1e-7)


def test_the_residual_shows_the_sign_and_size_of_what_is_missing(lesson):
    images = lesson.data("shapes")["frames"][4]["images"]
    picture, rebuilt = lesson.pixels(images["original"]), lesson.pixels(images["reconstruction"])
    with Image.open(lesson.output / images["residual"]) as image:
        red, _, blue, opacity = np.asarray(image.convert("RGBA"), float).transpose(2, 0, 1)
    signed = np.sign(red - blue) * 64 * (opacity / 255) ** 1.25
    unclipped = (rebuilt > 0) & (rebuilt < 255)
    assert np.abs(signed - (picture - rebuilt).clip(-64, 64))[unclipped].max() < 1.5


def test_the_shapes_are_exact_at_their_rank_which_is_past_the_saving(lesson):
    storage = [frame["readouts"]["Storage"] for frame in frames(lesson, "shapes", picture="shapes")]
    assert storage[7] == "8 × (64 + 64) = 1,024 of 4,096 numbers"
    assert ["no saving" in text for text in storage] == [k >= 32 for k in range(1, 65)]
    picture = shown(lesson, "shapes", "original", picture="shapes", k=1)
    assert lesson.data("shapes")["values"]["rank"] == np.linalg.matrix_rank(picture) == 42
    assert np.count_nonzero(column(lesson, "shapes", "error", picture="shapes")) == 41


def missing(lesson, picture, k):
    panels = (
        shown(lesson, "shapes", p, picture=picture, k=k) for p in ("original", "reconstruction")
    )
    return np.abs(np.subtract(*panels))


def test_the_box_comes_early_and_the_line_late(lesson):
    picture = shown(lesson, "shapes", "original", picture="shapes", k=1)
    box, line = picture == 50, picture == 30
    early, late = (missing(lesson, "shapes", k) for k in (6, 20))
    assert early[line].mean() > 10 * early[box].mean()
    assert late[line].mean() < early[line].mean() / 4


def test_the_upright_checkerboard_comes_before_the_turned_one(lesson):
    residual = missing(lesson, "test-card", 2)
    assert residual[:64, :64].mean() < residual[:64, 64:].mean() / 2


def test_the_ninety_percent_rule_keeps_one_layer_which_is_mostly_brightness(lesson):
    picture = shown(lesson, "shapes", "original", picture="shapes", k=1)
    kept = [np.sum(projected(picture, k) ** 2) / np.sum(picture**2) for k in range(1, 65)]
    values = lesson.data("spectrum")["values"]
    assert column(lesson, "spectrum", "energy") == pytest.approx(kept)
    assert [values["k90"], values["k99"]] == [*np.searchsorted(kept, [0.9, 0.99]) + 1] == [1, 6]
    assert picture.mean() ** 2 / np.mean(picture**2) > 0.9 * kept[0]


def test_the_edges_are_missing_at_the_bend_and_complete_at_the_cliff(lesson):
    picture = shown(lesson, "shapes", "original", picture="shapes", k=1)
    s = np.sqrt(np.linalg.eigvalsh(picture.T @ picture)[::-1][:41])
    falls = s[:-1] / s[1:]
    assert min(falls[:2]) > 3 and max(falls[2:34]) < 1.5 and falls.argmax() + 1 == 35
    bend, cliff = (np.abs(projected(picture, k) - picture) for k in (3, 35))
    assert bend.max() > 100 and cliff.max() < 2
    assert lesson.data("spectrum")["values"]["break_even"] < 35


def test_the_best_cut_is_at_the_planted_rank_and_falls_as_k90_climbs(lesson):
    t = np.pi * (np.arange(128) + 0.5) / 128
    terms = zip([40, 28, 20, 14, 10], [2, 3, 6, 7, 11], [3, 2, 7, 5, 10], strict=True)
    clean = sum(s / 64 * np.outer(np.cos(a * t), np.cos(b * t)) for s, a, b in terms)
    rules = []
    for noise in (0.1, 0.3, 0.8):
        noisy = clean + noise * np.random.default_rng(0).normal(size=clean.shape)
        errors = [distance(projected(noisy, k), clean) for k in range(1, 13)]
        assert column(lesson, "denoising", "error", noise=noise) == pytest.approx(errors)
        rules.append(values := at(lesson, "denoising", noise=noise, k=1))
        assert values["best_k"] == np.argmin(errors) + 1
        assert min(errors) < values["noisy_error"] / 3
    assert [rule["best_k"] for rule in rules] == [5, 5, 3]
    assert rules[0]["k90"] < rules[1]["k90"] < rules[2]["k90"]
    assert rules[1]["threshold_k"] == rules[1]["median_k"] == 5
