"""The figures in Chromium."""

import numpy as np
import pytest
from browsing import figure_ids, hosted, open_page, visit
from PIL import Image
from playwright.sync_api import expect
from support import figure


@pytest.fixture
def shapes(lesson, page):
    page.goto((lesson.output / "index.html").as_uri())
    page.locator("#shapes").scroll_into_view_if_needed()
    return page.locator("#shapes")


def rank(shown):
    return expect(shown.locator("output").first)


@pytest.mark.parametrize("width", [360, 1280])
def test_from_disk_every_position_shows_its_own_frame_and_nothing_moves(lesson, page, width):
    page.set_viewport_size({"width": width, "height": 800})
    requests, errors = open_page(page, lesson.output / "index.html")
    page.evaluate("document.fonts.ready")
    for id in figure_ids(lesson):
        frames = lesson.data(id)["frames"]
        seen = visit(page, id, range(1, len(frames) + 1))
        for frame, shown in zip(frames, seen, strict=True):
            assert sorted(shown["images"]) == sorted(frame["images"].values())
            assert shown["readouts"] == list(frame["readouts"].values())
            assert all(alt.endswith(frame["alt"]) for alt in shown["alts"])
            assert all(text in shown["spoken"] for text in shown["readouts"])
            assert shown["box"] == seen[0]["box"] and not shown["spills"], id
        assert len({(*shown["images"], *shown["readouts"]) for shown in seen}) == len(frames)
    assert errors == [] and all(address.startswith("file:") for address in requests)


def test_the_keyboard_moves_the_slider_with_a_visible_focus(shapes, page):
    shapes.get_by_role("slider", name="Rank k").focus()
    for key, k in [("ArrowRight", "2"), ("End", "64"), ("Home", "1")]:
        page.keyboard.press(key)
        rank(shapes).to_have_text(k)
    expect(shapes.locator("input")).to_have_css("outline-style", "solid")


def test_a_mouse_drags_it(shapes, page):
    shapes.locator("input").hover(position={"x": 8, "y": 18})
    page.mouse.down()
    page.mouse.move(1279, shapes.locator("input").bounding_box()["y"] + 18, steps=8)
    rank(shapes).to_have_text("64")


def test_a_finger_taps_it(lesson, browser):
    with browser.new_context(viewport={"width": 360, "height": 700}, has_touch=True) as phone:
        page = phone.new_page()
        page.goto((lesson.output / "index.html").as_uri())
        slider = page.locator("#shapes input")
        slider.tap(position={"x": slider.bounding_box()["width"] - 3, "y": 18})
        rank(page.locator("#shapes")).to_have_text("64")


def test_step_buttons(shapes):
    shapes.get_by_role("button", name="Step forward").click(click_count=2)
    rank(shapes).to_have_text("3")
    shapes.get_by_role("button", name="Step back").click()
    rank(shapes).to_have_text("2")


def test_play_waits_to_be_asked_then_pauses_and_stops_at_the_end(lesson, page):
    page.clock.install()
    page.goto((lesson.output / "index.html").as_uri() + "#shapes")
    shapes, slider = page.locator("#shapes"), page.locator("#shapes input")
    page.clock.run_for(5000)
    expect(slider).to_have_value("1")
    shapes.get_by_role("button", name="Play").click()
    rank(shapes).not_to_have_text("1")
    shapes.get_by_role("button", name="Pause").click()
    paused = slider.input_value()
    page.clock.run_for(5000)
    expect(slider).to_have_value(paused)
    slider.fill("62")
    shapes.get_by_role("button", name="Play").click()
    rank(shapes).to_have_text("64")
    expect(shapes.get_by_role("button", name="Play")).to_be_visible()


def test_a_link_restores_the_position(shapes, page):
    shapes.locator("input").fill("17")
    rank(shapes).to_have_text("17")
    address = shapes.get_by_text("Link to this position").evaluate("link => link.href")
    page.goto("about:blank")
    page.goto(address)
    rank(shapes).to_have_text("17")
    expect(shapes).to_be_in_viewport()


@pytest.fixture
def heavy(course):
    """A figure of 300 frames of 70 kB, well below the first screen."""
    noise = np.random.default_rng(0).integers(0, 256, (300, 300), np.uint8)
    Image.fromarray(noise).save(course.content / "noise.png")
    options = {"source": "noise.png", "size": 300, "start": 100, "panels": "reconstruction"}
    course.build("Text.\n\n" * 200 + figure("image-rank", **options))
    frames = [frame["images"]["reconstruction"] for frame in course.data()["frames"]]
    with hosted(course.output) as site:
        yield site, frames


def test_scrolling_by_fetches_only_the_nearest_frames(heavy, page):
    site, frames = heavy
    requests, _ = open_page(page, f"{site}/index.html")
    page.wait_for_load_state("networkidle")
    assert not [address for address in requests if address.endswith(".png")]
    with page.expect_response(f"**/{frames[98]}"), page.expect_response(f"**/{frames[100]}"):
        page.locator("#f").scroll_into_view_if_needed()
    page.wait_for_timeout(300)  # for any request too many
    assert {k for k, name in enumerate(frames, 1) if f"{site}/{name}" in requests} == {99, 100, 101}


def test_while_a_frame_loads_the_last_one_stays_with_its_numbers(heavy, page):
    site, frames = heavy
    held = []
    page.route(
        "**/*.png", lambda r: r.continue_() if frames[99] in r.request.url else held.append(r)
    )
    page.goto(f"{site}/index.html#f", wait_until="domcontentloaded")
    shown = page.locator("#f .live")
    for k in range(101, 140):
        shown.locator("input").fill(str(k))
    rank(shown).to_have_text("100")
    expect(shown.locator("img")).to_have_attribute("src", frames[99])
    assert len(held) == 2  # so that the frame where the drag ends waits behind no queue
    with page.expect_request(f"**/{frames[138]}"):
        held[0].continue_()
    page.unroute("**/*.png")
    rank(shown).to_have_text("139")
    expect(shown.locator("img")).to_have_attribute("src", frames[138])


def test_a_frame_that_failed_is_fetched_again(heavy, page):
    site, frames = heavy
    page.route(f"**/{frames[199]}", lambda route: route.abort(), times=1)
    page.goto(f"{site}/index.html#f")
    shown = page.locator("#f .live")
    shown.locator("input").fill("200")
    page.wait_for_function("['199', '201'].includes(document.querySelector('output').value)")
    shown.locator("input").dispatch_event("input")
    rank(shown).to_have_text("200")
