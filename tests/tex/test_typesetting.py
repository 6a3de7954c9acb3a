"""Formulas as Chromium draws them."""

import io

import pytest
from PIL import Image


@pytest.fixture
def draw(course, page):
    def draw(markdown):
        course.build(markdown)
        page.goto((course.output / "index.html").as_uri())
        page.evaluate("document.fonts.ready")
        return lambda selector: page.locator(f"article {selector}").first.bounding_box()

    return draw


@pytest.mark.parametrize(
    "command", ["widetilde", "widecheck", "overrightarrow", "overleftrightarrow", "xrightarrow"]
)
def test_a_wide_mark_spans_its_argument(draw, page, command):
    """The mark's box is not stretched with it, so its ink is measured."""
    box = draw(f"$$\\{command}{{xyzw}}$$")
    page.add_style_tag(content="mi { visibility: hidden; }")
    shot = Image.open(io.BytesIO(page.locator(".display").screenshot())).convert("L")
    left, _, right, _ = shot.point(lambda level: level < 200).getbbox()
    assert right - left >= 0.9 * box("mrow:has(> mi)")["width"]


def test_no_gap_follows_a_root(draw):
    box = draw(r"$$\sqrt{x}y$$")
    x, y = box("msqrt > mi"), box("msqrt + mi")
    assert y["x"] - (x["x"] + x["width"]) < 2


def test_a_sized_bar_with_an_index_is_tall(draw):
    box = draw(r"$$\bigg{|}_{0} M$$")
    assert box("mo")["height"] > 2.5 * box("mi")["height"]


def test_three_dots_have_a_width(draw):
    box = draw(r"$$\dddot x \ddddot y$$")
    assert 0 < box("mo")["width"] < box("mover + mover > mo")["width"]


def test_textsf_is_sans_serif(draw, page):
    draw(r"$\textsf{a}$")
    family = page.locator("mtext span").evaluate("span => getComputedStyle(span).fontFamily")
    assert family.endswith("sans-serif")


def test_hebrew_runs_right_to_left_and_its_formulas_do_not(course, draw):
    course.write("site.toml", 'language = "he"')
    box = draw("*אחת* **שתיים** $x + 1$")
    assert box("em")["x"] > box("strong")["x"] > box("mn")["x"] > box("mi")["x"]
