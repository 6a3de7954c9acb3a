"""Plain matplotlib scripts, and cells that use `interact`."""

import os
import re
import textwrap
from types import SimpleNamespace

import pytest
from drawn import texts, whole
from support import figure, fresh_files

from lessonkit.api import Checkbox, Dropdown, FloatLogSlider, FloatSlider, IntSlider
from lessonkit.figures.notebook import display
from lessonkit.figures.widgets import NO_START, read_control

HEAD = """\
import matplotlib.pyplot as plt
import numpy as np
from lessonkit.api import fixed, interact
"""


def define(course, source):
    course.write("figures/cell.py", HEAD + textwrap.dedent(source).lstrip("\n"))
    course.write("index.md", figure("cell"))


def frames(course, source):
    define(course, source)
    course.build()
    return course.data()["frames"]


@pytest.mark.parametrize(
    "ending",
    [
        "",
        "plt.show()",
        "plt.savefig('out/a.png'); plt.close()",
        "plt.savefig('a.png'); plt.grid(); plt.show()",
        "import matplotlib; matplotlib.use('TkAgg'); figure = plt.gcf(); figure.show()",
        "plt.savefig('a.png'); plt.savefig('a.pdf'); plt.savefig('b.png')",
        "made = plt.gcf(); plt.show(); made.savefig('out/a.png')",
        "plt.pause(600); plt.plot([1, 0]); plt.waitforbuttonpress()",
        "import sys; sys.exit(plt.show())",
        "import sys; sys.stdout.reconfigure(encoding='utf-8')",
    ],
)
def test_a_script_is_one_still_however_it_ends(course, ending):
    source = "%matplotlib inline\nif __name__ == '__main__':\n"
    source += f"    plt.plot([0, 1]); plt.title('Mine')\n    {ending}"
    (frame,) = frames(course, source)
    assert (frame["controls"], list(frame["images"]), frame["alt"]) == ({}, ["plot"], "Mine.")
    assert "Mine" in texts(whole(course, frame))
    assert 'type="range"' not in course.page()
    assert os.listdir(course.content / "figures") == ["cell.py"]  # noqa: PTH208


@pytest.mark.parametrize(
    "between",
    [
        "plt.show()",
        "plt.figure()",
        "plt.savefig('a'); plt.clf()",
        "plt.switch_backend('agg'); plt.show()",
        "display(plt.gcf()); plt.close()",
    ],
)
def test_each_figure_of_a_script_is_a_panel(course, between):
    (frame,) = frames(
        course, f"plt.plot([1]); plt.title('A'); {between}; plt.plot([2]); plt.title('B')"
    )
    titles = [{"A", "B"} & set(texts(course.page(name))) for name in frame["images"].values()]
    assert titles == [{"A"}, {"B"}]


def test_a_script_may_take_all_its_names_from_a_helper(course):
    course.write("figures/_tools.py", HEAD)
    script = "from _tools import *\nif __name__ == '__main__': plt.plot([0]); print('Ran: yes')"
    course.write("figures/cell.py", script)
    course.build(figure("cell"))
    assert course.data()["frames"][0]["readouts"] == {"Ran": "yes"}


def test_a_script_reads_files_beside_it(course):
    course.write("figures/heights.txt", "3 70")
    (frame,) = frames(course, "plt.plot(np.loadtxt('heights.txt'))")
    assert "70" in texts(whole(course, frame))


def test_a_cell_has_a_frame_for_each_combination(course):
    source = """
        @interact(terms=(1, 3), wave=["square", "saw"], scale=fixed(10))
        def show(scale, terms=3, wave="saw", grid=False):
            plt.plot([0, terms]); plt.title(f"{wave} {terms}")
            print(f"Height: {terms * scale}")
            return {"height": terms * scale}
        """
    made = frames(course, source)
    assert [frame["controls"] for frame in made] == [
        {"terms": terms, "wave": wave, "grid": grid}
        for terms in (1, 2, 3)
        for wave in ("square", "saw")
        for grid in (False, True)
    ]
    for frame in made:
        terms, wave, _ = frame["controls"].values()
        assert (frame["readouts"], frame["values"]) == (
            {"Height": f"{10 * terms}"},
            {"height": 10 * terms},
        )
        assert [t for t in texts(whole(course, frame)) if t[0] == "s"] == [f"{wave} {terms}"]
    assert "At 30." in course.article(figure("cell") + "At {{ f.at[grid=true].height }}.")


