"""What the built lesson costs a reader, measured in Chromium."""

import gzip
import shutil
import statistics
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from playwright.sync_api import Page, sync_playwright

TEXT = (".html", ".css", ".js", ".svg")
WATCH_SHIFTS = """window.shifted = 0;
new PerformanceObserver((list) => list.getEntries().forEach((entry) => (shifted += entry.value)))
  .observe({ type: "layout-shift" })"""
# Each input is sent as a display frame starts. Its time runs until that frame has been painted,
# and it is late if the figure was not whole by then.
DRAG = """async (figure) => {
  const slider = figure.querySelector("input"), images = figure.querySelectorAll(".live img");
  const times = [];
  let late = 0;
  for (let number = 1; number <= slider.max; number++) {
    await new Promise(requestAnimationFrame);
    const started = performance.now();
    slider.value = number;
    slider.dispatchEvent(new Event("input"));
    late += figure.classList.contains("waiting") || Array.from(images).some((i) => !i.complete);
    await new Promise((painted) => scheduler.postTask(painted, { priority: "user-blocking" }));
    times.push(performance.now() - started);
    await new Promise((rest) => setTimeout(rest, 30));
  }
  return [times, late];
}"""


def sent_size(file: Path) -> int:
    data = file.read_bytes()
    return len(gzip.compress(data) if file.suffix in TEXT else data)


def measure_reading(output: Path) -> Iterator[tuple[str, str]]:
    (script,) = output.glob("assets/*.js")
    yield "Script, gzipped", f"{sent_size(script) / 1e3:.1f} kB"
    total = sum(file.stat().st_size for file in output.rglob("*") if file.is_file())
    yield "The whole site", f"{total / 1e6:.1f} MB"
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for width, height in ((360, 740), (1280, 800)):
            page = browser.new_page(viewport={"width": width, "height": height})
            size = first_screen(page, output)
            yield (
                f"Fetched at {width} px before any scrolling, text gzipped",
                f"{size / 1e3:.0f} kB",
            )
        yield from dragging(page)


def first_screen(page: Page, output: Path) -> int:
    fetched = set()
    page.on("request", lambda request: fetched.add(Path(url2pathname(urlsplit(request.url).path))))
    page.goto((output / "index.html").as_uri(), wait_until="networkidle")
    return sum(map(sent_size, fetched))


def dragging(page: Page) -> Iterator[tuple[str, str]]:
    devtools = page.context.new_cdp_session(page)
    page.evaluate(WATCH_SHIFTS)
    times: list[float] = []
    late = 0
    for figure in page.locator(".explorable").all():
        figure.locator("input").hover()
        page.wait_for_timeout(700)  # the frames load
        devtools.send("Emulation.setCPUThrottlingRate", {"rate": 4})
        own_times, own_late = figure.evaluate(DRAG)
        devtools.send("Emulation.setCPUThrottlingRate", {"rate": 1})
        times, late = times + own_times, late + own_late
    typical, slow = statistics.median(times), statistics.quantiles(times, n=20)[-1]
    yield (
        "Slider input to paint, CPU slowed 4 times",
        f"median {typical:.1f} ms; 95% within {slow:.1f} ms",
    )
    yield "Inputs that waited for a picture to load", f"{late} of {len(times)}"
    yield "Layout shift over all of that", f"{page.evaluate('shifted'):g}"
