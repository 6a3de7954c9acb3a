"""Which lines belong to a list item, a quote or a footnote."""

import re
from collections.abc import Callable, Iterator
from itertools import chain, islice, tee

from lessonkit.parse.syntax.lines import Line, LineParser, Lines
from lessonkit.parse.syntax.paragraphs import lines_to_close, wraps_formula
from lessonkit.parse.syntax.spans import closer_of, left_open

NOT_A_PARAGRAPH = re.compile(r" *(?:$|#{1,6} |```[^`]*$|~~~)")
# Lazy lines that carry on nothing are gathered again by the next container. This bound on the
# returns from lazy to marked lines keeps that linear.
MOST_RETURNS = 100


def gather(
    parser: LineParser, lines: Lines, first: Line, unmark: Callable[[Line], Line | None]
) -> list[Line]:
    """The front of `lines`, less the container's markers, which `unmark` takes off a line.

    A line without them is lazy: it stays if it can carry on a paragraph or an open formula.
    """
    inside, checked, returns = [first], 0, 0
    rest: Iterator[Line] = islice(lines, 1, None)
    while line := next(rest, None):
        if not line.lazy and (unmarked := unmark(line)):
            returns += inside[-1].lazy
            if returns > MOST_RETURNS:
                break
            inside.append(unmarked)
            continue
        if line.blank and not line.lazy:
            break
        if not line.lazy and (
            NOT_A_PARAGRAPH.match(inside[-1].text)
            or any(block.ends_container(line) for block in parser.blocks)
        ):
            if wraps_formula(inside, chain([line], rest)):
                message = (
                    "this line starts a list item inside a $ formula; join it to the one above"
                )
                parser.chapter_state.fault(line.number, message)
            break
        inside.append(line._replace(lazy=True))
        if opener := still_open(inside[checked:]):
            rest, ahead = tee(rest)
            for further in islice(rest, lines_to_close(opener, ahead)):
                inside.append(unmark(further) or further._replace(lazy=True))
        checked = len(inside)
    return inside


def still_open(lines: list[Line]) -> str | None:
    opener = None
    for line in lines:
        text = line.text
        if opener:
            _, closed, text = text.partition(closer_of(opener))
            if not closed:
                continue
        opener = left_open(text)
    return opener
