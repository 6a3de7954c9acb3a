"""Driving the page as a reader would, over a network that tests can spoil."""

import contextlib
import gzip
import io
import threading
import time
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import numpy as np
from PIL import Image

LATENCY = 0.03
SIZES = [(360, 640), (700, 380), (680, 720), (1280, 720), (1920, 1080)]

# The controls are set to each given frame; the result is what the figure then shows.
VISIT = """async ([id, frames]) => {
  const figure = document.getElementById(id), seen = [];
  const all = (selector) => Array.from(figure.querySelectorAll(selector));
  const texts = (selector) => all(selector).map((element) => element.textContent);
  figure.closest("details")?.setAttribute("open", "");
  figure.scrollIntoView();
  await document.fonts.ready;
  for (const frame of frames) {
    for (const box of all(".control")) {
      const { stride, values } = JSON.parse(box.dataset.control);
      const value = (Math.floor(frame / stride) % values.length) + 1;
      for (const input of box.querySelectorAll("input, select")) {
        if (input.matches("[type=range], select")) input.value = value;
        else input.checked = +input.value === value;
      }
    }
    figure.querySelector("input, select")?.dispatchEvent(new Event("input", { bubbles: true }));
    for (let tries = 0; figure.matches(".waiting") && tries < 4000; tries++) {
      await new Promise((resume) => setTimeout(resume, 1));
    }
    const images = all(".live img:not([class])");
    seen.push({
      images: images.map((image) => image.getAttribute("src")),
      alts: images.map((image) => image.alt),
      positions: texts(".slider output"),
      readouts: Object.fromEntries(all(".live dl > div").map((readout) =>
        Array.from(readout.children, (part) => part.textContent)).filter(([label]) => label)),
      printed: texts(".printed output").join(""),
      titles: texts(".live .panel-title"),
      formulas: texts(".live .maths .view [data-slot]"),
      cells: texts(".live .table [data-slot] :is(th, td)"),
      spoken: figure.querySelector("[type=range]")?.getAttribute("aria-valuetext"),
      box: [figure, ...all(".live :is(dd, input, .view, .table)")].flatMap(
        (e) => [e.offsetLeft, e.offsetWidth, e.offsetHeight]),
      spills: all(".swapped > [data-slot]").filter((o) =>
        o.scrollHeight > o.clientHeight + 3 || o.scrollWidth > o.clientWidth + 3
      ).map((o) => o.textContent),
    });
    await Promise.all(images.map((image) => image.decode()));
  }
  return seen;
}"""
LOADED = """(selector) => Array.from(document.querySelectorAll(selector)).every(
  (image) => image.complete && image.naturalWidth)"""
WATCH_SHIFTS = """window.shifted = 0;
new PerformanceObserver((list) => list.getEntries().forEach((entry) => (shifted += entry.value)))
  .observe({ type: "layout-shift" })"""


def visit(page, id, frames):
    return page.evaluate(VISIT, [id, list(frames)])


def pages_of(course):
    names = (file.relative_to(course.output).as_posix() for file in course.output.rglob("*.html"))
    return sorted(name for name in names if not name.startswith(("404", "offline/")))


def figure_ids(page):
    return page.locator(".explorable").evaluate_all("figures => figures.map(({ id }) => id)")


def resize(page, width, height):
    page.set_viewport_size({"width": width, "height": height})


def stop_clock(page):
    """The page's timers then wait for `page.clock.run_for`, however slow the machine is."""
    page.clock.install()
    page.clock.pause_at(4e9)


def colours(locator):
    return np.asarray(Image.open(io.BytesIO(locator.screenshot())).convert("RGB"), float)


def open_page(page, address):
    """Returns the lists in which requests and errors go on being noted."""
    requests, errors = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("pageerror", lambda error: errors.append(str(error)))
    page.on("requestfailed", lambda request: errors.append(request.url))
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))
    page.goto(address if isinstance(address, str) else address.as_uri())
    return requests, errors


def swipe(page, start, end):
    """With a finger."""
    send = page.context.new_cdp_session(page).send
    for step, (x, y) in enumerate(np.linspace(start, end, 12).tolist()):
        kind = "touchMove" if step else "touchStart"
        send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
    send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def centre(locator):
    box = locator.bounding_box()
    return np.array([box["x"] + box["width"] / 2, box["y"] + box["height"] / 2])


class Handler(SimpleHTTPRequestHandler):
    def __init__(self, request, client, server):
        super().__init__(request, client, server, directory=server.folder)

    def send_head(self):
        is_held = self.server.holds(name := urlsplit(self.path).path[1:])
        self.server.asked.append(name)
        time.sleep(LATENCY)
        if is_held:
            self.server.released.wait()
        return super().send_head()

    def copyfile(self, source, output):
        output.write(source.read(self.server.stop_at if self.path.endswith(".html") else -1))
        if rest := source.read():
            self.server.released.wait()
            output.write(rest)

    def log_message(self, *_):
        pass


class Host(ThreadingHTTPServer):
    """Until `released` is set, a request for which `holds` is true hangs, and so does a page past
    its first `stop_at` bytes."""

    request_queue_size = 64

    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), Handler)
        self.folder, self.asked, self.released = folder, [], threading.Event()
        self.holds, self.stop_at = lambda _name: False, -1
        self.address = f"http://127.0.0.1:{self.server_port}"

    def handle_error(self, *_):
        pass  # the browser has hung up

    def bytes_sent(self):
        """As a host that compresses text would send them."""
        files = [(self.folder / name).read_bytes() for name in set(self.asked)]
        return sum(min(len(data), len(gzip.compress(data))) for data in files)


@contextlib.contextmanager
def hosted(folder):
    with Host(folder) as host:
        threading.Thread(target=host.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield host
        finally:
            host.released.set()
            host.shutdown()


FORMULAS = r"""$x$

$$\left(\begin{matrix} a \\ b \\ c \end{matrix}\right) + y \label{tall}$$
"""
# The heights of the letter and of the bracket, and where the bracket stands.
MEASURE = """document.fonts.ready.then(() => {
  const box = (selector) => document.querySelector(selector).getBoundingClientRect();
  return [box("mi").height, box(".display mo").height, box(".display mo").left];
})"""
