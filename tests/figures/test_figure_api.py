"""An author's own figures, their options, and the values that they give the prose."""

import re
import textwrap

import pytest
from support import figure

HEAD = """\
from pathlib import Path
from typing import Annotated, Literal
import numpy as np
from lessonkit.api import *
def still(**values):
    return Figure([1], lambda k: Frame({"p": 255 * np.eye(2)}, {"k": "1"}, "alt"), values=values)
"""
CHART = "return Frame({'p': chart}, {'k': k}, 'alt')"
FIRST_LINE = HEAD.count("\n") + 1


def define(course, source, name="mine"):
    course.write(f"figures/{name}.py", HEAD + textwrap.dedent(source).lstrip("\n"))


def with_frame(course, body, before="pass", positions="[1, 2]"):
    source = f"""
        def figure():
            chart = Chart("Title", "x", "y"); {before}
            def frame(k):
                {body}
            return Figure({positions}, frame)
        """
    define(course, source)
    course.write("index.md", figure("mine"))


def test_options_arrive_as_their_hints_say(course):
    source = """
        def figure(n: int, x: float, on: bool, name: str, items: list[int], file: Path,
                   side: Literal["left", "right"], spare: int | None = None, unhinted=2.5):
            return still(got=[n, x, on, name, items, file.read_text(), side, spare, unhinted])
        """
    define(course, source)
    course.write("note.txt", "hello")
    typed = {"n": "010", "x": "1e-3", "on": "yes", "name": "no", "items": "[1, 2]"}
    course.build(figure("mine", **typed, file="note.txt", side="left", unhinted=3))
    assert course.data()["values"]["got"] == [
        10,
        0.001,
        True,
        "no",
        [1, 2],
        "hello",
        "left",
        None,
        3.0,
    ]


def test_every_wrong_option_is_reported_at_its_line(course):
    define(course, "def figure(count: Annotated[int, Between(1, 9)], on: bool, need: str): ...")
    assert course.faults(figure("mine", count=10, on="maybe", cuont=1)) == [
        "index.md:1: mine needs 'need'; add that option",
        "index.md:3: count: 10 is out of range; give a number from 1 to 9",
        "index.md:4: on: maybe is neither true nor false; write one of them",
        "index.md:5: mine has no option 'cuont'; did you mean 'count'?",
    ]


def test_faults_of_every_stage_come_in_one_run_and_the_last_site_stays(course):
    course.build("# Good")
    before = course.files()
    chapter = "$\\fracc12$ {{ f.k9 }}\n\n" + figure("spectrum") + figure("pac", "g")
    faults = course.faults(chapter + figure("pca", "h", source="clod"))
    assert [re.search(r"did you mean '?([^'?]*)", fault)[1] for fault in faults] == [
        "\\frac",
        "k99",
        "pca",
        "cloud",
    ]
    assert course.files() == before


@pytest.mark.parametrize(
    ("source", "line", "cause"),
    [
        ("def figure():\n    return 1 / 0", 1, "ZeroDivisionError"),
        ("def figure():\n    np.linalg.inv(np.zeros((2, 2)))", 1, "Singular matrix"),
        ("def figure(:", 0, "SyntaxError"),
        ("import no_such_module", 0, "no_such_module"),
        ("def figure():\n    raise SystemExit(0)", 1, "SystemExit"),
    ],
)
def test_an_exception_is_reported_at_the_authors_line(course, source, line, cause):
    define(course, source)
    (fault,) = course.faults(figure("mine"))
    assert fault.startswith(f"figures/mine.py:{FIRST_LINE + line}: ") and cause in fault


def test_an_exception_in_a_helper_names_the_helper(course):
    course.write("figures/_help.py", "def fail():\n    raise KeyError('lost')\n")
    define(course, "from _help import fail\ndef figure(): fail()")
    assert course.faults(figure("mine"))[0].startswith("figures/_help.py:2: KeyError: 'lost'")


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("return None", "not a Frame"),
        ("return Frame({'p': np.eye(2) / k}, {'k': ''}, 'alt')", "would be black"),
        (f"chart.axes.twinx(); {CHART}", "added axes"),
        (f"chart.axes.clear(); {CHART}", "cleared"),
        (f"from matplotlib import pyplot; pyplot.plot([k]); {CHART}", "pyplot"),
        ("return Frame({'p': np.ones(3)}, {'k': ''}, 'alt')", "rows × columns"),
        ("return Frame({'p': np.full((2, 2), np.nan)}, {'k': ''}, 'alt')", "NaN"),
        ("return Frame({str(k): chart})", "give every frame the same panels"),
        ("return Frame({'p': Picture(np.eye(2) / k)})", "would be black"),
        ("return Frame({'p': chart}, handles={'q': (0, 0)})", "'q' has no panel"),
        (
            f"k > 1 and line.set_ydata([k, k]); {CHART}",
            "set them in every frame",
        ),
    ],
)
def test_a_frame_that_would_show_wrongly_is_a_fault(course, body, cause):
    with_frame(course, body, before="line = chart.line([0, 1], [0, 1])")
    (fault,) = course.faults()
    assert fault.startswith("figures/mine.py:") and cause in fault


def test_too_many_frames_are_refused_before_any_is_made(course):
    with_frame(course, "raise AssertionError", positions="range(2001)")
    assert "2,001 positions" in course.faults()[0]


