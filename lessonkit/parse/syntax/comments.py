"""Comments are an author's private notes, so none reaches the site."""

import re

from lessonkit.parse.syntax.state import ChapterState

COMMENT = r"(?P<comment><!(?=--).*?(?:-->|\Z))"
CODE = r"(?P<ticks>`+)(?!`).*?(?<!`)(?P=ticks)(?!`)|`+"
# What only looks like a comment in a script or a stylesheet: part of a string or a pattern, and
# the <!-- and //--> that once hid a whole script from old browsers.
PROGRAM = (
    r"""(?P<quote>["'])(?:\\.|(?!(?P=quote))[^\\\n])*+(?P=quote)|`[^`]*`|[/(|]<!--"""
    r"|\A<script[^>]*>\s*<!--(?=(?:(?!-->).)*//\s*-->\s*</)"
)


def without_comments(
    text: str, line: int, state: ChapterState, spared: str = "(?!)", keep_lines: bool = False
) -> str:
    """`text` starts on `line`. Whatever matches the pattern `spared` stays as typed."""

    def strip(match: re.Match[str]) -> str:
        if not match["comment"]:
            return match[0]
        if not match[0].endswith("-->"):
            at = line + text.count("\n", 0, match.start())
            state.fault(at, "this comment is never closed; add --> after it")
        return "\n" * match[0].count("\n") if keep_lines else ""

    return re.sub(f"{spared}|{COMMENT}", strip, text, flags=re.S) if "<!--" in text else text
