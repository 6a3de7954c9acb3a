"""Controls, handles, formulas and the options that every block takes."""

import numpy as np
import pytest
from support import figure

from lessonkit.api import Control, matrix
from lessonkit.figures.control import control_data
from lessonkit.store import read_entry

HEAD = "import numpy as np\nfrom lessonkit.api import *\nGREY = np.full((10, 20), 99)\n"
GRID = """
def figure():
    def frame(k, wave, grid):
        return Frame({"p": GREY}, values={"all": f"{k} {wave} {grid}"})
    controls = {"k": range(1, 9), "wave": ["saw", "square wave"], "grid": [False, True]}
    return Figure(controls, frame, start={"k": 3.2, "wave": "square wave"})
"""


def computed(course, source, **options):
    course.write("figures/mine.py", HEAD + source)
    course.build(figure("mine", **options))
    records = (read_entry(file).record for file in course.cache.glob("*.entry"))
    return next(record["data"] for record in records if isinstance(record, dict))


@pytest.mark.parametrize(
    ("control", "sort", "values", "labels"),
    [
        (Control([-1, 0.5, 20000]), "slider", [-1, 0.5, 20000], ["−1", "0.5", "20000"]),
        (Control([1.00001, 1.00002]), "slider", [1.00001, 1.00002], ["1.00001", "1.00002"]),
        (Control([0.1], format="{:.0%}"), "slider", [0.1], ["10%"]),
        (Control([0.1], format=".0%"), "slider", [0.1], ["10%"]),
        (Control([False, True]), "tick", [False, True], ["False", "True"]),
        (Control({"low": 1, "high": 2}), "choice", [1, 2], ["low", "high"]),
        (Control([min, max]), "choice", ["min", "max"], ["min", "max"]),
    ],
)
def test_the_values_decide_the_sort_of_control(control, sort, values, labels):
    data = control_data("x", control)
    assert (data["sort"], data["values"], data["labels"]) == (sort, values, labels)


@pytest.mark.parametrize(
    ("stills", "shown"),
    [
        (None, ["1 square wave False", "3 square wave False", "8 square wave False"]),
        ("[2, 7]", ["2 square wave False", "7 square wave False"]),
        ('["wave=saw&grid=true", "k=1, wave=square wave"]', ["3 saw True", "1 square wave False"]),
    ],
)
def test_stills_are_chosen_by_value(course, stills, shown):
    data = computed(course, GRID, **({"stills": stills} if stills else {}))
    assert [data["frames"][index]["values"]["all"] for index in data["stills"]] == shown


def test_a_still_that_does_not_exist_is_a_fault_at_its_option(course):
    course.write("figures/mine.py", HEAD + GRID)
    (fault,) = course.faults(figure("mine", stills='["wave=sew"]'))
    assert fault.startswith("index.md:3: ") and "did you mean 'saw'" in fault


def test_a_kinds_own_parameter_wins_over_a_block_option(course):
    source = "def figure(wide: int): return Frame({'p': GREY}, values={'wide': wide})"
    data = computed(course, source, wide=3, alt="A grey field.")
    assert (data["values"], data["wide"], data["controls"]) == ({"wide": 3}, None, [])
    assert data["frames"][0]["alt"] == "A grey field."


def test_a_lone_slider_is_named_by_its_parameter_and_labelled_by_the_first_readout(course):
    frame = "lambda turn: Frame({'p': GREY}, {'Angle': f'{turn}°'})"
    source = f"def figure(): return Figure([0, 90], {frame})"
    (control,) = computed(course, source)["controls"]
    assert (control["name"], control["label"], control["labels"]) == (
        "turn",
        "Angle",
        ["0°", "90°"],
    )
    assert course.data()["frames"][1]["controls"] == {"turn": 90}


def test_a_handle_is_where_its_point_is_drawn(course):
    source = """
def figure():
    chart = Chart(axes=False, width=408, height=208)
    chart.axes.set(xlim=(0, 4), ylim=(0, 2))
    def frame(x):
        return Frame({"c": chart, "p": GREY}, handles={"c": (x, 0.5), "p": (x, None)})
    return Figure([1, 3], frame)
"""
    views = [frame["views"] for frame in computed(course, source)["frames"]]
    on_chart = [share for view in views for share in view["c"]["handle"]]
    assert on_chart == pytest.approx([104 / 408, 154 / 208, 304 / 408, 154 / 208], abs=1e-3)
    assert [view["p"]["handle"] for view in views] == [[0.075, 0.5], [0.175, 0.5]]


def test_an_array_prints_as_a_matrix():
    assert r"1.5 & 0.0 \\ -2.0 & 3.0" in matrix([[1.5, -0.001], [-2, 3]], ".1f")
    assert r"1 \\ 2" in matrix([1, 2])


def test_zero_is_zero_among_even_steps_and_a_tiny_value_stays_among_powers():
    even = control_data("x", Control(np.arange(-2, 2.01, 0.1)))
    assert (even["values"][20], even["labels"][20]) == (0, "0")
    assert control_data("x", Control([1e-16, 1e-8, 1.0]))["values"][0] == 1e-16


def test_a_frames_value_asked_of_the_figure_gets_advice(course):
    course.write("figures/mine.py", HEAD + GRID)
    (fault,) = course.faults(figure("mine") + "\n{{ f.all }}")
    assert fault.endswith("'all' belongs to a frame; write f.at[…].all")
