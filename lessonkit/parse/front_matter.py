"""Cut the front matter off a chapter, and never let a draft pass for a page."""

import re
from pathlib import Path

from lessonkit.faults import ContentError, Fault, Place

LEAD = r"(?:\s*<!--(?s:.*?)-->)*+\s*?(?:^|(?<=-->) *)"  # comments and blank lines
# After a rule and a blank line, several words and a colon are the start of a sentence.
FIRST_KEY = (
    r"""(?:\s*#.*\n)*\s*(?:[\w-]+|"[^"\n]*"|'[^'\n]*') *:"""
    r"|(?: *#.*\n)* *\w[\w .-]*:\s"
)
FRONT_MATTER = re.compile(
    rf"{LEAD}---[ \t]*\n(?={FIRST_KEY}|---)((?s:.*?))^(?:---|\.\.\.)[ \t]*$", re.M
)
UNENDED = re.compile(rf"{LEAD}---[ \t]*\n\s*(?:title|description|draft) *:", re.I | re.M)
# What other tools read: a block between +++ lines or the like, JSON, or bare `name: value` lines.
OTHER_BLOCK = re.compile(
    rf"{LEAD}(?:(?:#.*\n)* *([-+;])\1\1.*\n(?s:.*?)(?:^ *\1{{3}}|\Z)"
    r"|\{(?s:.*?)\}[ \t]*$|(?:[\w -]+[:=].*\n?)+)",
    re.M,
)
DRAFT = re.compile(
    r"""(?:^|[{,]) *["']?draft["']? *[:=] *["']?(?:true|false|yes|no|on|off)\b""", re.I | re.M
)


def split_front_matter(text: str, file: Path) -> tuple[str, str]:
    """Blank lines at the start of each part keep its line numbers true."""
    if match := FRONT_MATTER.match(text):
        header = "\n" * text.count("\n", 0, match.start(1)) + match[1]
        return header, "\n" * match[0].count("\n") + text[match.end() :]
    if UNENDED.match(text):
        raise ContentError(Fault(Place(file, 1), "the front matter never ends; add a --- line"))
    if (block := OTHER_BLOCK.match(text)) and (draft := DRAFT.search(block[0])):
        place = Place(file, text.count("\n", 0, draft.start()) + 1)
        advice = "start the file with 'name: value' lines between two --- lines"
        raise ContentError(Fault(place, f"this draft line is not in YAML front matter; {advice}"))
    return "", text
