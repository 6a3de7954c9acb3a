"""Files that a chapter or a stylesheet refers to."""

import io
import os
import re
import shutil

import pytest
from PIL import Image
from support import figure, own_figure, png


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


SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="7" height="7">{}</svg>'
DEMO = {
    "demo/page.html": """<!doctype html><!-- SECRET -->
<link rel=stylesheet href="look.css"><script src='/demo/run.js' defer></script>
<img src="../my%20dot.png" title="<!-- kept -->"><a href="../index.md">Home</a>
<a href="more/">More</a><script>const text = "<!-- kept --><img src=none.png>"</script>""",
    "demo/look.css": '/*! Licence */ @import "base.css"; /* SECRET url(none.png) */',
    "demo/base.css": '@import "look.css"; img { width: 40px; background: url( f.svg#a ) }',
    "demo/f.svg": SVG.format(""),
    "demo/run.js": "document.title = 'Ran'",
    "demo/more/index.html": '<a href="../page.html">Back</a>',
    "demo/unused.txt": "SECRET",
    "my dot.png": png(1),
}


@pytest.fixture
def demo(course):
    for name, data in DEMO.items():
        course.write(name, data)
    course.write("index.md", '<iframe src="demo/page.html"></iframe>')
    return course


def test_a_linked_page_brings_the_files_that_it_needs_and_no_comment(demo):
    assert demo.build().err == ""
    files = demo.files()
    assert DEMO.keys() - files.keys() == {"demo/unused.txt"}
    assert not [name for name, data in files.items() if b"SECRET" in data]
    assert demo.page("demo/page.html").count("<!-- kept -->") == 2
    assert '<a href="../index.html">' in demo.page("demo/page.html")
    assert demo.page("demo/look.css").startswith("/*! Licence */")


@pytest.mark.parametrize("name", ["index.html", "offline/index.html"])
def test_a_framed_page_and_a_srcset_show(demo, page, name):
    demo.write("index.md", '<iframe src="demo/page.html"></iframe>\n\n<img srcset="demo/f.svg 1x">')
    demo.build(None, "--single-file")
    file = demo.output / name
    if name.startswith("offline"):
        file = shutil.copy(file, demo.root / "alone.html")
        shutil.rmtree(demo.output)
    page.goto(file.as_uri())
    assert page.locator("article img").evaluate("image => image.naturalWidth") == 7
    seen = "image => [image.naturalWidth, image.width, document.title]"
    assert page.frames[1].locator("img").evaluate(seen) == [3, 40, "Ran"]


@pytest.mark.parametrize("changed", ["my dot.png", "demo/run.js", "demo/f.svg"])
def test_a_changed_file_has_a_new_address_all_the_way_up(demo, changed):
    def address():
        return re.search(r'src="demo/page.html\?v=\w+"', demo.article())[0]

    before = address()
    assert address() == before
    demo.write(changed, png(2) if changed.endswith("png") else DEMO[changed] + "\n")
    assert address() != before


def test_a_style_attribute_publishes_its_picture(course):
    course.write("f.svg", SVG.format(""))
    course.write("week/a.md", """<div style="color:red;background:url('../f.svg')">a</div>""")
    article = course.article("Home.", "week/a.html")
    assert re.search(r"color:red;background:url\(&quot;\.\./f\.svg\?v=\w+&quot;\)", article)
    assert "f.svg" in course.files()


def test_a_long_chain_of_linked_pages_is_followed(course):
    for number in range(300):
        course.write(f"{number}.htm", f'<a href="{(number + 1) % 300}.htm">Next</a>')
    course.build("[First](0.htm)")
    assert "299.htm" in course.files()


def test_what_a_linked_page_lacks_or_its_script_names_gets_a_warning(course):
    course.write("../private.png", png(1))
    course.write("points.json", "[]")
    page = '<img src="gone.png">\n<img src="../private.png">\n<script>fetch("points.json")</script>'
    course.write("a.html", page)
    gone, outside, named = course.build("[a](a.html)").err.splitlines()
    assert gone.startswith("a.html:1: warning: there is no file 'gone.png'")
    assert outside.startswith("a.html:2: warning: '../private.png' is outside")
    assert named.startswith("a.html:3: warning: points.json is not published")
    assert not [name for name in course.files() if name.endswith((".png", ".json"))]
    course.write("a.html", page + re.search("<link.*>", named)[0])
    assert "points.json" not in course.build().err and "points.json" in course.files()


@pytest.mark.parametrize("path", ["/home/me/p.png", "file:///home/me/p.png", "C:\\me\\p.png"])
def test_an_svg_that_names_a_picture_on_the_authors_computer_is_a_fault(course, path):
    course.write("f.svg", SVG.format(f'\n<image href="{path}"/>'))
    (fault,) = course.faults("![](f.svg)")
    assert fault.startswith("f.svg:2: ") and "p.png" in fault


def test_a_picture_in_another_folder_is_pointed_out(course):
    course.write("img/plot.png", png(1))
    course.write("week/plots.png", png(1))
    course.write("week/a.md", "![](img/plot.png) ![](plot.png)")
    advice = [fault.partition("; ")[2] for fault in course.faults("Home.")]
    assert advice == ["did you mean '../img/plot.png'?"] * 2


@pytest.mark.parametrize("typed", ["Img/photo.png", "img/Photo.PNG"])
def test_a_name_in_the_wrong_case_is_the_same_fault_on_any_disk(course, monkeypatch, typed):
    file = course.write("Img/Photo.PNG", png(1))
    wanted = [f"index.md:1: there is no file '{typed}'; did you mean 'Img/Photo.PNG'?"]
    assert course.faults(f"![]({typed})") == wanted
    true_names = {str(path).lower(): path for path in (file, file.parent)}
    for name in ("isfile", "lexists"):  # now as on Windows or macOS
        ask = getattr(os.path, name)
        monkeypatch.setattr(
            os.path, name, lambda p, ask=ask: ask(true_names.get(str(p).lower(), p))
        )
    assert course.faults() == wanted
    course.build("![](Img/Photo.PNG)")
