"""Find a line that was meant to keep a page or its solutions off the site, but would not."""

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
HIDING_SOLUTIONS = re.compile(
    rf"hide[-_]?(?:solution|answer)s? (?:{YES})"
    rf"|(?:show[-_]?solutions?|(?:show[-_]?)?answers) (?:{NO})"
    r"|solutions? (?:hide|hidden|withheld)"
)
WHERE = "between two --- lines at the very start of the file"


def means_draft(name: str, value: str) -> bool:
    if WITHHOLDING.fullmatch(f"{name} {value}"):
        return True
    return bool(re.fullmatch(YES, value)) and ("draft" in name.lower() or is_like(name, "draft"))


def means_no_solutions(name: str, value: str) -> bool:
    if HIDING_SOLUTIONS.fullmatch(f"{name} {value}"):
        return True
    return bool(re.fullmatch(NO, value)) and name.startswith("s") and is_like(name, "solutions")


def is_like(name: str, setting: str) -> bool:
    import difflib

    return difflib.SequenceMatcher(None, name.lower(), setting).ratio() >= 0.75


def draft_settings(settings: str) -> Iterator[tuple[int, str]]:
    """The offset and the message of each, in front matter of any sort."""
    for line in SETTING.finditer(settings):
        name, value = line["name"].lower(), line["value"].lower()
        if means_draft(name, value) or means_no_solutions(name, value):
            yield line.start(), message(line)


def misplaced_drafts(prose: str) -> Iterator[tuple[int, str]]:
    """The same in prose, where it must be a whole line, and "Public: no" is only a sentence."""
    for line in SETTING.finditer(prose):
        is_whole = not line.start() or prose[line.start() - 1] == "\n"
        name, value = line["name"], line["value"].lower()
        if is_whole and (means_draft(name, value) or (name, value) == ("solutions", "false")):
            yield line.start(), message(line)


def message(line: re.Match[str]) -> str:
    typed = line[0].strip()
    if means_draft(line["name"].lower(), line["value"].lower()):
        return f"'{typed}' would not keep this page off the site; write 'draft: true' {WHERE}"
    return f"'{typed}' would not withhold the solutions; write 'solutions: false' {WHERE}"
