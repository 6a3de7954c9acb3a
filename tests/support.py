"""A project folder that tests write to and build as an author would."""

import contextlib
import io
import json
import shutil
import subprocess
import sys
import textwrap
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

ROOT = Path(__file__).resolve().parent.parent


class Run(NamedTuple):
    code: int
    out: str
    err: str


def figure(kind, id="f", caption="", **options):
    lines = "".join(f"    {name}: {value}\n" for name, value in {"id": id, **options}.items())
    return f"/// figure | {kind}\n{lines}\n{caption}\n///\n"


class Course:
    def __init__(self, root, content=None):
        self.root = root
        self.content = content or root / "content"
        self.output = root / "output"
        self.cache = root / ".cache"
        self.content.mkdir(parents=True, exist_ok=True)

    def write(self, name, data):
        file = self.content / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(data if isinstance(data, bytes) else data.encode())
        return file

    def arguments(self, *extra):
        folders = ["--content", self.content, "--output", self.output, "--cache", self.cache]
        return [str(argument) for argument in (*folders * ("new" not in extra), *extra)]

    def run(self, *extra):
        """The command, in this process."""
        from lessonkit.cli import main

        out, err = io.StringIO(), io.StringIO()
        with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
            code = main(self.arguments(*extra))
        return Run(code, out.getvalue(), err.getvalue().replace(f"{self.content}/", ""))

    def start(self, *extra, **options):
        """The command, in a process of its own."""
        command = [sys.executable, ROOT / "build.py", *self.arguments(*extra)]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
        return subprocess.Popen(command, cwd=self.root, **(pipes | options))

    def build(self, markdown=None, *extra):
        if markdown is not None:
            self.write("index.md", markdown)
        run = self.run(*extra)
        assert run.code == 0, run.err
        return run

    def faults(self, markdown=None):
        """The lines of a build that must fail, with paths relative to the content folder."""
        if markdown is not None:
            self.write("index.md", markdown)
        run = self.run()
        assert run.code == 1, run
        assert "Traceback" not in run.err
        return run.err.splitlines()

    def page(self, name="index.html"):
        return (self.output / name).read_text(encoding="utf-8")

    def article(self, markdown=None, name="index.html"):
        """The chapter's own HTML, without the page around it."""
        self.build(markdown)
        return self.page(name).partition("<article>")[2].partition("</article>")[0].strip()

    def data(self, id="f"):
        return json.loads(self.page(f"data/{id}.json"))

    def pixels(self, asset):
        with Image.open(self.output / asset) as image:
            return np.asarray(image).astype(float)

    def files(self):
        found = (file for file in self.output.rglob("*") if file.is_file())
        return {file.relative_to(self.output).as_posix(): file.read_bytes() for file in found}


OWN_FIGURE = """\
import glob, os, sys, time
from pathlib import Path
import numpy as np
from lessonkit.api import Figure, Frame

CONTENT = Path(__file__).parent.parent

def figure(option: int = 1, frames: int = 2) -> Figure:
{body}
    def frame(k):
{each_frame}
        pixels = np.random.default_rng([k, option, value]).integers(256, size=(8, 8))
        return Frame({{"noise": pixels}}, {{"k": str(k)}}, "Noise.")
    return Figure(range(frames), frame, values={{"value": value}})
"""


def own_figure(course, body="value = option", name="own", each_frame="pass"):
    """An author's figure that publishes whatever `body` names `value`."""
    body, each_frame = textwrap.indent(body, " " * 4), textwrap.indent(each_frame, " " * 8)
    return course.write(f"figures/{name}.py", OWN_FIGURE.format(body=body, each_frame=each_frame))


def fresh_files(course, *extra):
    fresh = Course(course.root / "fresh", course.content)
    shutil.rmtree(fresh.root, ignore_errors=True)
    fresh.build(None, *extra)
    return fresh.files()


def png(seed):
    pixels = np.random.default_rng(seed).integers(256, size=(3, 3), dtype=np.uint8)
    Image.fromarray(pixels).save(stream := io.BytesIO(), "PNG")
    return stream.getvalue()


def picture(id="f", **options):
    return figure("image-rank", id, panels="reconstruction", **options)


def until(condition):
    deadline = time.monotonic() + 30
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.005)
    return result
