"""The preview server, with a browser open on it while the files change."""

import contextlib
import http.client
import re
import shutil
import signal
import socket
import subprocess
import threading
import time
from pathlib import Path

import pytest
from playwright.sync_api import expect
from support import figure, fresh_files, own_figure, until

PATIENT = {"timeout": 30_000}


class Preview:
    def __init__(self, course, options):
        self.course, self.lines = course, []
        self.process = course.start("serve", "--port", 0, *options, stderr=subprocess.STDOUT)
        self.listener = threading.Thread(target=self.listen)
        self.listener.start()

    def listen(self):
        for line in self.process.stdout:
            self.lines.append(line)

    @property
    def port(self):
        return int(until(lambda: re.search(r"http://127\.0\.0\.1:(\d+)/", "".join(self.lines)))[1])

    @property
    def address(self):
        return f"http://127.0.0.1:{self.port}/"

    def get(self, path="/", **headers):
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.port)) as connection:
            connection.request("GET", path, headers=headers)
            response = connection.getresponse()
            return response.status, response.read().decode(errors="replace")

    def shows(self, text, path="/"):
        return until(lambda: text in self.get(path)[1])

    def settles(self):
        """A loop would never stop printing."""

        def quiet():
            before = len(self.lines)
            started = time.monotonic()
            self.get("/")  # slower on a busy machine, and so is a build
            time.sleep(1.2 + 20 * (time.monotonic() - started))
            return len(self.lines) == before

        return until(quiet)


@pytest.fixture
def serve(course):
    previews = []

    def start(markdown, *options):
        course.write("index.md", markdown)
        previews.append(preview := Preview(course, options))
        until(lambda: preview.port)
        return preview

    yield start
    for preview in previews:
        preview.process.send_signal(signal.SIGINT)
        try:
            assert preview.process.wait(30) == 0
        finally:
            preview.process.kill()
            preview.listener.join()
        assert preview.lines[-1] == "Stopped.\n"
        assert "Traceback" not in "".join(preview.lines)


def test_only_the_site_is_served_and_nothing_of_the_preview_is_published(course, serve):
    course.write("week 1/index.md", "Week one.")
    course.write("marks.csv", "SECRET")
    preview = serve("Hello.")
    (course.output / "thesis.txt").write_text("SECRET")
    assert preview.get("/week%201/")[0] == preview.get("/index.html?f=2")[0] == 200
    assert preview.get("/week%201")[0] == 302
    for path in ("/../content/marks.csv", "/%2e%2e/content/marks.csv", "/thesis.txt", "/assets/"):
        status, body = preview.get(path)
        assert (status, "SECRET" in body) == (404, False)
    assert preview.get(Host="elsewhere.example")[0] == 403
    assert "lk-faults" in preview.get()[1]
    assert course.files() == fresh_files(course) | {"thesis.txt": b"SECRET"}


@pytest.mark.skipif(not Path("/proc/net/tcp").exists(), reason="reads Linux's table of sockets")
def test_the_server_listens_on_loopback_only(serve):
    port = serve("Hello.").port
    listening = re.findall(rf"(\w+):{port:04X} 0+:0000 0A", Path("/proc/net/tcp").read_text())
    assert listening == ["0100007F"]


def test_a_port_in_use_is_a_wrong_call(course):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        process = course.start("serve", "--port", taken.getsockname()[1])
        err = process.communicate(timeout=30)[1]
    assert (process.returncode, err.count("\n")) == (2, 1)
    assert "choose another with --port" in err


def test_a_save_reloads_and_keeps_the_readers_place(course, serve, page):
    own_figure(course)
    filler = "A line.\n\n" * 60
    fold_out = "<details><summary>More</summary>\n\nHidden.\n\n</details>\n\n"
    chapter = f"{filler}{fold_out}{figure('own', frames=9)}\n{filler}"
    page.goto(serve(f"{chapter}First.").address)
    page.get_by_text("More", exact=True).click()
    page.locator("#f input").fill("6")
    expect(page.locator("#f output")).to_have_text("5")
    top = page.evaluate("scrollBy({top: 37, behavior: 'instant'}), scrollY")
    assert top > 500
    for ending in ("Second.", "Third."):
        course.write("index.md", chapter + ending)
        expect(page.locator("article")).to_contain_text(ending, **PATIENT)
        expect(page.locator("#f output")).to_have_text("5")
        expect(page.get_by_text("Hidden.")).to_be_visible()
        until(lambda: page.evaluate("scrollY") == top)


