"""The marks that stand in a chapter's HTML for slots that `render` fills in.

They are built on the two control characters that are stripped from every source file, so
nothing that an author types can pass for one.
"""

import re

MARKUP, PLAIN = "m", "t"  # inside an attribute, a slot must be plain text
TOKEN = re.compile(f"\x02([{MARKUP}{PLAIN}])([0-9]+)\x03")


def token(index: int) -> str:
    return f"\x02{MARKUP}{index}\x03"


def as_plain(text: str) -> str:
    return TOKEN.sub(f"\x02{PLAIN}\\2\x03", text)
