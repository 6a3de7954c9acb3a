"""Charts as the browser shows them: like matplotlib's own picture, in both themes, and small."""

import base64
import io
import random
import re

import numpy as np
import pytest
from drawn import texts, whole
from matplotlib import colormaps
from matplotlib.cm import ScalarMappable
from matplotlib.figure import Figure
from PIL import Image, ImageFilter
from support import figure

from lessonkit.figures.draw import layers
from lessonkit.figures.draw.drawing import Mark, overlap, to_svg
from lessonkit.figures.draw.plot import draw_plot
from lessonkit.palette import INK, KEPT

GRID = np.add.outer(np.sin(np.arange(12) / 2), np.arange(9) / 9)
NOISE = np.random.default_rng(0).normal(size=(2, 60_000))
PLOTS = {
    "lines": lambda ax: (ax.plot(GRID[:, :2], "o-", lw=4), ax.set_xlim(2, 7)),
    "dashes": lambda ax: ax.plot(GRID[:, :2], "--", lw=4),
    "bars": lambda ax: ax.bar([1, 2], [3, 1], color="gold", hatch="/", edgecolor="k"),
    "scatter": lambda ax: ax.scatter(
        *NOISE[:, :40], 40 + 20 * np.arange(40), NOISE[0, :40], alpha=0.7
    ),
    "picture": lambda ax: ax.figure.colorbar(ax.imshow(GRID)),
    "picture from below": lambda ax: ax.imshow(
        GRID, origin="lower", extent=(3, 0, 0, 2), alpha=0.6
    ),
    "tall picture": lambda ax: ax.imshow(np.arange(900)[:, None] % 9 == [0, 4], aspect="auto"),
    "smooth picture": lambda ax: ax.imshow(GRID, interpolation="bicubic"),
    "fading picture": lambda ax: ax.imshow(GRID, alpha=np.indices(GRID.shape)[1] / 8),
    "picture on the figure": lambda ax: ax.figure.figimage(np.ones((400, 500)), zorder=9),
    "faint hatch": lambda ax: ax.bar(0, 1, fc="none", ec="k", hatch="xxx", alpha=0.2),
    "hatch with no colour": lambda ax: ax.fill_between([0, 1], 1, color="none", hatch="/", ec="r"),
    "contours": lambda ax: ax.contourf(GRID),
    "mesh": lambda ax: ax.pcolormesh(GRID, shading="gouraud"),
    "crowd": lambda ax: ax.plot(*NOISE, "."),
    "pie": lambda ax: ax.pie([1, 2, 4]),
    "polar": lambda ax: ax.figure.add_subplot(polar=True).fill(np.arange(7), GRID[:7, 0] + 2),
    "surface": lambda ax: ax.figure.add_subplot(projection="3d").plot_surface(
        *np.indices(GRID.shape), GRID
    ),
    "dark ground": lambda ax: (ax.set_facecolor("k"), ax.plot([0, 1], "w", lw=9)),
}


def plotted(draw, dpi=100):
    made = Figure((3, 2.5), dpi)
    draw(made.add_subplot())
    return made


def seen(page, made, scheme="light"):
    """The whole of the figure's own area, at two pixels to a point."""
    drawing = draw_plot(made)
    svg = base64.b64encode(to_svg(drawing.marks, (0, 0, 216, 180), drawing.font)).decode()
    page.emulate_media(color_scheme=scheme)
    ground = "white" if scheme == "light" else "#15181c"
    page.set_content(
        f'<img style="width:432px;color-scheme:{scheme};background:{ground}" '
        f'src="data:image/svg+xml;base64,{svg}">'
    )
    return Image.open(io.BytesIO(page.locator("img").screenshot())).convert("RGB")


@pytest.mark.parametrize("name", PLOTS)
def test_a_plot_looks_as_matplotlib_draws_it(page, name):
    plotted(PLOTS[name]).savefig(stream := io.BytesIO(), dpi=144)
    pictures = Image.open(stream).convert("RGB"), seen(page, plotted(PLOTS[name]))
    theirs, ours = (np.asarray(each.filter(ImageFilter.BoxBlur(4)), float) for each in pictures)
    assert np.abs(theirs - ours).max() < 60 and np.abs(theirs - ours).mean() < 4


