"""A build harms nothing in the output folder, publishes nothing private, and survives a kill."""

import io
import json
import random
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image
from support import ROOT, figure, fresh_files, own_figure, picture, png

from lessonkit.publish import read_manifest


@pytest.mark.parametrize(
    "output", [".", "..", "content", "content/../content", "link", "file", "loop"]
)
def test_an_output_that_holds_sources_is_refused(course, monkeypatch, output):
    course.write("index.md", "Hello.")
    (course.root / "link").symlink_to("content")
    (course.root / "loop").symlink_to("loop")
    (course.root / "file").touch()
    before = set(course.root.rglob("*"))
    monkeypatch.chdir(course.root)
    run = course.run("--output", output)
    assert (run.code, run.err.count("\n")) == (2, 1)
    assert "--output" in run.err
    assert set(course.root.rglob("*")) == before


def test_the_current_folder_is_refused_even_apart_from_the_content(course, monkeypatch):
    course.write("index.md", "Hello.")
    course.output.mkdir()
    monkeypatch.chdir(course.output)
    assert course.run("--output", ".").code == 2


@pytest.mark.parametrize("cache", ["output", "output/cache", "content"])
def test_the_cache_is_neither_published_nor_among_the_sources(course, cache):
    course.write("index.md", "Hello.")
    run = course.run("--cache", course.root / cache)
    assert run.code == 2
    assert "--cache" in run.err


def plant(course, files):
    for name, data in files.items():
        (course.output / name).parent.mkdir(parents=True, exist_ok=True)
        (course.output / name).write_bytes(data)


def test_files_that_no_build_wrote_are_kept(course):
    names = ["CNAME", ".git/HEAD", "thesis.docx", "assets/mine.png", "data/mine.json", "old.html"]
    mine = dict.fromkeys(names, b"Mine.")
    plant(course, mine)
    course.write("thesis.docx", "Mine.")
    course.build(picture(size=4) + "[The same file](thesis.docx)")
    course.build("No figure now.")
    assert course.files() == fresh_files(course) | mine


@pytest.mark.parametrize("name", ["index.html", "assets"])
def test_a_file_in_the_way_stops_the_build(course, name):
    plant(course, {name: b"Mine."})
    (fault,) = course.faults("Hello.")
    assert f"output/{name}: no build wrote this" in fault
    assert course.files() == {name: b"Mine.", ".lessonkit-lock": b""}


@pytest.mark.parametrize("name", ["index.html", "week.html", "notes.txt", "assets/*.png"])
def test_a_built_file_that_the_author_changed_is_never_lost(course, name):
    course.write("week.md", "Notes.")
    course.write("notes.txt", "Notes.")
    course.build(picture(size=3) + "[Notes](notes.txt)")
    file = next(course.output.glob(name))
    file.write_bytes(file.read_bytes()[:-1] + b"!")
    before = course.files()
    (course.content / "week.md").unlink()
    (fault,) = course.faults("The page is replaced, and the rest would be deleted.")
    assert f"{file.name}: this was changed after a build wrote it" in fault
    assert course.files() == before
    file.unlink()
    course.build()
    assert course.files() == fresh_files(course)


@pytest.mark.parametrize("change", [lambda data: b"", lambda data: data.replace(b"\n", b"\r\n")])
def test_a_built_file_that_holds_nothing_new_is_replaced(course, change):
    course.build("Hello.")
    plant(course, {"index.html": change(course.files()["index.html"])})
    assert "Changed." in course.article("Changed.")


def test_a_manifest_that_is_a_plain_list_is_followed(course):
    old = {"index.html": b"Old.", "gone.html": b"Old."}
    plant(course, old | {".lessonkit-files": json.dumps(list(old)).encode()})
    course.build("Hello.")
    assert course.files() == fresh_files(course)


@pytest.mark.parametrize("form", [list, lambda names: {name: [] for name in names}])
def test_no_name_in_the_manifest_leads_out_on_any_system(course, form):
    out = ["..\\x", "C:/x", "c:\\x", "\\\\host\\x", "/x", "a/../../x", "a\\..\\..\\x", ".."]
    plant(course, {".lessonkit-files": json.dumps(form([*out, "etc../x", "a..b"])).encode()})
    assert set(read_manifest(course.output)) == {"etc../x", "a..b"}


def test_a_file_that_another_program_holds_open_is_named(course, monkeypatch):
    course.build("Hello.")
    replace = Path.replace

    def as_on_windows(source, target):
        if str(target).endswith("index.html"):
            raise PermissionError(13, "Access is denied", str(source), None, str(target))
        return replace(source, target)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", as_on_windows)
        (fault,) = course.faults("Changed.")
    assert "output/index.html: Access is denied; close any program that has it open" in fault
    assert ".lessonkit-unfinished" not in course.files()
    assert "Changed." in course.article()


def test_a_folder_in_place_of_a_built_file_is_kept(course):
    course.build("Hello.")
    (course.output / "index.html").unlink()
    plant(course, {"index.html/mine": b"Mine."})
    assert "output/index.html: no build wrote this" in course.faults()[0]


def test_no_link_is_followed_out_of_the_output(course):
    course.write("week/one.md", "One.")
    course.build("Hello.")
    moved = (course.output / "week").rename(course.root / "moved")
    (course.output / "week").symlink_to(moved)
    course.write("week/one.md", "Changed.")
    assert "output/week: no build wrote this" in course.faults()[0]
    shutil.rmtree(course.content / "week")
    course.build()
    assert "One." in (moved / "one.html").read_text()


