"""A figure's controls, handles and links, in Chromium."""

import gzip

import pytest
from browsing import centre, figure_ids, hosted, open_page, resize, stop_clock, swipe, visit
from playwright.sync_api import expect
from support import ROOT, figure, own_figure, until


def positions(page, id="shapes"):
    """What the figure's sliders say of the frame that it shows."""
    return expect(page.locator(f"#{id} .slider output"))


def go(page, host, address):
    page.goto(f"{host.address}/{address}")
    return page.locator("#" + address.partition("#")[2].partition("?")[0])


def test_the_script_is_small():
    assert len(gzip.compress((ROOT / "templates/slider.js").read_bytes())) <= 4000


@pytest.mark.parametrize("width", [360, 1280])
@pytest.mark.parametrize("name", ["index.html", "more.html"])
def test_from_disk_every_position_shows_its_own_frame_and_nothing_moves(sample, page, width, name):
    resize(page, width, 800)
    requests, errors = open_page(page, sample.output / name)
    for id in figure_ids(page):
        frames = sample.data(id)["frames"]
        seen = visit(page, id, range(len(frames)))
        for frame, shown in zip(frames, seen, strict=True):
            assert shown["images"] == list(frame["images"].values())
            assert shown["alts"][0].endswith(frame["alt"])
            assert shown["printed"] == frame["readouts"].pop("", "")
            frame["readouts"].pop("Rank k", None)  # its slider says it
            assert shown["readouts"] == frame["readouts"]
            assert shown["cells"] == [cell for row in frame.get("table", ()) for cell in row]
            assert all(text in shown["spoken"] for text in shown["readouts"].values())
            assert shown["box"] == seen[0]["box"] and not shown["spills"], id
    assert errors == [] and all(address.startswith("file:") for address in requests)


def test_titles_keys_and_formulas_follow_the_frame(host, page):
    go(page, host, "more.html#turn")
    (shown,) = visit(page, "turn", [12])
    assert shown["titles"] == ["Turned by 120°"] and shown["positions"] == ["120°"]
    assert shown["formulas"] == ["R=[−0.50−0.870.87−0.50]"]
    expect(go(page, host, "index.html#sizes?n=3").locator(".live .key")).to_have_text("−200+200")


def test_each_sort_of_control_is_a_native_one(host, page):
    plane = go(page, host, "index.html#plane")
    plane.get_by_role("slider", name="y").fill("7")
    plane.get_by_role("radio", name="square & flat").check()
    plane.get_by_role("checkbox", name="large").check()
    expect(plane.get_by_role("img")).to_have_accessible_name(
        "A point on a plane. A square & flat point at 1, 6."
    )
    expect(plane.get_by_role("cell", name="<i>")).to_be_visible()
    cell = page.locator("#cell")
    before = cell.locator(".live img:not([class])").get_attribute("src")
    cell.get_by_role("combobox").select_option("the group numbered 3")
    expect(cell.locator(".live img:not([class])")).not_to_have_attribute("src", before)
    expect(cell.get_by_role("slider")).to_have_count(1)
    expect(cell.locator(".controls")).to_contain_text("only = 5")
    expect(page.locator("#banner input")).to_have_count(0)


def test_the_keyboard_moves_a_slider_with_a_visible_focus(host, page):
    slider = go(page, host, "index.html#shapes").get_by_role("slider", name="Rank k")
    slider.focus()
    for key, k in [("ArrowRight", "3"), ("End", "32"), ("Home", "1")]:
        page.keyboard.press(key)
        positions(page).to_have_text(k)
    expect(slider).to_have_css("outline-style", "solid")


def test_a_slider_shows_its_ends_and_marks(host, page):
    turn = go(page, host, "more.html#turn")
    expect(turn.locator(".end")).to_have_text(["0°", "180°"])
    mark, slider = turn.locator(".mark > span"), turn.get_by_role("slider")
    assert centre(mark)[0] == pytest.approx(centre(slider)[0], abs=1)


