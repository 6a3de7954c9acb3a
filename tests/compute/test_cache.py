"""A build computes only what an edit changed, and gives what a fresh build would."""

import io
import os
import py_compile
import random
import re
import shutil
import sqlite3
from contextlib import closing

import numpy as np
import pytest
from support import figure, fresh_files, own_figure, picture, png

from lessonkit.compute import Supervision
from lessonkit.pipeline import build
from lessonkit.project import Project
from lessonkit.store import SPARES


def computed(course, markdown=None):
    return int(re.search(r"(\d+) computed", course.build(markdown).out)[1])


def value(course):
    return course.data()["values"]["value"]


def npy(number):
    np.save(stream := io.BytesIO(), number)
    return stream.getvalue()


def rewrite_unseen(file, data):
    """With the same size and time, as `cp -p` or a fast editor can leave it."""
    before = file.stat()
    assert file.write_bytes(data) == before.st_size
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))


def entries(course):
    return sorted(course.cache.glob("*.entry*"))


def test_edits_around_a_figure_compute_nothing_and_load_no_numerical_library(course):
    own_figure(course)
    course.build(figure("own", caption="Old.") + picture("g", size=4))
    edited = figure("own", "renamed", "New caption.") + picture("g", size=4)
    course.write("index.md", f"New prose, $x^2$ and {{{{ renamed.value }}}}.\n\n{edited}")
    (course.root / "templates").mkdir()
    (course.root / "templates/custom.css").write_text("p { color: teal }")
    out, imports = course.start(env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}).communicate()
    assert "0 computed, 2 reused" in out
    assert "jinja2" in imports
    assert not re.findall(r"\b(numpy|matplotlib|PIL|multiprocessing|watchfiles|tqdm)\b", imports)
    assert "New caption." in course.page()
    assert course.files() == fresh_files(course)


def test_an_option_or_a_picture_recomputes_its_own_figure(course):
    course.write("a.png", png(1))
    assert computed(course, picture(source="a.png") + picture("g", size=4)) == 2
    assert computed(course, picture(source="a.png") + picture("g", size=5)) == 1
    course.write("a.png", png(1))
    assert computed(course) == 0
    course.write("a.png", png(2))
    assert computed(course) == 1
    assert computed(course, picture(source="a.png") + picture("g", size=4)) == 0  # an undo


@pytest.mark.parametrize(
    ("body", "name", "encode"),
    [
        ("value = int(open(CONTENT / 'n.txt').read())", "n.txt", b"%d".__mod__),
        ("value = int(np.loadtxt(CONTENT / 'n.txt'))", "n.txt", b"%d".__mod__),
        ("value = int(np.load(CONTENT / 'n.npy'))", "n.npy", npy),
        ("value = int(next(CONTENT.glob('d/*')).read_text())", "d/n", b"%d".__mod__),
        ("from helper import value", "figures/helper.py", b"value = %d".__mod__),
        ("from .helper import value", "figures/helper.py", b"value = %d".__mod__),
        ("from kit.part import value", "figures/kit/part.py", b"value = %d".__mod__),
    ],
)
def test_a_changed_input_is_seen_at_the_same_size_and_time(course, body, name, encode):
    own_figure(course, body)
    own_figure(course, name="other")
    file = course.write(name, encode(1))
    if file.suffix == ".py":  # as when the author has run it by hand
        py_compile.compile(file, invalidation_mode=py_compile.PycInvalidationMode.TIMESTAMP)
    assert computed(course, figure("own") + figure("other", "g")) == 2
    assert computed(course) == 0
    rewrite_unseen(file, encode(2))
    # Any figure of the author's may have read a data file unseen, but not a helper.
    assert (computed(course), value(course)) == (1 if file.suffix == ".py" else 2, 2)


def database(number):
    with closing(sqlite3.connect(":memory:")) as made:
        made.execute(f"PRAGMA user_version = {number}")
        return made.serialize()


def by_program(*command):
    call = f"subprocess.check_output([{', '.join(command)}], cwd=CONTENT)"
    return f"import subprocess\nvalue = int({call})"


BY_C_LIBRARY = (
    "import sqlite3\nfile = next(CONTENT.glob('*.d' + 'b'))\n"
    "(value,) = sqlite3.connect(f'file:{file}?mode=ro', uri=True)"
    ".execute('PRAGMA user_version').fetchone()"
)
BY_POOL = (
    "import multiprocessing\nwith multiprocessing.Pool(1) as pool:\n"
    "    value = pool.apply(eval, ['exec(\"import late\") or late.value', {}])"
)
LAST_OF_ALL = "'-c', 'import glob; print(open(*glob.glob(\"all/*\")).read())'"
ASK_FOR_PROGRAM = "animation.ImageMagickWriter.isAvailable()"  # runs it, to learn its version
PRINTS = b"print(%d)".__mod__
PRINT_FILE = "sys.executable", "'-c'", "'import sys; print(open(sys.argv[1]).read())'"


