"""Where a link in a chapter leads: an anchor, a figure's position, or a page out of reach."""

import difflib
import html
import re

import pytest
from support import picture

from lessonkit.computed import Computed, Figures
from lessonkit.faults import Place
from lessonkit.model import Chapter, FigureBlock, FigureSpec, Lesson, Link, Settings
from lessonkit.render.addresses import Relative
from lessonkit.render.links import Links
from lessonkit.store import Store

CONTROLS = [
    {"name": "ridge", "sort": "slider", "values": [0.0, 0.1 + 0.2, 1e20], "labels": [""] * 3},
    {"name": "wave", "sort": "choice", "values": ["saw", "a&b c"], "labels": ["Saw", "Odd"]},
    {"name": "grid", "sort": "tick", "values": [False, True], "labels": ["no", "yes"]},
]


def hrefs(markup):
    return [html.unescape(found) for found in re.findall(r'href="([^"]*)"', markup)]


@pytest.fixture
def resolve(tmp_path):
    """The address and the faults of a link, on a page whose figure has three controls."""
    spec = FigureSpec("fit", "own", {}, place := Place(tmp_path / "index.md", 1))
    anchors = frozenset(["fit", "intro", "why?"])
    chapter = Chapter(place.file, "index.html", "x", (FigureBlock(spec, "", 1),), anchors=anchors)
    lesson = Lesson(Settings(), (chapter,), (), (spec,), ())
    figures = Figures({"fit": Computed({"controls": CONTROLS, "start": 0}, {})}, 0)

    def resolve(target):
        links = Links(lesson, figures, tmp_path, Store(tmp_path))
        address = links.resolve(Link(target, place, "a"), chapter, Relative("index.html"))
        return html.unescape(address), [fault.message for fault in links.faults]

    return resolve


@pytest.mark.parametrize(
    ("typed", "published"),
    [
        ("#fit?ridge=0.30", "#fit?ridge=0.3"),
        ("#fit?ridge=1e+20", "#fit?ridge=1e%2B20"),
        ("index.md#fit?grid=yes&wave=Odd", "index.html#fit?grid=true&wave=a%26b%20c"),
        ("#fit?wave=a%26b%20c", "#fit?wave=a%26b%20c"),
        ("#fit?", "#fit"),
        ("#why?", "#why?"),
    ],
)
def test_a_link_sets_only_the_controls_that_it_names(resolve, typed, published):
    assert resolve(typed) == (published, [])


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("#fitt?ridge=0", "no anchor 'fitt'; did you mean 'fit'?"),
        ("#intro?ridge=0", "'intro' is not a figure"),
        ("#fit?rigde=0", "no control 'rigde'; did you mean 'ridge'?"),
        ("#fit?ridge=7", "'ridge' has no position 7"),
        ("#fit?0", "write name=value"),
        ("#fit?ridge=0&ridge=0.3", "'ridge' is set twice"),
        ("index.md?ridge=0#fit", "write #fit?ridge=0"),
    ],
)
def test_a_position_that_does_not_exist_is_a_fault(resolve, typed, cause):
    (message,) = resolve(typed)[1]
    assert cause in message


def test_a_link_sets_a_built_in_figure_on_another_page(course):
    course.write("week/svd.md", picture("shapes", source="shapes", size=8))
    assert hrefs(course.article("[3](week/svd.md#shapes?k=3.0)")) == ["week/svd.html#shapes?k=3"]
    (fault,) = course.faults("\n[9](week/svd.md#shapes?k=9)")
    assert fault.startswith("index.md:2: in the link to 'shapes', 'k' has no position 9")


def test_an_anchor_that_moved_is_found_in_its_new_chapter(course):
    course.write("pca.md", "## Unit")
    course.write("week/scale.md", "## Units")
    course.write("week/one.md", "[a](../pca.md#units)")
    assert course.faults("[a](#units)") == [
        "index.md:1: index.md has no anchor 'units'; link to week/scale.md#units",
        "week/one.md:1: pca.md has no anchor 'units'; link to scale.md#units",
    ]


@pytest.mark.parametrize("link", ["#part-{}", "plots-{}.txt"])
def test_only_the_first_wrong_links_are_compared_with_every_name(course, monkeypatch, link):
    searches, search = [], difflib.get_close_matches
    monkeypatch.setattr(
        difflib, "get_close_matches", lambda *a, **k: searches.append(a) or search(*a, **k)
    )
    text = "".join(f"## Parts {n}\n\n[a]({link.format(n)})\n\n" for n in range(60))
    assert len(course.faults(text)) == 60
    assert len(searches) == 20


@pytest.mark.parametrize("url", ["", "https://example.org/c/"])
def test_a_single_file_has_no_dead_link(course, url):
    course.write("site.toml", f'url = "{url}"' if url else "")
    course.write("pca.md", "## Units\n\n$$x \\label{a}$$")
    course.build("# Top\n\n[PCA](pca.md#units), \\eqref{a}, [up](index.md#top)", "--single-file")
    page = course.page("offline/index.html")
    assert not [a for a in hrefs(page) if not re.match("#|data:|https://example.org/c/", a)]
    assert (f'<a href="{url}pca.html#units">PCA</a>' if url else "<a>PCA</a>") in page