def brightness(picture, x, y):
    """The least and the most, around a point that is given in shares of the figure."""
    patch = np.asarray(picture.convert("L"))[int(360 * y) - 8 :, int(432 * x) - 8 :][:16, :16]
    return int(patch.min()), int(patch.max())


@pytest.mark.parametrize("colour", ["k", "b", "navy", "0.2", "purple"])
def test_a_dark_line_shows_on_the_dark_page(page, colour):
    picture = seen(page, plotted(lambda ax: ax.plot([0, 1], [0, 0], color=colour, lw=3)), "dark")
    ground, line = brightness(picture, 0.5, 0.505)
    assert ground < 35 and line > 85


@pytest.mark.parametrize(
    "ground",
    [
        lambda ax: ax.imshow([[1.0]], cmap="gray", vmin=0, extent=(0, 1, 0, 1)),
        lambda ax: ax.pcolormesh([[1.0]], cmap="gray", vmin=0),
        lambda ax: ax.set_facecolor("0.95"),
        lambda ax: (ax.scatter([0, 1], [0, 1], c=[0, 1]), ax.axis("off")),
        lambda ax: ax.fill([0, 1, 1, 0], [0, 0, 1, 1], "wheat"),
    ],
)
def test_black_text_on_a_pale_ground_stays_black_on_the_dark_page(page, ground):
    made = plotted(
        lambda ax: (ground(ax), ax.text(0.5, 0.5, "#", size=14, ha="center", va="center"))
    )
    text, pale = brightness(seen(page, made, "dark"), 0.512, 0.505)
    assert text < 40 and pale > 140


def bar_for_picked_colours(ax):
    ax.figure.colorbar(ScalarMappable(cmap="Greys"), ax=ax)
    ax.plot([0, 1], color="0.1")


def legend_beside_a_colour_map(ax):
    ax.scatter([0, 1], [0, 1], c=[0, 1])
    ax.plot([0, 1], "k", label="black")
    ax.legend(bbox_to_anchor=(1, 1.2))


@pytest.mark.parametrize(
    "draw",
    [
        bar_for_picked_colours,
        legend_beside_a_colour_map,
        lambda ax: ax.twinx().scatter([0, 1], [0, 1], c=[0, 1]),
        lambda ax: ax.figure.add_subplot(polar=True).scatter([0, 1], [0, 1], c=[0, 1]),
        lambda ax: ax.figure.add_subplot(projection="3d").scatter(0, 0, 0, c=1),
    ],
)
def test_a_figure_stays_light_all_over_where_its_axes_alone_cannot(page, draw):
    light, dark = (np.asarray(seen(page, plotted(draw), scheme)) for scheme in ("light", "dark"))
    assert np.array_equal(light, dark)


def test_a_colour_bar_keeps_its_tips_and_its_figure_follows_the_theme():
    made = plotted(lambda ax: ax.figure.colorbar(ax.imshow(GRID), extend="both"))
    styles = " ".join(mark.style for mark in draw_plot(made).marks)
    assert "fill:#440154" in styles and "fill:#fde725" in styles and "var(--ink)" in styles


def test_a_black_cut_out_shows_on_the_dark_page(page):
    made = plotted(lambda ax: ax.imshow([[[0, 0, 0, 255], [0, 0, 0, 0]]]))
    stroke, ground = brightness(seen(page, made, "dark"), 0.512, 0.505)
    assert stroke < 40 and ground > 200


