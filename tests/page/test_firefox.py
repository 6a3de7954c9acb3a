"""Playwright cannot drive a stock Firefox, so this speaks WebDriver BiDi to it."""

import json
import re
import subprocess

import pytest
from browsing import FORMULAS, MEASURE, VISIT
from support import figure
from websockets.sync.client import connect

END_KEY = "\ue010"


class Tab:
    def __init__(self, socket):
        self.socket = socket
        self.send("session.new", capabilities={})
        self.context = self.send("browsingContext.create", type="tab")["context"]

    def send(self, method, **params):
        self.socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        answer = json.loads(self.socket.recv(timeout=60))
        assert answer["type"] == "success", answer
        return answer["result"]

    def open(self, file):
        self.send(
            "browsingContext.navigate", context=self.context, url=file.as_uri(), wait="complete"
        )

    def evaluate(self, script):
        expression = f"Promise.resolve({script}).then((value) => JSON.stringify(value ?? null))"
        target = {"context": self.context}
        answer = self.send(
            "script.evaluate", expression=expression, target=target, awaitPromise=True
        )
        return json.loads(answer["result"]["value"])

    def press(self, key):
        strokes = [{"type": kind, "value": key} for kind in ("keyDown", "keyUp")]
        keyboard = {"type": "key", "id": "keyboard", "actions": strokes}
        self.send("input.performActions", context=self.context, actions=[keyboard])


@pytest.fixture(scope="module")
def firefox(program, tmp_path_factory):
    profile = tmp_path_factory.mktemp("firefox")
    options = ["--headless", "--no-remote", "--profile", profile, "--remote-debugging-port=0"]
    command = [program("firefox-esr", "firefox"), *options]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = next(m for line in process.stderr if (m := re.search(r"ws://\S+", line)))[0]
            with connect(f"{address}/session", proxy=None, max_size=None) as socket:
                yield Tab(socket)
        finally:
            process.terminate()


@pytest.mark.parametrize("name", ["index.html", "offline/index.html"])
def test_firefox_sets_formulas_and_moves_sliders(course, firefox, name):
    course.build(FORMULAS + figure("image-rank", size=16), "--single-file")
    firefox.open(course.output / name)
    letter, bracket, left = firefox.evaluate(MEASURE)
    assert bracket > 3 * letter and 300 < left < 800
    seen = firefox.evaluate(f"({VISIT})(['f', [1, 2, 9]])")
    assert [shown["readouts"][0] for shown in seen] == ["1", "2", "9"]
    assert len({shown["images"][0] for shown in seen}) == 3
    firefox.evaluate("document.querySelector('input').focus()")
    firefox.press(END_KEY)
    assert firefox.evaluate("document.querySelector('input').value") == "16"
