"""The built-in kinds' choices, names and panels."""

import base64
import io
import re

import numpy as np
import pytest
from PIL import Image
from support import figure

from lessonkit.kinds.pca_charts import name_places

TABLE = np.random.default_rng(0).normal(size=(12, 3)).cumsum(axis=1) * [1, 10, 100] + 5


def picture(course, name, shape):
    pixels = np.random.default_rng(shape).integers(256, size=shape, dtype=np.uint8)
    Image.fromarray(pixels).save(course.content / name)
    return pixels.astype(float)


def truncated(pixels, k):
    u, s, vt = np.linalg.svd(pixels, full_matrices=False)
    return u[:, :k] * s[:k] @ vt[:k]


def pca(course, **options):
    rows = [",".join(map(str, row)) for row in TABLE]
    course.write("t.csv", "\n".join(["a,b,c", "1,,3", *rows]))
    return figure("pca", source="t.csv", **{"steps": 2} | options)


def test_several_pictures_share_a_slider_and_a_smaller_one_stops_at_its_rank(course):
    pictures = {"big": picture(course, "a.png", (6, 8)), "small": picture(course, "b.png", (3, 4))}
    course.build(figure("image-rank", source="[a.png, b.png]", names="[big, small]"))
    data = course.data()
    settings = [{"picture": name, "k": k} for name in pictures for k in range(1, 7)]
    assert [frame["controls"] for frame in data["frames"]] == settings
    for frame in data["frames"]:
        expected = truncated(pictures[frame["controls"]["picture"]], frame["controls"]["k"])
        shown = course.pixels(frame["images"]["reconstruction"])
        assert np.abs(shown - expected.clip(0, 255)).max() <= 0.501
    assert data["values"]["rank"] == 6 and data["values"]["pictures"]["small"]["rank"] == 3


@pytest.mark.parametrize("names", [{}, {"names": "[one]"}, {"names": "[same, same]"}])
def test_each_picture_needs_a_name_of_its_own(course, names):
    (fault,) = course.faults(figure("image-rank", source="[shapes, shapes]", **names))
    assert "each source needs a name of its own" in fault


def test_the_spectrum_shows_the_panels_asked_for(course):
    pixels = picture(course, "a.png", (5, 7))
    course.build(figure("spectrum", source="a.png", panels="[reconstruction, error]"))
    for k, frame in enumerate(course.data()["frames"], 1):
        assert list(frame["images"]) == ["reconstruction", "error"]
        shown = course.pixels(frame["images"]["reconstruction"])
        assert np.abs(shown - truncated(pixels, k).clip(0, 255)).max() <= 0.501


def test_the_spectrum_averages_a_large_picture_but_not_its_numbers(course):
    pixels = picture(course, "a.png", (6, 384))
    course.build(figure("spectrum", source="a.png", size=384, panels="reconstruction"))
    data = course.data()
    shown = course.pixels(data["frames"][-1]["images"]["reconstruction"])
    assert np.abs(shown - pixels.reshape(2, 3, 128, 3).mean(axis=(1, 3))).max() <= 0.501
    assert data["values"]["singular_values"] == pytest.approx(np.linalg.svd(pixels)[1])


def test_the_spectrum_says_where_its_zeros_begin(course):
    course.build(figure("spectrum", panels="singular_values"))
    charts = [course.page(name) for name in course.files() if name.endswith(".svg")]
    assert any("σᵢ = 0 after 42" in chart for chart in charts)


def test_a_layer_is_gold_where_it_brightens_and_its_vectors_are_named(course):
    pixels = picture(course, "a.png", (5, 8))
    course.build(figure("layers", source="a.png", count=2))
    chart = course.page(course.data()["frames"][1]["images"]["layer"])
    assert re.findall(">([uv].)<", chart) == ["u₂", "v₂"]
    with Image.open(io.BytesIO(base64.b64decode(re.search('base64,([^"]*)', chart)[1]))) as image:
        red, _, blue, opacity = np.asarray(image.resize((8, 5), Image.NEAREST), float).T
    if float(re.search(r"<image[^>]*matrix\(\S+ \S+ \S+ (\S+)", chart)[1]) < 0:  # drawn upwards
        red, blue, opacity = red[:, ::-1], blue[:, ::-1], opacity[:, ::-1]
    layer = truncated(pixels, 2) - truncated(pixels, 1)
    signed = np.sign(red - blue) * (opacity / 255) ** 1.25
    assert pytest.approx(layer / np.abs(layer).max(), abs=0.02) == signed.T