def widget(**attributes):
    return SimpleNamespace(description="Size:", **attributes)


@pytest.mark.parametrize(
    ("given", "default", "values", "start"),
    [
        ((1, 4), NO_START, [1, 2, 3, 4], 2),
        ((0, 10, 5), 10, [0, 5, 10], 10),
        ((0.0, 0.3), 0.25, [0, 0.1, 0.2, 0.25, 0.3], 0.25),
        ((-0.3, 0.3, 0.3), NO_START, [-0.3, 0, 0.3], 0),
        ((0, 10, 4), 10, [0, 4, 8, 10], 10),
        ((0.01, 0.03), 0.015, [0.01, 0.015, 0.02, 0.03], 0.015),
        (0.01, NO_START, [-0.01, 0, 0.01, 0.02, 0.03], 0.01),
        (["a", "b"], 3, ["a", "b"], NO_START),
        (IntSlider(2, 0, 4, 2), NO_START, [0, 2, 4], 2),
        (1, NO_START, [-1, 0, 1, 2, 3], 1),
        (0, NO_START, [0, 1], 0),
        (True, NO_START, [False, True], True),
        (("a", "b"), "c", ["a", "b"], NO_START),
        ({"low": 1, "high": 9}, 9, [1, 9], 9),
        ([("low", 1), ("high", 9)], NO_START, [1, 9], NO_START),
        (IntSlider(2, min=1, max=3), 1, [1, 2, 3], 2),
        (FloatSlider(min=0, max=1, step=0.5), NO_START, [0, 0.5, 1], 0),
        (FloatLogSlider(value=10, min=-1, max=1, step=1), NO_START, [0.1, 1, 10], 10),
        (Checkbox(), True, [False, True], NO_START),
        (IntSlider(min=0, max=2), 2, [0, 1, 2], 0),
        (Dropdown(options=["a", "b"], value="b"), NO_START, ["a", "b"], "b"),
        (widget(min=0.0, max=1.0, step=0.5, value=0.5), NO_START, [0, 0.5, 1], 0.5),
        (widget(options=(("a", 1), ("b", 2)), index=1, value=2), NO_START, [1, 2], 2),
        (widget(value=True), NO_START, [False, True], True),
    ],
)
def test_controls_are_read_as_ipywidgets_reads_them(given, default, values, start):
    control, found = read_control("x", given, default)
    assert (control.arguments, found) == (values, start)


@pytest.mark.parametrize(
    ("description", "label"),
    [
        ("$y_{i-1}$", "yᵢ₋₁"),
        (r"Noise $\sigma^2$:", "Noise σ²"),
        (r"\(\tau_c\) in $s^{-1}$", "τ_c in s⁻¹"),
        ("$x_0^{a+b}$", "x₀^(a+b)"),
        (r"$\Delta t$, $\log x$, $90^\circ$", "Δt, log x, 90°"),
        ("$\beta$", "$\beta$"),
        ("$a<b$", "a<b"),
        (r"$\frac12$ or $\nosuch$", r"$\frac12$ or $\nosuch$"),
        ("Price in $", "Price in $"),
    ],
)
def test_tex_in_a_description_is_spelt_as_text(description, label):
    control, _ = read_control("x", IntSlider(description=description), NO_START)
    assert control.label == label


def test_a_displayed_sound_is_not_dropped_in_silence():
    sound = type("Audio", (), {"__module__": "IPython.lib.display", "data": b"RIFF"})()
    with pytest.warns(UserWarning, match="cannot show Audio"):
        display(sound)


