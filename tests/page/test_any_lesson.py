"""What must hold for the shipped lesson, whatever it says, and for the sample course."""

import json

import pytest
from axe_playwright_python.sync_playwright import Axe
from browsing import (
    LOADED,
    SIZES,
    WATCH_SHIFTS,
    figure_ids,
    hosted,
    pages_of,
    resize,
    stop_clock,
    visit,
)
from printed import pictures_in, sheets_of
from support import until

OPEN_FOLD_OUTS = "document.querySelectorAll('details').forEach((details) => details.open = true)"

# Of each figure, the height from its main panel to its controls, and that panel's longer side.
# Two pictures that share a phone's width count as one.
SPANS = """Array.from(document.querySelectorAll(".moves"), (figure) => {
  const box = (part) => figure.querySelector(part).getBoundingClientRect();
  figure.scrollIntoView();
  const [main, controls, view] = [".main", ".controls", ".main .view > *"].map(box);
  const span = Math.max(main.bottom, controls.bottom) - Math.min(main.top, controls.top);
  const pictures = innerWidth < 600 && figure.querySelector(".paired") ? 2 : 1;
  return [figure.id, span, Math.max(pictures * view.width, view.height)];
})"""

NEXT_PAINT = "new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)))"
# The parts of the presented figure that lie off the screen or must be scrolled.
CUT_OFF = """Array.from(document.querySelectorAll(
  ".presented .live :is(.layers, math, .dashboard, .table)"
)).filter((part) => {
  const { top, right, bottom, left } = part.getBoundingClientRect();
  const scrolls = part.matches(".dashboard, .table") &&
    (part.scrollWidth > part.clientWidth + 1 || part.scrollHeight > part.clientHeight + 3);
  return scrolls || Math.min(top, left, innerWidth - right, innerHeight - bottom) < 0;
}).map((part) => part.className)"""


@pytest.fixture(params=["lesson", "sample"])
def site(request):
    """The address of each of its pages."""
    course = request.getfixturevalue(request.param)
    with hosted(course.output) as host:
        yield [f"{host.address}/{name}" for name in pages_of(course)]


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 360)])
def test_axe_finds_no_violation(site, page, scheme, width):
    page.emulate_media(color_scheme=scheme)
    resize(page, width, 800)
    options = {"resultTypes": ["violations"], "rules": {"target-size": {"enabled": True}}}
    for address in site:
        page.goto(address)
        page.evaluate(OPEN_FOLD_OUTS)
        results = Axe().run(page, options=options)
        assert results.violations_count == 0, results.generate_report()


@pytest.mark.parametrize("width", [320, 820])
def test_nothing_scrolls_sideways(site, page, width):
    resize(page, width, 600)
    for address in site:
        page.goto(address)
        page.evaluate(OPEN_FOLD_OUTS)
        page.evaluate("document.fonts.ready")
        assert page.evaluate("document.documentElement.scrollWidth") == width, address


@pytest.mark.parametrize("width", [360, 1280])
def test_the_lessons_figures_never_shift(lesson, page, width):
    resize(page, width, 720)
    for name in pages_of(lesson):
        page.goto((lesson.output / name).as_uri())
        page.evaluate(OPEN_FOLD_OUTS)
        page.evaluate("document.fonts.ready.then(() => new Promise(requestAnimationFrame))")
        page.evaluate(WATCH_SHIFTS)
        for id in figure_ids(page):
            last = len(lesson.data(id)["frames"]) - 1
            seen = visit(page, id, sorted({0, last // 2, last}))
            assert [(s["box"], s["spills"]) for s in seen] == [(seen[0]["box"], [])] * len(seen), id
        assert page.evaluate("shifted") == 0


def test_each_main_panel_is_large_and_in_one_view_with_its_controls(site, page):
    for address in site:
        page.goto(address)
        page.evaluate(OPEN_FOLD_OUTS)
        for width, height in SIZES:
            resize(page, width, height)
            for id, span, side in page.evaluate(SPANS):
                assert span <= height and side >= min(280, 0.7 * height), (id, width, height)


@pytest.mark.parametrize(("width", "height"), [(360, 640), (1280, 720)])
def test_each_page_of_the_lesson_is_usable_within_300_kb(lesson, page, width, height):
    resize(page, width, height)
    stop_clock(page)  # the stills for paper come seconds later
    for name in pages_of(lesson):
        with hosted(lesson.output) as host:  # a new one, so that nothing is cached
            page.goto(f"{host.address}/{name}")
            until(lambda: page.evaluate(LOADED, ":nth-child(1 of .figure) .live img"))
            page.evaluate("document.fonts.ready")
            page.wait_for_timeout(500)  # for whatever else it asks for
            assert host.bytes_sent() <= 300_000, name


def test_a_step_restyles_and_lays_out_only_its_own_figure(lesson, browser, page):
    """Work on the whole of a long page would cost a slow phone several display frames."""
    page.goto((lesson.output / "index.html").as_uri())
    page.evaluate("document.fonts.ready")
    id = page.locator(".explorable:has([data-drag])").first.get_attribute("id")
    visit(page, id, [0, 1, 2])  # so that they have loaded
    page.evaluate(NEXT_PAINT)
    reasons = "disabled-by-default-devtools.timeline.invalidationTracking"
    browser.start_tracing(page=page, categories=["devtools.timeline", reasons])
    for _ in range(2):
        page.evaluate("id => document.getElementById(id).step(-1)", id)
        page.evaluate(NEXT_PAINT)
    work = [event.get("args", {}) for event in json.loads(browser.stop_tracing())["traceEvents"]]
    assert 0 < max(each.get("elementCount", 0) for each in work) < 200
    assert 0 < max(each.get("beginData", {}).get("totalObjects", 0) for each in work) < 1000
    touched = {each.get("data", {}).get("nodeName", "").partition(" ")[0] for each in work}
    assert "SPAN" in touched and not touched & {"BODY", "MAIN", "ARTICLE"}


def test_present_shows_the_whole_of_each_figure(site, page):
    resize(page, 1920, 1080)
    for address in site:
        page.goto(address)
        page.evaluate("document.fonts.ready")
        for id in figure_ids(page):
            page.locator(f"#{id} .present").dispatch_event("click")
            assert page.evaluate(CUT_OFF) == [], id


def test_the_lessons_first_print_has_every_figure_whole_on_one_sheet(lesson, page, tmp_path):
    with hosted(lesson.output) as host:
        page.goto(f"{host.address}/index.html")
        page.pdf(path=(first := tmp_path / "first.pdf"), format="A4")
        page.wait_for_function(LOADED, arg=".strip img")
        page.pdf(path=(later := tmp_path / "later.pdf"), format="A4")
    sheets = sheets_of(first)
    assert sheets == sheets_of(later) and pictures_in(first) == pictures_in(later) > 0
    for number, figure in enumerate(page.locator(".explorable").all(), 1):
        labels = figure.locator(".still .position").all_text_contents()
        stills = ["".join(label.split()) for label in labels]
        assert any(all(t in sheet for t in (*stills, f"Figure{number}.")) for sheet in sheets)
