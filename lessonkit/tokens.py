"""The marks that stand in a chapter's HTML for slots that `render` fills in.

They are built on the two control characters that are stripped from every source file, so
nothing that an author types can pass for one.
"""

import re

# Python-Markdown marks its own placeholders with two of these. Colour codes come with text
# pasted from a terminal.
CONTROL_CHARACTERS = re.compile("\x1b\\[[0-9;]*m|[\x00-\x08\x0b\x0c\x0e-\x1f\ufeff]")
# Inside a link, a slot must hold no other link. Inside an attribute, it must be plain text.
MARKUP, UNLINKED, PLAIN = "m", "u", "t"
TOKEN = re.compile(f"\x02([{MARKUP}{UNLINKED}{PLAIN}])([0-9]+)\x03")


def token(index: int) -> str:
    return f"\x02{MARKUP}{index}\x03"


def as_unlinked(text: str) -> str:
    return text.replace(f"\x02{MARKUP}", f"\x02{UNLINKED}")


def as_plain(text: str) -> str:
    return TOKEN.sub(f"\x02{PLAIN}\\2\x03", text)