@pytest.mark.parametrize(
    ("body", "name", "encode", "after_prose"),
    [
        (BY_C_LIBRARY, "n.db", database, 0),
        (BY_C_LIBRARY, "n.db", lambda n: database(n) + bytes(1 << 19), 0),
        (by_program(*PRINT_FILE, "'n.txt'"), "n.txt", b"%d".__mod__, 0),
        (by_program(*PRINT_FILE, "'n.md'"), "n.md", b"%d".__mod__, 0),
        (by_program("sys.executable", "'-B'", "'run.py'"), "part.py", PRINTS, 1),
        (by_program(*PRINT_FILE, "'n' + chr(46) + 'md'"), "n.md", b"%d".__mod__, 0),
        (by_program("sys.executable", "'-B'", "'run.py'", "'in.txt'"), "deep.py", PRINTS, 0),
        (BY_C_LIBRARY.replace(".glob", ".rglob"), ".hidden/n.db", database, 0),
        (BY_POOL, "figures/late.py", b"value = %d".__mod__, 0),
        (f"'in.txt'\n{by_program('sys.executable', LAST_OF_ALL)}", "all/n.md", b"%d".__mod__, 1),
    ],
    ids=[
        *("library", "large file", "program", "chapter", "program's import", "made-up name"),
        *("import's import", "hidden folder", "pool's import", "program that searches"),
    ],
)
def test_what_python_does_not_open_is_seen_too(course, body, name, encode, after_prose):
    own_figure(course, body)
    course.write("run.py", "import part")
    course.write("part.py", "import deep")
    course.write("in.txt", "")
    file = course.write(name, encode(1))
    assert (computed(course, figure("own")), value(course), computed(course)) == (1, 1, 0)
    rewrite_unseen(file, encode(2))
    assert (computed(course), value(course)) == (1, 2)
    assert computed(course, "Prose.\n\n" + figure("own")) == after_prose


def test_new_and_edited_sources_leave_other_figures_alone(course):
    own_figure(course, "plane = value = 1")
    own_figure(course, name="plane")
    blocks = figure("own") + figure("plane", "g")
    course.build(blocks)
    own_figure(course, "value = 5", name="plane")
    own_figure(course, name="third")
    for name in ("week/notes.md", ".index.md.swp", "index.md~", ".obsidian/state.json"):
        course.write(name, "Text.")
    assert computed(course, blocks + figure("third", "h")) == 2


def test_a_library_installed_after_a_failed_import_counts(course):
    own_figure(course, "try: from extra import value\nexcept ImportError: value = 1")
    course.write("index.md", figure("own"))
    (libraries := course.root / "site-packages").mkdir()
    for number in (1, 2):
        assert course.start(env=os.environ | {"PYTHONPATH": str(libraries)}).communicate()[1] == ""
        assert value(course) == number
        (libraries / "extra.py").write_text("value = 2")


def test_figures_that_keep_logs_do_not_undo_each_other(course):
    own_figure(course, "value = 1\n(CONTENT / f'{option}').write_text(str(time.time_ns()))")
    assert computed(course, figure("own") + figure("own", "g", option=2)) == 2
    assert computed(course) == 0


def test_figures_that_share_a_log_do_not_undo_each_other(course):
    own_figure(course, "value = 1\nwith open(CONTENT / 'log.txt', 'a') as log: log.write('ran')")
    assert computed(course, figure("own") + figure("own", "g", option=2)) == 2
    assert computed(course) == 0


def test_a_file_that_a_figure_made_counts_once_the_author_edits_it(course):
    body = "if not (file := CONTENT / 'n.txt').exists(): file.write_text('1')\n"
    own_figure(course, body + "value = int(file.read_text())")
    assert computed(course, figure("own")) == 1
    assert computed(course, figure("own") + figure("own", "twin")) == 0
    course.write("n.txt", "2")
    assert (computed(course), value(course)) == (2, 2)


def test_a_program_that_a_library_starts_does_not_tie_a_figure_to_the_prose(course):
    own_figure(course, "from matplotlib import animation\nvalue = 1\n" + ASK_FOR_PROGRAM)
    course.build(figure("own"))
    assert computed(course, "Prose.\n\n" + figure("own")) == 0


def test_what_a_c_library_writes_in_every_run_is_reported_as_written(course):
    connect = "sqlite3.connect(CONTENT / 'n.db')"
    own_figure(course, f"import sqlite3\nvalue = 1\n{connect}.execute('PRAGMA user_version = 1')")
    course.build(figure("own"))
    build(Project(course.content, course.output, course.cache), supervision=(seen := Supervision()))
    assert str(course.content / "n.db") in seen.written


