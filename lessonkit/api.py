"""All that a figure needs. docs/custom-figures.md explains it."""

from lessonkit.compute import linalg
from lessonkit.compute.draw.chart import Chart
from lessonkit.compute.draw.picture import Picture
from lessonkit.compute.figure import Figure, Frame
from lessonkit.compute.linalg import Array
from lessonkit.compute.options import Between
from lessonkit.compute.read.table import read_table
from lessonkit.compute.sources import ImageSize, ImageSource, load_image, make_cloud
from lessonkit.compute.wording import number, percent
from lessonkit.faults import OptionError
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
