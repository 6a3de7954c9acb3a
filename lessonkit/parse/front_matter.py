"""Cut the front matter off a chapter, and never let a draft pass for a page."""

import re
from pathlib import Path

from lessonkit.faults import ContentError, Fault, Place
from lessonkit.parse.drafts import draft_settings

LEAD = r"(?:\s*<!--(?s:.*?)-->)*+\s*?(?:^|(?<=-->) *)"  # comments and blank lines
# After a rule and a blank line, several words and a colon are the start of a sentence.
FIRST_KEY = (
    r"""(?:\s*#.*\n)*\s*(?:[\w-]+|"[^"\n]*"|'[^'\n]*') *:"""
    r"|(?: *#.*\n)* *\w[\w .-]*:\s"
)
FRONT_MATTER = re.compile(
    rf"{LEAD}---[ \t]*\n(?={FIRST_KEY}|---)((?s:.*?))^(?:---|\.\.\.)[ \t]*$", re.M
)
UNENDED = re.compile(
    rf"{LEAD}---[ \t]*\n\s*(?:title|description|draft|chapter|solutions) *:", re.I | re.M
)
# What other tools read: a block between +++ lines or the like, JSON, or bare `name: value` lines.
OTHER_BLOCK = re.compile(
    rf"{LEAD}(?:(?:#.*\n)* *([-+;])\1\1.*\n(?s:.*?)(?:^ *\1{{3}}|\Z)"
    r"|\{(?s:.*?)\}[ \t]*$|(?:[\w -]+[:=].*\n?)+)",
    re.M,
)


def split_front_matter(text: str, file: Path) -> tuple[str, str]:
    """Blank lines at the start of each part keep its line numbers true."""
    if match := FRONT_MATTER.match(text):
        header = "\n" * text.count("\n", 0, match.start(1)) + match[1]
        return header, "\n" * match[0].count("\n") + text[match.end() :]
    if UNENDED.match(text):
        raise ContentError(Fault(Place(file, 1), "the front matter never ends; add a --- line"))
    block = OTHER_BLOCK.match(text)
    for offset, message in draft_settings(block[0]) if block else ():
        place = Place(file, text.count("\n", 0, offset) + 1)
        raise ContentError(Fault(place, f"this is not in YAML front matter, so {message}"))
    return "", text
