"""Give each page its chapter number. Only the whole site tells it, so it is never cached."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from lessonkit.model import Chapter


def numbered(chapters: Sequence[Chapter]) -> Iterator[Chapter]:
    """Pages with the same number share their counters. A draft changes no other page's numbers."""
    published = sum(bool(chapter.counts) for chapter in chapters if not chapter.draft)
    totals: defaultdict[str, Counter[str]] = defaultdict(Counter)
    last = 0
    for chapter in chapters:
        number = chapter.number
        if not number and chapter.counts and published + chapter.draft > 1:
            number = str(last + 1)
        yield replace(chapter, number=number, counted_before=dict(totals[number]))
        if not chapter.draft:
            totals[number].update(chapter.counts)
            last = int(number) if number.isdecimal() else last
