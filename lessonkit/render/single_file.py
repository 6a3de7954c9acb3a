"""Order what a single file holds, so that over a slow link it is useful as it arrives."""

import re
from collections.abc import Iterable
from itertools import islice

from lessonkit.render.addresses import Embedded

BATCH = 40  # pictures
RARE_FONT = re.compile(r"@font-face\s*\{[^}]{250000,}\}")


class Pictures:
    """Hands out each of a page's pictures once, as its stand-in and its data address."""

    def __init__(self, addresses: Embedded) -> None:
        self.addresses = addresses
        self.sent: set[str] = set()
        self.seen = 0

    def take(self, stand_ins: Iterable[str]) -> dict[str, str]:
        new = [stand_in for stand_in in dict.fromkeys(stand_ins) if stand_in not in self.sent]
        self.sent.update(new)
        return {each: self.addresses.resource(self.addresses.pictures[each]) for each in new}

    def newly_named(self) -> list[str]:
        """Since this was last called."""
        named = list(islice(self.addresses.pictures, self.seen, None))
        self.seen += len(named)
        return named

    def rest(self) -> list[dict[str, str]]:
        left = [stand_in for stand_in in self.addresses.pictures if stand_in not in self.sent]
        return [self.take(left[start : start + BATCH]) for start in range(0, len(left), BATCH)]


def without_rare_fonts(css: str) -> tuple[str, str]:
    """And those fonts' own rules, which can come last."""
    return RARE_FONT.sub("", css), "".join(RARE_FONT.findall(css))
