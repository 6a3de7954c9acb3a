"""Choose the frames that stand for a figure on paper, and with scripts off."""

import re
from collections.abc import Sequence

from lessonkit.computed import FigureData
from lessonkit.controls import NoFrame, find_control, find_frame, frame_of, indices_of
from lessonkit.faults import OptionError


def choose_stills(data: FigureData, asked: Sequence[str]) -> list[int]:
    """Each one asked for is a value, such as "8", or settings, such as "k=8&noise=0.1"."""
    try:
        frames = [find_frame(data, settings_in(text)) for text in asked]
    except NoFrame as error:
        raise OptionError("stills", f"stills: {error}") from None
    return list(dict.fromkeys(frames)) or usual(data)


def settings_in(text: str) -> dict[str, str]:
    if "=" not in text:
        return {"": text}
    pairs = (part.partition("=") for part in re.split(r"[&,\s]+(?=[^&,\s=]+ *=)", text.strip()))
    return {name.strip(): value for name, _, value in pairs}


def usual(data: FigureData) -> list[int]:
    """The start, and the two ends of the first slider."""
    controls = data["controls"]
    if not controls:
        return [0]
    number, indices = find_control(controls, ""), indices_of(controls, data["start"])
    start, last = indices[number], len(controls[number]["values"]) - 1
    # A quarter of the way, since most figures change fastest at their low end.
    middle = start if 0 < start < last else max(min(1, last), last // 4)
    chosen = sorted({0, middle, last})
    return [frame_of(controls, [*indices[:number], i, *indices[number + 1 :]]) for i in chosen]