def test_step_buttons_and_play(host, page):
    stop_clock(page)
    shapes = go(page, host, "index.html#shapes")
    slider = shapes.get_by_role("slider")
    shapes.get_by_role("button", name="Step forward").click(click_count=2)
    shapes.get_by_role("button", name="Step back").click()
    positions(page).to_have_text("3")
    shapes.get_by_role("button", name="Play").click()
    page.clock.run_for(300)
    positions(page).to_have_text("4")
    shapes.get_by_role("button", name="Pause").click()
    page.clock.run_for(2000)
    expect(slider).to_have_value("4")
    slider.fill("31")
    positions(page).to_have_text("31")
    shapes.get_by_role("button", name="Play").click()
    for _ in range(2):
        page.clock.run_for(300)
        positions(page).to_have_text("32")
    shapes.get_by_role("button", name="Play").click()  # it has stopped, and starts again
    expect(slider).to_have_value("1")


def test_a_mouse_drags_a_point_over_a_plane_and_leaves_the_other_controls(host, page):
    plane = go(page, host, "index.html#plane?x=5&y=4&large=true")
    positions(page, "plane").to_have_text(["5", "4"])
    goal = centre(plane.locator(".handle"))
    plane.get_by_role("slider", name="x").fill("1")
    positions(page, "plane").to_have_text(["0", "4"])
    plane.locator(".handle").hover()
    expect(plane.locator("[data-drag]")).to_have_css("cursor", "grab")
    page.mouse.down()
    page.mouse.move(*goal, steps=4)
    positions(page, "plane").to_have_text(["5", "4"])
    page.mouse.move(1279, 1)  # out of the panel
    page.mouse.up()
    page.mouse.move(*goal)
    positions(page, "plane").to_have_text(["6", "6"])
    expect(plane.get_by_role("slider", name="x")).to_have_value("7")
    expect(plane.get_by_role("checkbox")).to_be_checked()


def test_a_finger_drags_the_handle_upwards_and_the_page_stays(host, phone):
    handle = go(phone, host, "index.html#plane?y=0").locator(".handle")
    positions(phone, "plane").to_have_text(["1", "0"])
    top, start = phone.evaluate("scrollY"), centre(handle)
    swipe(phone, start, start - (0, 230))
    positions(phone, "plane").to_have_text(["1", "6"])
    assert phone.evaluate("scrollY") == top


@pytest.mark.parametrize("part", ["[type=range]", "[data-drag]"])
def test_a_swipe_only_scrolls_while_a_tap_or_a_sideways_drag_sets(host, phone, part):
    turn = go(phone, host, "more.html#turn?angle=10")
    positions(phone, "turn").to_have_text("10°")
    phone.evaluate("""window.changes = 0; new MutationObserver(() => changes++).observe(
        document.querySelector("#turn output"), { childList: true })""")
    top, start = phone.evaluate("scrollY"), centre(turn.locator(part))
    swipe(phone, start, start - (3, 100))
    phone.wait_for_function(f"scrollY > {top + 50}")
    phone.wait_for_timeout(400)  # the page glides to rest, and any wrong frame arrives
    assert phone.evaluate("changes") == 0
    expect(turn.get_by_role("slider")).to_have_value("2")
    turn.locator(part).scroll_into_view_if_needed()
    start = centre(turn.locator(part))
    swipe(phone, start, start - (160, 0))
    positions(phone, "turn").to_have_text("0°" if "range" in part else "180°")
    phone.touchscreen.tap(start[0] + 155, start[1])
    positions(phone, "turn").not_to_have_text("0°" if "range" in part else "180°")


def test_a_link_in_the_prose_sets_its_figure_and_back_returns(host, page):
    resize(page, 1280, 900)
    shapes = go(page, host, "index.html#shapes")
    page.evaluate("window.stayed = true")
    shapes.get_by_role("slider").fill("11")
    top = page.evaluate("scrollY")
    for _ in range(2):  # the same link works again
        page.get_by_role("link", name="rank 6").click()
        positions(page).to_have_text("6")
        shapes.get_by_role("slider").fill("11")
    assert page.evaluate("scrollY") == top and page.url.endswith("#shapes?k=6")
    page.get_by_role("link", name="a far point").click()
    positions(page, "plane").to_have_text(["5", "2"])
    expect(page.get_by_role("radio", name="square & flat")).to_be_checked()
    expect(page.locator("#plane .controls")).to_be_in_viewport(ratio=1)
    expect(page.locator("#plane .main")).to_be_in_viewport(ratio=0.99)
    page.go_back()
    positions(page, "plane").to_have_text(["1", "2"])
    positions(page).to_have_text("6")
    page.wait_for_function(f"scrollY === {top} && stayed")
    page.evaluate("history.go(-2)")
    positions(page).to_have_text("11")


