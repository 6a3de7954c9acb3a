"""Time lessonkit beside its peers, and print Markdown tables. `run.py edits` runs one part."""

import statistics
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import work
from reading import measure_reading
from timing import BUILD, after_edit, cold, medians, peak_megabytes, seconds, served

Row = tuple[str, ...]
HERE = Path(__file__).parent


def peer(name: str) -> list[str]:
    script = str(HERE / "peers.py")
    return [sys.executable, script, name, "content/picture.png", "chapter.md", "output"]


def compare(task: str, ours: float, name: str, theirs: float, unit: str = "s") -> Row:
    return task, f"{ours:.3f} {unit}", f"{name}, {theirs:.3f} {unit}", f"{ours / theirs:.2f}×"


def builds(scratch: Path) -> Iterator[Row]:
    yield "Cold build", "lessonkit", "Peer", "Ratio"
    small, whole = work.core(scratch / "small", 64), work.lesson(scratch / "lesson")
    ours, script, lesson = medians(
        9, cold(BUILD, small), cold(peer("script"), small), cold(BUILD, whole)
    )
    yield compare("Three core figures, 64×64 photo", ours, "script", script)
    yield compare("The whole lesson", lesson, "the 64×64 script", script)
    spawned, forked = medians(
        3, cold(BUILD, whole, LESSONKIT_START_METHOD="spawn"), cold(BUILD, whole)
    )
    yield compare("The whole lesson, without `fork`", spawned, "with it", forked)
    large = work.core(scratch / "large", 512)
    commands = (BUILD, peer("script"), peer("plotly"))
    ours, script, plotly = medians(3, *(cold(command, large) for command in commands))
    yield compare("512×512 photo, all 512 ranks", ours, "script", script)
    yield compare("The same", ours, "Plotly", plotly)
    ours, plotly = peak_megabytes(BUILD, large), peak_megabytes(peer("plotly"), large)
    yield "Its peak memory", f"{ours:.0f} MB", f"Plotly, {plotly:.0f} MB", f"{ours / plotly:.2f}×"


def cells(scratch: Path) -> Iterator[Row]:
    yield "A pyplot function with two controls", "lessonkit", "Peer", "Ratio"
    for task, name in (("120 charts", "interact_work"), ("48 pictures", "interact_field")):
        yield from cell_rows(task, scratch / name, HERE / f"{name}.py")


def cell_rows(task: str, scratch: Path, file: Path) -> Iterator[Row]:
    start = [sys.executable, str(HERE / "interact_peers.py")]
    commands = {
        "lessonkit": BUILD,
        "Panel": [*start, "panel", str(file), "output"],
        "a `savefig` loop": [*start, "loop", str(file), "output"],
    }
    folders = [work.cell(scratch / str(number), file) for number in range(len(commands))]
    our_time, *times = medians(3, *map(cold, commands.values(), folders))
    our_size, *sizes = (
        sum(file.stat().st_size for file in folder.glob(f"output/{frames}")) / 1e6
        for folder, frames in zip(folders, ("assets/*.svg", "*.html", "*.png"), strict=True)
    )
    for name, time, size in zip(list(commands)[1:], times, sizes, strict=True):
        yield compare(f"{task}: cold build", our_time, name, time)
        yield compare(f"{task}: frames", our_size, name, size, "MB")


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
        with served(folder) as preview:
            ours, theirs = medians(9, preview.save_prose, zensical)
        yield compare(f"`serve`, {name}", ours, "Zensical", theirs)


def saves(scratch: Path) -> Iterator[Row]:
    yield "`serve` after an edit to one figure of the lesson", "Until the page reloads"
    files = sorted(work.lesson(scratch).glob("content/figures/[a-z]*.py"))
    with served(scratch) as preview:
        times = medians(3, *(partial(preview.save_code, file) for file in files))
    yield f"The median of {len(files)} figures", f"{statistics.median(times):.2f} s"
    for time, file in sorted(zip(times, files, strict=True))[:-4:-1]:
        yield f"`{file.name}`, among the three slowest", f"{time:.2f} s"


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
        with served(folder, *options) as preview:
            times += medians(3, preview.save_prose)
        yield task, *(f"{time:.2f} s" for time in times)


def page(scratch: Path) -> Iterator[Row]:
    yield "Reading the lesson", "Measured"
    seconds(BUILD, work.lesson(scratch))
    yield from measure_reading(scratch / "output")


def main() -> None:
    parts = {part.__name__: part for part in (builds, cells, edits, saves, others, page)}
    for name in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory() as scratch:
            for index, row in enumerate(parts[name](Path(scratch))):
                print("|", " | ".join(row), "|", flush=True)
                if index == 0:
                    print("|---" * len(row) + "|")
        print()


if __name__ == "__main__":
    main()
