"""What the lesson's figures say of PCA, each reached here by another route."""

import numpy as np
import pytest
from published import (
    at,
    column,
    drawn_points,
    frames,
    penguins,
    pixels_of,
    principal,
    shown,
    tilt,
)

from lessonkit.api import make_cloud


@pytest.fixture(scope="module")
def digits():
    return pixels_of("digits.png").reshape(10, 300, 784) / 255


@pytest.fixture(scope="module")
def fitted(digits):
    rows = digits[:, :200].reshape(-1, 784)
    _, s, axes = np.linalg.svd(rows - rows.mean(axis=0), full_matrices=False)
    return rows, s**2 / len(rows), axes


def test_most_variance_and_least_error_coincide(lesson):
    off = np.radians(column(lesson, "rotation", "angle") - 30)
    along = column(lesson, "rotation", "along")
    assert along == pytest.approx(4 * np.cos(off) ** 2 + 0.36 * np.sin(off) ** 2)
    assert along + column(lesson, "rotation", "across") == pytest.approx(4.36)
    for frame in frames(lesson, "rotation")[::6]:
        *_, feet = drawn_points(lesson, frame["images"]["cloud"])
        assert len(feet) == 30  # none is cut off
        assert abs(np.sin(np.radians(tilt(feet) - frame["controls"]["angle"]))) < 0.01
    assert lesson.data("rotation")["values"]["best"] == pytest.approx(30)


def test_the_four_points_come_out_whole(lesson):
    values = lesson.data("four")["values"]
    expected = {
        "mean": [20, 10],
        "C": [[89, 48], [48, 61]],
        "variances": np.roots([1, -values["trace"], values["determinant"]]),
        "axes": [[0.8, 0.6], [-0.6, 0.8]],
        "scores": [-15, -5, 5, 15],
        "back": [[8, 1], [16, 7], [24, 13], [32, 19]],
    }
    assert [name for name in expected if not np.allclose(values[name], expected[name])] == []


def test_the_cloud_blends_from_its_projection_to_itself(lesson):
    data = lesson.data("cloud")
    assert data["values"]["variances"] == pytest.approx([4, 0.36])
    assert data["values"]["components"][0] == pytest.approx([3**0.5 / 2, 0.5])
    assert column(lesson, "cloud", "blend") == pytest.approx(np.linspace(0, 1, 41))
    for frame in data["frames"][::10]:
        (points,) = drawn_points(lesson, frame["images"]["cloud"])
        wide, narrow = np.sqrt(principal(points)[0])
        assert len(points) == 200
        assert narrow / wide == pytest.approx(0.3 * frame["values"]["blend"], abs=2e-3)


def test_penguins_give_their_published_axis_once_standardised(lesson):
    values, (table, species) = lesson.data("penguins")["values"], penguins()
    raw, standard = values["raw"], values["standardised"]
    assert values["rows"] == 342
    assert raw["components"][0][3] > 0.999 and raw["shares"][0] == pytest.approx(0.99989, abs=1e-5)
    published = [0.4552503, -0.4003347, 0.5760133, 0.5483502]
    assert standard["components"][0] == pytest.approx(published, abs=1e-7)
    assert np.sum(np.square(standard["components"][1][:2])) > 0.99  # the bill, in both measures
    assert min(standard["components"][1][:2]) > 0.5
    first = (table - table.mean(axis=0)) / table.std(axis=0) @ published
    assert np.mean((first > 0.6) == (species == "Gentoo")) > 0.99


def test_the_starred_bird_comes_back_from_two_scores(lesson):
    row, (table, _) = lesson.data("penguins")["values"]["standardised"]["row"], penguins()
    mean, scale = table.mean(axis=0), table.std(axis=0)
    axes = principal(table / scale)[1][:2]
    assert row["measured"] == list(table[167])
    assert row["rebuilt"] == pytest.approx(
        mean + (table[167] - mean) / scale @ axes.T @ axes * scale
    )


