"""What the script swaps: for each slot in a figure's markup, its content in every frame."""

from collections.abc import Sequence
from typing import Any


class FrameTable:
    def __init__(self) -> None:
        self.columns: dict[tuple[Any, ...], int] = {}

    def slot(self, contents: Sequence[Any]) -> int:
        """The number for an element's `data-slot`. Slots that always agree share one."""
        return self.columns.setdefault(tuple(contents), len(self.columns))

    def packed(self) -> list[Any]:
        """A column is its distinct contents and, if some recur, which one each frame has."""
        packed = []
        for column in self.columns:
            places = {content: place for place, content in enumerate(dict.fromkeys(column))}
            recur = 1 < len(places) < len(column)
            packed.append([list(places), *([[places[c] for c in column]] if recur else [])])
        return packed