@pytest.mark.parametrize("first", ["Good.", r"$\fracc$"], ids=["later", "from the start"])
def test_a_fault_shows_as_text_until_the_next_good_save(course, serve, page, first):
    page.goto(serve(first).address)
    banner = page.locator("#lk-faults")
    expect(page.locator("body")).to_contain_text(first.strip("$"))
    own_figure(course, "raise ValueError('<b>bold</b>')")
    course.write("index.md", figure("own"))
    expect(banner).to_contain_text("figures/own.py:9: ValueError: <b>bold</b>", **PATIENT)
    page.reload()
    expect(banner).to_be_visible()
    course.write("index.md", "Mended.")
    expect(page.locator("article")).to_contain_text("Mended.", **PATIENT)
    expect(banner).to_have_count(0)


def test_saves_by_rename_and_in_bursts(course, serve):
    preview = serve("Start.")
    index = course.content / "index.md"
    course.write(".index.md.tmp", "Renamed over.").replace(index)
    assert preview.shows("Renamed over.")
    index.rename(backup := course.content / "index.md~")
    course.write("index.md", "Written anew.")
    backup.unlink()
    assert preview.shows("Written anew.")
    for number in range(100):
        course.write(f"week{number % 5}/page.md", f"Burst {number}.")
        if number % 30 == 0:
            shutil.rmtree(course.content / "week0")
        time.sleep(number % 3 * 0.004)
    assert preview.shows("Burst 99.", "/week4/page.html")
    assert preview.settles()
    assert course.files() == fresh_files(course)


@pytest.mark.parametrize("then", ["value = 1", "value = 1 / 0"], ids=["good", "failing"])
def test_a_figure_that_writes_files_starts_no_loop(course, serve, then):
    writing = (
        "import tempfile\n"
        "(scratch := Path(tempfile.mkdtemp(dir=CONTENT)) / 'log').write_text(str(time.time()))\n"
        "(CONTENT / 'log.txt').read_text()\n"
        "scratch.replace(CONTENT / 'log.txt')\n"
        "scratch.parent.rmdir()\n"
    )
    course.write("log.txt", "")
    own_figure(course, writing + then)
    preview = serve(figure("own"))
    assert preview.settles()
    builds = len(preview.lines)
    course.write("log.txt", "The author's own save.")
    until(lambda: len(preview.lines) > builds)
    assert preview.settles()


def test_a_figure_that_writes_through_a_c_library_starts_no_loop(course, serve):
    writing = "sqlite3.connect(CONTENT / 'n.db').execute('PRAGMA user_version = 1')"
    own_figure(course, f"import sqlite3\n{writing}\nvalue = 1")
    preview = serve(figure("own"))
    assert preview.settles()


def test_a_replaced_content_folder_is_watched_again(course, serve):
    preview = serve("Start.")
    for number, remove in enumerate([shutil.rmtree, lambda old: old.rename(course.root / "old")]):
        remove(course.content)
        course.write("index.md", f"Replaced {number}.")
        assert preview.shows(f"Replaced {number}.")
        course.write("index.md", f"Edited {number}.")
        assert preview.shows(f"Edited {number}.")
    said = len(preview.lines)
    shutil.rmtree(course.content)
    until(lambda: "content: No such file" in "".join(preview.lines[said:]))
    course.write("index.md", "Back.")
    assert preview.shows("Back.")


def test_a_templates_folder_made_later_is_watched(course, serve, page):
    page.goto(serve("Hello.").address)
    (course.root / "templates").mkdir()
    for colour in ("rgb(1, 2, 3)", "rgb(4, 5, 6)"):
        (course.root / "templates/custom.css").write_text(f"article p {{ color: {colour} }}")
        expect(page.locator("article p")).to_have_css("color", colour, **PATIENT)


def test_an_output_and_a_cache_inside_the_content_start_no_loop(course, serve):
    course.output, course.cache = course.content / "site", course.content / "cache"
    preview = serve("Start.")
    shutil.rmtree(course.output)
    shutil.rmtree(course.cache)
    course.write("index.md", "Again.")
    assert preview.shows("Again.")
    assert preview.settles()


def test_a_browser_may_keep_only_files_that_are_named_by_their_content(course, serve):
    course.write("assets/my-diagram-1.txt", "A name as long as a hash.")
    preview = serve("[notes](assets/my-diagram-1.txt)")
    (script,) = (name for name in course.files() if name.endswith(".js"))
    for name, rule in ((script, "max-age=600"), ("assets/my-diagram-1.txt", "no-cache")):
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", preview.port)) as server:
            server.request("HEAD", f"/{name}")
            response = server.getresponse()
            assert (response.status, response.getheader("Cache-Control")) == (200, rule)


@pytest.mark.parametrize("mend", ["figures/own.py", "index.md", "go"])
def test_a_save_cancels_an_endless_figure(course, serve, mend):
    preview = serve("Start.")
    own_figure(
        course,
        "value = 1\nif not (CONTENT / 'go').exists():\n    print('looping')\n    while True: pass",
    )
    course.write("index.md", figure("own", caption="Mended."))
    until(lambda: "looping\n" in preview.lines)
    own_figure(course) if mend.endswith(".py") else course.write(mend, "Mended.")
    assert preview.shows("Mended.")


