"""A computed figure as its JSON file and as what the figure template needs."""

from typing import Any

from lessonkit.computed import Computed, FigureData
from lessonkit.model import FigureSpec
from lessonkit.render.addresses import Relative

# How much the script fetches ahead of the slider: as a figure nears, and once it is touched.
BYTES_WHEN_NEAR = 60_000
BYTES_WHEN_USED = 3_000_000


def data_file(spec: FigureSpec) -> str:
    return f"data/{spec.id}.json"


def published_data(spec: FigureSpec, data: FigureData) -> dict[str, Any]:
    backdrops = {panel["name"]: panel["backdrop"] for panel in data["panels"] if panel["backdrop"]}
    return {
        "id": spec.id,
        "kind": spec.kind,
        "values": data["values"],
        "backdrops": backdrops,
        "frames": data["frames"],
    }


def figure_context(computed: Computed, addresses: Relative) -> dict[str, Any]:
    data, frames = computed.data, computed.data["frames"]
    views = frames[data["start"]]["views"]
    panels: list[Any] = [
        {**p, "label": views[p["name"]]["title"], "key": views[p["name"]]["key"]}
        for p in data["panels"]
    ]
    uses = {p["name"]: {frame["images"][p["name"]] for frame in frames} for p in panels}
    moving = [panel for panel in panels if len(uses[panel["name"]]) > 1]
    total = sum(computed.assets[name].size for panel in moving for name in uses[panel["name"]])
    frames_per_byte = len(frames) / max(1, total)
    last = len(frames) - 1
    # A quarter of the way, since most figures change fastest at their low end.
    middle = data["start"] if 0 < data["start"] < last else max(min(1, last), last // 4)
    data = {**data, "table": frames[data["start"]]["table"] or data["table"]}
    return {
        "data": data,
        "frame": frames[data["start"]],
        "panels": panels,
        "strip": [frames[index] for index in sorted({0, middle, last})],
        "moving_panels": moving,
        "fixed_panels": [panel for panel in panels if panel not in moving],
        "widest": {
            label: max((frame["readouts"][label] for frame in frames), key=len)
            for label in frames[0]["readouts"]
        },
        "table": {
            "ahead": [
                max(1, int(budget * frames_per_byte / 2))
                for budget in (BYTES_WHEN_NEAR, BYTES_WHEN_USED)
            ],
            "frames": [
                {
                    "images": [addresses.image(frame["images"][p["name"]]) for p in panels],
                    "readouts": list(frame["readouts"].values()),
                    "alt": frame["alt"],
                }
                for frame in frames
            ],
        },
    }