@pytest.mark.parametrize("colours", ["gray", "viridis"])
def test_a_picture_keeps_every_level(colours):
    levels = np.arange(256).reshape(16, 16)
    marks = draw_plot(plotted(lambda ax: ax.imshow(levels, colours, origin="lower"))).marks
    (address,) = re.findall('base64,([^"]*)', "".join(mark.markup for mark in marks))
    stored = np.asarray(Image.open(io.BytesIO(base64.b64decode(address))).convert("RGBA"))
    step = len(stored) // 16
    assert np.array_equal(stored[::step, ::step], colormaps[colours](levels / 255, bytes=True))


def test_drawing_leaves_the_figure_as_it_was():
    made = plotted(PLOTS["crowd"])
    draw_plot(made)
    made.axes[0].lines[0].set_data([0], [0])
    marks = draw_plot(made).marks
    assert marks[0].style == "fill:var(--paper)" and not any("<image" in m.markup for m in marks)


def test_text_on_one_of_the_sites_colours_is_pale():
    marks = draw_plot(
        plotted(lambda ax: ax.pie([1], colors=[KEPT], autopct="%d", textprops={"c": INK}))
    ).marks
    assert [mark.style.split(";")[0] for mark in marks if ">100<" in mark.markup] == [
        "fill:var(--paper)"
    ]


def many_scatters(ax):
    for each in ax.figure.subplots(3, 3).flat:
        each.scatter(*NOISE[:, :1000], 1 + np.arange(1000) % 9)


@pytest.mark.parametrize(
    "draw",
    [
        lambda ax: ax.scatter(*NOISE, 3, NOISE[0]),
        lambda ax: ax.plot(*NOISE.cumsum(axis=1)),
        lambda ax: ax.imshow(np.random.default_rng(0).normal(size=(2000, 2000))),
        many_scatters,
        lambda ax: ax.pcolormesh(NOISE.reshape(300, -1)),
    ],
)
def test_a_huge_plot_is_not_a_huge_file(draw):
    drawing = draw_plot(plotted(draw))
    assert len(to_svg(drawing.marks, drawing.box, drawing.font)) < 250_000


@pytest.mark.parametrize("seed", range(40))
def test_layers_keep_every_mark_and_the_order_of_those_that_meet(seed, monkeypatch):
    monkeypatch.setattr(layers, "OVERLAY_FROM", seed % 2 * 1000)
    chance = random.Random(seed)
    corners = [(chance.randrange(9), chance.randrange(9)) for _ in range(10)]
    marks = [Mark(str(i), "", (x, y, x + 3, y + 3)) for i, (x, y) in enumerate(corners)]
    frames = [[mark for mark in marks if chance.random() < 0.85] for _ in range(3)]
    frames[1][2:4] = frames[1][2:4][::-1]
    backdrop, own, overlay = layers.split(frames)
    for frame, middle in zip(frames, own, strict=True):
        stacked = [*backdrop, *middle, *overlay]
        assert sorted(stacked) == sorted(frame)
        for index, mark in enumerate(frame):
            met = [later for later in frame[index + 1 :] if overlap(mark.box, later.box)]
            assert all(stacked.index(mark) < stacked.index(later) for later in met)


def built(course, before, each_frame, result="Frame({'p': chart})", positions="[1, 2, 3]"):
    source = (
        "import numpy as np\nimport matplotlib.pyplot as plt\n"
        "from matplotlib.patches import Circle\nfrom lessonkit.api import *\n"
        f"def figure():\n    chart = Chart('Title', 'x', 'y'); {before}\n"
        f"    def frame(k):\n        {each_frame}\n        return {result}\n"
        f"    return Figure({positions}, frame)"
    )
    course.write("figures/mine.py", source)
    course.build(figure("mine"))
    return course.data()["frames"]


