"""Time whole processes, as someone at a terminal would."""

import json
import os
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import psutil
from work import ROOT

BUILD = [sys.executable, str(ROOT / "build.py")]
NEWS = ".lessonkit/news"
ENVIRONMENT = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}
Trial = Callable[[], float]


def medians(rounds: int, *trials: Trial) -> list[float]:
    """Trials take turns, so that a busy moment slows them all. A first round warms the caches."""
    results = [[trial() for trial in trials] for _ in range(rounds + 1)]
    return [statistics.median(column) for column in zip(*results[1:], strict=True)]


def seconds(command: list[str], folder: Path, **variables: str) -> float:
    # Pipes would also wait for any helper process that is still closing down.
    quiet, environment = subprocess.DEVNULL, ENVIRONMENT | variables
    started = time.perf_counter()
    subprocess.run(command, cwd=folder, env=environment, stdout=quiet, stderr=quiet, check=True)
    return time.perf_counter() - started


def clear(folder: Path) -> None:
    for name in ("output", ".cache"):
        shutil.rmtree(folder / name, ignore_errors=True)


def cold(command: list[str], folder: Path, **variables: str) -> Trial:
    def trial() -> float:
        clear(folder)
        return seconds(command, folder, **variables)

    return trial


def edit(file: Path) -> bytes:
    """Add a sentence, and return a word that is only in it."""
    word = f"edit{time.time_ns()}"
    file.write_text(f"{file.read_text(encoding='utf-8')}\nAn {word}.\n", encoding="utf-8")
    return word.encode()


def after_edit(command: list[str], folder: Path, file: str = "content/index.md") -> Trial:
    def trial() -> float:
        edit(folder / file)
        return seconds(command, folder)

    return trial


class Served:
    """Trials that last from a save until the server gives out the new page."""

    def __init__(self, folder: Path, address: str) -> None:
        self.folder, self.address = folder, address

    def fetch(self, path: str = "") -> bytes:
        page: bytes = build_opener(ProxyHandler({})).open(self.address + path).read()
        return page

    def save_prose(self) -> float:
        time.sleep(0.5)
        started = time.perf_counter()
        word = edit(self.folder / "content/index.md")
        while word not in self.fetch():
            time.sleep(0.004)
        return time.perf_counter() - started

    def save_code(self, file: Path) -> float:
        """The figure is computed again, and open pages are told to reload."""
        time.sleep(0.5)
        before = news = json.loads(self.fetch(NEWS))
        started = time.perf_counter()
        file.write_text(f"{file.read_text(encoding='utf-8')}EDIT = {started}\n", encoding="utf-8")
        while news["site"] == before["site"]:
            news = json.loads(self.fetch(f"{NEWS}?after={news['version']}"))
        return time.perf_counter() - started


@contextmanager
def served(folder: Path, *options: str) -> Iterator[Served]:
    command = [*BUILD, "serve", "--port", "0", *options]
    with subprocess.Popen(
        command,
        cwd=folder,
        env=ENVIRONMENT,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        text=True,
    ) as server:
        assert server.stdout
        address = next(word for line in server.stdout for word in line.split() if "://" in word)
        try:
            yield Served(folder, address)
        finally:
            server.terminate()


def peak_megabytes(command: list[str], folder: Path) -> float:
    """Of all its processes together, counting shared pages once where the system can."""
    clear(folder)
    peak = 0
    with psutil.Popen(command, cwd=folder, env=ENVIRONMENT, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                family = [
                    p.memory_full_info() for p in (process, *process.children(recursive=True))
                ]
                peak = max(peak, sum(getattr(memory, "pss", memory.rss) for memory in family))
            time.sleep(0.02)
    return peak / 1e6
