r"""The two sorts of macro that math-core cannot expand.

One has an optional argument. The other opens what it does not close, as \begin{bmatrix} does.
"""

import re

from lessonkit.tex.groups import PIECE, rewrite_groups, step

DEFINITION = re.compile(
    r"\\(?:(?:re)?newcommand\*?|def)\s*\{?\s*\\(?P<name>[A-Za-z]+)\s*\}?\s*"
    r"(?:(?P<count>\[[1-9]\])\s*(?:\[(?P<default>[^\[\]]*)\]\s*)?)?(?=\{)"
)
USE = re.compile(r"\\\\|\\(?P<name>[A-Za-z]+)(?:\s*\[(?P<option>[^\[\]\\]*(?:\\\w[^\[\]\\]*)*)\])?")


def is_unbalanced(tex: str) -> bool:
    return sum(step(piece) for piece in PIECE.findall(tex) if piece not in "{}") != 0


class Shorthands:
    def __init__(self, fragments: dict[str, str]) -> None:
        self.fragments = fragments
        self.defaults: dict[str, str] = {}

    def expand(self, tex: str) -> str:
        tex = rewrite_groups(DEFINITION, tex, self.define)
        if self.fragments or self.defaults:
            tex = USE.sub(self.use, tex)
        return tex.replace("\0", "")

    def define(self, match: re.Match[str], body: str) -> str:
        name = match["name"]
        self.fragments.pop(name, None)
        self.defaults.pop(name, None)
        if match["default"] is not None:
            self.defaults[name] = match["default"]
            # The NUL, which no source file keeps, stops this from being taken for a use.
            return f"\\newcommand{{\\\0{name}}}{match['count']}{{{body}}}"
        if not match["count"] and is_unbalanced(body):
            self.fragments[name] = body
            return ""
        return f"{match[0]}{{{body}}}"

    def use(self, match: re.Match[str]) -> str:
        name, option = match["name"], match["option"]
        if name in self.defaults:
            return f"\\{name}{{{self.defaults[name] if option is None else option}}}"
        rest = "" if option is None else f"[{USE.sub(self.use, option)}]"
        if name in self.fragments:
            return f"{self.fragments[name]} {rest}"
        return match.string[match.start() : match.start("option") - 1] + rest if rest else match[0]