def test_a_held_back_digit_is_rebuilt_from_the_fitted_axes(lesson, digits, fitted):
    rows, variances, axes = fitted
    mean, class_means = rows.mean(axis=0), digits[:, :200].mean(axis=1)
    for digit in range(10):
        sample = shown(lesson, "digits", "original", digit=digit, k=0).ravel() / 255
        (index,) = np.flatnonzero((digits[digit] == sample).all(axis=1))
        assert index >= 200
        for k in (0, 5, 30):
            rebuilt = mean + (sample - mean) @ axes[:k].T @ axes[:k]
            published = shown(lesson, "digits", "rebuilt", digit=digit, k=k).ravel()
            assert np.abs(published - 255 * rebuilt.clip(0, 1)).max() <= 0.501
        assert np.linalg.norm(class_means - rebuilt, axis=1).argmin() == digit
    share = variances[:30].sum() / variances.sum()
    assert at(lesson, "digits", digit=3, k=30)["share"] == pytest.approx(share)


def test_the_first_axis_of_the_threes_is_slant(lesson, digits):
    def slant(ink):
        y, x = np.mgrid[:28, :28].reshape(2, -1)
        (_, xy), (_, yy) = np.cov(x, -y, aweights=ink.ravel())
        return xy / yy

    slants = [slant(shown(lesson, "threes", "three", first=f, second=0)) for f in range(-4, 5)]
    assert (np.diff(slants) > 0).all() and slants[0] < 0 < 0.3 < slants[-1]
    variances, axes = principal(digits[3])
    assert abs(np.corrcoef(digits[3] @ axes[0], list(map(slant, digits[3])))[0, 1]) > 0.75
    share = variances[:2].sum() / variances.sum()
    assert lesson.data("threes")["values"]["share"] == pytest.approx(share)


def named_rightly(known, labels, new, truth):
    nearest = [np.square(known - row).sum(axis=1).argmin() for row in new]
    return np.mean(labels[nearest] == truth)


def test_thirty_scores_name_digits_as_well_as_all_the_pixels(lesson, digits, fitted):
    values, (rows, variances, axes) = at(lesson, "choosing", table="digits"), fitted
    new, accuracy = digits[:, 200:].reshape(-1, 784), values["accuracy"]
    for k in (2, 10, 30, 784):
        basis, labels = axes[:k].T, np.repeat(range(10), 200)
        found = named_rightly(rows @ basis, labels, new @ basis, labels[::2])
        assert accuracy[str(k)] == pytest.approx(found, abs=1e-3)
    chance = np.sqrt(2 * 0.92 * 0.08 / len(new))  # the standard error of a difference
    assert values["best"] == 30 and 0 < accuracy["30"] - accuracy["784"] < chance
    assert values["k90"] == np.searchsorted(variances.cumsum() / variances.sum(), 0.9) + 1
    random = np.random.default_rng(7)
    for _ in range(3):  # any one shuffle gives nearly the same
        floor = principal(np.array([random.permutation(pixel) for pixel in rows.T]).T)[0]
        assert values["kept"] == pytest.approx(np.argmax(variances < floor), abs=2)


def test_shuffling_keeps_one_axis_of_the_penguins(lesson):
    table, random = penguins()[0], np.random.default_rng(1)
    shuffles = ([random.permutation(each) for each in table.T] for _ in range(100))
    floors = np.array([np.linalg.eigvalsh(np.corrcoef(each))[::-1] for each in shuffles])
    beaten = np.sum(np.linalg.eigvalsh(np.corrcoef(table.T))[::-1] > floors, axis=0)
    assert np.argmax(beaten < 95) == at(lesson, "choosing", table="penguins")["kept"] == 1


