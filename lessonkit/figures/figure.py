"""What a figure's function returns. Scripts and `interact` cells end as these too."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

import matplotlib.figure
from numpy.typing import NDArray

from lessonkit.figures.control import Control, Positions
from lessonkit.figures.draw.chart import Chart
from lessonkit.figures.draw.formula import Formula
from lessonkit.figures.draw.picture import Picture

Panel = Chart | Picture | Formula | matplotlib.figure.Figure | NDArray[Any]


@dataclass(frozen=True)
class Frame:
    """What the reader sees at one setting of the controls. Every frame names the same panels."""

    panels: Mapping[str, Panel]  # the main one first
    readouts: Mapping[str, str] = field(default_factory=dict)  # label: text
    alt: str = ""
    values: Mapping[str, Any] = field(default_factory=dict)
    _: KW_ONLY
    # By panel, the point to drag: (x, y) as its data are drawn, or (x, y, axes) to name the axes.
    # A None stands for the middle of that axis.
    handles: Mapping[str, Sequence[Any] | NDArray[Any]] = field(default_factory=dict)
    table: Sequence[Sequence[str]] = ()  # in place of the figure's


def no_frame() -> Frame:
    raise TypeError("the Figure has no frame function; give it one")


@dataclass(frozen=True)
class Figure:
    """`frame` is called once for each position, in order.

    With a mapping of controls it takes their names as keywords, and the last changes fastest.
    """

    positions: Positions | Control | Mapping[str, Positions | Control] | None = None
    frame: Callable[..., Frame] = no_frame
    start: Any = None  # a value, or a mapping of them. For numbers, the nearest is shown first
    values: Mapping[str, Any] = field(default_factory=dict)
    note: str = ""
    table: Sequence[Sequence[str]] = ()  # a header row, then rows that start with their name
    remark: str = ""  # printed by every build
    _: KW_ONLY
    drag: Sequence[str] | None = None  # the controls that handles move; by default, the sliders
    any_order: bool = False  # no frame needs an earlier one, so the cores may share them
