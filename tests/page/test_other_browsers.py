"""Firefox, and WebKit, which is what every iPhone uses. Playwright drives neither as installed."""

import base64
import contextlib
import json
import os
import socket
import subprocess
import sys
from http.client import HTTPConnection
from pathlib import Path

import pytest
from browsing import FORMULAS, MEASURE, VISIT
from printed import pictures_in, sheets_of
from support import until
from websockets.sync.client import connect

END_KEY, RIGHT_KEY = "\ue010", "\ue014"


class Tab:
    def press(self, key):
        strokes = [{"type": kind, "value": key} for kind in ("keyDown", "keyUp")]
        self.act({"type": "key", "id": "keyboard", "actions": strokes})

    def drag(self, selector, right=0, down=0):
        box = self.evaluate(f"document.querySelector('{selector}').getBoundingClientRect()")
        x, y = int(box["x"] + box["width"] / 2), int(box["y"] + box["height"] / 2)
        moves = [
            {"type": "pointerMove", "x": x, "y": y},
            {"type": "pointerDown", "button": 0},
            {"type": "pointerMove", "x": x + right, "y": y + down},
            {"type": "pointerUp", "button": 0},
        ]
        self.act({"type": "pointer", "id": "mouse", "actions": moves})

    def shows(self, id, text):
        output = f"document.querySelector('#{id} .slider output').value"
        until(lambda: self.evaluate(output) == text)


class Firefox(Tab):
    """Over WebDriver BiDi."""

    def __init__(self, connection):
        self.connection = connection
        self.send("session.new", capabilities={})
        self.context = self.send("browsingContext.create", type="tab")["context"]

    def send(self, method, **params):
        self.connection.send(json.dumps({"id": 1, "method": method, "params": params}))
        answer = json.loads(self.connection.recv(timeout=60))
        assert answer["type"] == "success", answer
        return answer["result"]

    def open(self, address):
        self.send("browsingContext.navigate", context=self.context, url=address, wait="complete")

    def evaluate(self, script):
        expression = f"Promise.resolve({script}).then((value) => JSON.stringify(value ?? null))"
        target = {"context": self.context}
        answer = self.send(
            "script.evaluate", expression=expression, target=target, awaitPromise=True
        )
        return json.loads(answer["result"]["value"])

    def act(self, source):
        self.send("input.performActions", context=self.context, actions=[source])

    def print(self, file):
        file.write_bytes(
            base64.b64decode(self.send("browsingContext.print", context=self.context)["data"])
        )
        return file


class WebKit(Tab):
    """Over classic WebDriver."""

    def __init__(self, port):
        self.port, self.session = port, "/session"
        self.session += "/" + self.send("", capabilities={})["sessionId"]
        self.send("/window/rect", width=1280, height=900)

    def send(self, path, method="POST", **body):
        with contextlib.closing(HTTPConnection("127.0.0.1", self.port, timeout=60)) as connection:
            connection.request(method, self.session + path, json.dumps(body))
            answer = connection.getresponse()
            value = json.load(answer)["value"]
        assert answer.status == 200, value
        return value

    def open(self, address):
        self.send("/url", url=address)

    def evaluate(self, script):
        script = f"return Promise.resolve({script}).then((value) => JSON.stringify(value ?? null))"
        return json.loads(self.send("/execute/sync", script=script, args=[]))

    def act(self, source):
        self.send("/actions", actions=[source])


