"""A figure's values, in formulas and at a frame."""

import re

import pytest
from markup import shown
from support import figure

from lessonkit.render.values import NoValue, read_settings

SOURCE = """\
import numpy as np
from lessonkit.api import Figure, Frame

def figure():
    def frame(k):
        return Frame({"a": 255 * np.eye(2)}, {"k": str(k)}, "A square.", values={"square": k * k})
    values = {
        "s": [2.5, -0.001], "m": [[1, -2], [-0.0, 4]], "tiny": -1.5e-7, "name": "a<b-c",
        "ragged": [[1], [2, 3]], "cube": [[[1]]],
    }
    return Figure(range(4), frame, values=values)
"""


@pytest.fixture
def circle(course):
    course.write("figures/mine.py", SOURCE)
    course.write("later.md", figure("mine", "circle"))
    return course


@pytest.mark.parametrize(
    ("markdown", "expected"),
    [
        (r"$\sigma_1 = {{ circle.s[0]:.2f }}$", "⟨σ1=2.50⟩"),
        ("${{ circle.s[1]:.2f }}, {{circle.s[1]:.1%}}$", "⟨0.00,−0.1%⟩"),
        ("${{ circle.tiny }}$", "⟨−1.5×10−7⟩"),
        (r"$\text{is {{ circle.name }}}$", "⟨is a<b-c⟩"),
        (r"$\frac{{ circle.s[0] }}{{{ circle.at[k=3].square }}}$", "⟨2.59⟩"),
        (r"$\frac{{a.b}}{c} + {{ circle.s[0] }}$", "⟨a.bc+2.5⟩"),
        (r"$\mathbf{{a.b}}$", "⟨𝐚.𝐛⟩"),
        (r"$\{{circle.s}\}$", "⟨{circle.s}⟩"),
        ("{{ circle.at[2].square }} {{ circle.at[ k = 3 ].square }}", "4 9"),
        ("{{ circle.s[1]:.1f }} and {{ circle.m }}", "0.0 and 1, -2; 0, 4"),
    ],
)
def test_values(circle, markdown, expected):
    assert shown(circle, markdown) == f"<p>{expected}</p>"


@pytest.mark.parametrize(
    ("value", "rows"), [("m", [["1.0", "−2.0"], ["0.0", "4.0"]]), ("s", [["2.5"], ["0.0"]])]
)
def test_an_array_is_a_matrix(circle, value, rows):
    article = circle.article(f"$$A = {{{{ circle.{value}:.1f }}}}$$")
    table = re.search(r"<mo>\[</mo><mtable>(.*)</mtable><mo>\]</mo>", article)[1]
    assert [re.findall("<mn>(.*?)</mn>", row) for row in table.split("<mtr>")[1:]] == rows


def test_a_title_holds_the_value_as_text(circle):
    circle.build("# On $A = {{ circle.m }}$")
    assert "<title>On A=[1 −2; 0 4]" in circle.page()


def test_braces_follow_a_figure_that_comes_or_goes_on_another_page(circle):
    assert shown(circle, "${{ab.s[0]}}$") == "<p>⟨ab.s[0]⟩</p>"
    circle.write("later.md", figure("mine", "ab"))
    assert shown(circle, "${{ab.s[0]}}$") == "<p>⟨2.5⟩</p>"


@pytest.mark.parametrize(
    ("value", "words"),
    [
        ("cirlce.s", "did you mean 'circle'?"),
        ("other.s:.2f", "no figure has the id 'other'"),
        ("circle.ragged", "is not a matrix"),
        ("circle.cube", "is not a matrix"),
        ("circle.at[j=1].square", "no control 'j'"),
        ("circle.at[k=7].square", "no position 7"),
    ],
)
def test_a_wrong_value_in_a_formula_is_a_fault(circle, value, words):
    (fault,) = circle.faults(f"$$\nx =\n{{{{ {value} }}}}\n$$")
    assert fault.startswith("index.md:3: ")
    assert words in fault


@pytest.mark.parametrize(
    ("typed", "settings"),
    [
        ("8", {"": "8"}),
        ("degree=3, ridge=0", {"degree": "3", "ridge": "0"}),
        ("wave = 'a, b=c',n=1e-3,", {"wave": "'a, b=c'", "n": "1e-3"}),
        ("place=Paris, Texas", {"place": "Paris, Texas"}),
    ],
)
def test_controls_are_named(typed, settings):
    assert read_settings(typed) == settings


def test_a_control_is_named_once():
    with pytest.raises(NoValue, match="twice"):
        read_settings("k=1, k=2")


GRID = """\
import numpy as np
from lessonkit.api import Figure, Frame

def figure():
    def frame(degree, ridge):
        values = {"error": degree + ridge}
        return Frame({"a": 255 * np.eye(2)}, {"d": str(degree)}, "A square.", values=values)
    return Figure({"degree": [1, 2, 3], "ridge": [0.5, 0]}, frame)
"""


def test_a_frame_is_found_by_several_controls(course):
    course.write("figures/mine.py", GRID)
    course.write("later.md", figure("mine", "fit"))
    text = "{{ fit.at[degree=3, ridge=0].error }}, ${{ fit.at[degree=2].error }}$"
    assert shown(course, text) == "<p>3, ⟨2.5⟩</p>"
