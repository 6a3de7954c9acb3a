"""Find a line that was meant to keep a page off the site, but would not."""

import re
from collections.abc import Iterator

SETTING = re.compile(
    r"""(?:^|(?<=[{,])) *["']?(?P<name>[\w-]{1,20})["']? *[:=：][ \t\xa0]*"""
    r"""["']?(?P<value>\w+)["']? *(?=$|[,}#])""",
    re.M,
)
YES, NO = "true|yes|y|on|1", "false|no|n|off|0"
# How other tools withhold a page.
WITHHOLDING = re.compile(
    rf"(?:(?:is|dg)[-_]?)?(?:(?:publish|published|public|visible) (?:{NO})"
    rf"|(?:hidden|private|unlisted|unpublished) (?:{YES}))"
    r"|(?:status|visibility) (?:draft|hidden|private)"
)
ADVICE = "write 'draft: true' between two --- lines at the very start of the file"


def means_draft(name: str, value: str) -> bool:
    if WITHHOLDING.fullmatch(f"{name} {value}"):
        return True
    if not re.fullmatch(YES, value.lower()):
        return False
    import difflib

    return difflib.SequenceMatcher(None, name.lower(), "draft").ratio() >= 0.75 or (
        "draft" in name.lower()
    )


def draft_settings(settings: str) -> Iterator[tuple[int, str]]:
    """The offset and the message of each, in front matter of any sort."""
    for line in SETTING.finditer(settings):
        if means_draft(line["name"].lower(), line["value"].lower()):
            yield line.start(), message(line)


def misplaced_drafts(prose: str) -> Iterator[tuple[int, str]]:
    """The same in prose, where it must be a whole line, and "Public: no" is only a sentence."""
    for line in SETTING.finditer(prose):
        is_whole = not line.start() or prose[line.start() - 1] == "\n"
        if is_whole and means_draft(line["name"], line["value"].lower()):
            yield line.start(), message(line)


def message(line: re.Match[str]) -> str:
    return f"'{line[0].strip()}' would not keep this page off the site; {ADVICE}"
