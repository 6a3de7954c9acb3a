"""To TeX, % starts a comment. People also type it for per cent, and would lose the line's end."""

import re

from lessonkit.tex.error import TexError

TEXT = r"\\(?:text(?!color|style)[a-z]*|[mh]box|tag\*?)\s*\{(?:[^{}]|\{[^{}]*\})*+\}"
SIGN = re.compile(rf"{TEXT}|\\.|(?P<sign>%)")
# A number that is no index or power, and the space that may part it from its unit.
NUMBER = re.compile(r"(?<![\^_\d.])[\d.]*\d(?:(?P<thin>\\[,;:! ]|~)|(?P<space> ))? *\Z")
INDEX = re.compile(r"[\^_]\d\Z")
WORDS = re.compile(r" *[^\W\d]")
IN_DOUBT = (
    "this % would hide the rest of its line; write \\% for per cent, "
    "or give a comment a line of its own"
)


def settle_percent_signs(tex: str, display: bool = True) -> str:
    """Drop each comment, and escape each percentage. Raises TexError where it could be either."""
    if "%" not in tex:
        return tex
    lines = tex.split("\n")
    last = tex.rstrip().count("\n")
    for number, line in enumerate(lines):
        pieces, position = [], 0
        for match in SIGN.finditer(line):
            if not match["sign"]:
                continue
            before, after = line[max(0, match.start() - 40) : match.start()], line[match.end() :]
            meaning = meaning_of(before, after, len(lines) == 1, number == last, display)
            if meaning == "either":
                raise TexError(IN_DOUBT, number)
            pieces.append(line[position : match.start()] + "\\%" * (meaning == "per cent"))
            position = match.end() if meaning == "per cent" else len(line)
            if meaning == "comment":
                break
        lines[number] = "".join(pieces) + line[position:]
    return "\n".join(lines)


def meaning_of(before: str, after: str, is_only_line: bool, is_last: bool, display: bool) -> str:
    words, is_bare = WORDS.match(after), not after.strip()
    if number := NUMBER.search(before):
        if number["thin"]:
            return "per cent"
        if words and (number["space"] or before[-1] == " "):  # a = 5 % a remark
            return "comment" if display else "either"
        if is_only_line or (is_last and is_bare):
            return "per cent"
        return "either" if words or is_bare or number["space"] else "per cent"
    is_apart = not before or before[-1].isspace()
    if is_only_line:
        return "comment" if words and (is_apart or INDEX.search(before)) else "either"
    # LaTeX's writers end a line with a bare % to hide the break.
    hides_break = is_bare and (not is_last or "\\end" in before)
    return "comment" if is_apart or words or hides_break or after.startswith("%") else "either"
