"""The shipped lesson: its published numbers, and the claim that each figure is there to show."""

import gzip
import re

import numpy as np
import pytest
from PIL import Image
from support import ROOT, Course


def column(lesson, id, name):
    return np.array([frame["values"][name] for frame in lesson.data(id)["frames"]])


@pytest.mark.parametrize("id", ["shapes", "photo", "test-card"])
def test_every_frame_decodes_to_the_rounded_truncation(lesson, id):
    frames = lesson.data(id)["frames"]
    picture = lesson.pixels(frames[0]["images"]["original"])
    vectors = np.linalg.eigh(picture.T @ picture).eigenvectors[:, ::-1]
    for frame in frames:
        k = frame["values"]["k"]
        truncated = picture @ vectors[:, :k] @ vectors[:, :k].T
        published = lesson.pixels(frame["images"]["reconstruction"])
        assert np.abs(published - truncated.clip(0, 255)).max() <= 0.5 + 1e-4
        error = np.linalg.norm(picture - truncated) / np.linalg.norm(picture)
        expected = {
            "k": k,
            "error": error,
            "energy": 1 - error**2,
            "stored": k * sum(picture.shape),
        }
        assert frame["values"] == pytest.approx(expected, abs=1e-7)


def test_the_residual_shows_the_sign_and_size_of_what_is_missing(lesson):
    images = lesson.data("shapes")["frames"][4]["images"]
    picture, rebuilt = lesson.pixels(images["original"]), lesson.pixels(images["reconstruction"])
    with Image.open(lesson.output / images["residual"]) as image:
        red, _, blue, opacity = np.asarray(image.convert("RGBA"), float).transpose(2, 0, 1)
    shown = np.sign(red - blue) * 64 * (opacity / 255) ** 1.25
    unclipped = (rebuilt > 0) & (rebuilt < 255)
    assert np.abs(shown - (picture - rebuilt).clip(-64, 64))[unclipped].max() < 1.5


def test_shapes_has_every_rank_and_marks_where_the_saving_ends(lesson):
    data = lesson.data("shapes")
    assert list(column(lesson, "shapes", "k")) == list(range(1, 65))
    storage = [frame["readouts"]["Storage"] for frame in data["frames"]]
    assert storage[7] == "8 × (64 + 64) = 1,024 of 4,096 numbers"
    assert ["no saving" in text for text in storage] == [k >= 32 for k in range(1, 65)]
    picture = lesson.pixels(data["frames"][0]["images"]["original"])
    assert data["values"]["rank"] == np.linalg.matrix_rank(picture) < 64
    assert np.count_nonzero(column(lesson, "shapes", "error")) == data["values"]["rank"] - 1


def test_the_ninety_percent_rule_keeps_one_layer_of_the_shapes(lesson):
    values, energy = lesson.data("spectrum")["values"], column(lesson, "spectrum", "energy")
    assert values == lesson.data("shapes")["values"]
    assert values["k90"] == 1 and energy[0] >= 0.9
    assert energy[values["k99"] - 2] < 0.99 <= energy[values["k99"] - 1]


def test_the_cloud_blends_from_its_projection_to_itself(lesson):
    data = lesson.data("cloud")
    assert data["values"]["variances"] == pytest.approx([4, 0.36])
    assert data["values"]["components"][0] == pytest.approx([3**0.5 / 2, 0.5])
    assert column(lesson, "cloud", "blend") == pytest.approx(np.linspace(0, 1, 41))

    def deviations(frame):
        drawn = re.search('points="([^"]*)"', lesson.page(frame["images"]["cloud"]))[1]
        points = np.array([pair.split(",") for pair in drawn.split()], float)
        assert len(points) == 200
        return np.sqrt(np.linalg.eigvalsh(np.cov(points.T)))

    for frame in data["frames"][::10]:
        narrow, wide = deviations(frame)
        assert narrow / wide == pytest.approx(0.3 * frame["values"]["blend"], abs=2e-3)


def test_penguins_give_their_published_axis_once_standardised(lesson):
    standard, raw = lesson.data("penguins")["values"], lesson.data("penguins-raw")["values"]
    assert standard["rows"] == 342
    published = [0.4552503, -0.4003347, 0.5760133, 0.5483502]
    assert standard["components"][0] == pytest.approx(published, abs=1e-7)
    assert raw["components"][0][3] > 0.999 and raw["shares"][0] == pytest.approx(0.99989, abs=1e-5)


def test_layers_fade_and_add_up_to_the_truncation(lesson):
    shares = column(lesson, "layers", "share")
    assert (np.diff(shares) < 0).all()
    assert np.cumsum(shares)[:6] == pytest.approx(column(lesson, "photo", "energy")[:6])
    summed = lesson.data("layers")["frames"][5]["images"]["sum"]
    assert summed == lesson.data("photo")["frames"][5]["images"]["reconstruction"]


def test_the_svd_beats_both_rivals_and_jpeg_beats_the_svd(lesson):
    svd, jpeg = column(lesson, "optimality", "svd"), lesson.data("optimality")["values"]
    assert (svd < column(lesson, "optimality", "columns")).all()
    assert (svd < column(lesson, "optimality", "blocks")).all()
    at_16 = list(column(lesson, "optimality", "k")).index(16)
    assert jpeg["jpeg_bytes"] < 16 * 512 and jpeg["jpeg_error"] < svd[at_16] / 2


