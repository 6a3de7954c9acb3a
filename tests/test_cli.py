"""What the command says, how it ends, and what it refuses before the work."""

import contextlib
import os
import random
import re
import signal
import time

import pytest
from support import Course, figure, fresh_files, own_figure, picture, png, until

from lessonkit import limits
from lessonkit.lock import locked

SUMMARY = r"Built 1 page; figures: 1 computed, 0 reused; \d+\.\d MB in \d+\.\d\d s\n"
FOR_EVER = "(CONTENT / 'started').touch()\ntime.sleep(600)\nvalue = 1"
posix = pytest.mark.skipif(os.name != "posix", reason="needs signals and pseudo-terminals")


def ending(build):
    """The pipes close only when every worker has gone too, so none is left behind."""
    try:
        out, err = build.communicate(timeout=30)
    finally:
        build.kill()
    return build.returncode, out, err


def test_a_pipe_gets_one_line_and_no_bar(course):
    own_figure(course, each_frame="time.sleep(0.3)")
    course.write("index.md", figure("own"))
    code, out, err = ending(course.start())
    assert (code, err) == (0, "")
    assert re.fullmatch(SUMMARY, out)


@posix
@pytest.mark.parametrize("size", [(24, 80), (0, 0)])
def test_a_terminal_gets_a_bar_that_is_then_cleared(course, size):
    import termios

    own_figure(
        course, each_frame="while k == 1 and not (CONTENT / 'go').exists(): time.sleep(0.01)"
    )
    course.write("index.md", figure("own"))
    screen, terminal = os.openpty()
    termios.tcsetwinsize(terminal, size)
    build = course.start(stderr=terminal)
    os.close(terminal)
    os.set_blocking(screen, False)
    shown = bytearray()

    def read():
        with contextlib.suppress(OSError):
            shown.extend(os.read(screen, 1 << 16))
        return shown

    try:
        until(lambda: re.search(rb"computing figures +\d+%\|", read()))
    finally:
        course.write("go", "")
    assert re.fullmatch(SUMMARY, ending(build)[1])
    assert re.search(rb"\r +\r$", read())
    os.close(screen)


def test_what_a_figure_prints_is_shown(course):
    own_figure(course, "value = 1\nprint('debugging')")
    course.write("index.md", figure("own"))
    env = {name: text for name, text in os.environ.items() if name != "PYTHONUNBUFFERED"}
    assert re.fullmatch(f"debugging\n{SUMMARY}", ending(course.start(env=env))[1])


def test_faults_are_lines_on_standard_error(course):
    course.write("index.md", f"$\\fracc$\n\n{picture(sise=4)}")
    code, out, err = ending(course.start())
    assert (code, out) == (1, "")
    assert re.fullmatch(r"content/index.md:1: .+; .+\ncontent/index.md:6: .+; .+\n", err)


def test_a_figure_that_dies_is_a_fault(course):
    own_figure(course, "os._exit(9)")
    (fault,) = course.faults(figure("own"))
    assert fault.startswith("index.md:1: the figure's process died")


def test_an_output_that_cannot_be_made_is_one_line(course):
    file = course.write("index.md", "Hello.")
    run = course.run("--output", file / "site")
    assert (run.code, run.err.count("\n")) == (1, 1)
    assert run.err.startswith("index.md/site: ")


@pytest.mark.parametrize(
    "call",
    [
        "--unknown",
        "publish",
        "new",
        "new content",
        "new folder --single-file",
        "build folder",
        "--port 80",
        "serve --port 70000",
        "--content nowhere",
        "--content content/index.md",
    ],
)
def test_a_wrong_call_exits_with_2(course, call):
    course.write("index.md", "Hello.")
    code, out, err = ending(course.start(*call.split()))
    assert (code, out) == (2, "")
    assert err.splitlines()[-1].startswith("lessonkit: ")
    assert not course.output.exists()


@posix
def test_ctrl_c_at_random_moments(course):
    chance = random.Random(3)
    own_figure(course, FOR_EVER)
    course.write("index.md", "".join(figure("own", f"f{n}", option=n) for n in range(4)))
    for attempt in range(8):
        course.cache = course.root / f"cache{attempt}"
        build = course.start(start_new_session=True)
        until(course.cache.exists)
        time.sleep(chance.random() ** 3 * 0.8)
        for _ in range(chance.choice([1, 3])):  # as a terminal does: to every process
            os.killpg(build.pid, signal.SIGINT)
        assert ending(build) == (130, "", "Stopped.\n")


