"""The page wherever it is read: hosted, as one file, on paper, without scripts, by everyone."""

import base64
import io
import re
import shutil

import numpy as np
import pytest
from axe_playwright_python.sync_playwright import Axe
from browsing import FORMULAS, MEASURE, figure_ids, hosted, open_page, visit
from PIL import Image
from playwright.sync_api import expect
from pypdf import PdfReader
from support import figure

OPEN_FOLD_OUTS = "document.querySelectorAll('details').forEach((details) => details.open = true)"


def colours(locator):
    return np.asarray(Image.open(io.BytesIO(locator.screenshot())).convert("RGB"), float)


def test_the_site_works_under_a_sub_path(lesson, page, tmp_path):
    (tmp_path / "course").symlink_to(lesson.output)
    with hosted(tmp_path) as site:
        requests, errors = open_page(page, f"{site}/course/")
        assert visit(page, "shapes", [9])[0]["readouts"][0] == "9"
        links = page.locator("a:not([href^='http'], [href^='#']), link")
        for address in set(links.evaluate_all("links => links.map((link) => link.href)")):
            assert page.request.get(address).ok, address
    assert errors == [] and all(address.startswith(f"{site}/course/") for address in requests)


def test_the_site_has_what_a_host_and_a_link_preview_need(course, page):
    course.write("site.toml", 'url = "https://example.org/course"')
    course.build('# A "title"\n\nFirst $x_1$ words.\n\n' + figure("image-rank", size=8))
    assert course.files()[".nojekyll"] == b""
    page.goto((course.output / "index.html").as_uri())

    def meta(name):
        return page.locator(f"meta[name='{name}'], meta[property='{name}']").get_attribute(
            "content"
        )

    assert (meta("og:title"), meta("description")) == ('A "title"', "First x_1 words.")
    assert meta("og:image").removeprefix("https://example.org/course/") in course.files()
    assert page.locator("link[rel=icon]").get_attribute("href") in course.files()
    requests, errors = open_page(page, course.output / "404.html")
    assert len(requests) == 1 and errors == []
    expect(page.get_by_role("link")).to_have_attribute(
        "href", "https://example.org/course/index.html"
    )


def test_the_single_file_works_alone_and_holds_each_asset_once(lesson, page, tmp_path):
    assert (
        'href="offline/index.html" download="Low-rank-approximation-and-PCA.html"' in lesson.page()
    )
    alone = shutil.copy(lesson.output / "offline/index.html", tmp_path / "lesson.html")
    requests, errors = open_page(page, alone)
    for id in figure_ids(lesson):
        last = lesson.data(id)["frames"][-1]
        (shown,) = visit(page, id, [len(lesson.data(id)["frames"])])
        embedded = {base64.b64decode(address.partition(",")[2]) for address in shown["images"]}
        assert embedded == {(lesson.output / n).read_bytes() for n in last["images"].values()}
    assert (
        page.evaluate("document.fonts.load('1em \"Lesson Math\"').then((fonts) => fonts.length)")
        == 1
    )
    assert errors == [] and [a for a in requests if not a.startswith("data:")] == [alone.as_uri()]
    payloads = re.findall(r"base64,([\w+/=]+)", alone.read_text(encoding="utf-8"))
    assert len(payloads) == len(set(payloads)) > 500


@pytest.mark.parametrize("scripts", [True, False])
def test_the_single_file_shows_prose_images_and_saves_linked_files(course, browser, scripts):
    Image.new("RGB", (40, 40), "red").save(course.content / "red é.png")
    course.write("week/table.csv", "a,b")
    course.write("week/one.md", "![a](<../red é.png>) ![b](<../red é.png>) [table](table.csv)")
    course.build("# Home", "--single-file")
    alone = shutil.copy(course.output / "offline/week/one.html", course.root / "alone.html")
    shutil.rmtree(course.output)
    with browser.new_context(java_script_enabled=scripts) as context:
        page = context.new_page()
        page.goto(alone.as_uri())
        assert colours(page.get_by_alt_text("b"))[20, 20].tolist() == [255, 0, 0]
        with page.expect_download() as download:
            page.get_by_text("table").click()
        assert download.value.suggested_filename == "table.csv"
        assert download.value.path().read_text() == "a,b"


