"""The page printed, and with scripts off."""

import subprocess

import pytest
from browsing import LOADED, colours, hosted
from playwright.sync_api import expect
from printed import pictures_in, sheets_of


def test_the_first_print_from_a_host_is_whole(host, page, program, tmp_path):
    page.goto(f"{host.address}/index.html")
    page.pdf(path=(first := tmp_path / "first.pdf"))
    assert page.locator("article details[open]").count() == 0
    page.wait_for_function(LOADED, arg=".strip img, #banner img")
    page.pdf(path=(later := tmp_path / "later.pdf"))
    # Three stills of two pictures, the original, and three stills of noise.
    assert pictures_in(first) == 3 * 2 + 1 + 3
    for file in (first, later):
        subprocess.run([program("pdftoppm"), "-r", "40", "-singlefile", "-f", "2", file, file])
    assert (tmp_path / "first.pdf.ppm").read_bytes() == (tmp_path / "later.pdf.ppm").read_bytes()
    sheets = sheets_of(first)
    assert all(text in sheets[0] for text in ("Rankk=2", "Rankk=6", "Rankk=32", "Figure1."))
    assert sheets[0].count("dropped") >= 1 and sheets[0].count("layeri") == 3
    whole = "".join(sheets)
    assert all(text in whole for text in ("Power3", "forty-two", "<line>2"))
    assert not any(text in whole for text in ("Download", "Present", "Contents", "JSON"))


def test_wide_things_are_all_on_the_paper_and_links_give_their_address(host, page, tmp_path):
    page.goto(f"{host.address}/more.html")
    page.pdf(path=(file := tmp_path / "more.pdf"), format="A4")
    whole = "".join(sheets_of(file))
    assert all(text in whole for text in ("777", "(2.1)", "888", "999", "example.org/source"))
    # At the width of A4, nothing is cut off, and so the browser need not shrink the page.
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 672, "height": 900})
    assert page.evaluate("document.documentElement.scrollWidth") == 672


def test_no_heading_stands_alone_at_the_foot_of_a_sheet(course, page, tmp_path):
    course.build(
        "".join(f"## Heading\n\n{'Words go here. ' * (n % 7 * 9 + 1)}\n\n" for n in range(90))
    )
    with hosted(course.output) as host:
        page.goto(host.address)
        page.pdf(path=(file := tmp_path / "headings.pdf"))
    sheets = [sheet.strip("0123456789") for sheet in sheets_of(file)]
    assert len(sheets) > 8 and all(sheet.endswith("here.") for sheet in sheets if "H" in sheet)


@pytest.mark.parametrize("name", ["index.html", "offline/index.html"])
def test_with_scripts_off_a_figure_is_the_stills_that_its_author_chose(
    sample, host, scriptless, name
):
    scriptless.goto(f"{host.address}/{name}")
    expect(scriptless.locator(":is(input, button):visible")).to_have_count(0)
    labels = scriptless.locator("#shapes .still .position")
    expect(labels).to_have_text(["Rank k = 2", "Rank k = 6", "Rank k = 32"])
    exact = scriptless.locator("#shapes .still").last.locator("img").first
    original = sample.pixels(sample.data("shapes")["frames"][0]["images"]["original"])
    scriptless.wait_for_load_state("networkidle")
    assert colours(exact).mean() == pytest.approx(original.mean(), abs=3)
    expect(scriptless.locator("#banner img")).to_be_visible()
    scriptless.get_by_role("link", name="a far point").click()
    expect(scriptless.locator("#plane .still").first).to_be_in_viewport()