@posix
@pytest.mark.parametrize(
    ("name", "result"), [("SIGINT", (130, "", "Stopped.\n")), ("SIGKILL", (-9, "", ""))]
)
def test_a_busy_worker_ends_with_the_build(course, name, result):
    own_figure(course, FOR_EVER)
    course.write("index.md", figure("own"))
    build = course.start()
    until((course.content / "started").exists)
    build.send_signal(getattr(signal, name))
    assert ending(build) == result


@posix
def test_ctrl_c_reaches_a_program_that_a_figure_started(course):
    own_figure(course, "os.system(f'touch {CONTENT}/started; exec sleep 60')\n" + FOR_EVER)
    course.write("index.md", figure("own"))
    build = course.start(start_new_session=True)
    until((course.content / "started").exists)
    os.killpg(build.pid, signal.SIGINT)
    assert ending(build) == (130, "", "Stopped.\n")


@posix
def test_ctrl_c_while_waiting_for_another_build(course):
    course.build("Hello.")
    with locked(course.cache):
        build = course.start()
        assert build.stderr.readline().startswith("Waiting for another build")
        build.send_signal(signal.SIGINT)
        assert ending(build) == (130, "", "Stopped.\n")


@pytest.mark.parametrize("ascii_only", [{}, {"PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}])
def test_any_locale_with_spaces_and_accents(tmp_path, ascii_only):
    course = Course(tmp_path / "cours d'été")
    own_figure(course, "value = len(open(CONTENT / 'é.txt').read())")
    course.write("é.txt", "σ²")
    course.write("ma pièce.png", png(1))
    course.write("leçon 1.md", f"# Été σ\n\n{figure('own')}{picture('g', source='ma pièce.png')}")
    env = os.environ | {"LC_ALL": "C", "PYTHONUTF8": ""} | ascii_only
    assert ending(course.start(env=env))[::2] == (0, "")
    assert course.data()["values"]["value"] == 2
    assert course.files() == fresh_files(course)
    course.write("leçon 1.md", "[σ](où.md)")
    assert "content/leçon 1.md:1: there is no file 'où.md'" in ending(course.start(env=env))[2]


def test_a_name_that_the_terminal_cannot_show_is_escaped(course):
    code, out, _ = ending(
        course.start("new", "été", env=os.environ | {"PYTHONIOENCODING": "ascii"})
    )
    assert (code, r"\xe9t\xe9" in out) == (0, True)


@pytest.mark.parametrize(
    ("block", "advice"),
    [
        (picture(size=1025), "size: 1025 is out of range"),
        (picture(steps=2001), "steps: 2001 is out of range"),
        (figure("own", frames=2001), "2,001 positions"),
    ],
)
def test_a_limit_refuses_before_any_frame(course, block, advice):
    own_figure(course, each_frame=FOR_EVER)
    (fault,) = course.faults(block)
    assert advice in fault
    assert not (course.content / "started").exists()


def test_late_wrong_options_do_not_wait_for_earlier_figures(course):
    own_figure(course, FOR_EVER)
    endless = "".join(figure("own", f"f{n}", option=n) for n in range(os.cpu_count() + 2))
    course.write("index.md", endless + picture("g", size=2000) + figure("own", "h", opton=1))
    code, _, err = ending(course.start())
    assert code == 1
    assert re.fullmatch(r".*size: 2000 is out of range.*\n.*did you mean 'option'\?\n", err)


def test_a_site_past_the_limit_is_refused_from_its_first_frames(course, monkeypatch):
    monkeypatch.setattr(limits, "SITE_BYTES", 100_000)
    own_figure(course, each_frame="time.sleep(0.005)\nassert k < 1000")
    (fault,) = course.faults(figure("own", frames=2000))
    assert fault.startswith("index.md:1: the site would be about")
    assert "size or steps" in fault


def test_a_linked_file_past_the_limit_is_never_copied(course):
    os.truncate(course.write("film.mp4", ""), limits.SITE_BYTES + 1)
    (fault,) = course.faults("[The lecture](film.mp4)")
    assert "past the limit of 1,000 MB" in fault
    assert not course.output.exists()