@pytest.mark.parametrize(
    ("source", "line", "cause"),
    [
        ("x = 1", 1, "nothing is drawn"),
        ("def f(n): plt.figure()\ninteract(f, n=(1, 2))", 4, "nothing is drawn"),
        ("def f(n): plt.subplots()\ninteract(f, n=(1, 2))", 4, "nothing is drawn"),
        ("def f(n): plt.plot([1 / (2 - n)])\ninteract(f, n=(1, 3))", 4, "zero (at n=2)"),
        (
            "def f(name): ...\ninteract(f, name='Ann')",
            5,
            "'name' cannot be listed, since it is free text",
        ),
        ("def f(n): ...\ninteract(f)", 5, "'n' has no control"),
        ("def f(a, b): 1 / 0\ninteract(f, a=(1, 30), b=(1, 100))", 5, "3,000 positions"),
        ("def f(a, b): 1 / 0\ninteract(f, a=(1, 30), b=(1, 100))", 5, "shorten 'b' to 66 values"),
        (
            "def f(a, b, c=True): ...\ninteract(f, a=(200.0, 300.0), b=(200.0, 300.0))",
            5,
            "shorten 'a', 'b' to 31 values or fewer",
        ),
        ("def f(a): 1 / 0\ninteract(f, a=(0, 1e12))", 5, "shorten 'a'"),
        ("interact(lambda n=1: 0); interact(lambda n=1: 0)", 1, "more than once"),
        (
            "_, ax = plt.subplots()\ninteract(lambda n=1: ax.plot([n]))",
            5,
            "draws over the frame before",
        ),
        ("_, ax = plt.subplots()\ninteract(lambda n=1: ax.text(0, 0, n))", 5, "draws over"),
        ("y = []\ninteract(lambda n=1: y.append(n) or plt.plot(y))", 5, "is drawn again"),
        (
            "_, ax = plt.subplots(); ax.plot([1, 9])\n"
            "def f(log=False): ax.set_title(log); log and ax.set_yscale('log')\ninteract(f)",
            5,
            "is drawn again",
        ),
        ("interact(lambda n=1: print(n))", 4, "nothing is drawn"),
        ("def f(n): plt.plot([n]); plt.title('$\\\\fracc$')\ninteract(f, n=1)", 4, "fracc"),
    ],
)
def test_a_cell_that_cannot_be_shown_is_a_fault(course, source, line, cause):
    define(course, source)
    (fault,) = course.faults()
    assert fault.startswith(f"figures/cell.py:{line}: ") and cause in fault


@pytest.mark.parametrize("change", ["line.set_ydata([0, n])", "ax.clear(); ax.plot([0, n])"])
def test_a_cell_may_change_one_figure_in_place(course, change):
    source = f"""
        fig, ax = plt.subplots()
        (line,) = ax.plot([0, 3])
        @interact(n=(1, 3))
        def show(n):
            {change}; ax.set_title(f"n is {{n}}")
        """
    shown = [whole(course, frame) for frame in frames(course, source)]
    assert [re.findall(r"n is \d", svg) for svg in shown] == [["n is 1"], ["n is 2"], ["n is 3"]]
    assert [svg.count("stroke:var(--kept)") for svg in shown] == [1, 1, 1]


def test_slow_frames_are_shared_and_all_see_the_same_unseeded_data(course):
    source = """
        import os, random, time
        data, rng = os.urandom(4).hex(), np.random.default_rng()
        old, own = np.random.RandomState(), random.Random()
        @interact(n=(1, 8))
        def show(n):
            plt.plot([n]); time.sleep(0.06)
            new = np.random.default_rng(), np.random.RandomState()
            noise = [r.random() for r in (rng, np.random, random, own, *new)] + [old.randn()]
            return {"data": data, "noise": noise, "process": os.getpid()}
        """
    values = [frame["values"] for frame in frames(course, source)]
    assert len({str((each["data"], each["noise"])) for each in values}) == 1
    if hasattr(os, "fork") and os.cpu_count() > 1:
        assert len({each["process"] for each in values}) > 1


def test_a_shared_frame_reports_its_fault_and_its_files(course):
    source = """
        import time
        @interact(n=(1, 8))
        def show(n):
            time.sleep(0.06)
            plt.plot([1 / int(open("../../n").read()) if n == 8 else 0])
        """
    (outside := course.root / "n").write_text("1")
    frames(course, source)
    assert course.files() == fresh_files(course)
    outside.write_text("0")
    assert course.faults()[0].startswith(
        "figures/cell.py:8: ZeroDivisionError: division by zero (at n=8)"
    )


def test_printed_text_and_labels_stay_text(course):
    text = "</script></text><b>&amp;"
    source = f"plt.plot([0], label={text!r}); plt.legend(); plt.title('$x<y$'); print({text!r})"
    (frame,) = frames(course, source)
    assert frame["readouts"] == {"": text} and "</text>" not in course.page()
    assert text in texts(whole(course, frame)) and "$x<y$" not in texts(whole(course, frame))


