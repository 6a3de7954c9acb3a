"""Walk TeX's {groups}, which no regular expression can."""

import re
from collections.abc import Callable

BRACE = re.compile(r"\\.|[{}]")
PIECE = re.compile(
    r"\\(?:begin|end|label|tag\*?)\s*\{[^{}]*\}|\\(?:left|right)(?![A-Za-z])|\\.|[{}&]"
)


def step(piece: str) -> int:
    """How a match of PIECE changes the depth of nesting."""
    if piece.startswith(("{", "\\begin", "\\left")):
        return 1
    return -1 if piece.startswith(("}", "\\end", "\\right")) else 0


def rewrite_groups(
    command: re.Pattern[str], tex: str, rewrite: Callable[[re.Match[str], str], str]
) -> str:
    """Replace each match of `command`, together with the {group} that follows it."""
    done, position = [], 0
    while (match := command.search(tex, position)) and (end := group_end(tex, match.end())):
        done += [tex[position : match.start()], rewrite(match, tex[match.end() + 1 : end - 1])]
        position = end
    return "".join(done) + tex[position:]


def group_end(tex: str, start: int) -> int | None:
    depth = 0
    for brace in BRACE.finditer(tex, start):
        depth += (brace[0] == "{") - (brace[0] == "}")
        if depth == 0:
            return brace.end()
    return None
