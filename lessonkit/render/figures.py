"""A computed figure as the figure template needs it."""

import math
from bisect import bisect
from collections.abc import Mapping, Sequence
from html import escape
from itertools import takewhile
from typing import Any, NamedTuple

from markupsafe import Markup

from lessonkit.computed import Computed, PanelData
from lessonkit.controls import spelling
from lessonkit.faults import ContentError, Fault
from lessonkit.model import FigureSpec
from lessonkit.render import arrangement, dashboard, room
from lessonkit.render.addresses import Relative
from lessonkit.render.arrangement import Size
from lessonkit.render.frame_table import FrameTable

# How much the script fetches ahead of the controls: as a figure nears, and once it is touched.
BYTES_WHEN_NEAR = 40_000
BYTES_WHEN_USED = 3_000_000
BYTES_OF_A_REQUEST = 1_000
# In CSS pixels: the room for panels in the column, in a wide figure, and on a projector.
COLUMN, WIDE, HEIGHT = 616, 1040, 440
SCREEN = 1880, 1000
SIDE = 500  # what the controls take there when they stand at the side
SMALLEST_TEXT, BEST_TEXT, LARGEST_TEXT = 8.6, 15.5, 18
PRINTED_LINES = 16  # figure.css lets any more scroll
WIDEST_PAIRED = 1.5  # width over height: wider pictures are better one above the other


class Text(NamedTuple):
    """Something that each frame may word differently."""

    frames: Sequence[str]  # as HTML, unless it is for an attribute
    slot: int | None  # none if it never changes
    room: Sequence[str]  # the largest: unseen, they keep its place, so that nothing moves

    def at(self, frame: int) -> Markup:
        return Markup(self.frames[frame])


