"""The page on a network that is slow, fails, or has moved on."""

import shutil

import numpy as np
import pytest
from browsing import LOADED, hosted, open_page, stop_clock
from PIL import Image
from playwright.sync_api import expect
from support import Course, figure, own_figure, until


@pytest.fixture(scope="module")
def heavy_course(tmp_path_factory):
    """A figure of 200 frames of 35 kB, well below the first screen."""
    course = Course(tmp_path_factory.mktemp("heavy"))
    noise = np.random.default_rng(0).integers(0, 256, (200, 200), np.uint8)
    Image.fromarray(noise).save(course.content / "noise.png")
    options = {"source": "noise.png", "size": 200, "start": 100, "panels": "reconstruction"}
    course.build("Text.\n\n" * 200 + figure("image-rank", **options))
    return course


@pytest.fixture
def heavy(heavy_course):
    with hosted(heavy_course.output) as host:
        frames = heavy_course.data()["frames"]
        yield host, {f["position"]: f["images"]["reconstruction"] for f in frames}


def rank(page, id="f"):
    return expect(page.locator(f"#{id} .slider output"))


def notice(page, id="f"):
    return expect(page.locator(f"#{id}").get_by_text("has not arrived"))


def test_the_site_works_under_a_sub_path(sample, page, tmp_path):
    (tmp_path / "course").symlink_to(sample.output)
    with hosted(tmp_path) as host:
        requests, errors = open_page(page, f"{host.address}/course/#shapes?k=9")
        rank(page, "shapes").to_have_text("9")
        links = page.locator("a:not([href^='http'], [href^='#']), link")
        for address in set(links.evaluate_all("links => links.map((link) => link.href)")):
            assert page.request.get(address).ok, address
        assert errors == [] and all(a.startswith(f"{host.address}/course/") for a in requests)


def test_heavy_frames_are_fetched_ahead_only_once_the_pointer_comes(heavy, page):
    host, frames = heavy
    stop_clock(page)  # before the stills for paper are fetched
    page.goto(host.address, wait_until="networkidle")
    assert sum(name.endswith((".png", ".js")) for name in host.asked) == 1  # the script alone
    with page.expect_response(f"**/{frames[100]}"):
        page.evaluate("f.scrollIntoView()")
    page.wait_for_timeout(300)  # for any request too many
    assert [k for k, name in frames.items() if name in host.asked] == [100]
    page.locator("#f input").hover()
    until(lambda: frames[90] in host.asked and frames[110] in host.asked)


def test_while_a_frame_loads_the_last_one_stays_with_its_numbers(heavy, page):
    host, frames = heavy
    stop_clock(page)
    host.holds = lambda name: name.endswith(".png") and name != frames[100]
    page.goto(f"{host.address}/#f", wait_until="domcontentloaded")
    page.locator("#f input").hover()
    until(lambda: frames[101] in host.asked)
    for k in range(101, 120):
        page.locator("#f input").fill(str(k))
    rank(page).to_have_text("100")
    expect(page.locator("#f .live img")).to_have_attribute("src", frames[100])
    assert sum(frames[k] in host.asked for k in range(101, 120)) <= 4  # so there is no long queue
    host.released.set()
    rank(page).to_have_text("119")
    expect(page.locator("#f .live img")).to_have_attribute("src", frames[119])


def test_requests_that_hang_are_said_and_tried_again(heavy, page):
    host, frames = heavy
    stop_clock(page)
    page.goto(f"{host.address}/#f")
    page.locator("#f input").fill("101")
    rank(page).to_have_text("101")
    host.holds = lambda _name: True
    page.locator("#f input").fill("150")
    until(lambda: frames[150] in host.asked)
    host.holds = lambda name: name != frames[150]
    page.clock.run_for(4100)
    notice(page).to_be_visible()
    page.clock.resume()
    rank(page).to_have_text("150")
    notice(page).to_be_hidden()


def test_a_figure_met_offline_says_so_and_recovers_by_itself(sample, course, page):
    shutil.copytree(sample.content / "figures", course.content / "figures")
    course.build("Text.\n\n" * 400 + figure("plane"))
    with hosted(course.output) as host:
        page.goto(host.address)
        page.context.set_offline(True)
        page.evaluate("f.scrollIntoView()")
        notice(page).to_be_visible()
        assert not page.evaluate(LOADED, ".live img")
        page.context.set_offline(False)
        notice(page).to_be_hidden()
        page.wait_for_function(LOADED, arg=".live img")
        assert page.locator(".live img").count() > 1  # the axes too


def test_a_republished_site_offers_a_reload_and_stops_asking(course, page):
    own_figure(course)
    course.build(figure("own", frames=400))
    with hosted(course.output) as host:
        stop_clock(page)
        page.goto(host.address, wait_until="networkidle")
        course.build(figure("own", frames=400, option=2))
        page.locator("#f input").fill("300")
        page.get_by_role("button", name="Play").click()
        expect(page.get_by_text("has been updated")).to_be_visible()
        page.clock.run_for(5000)
        page.wait_for_timeout(300)
        host.asked.clear()
        page.clock.run_for(10_000)
        page.wait_for_timeout(100)
        assert host.asked == []
        with page.expect_navigation():
            page.get_by_role("button", name="Reload").click()
        page.locator("#f input").fill("300")
        rank(page).to_have_text("299")


def test_a_slider_moved_before_the_page_has_loaded_is_caught_up_with(sample, host, page):
    whole = (sample.output / "index.html").read_bytes()
    host.stop_at = whole.index(b'id="cell"')
    page.goto(f"{host.address}/index.html", wait_until="commit")
    page.locator("#shapes input").fill("17")
    rank(page, "shapes").to_have_text("2")
    host.released.set()
    rank(page, "shapes").to_have_text("17")


def test_a_single_file_shows_its_first_figure_while_the_rest_is_on_its_way(sample, host, page):
    whole = (sample.output / "offline/index.html").read_bytes()
    host.stop_at = whole.index(b'id="sizes"')
    assert host.stop_at < 400_000 < len(whole) / 2
    page.goto(f"{host.address}/offline/index.html", wait_until="commit")
    expect(page.locator("#shapes figcaption")).to_be_visible()
    page.wait_for_function(LOADED, arg="#shapes .live img")
    page.locator("#shapes input").fill("17")
    host.released.set()
    rank(page, "shapes").to_have_text("17")
