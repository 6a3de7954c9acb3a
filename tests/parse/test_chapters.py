"""Several pages, and the links between them."""

import re
import sys
from pathlib import Path
from urllib.parse import unquote

import pytest
from support import figure

from lessonkit.memory import Memo
from lessonkit.model import Settings
from lessonkit.parse.chapter import parse_chapter
from lessonkit.parse.syntax.state import Reading

PICTURE = b'<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1"/>'
ORDER = ["1-intro", "2-svd", "10-pca", "week2/index", "week2/a", "week10/a"]


def links(markup):
    return re.findall(r'<a [^>]*?href="([^"]*)"', markup)


def neighbour(page, relation):
    tag = re.search(rf'<a [^>]*rel="{relation}"[^>]*>', page)
    return tag and links(tag[0])[0]


@pytest.fixture
def book(course):
    for name in reversed(ORDER):
        course.write(f"{name}.md", f"# Page {name}\n")
    return course


def test_without_an_index_the_contents_are_generated(book):
    article = book.article()
    assert links(article) == [f"{name}.html" for name in ORDER]
    assert re.findall(r"Page ([\w/-]+)", article) == ORDER


def test_previous_and_next_follow_the_natural_order(book):
    book.build("# Home")
    found = {
        name: tuple(neighbour(book.page(f"{name}.html"), side) for side in ("prev", "next"))
        for name in ("index", "2-svd", "week2/index", "week10/a")
    }
    assert found == {
        "index": (None, "1-intro.html"),
        "2-svd": ("1-intro.html", "10-pca.html"),
        "week2/index": ("../10-pca.html", "a.html"),
        "week10/a": ("../week2/a.html", None),
    }


def test_a_page_lists_its_sections_and_the_other_chapters(book):
    book.write("week2/a.md", "# A\n\n## One\n\n## Two\n\n## Three\n")
    book.build()
    around = re.sub(r"(?s)<article>.*</article>", "", book.page("week2/a.html"))
    assert {"#one", "#two", "#three", "../2-svd.html"} <= set(links(around))


def test_links_are_rewritten(course):
    course.write("pca.md", "# PCA\n\n## Units\n\n## Été")
    course.write("week 1/index.md", "[a](../pca.md#units) [b](/pca.md) [c](../index.md)")
    article = course.article(
        "[a](pca.md#units) [b](pca.html) [c](week%201/) <a href='pca.md'>d</a> "
        "[e](https://a.example/x.md?a=1&b=2)"
    )
    assert links(article) == [
        "pca.html#units",
        "pca.html",
        "week%201/index.html",
        "pca.html",
        "https://a.example/x.md?a=1&amp;b=2",
    ]
    article = course.article(name="week 1/index.html")
    assert links(article) == ["../pca.html#units", "../pca.html", "../index.html"]


@pytest.mark.parametrize(
    "markdown",
    [
        "![](my%20plôt.svg)",
        "![](<my plôt.svg>)",
        "![](my%20pl%C3%B4t.svg)",
        '<img src="my plôt.svg" alt="">',
        "![][p]\n\n[p]: <./my plôt.svg>",
    ],
)
def test_an_image_is_published(course, markdown):
    course.write("my plôt.svg", PICTURE)
    (source,) = re.findall(r'<img [^>]*?src="([^"]*)"', course.article(markdown))
    assert course.files()[unquote(source.partition("?")[0])] == PICTURE


@pytest.mark.parametrize(
    ("markdown", "words"),
    [
        ("[a](pac.md)", "did you mean 'pca.md'?"),
        ("[a](pca.md#unit)", "units'?"),
        ("[a](#hom)", "home'?"),
        ("![a](plto.svg)", "did you mean 'plot.svg'?"),
        ('<img src="plto.svg">', "did you mean 'plot.svg'?"),
        ("[a](draft.md)", "draft"),
        ("![a](../private.svg)", "outside the content folder"),
    ],
)
def test_a_broken_link_is_a_fault(course, markdown, words):
    course.write("pca.md", "## Units")
    course.write("draft.md", "---\ndraft: true\n---\n")
    course.write("plot.svg", PICTURE)
    course.write("../private.svg", PICTURE)
    (fault,) = course.faults(f"# Home\n\n- Some text\n  and {markdown}")
    assert fault.startswith("index.md:4: ")
    assert words in fault


def test_remote_images_and_scripts_get_a_warning(course):
    run = course.build(
        "[fine](https://a.example/)\n\n![](https://a.example/a.png)\n\n"
        '<script src="https://a.example/a.js"></script>'
    )
    places = [line.partition(" warning: ")[0] for line in run.err.splitlines()]
    assert places == ["index.md:3:", "index.md:5:"]


def test_drafts_and_unused_files_are_not_published(course):
    course.write("exam.md", "---\ndraft: true\n---\n# secret\n![](key.svg) $\\wrong$")
    for name in ("key.svg", "marks.csv", ".hidden/notes.md"):
        course.write(name, "secret")
    course.build("# Home")
    assert "exam.html" not in course.files()
    assert not [name for name, data in course.files().items() if b"secret" in data]


def test_values_and_equations_reach_across_pages(course):
    course.write("svd.md", "$$x \\label{a}$$\n\n" + figure("spectrum", source="shapes"))
    article = course.article("{{ f.rows }} rows, by \\eqref{a}")
    assert "64 rows" in article
    assert links(article) == ["svd.html#eq:a"]


