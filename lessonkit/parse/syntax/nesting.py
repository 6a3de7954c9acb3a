"""Which lines belong to a list item, a quote or a footnote."""

import re
from collections.abc import Callable, Iterator
from itertools import chain, islice, takewhile, tee

from lessonkit.parse.syntax.lines import Line, LineParser, Lines
from lessonkit.parse.syntax.scanner import INLINE, LONGEST_INLINE, SIGN, overrun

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

    def as_inside(line: Line) -> Line:
        return unmark(line) or line._replace(lazy=True)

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
            if SIGN.match(line.text) and cuts_formula(inside, chain([line], rest), parser):
                message = (
                    "this line starts a new block inside a $ formula; join it to the one above"
                )
                parser.chapter_state.fault(line.number, message)
            break
        inside.append(line._replace(lazy=True))
        rest, ahead = tee(rest)
        span = overrun(joined(inside[checked:]), map(as_inside, ahead), parser)
        if span and span.opener not in INLINE and "`" not in span.opener:
            inside += map(as_inside, islice(rest, span.lines))
        checked = len(inside)
    return inside


def cuts_formula(above: list[Line], below: Iterator[Line], parser: LineParser) -> bool:
    paragraph = list(takewhile(lambda line: not line.blank, reversed(above[-LONGEST_INLINE:])))
    span = overrun(joined(paragraph[::-1]), below, parser)
    return span is not None and span.opener in INLINE


def joined(lines: list[Line]) -> str:
    return "\n".join(line.text for line in lines)