def test_the_species_need_three_axes_however_the_birds_are_split(lesson):
    values, (table, species) = at(lesson, "choosing", table="penguins"), penguins()

    def accuracies(seed):
        known, new = np.random.default_rng(seed).permutation(len(table)).reshape(2, -1)
        scaled = table / table[known].std(axis=0)
        scores = scaled @ principal(scaled[known])[1].T
        return [
            named_rightly(scores[known, :k], species[known], scores[new, :k], species[new])
            for k in range(1, 5)
        ]

    published, others = (
        list(values["accuracy"].values()),
        np.array([*map(accuracies, range(1, 31))]),
    )
    assert published == pytest.approx(accuracies(0)) and values["held_back"] == len(table) / 2
    assert published == pytest.approx(others.mean(axis=0), abs=0.015)
    assert values["best"] == others.mean(axis=0).argmax() + 1 == 3
    assert (others[:, 2] > others[:, 1] + 0.05).all()


def misleading(lesson, case, flatten):
    (frame,) = frames(lesson, "misleads", case=case, flatten=flatten)
    series = drawn_points(lesson, frame["images"]["cloud"])
    assert sum(map(len, series)) == 120  # none is cut off
    return series


def test_the_first_axis_is_steeper_than_the_regression_line(lesson):
    (points,) = misleading(lesson, "prediction", False)
    values = at(lesson, "misleads", case="prediction", flatten=False)
    (xx, xy), _ = np.cov(points.T)
    assert values["slope"] == pytest.approx(xy / xx, abs=0.01)
    assert values["axis_slope"] == pytest.approx(np.tan(np.radians(tilt(points))), abs=0.01)
    assert values["axis_slope"] > 1.9 * values["slope"]


@pytest.mark.parametrize("case", ["curve", "classes"])
def test_one_axis_mixes_parts_that_lay_apart(lesson, case):
    def mixed(flatten):
        plain, marked = misleading(lesson, case, flatten)
        return np.mean([np.linalg.norm(plain - point, axis=1).min() < 5 for point in marked])

    assert mixed(False) < 0.1 and mixed(True) > 0.8


def test_neither_flattened_class_hides_behind_the_other(lesson):
    plain, marked = misleading(lesson, "classes", True)
    assert np.mean([np.linalg.norm(marked - point, axis=1).min() > 0.3 for point in plain]) > 0.5


def test_one_far_point_turns_the_axis_unless_it_is_in_line(lesson):
    cloud = 1.25 * make_cloud()[:20]
    for frame in frames(lesson, "outlier"):
        turn = abs(tilt(np.vstack([cloud, [*frame["controls"].values()]])) - tilt(cloud))
        assert frame["values"]["turn"] == pytest.approx(min(turn, 180 - turn))
    assert at(lesson, "outlier", x=-8, y=8)["turn"] > 45
    assert at(lesson, "outlier", x=10, y=6)["turn"] < 3


def test_the_uncentred_axis_swings_towards_the_mean(lesson):
    assert column(lesson, "centring", "centred") == pytest.approx(30)
    heading = np.array([np.cos(np.radians(105)), np.sin(np.radians(105))])
    for frame in frames(lesson, "centring"):
        cloud = make_cloud() + frame["values"]["shift"] * heading
        assert frame["values"]["uncentred"] == pytest.approx(tilt(np.vstack([cloud, -cloud])))
        assert len(drawn_points(lesson, frame["images"]["cloud"])[0]) == 200
    assert at(lesson, "centring", shift=6)["uncentred"] == pytest.approx(105, abs=3)


def test_units_turn_the_axis_unless_standardised_and_no_point_is_cut_off(lesson):
    for frame in frames(lesson, "units"):
        (points,) = drawn_points(lesson, frame["images"]["cloud"])
        assert len(points) == 200
        assert frame["values"]["angle"] == pytest.approx(tilt(points), abs=0.1)
    raw = column(lesson, "units", "angle", standardise=False)
    assert raw[::5] == pytest.approx([2.9, 30, 82.9], abs=0.05)
    assert column(lesson, "units", "angle", standardise=True) == pytest.approx(45)