def test_two_files_cannot_share_a_page(course):
    course.write("a.md", "A")
    course.write("a.markdown", "A")
    assert course.faults() == ["a.md: the name a.html is taken; rename this file"]


def test_an_empty_folder_is_a_fault(course):
    (fault,) = course.faults()
    assert fault.endswith("there is no page to build, since no name ends with .md; add index.md")


def test_one_run_reports_every_fault(course):
    course.write("site.toml", 'titel = "A"')
    course.write("b/c.md", "![](gone.png)\n\n" + figure("nothing"))
    faults = course.faults("$\\fracc12$\n\n[a](gone.md)\n\n{{ no.value }}\n\n$$")
    assert [fault.split(": ")[0] for fault in faults] == [
        "site.toml:1",
        "b/c.md:1",
        "b/c.md:3",
        "index.md:1",
        "index.md:3",
        "index.md:5",
        "index.md:7",
    ]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_name_that_is_not_text_is_a_fault_of_that_file(course):
    course.write("caf\udce9.md", "# Coffee")
    (fault,) = course.faults("# Home")
    assert fault.startswith("caf") and "rename it" in fault


@pytest.mark.parametrize(
    "front",
    [
        "---\ndate created: 2020\ndraft: true\n---",
        '---\n"draft": true\n---',
        "---\n'a b': c\ndraft: true\n---",
        "<!-- a --> ---\ndraft: true\n---",
        "<!-- a\nnote -->\n\n---\ndraft: true\n---",
        '---\ntitle: "$\\bar x$"\ndraft: true\n---',
    ],
)
def test_a_draft_is_known_however_its_front_matter_starts(course, front):
    course.write("exam.md", f"{front}\nAnswers")
    course.build("# Home")
    assert "exam.html" not in course.files()


@pytest.mark.parametrize(
    ("front", "line"),
    [
        ("+++\ntitle = 'A'\n\ndraft = true\n+++", 4),
        ("---\n{draft: true}\n---", 2),
        ("# A note\n---\ndraft: true\n---", 3),
        ("---yaml\ndraft: true\n---", 2),
        ("---\n\ndate created: 2020\ndraft: true\n---", 4),
        ('{\n  "draft": true\n}', 2),
        ("Title: A\nDraft: yes\n", 2),
    ],
)
def test_a_draft_line_in_any_other_block_is_a_fault(course, front, line):
    (fault,) = course.faults(f"{front}\nAnswers")
    assert fault.startswith(f"index.md:{line}: this is not in YAML front matter")


@pytest.mark.parametrize(
    "text", ["---\n\nMind this: kept\n\n---", "Draft: kept", "```\ndraft: true # kept\n```"]
)
def test_prose_is_not_taken_for_front_matter(course, text):
    assert "kept" in course.article(text)


def test_a_readme_comes_first_and_packages_are_skipped(course):
    for name in ("w/1", "w/README", "_notes/a", "node_modules/p/README"):
        course.write(f"{name}.md", "# A")
    assert links(course.article()) == ["_notes/a.html", "w/README.html", "w/1.html"]


def test_a_figures_id_is_unique_across_pages(course):
    course.write("later.md", figure("spectrum", source="shapes"))
    (fault,) = course.faults(figure("spectrum", source="shapes"))
    assert fault.startswith("later.md:2: the id 'f' is already used at index.md:1")


@pytest.mark.parametrize(
    ("markdown", "attribute"),
    [
        ('![the <a href="https://x.org">src</a> plot](p.svg)', 'alt="the src plot"'),
        ('![<code>"a" &amp; b</code>](p.svg)', 'alt="&quot;a&quot; &amp; b"'),
        ("![a &copy; <title>](p.svg)", 'alt="a &copy; &lt;title&gt;"'),
        ("![](p.svg 'a <i class=\"b\">c</i>')", 'title="a c"'),
        ("[a](p.svg 'a <i class=\"b\">c</i>')", 'title="a c"'),
    ],
)
def test_html_in_an_attribute_becomes_text(course, markdown, attribute):
    course.write("p.svg", PICTURE)
    assert attribute in course.article(markdown)


def test_the_contents_group_pages_by_folder_however_its_number_is_set_off(course):
    for name in ("week10/a/index.md", "week10/b/index.md", "week 2/lab.md"):
        course.write(name, "Notes.")
    course.build("# Home")
    assert re.findall(r'<li class="folder">([^<]*)', course.page()) == ["Week 2", "Week 10"]


@pytest.mark.parametrize("start", ["<script>\nlet a = 1\n</script>", "<style>p { top: 0 }</style>"])
def test_code_at_the_top_is_not_the_description(course, start):
    course.build(f"{start}\n\nThe words.")
    assert '<meta name="description" content="The words.">' in course.page()


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("[{k: 2, wave: saw}, 8]", ("k=2&wave=saw", "8")),
        ("\n      - k: 2\n        wave: saw\n      - k: 3", ("k=2&wave=saw", "k=3")),
        ("{k: 2, wave: saw}", ("k=2&wave=saw",)),
    ],
)
def test_stills_may_be_mappings(typed, read):
    text = f"/// figure | own\n    id: f\n    stills: {typed}\n///"
    chapter = parse_chapter(text, Path("a.md"), "a.html", Reading(Settings()), Memo())
    assert (chapter.faults, chapter.slots[0].spec.options) == ((), {"stills": read})
