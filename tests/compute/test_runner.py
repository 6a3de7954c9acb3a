"""Figures run in processes of their own, which end with the build."""

import os
import signal
import subprocess
import sys

import pytest
from support import ROOT, figure, fresh_files, own_figure, picture, until

posix = pytest.mark.skipif(os.name != "posix", reason="needs signals")
POOL = """\
import multiprocessing, os, time
from pathlib import Path
import numpy as np
from lessonkit.api import Frame

def square(n):
    {work}
    return n * n

def figure():
    with multiprocessing.get_context({method!r}).Pool(2) as pool:
        return Frame({{"p": np.eye(2, dtype=bool)}}, values={{"squares": pool.map(square, [2, 3])}})
"""
STARTED = "(Path(__file__).parent.parent / 'started').touch()"


@pytest.mark.parametrize("method", [None, "spawn"])
def test_a_figure_may_use_a_pool(course, method):
    course.write("figures/own.py", POOL.format(work="pass", method=method))
    course.build(figure("own"))
    assert course.data()["values"]["squares"] == [4, 9]


@posix
@pytest.mark.parametrize("method", ["fork", "spawn"])
@pytest.mark.parametrize("work", ["pool", "C call", "program"])
def test_no_process_outlives_a_killed_build(course, work, method):
    if work == "pool":
        course.write("figures/own.py", POOL.format(work=f"{STARTED}; time.sleep(600)", method=None))
    else:  # the power holds Python's lock, so no thread of the worker could end it
        own_figure(
            course,
            f"{STARTED}\n" + ("9**9**9**9" if work == "C call" else "os.system('sleep 600')"),
        )
    course.write("index.md", figure("own"))
    build = course.start(env=os.environ | {"LESSONKIT_START_METHOD": method})
    until((course.content / "started").exists)
    build.send_signal(signal.SIGKILL)
    # They all hold the build's standard error, which closes with the last of them.
    assert build.communicate(timeout=30)[0] == ""


@posix
def test_what_a_figure_leaves_running_ends_with_it(course):
    own_figure(course, "import subprocess\nsubprocess.Popen(['sleep', '600'])\nvalue = 1")
    course.write("index.md", figure("own"))
    assert course.start().communicate(timeout=30)[0].startswith("Built 1 page")


def test_spawned_workers_give_the_same_site(course):
    own_figure(course, "value = np.random.randint(1000)")
    course.write(
        "figures/cell.py",
        "import matplotlib.pyplot as plt\nfrom lessonkit.api import interact\n"
        "interact(lambda n: plt.plot([0, n]), n=(1, 3))",
    )
    course.write("index.md", figure("own") + figure("cell", "c") + picture("g", size=4))
    spawned = course.start(env=os.environ | {"LESSONKIT_START_METHOD": "spawn"})
    assert spawned.communicate(timeout=120)[1] == ""
    assert course.files() == fresh_files(course)


def test_a_python_that_ignores_its_environment_gives_the_same_site(course):
    """pipx starts us with -E."""
    own_figure(course, "value = hash('the order of a set') % 1000")
    course.write("index.md", figure("own"))
    (course.root / "random.py").write_text("raise ImportError")
    command = [sys.executable, "-E", ROOT / "build.py", *course.arguments()]
    subprocess.run(command, cwd=course.root, env=os.environ | {"PYTHONPATH": "."}, check=True)
    assert course.files() == fresh_files(course)


def test_the_standard_library_is_left_as_it_is(course):
    course.write("n", "1")
    (course.content / "link").symlink_to("n")
    own_figure(
        course,
        "import shutil, tempfile\nwith tempfile.TemporaryDirectory() as folder:\n"
        "    value = os.path.islink(shutil.copy2(CONTENT / 'link', folder, follow_symlinks=False))",
    )
    course.build(figure("own"))
    assert course.data()["values"]["value"] is True


@pytest.mark.parametrize(
    ("name", "use"),
    [("statistics", "from statistics import mean"), ("signal", "import signal as s; s.mean()")],
)
def test_a_helper_that_python_would_pass_over_is_named(course, name, use):
    course.write(f"figures/{name}.py", "def mean(): return 1")
    own_figure(course, use)
    (fault,) = course.faults(figure("own"))
    assert fault.startswith(f"figures/own.py:9: {name}.py has the name of") and "rename" in fault


def test_a_missing_library_is_to_be_installed(course):
    own_figure(course, "import no_such_library")
    (fault,) = course.faults(figure("own"))
    assert "install its package with pip, and add that to requirements.txt" in fault


def test_each_failing_figure_is_reported_in_one_run(course):
    own_figure(course, "time.sleep(option / 10)\nvalue = [][option]", name="late")
    own_figure(course, "value = 1 / 0", name="early")
    faults = course.faults(figure("late", option=3) + figure("early", "g"))
    assert [fault.split(": ")[1] for fault in faults] == ["ZeroDivisionError", "IndexError"]
