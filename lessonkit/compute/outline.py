"""Describe a Figure as plain data, all but its panels and frames."""

from collections.abc import Mapping
from typing import Any

import matplotlib.figure

from lessonkit.compute.options import BlockOptions
from lessonkit.compute.shots import as_table, plain
from lessonkit.compute.stills import choose_stills
from lessonkit.computed import FigureData
from lessonkit.controls import frame_of, indices_of
from lessonkit.faults import suggest
from lessonkit.figures.control import Control, control_data, nearest
from lessonkit.figures.figure import Figure, Frame


def as_figure(made: Any) -> Figure:
    """A still may be returned bare."""
    if isinstance(made, matplotlib.figure.Figure):
        made = Frame({"plot": made})
    if isinstance(made, Frame):
        return Figure(frame=lambda: made, values=made.values)
    if not isinstance(made, Figure):
        raise TypeError(f"figure() returned {type(made).__name__}, not a Figure")
    return made


def outline(figure: Figure, controls: Mapping[str, Control], block: BlockOptions) -> FigureData:
    start = figure.start
    if not isinstance(start, Mapping):
        start = {} if start is None or not controls else {next(iter(controls)): start}
    for name in {*start, *(figure.drag or ())} - controls.keys():
        raise ValueError(f"there is no control '{name}'; {suggest(name, controls)}")
    described = [control_data(name, control) for name, control in controls.items()]
    for control in described:
        if figure.drag is not None:
            control["dragged"] = control["name"] in figure.drag
    indices = [
        nearest(name, control, start[name]) if name in start else 0
        for name, control in controls.items()
    ]
    data = FigureData(
        controls=described,
        start=frame_of(described, indices),
        stills=[],
        wide=block.wide,
        values=plain(figure.values),
        note=figure.note,
        remark=figure.remark,
        notes=[],
        table=as_table(figure.table),
        panels=[],
        frames=[],
    )
    data["stills"] = choose_stills(data, block.stills)
    return data


def label_controls(data: FigureData, has_plain_positions: bool) -> None:
    """The first readout names a lone slider. Any control stands for a readout of its own label."""
    readouts = data["frames"][0]["readouts"]
    for control in data["controls"] if has_plain_positions else ():
        label = next(iter(readouts), "")
        texts = [frame["readouts"].get(label, "") for frame in data["frames"]]
        says_the_same = list(map(str.casefold, texts)) == list(map(str.casefold, control["labels"]))
        if label and all(texts) and (control["sort"] == "slider" or says_the_same):
            control.update({"label": label, "labels": texts})
    for number, control in enumerate(data["controls"]):
        shown = (
            (frame["readouts"].get(control["label"]), indices_of(data["controls"], index)[number])
            for index, frame in enumerate(data["frames"])
        )
        if all(text == control["labels"][value] for text, value in shown):
            control["readout"] = control["label"]
