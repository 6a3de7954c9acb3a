"""All that a figure needs. docs/custom-figures.md explains it."""

from lessonkit.faults import OptionError
from lessonkit.figures import linalg
from lessonkit.figures.draw.chart import Chart
from lessonkit.figures.draw.picture import Picture
from lessonkit.figures.figure import Figure, Frame
from lessonkit.figures.formats import number, percent
from lessonkit.figures.hints import Between
from lessonkit.figures.linalg import Array
from lessonkit.figures.read.table import read_table
from lessonkit.figures.sources import ImageSize, ImageSource, load_image, make_cloud
from lessonkit.palette import DROPPED, FIRST, INK, KEPT, MUTED, RULE, SECOND

__all__ = [
    "DROPPED",
    "FIRST",
    "INK",
    "KEPT",
    "MUTED",
    "RULE",
    "SECOND",
    "Array",
    "Between",
    "Chart",
    "Figure",
    "Frame",
    "ImageSize",
    "ImageSource",
    "OptionError",
    "Picture",
    "linalg",
    "load_image",
    "make_cloud",
    "number",
    "percent",
    "read_table",
]