@pytest.mark.parametrize("names", [None, "[1", '["../content/index.md"]', "7"])
def test_a_lost_list_of_files_deletes_nothing_and_is_made_again(course, names):
    course.build("Hello.")
    good = course.files()
    (course.output / ".lessonkit-files").unlink()
    plant(course, {".lessonkit-files": names.encode()} if names else {})
    course.build()
    assert course.files() == good
    assert (course.content / "index.md").exists()


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("a.md", "b.md"),
        ("Notes.md", "notes.md"),
        ("week/deep/a.md", "a.md"),
        ("notes", "notes/a.md"),
        ("notes/a.md", "notes"),
    ],
)
def test_renaming_leaves_the_files_of_a_fresh_build(course, old, new):
    for size, (name, id) in enumerate([(old, "before"), (new, "after")], 3):
        shutil.rmtree(course.content)
        course.write(name, "Notes.")
        course.build(
            f"[Notes]({name})\n\n{picture(id, size=size)}", *["--single-file"] * (size < 4)
        )
    assert course.files() == fresh_files(course)
    assert all(any(path.iterdir()) for path in course.output.rglob("*") if path.is_dir())


@pytest.mark.parametrize("fault", [r"$\fracc$", "[Gone](gone.md)", figure("own", "g")])
def test_a_failed_build_leaves_the_last_site(course, fault):
    own_figure(course, each_frame="1 / (1 - k)")
    course.build(picture(size=4))
    good = course.files()
    assert len(course.faults(picture(size=5) + fault)) == 1
    assert course.files() == good


def missing_from(files):
    """Whatever a reader could be led to from the index, and would not find whole."""
    seen, wanted = set(), {"index.html"}
    while wanted:
        seen.add(name := wanted.pop())
        data = files.get(name, b"")
        if name.endswith((".html", ".json")):
            found = re.findall(r'"((?:assets/|data/)[\w.]+|\w+\.html)"', data.decode())
            wanted |= set(found) - seen
        ending = {"html": b"</html>", "json": b"}", "png": b"IEND\xaeB`\x82"}
        if not (data and data.rstrip().endswith(ending.get(name.rpartition(".")[2], b""))):
            yield name


# The build dies, with no chance to tidy up, just before its nth change to a folder.
KILLED_BUILD = """
import os, sys
from lessonkit.cli import main

folder, left, pid = sys.argv[1], int(sys.argv[2]), os.getpid()

def count(event, arguments):
    global left
    if event in ("os.rename", "os.remove") and str(arguments[0]).startswith(folder):
        left -= os.getpid() == pid
        if not left:
            os._exit(9)

sys.addaudithook(count)
sys.exit(main(sys.argv[3:]))
"""


def test_builds_killed_at_random_moments(course):
    own_figure(course)

    def edit(version):
        for page in course.content.glob("*.md"):
            page.unlink()
        for n in range(3):
            course.write(f"v{version}p{n}.md", "Notes.")
        course.write("index.md", figure("own", f"v{version}", option=version, frames=4))

    def kill_at(folder, step):
        command = [sys.executable, "-c", KILLED_BUILD, folder, str(step), *course.arguments()]
        run = subprocess.run(command, cwd=ROOT, capture_output=True, timeout=60)  # and its workers
        assert (run.returncode, run.stderr) == (9, b"")
        assert list(missing_from(course.files())) == []

    sites = {}
    for version in (2, 1, 0):
        edit(version)
        course.build()
        sites[version] = course.files().items()
    last = len(dict(sites[0] ^ sites[1])) + 1  # the manifest is written first and last
    for step in (1, *random.Random(5).sample(range(2, last), 4), last):
        edit(1)
        kill_at(course.output, step)
        edit(2)
        kill_at(course.output, 4)  # a second kill, on top of the first
        edit(0)
        course.build()
    edit(4)
    kill_at(course.cache, 1)
    course.build()
    assert course.files() == fresh_files(course)
    assert not list(course.cache.glob("*.entry.*"))


@pytest.mark.parametrize("name", ["../private.png", "link.png", "folder/private.png", "{root}"])
@pytest.mark.parametrize("use", [picture(source="NAME"), "![A](NAME)", "[A](NAME)"])
def test_nothing_outside_the_content_is_published(course, name, use):
    (private := course.root / "private.png").write_bytes(png(1))
    (course.content / "link.png").symlink_to(private)
    (course.content / "folder").symlink_to(course.root)
    (fault,) = course.faults(use.replace("NAME", name.format(root=private)))
    assert re.match(r"index.md:\d: .*(outside the content folder|there is no file '/?\w+/)", fault)
    assert not course.output.exists()


def test_unused_files_and_drafts_are_not_published(course):
    own_figure(course, "value = 1  # SECRET")
    course.write("marks.csv", "SECRET")
    course.write("answers.txt", "SECRET")
    draft = f"---\ndraft: true\n---\n# SECRET\n\n[Answers](answers.txt)\n\n{picture('g', size=3)}"
    course.write("exam.md", draft)
    course.build(figure("own"), "--single-file")
    files = course.files()
    assert not [name for name, data in files.items() if b"SECRET" in data]
    assert not {"exam.html", "data/g.json", "offline/exam.html"} & files.keys()


def test_a_photo_is_published_without_its_metadata_and_follows_its_file(course):
    for width in (4, 6):
        exif = Image.Exif()
        exif[0x010F] = "SECRET camera"
        Image.new("L", (width, 4)).save(stream := io.BytesIO(), "JPEG", exif=exif)
        course.write("photo.jpg", stream.getvalue())
        course.build("![A photo](photo.jpg)")
        assert b"SECRET" not in course.files()["photo.jpg"]
        assert course.pixels("photo.jpg").shape == (4, width)