@pytest.mark.parametrize("shape", [(1, 1), (1, 200), (200, 2)])
def test_layers_of_a_thin_picture(course, shape):
    pixels = picture(course, "a.png", shape)
    course.build(figure("layers", source="a.png"))
    assert (course.pixels(course.data()["frames"][-1]["images"]["sum"]) == pixels).all()


def test_both_scalings_are_what_each_gives_alone(course):
    scalings = {"f": "both", "raw": "false", "standardised": "true"}
    course.build("".join(pca(course, id=id, standardize=how) for id, how in scalings.items()))
    both = course.data()
    for name in ("raw", "standardised"):
        alone = course.data(name)
        assert both["values"][name].items() <= alone["values"].items()
        frames = [frame for frame in both["frames"] if frame["controls"]["scaling"] == name]
        assert [f["values"] for f in frames] == [f["values"] for f in alone["frames"]]
    assert both["values"]["shares"] == both["values"]["raw"]["shares"]
    assert sum(both["values"]["standardised"]["variances"]) == pytest.approx(3)


@pytest.mark.parametrize(
    ("standardize", "controls"),
    [("true", [{}]), ("both", [{"scaling": "raw"}, {"scaling": "standardised"}])],
)
def test_one_step_leaves_the_slider_out_and_shows_both_scores(course, standardize, controls):
    course.build(pca(course, standardize=standardize, steps=1))
    frames = course.data()["frames"]
    assert [frame["controls"] for frame in frames] == controls
    third = np.linalg.eigvalsh(np.corrcoef(TABLE.T))[0] / 3
    assert frames[-1]["values"] == pytest.approx({"blend": 1, "error": third**0.5})


def test_the_summary_table_can_be_left_out(course):
    assert "PC3" in course.article(pca(course))
    assert "<table" not in course.article(pca(course, summary=False))


def test_a_row_with_a_gap_is_reported_once(course):
    run = course.build(pca(course))
    assert (run.out + run.err).count("gap") == 1


def test_names_are_shown_in_place_of_the_columns_own(course):
    article = course.article(pca(course, names="[height, width, depth]"))
    assert "Columns: height, width, depth" in article
    assert course.data()["values"]["columns"] == ["a", "b", "c"]
    assert "give one for each of a, b, c" in course.faults(pca(course, names="[height]"))[-1]


@pytest.mark.parametrize("standardize", [False, True])
def test_a_followed_row_goes_to_its_scores_and_back(course, standardize):
    course.build(pca(course, follow=2, standardize=standardize))
    data, scales = course.data(), TABLE.std(axis=0) if standardize else 1
    centred, row = (TABLE - TABLE.mean(axis=0)) / scales, data["values"]["row"]
    assert row["measured"] == pytest.approx(TABLE[1])  # the row with a gap is not counted
    assert np.dot(row["scores"], data["values"]["components"]) == pytest.approx(centred[1])
    assert row["rebuilt"] == pytest.approx(TABLE.mean(axis=0) + truncated(centred, 2)[1] * scales)
    assert ">row 2<" in course.page(data["frames"][-1]["images"]["cloud"])


def test_a_followed_row_can_be_named(course):
    course.build(pca(course, follow=2, follow_name="this bird"))
    assert ">this bird<" in course.page(course.data()["frames"][-1]["images"]["cloud"])


@pytest.mark.parametrize(("steps", "readouts"), [(1, []), (2, ["Error"])])
def test_scores_read_out_only_what_the_slider_changes(course, steps, readouts):
    course.build(pca(course, steps=steps))
    assert [name for name in course.data()["frames"][0]["readouts"] if name != "Blend"] == readouts


@pytest.mark.parametrize(("gap", "in_place"), [(20, True), (0, False)])
def test_groups_are_named_in_place_only_if_they_lie_apart(gap, in_place):
    points = np.random.default_rng(0).normal(size=(200, 2))
    points[:100, 0] += gap
    groups = {"right": np.arange(200) < 100, "left": np.arange(200) >= 100}
    places = name_places(points, groups, np.abs(points).max())
    assert [round(x / 20) for x, _ in places.values()] == ([1, 0] if in_place else [])


@pytest.mark.parametrize("row", [0, 13])
def test_a_row_that_is_not_there_cannot_be_followed(course, row):
    assert "the rows used are 1 to 12" in course.faults(pca(course, follow=row))[-1]
