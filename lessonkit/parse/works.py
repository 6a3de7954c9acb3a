"""Check each page's citations, and end the page with the works that it cites."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from pathlib import Path
from string import ascii_lowercase

from lessonkit.faults import Advice, ContentError, Fault
from lessonkit.model import Chapter, Citation, Heading, Settings, Work, work_anchor
from lessonkit.notes import note
from lessonkit.parse.bibliography import Bibliography, read_bibliography
from lessonkit.store import Store

HEADING = Heading(2, "lk-references", "References")
FOOTNOTES = re.compile(r'<div class="footnote">\s*<hr>|\Z')


def with_works(
    chapters: list[Chapter], file: Path, settings: Settings, store: Store, faults: list[Fault]
) -> list[Chapter]:
    if not any(map(citations_in, chapters)):
        return chapters
    try:
        bibliography = read_bibliography(file, settings, store)
    except ContentError as error:
        faults += error.faults
        return chapters
    faults += bibliography.faults
    for remark in bibliography.notes:
        note(*remark)
    advice = Advice()
    return [listing(c, dict(cited_by(c, bibliography, advice, faults))) for c in chapters]


def citations_in(chapter: Chapter) -> list[Citation]:
    return [slot for slot in chapter.slots if isinstance(slot, Citation)]


def cited_by(
    chapter: Chapter, bibliography: Bibliography, advice: Advice, faults: list[Fault]
) -> Iterator[tuple[str, Work]]:
    for key, form, place in citations_in(chapter):
        if work := bibliography.works.get(key):
            faults += work.faults
            for remark in work.notes:
                note(*remark)
            yield key, work
        elif not {key, ""} & bibliography.works.keys():  # or else it may be a broken entry's
            unknown = f"references.bib has no key '{key}'"
            if form == "sentence":  # it may be somebody's handle
                note(place, f"{unknown}, so @{key} stays as typed; if that is meant, write \\@")
            else:
                mend = advice.on(key, bibliography.works, "add the work, or write \\@ for an @")
                faults.append(Fault(place, f"{unknown}; {mend}"))


def listing(chapter: Chapter, cited: dict[str, Work]) -> Chapter:
    if not cited:
        return chapter
    works = dict(told_apart(sorted(cited.items(), key=lambda pair: (pair[1].order, pair[0]))))
    items = (f'<li id="{work_anchor(key)}">{work.text}</li>\n' for key, work in works.items())
    markup = f'\n<ul class="works">\n{"".join(items)}</ul>\n'
    if not chapter.ends_with_heading:
        markup = f'\n<h2 id="{HEADING.anchor}">{HEADING.html}</h2>{markup}'
        chapter = replace(chapter, headings=(*chapter.headings, HEADING))
    markup = FOOTNOTES.sub(lambda footnotes: markup + footnotes[0], chapter.html, count=1)
    return replace(chapter, html=markup, works=works)


def told_apart(works: list[tuple[str, Work]]) -> Iterator[tuple[str, Work]]:
    """Works that would be cited alike become 1936a and 1936b."""
    totals = Counter((work.cited_as, work.year) for _, work in works)
    letters = {alike: suffixes() for alike, total in totals.items() if total > 1}
    for key, work in works:
        if unused := letters.get((work.cited_as, work.year)):
            dash = "" if work.year.isdecimal() else "-"
            work = work._replace(year=f"{work.year}{dash}{next(unused)}")
        yield key, work


def suffixes() -> Iterator[str]:
    """a to z, then aa."""
    return ("".join(word) for n in range(1, 9) for word in product(ascii_lowercase, repeat=n))
