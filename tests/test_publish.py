"""A build harms nothing in the output folder, publishes nothing private, and survives a kill."""

import contextlib
import io
import json
import os
import random
import re
import shutil
import signal
import time

import pytest
from PIL import Image
from support import figure, fresh_files, own_figure, picture, png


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


@pytest.mark.skipif(os.name != "posix", reason="kills process groups")
def test_builds_killed_at_random_moments(course):
    chance = random.Random(5)
    own_figure(course)

    def edit(version):
        for page in course.content.glob("*.md"):
            page.unlink()
        for n in range(8):
            course.write(f"v{version}p{n}.md", "Notes.")
        course.write("index.md", figure("own", f"v{version}", option=version, frames=300))

    for version in range(3):
        edit(version)
        course.build()
    manifest, interrupted = course.output / ".lessonkit-files", 0
    for attempt in range(14):
        cached = attempt % 5 < 4
        edit(attempt % 3 if cached else attempt)
        before = manifest.read_bytes()
        build = course.start(start_new_session=True)
        # Publishing is a small part of a build, so most of the kills wait for it to begin.
        while cached and build.poll() is None and manifest.read_bytes() == before:
            time.sleep(0.001)
        time.sleep(chance.uniform(0, 0.02 if cached else 0.8))
        with contextlib.suppress(ProcessLookupError):
            (os.killpg if attempt % 2 else os.kill)(build.pid, signal.SIGKILL)
        assert build.communicate(timeout=30)[1] == ""  # also waits for the workers to go
        files = course.files()
        assert list(missing_from(files)) == []
        interrupted += len(json.loads(files[manifest.name])) > 500
        if chance.random() < 0.3:
            course.build()
            assert course.files() == fresh_files(course)
    assert interrupted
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
