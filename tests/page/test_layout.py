"""Where the parts of a page stand, and how they are told apart."""

import numpy as np
import pytest
from browsing import WATCH_SHIFTS, colours, hosted, resize
from playwright.sync_api import expect
from support import figure

from lessonkit.render.arrangement import GAP, Size, for_page

# The words of captions that lie under their figure's tools, or on a later line.
IN_THE_WAY = """Array.from(document.querySelectorAll(".tools")).flatMap((tools) => {
  const box = tools.getBoundingClientRect(), range = new Range(), found = [];
  const texts = document.createTreeWalker(tools.nextElementSibling, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    range.selectNode(texts.currentNode);
    for (const { top, bottom, right, width } of range.getClientRects()) {
      const middle = (top + bottom) / 2;
      if (width && middle > box.top && (right > box.left || middle > box.bottom)) {
        found.push(texts.currentNode.data);
      }
    }
  }
  return found;
})"""


def show(course, page, width, name="index.html"):
    resize(page, width, 720)
    page.goto((course.output / name).as_uri())
    page.evaluate("document.fonts.ready")


def test_a_phone_sets_two_pictures_side_by_side_and_the_readouts_under_the_controls(lesson, page):
    show(lesson, page, 360)
    first, second, third = (p.bounding_box() for p in page.locator("#photo .live .layers").all())
    assert first["y"] == pytest.approx(second["y"], abs=1) and first["x"] < second["x"]
    controls, numbers = (
        page.locator(f"#photo .{c}").bounding_box() for c in ("controls", "numbers")
    )
    assert second["y"] < controls["y"] < numbers["y"] < third["y"]


@pytest.mark.parametrize("width", [360, 1280])
def test_the_tools_follow_the_captions_last_word(lesson, page, width):
    show(lesson, page, width)
    assert page.locator(".tools").count() > 10 and page.evaluate(IN_THE_WAY) == []


def test_links_and_code_take_no_concepts_colour(course, page):
    code = "```python\ndef f(x):\n    return len('a') + 1  # one\n```\n\n"
    links = "[set](#a?k=2) [go](#a) [away](https://example.org/?a#b)\n\n"
    course.build(links + code + figure("image-rank", id="a", size=8))
    show(course, page, 1280)
    inks = "parts => parts.map((part) => getComputedStyle(part).color)"
    plain = page.locator("body, footer").evaluate_all(inks)
    assert set(page.locator("article > p a, pre span").evaluate_all(inks)) == set(plain)
    for name, line in (("set", "dotted"), ("go", "solid"), ("away", "solid")):
        link = page.get_by_role("link", name=name, exact=True)
        expect(link).to_have_css("text-decoration-style", line)


@pytest.mark.parametrize("width", [700, 1040])
def test_charts_of_one_row_have_one_scale(width):
    sizes = [Size(1.1, 360, 420, is_chart=True), Size(1.6, 330, 385, is_chart=True)]
    first, second = for_page(sizes, width, 440).cells
    assert first.row == second.row and first.width + second.width <= width + 1e-6
    assert (first.width - GAP) / 360 == pytest.approx((second.width - GAP) / 330)


def test_a_lone_page_lists_the_subsections_of_the_readers_section(course, page):
    filler = "A line.\n\n" * 30
    course.build("".join(f"## {name}\n\n{filler}### In {name}\n\n{filler}" for name in "AB"))
    show(course, page, 1280)
    page.evaluate(WATCH_SHIFTS)
    for name in "BA":
        page.get_by_role("heading", name=name, exact=True).evaluate("h => h.scrollIntoView()")
        expect(page.locator(".sections ol a:visible")).to_have_text([f"In {name}"])
    assert page.evaluate("shifted") == 0


def test_a_root_sign_stays_near_the_line(course, page):
    course.build(r"$\sqrt{n}$")
    show(course, page, 1280)
    root, letter = (page.locator(tag).bounding_box() for tag in ("msqrt", "mi"))
    assert root["y"] + root["height"] - letter["y"] - letter["height"] < 7
    assert letter["y"] - root["y"] > 3.5


def test_a_wide_equation_uses_the_margins_and_keeps_its_number_in_view(course, page):
    course.build("## Wide\n\n$$" + "+".join(f"a_{{{n}}}x" for n in range(15)) + r"\label{a}$$")
    for width, scrolls in ((1280, False), (360, True)):
        show(course, page, width)
        display = page.locator(".display")
        assert display.evaluate("e => e.scrollWidth > e.clientWidth + 1") == scrolls
        assert scrolls or display.bounding_box()["width"] > 650
        expect(page.locator("mtext")).to_be_in_viewport(ratio=0.99)
        assert page.evaluate("document.documentElement.scrollWidth") == width


def test_a_chart_says_so_only_while_it_scrolls(sample, page):
    for width, scrolls in ((360, True), (1280, False)):
        show(sample, page, width)
        view, chart = page.locator("#banner .view"), page.locator("#banner .layers")
        assert view.evaluate("e => e.scrollWidth > e.clientWidth") == scrolls
        below = colours(view)[round(chart.bounding_box()["height"]) + 2 :]
        assert np.any(below < 200) == scrolls


def test_a_numbered_chapter_says_its_number_and_keeps_its_title(course, page):
    for name in "ab":
        course.write(f"{name}.md", f"# Part {name}\n\n$$x \\label{{{name}}}$$")
    course.build("# Home")
    before = "parts => parts.map((part) => getComputedStyle(part, '::before').content)"
    show(course, page, 1280, "b.html")
    assert page.locator("main").evaluate_all(before) == ['"Chapter 2"']
    assert page.locator(".chapters a").evaluate_all(before) == ["none", '"1"', '"2"']
    expect(page.locator("h1")).to_have_text("Part b")
    show(course, page, 1280)
    assert page.locator("main").evaluate_all(before) == ["none"]


def test_long_printed_output_scrolls_on_screen_and_is_whole_on_paper(course, page):
    source = "import matplotlib.pyplot as plt\nplt.plot([0, 1])\nprint(*range(300), sep='\\n')"
    course.write("figures/long.py", source)
    course.write("index.md", figure("long"))
    course.build()
    page.goto((course.output / "index.html").as_uri())
    printed = page.locator(".printed:visible")
    assert printed.bounding_box()["height"] < 400
    printed.press("End")
    page.wait_for_function("box => box.scrollTop > 0", arg=printed.element_handle())
    page.emulate_media(media="print")
    assert printed.bounding_box()["height"] > 3000


def test_the_opening_keeps_its_lines_when_the_fonts_arrive(lesson, page):
    resize(page, 360, 640)
    with hosted(lesson.output) as host:
        held = []
        page.route("**/*.woff2", lambda route: held.append(route))
        page.goto(host.address, wait_until="domcontentloaded")
        before = page.locator(".live").first.bounding_box()["y"]
        page.unroute("**/*.woff2")
        page.evaluate("document.fonts.ready")
        assert held and page.evaluate("document.fonts.check('1em \"Lesson Text\"')")
        assert page.locator(".live").first.bounding_box()["y"] == pytest.approx(before, abs=2)
