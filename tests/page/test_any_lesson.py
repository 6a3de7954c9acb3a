"""What must hold for the shipped lesson, whatever it says, and for the sample course."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from browsing import SIZES, WATCH_SHIFTS, figure_ids, hosted, pages_of, resize, visit

OPEN_FOLD_OUTS = "document.querySelectorAll('details').forEach((details) => details.open = true)"

# Of each figure, the height from its main panel to its controls, and that panel's longer side.
SPANS = """Array.from(document.querySelectorAll(".moves"), (figure) => {
  const box = (part) => figure.querySelector(part).getBoundingClientRect();
  figure.scrollIntoView();
  const [main, controls, view] = [".main", ".controls", ".main .view > *"].map(box);
  const span = Math.max(main.bottom, controls.bottom) - Math.min(main.top, controls.top);
  return [figure.id, span, Math.max(view.width, view.height)];
})"""


@pytest.fixture(params=["lesson", "sample"])
def site(request):
    return request.getfixturevalue(request.param)


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 360)])
def test_axe_finds_no_violation(site, page, scheme, width):
    page.emulate_media(color_scheme=scheme)
    resize(page, width, 800)
    options = {"resultTypes": ["violations"], "rules": {"target-size": {"enabled": True}}}
    for name in pages_of(site):
        page.goto((site.output / name).as_uri())
        page.evaluate(OPEN_FOLD_OUTS)
        results = Axe().run(page, options=options)
        assert results.violations_count == 0, results.generate_report()


@pytest.mark.parametrize("width", [320, 820])
def test_nothing_scrolls_sideways(site, page, width):
    resize(page, width, 600)
    for name in pages_of(site):
        page.goto((site.output / name).as_uri())
        page.evaluate(OPEN_FOLD_OUTS)
        page.evaluate("document.fonts.ready")
        assert page.evaluate("document.documentElement.scrollWidth") == width, name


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
    for name in pages_of(site):
        page.goto((site.output / name).as_uri())
        page.evaluate(OPEN_FOLD_OUTS)
        for width, height in SIZES:
            resize(page, width, height)
            for id, span, side in page.evaluate(SPANS):
                assert span <= height and side >= min(280, 0.7 * height), (id, width, height)


@pytest.mark.parametrize(("width", "height"), [(360, 640), (1280, 720)])
def test_each_page_of_the_lesson_is_usable_within_300_kb(lesson, page, width, height):
    resize(page, width, height)
    page.clock.install()
    page.clock.pause_at(2e9)  # the stills for paper come seconds later
    for name in pages_of(lesson):
        with hosted(lesson.output) as host:  # a new one, so that nothing is cached
            page.goto(f"{host.address}/{name}", wait_until="networkidle")
            assert host.bytes_sent() <= 300_000, name