class FigureView:
    """The figure template reads its attributes."""

    def __init__(
        self, spec: FigureSpec, computed: Computed, addresses: Relative, macros: Mapping[str, str]
    ) -> None:
        self.spec, self.addresses, self.macros = spec, addresses, macros
        self.data = data = computed.data
        self.frames, self.start = data["frames"], data["start"]
        self.frame_table = FrameTable()
        self.controls = [self.control(number) for number in range(len(data["controls"]))]
        self.controls_height = dashboard.height_of(data["controls"])
        self.panels = [self.panel(panel) for panel in data["panels"]]
        self.readouts = [
            [self.text(texts) for texts in zip(*place, strict=True)]
            for place in dashboard.readout_places(data)
        ]
        self.printed = self.printed_output()
        self.table, self.table_width = self.tables()
        self.place_panels()
        near, far = self.reaches(computed)
        live = [control for control in self.controls if len(control["values"]) > 1]
        self.script: dict[str, Any] = {
            "frames": len(self.frames),
            "shown": self.start,
            "near": near,
            "far": far,
            "stepper": next((i for i, c in enumerate(live) if c["sort"] == "slider"), 0),
        }

    def first_images(self) -> list[str]:
        layers = (layer for panel in self.panels for layer in panel.get("layers", {}).values())
        return [images[self.start % len(images)] for images, _ in layers]

    def text(self, texts: Sequence[str]) -> Text:
        written = {text: escape(text, quote=False) for text in dict.fromkeys(texts)}
        return self.markup([written[text] for text in texts], [room.widest(written)])

    def markup(self, frames: Sequence[str], largest: Sequence[str]) -> Text:
        changes = len(set(frames)) > 1
        return Text(frames, self.frame_table.slot(frames) if changes else None, largest)

    def control(self, number: int) -> dict[str, Any]:
        control, *later = self.data["controls"][number:]
        labels, stride = control["labels"], math.prod(len(c["values"]) for c in later)
        indices = [frame // stride % len(labels) for frame in range(len(self.frames))]
        is_slider = control["sort"] == "slider" and len(labels) > 1
        shown = [labels[index] for index in indices]
        return {
            **control,
            "start": indices[self.start],
            "shown": shown,
            "output": self.text(shown) if is_slider else None,
            "ticks": dashboard.ticks_of(control) if is_slider else [],
            "is_long": dashboard.is_long_list(control),
            "script": {
                "name": control["name"],
                "values": list(map(spelling, control["values"])),
                "stride": stride,
                "start": indices[self.start],
                "dragged": control["dragged"],
                "interval": min(700, max(40, 7000 // len(labels))),  # of Play, in milliseconds
            },
        }

    def panel(self, panel: PanelData) -> dict[str, Any]:
        views = [frame["views"][panel["name"]] for frame in self.frames]
        titles, keys = [view["title"] for view in views], [view["key"] for view in views]
        ends = zip(*(key or ("", "") for key in keys), strict=True)
        shown: dict[str, Any] = {
            **panel,
            "title": self.text(titles) if any(titles) else None,
            "key": [self.text(end) for end in ends] if any(keys) else None,
        }
        if panel["sort"] == "formula":
            formula = self.formula(panel["name"], [view["tex"] for view in views])
            ems, lines = room.formula_size(formula.room)
            return shown | {
                "formula": formula,
                "is_recast": len(set(map(room.build_of, set(formula.frames)))) > 1,
                "ems": round(ems, 1),
                "lines": round(lines, 1),
                "size": Size(ems / (lines + 2), ems * 19, ems * 21),
                "least": round(ems * 11),
                "moves": formula.slot is not None or len(set(titles)) > 1,
            }
        images = [frame["images"][panel["name"]] for frame in self.frames]
        shared = {"backdrop": panel["backdrop"], "overlay": panel["overlay"]}
        layers = {"image": images} | {role: [name] for role, name in shared.items() if name}
        handles = [view["handle"] and tuple(view["handle"]) for view in views]
        is_dragged = len(set(handles)) > 1 and any(c["dragged"] for c in self.controls)
        # Only the main panel is described in full, so that a screen reader says it once.
        is_first = panel["name"] == next(iter(self.frames[0]["images"]))
        alts = [
            ". ".join(filter(None, [title, frame["alt"] if is_first or not title else ""]))
            or panel["name"].replace("_", " ").capitalize()
            for title, frame in zip(titles, self.frames, strict=True)
        ]
        return shown | {
            "alt": self.markup(alts, []),
            "layers": {role: self.layer(names) for role, names in layers.items()},
            "handle": self.frame_table.slot(handles) if is_dragged else None,
            "handle_at": handles[self.start],
            "size": self.size_of(panel),
            "least": round(panel["width"] * SMALLEST_TEXT / (panel["text_size"] or math.inf)),
            "moves": len(set(zip(images, titles, map(str, keys), strict=True))) > 1,
        }

    def layer(self, names: Sequence[str]) -> tuple[Sequence[str], int]:
        """Even one that never changes has a slot, so that the script mends a failed load."""
        address = {name: self.addresses.image(name) for name in dict.fromkeys(names)}
        frames = [address[name] for name in names]
        return frames, self.frame_table.slot(frames)

    def formula(self, panel: str, sources: list[str]) -> Text:
        from lessonkit.tex import TexError, Typesetter

        typesetter, typeset = Typesetter(self.macros), {}
        for tex in dict.fromkeys(sources):
            try:
                typeset[tex] = typesetter.convert(tex, True)
            except TexError as error:
                controls = self.frames[sources.index(tex)]["controls"]
                at = "".join(f", {name}={spelling(value)}" for name, value in controls.items())
                message = f"in the formula '{panel}'{at}: {error}"
                raise ContentError(Fault(self.spec.place, message)) from None
        largest = map(Markup, room.largest_formulas(typeset.values()))
        return self.markup([typeset[tex] for tex in sources], list(largest))

    def size_of(self, panel: PanelData) -> Size:
        shape, is_main = panel["width"] / panel["height"], panel is self.data["panels"][0]
        if panel["sort"] == "chart":
            unit = panel["width"] / (panel["text_size"] or BEST_TEXT)
            largest = LARGEST_TEXT + 3 * bool(self.data["wide"])
            return Size(shape, unit * BEST_TEXT, unit * largest, is_chart=True)
        shape = min(max(shape, 1 / 12), 12)  # one row or column is widened until it can be seen
        side = min(math.sqrt(shape), shape * 1.2)
        if is_main:
            return Size(shape, side * 400, side * 560)
        # Beside the main panel, a picture of few pixels gains nothing from more room.
        most = min(440, max(220, 8 * max(panel["width"], panel["height"])))
        return Size(shape, side * 190, side * most)

    def place_panels(self) -> None:
        sizes = [panel["size"] for panel in self.panels]
        width = COLUMN if self.data["wide"] is False else WIDE
        height = HEIGHT if len(self.frames) > 1 else 2 * HEIGHT
        self.on_page = arrangement.for_page(sizes, width, height)
        below = max(100, SCREEN[1] - 17 * self.controls_height - 34 * self.lines_of_numbers())
        self.on_screen, self.is_aside = arrangement.for_screen(sizes, SCREEN[0], below), False
        if below < 700:
            aside = arrangement.for_screen(sizes, SCREEN[0] - SIDE, SCREEN[1])
            if aside.main_within(SCREEN[1]) > self.on_screen.main_within(below):
                self.on_screen, self.is_aside = aside, True
        self.is_wide = self.data["wide"] or self.on_page.width > COLUMN
        areas = zip(self.on_page.areas(2), self.on_screen.areas(0), strict=True)
        for panel, (on_page, on_screen) in zip(self.panels, areas, strict=True):
            panel.update(on_page=on_page, on_screen=on_screen, is_paired=False)
        # A phone sets a main picture beside the next. With a third, those two share a row instead.
        pictures = list(takewhile(lambda panel: panel["sort"] == "picture", self.panels))
        if len(pictures) == 2 and all(panel["size"].shape <= WIDEST_PAIRED for panel in pictures):
            for panel in pictures:
                panel["is_paired"] = True

    def lines_of_numbers(self) -> int:
        printed = self.printed.room[0].count("\n") + 1 if self.printed else 0
        printed = min(printed, PRINTED_LINES)
        rows = self.table.room[0].count("<tr>") if self.table else 0
        return 3 * bool(self.readouts) + printed + rows

    def printed_output(self) -> Text | None:
        texts = [frame["readouts"].get("", "") for frame in self.frames]
        if not any(texts):
            return None
        lines = [text.expandtabs().split("\n") for text in dict.fromkeys(texts)]
        width = max(len(line) for text in lines for line in text)
        block = "\n".join(["0" * width] + ["0"] * (max(map(len, lines)) - 1))
        return self.text(texts)._replace(room=[block])

    def tables(self) -> tuple[Text | None, float]:
        tables = [tuple(map(tuple, frame["table"])) for frame in self.frames]
        rows = {table: table or self.data["table"] for table in dict.fromkeys(tables)}
        if not (largest := room.widest_table(rows.values())):
            return None, 0
        written = {table: table_html(cells) for table, cells in rows.items()}
        text = self.markup([written[table] for table in tables], [Markup(table_html(largest))])
        return text, round(room.table_width(largest), 1)

    def reaches(self, computed: Computed) -> list[int]:
        """How many steps of the controls the script fetches ahead, for each budget."""
        names = {name for frame in self.frames for name in frame["images"].values()}
        total = sum(computed.assets[name].size + BYTES_OF_A_REQUEST for name in names)
        lengths = [len(control["values"]) for control in self.controls]

        def cost(steps: int) -> int:
            return int(total * math.prod(min(1, (2 * steps + 1) / length) for length in lengths))

        steps = range(1, sum(lengths))
        near, far = (bisect(steps, b, key=cost) for b in (BYTES_WHEN_NEAR, BYTES_WHEN_USED))
        return [near, max(1, far)]


def table_html(table: Sequence[Sequence[str]]) -> str:
    if not table:
        return ""
    head = "".join(f'<th scope="col">{escape(c)}</th>' if c else "<td></td>" for c in table[0])
    body = "".join(
        f'<tr><th scope="row">{escape(row[0])}</th>'
        + "".join(f"<td>{escape(cell)}</td>" for cell in row[1:])
        + "</tr>"
        for row in filter(None, table[1:])
    )
    return f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"