def test_a_changed_figure_is_seen_at_the_same_size_and_time(course):
    file = own_figure(course, "value = 1")
    course.build(figure("own") + picture("g", size=4))
    rewrite_unseen(file, file.read_bytes().replace(b"value = 1", b"value = 2"))
    assert (computed(course), value(course)) == (1, 2)


@pytest.mark.parametrize(
    ("body", "name"),
    [
        ("value = 1 + len(list(CONTENT.glob('figures/*.txt')))", "figures/new.txt"),
        ("value = 1 + len(list(CONTENT.glob('later/*')))", "later/new.txt"),
        ("value = 1 + len(glob.glob(f'{CONTENT}/later/*'))", "later/new.txt"),
        ("value = len(os.listdir(os.path.dirname(__file__))) - 1", "figures/new.py"),
        ("value = 1 + (CONTENT / 'new.txt').exists()", "new.txt"),
        ("value = 1 + os.path.isfile(CONTENT / 'new.txt')", "new.txt"),
        ("value = 1 + os.access(CONTENT / 'new.txt', os.R_OK)", "new.txt"),
        ("value = 1 + len(glob.glob(f'{CONTENT}/new.txt'))", "new.txt"),
        ("value = 1 + os.path.exists(f'{CONTENT}/week{2}.md')", "week2.md"),
        ("value = 1 + (CONTENT / '.hidden/n').exists()", ".hidden/n"),
        ("value = 1 + (CONTENT / 'later').is_dir()", "later/notes.md"),
        ("try: from extra import value\nexcept ImportError: value = 1", "figures/extra.py"),
        ("from helper import value", "figures/helper/__init__.py"),
    ],
)
def test_a_file_that_was_looked_for_counts_once_it_exists(course, body, name):
    own_figure(course, body)
    course.write("figures/helper.py", "value = 1")
    course.build(figure("own"))
    assert (computed(course), value(course)) == (0, 1)
    course.write(name, "value = 2")
    assert (computed(course), value(course)) == (1, 2)


def test_a_nearer_picture_or_an_own_kind_takes_over(course):
    course.write("a.png", png(1))
    course.write("week/index.md", picture(source="a.png"))
    course.build()
    course.write("week/a.png", png(2))
    assert computed(course) == 1
    assert course.files() == fresh_files(course)
    course.write("week/index.md", figure("pca", steps=2))
    course.build()
    own_figure(course, name="pca").write_text("raise ValueError('mine')\ndef figure(steps): ...")
    assert course.faults()[0].startswith("figures/pca.py:1: ValueError: mine")


@pytest.mark.parametrize("route", ["CONTENT / 'now/n'", "(CONTENT / 'now/n').resolve()"])
def test_a_link_that_leads_elsewhere_is_a_change(course, route):
    own_figure(course, f"value = int(open({route}).read())")
    for number in (1, 2):
        course.write(f"year{number}/n", str(number))
        (course.content / "now").unlink(missing_ok=True)
        (course.content / "now").symlink_to(f"year{number}")
        assert (computed(course, figure("own")), value(course)) == (1, number)


def test_a_file_saved_during_the_work_is_read_again(course):
    course.write("n", "1")
    own_figure(course, "value = int(open(CONTENT / 'n').read())\nos.system(f'echo 2 >{CONTENT}/n')")
    course.build(figure("own"))
    assert (value(course), computed(course), value(course)) == (1, 1, 2)


def test_scratch_files_do_not_spoil_the_cache(course):
    own_figure(
        course,
        "import tempfile\nwith tempfile.TemporaryDirectory() as folder:\n"
        "    np.save(f'{folder}/n.npy', 3)\n    value = int(np.load(f'{folder}/n.npy'))\n"
        "(CONTENT / 'log.txt').write_text('done')",
    )
    assert (computed(course, figure("own")), computed(course)) == (1, 0)


