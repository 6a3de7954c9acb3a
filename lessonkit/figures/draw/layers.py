"""Split the frames of one panel into what they share and what each has alone."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from lessonkit.figures.draw.drawing import Box, Mark, overlap, union

OVERLAY_FROM = 4_000  # bytes. Less is not worth a third image, so each frame repeats it
MOST_BOXES = 40  # that are tested for overlap one by one. Further ones are merged


class Layers(NamedTuple):
    backdrop: list[Mark]
    frames: list[list[Mark]]
    overlay: list[Mark]


def split(frames: Sequence[Sequence[Mark]]) -> Layers:
    """Stacked, the three look as the frame does: no mark passes over or under one that it meets."""
    backdrop, frames = lift(frames)
    if len(frames) > 1 and size_of(set(frames[0]).intersection(*frames)) > OVERLAY_FROM:
        overlay, reversed_frames = lift([marks[::-1] for marks in frames])
        if size_of(overlay) > OVERLAY_FROM:
            return Layers(backdrop, [marks[::-1] for marks in reversed_frames], overlay[::-1])
    return Layers(backdrop, frames, [])


def size_of(marks: Iterable[Mark]) -> int:
    return sum(len(mark.markup) + len(mark.definition) for mark in marks)


def lift(frames: Sequence[Sequence[Mark]]) -> tuple[list[Mark], list[list[Mark]]]:
    """The marks that can be drawn before all others in every frame, and the rest of each."""
    start = 0  # most frames begin alike, and those marks need no search
    for column in zip(*frames, strict=False):
        if column.count(column[0]) < len(column):
            break
        start += 1
    rests = [list(marks[start:]) for marks in frames]
    common = set(rests[0]).intersection(*rests)
    for marks in rests if common else ():  # a translucent mark that is drawn twice is darker
        common -= {mark for mark, count in Counter(marks).items() if count > 1}
    order = {mark: index for index, mark in enumerate(rests[0]) if mark in common}
    dropped = True
    while order and dropped:  # a mark that one frame drops may block others in the rest
        dropped = sum(drop_blocked(marks, order) for marks in rests) > 0
    own = [[mark for mark in marks if mark not in order] for marks in rests] if order else rests
    return [*frames[0][:start], *order], own


def drop_blocked(marks: list[Mark], order: dict[Mark, int]) -> bool:
    """Take from `order` each mark that this frame draws over one of its own, or out of turn."""
    before, latest = len(order), -1
    covered: list[Box] = []
    for mark in marks:
        if order.get(mark, -2) > latest and not any(overlap(mark.box, box) for box in covered):
            latest = order[mark]
            continue
        order.pop(mark, None)
        if len(covered) < MOST_BOXES:
            covered.append(mark.box)
        else:
            covered[-1] = union((covered[-1], mark.box))
    return len(order) < before
