"""Time lessonkit beside its peers, and print Markdown tables. `run.py edits` runs one part."""

import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import work
from reading import measure_reading
from timing import BUILD, after_edit, cold, medians, peak_megabytes, seconds, served

Row = tuple[str, ...]


def peer(name: str) -> list[str]:
    script = str(Path(__file__).with_name("peers.py"))
    return [sys.executable, script, name, "content/picture.png", "chapter.md", "output"]


def compare(task: str, ours: float, name: str, theirs: float) -> Row:
    return task, f"{ours:.3f} s", f"{name}, {theirs:.3f} s", f"{ours / theirs:.2f}×"


def builds(scratch: Path) -> Iterator[Row]:
    yield "Cold build", "lessonkit", "Peer", "Ratio"
    small, whole = work.core(scratch / "small", 64), work.lesson(scratch / "lesson")
    ours, script, lesson = medians(
        9, cold(BUILD, small), cold(peer("script"), small), cold(BUILD, whole)
    )
    yield compare("Three core figures, 64×64", ours, "script", script)
    yield compare("The whole lesson", lesson, "the 64×64 script", script)
    large = work.core(scratch / "large", 512)
    commands = (BUILD, peer("script"), peer("plotly"))
    ours, script, plotly = medians(3, *(cold(command, large) for command in commands))
    yield compare("512×512 photo, all 512 ranks", ours, "script", script)
    yield compare("The same", ours, "Plotly", plotly)
    ours, plotly = peak_megabytes(BUILD, large), peak_megabytes(peer("plotly"), large)
    yield "Its peak memory", f"{ours:.0f} MB", f"Plotly, {plotly:.0f} MB", f"{ours / plotly:.2f}×"


def edits(scratch: Path) -> Iterator[Row]:
    yield "After an edit to prose", "lessonkit", "Peer", "Ratio"
    command = [str(Path(sys.executable).with_name("zensical")), "build"]
    zensical = after_edit(command, work.zensical(scratch / "zensical"), "docs/index.md")
    projects = {
        "three figures": work.core(scratch / "small", 64),
        "the whole lesson": work.lesson(scratch / "lesson"),
    }
    for name, folder in projects.items():
        ours, theirs = medians(15, after_edit(BUILD, folder), zensical)
        yield compare(f"`build.py`, {name}", ours, "Zensical", theirs)
        with served(folder) as save:
            ours, theirs = medians(9, save, zensical)
        yield compare(f"`serve`, {name}", ours, "Zensical", theirs)


def others(scratch: Path) -> Iterator[Row]:
    yield "Other work", "Cold build", "`build.py` after an edit", "`serve` after an edit"
    for task, make, *options in (
        ("A 12-megapixel colour photo, 192 ranks", work.colour),
        ("50 chapters as long as the lesson", work.chapters),
        ("A table of 100,000 × 10", work.table),
        ("An author's figure", work.own_figure),
        ("The lesson with `--single-file`", work.lesson, "--single-file"),
    ):
        folder, command = make(scratch / make.__name__), BUILD + options
        times = medians(3, cold(command, folder), after_edit(command, folder))
        with served(folder, *options) as save:
            times += medians(3, save)
        yield task, *(f"{time:.2f} s" for time in times)


def page(scratch: Path) -> Iterator[Row]:
    yield "Reading the lesson", "Measured"
    seconds(BUILD, work.lesson(scratch))
    yield from measure_reading(scratch / "output")


def main() -> None:
    parts = {part.__name__: part for part in (builds, edits, others, page)}
    for name in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory() as scratch:
            for index, row in enumerate(parts[name](Path(scratch))):
                print("|", " | ".join(row), "|", flush=True)
                if index == 0:
                    print("|---" * len(row) + "|")
        print()


if __name__ == "__main__":
    main()
