"""The command line. Imports wait until they are needed: a rebuild is mostly import time."""

import argparse
import gc
import io
import os
import signal
import sys
import time
from pathlib import Path

from lessonkit.faults import ContentError, error_text
from lessonkit.project import Project, UsageError


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="lessonkit",
        description="Build an interactive lesson as a static site.",
        epilog="Exit status: 0 built, 1 a fault in the content, 2 a wrong call.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add(
        "command",
        nargs="?",
        default="build",
        choices=("build", "serve", "new"),
        help="build the site (the default), serve it while you edit, or start a new project in DIR",
    )
    add("folder", nargs="?", metavar="DIR", type=Path, help="for new: the folder to start")
    add("--content", metavar="DIR", type=Path, default=Path("content"), help="default: content")
    add("--output", metavar="DIR", type=Path, default=Path("output"), help="default: output")
    add("--cache", metavar="DIR", type=Path, default=Path(".cache"), help="default: .cache")
    add("--single-file", action="store_true", help="also write each page as offline/NAME.html")
    add("--port", metavar="N", type=int, help="for serve; default: 8000, or a free one")
    return parser


def parse(arguments: list[str] | None) -> argparse.Namespace:
    parser = make_parser()
    options = parser.parse_intermixed_args(arguments)
    if (options.command == "new") != (options.folder is not None):
        parser.error("only new takes a folder, and it needs one")
    for name in ("content", "output", "cache", "single_file") if options.folder else ():
        if getattr(options, name) != parser.get_default(name):
            parser.error(f"--{name.replace('_', '-')} is for a build; new takes only a folder")
    if options.port is not None and not (options.command == "serve" and 0 <= options.port < 2**16):
        parser.error("--port is for serve, and takes a number up to 65535")
    return options


def main(arguments: list[str]) -> int:
    """The command, for another Python program to call. It leaves the process as it is."""
    return exit_status(parse(arguments))


def exit_status(options: argparse.Namespace) -> int:
    try:
        run(options, time.perf_counter())
    except UsageError as error:
        print(f"lessonkit: {error}", file=sys.stderr)
        return 2
    except (ContentError, OSError) as error:
        print(error_text(error), file=sys.stderr)
        return 1
    return 0


def run(options: argparse.Namespace, started: float) -> None:
    if options.command == "new":
        from lessonkit.starter import next_steps, start_project

        start_project(options.folder)
        print(next_steps(options.folder), end="")
        return
    folders = (options.content, options.output, options.cache)
    # Path.resolve raises RuntimeError at a loop of links.
    content, output, cache = (Path(os.path.realpath(folder)) for folder in folders)
    project = Project(content, output, cache, options.single_file)
    if options.command == "serve" or not project.cache.exists():
        from lessonkit.compute.runner import shared_runner

        shared_runner()  # matplotlib loads on another core while the chapters are read
    if options.command == "serve":
        from lessonkit.serve import serve

        serve(project, options.port)
    else:
        from lessonkit.pipeline import build

        build(project, started).show()


def launch() -> int:
    """What `python build.py` and `lessonkit` run."""
    if sys.getfilesystemencoding() != "utf-8":  # file names must mean the same in any locale
        os.environ["PYTHONUTF8"] = "1"
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    gc.set_threshold(100_000)  # a build makes many objects and little garbage
    options = parse(None)
    signal.signal(signal.SIGINT, lambda *_: stop(0 if options.command == "serve" else 130))
    status = exit_status(options)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if runner := sys.modules.get("lessonkit.compute.runner"):  # only if a figure was computed
        runner.close_runner()
    gc.freeze()  # or Python would search them all once more as it exits
    return status


def stop(status: int) -> None:
    """Answer Ctrl-C. A build may end at any moment, and libraries can swallow an exception."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        os.write(2, b"\r\x1b[KStopped.\n" if os.isatty(2) else b"Stopped.\n")  # over any bar
    finally:
        os._exit(status)  # the figures' host sees its input close, and ends them
