"""Files that a chapter or a stylesheet refers to."""

import io

import pytest
from PIL import Image
from support import figure, own_figure


@pytest.mark.parametrize(
    ("files", "links", "cause"),
    [
        (["offline/index.html"], ["offline/index.html"], "cannot hold"),
        ([".x", "dot-x"], [".x", "dot-x"], "cannot hold"),
        (["data"], ["data"], "cannot hold"),
        ([".private/n.md"], [".private/n.md"], "not a page"),
        ([], ["a%00b.png"], "outside"),
        ([], ["a" * 300 + "/b"], "no file"),
    ],
)
def test_a_file_that_cannot_be_published_is_a_fault_at_its_link(course, files, links, cause):
    for name in files:
        course.write(name, "text")
    prose = " ".join(f"[link]({link})" for link in links)
    (fault,) = course.faults(f"{prose}\n\n" + figure("spectrum", size=4))
    assert fault.startswith("index.md:1: ") and cause in fault


def test_one_file_may_be_reached_by_two_paths(course):
    course.write("a.txt", "text")
    course.write("week/one.md", "[a](../a.txt)")
    course.build("[a](a.txt)")
    assert course.files()["a.txt"] == b"text"


def test_a_loop_of_links_is_a_missing_file(course):
    (course.content / "loop.png").symlink_to("loop.png")
    assert "there is no file 'loop.png'" in course.faults("![](loop.png)")[0]


def test_a_comment_in_a_photo_is_not_published(course):
    Image.new("L", (8, 8)).save(course.content / "p.jpg", comment="SECRET")
    course.build("![](p.jpg)")
    assert b"SECRET" not in course.files()["p.jpg"]
    assert Image.open(io.BytesIO(course.files()["p.jpg"])).size == (8, 8)


def test_a_photo_whose_metadata_cannot_be_removed_is_refused(course):
    exif = Image.Exif()
    exif[0x010F] = "SECRET"
    Image.new("RGB", (8, 8)).save(course.content / "p.avif", exif=exif)
    assert "may say where it was taken" in course.faults("![](p.avif)")[0]


def test_a_stylesheet_publishes_only_files_among_the_templates(course):
    (course.root / "templates").mkdir()
    (course.root / "secret.txt").write_text("SECRET")
    css = course.root / "templates/custom.css"
    css.write_text("/* url(old.png) */\na { background: url(/elsewhere.png) }\n")
    course.build("# Home")
    css.write_text("\na { background: url(../secret.txt) }")
    assert "custom.css:2: there is no file '../secret.txt'" in course.faults()[0]


def test_a_refused_build_removes_no_page_that_was_in_its_way(course):
    page = course.write("A.md", "Notes.")
    course.build("# Home")
    (course.output / "new.html").write_text("mine")
    before = course.files()
    page.rename(course.content / "a.md")
    course.write("new.md", "More.")
    assert "no build wrote this" in course.faults()[0]
    assert course.files() == before


def test_a_figure_that_only_asks_for_a_files_size_follows_it(course):
    own_figure(course, "value = (CONTENT / 'a.txt').stat().st_size")
    for text in ("ab", "abcdefgh"):
        course.write("a.txt", text)
        course.build(figure("own"))
        assert course.data()["values"]["value"] == len(text)