def test_denoising_is_best_at_the_planted_rank_which_both_thresholds_find(lesson):
    values = lesson.data("denoising")["values"]
    assert column(lesson, "denoising", "error").argmin() + 1 == 5
    assert (np.diff(column(lesson, "denoising", "misfit")) < 0).all()
    assert values["threshold_k"] == values["median_k"] == values["best_k"] == 5


def test_the_uncentred_axis_swings_while_the_centred_one_stays(lesson):
    swing = column(lesson, "centring", "uncentred")
    assert column(lesson, "centring", "centred") == pytest.approx(30)
    assert (np.diff(swing) > 0).all() and (swing[0], swing[-1]) == pytest.approx((30, 103), abs=0.5)


def test_units_turn_the_axis_unless_the_columns_are_standardised(lesson):
    assert column(lesson, "units", "raw")[::12] == pytest.approx([2.9, 30, 82.9], abs=0.05)
    assert column(lesson, "units", "standardized") == pytest.approx(45)


def test_most_variance_least_error_and_no_covariance_coincide(lesson):
    along, across = column(lesson, "rotation", "along"), column(lesson, "rotation", "across")
    best = along.argmax()
    assert best == across.argmin() and column(lesson, "rotation", "angle")[best] == 30
    assert column(lesson, "rotation", "covariance")[best] == pytest.approx(0)
    assert along + across == pytest.approx(4.36)


def test_a_steeper_spectrum_needs_fewer_layers(lesson):
    assert list(column(lesson, "decay", "k90")[[0, 5, 10, 20]]) == [58, 40, 6, 1]
    assert list(column(lesson, "decay", "k99")[[0, 5, 10, 20]]) == [64, 62, 31, 3]
    assert lesson.data("decay")["values"]["noise_k90"] < 40


def test_noise_sends_the_ninety_percent_rule_the_wrong_way(lesson):
    k90, best, gap = (column(lesson, "elbow", name) for name in ("k90", "best_k", "gap"))
    assert (np.diff(k90) >= 0).all() and k90[-1] > 10 * k90[0]
    assert (np.diff(best) <= 0).all() and best[-1] < best[0] == 5
    assert gap[0] > 5 and gap[-1] < 1.1
    assert np.abs(column(lesson, "elbow", "threshold_k") - best).max() <= 1


def test_the_deblurring_error_falls_and_then_explodes(lesson):
    errors, values = column(lesson, "deblurring", "error"), lesson.data("deblurring")["values"]
    assert 18 <= errors.argmin() + 1 <= 22
    assert errors.min() < values["blurred_error"] / 3 and errors[-1] > 10


def test_held_out_error_is_least_at_rank_two_while_training_error_falls(lesson):
    held_out, values = (
        column(lesson, "recommender", "held_out"),
        lesson.data("recommender")["values"],
    )
    assert held_out.argmin() + 1 == 2
    assert (np.diff(column(lesson, "recommender", "training")) < 0).all()
    assert (
        1.5 * held_out.min() < values["mean_filled"] < values["mean_only"] < values["zero_filled"]
    )


def test_the_wall_is_as_thick_as_the_noise_and_outliers_tilt_it(lesson):
    assert column(lesson, "plane", "thickness") == pytest.approx(
        column(lesson, "plane", "noise"), rel=0.06
    )
    assert (
        column(lesson, "plane", "tilt").max()
        < 5
        < 15
        < lesson.data("plane")["values"]["outlier_tilt"]
    )


def test_depth_rises_out_of_a_steady_noise_floor(lesson):
    depth, floor = column(lesson, "motion", "sigma3"), column(lesson, "motion", "sigma4")
    assert depth[0] < 1.3 * floor[0] and depth[-1] > 50 * floor[-1]
    assert floor == pytest.approx(0.05, abs=0.01)


def test_the_listings_run_and_their_assertions_hold():
    chapter = (ROOT / "content/index.md").read_text(encoding="utf-8")
    listings = re.findall(r"(?s)```python\n(.*?)```", chapter)
    assert len(listings) >= 3 and all("assert" in listing for listing in listings)
    exec("\n".join(listings), {})


def test_no_source_syntax_reaches_the_reader(lesson):
    article = re.sub(
        r"(?s)<script.*?</script>|<[^>]*>", "", lesson.page().partition("<article>")[2]
    )
    assert re.findall(r"\$|\{\{|///|\\[a-z]+|[\x02\x03]", article) == []


def test_no_two_elements_share_an_id(lesson):
    ids = re.findall(r' id="([^"]*)"', lesson.page())
    assert {"layers", "eq:layers"} <= set(ids) and len(ids) == len(set(ids))


def test_the_script_and_the_site_are_within_their_budgets(lesson):
    files = lesson.files()
    (script,) = (data for name, data in files.items() if name.endswith(".js"))
    assert len(gzip.compress(script)) <= 3000
    assert sum(len(data) for name, data in files.items() if "offline/" not in name) <= 8_000_000


def test_two_builds_give_the_same_bytes(lesson, tmp_path):
    again = Course(tmp_path, lesson.content)
    process = again.start("--single-file")
    assert process.communicate() and process.returncode == 0
    assert again.files() == lesson.files()