@pytest.mark.parametrize("seed", range(3))
def test_random_edits_leave_what_a_fresh_build_gives(course, seed):
    choose = random.Random(seed).choice
    blocks = {}

    def add():
        id, number = choose("abc"), choose([2, 3])
        own = figure("own", id, choose(["One.", "Two."]), option=number)
        blocks[id] = choose([own, own, picture(id, source="a.png", size=number)])

    def come_or_go(name):
        file = course.content / name
        file.unlink() if file.exists() else course.write(name, "")

    def rename_page():
        course.write("index.md", "Home.")
        (course.content / "week/notes.md").unlink(missing_ok=True)
        pages.reverse()

    def fail():
        course.write("broken.md", choose([r"$\fracc$", figure("own", "z", option="many")]))
        course.faults()
        (course.content / "broken.md").unlink()

    files = [
        lambda: course.write("a.png", png(choose([1, 2, 3]))),
        lambda: course.write("n", choose("123")),
        lambda: course.write("figures/helper.py", f"times = {choose('123')}"),
        lambda: course.write("n.db", database(choose([1, 2, 3]))),
        lambda: course.write("n.txt", choose("123")),
        lambda: come_or_go("flag"),
        lambda: come_or_go("parts/one"),
        lambda: own_figure(course, f"{choose(reads)}\nvalue += {choose('123')}"),
    ]
    reads = [
        "from helper import times\nvalue = times * int(open(CONTENT / 'n').read())",
        BY_C_LIBRARY,
        by_program(*PRINT_FILE, "'n.txt'"),
        "value = len(glob.glob(f'{CONTENT}/parts/*')) + 2 * os.access(CONTENT / 'flag', os.F_OK)",
    ]
    reads = [f"{read}\ntotal += value\n" for read in reads]
    reads = [*(f"total = 0\n{read}" for read in reads), f"total = 0\n{''.join(reads)}value = total"]
    pages = ["index.md", "week/notes.md"]
    for edit in (*files, add, add):
        edit()
    for _ in range(8):
        for _ in range(2):
            choose([*files, add, add, rename_page, fail, lambda: blocks.pop("a", None)])()
        course.write(pages[0], "Prose.\n\n" * choose([1, 2]) + "".join(blocks.values()))
        course.build()
        assert course.files() == fresh_files(course)


def test_unchanged_files_are_not_written_again(course):
    course.write("notes.txt", "Notes.")
    course.write("other.md", "[Notes](notes.txt)")
    course.build("One.\n\n" + picture(size=4))
    files = [file for file in course.output.rglob("*") if file.is_file()]
    for file in files:
        os.utime(file, (1, 1))
    course.build("Two.\n\n" + picture(size=4))
    assert {file.name for file in files if file.stat().st_mtime != 1} == {
        "index.html",
        ".lessonkit-files",
    }


@pytest.mark.parametrize("ending", ["", "{{ f.missing }}"], ids=["good", "failing"])
def test_the_cache_stays_bounded(course, ending):
    own_figure(course)
    course.build(figure("own", option=0))
    for option in range(1, SPARES + 5):
        course.write("index.md", figure("own", option=option) + ending)
        assert course.run().code == bool(ending)
    assert len(entries(course)) == SPARES + 3 + bool(ending)  # a chapter, a figure, its HTML


def test_a_typo_that_hides_the_figures_costs_no_entry(course):
    own_figure(course)
    chapter = "".join(figure("own", f"f{n}", option=n) for n in range(SPARES + 2))
    course.build(chapter)
    course.faults(b"\0")
    assert computed(course, chapter) == 0


def test_a_failed_figure_leaves_nothing_and_other_files_stay(course):
    course.cache.mkdir()
    (course.cache / "diary.entry.txt").write_text("Mine.")
    own_figure(course, each_frame="1 / (1 - k)")
    assert "ZeroDivisionError" in course.faults(figure("own"))[0]
    assert [file.name for file in course.cache.glob("*.entry.*")] == ["diary.entry.txt"]


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[: len(data) // 2],
        lambda data: data[:-1],
        lambda data: b"\xff" + data[1:],
        lambda data: b"\xff" * (len(data) + 200),
    ],
)
def test_a_damaged_cache_is_made_again(course, damage):
    course.build(picture(size=4) + "```python\nx = 1\n```\n")
    good = course.files()
    for file in filter(os.path.isfile, course.cache.rglob("*")):
        file.write_bytes(damage(file.read_bytes()))
    shutil.rmtree(course.output)
    assert computed(course) == 1
    assert course.files() == good
    for entry in entries(course):
        entry.unlink()
    assert computed(course) == 1


def test_builds_at_once_take_turns(course):
    course.write("index.md", picture(size=16) + picture("g", size=8))
    builds = [course.start(), course.start(), course.start("--cache", course.root / "another")]
    said = [build.communicate() for build in builds]
    assert [build.returncode for build in builds] == [0, 0, 0], said
    assert sorted(re.search(r"(\d) computed", out)[1] for out, _ in said) == ["0", "2", "2"]
    assert course.files() == fresh_files(course)


def test_a_chapter_follows_a_changed_macro_from_one_process_to_the_next(course):
    course.write("index.md", r"$\mine$")
    for digit in "12":
        course.write("site.toml", f"[macros]\nmine = '{digit}'")
        assert course.start().communicate()[1] == ""
        assert f"<mn>{digit}</mn>" in course.page()