@contextlib.contextmanager
def running(*command, **options):
    with subprocess.Popen(command, text=True, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@pytest.fixture(scope="module")
def firefox(program, tmp_path_factory):
    profile = tmp_path_factory.mktemp("firefox")
    options = ["--headless", "--no-remote", "--profile", profile, "--remote-debugging-port=0"]
    (profile / "user.js").write_text('user_pref("network.dns.disabled", true);')  # no calls home
    server = profile / "WebDriverBiDiServer.json"
    with running(program("firefox-esr", "firefox"), *options):
        port = json.loads(until(lambda: server.exists() and server.read_text()))["ws_port"]
        with connect(f"ws://127.0.0.1:{port}/session", proxy=None, max_size=None) as connection:
            yield Firefox(connection)


@pytest.fixture(scope="module")
def desktop(program):
    """The environment for a program that needs a screen."""
    screen = ["-screen", "0", "1400x1000x24", "-noreset"]
    with running(program("Xvfb"), "-displayfd", "1", *screen, stdout=subprocess.PIPE) as server:
        yield os.environ | {"DISPLAY": f":{server.stdout.readline().strip()}"}


@pytest.fixture(scope="module")
def webkit(program, desktop):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]

    def is_listening():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    with running(program("WebKitWebDriver"), f"--port={port}", env=desktop):
        until(is_listening)
        tab = WebKit(port)
        yield tab
        tab.send("", "DELETE")


@pytest.fixture(params=["firefox", "webkit"])
def tab(request):
    return request.getfixturevalue(request.param)


def test_formulas_are_set(course, tab):
    course.build(FORMULAS)
    tab.open((course.output / "index.html").as_uri())
    letter, bracket, left = tab.evaluate(MEASURE)
    assert bracket > 2.5 * letter and 300 < left < 800


@pytest.mark.parametrize("folder", ["", "offline/"])
def test_controls_handles_and_links_work(sample, host, tab, folder):
    tab.open(f"{host.address}/{folder}more.html#turn?angle=90")
    tab.shows("turn", "90°")
    tab.drag("#turn .handle", -170, 150)
    tab.shows("turn", "180°")
    seen = tab.evaluate(f"({VISIT})(['turn', [0, 12]])")
    assert seen[1]["formulas"] == ["R=[−0.50−0.870.87−0.50]"] and seen[0]["box"] == seen[1]["box"]

    tab.open(f"{host.address}/{folder}index.html#shapes?k=4")
    tab.evaluate("document.querySelector('#shapes input').focus()")
    tab.press(END_KEY)
    tab.shows("shapes", "32")
    tab.evaluate("document.querySelector('#shapes figcaption a').click()")
    tab.shows("shapes", "6")
    tab.evaluate("history.back()")
    tab.shows("shapes", "4")
    seen = tab.evaluate(f"({VISIT})(['plane', [3, 195]])")
    assert [shown["readouts"]["Sum"] for shown in seen] == ["0", "12"]
    assert seen[0]["box"] == seen[1]["box"] and seen[0]["images"] != seen[1]["images"]

    tab.evaluate("document.querySelector('#shapes .present').click()")
    tab.press(RIGHT_KEY)
    tab.shows("shapes", "5")
    assert tab.evaluate("document.querySelector('#shapes .main img').height / innerHeight") > 0.6


@pytest.fixture(params=["firefox", "webkit"])
def printer(request, program, tmp_path):
    program("pdftotext")
    file = tmp_path / "printed.pdf"

    def with_firefox(address):
        tab = request.getfixturevalue("firefox")
        tab.open(address)
        return tab.print(file)

    def with_webkit(address):
        program("WebKitWebDriver")  # which brings the library
        command = [sys.executable, Path(__file__).with_name("webkit_printer.py"), address, file]
        own = {"GTK_PRINT_BACKENDS": "file", "LANGUAGE": "en", "XDG_CACHE_HOME": str(tmp_path)}
        subprocess.run(command, env=request.getfixturevalue("desktop") | own, timeout=120)
        return file

    return with_firefox if request.param == "firefox" else with_webkit


def test_the_first_print_is_whole(host, printer):
    assert pictures_in(file := printer(f"{host.address}/index.html")) >= 3 * 2 + 1 + 3
    assert all(text in "".join(sheets_of(file)) for text in ("Rankk=6", "Power3", "forty-two"))


def test_wide_things_are_all_on_the_paper(host, printer):
    whole = "".join(sheets_of(printer(f"{host.address}/more.html")))
    assert all(text in whole for text in ("777", "(2.1)", "888", "999"))