def test_axes_are_drawn_once_with_limits_that_cover_every_frame(course):
    body = "chart.axes.plot([0, 1], [0, 50 * k]); return Frame({'p': chart}, {'k': k}, 'alt')"
    with_frame(course, body)
    course.build()
    data = course.data()
    assert ">100<" in course.page(data["backdrops"]["p"])
    low, high = (course.page(frame["images"]["p"]) for frame in data["frames"])
    assert "<text" not in low and low.count("<path") == high.count("<path") == 1
    assert "stroke:var(--kept)" in low and "stroke:var(--kept)" in high
    (base, middle), (_, top) = (
        map(float, re.search(r'd="M\S+ (\S+) \S+ (\S+)"', s).groups()) for s in (low, high)
    )
    assert base - top == pytest.approx(2 * (base - middle), abs=0.05) and top > 0


@pytest.mark.parametrize(
    ("drawing", "labels"),
    [
        ("loglog([1e-4, 1e8], [1, 100])", ["10⁻⁴", "100", "10⁸"]),
        ("bar(['apples', 'pears'], [1, 2])", ["apples", "pears"]),
        ("plot(np.array(['2020-01-01', '2020-06-01'], 'M8[D]'), [0, 1])", ["Mar"]),
        ("plot([1990, 2020], [1e6, 1e6 + 4])", ["2000", "1.000002·10⁶"]),
    ],
)
def test_ticks_suit_what_is_drawn(course, drawing, labels):
    with_frame(course, CHART, before=f"chart.axes.{drawing}")
    course.build()
    shown = re.findall(r">([^<]+)</text>", course.page(course.data()["backdrops"]["p"]))
    assert set(labels) <= set(shown) and "$" not in "".join(shown)


def test_a_frames_marks_are_visible_and_stay_in_their_frame(course):
    marks = "chart.axes.plot([k], 'x'); inset.plot([0, k], 'k')"
    backdrop = "chart.axes.plot([0]); inset = chart.axes.inset_axes([0, 0, 0.5, 0.5])"
    with_frame(course, f"{marks}; {CHART}", before=backdrop)
    course.build()
    for frame in course.data()["frames"]:
        strokes = re.findall(r"stroke:var\(--(\w+)\)", course.page(frame["images"]["p"]))
        assert strokes == ["dropped", "ink"]


def test_a_start_that_is_no_position_names_the_nearest(course):
    define(course, "def figure(): return Figure(['sine', 'cosine'], print, start='sin')")
    assert "did you mean 'sine'" in course.faults(figure("mine"))[0]


def test_an_authors_text_stays_text(course):
    text = "</script><b>$x$ & {{ y }}"
    body = f"return Frame({{'p': chart}}, {{{text!r}: {text!r}}}, {text!r})"
    with_frame(course, body, before=f"chart.title = {text!r}; chart.label(0, 0, {text!r})")
    assert "<b>$" not in course.article()
    assert "&lt;/script&gt;&lt;b&gt;$x$ &amp; {{ y }}" in course.page(
        course.data()["backdrops"]["p"]
    )


def test_one_figure_leaves_no_state_for_the_next(course):
    define(
        course, "calls = []\ndef figure(n: int):\n    calls.append(n); return still(calls=calls)"
    )
    course.build("".join(figure("mine", f"f{n}", n=n) for n in range(4)))
    assert [course.data(f"f{n}")["values"]["calls"] for n in range(4)] == [[0], [1], [2], [3]]


@pytest.mark.parametrize("name", ["pca", "random"])
def test_a_figure_may_take_a_name_that_is_in_use(course, name):
    define(
        course, "import random\ndef figure(): return still(x=random.Random(1).randrange(1))", name
    )
    course.build(figure(name))
    assert course.data()["values"] == {"x": 0}


def test_values_print_with_their_format(course):
    define(
        course,
        "def figure(): return still(x=1 / 3, n=12345, big=1234567.0, list=[1.5, 2], text='a<b')",
    )
    prose = "{{ f.big }} {{ f.x }} "
    prose += "{{ f.x:.1% }} {{ f.n:, }} {{ f.list }} {{ f.list[-1] }} {{ f.text }}\n\n"
    assert "1234567 0.333333 33.3% 12,345 1.5, 2 2 a&lt;b" in course.article(prose + figure("mine"))


@pytest.mark.parametrize(
    ("reference", "cause"),
    [
        ("f.nan", "not a finite number"),
        ("f.list[2]", "no item 2"),
        ("f.list:.q", "cannot format"),
        ("f.at[7].k", "no position 7"),
        ("ff.nan", "did you mean 'f'"),
    ],
)
def test_a_value_that_cannot_be_printed_is_a_fault(course, reference, cause):
    define(course, "def figure(): return still(nan=np.nan, list=[1, 2])")
    (fault,) = course.faults(f"{{{{ {reference} }}}}\n\n" + figure("mine"))
    assert fault.startswith("index.md:1: ") and cause in fault


def test_prose_follows_a_changed_picture(course):
    prose = "Rows: {{ f.rows }}, stored: {{ f.at[2].stored }}.\n\n"
    assert "Rows: 8, stored: 32." in course.article(prose + figure("image-rank", size=8))
    assert "Rows: 16, stored: 64." in course.article(prose + figure("image-rank", size=16))
