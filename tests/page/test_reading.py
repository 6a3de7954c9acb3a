"""The page wherever it is read: on any screen, as one file, in any language, by everyone."""

import base64
import re
import shutil

import numpy as np
import pytest
from browsing import (
    FORMULAS,
    LOADED,
    MEASURE,
    colours,
    figure_ids,
    hosted,
    open_page,
    resize,
    visit,
)
from PIL import Image
from playwright.sync_api import expect
from support import ROOT, figure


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


def test_the_single_file_works_alone_and_holds_each_asset_once(sample, page, tmp_path):
    assert 'href="offline/index.html" download="A-course-for-the-' in sample.page()
    alone = shutil.copy(sample.output / "offline/index.html", tmp_path / "lesson.html")
    requests, errors = open_page(page, alone)
    for id in figure_ids(page):
        frames = sample.data(id)["frames"]
        (shown,) = visit(page, id, [len(frames) - 1])
        embedded = [base64.b64decode(address.partition(",")[2]) for address in shown["images"]]
        assert embedded == [(sample.output / n).read_bytes() for n in frames[-1]["images"].values()]
    for font in ("Lesson Math", "Lesson Math Whole"):
        assert page.evaluate(f"document.fonts.load('1em \"{font}\"').then((all) => all.length)")
    assert errors == [] and [a for a in requests if not a.startswith("data:")] == [alone.as_uri()]
    payloads = re.findall(r"base64,([\w+/=]+)", alone.read_text(encoding="utf-8"))
    assert len(payloads) == len(set(payloads)) > 200
    # The site has no url, so its other page is out of reach.
    expect(
        page.locator("a[href]:not([href^='#'], [href^='data:']), nav a:not([href])")
    ).to_have_count(0)
    expect(page.get_by_text("the next page")).to_be_visible()


@pytest.mark.parametrize("scripts", [True, False])
def test_the_single_file_shows_prose_images_and_saves_linked_files(course, browser, scripts):
    Image.new("RGB", (40, 40), "red").save(course.content / "red é.png")
    wide = '<img alt="c" src="../red é.png" srcset="../red%20é.png 1x, ../red%20é.png 2x">'
    course.write("week/table.csv", "a,b")
    course.write(
        "week/one.md", f"![a](<../red é.png>) ![b](<../red é.png>) [table](table.csv) {wide}"
    )
    course.build("# Home", "--single-file")
    alone = shutil.copy(course.output / "offline/week/one.html", course.root / "alone.html")
    shutil.rmtree(course.output)
    with browser.new_context(java_script_enabled=scripts) as context:
        page = context.new_page()
        page.goto(alone.as_uri())
        for alt in "bc":
            assert colours(page.get_by_alt_text(alt))[10, 10].tolist() == [255, 0, 0]
        with page.expect_download() as download:
            page.get_by_text("table").click()
        assert download.value.suggested_filename == "table.csv"
        assert download.value.path().read_text() == "a,b"


def test_on_a_phone_wide_things_scroll_and_stay_readable(host, page):
    resize(page, 360, 640)
    scrolls = "element => (element.scrollLeft = 99, element.scrollLeft)"
    page.goto(f"{host.address}/more.html")
    assert page.locator("table.dataframe").evaluate(scrolls) == 99
    page.goto(f"{host.address}/index.html")
    assert page.locator("#banner .view").evaluate(scrolls) == 99
    image = page.locator("#banner img")
    assert 11 * image.bounding_box()["width"] / int(image.get_attribute("width")) > 8.5


def test_an_authors_column_width_reaches_the_text_and_the_controls(course, page):
    course.write("../templates/custom.css", ":root { --column: 800px; }")
    course.build("Text.\n\n" + figure("image-rank", size=8, caption="A caption."))
    page.goto((course.output / "index.html").as_uri())
    for part in ("article > p", "figcaption", ".control"):
        assert page.locator(part).bounding_box()["width"] == pytest.approx(800, abs=3)


def test_right_to_left_prose_leaves_formulas_and_figures_as_they_are(course, page):
    course.write("site.toml", 'language = "he"')
    course.build("שלום $a < b$\n\n" + figure("image-rank", size=8))
    page.goto((course.output / "index.html").as_uri())
    expect(page.locator("article > p")).to_have_css("direction", "rtl")
    for part in ("math", ".main", ".track", ".buttons", "footer p"):
        expect(page.locator(part)).to_have_css("direction", "ltr")
    main, other = (page.locator(".live > .panel").nth(i).bounding_box() for i in (0, 1))
    assert main["x"] < other["x"]


def test_the_dark_theme_reaches_charts_and_leaves_pictures_alone(host, page):
    page.goto(f"{host.address}/index.html#shapes")
    chart, picture = page.locator("#shapes .live .chart .layers"), page.locator("#shapes .main img")
    page.wait_for_function(LOADED, arg="#shapes .live img")
    light = colours(chart), colours(picture)
    page.emulate_media(color_scheme="dark")
    assert light[0].mean() > 230 and colours(chart).mean() < 45
    assert np.array_equal(colours(picture)[2:-2, 2:-2], light[1][2:-2, 2:-2])


def test_the_contents_keep_the_page_and_the_readers_place_in_view(course, page):
    for number in range(1, 24):
        course.write(
            f"{number // 8}_part/{number}.md", f"# A page with a title of two lines, {number}"
        )
    filler = "A line.\n\n" * 40
    course.write(
        "2_part/23.md", f"# Last\n\n## One\n\n{filler}### Été\n\n{filler}## Two\n\n{filler}"
    )
    course.build("# Home")
    with hosted(course.output) as host:
        page.goto(f"{host.address}/2_part/23.html")
        contents = page.get_by_role("navigation", name="Contents")
        expect(contents.locator("[aria-current=page]")).to_be_in_viewport()
        for heading in ("Été", "Two", "One"):
            contents.get_by_role("link", name=heading, exact=True).click()
            expect(contents.locator("[aria-current=true]")).to_have_text(heading)
        resize(page, 360, 640)
        page.goto(f"{host.address}/2_part/22.html")
        expect(contents.get_by_role("link", name="Home")).to_be_hidden()
        contents.get_by_text("Contents").click()
        expect(contents.get_by_role("link", name="Home")).to_be_in_viewport()


def test_long_contents_follow_the_reader(course, page):
    course.build("".join(f"## Part {number}\n\n" + "A line.\n\n" * 20 for number in range(60)))
    with hosted(course.output) as host:
        page.goto(host.address)
        page.mouse.move(900, 300)
        for name in ("Part 55", "Part 2"):
            page.get_by_role("heading", name=name, exact=True).evaluate("h => h.scrollIntoView()")
            expect(page.locator("nav [aria-current]")).to_have_text(name)
            expect(page.locator("nav [aria-current]")).to_be_in_viewport()


@pytest.mark.parametrize(
    ("name", "line"),
    [
        ("slider.js", 'const panels = figure.querySelectorAll("img[data-label]");'),
        ("math.css", '@font-face { font-family: "Lesson Math"; src: url(fonts/math.woff2); }'),
    ],
)
def test_a_copy_of_an_old_template_that_cannot_work_is_a_fault(course, name, line):
    course.write(f"../templates/{name}", f"/* Mine. */\n{line}\n")
    (fault,) = course.faults("Text.")
    assert f"templates/{name}:2: this copy is from lessonkit 0.1" in fault


def test_a_copy_of_every_shipped_template_builds_the_same_page(course):
    article = course.article(figure("image-rank", size=8))
    shutil.copytree(ROOT / "templates", course.root / "templates")
    assert course.article() == article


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
