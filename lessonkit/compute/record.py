"""Record a figure's shots as plain data and assets."""

import math
from typing import Any, NamedTuple, Self

from lessonkit.compute.encoder import Encoder
from lessonkit.compute.options import BlockOptions
from lessonkit.compute.shots import Content, Pixels, Shot, empty_view
from lessonkit.computed import FigureData, FrameData, PanelData
from lessonkit.controls import indices_of
from lessonkit.figures.draw import layers
from lessonkit.figures.draw.drawing import BLANK, Box, Drawing, Mark, Point, to_svg, union
from lessonkit.figures.interact import NOTHING_DRAWN
from lessonkit.store import EntryWriter


class Encoded(NamedTuple):
    """What is left of a picture once the encoder has its pixels."""

    width: int
    height: int
    brightest: float | None
    handle: Point | None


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
            height, width = content.levels.shape[:2]
            return Encoded(width, height, content.brightest, content.handle)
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
            if isinstance(contents[0], Encoded):
                self.finish_picture(panel, contents)
            elif contents[0] is not None:
                self.finish_chart(panel, [c() if callable(c) else c for c in contents])
            self.data["panels"].append(panel)
        if self.frames == 1:
            self.data["values"] = self.data["frames"][0]["values"] | self.data["values"]

    def finish_picture(self, panel: PanelData, pictures: list[Encoded]) -> None:
        name = panel["name"]
        levels = [each.brightest for each in pictures if each.brightest is not None]
        if len(levels) == len(pictures) and 0 < max(levels) <= 1:
            raise ValueError(f"the picture '{name}' would be black; scale it to levels of 0 to 255")
        width, height = max(p.width for p in pictures), max(p.height for p in pictures)
        panel.update({"sort": "picture", "width": width, "height": height})
        for frame, picture in zip(self.data["frames"], pictures, strict=True):
            # Each is enlarged to fit the panel, and centred in it.
            scale = min(width / picture.width, height / picture.height)
            x, y = (width / scale - picture.width) / 2, (height / scale - picture.height) / 2
            box = -x, -y, picture.width + x, picture.height + y
            frame["views"][name]["handle"] = share_of(picture.handle, box)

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