def test_the_address_and_the_figure_agree_through_the_back_forward_cache(host, page):
    page.add_init_script("""addEventListener("pageshow", (event) => setTimeout(() => {
        const shown = document.querySelector(".slider output").value;
        fetch(`/seen ${event.persisted} ${location.hash.slice(1).replace("?", " ")} ${shown}`);
    }, 300))""")
    go(page, host, "index.html#shapes?k=20")
    positions(page).to_have_text("20")
    page.locator("#shapes input").fill("3")
    page.get_by_role("link", name="the next page").click()
    positions(page, "turn").to_have_text("120°")
    # Playwright loses sight of a page that comes out of the cache, so the page tells the host.
    page.evaluate("history.back()")
    until(lambda: "seen%20true%20shapes%20k=20%2020" in host.asked)


def test_the_position_link_is_copied_and_nothing_else_changes(host, page):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    stop_clock(page)
    plane = go(page, host, "index.html#plane")
    page.get_by_text("An answer").click()
    plane.get_by_role("radio", name="square & flat").check()
    plane.get_by_role("link", name="Link to this position").click()
    expect(plane.get_by_text("Link copied")).to_be_visible()
    expect(page.get_by_text("forty-two")).to_be_visible()
    assert page.url.endswith("#plane")
    copied = page.evaluate("navigator.clipboard.readText()")
    assert copied == f"{page.url}?x=1&y=2&shape=square+%26+flat&large=false"
    page.goto("about:blank")
    page.goto(copied)
    expect(plane.get_by_role("radio", name="square & flat")).to_be_checked()
    expect(plane.locator(".main")).to_be_in_viewport()


@pytest.mark.parametrize(("query", "shown"), [("34", "30°"), ("1e9", "180°"), ("up", "30°")])
def test_a_value_that_is_gone_gives_the_nearest(host, page, query, shown):
    go(page, host, "more.html#turn?angle=100")
    positions(page, "turn").to_have_text("100°")
    go(page, host, f"more.html#turn?angle={query}&gone=1")
    positions(page, "turn").to_have_text(shown)


def test_a_link_opens_the_fold_out_that_holds_its_figure(course, page):
    own_figure(course)
    inside = f"<details><summary>More</summary>\n\n{figure('own')}\n</details>"
    course.build(f"[One](#f?k=1)\n\n{inside}")
    with hosted(course.output) as host:
        page.goto(host.address)
        page.get_by_role("link", name="One").click()
        expect(page.locator("#f .slider output")).to_be_in_viewport()
        positions(page, "f").to_have_text("1")


@pytest.mark.parametrize(("width", "height"), [(1920, 1080), (700, 380), (360, 640)])
def test_present_fills_the_screen_and_goes_on_to_the_next_figure(host, page, width, height):
    resize(page, width, height)
    shapes = go(page, host, "index.html#shapes")
    shapes.get_by_role("button", name="Present").click()
    page.wait_for_function("document.fullscreenElement")
    assert shapes.locator(".live").bounding_box() == {"x": 0, "y": 0} | page.viewport_size
    assert shapes.locator(".main img").bounding_box()["width"] > 0.62 * min(width, height)
    page.keyboard.press("ArrowRight")
    positions(page).to_have_text("3")
    expect(page.get_by_role("link")).to_have_count(0)
    for id in ["sizes", "plane", "cell", "banner", "banner"]:
        page.get_by_role("button", name="Next figure").click()
        for part in page.locator(f"#{id} :is(.main .layers, .controls)").all():
            expect(part).to_be_in_viewport(ratio=0.99)
    page.keyboard.press("PageUp")
    page.keyboard.press("Escape")
    expect(page.locator("#cell").get_by_role("button", name="Present")).to_be_focused()
    expect(page.locator("#cell .main")).to_be_in_viewport()
    page.wait_for_function("!document.fullscreenElement")