@pytest.mark.parametrize("name", ["index.html", "offline/index.html"])
def test_with_scripts_off_each_figure_is_a_labelled_strip(lesson, browser, name):
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto((lesson.output / name).as_uri())
        expect(page.locator("input:visible")).to_have_count(0)
        expect(page.locator(".still:visible")).to_have_count(3 * len(figure_ids(lesson)))
        labels = page.locator("#shapes .still .position")
        expect(labels).to_have_text(["Rank k = 1", "Rank k = 16", "Rank k = 64"])
        exact = page.locator("#shapes .still").last.locator("img").first
        original = lesson.pixels(lesson.data("shapes")["frames"][0]["images"]["original"])
        assert colours(exact).mean() == pytest.approx(original.mean(), abs=3)
        expect(page.locator("math").first).to_have_css("math-style", "compact")


def test_printing_opens_the_fold_outs_and_splits_no_figure(lesson, page):
    page.goto((lesson.output / "index.html").as_uri())
    sheets = PdfReader(io.BytesIO(page.pdf(format="Letter"))).pages
    texts = ["".join(sheet.extract_text().split()) for sheet in sheets]
    assert any("centringremovestheconstant" in text for text in texts)  # the last answer
    assert page.locator("article details[open]").count() == 0
    starts = page.locator(".still:first-child .position").all_text_contents()
    for number, start in enumerate(starts, 1):
        (sheet,) = (text for text in texts if f"Figure{number}." in text)
        assert "".join(start.split()) in sheet
    assert len(sheets[0].images) >= 3


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 360)])
def test_axe_finds_no_violation(lesson, page, scheme, width):
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": width, "height": 800})
    page.goto((lesson.output / "index.html").as_uri())
    page.evaluate(OPEN_FOLD_OUTS)
    options = {"resultTypes": ["violations"], "rules": {"target-size": {"enabled": True}}}
    results = Axe().run(page, options=options)
    assert results.violations_count == 0, results.generate_report()


def test_nothing_scrolls_sideways_at_320_px(lesson, page):
    page.set_viewport_size({"width": 320, "height": 600})
    page.goto((lesson.output / "index.html").as_uri())
    page.evaluate(OPEN_FOLD_OUTS)
    assert (
        page.evaluate("document.fonts.ready.then(() => document.documentElement.scrollWidth)")
        == 320
    )


def test_the_dark_theme_reaches_charts_and_leaves_pictures_alone(lesson, page):
    page.goto((lesson.output / "index.html").as_uri() + "#shapes")
    chart, picture = (
        page.locator("#shapes .live .chart .layers"),
        page.locator("#shapes .live img").first,
    )
    page.wait_for_function(
        "Array.from(document.querySelectorAll('#shapes .live img')).every((i) => i.complete)"
    )
    light = colours(chart), colours(picture)
    page.emulate_media(color_scheme="dark")
    assert light[0].mean() > 230 and colours(chart).mean() < 45
    assert np.array_equal(colours(picture)[2:-2, 2:-2], light[1][2:-2, 2:-2])


def test_brackets_stretch_and_a_numbered_equation_is_on_the_screen(course, page):
    course.build(FORMULAS)
    page.goto((course.output / "index.html").as_uri())
    letter, bracket, left = page.evaluate(MEASURE)
    assert bracket > 4 * letter and 400 < left < 700


def test_a_wide_brace_is_painted_from_end_to_end(course, page):
    course.build(r"$$\underbrace{\phantom{a+b+c+d+e+f+g+h+i+j+k+l+m+n}}$$")
    page.goto((course.output / "index.html").as_uri())
    page.evaluate("document.fonts.ready")
    inked = (colours(page.locator(".display")).min(axis=(0, 2)) < 200).sum()
    assert inked > 0.95 * page.locator("munder").bounding_box()["width"] > 300


@pytest.mark.parametrize(("tex", "fonts"), [(r"\sum \alpha \mathbf{x}", 0), (r"\mathfrak{g}", 1)])
def test_the_whole_font_is_fetched_only_for_a_rare_symbol(course, page, tex, fonts):
    course.build(f"${tex}$")
    requests, _ = open_page(page, course.output / "index.html")
    page.wait_for_load_state("networkidle")
    sizes = [len(data) for name, data in course.files().items() if any(name in a for a in requests)]
    assert sum(size > 300_000 for size in sizes) == fonts
