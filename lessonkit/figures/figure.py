"""What a figure's function returns."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from numpy.typing import NDArray

from lessonkit.figures.draw.chart import Chart
from lessonkit.figures.draw.picture import Picture

Panel = Chart | Picture | NDArray[Any]


@dataclass(frozen=True)
class Frame:
    """What the reader sees at one position. Every frame has the same panels and readouts."""

    panels: Mapping[str, Panel]
    readouts: Mapping[str, str]  # label: text. The first stands beside the slider.
    alt: str
    values: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Figure:
    """`frame` is called once for each position, in order."""

    positions: Sequence[Any] | NDArray[Any]
    frame: Callable[[Any], Frame]
    start: float | str | None = None  # the nearest position is shown first
    values: Mapping[str, Any] = field(default_factory=dict)
    note: str = ""
    table: Sequence[Sequence[str]] = ()  # a header row, then rows that start with their name
    remark: str = ""  # printed by every build
