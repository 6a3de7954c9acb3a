"""A figure's controls and readouts, as the figure template needs them."""

from collections.abc import Sequence
from typing import NamedTuple

from lessonkit.computed import ControlData, FigureData
from lessonkit.render.room import text_width

TRACK = 22  # the shortest slider's length, in ems of the text under it


class Tick(NamedTuple):
    """A word under a slider."""

    share: float  # of the way along
    text: str
    line: int
    half: float  # of its width, in ems
    is_mark: bool


def ticks_of(control: ControlData) -> list[Tick]:
    """The two ends and the marked values. One that would touch another goes a line lower."""
    labels, last = control["labels"], len(control["labels"]) - 1
    marks = dict(control["marks"])
    ends = {i: f"{labels[i]} · {marks[i]}" if i in marks else labels[i] for i in (0, last)}
    ticks: list[Tick] = []
    taken: list[tuple[int, float, float]] = []
    for index, text in (ends | {i: marks[i] for i in sorted(marks.keys() - ends)}).items():
        share, width = index / last, (text_width(text) + 0.5) / TRACK
        left = min(max(0, share - width / 2), 1 - width)
        busy = {line for line, start, end in taken if start < left + width and left < end}
        line = min(set(range(len(busy) + 1)) - busy)
        taken.append((line, left, left + width))
        ticks.append(
            Tick(round(share, 4), text, line, round(text_width(text) / 2, 1), index not in ends)
        )
    return ticks


def is_long_list(control: ControlData) -> bool:
    """Too long for a row of radio buttons, or for two rows on a phone."""
    return len(control["labels"]) > 10 or sum(len(text) + 3 for text in control["labels"]) > 70


def height_of(controls: Sequence[ControlData]) -> float:
    """On a phone, in rems. The main panel leaves this much of the screen."""

    def height(control: ControlData) -> float:
        if control["sort"] == "slider":
            return 4.9 + max(tick.line for tick in ticks_of(control))
        letters = sum(len(text) + 3 for text in (control["label"], *control["labels"]))
        return 2.7 if letters < 36 or is_long_list(control) else 5

    return sum(height(control) for control in controls if len(control["values"]) > 1)


def readout_places(data: FigureData) -> list[list[tuple[str, str]]]:
    """For each place, the label and text that it holds in each frame, or two empty strings.

    A label always has the same place, which it shares only with labels that it never meets.
    """
    hidden = {"", *(control["readout"] for control in data["controls"])}
    meets: dict[str, set[str]] = {}
    for labels in dict.fromkeys(tuple(frame["readouts"]) for frame in data["frames"]):
        for label in labels:
            if label not in hidden:
                meets.setdefault(label, set()).update(labels)
    place_of: dict[str, int] = {}
    for label, others in meets.items():
        busy = {place_of[other] for other in others if other in place_of}
        place_of[label] = min(set(range(len(busy) + 1)) - busy)
    places = [[("", "")] * len(data["frames"]) for _ in set(place_of.values())]
    for number, frame in enumerate(data["frames"]):
        for readout in frame["readouts"].items():
            if readout[0] in place_of:
                places[place_of[readout[0]]][number] = readout
    return places
