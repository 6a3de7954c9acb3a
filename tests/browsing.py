"""Driving the page as a reader would."""

import contextlib
import functools
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

# Each slider goes to each given frame; the result is what the figure then shows.
VISIT = """async ([id, numbers]) => {
  const figure = document.getElementById(id), slider = figure.querySelector("input"), seen = [];
  const all = (selector) => Array.from(figure.querySelectorAll(selector));
  figure.scrollIntoView(); // or a lazy image would never load
  for (const number of numbers) {
    slider.value = number;
    slider.dispatchEvent(new Event("input"));
    for (let tries = 0; figure.classList.contains("waiting") && tries < 2000; tries++) {
      await new Promise((resume) => setTimeout(resume, 1));
    }
    const images = all("img[data-label]");
    seen.push({
      images: images.map((image) => image.getAttribute("src")),
      alts: images.map((image) => image.alt),
      readouts: all("output").map((output) => output.textContent),
      spoken: slider.getAttribute("aria-valuetext"),
      box: [figure.offsetHeight, ...all("dd, input").flatMap((e) => [e.offsetLeft, e.offsetWidth])],
      spills: all("output").some(
        (o) => o.scrollHeight > o.clientHeight + 1 || o.scrollWidth > o.clientWidth + 1),
    });
    await Promise.all(images.map((image) => image.decode()));
  }
  return seen;
}"""


def visit(page, id, numbers):
    return page.evaluate(VISIT, [id, list(numbers)])


def figure_ids(lesson):
    return sorted(file.stem for file in (lesson.output / "data").glob("*.json"))


def open_page(page, address):
    """Returns the lists in which requests and errors go on being noted."""
    requests, errors = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("pageerror", lambda error: errors.append(str(error)))
    page.on("requestfailed", lambda request: errors.append(request.url))
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))
    page.goto(address if isinstance(address, str) else address.as_uri())
    return requests, errors


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextlib.contextmanager
def hosted(folder):
    handler = functools.partial(QuietHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


FORMULAS = r"""$x$

$$\left(\begin{matrix} a \\ b \\ c \end{matrix}\right) + y \label{tall}$$
"""
# The heights of the letter and of the bracket, and where the bracket stands.
MEASURE = """document.fonts.ready.then(() => {
  const box = (selector) => document.querySelector(selector).getBoundingClientRect();
  return [box("mi").height, box(".display mo").height, box(".display mo").left];
})"""
