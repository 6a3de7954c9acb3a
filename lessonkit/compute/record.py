"""Record a Figure and its shots as plain data and assets."""

import math
from collections.abc import Mapping
from typing import Any, Self

import matplotlib.figure

from lessonkit.compute.encoder import Encoder
from lessonkit.compute.options import BlockOptions
from lessonkit.compute.shots import Content, Pixels, Shot, as_table, empty_view, plain
from lessonkit.compute.stills import choose_stills
from lessonkit.computed import FigureData, FrameData, PanelData
from lessonkit.controls import frame_of, indices_of
from lessonkit.faults import suggest
from lessonkit.figures.control import Control, control_data, nearest
from lessonkit.figures.draw import layers
from lessonkit.figures.draw.drawing import BLANK, Box, Drawing, Mark, Point, to_svg, union
from lessonkit.figures.figure import Figure, Frame
from lessonkit.figures.interact import NOTHING_DRAWN
from lessonkit.store import EntryWriter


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
    """All of a figure but its panels and frames."""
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


class Recorder:
    """Fills in a figure's frames, and its panels as the `with` block ends."""

    def __init__(self, data: FigureData, block: BlockOptions, writer: EntryWriter) -> None:
        self.data, self.block, self.writer = data, block, writer
        self.frames = math.prod(len(control["values"]) for control in data["controls"])
        self.encoder = Encoder(writer.add)
        self.contents: dict[str, list[Any]] = {}  # by panel, what each frame has left to finish
        self.marks: dict[Mark, Mark] = {}  # so that frames hold one copy of what they share
        self.mark_bytes = 0

    @property
    def size(self) -> int:
        return self.writer.size + self.mark_bytes

    def add(self, shot: Shot) -> None:
        controls = self.data["controls"]
        indices = indices_of(controls, len(self.data["frames"]))
        chosen = {c["name"]: c["values"][i] for c, i in zip(controls, indices, strict=True)}
        frame = FrameData(
            position=next(iter(chosen.values())) if len(chosen) == 1 else list(chosen.values()),
            controls=chosen,
            values=shot.values,
            images={name: "" for name, content in shot.contents.items() if content is not None},
            views=shot.views,
            readouts=shot.readouts,
            table=shot.table,
            alt=" ".join(filter(None, [self.block.alt, shot.alt])),
        )
        self.data["frames"].append(frame)
        # A cell may draw more figures in some frames than in others.
        for name in dict.fromkeys([*self.contents, *shot.contents]):
            if name not in self.contents:
                self.contents[name] = [BLANK] * (len(self.data["frames"]) - 1)
            self.contents[name].append(self.reduced(shot.contents.get(name, BLANK), frame, name))

    def reduced(self, content: Content, frame: FrameData, name: str) -> Any:
        """As little of it as must be held until the last frame."""
        if isinstance(content, Pixels):
            self.encoder.submit(content.levels, content.signed, frame["images"], name)
            return content.levels.shape[1::-1], content.brightest, content.handle
        if isinstance(content, Drawing):
            self.mark_bytes += layers.size_of(m for m in content.marks if m not in self.marks)
            return content._replace(marks=[self.marks.setdefault(m, m) for m in content.marks])
        return content

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        if failure is not None:
            return
        self.encoder.finish()
        for name, contents in self.contents.items():
            panel = PanelData(
                name=name,
                sort="formula",
                width=0,
                height=0,
                text_size=0,
                backdrop=None,
                overlay=None,
            )
            if isinstance(contents[0], Drawing) or callable(contents[0]):
                self.finish_chart(panel, [c() if callable(c) else c for c in contents])
            elif contents[0] is not None:
                self.finish_picture(panel, contents)
            self.data["panels"].append(panel)
        if self.frames == 1:
            self.data["values"] = self.data["frames"][0]["values"] | self.data["values"]

    def finish_picture(self, panel: PanelData, pictures: list[Any]) -> None:
        sizes, levels, handles = zip(*pictures, strict=True)
        if None not in levels and 0 < max(levels) <= 1:
            message = (
                f"the picture '{panel['name']}' would be black; scale it to levels of 0 to 255"
            )
            raise ValueError(message)
        width, height = map(max, zip(*sizes, strict=True))
        panel.update({"sort": "picture", "width": width, "height": height})
        for frame, (across, down), handle in zip(self.data["frames"], sizes, handles, strict=True):
            scale = min(width / across, height / down)  # each fills the panel, and is centred in it
            x, y = (width / scale - across) / 2, (height / scale - down) / 2
            frame["views"][panel["name"]]["handle"] = share_of(
                handle, (-x, -y, across + x, down + y)
            )

    def finish_chart(self, panel: PanelData, drawings: list[Drawing]) -> None:
        if not (drawn := [drawing for drawing in drawings if drawing.marks or drawing.has_data]):
            raise ValueError(NOTHING_DRAWN)
        if len(drawings) > 1 and not any(drawing.has_data for drawing in drawn):
            raise ValueError("nothing is drawn on the axes in any frame; plot something on them")
        left, top, right, bottom = union({drawing.box for drawing in drawn})
        box = math.floor(left), math.floor(top), math.ceil(right), math.ceil(bottom)

        def store(marks: list[Mark]) -> str:
            return self.writer.add(to_svg(marks, box, drawn[0].font), ".svg")

        backdrop, own, overlay = layers.split([drawing.marks for drawing in drawings])
        if len(drawings) == 1:  # a still is one image
            backdrop, own = [], [backdrop]
        panel.update({"sort": "chart", "width": box[2] - box[0], "height": box[3] - box[1]})
        panel["text_size"] = drawings[self.data["start"]].text_size or drawn[0].text_size
        panel["backdrop"] = store(backdrop) if backdrop else None
        panel["overlay"] = store(overlay) if overlay else None
        for frame, marks, drawing in zip(self.data["frames"], own, drawings, strict=True):
            frame["images"][panel["name"]] = store(marks)
            view = frame["views"].setdefault(panel["name"], empty_view())
            view["handle"] = share_of(drawing.handle, box)
            frame["alt"] = frame["alt"] or drawing.description


def share_of(point: Point | None, box: Box) -> Point | None:
    if point is None or not all(map(math.isfinite, point)):
        return None
    x, y = ((point[i] - box[i]) / (box[i + 2] - box[i]) for i in (0, 1))
    return round(min(1, max(0, x)), 4), round(min(1, max(0, y)), 4)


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
