"""A computed figure. It is plain JSON, so that reading it from the cache needs no numpy."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple, TypedDict

from lessonkit.faults import Fault
from lessonkit.model import Asset

Value = float | str | bool


class ControlData(TypedDict):
    name: str
    label: str
    sort: Literal["slider", "choice", "tick"]  # a tick box's values are [False, True]
    values: list[Value]
    labels: list[str]  # each value as the reader sees it
    marks: list[tuple[int, str]]  # values to point out on a slider: the index and name of each
    readout: str | None  # the label of a readout that `labels` repeats, so the page leaves it out
    dragged: bool  # dragging a handle may change this control


class PanelData(TypedDict):
    name: str
    sort: Literal["picture", "chart", "formula"]
    width: int  # in pixels, or a chart's own units: the most of any frame. A formula has 0
    height: int
    text_size: float  # of a chart's usual text, in those units; otherwise 0
    backdrop: str | None  # what every frame of a chart shows, to lie under each frame's image
    overlay: str | None  # the same, to lie over it; most charts have none


class ViewData(TypedDict):
    """What one frame shows in one panel, besides its image."""

    title: str
    key: tuple[str, str] | None  # the two ends of a signed picture's colour scale
    tex: str  # a formula's
    handle: tuple[float, float] | None  # from the panel's top left, as shares of its two sides


class FrameData(TypedDict):
    position: Any  # the lone control's value; otherwise a list with that of each
    controls: dict[str, Value]
    values: dict[str, Any]
    images: dict[str, str]  # by panel. A formula has none
    views: dict[str, ViewData]  # by panel
    readouts: dict[str, str]  # frames may differ in their labels and in how many they have
    table: list[list[str]]  # if not empty, it stands in for the figure's
    alt: str


class FigureData(TypedDict):
    controls: list[ControlData]  # none for a still
    start: int  # the frame that shows first
    stills: list[int]  # the frames for paper, and for a reader with scripts off
    wide: bool | None  # None leaves it to the layout
    values: dict[str, Any]
    note: str
    remark: str
    notes: list[tuple[str, int | None, str]]  # the file, line and message of each
    table: list[list[str]]
    panels: list[PanelData]  # the main one first
    # Every combination of the controls' values, with the last control changing fastest. There are
    # none when a fault elsewhere made drawing pointless.
    frames: list[FrameData]


class Computed(NamedTuple):
    data: FigureData
    assets: Mapping[str, Asset]
    version: str = ""  # changes whenever it is computed again


class Figures(NamedTuple):
    by_id: Mapping[str, Computed]
    computed: int  # the rest came from the cache
    faults: tuple[Fault, ...] = ()