def test_a_comparison_is_not_taken_for_a_label(course):
    (frame,) = frames(course, r"plt.plot([0]); print('n >= 1'); print('\033[1mn == 2\033[0m')")
    assert frame["readouts"] == {"": "n >= 1\nn == 2"}


def test_a_figure_saved_under_two_names_is_two_panels(course):
    source = "plt.plot([0])\nfor name in 'AB': plt.title(name); plt.savefig(name)\nplt.show()"
    (frame,) = frames(course, source)
    titles = [{"A", "B"} & set(texts(course.page(name))) for name in frame["images"].values()]
    assert titles == [{"A"}, {"B"}]


@pytest.mark.parametrize("save", ["pdf.savefig()", "plt.savefig(pdf, format='pdf')"])
def test_each_page_of_a_pdf_is_a_panel_and_no_file_is_written(course, save):
    source = f"""
        from matplotlib.backends.backend_pdf import PdfPages
        with PdfPages("pages.pdf") as pdf:
            plt.plot([0])
            for name in "AB": plt.title(name); {save}
            plt.close()
            pdf.infodict()["Title"] = "Two pages"
        """
    (frame,) = frames(course, source)
    titles = [{"A", "B"} & set(texts(course.page(name))) for name in frame["images"].values()]
    assert titles == [{"A"}, {"B"}]
    assert not (course.content / "figures/pages.pdf").exists()


def test_a_cell_may_set_options_of_interact_and_of_its_output(course):
    source = """
        import sys
        @interact.options(manual=True, manual_name="Draw")(n=(1, 2))
        def show(n):
            sys.stdout.reconfigure(line_buffering=True)
            plt.plot([n]); print(f"θ: {n}")
        """
    assert [frame["readouts"] for frame in frames(course, source)] == [{"θ": "1"}, {"θ": "2"}]


def test_a_style_that_one_frame_sets_does_not_reach_the_next(course):
    source = """
        @interact(n=(1, 2), large=False)
        def show(n, large):
            if large: plt.rc("font", size=20)
            plt.plot([n])
        """
    shown = [whole(course, frame) for frame in frames(course, source)]
    assert ["font-size:20px" in svg for svg in shown] == [False, True, False, True]


@pytest.mark.parametrize(("layout", "end"), [("None", "fig.tight_layout()"), ("'constrained'", "")])
def test_a_shared_figure_may_be_laid_out_in_each_frame(course, layout, end):
    source = f"""
        fig, both = plt.subplots(1, 2, layout={layout})
        @interact(n=(1, 3))
        def show(n):
            for ax in both: ax.clear(); ax.plot([0, 90**n])
            {end}
        """
    assert len({frame["images"]["plot"] for frame in frames(course, source)}) == 3


def test_frames_may_draw_more_figures_or_only_say_why_they_draw_none(course):
    source = """
        @interact(n=(0, 2))
        def show(n):
            for name in "AB"[:n]: plt.figure(); plt.plot([n]); plt.title(name)
            if not n: return "Nothing to show"
        """
    made = frames(course, source)
    titles = [
        [{"A", "B"} & set(texts(whole(course, frame, panel))) for panel in ("plot", "plot_2")]
        for frame in made
    ]
    assert titles == [[set(), set()], [{"A"}, set()], [{"A"}, {"B"}]]
    assert made[0]["readouts"] == {"": "Nothing to show"}


@pytest.mark.parametrize(
    ("source", "note"),
    [
        (
            "from matplotlib.widgets import Slider; slider = Slider(plt.gca(), 'a', 0, 1)",
            "cannot run in a page",
        ),
        (
            "seen = []\ninteract(lambda n=0: seen.append(plt.plot([n])) or len(seen))",
            "has other text when it is drawn again",
        ),
    ],
)
def test_what_may_not_be_as_the_author_meant_gets_a_note(course, source, note):
    define(course, source)
    assert note in course.build().err


def test_a_warning_is_printed_once_and_a_missing_font_not_at_all(course):
    source = "plt.rc('font', family='No such font')\ninteract(lambda n=0: plt.plot(np.log([0, 2])))"
    define(course, source)
    warning, _its_line = course.start().communicate(timeout=60)[1].splitlines()
    assert "divide by zero" in warning
