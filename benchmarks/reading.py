"""What the built lesson costs a reader, measured in Chromium over a slowed network."""

import gzip
import shutil
import statistics
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import Browser, Locator, Page, sync_playwright

Row = tuple[str, str]
NETWORK = {"offline": False, "latency": 30, "downloadThroughput": 2.5e6, "uploadThroughput": -1}
TEXT = (".html", ".css", ".js", ".svg")
WATCH = """window.shift = 0;
new PerformanceObserver((list) => list.getEntries().forEach(({ value }) => (shift += value)))
  .observe({ type: "layout-shift", buffered: true })"""
# Each move is sent as a display frame starts. Its time runs until that frame has been painted,
# and it is late if the figure was not whole by then. A move that changes nothing is not counted.
DRAG = """async (part) => {
  const figure = part.closest("figure"), images = [...figure.querySelectorAll(".live img")];
  const { x, y, width, height } = part.getBoundingClientRect(), moves = [];
  for (let step = 0; step <= 40; step++) {
    await new Promise(requestAnimationFrame);
    const started = performance.now(), before = figure.address;
    if (part.matches("input")) {
      part.value = 1 + ((part.max - 1) * step) / 40;
      part.dispatchEvent(new Event("input", { bubbles: true }));
    } else {
      const clientX = x + width * (0.5 + 0.35 * Math.cos(step / 6));
      const clientY = y + height * (0.5 + 0.35 * Math.sin(step / 6));
      part.dispatchEvent(new PointerEvent("pointermove", { clientX, clientY, bubbles: true }));
    }
    const late = figure.matches(".waiting") || images.some((image) => !image.complete);
    await new Promise((painted) => scheduler.postTask(painted, { priority: "user-blocking" }));
    if (figure.address !== before) moves.push([performance.now() - started, late]);
    await new Promise((rest) => setTimeout(rest, 30));
  }
  return moves;
}"""


class Handler(SimpleHTTPRequestHandler):
    """Lets the browser keep files, as GitHub Pages does."""

    def end_headers(self) -> None:
        self.send_header("Cache-Control", "max-age=600")
        super().end_headers()

    def log_message(self, *_: object) -> None:
        pass


@contextmanager
def hosting(output: Path) -> Iterator[str]:
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=str(output))) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def kilobytes(*files: Path) -> float:
    """As a host that compresses text would send them."""
    contents = ((file.suffix, file.read_bytes()) for file in files)
    return sum(len(gzip.compress(d) if suffix in TEXT else d) for suffix, d in contents) / 1e3


def measure_reading(output: Path) -> Iterator[Row]:
    script = Path(__file__).parent.parent / "templates/slider.js"
    yield "Script, gzipped", f"{kilobytes(script):.2f} kB"
    total = sum(file.stat().st_size for file in output.rglob("*") if file.is_file())
    yield "The whole site", f"{total / 1e6:.1f} MB"
    with sync_playwright() as playwright, hosting(output) as site:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for width, height in ((360, 640), (1280, 720)):
            page, fetched = first_screen(browser, site, width, height)
            size = kilobytes(*(output / address.removeprefix(site) for address in fetched))
            yield f"Fetched at {width} px for the first screen, text gzipped", f"{size:.0f} kB"
            yield f"Layout shift at {width} px while it loads", f"{page.evaluate('shift'):.2g}"
        yield from dragging(page)
        yield "Axe violations, light and dark", str(violations(page))


def first_screen(browser: Browser, site: str, width: int, height: int) -> tuple[Page, set[str]]:
    page = browser.new_page(viewport={"width": width, "height": height})
    devtools = page.context.new_cdp_session(page)
    devtools.send("Network.enable")
    devtools.send("Network.emulateNetworkConditions", NETWORK)
    fetched = set()
    page.on("request", lambda request: fetched.add(request.url))
    page.goto(f"{site}index.html", wait_until="networkidle")
    page.evaluate(WATCH)
    page.evaluate("new Promise(requestAnimationFrame)")
    return page, fetched.copy()


def dragging(page: Page) -> Iterator[Row]:
    page.evaluate("shift = 0")
    for name, selector in (("Slider", "[type=range]"), ("Drag on a panel", "[data-drag]")):
        moves = [move for part in page.locator(f"{selector}:visible").all() for move in drag(part)]
        times, late = zip(*moves, strict=True)
        typical, slow = statistics.median(times), statistics.quantiles(times, n=20)[-1]
        yield (
            f"{name}, input to paint, CPU slowed 4 times",
            f"median {typical:.1f} ms; 95% within {slow:.1f} ms",
        )
        yield "Of those, inputs that waited for a picture", f"{sum(late)} of {len(times)}"
    yield "Layout shift over all of that", f"{page.evaluate('shift'):.2g}"


def drag(part: Locator) -> list[tuple[float, bool]]:
    page = part.page
    devtools = page.context.new_cdp_session(page)
    part.hover()
    page.mouse.down()
    page.wait_for_timeout(1500)  # the frames load
    devtools.send("Emulation.setCPUThrottlingRate", {"rate": 4})
    moves: list[tuple[float, bool]] = part.evaluate(DRAG)
    devtools.send("Emulation.setCPUThrottlingRate", {"rate": 1})
    page.mouse.up()
    return moves


def violations(page: Page) -> int:
    page.evaluate("document.querySelectorAll('details').forEach((each) => (each.open = true))")
    light = Axe().run(page).violations_count
    page.emulate_media(color_scheme="dark")
    return int(light + Axe().run(page).violations_count)