@pytest.mark.parametrize("limits", ["pass", "chart.axes.set(xlim=(0, 4), ylim=(0, 4))"])
@pytest.mark.parametrize(
    "change",
    [
        "chart.axes.set_xticks([k], [f'own {k}'])",
        "chart.axes.set_title(f'own {k}')",
        "chart.axes.set_xlabel(f'own {k}')",
        "chart.line([0, 1], [0, k], label=f'own {k}'); chart.legend()",
        "chart.line([0, 1], [0, k], label=f'own {k}'); chart.axes.legend()",
        "note.set_text(f'own {k}')",
        "chart.axes.figure.text(0, 0, f'own {k}')",
        "chart.axes.figure.suptitle(f'own {k}')",
    ],
)
def test_each_frame_shows_its_own_change_to_a_chart(course, change, limits):
    frames = built(
        course, f"note = chart.axes.text(0, 0, ''); {limits}", f"chart.dots(k, k); {change}"
    )
    shown = [[t for t in texts(whole(course, frame)) if t.startswith("own")] for frame in frames]
    assert shown == [["own 1"], ["own 2"], ["own 3"]]


@pytest.mark.parametrize(
    "move",
    [
        "p[0] = k; chart.axes.add_patch(Circle(p, 0.3))",
        "disc.center = k, 0; chart.axes.add_patch(disc)",
    ],
)
def test_a_mark_stays_where_its_frame_had_it(course, move):
    before = "p = np.zeros(2); disc = Circle(p, 0.3); chart.axes.set(xlim=(0, 4), ylim=(-1, 1))"
    drawn = (course.page(frame["images"]["p"]) for frame in built(course, before, move))
    first, second, third = (float(re.search(r'(?:d="M|cx=")([\d.]+)', svg)[1]) for svg in drawn)
    assert third - second == pytest.approx(second - first, abs=0.1) and third > first


@pytest.mark.parametrize(
    "change",
    [
        "chart.axes.get_xticklabels()[0].set_fontsize(20 + k)",
        "word.set_fontsize(20 + k); chart.axes.add_artist(word)",
    ],
)
def test_each_frame_shows_its_own_font(course, change):
    frames = built(course, "word = plt.Text(0, 0, 'a'); chart.axes.set_xticks([0])", change)
    sizes = [re.findall(r"font-size:(2\d)px", whole(course, frame)) for frame in frames]
    assert sizes == [["21"], ["22"], ["23"]]


def test_a_legend_is_only_in_the_frame_that_made_it(course):
    frames = built(course, "pass", "chart.dots(k, k, label='name'); k == 1 and chart.legend()")
    assert ["name" in texts(whole(course, frame)) for frame in frames] == [True, False, False]


def test_long_names_and_a_colour_bar_leave_the_plot_its_room(course):
    names = [f"a rather long name, number {n}" for n in range(13)]
    before = (
        "chart.axes.figure.colorbar(chart.axes.imshow(np.eye(13))); "
        f"chart.axes.set_yticks(range(13), {names}); "
        f"chart.axes.set_xticks(range(13), {names}, rotation=90)"
    )
    svg = whole(course, built(course, before, "pass")[0])
    assert float(re.search(r"<image [^>]*matrix\(([\d.]+)", svg)[1]) > 140
    left, _, width, _ = map(float, re.search(r'viewBox="([^"]*)', svg)[1].split())
    assert left < -50 and width > 400 and set(names) <= set(texts(svg))


def test_a_pictures_title_key_and_size_follow_the_frame(course):
    result = "Frame({'p': Picture(np.eye(k), f'Rank {k}', signed=7 * k)})"
    frames = built(course, "pass", "pass", result)
    assert [course.pixels(frame["images"]["p"]).shape for frame in frames] == [
        (1, 1),
        (2, 2),
        (3, 3),
    ]
    assert all(f"Rank {k}" in course.page() and f"+{7 * k}" in course.page() for k in (1, 2, 3))


def test_a_matplotlib_panel_stores_once_what_its_frames_share(course):
    each = "made, ax = plt.subplots(); ax.plot([0, k]); ax.set(ylim=(0, 4), xlabel='shared')"
    frames = built(course, "pass", each, "Frame({'p': made})")
    assert "shared" in texts(course.page(course.data()["backdrops"]["p"]))
    own = [course.page(frame["images"]["p"]) for frame in frames]
    assert len(set(own)) == 3 and max(map(len, own)) < 1500 and "<text" not in "".join(own)
