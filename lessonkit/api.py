"""All that a figure needs. docs/custom-figures.md explains it."""

from lessonkit import limits
from lessonkit.faults import OptionError, count
from lessonkit.figures import linalg
from lessonkit.figures.control import Control
from lessonkit.figures.draw.chart import Chart
from lessonkit.figures.draw.formula import Formula, matrix
from lessonkit.figures.draw.picture import Picture
from lessonkit.figures.figure import Figure, Frame, Panel
from lessonkit.figures.formats import number, percent
from lessonkit.figures.hints import Between
from lessonkit.figures.interact import interact, interactive
from lessonkit.figures.linalg import Array
from lessonkit.figures.read.table import Table, read_table
from lessonkit.figures.sources import ImageSize, ImageSource, TableSource, load_image, make_cloud
from lessonkit.figures.widgets import (
    Checkbox,
    Dropdown,
    FloatLogSlider,
    FloatSlider,
    IntSlider,
    Layout,
    RadioButtons,
    Select,
    SelectionSlider,
    ToggleButton,
    ToggleButtons,
    fixed,
)
from lessonkit.palette import DROPPED, FIRST, GROUPS, INK, KEPT, MUTED, PAPER, RULE, SECOND

interact_manual = interact  # with every frame drawn ahead, there is nothing to wait for

__all__ = [
    "DROPPED",
    "FIRST",
    "GROUPS",
    "INK",
    "KEPT",
    "MUTED",
    "PAPER",
    "RULE",
    "SECOND",
    "Array",
    "Between",
    "Chart",
    "Checkbox",
    "Control",
    "Dropdown",
    "Figure",
    "FloatLogSlider",
    "FloatSlider",
    "Formula",
    "Frame",
    "ImageSize",
    "ImageSource",
    "IntSlider",
    "Layout",
    "OptionError",
    "Panel",
    "Picture",
    "RadioButtons",
    "Select",
    "SelectionSlider",
    "Table",
    "TableSource",
    "ToggleButton",
    "ToggleButtons",
    "count",
    "fixed",
    "interact",
    "interact_manual",
    "interactive",
    "limits",
    "linalg",
    "load_image",
    "make_cloud",
    "matrix",
    "number",
    "percent",
    "read_table",
]