def test_a_slow_build_and_a_stopped_server_are_shown(course, serve, page):
    preview = serve("Start.")
    page.goto(preview.address)
    status = page.locator("#lk-status")
    own_figure(course, "value = 1\nwhile not (CONTENT.parent / 'go').exists(): time.sleep(0.05)")
    course.write("index.md", figure("own", caption="Done."))
    expect(status.get_by_text("Building…")).to_be_visible(**PATIENT)
    (course.root / "go").touch()
    expect(page.locator("article")).to_contain_text("Done.", **PATIENT)
    expect(page.get_by_text("Building…")).to_have_count(0, **PATIENT)
    preview.process.send_signal(signal.SIGINT)
    expect(status).to_contain_text("The preview has stopped", **PATIENT)


def test_a_new_warning_is_open_and_an_old_one_is_folded(course, serve, page):
    course.write("marks.csv", "a,b\n1,2\n# <b>checked</b>\n2,5\n4,3\n")
    chapter = figure("pca", source="marks.csv")
    page.goto(serve(chapter).address)
    warning = page.locator("#lk-status pre")
    expect(warning).to_contain_text("marks.csv:3: note")
    expect(warning).to_be_visible()
    course.write("index.md", chapter + "\nEdited.")
    expect(page.locator("article")).to_contain_text("Edited.", **PATIENT)
    expect(page.locator("#lk-status summary")).to_have_text("1 message")
    expect(warning).to_be_hidden()


DRAFT = "---\ndraft: true\n---\n# Exam\n\nSECRET question.\n\n"
EXERCISE = "/// exercise\nAdd.\n///\n\n/// solution\nSECRET answer.[^a]\n///\n\n[^a]: Hint."


def test_drafts_and_withheld_solutions_are_marked_and_never_published(course, serve, page):
    own_figure(course)
    course.write("site.toml", "solutions = false\n")
    course.write("exam.md", DRAFT + figure("own", frames=3) + "\n[paper](paper.txt)")
    course.write("paper.txt", "SECRET paper")
    preview = serve(f"# Sheet\n\n{EXERCISE}", "--single-file")
    assert "left out 1 draft and 1 solution;" in "".join(preview.lines)
    page.goto(preview.address)
    expect(page.locator("#lk-status")).to_have_text(
        "1 solution withheld: shown only in this preview"
    )
    page.locator(".solution summary").click()
    expect(page.get_by_text("SECRET answer.")).to_be_visible()
    expect(page.get_by_text("Hint.")).to_be_visible()
    page.emulate_media(media="print")
    expect(page.get_by_text("SECRET answer.")).to_be_hidden()
    expect(page.get_by_text("Hint.")).to_be_hidden()
    page.emulate_media(media="screen")
    page.locator("footer a.lk-to-draft").click()
    expect(page.locator("#lk-status")).to_have_text("Draft: this page is not published")
    page.locator("#f input").fill("3")
    expect(page.locator("#f output")).to_have_text("2")
    assert preview.get("/paper.txt") == (200, "SECRET paper")
    assert "SECRET" not in preview.get("/offline/index.html")[1]
    assert course.files() == fresh_files(course, "--single-file")
    assert not [name for name, data in course.files().items() if b"SECRET" in data]


def test_a_fault_in_a_draft_is_shown_and_stops_no_other_page(course, serve, page):
    course.write("exam.md", DRAFT)
    course.write("old.md", "Old.")
    preview = serve("First.")
    page.goto(f"{preview.address}exam.html")
    course.write("exam.md", DRAFT + r"$\fracc$")
    expect(page.locator("#lk-status pre")).to_contain_text("exam.md:8:", **PATIENT)
    expect(page.locator("article")).to_contain_text("SECRET question.")
    course.write("index.md", "Second.")
    assert preview.shows("Second.")
    (course.content / "old.md").unlink()
    until(lambda: preview.get("/old.html")[0] == 404)
    (course.content / "exam.md").unlink()
    expect(page.locator("#lk-status")).to_contain_text("The site has no exam.html.", **PATIENT)
    page.get_by_text("Go to the first page").click()
    expect(page.locator("article")).to_contain_text("Second.")


def test_an_open_page_follows_its_file_to_a_new_name(course, serve, page):
    week = course.write("week 1.md", "Week one.")
    page.goto(f"{serve('Start.').address}week%201.html")
    week.rename(course.content / "café.md")
    expect(page.locator("#lk-status")).to_have_text("week 1.html is now café.html", **PATIENT)
    expect(page.locator("article")).to_contain_text("Week one.")
