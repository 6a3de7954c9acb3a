"""A figure's numbers, as the JSON file that readers can download."""

from typing import Any

from lessonkit.computed import FigureData, FrameData
from lessonkit.model import FigureSpec


def data_file(spec: FigureSpec) -> str:
    return f"data/{spec.id}.json"


def published_data(spec: FigureSpec, data: FigureData) -> dict[str, Any]:
    panels = data["panels"]
    formulas = [panel["name"] for panel in panels if panel["sort"] == "formula"]
    overlays = {panel["name"]: panel["overlay"] for panel in panels if panel["overlay"]}

    def published(frame: FrameData) -> dict[str, Any]:
        fields: dict[str, Any] = {**frame}
        del fields["views"], fields["table"]
        if formulas:
            fields["formulas"] = {name: frame["views"][name]["tex"] for name in formulas}
        if frame["table"]:
            fields["table"] = frame["table"]
        return fields

    return {
        "id": spec.id,
        "kind": spec.kind,
        "values": data["values"],
        "backdrops": {panel["name"]: panel["backdrop"] for panel in panels if panel["backdrop"]},
        **({"overlays": overlays} if overlays else {}),
        "frames": list(map(published, data["frames"])),
    }
