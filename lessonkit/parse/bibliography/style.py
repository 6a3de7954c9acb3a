"""Set an entry in author-year style, after the Chicago Manual's.

Only the fields that this file names are published.
"""

import html
import re
import unicodedata
from collections.abc import Mapping
from urllib.parse import quote, unquote

from pybtex.exceptions import PybtexError

from lessonkit.faults import Fault
from lessonkit.model import Work
from lessonkit.parse.bibliography.entries import UNDEFINED, Entry
from lessonkit.parse.bibliography.names import Name, as_cited, as_listed, read_names
from lessonkit.parse.bibliography.tex_text import TexText, element, link_to, unescaped
from lessonkit.tex import Typesetter

BOOKS = ("book", "mvbook", "collection", "proceedings", "manual", "software")
# By the entry's kind, or by BibLaTeX's keyword in its `type`.
GENRES = {
    "phdthesis": "PhD thesis",
    "mastersthesis": "Master’s thesis",
    "mathesis": "Master’s thesis",
    "thesis": "Thesis",
    "techreport": "Technical report",
    "report": "Report",
    "unpublished": "Unpublished",
}
ORDINALS = {"1": "1st", "2": "2nd", "3": "3rd"}


class Fields:
    """Those of an entry, and of the one that its `crossref` names. Problems gather here."""

    def __init__(self, entry: Entry, parent: Entry | None, typesetter: Typesetter) -> None:
        self.kind, self.text = entry.kind, TexText(typesetter)
        inherited = dict(parent.fields) if parent else {}
        if "title" in inherited:
            inherited.setdefault("booktitle", inherited.pop("title"))
        self.typed = inherited | entry.fields
        self.problems: list[str] = []

    def tex(self, *names: str) -> str:
        """The first of these that is given."""
        for name in names:
            values = list(dict.fromkeys(filter(None, self.typed.get(name, []))))
            if len(values) > 1:
                self.problems.append(f"its {name} is given twice; keep one")
            if values and UNDEFINED in values[0]:
                word = values[0].split(UNDEFINED)[1]
                self.problems.append(f"no @string defines its {name}, {word}; put it in braces")
            if values:
                return values[0]
        return ""

    def html(self, *names: str) -> str:
        return self.text.as_html(self.tex(*names))

    def names(self, role: str) -> list[Name]:
        try:
            return read_names(self.tex(role), self.text)
        except PybtexError:
            self.problems.append(f"its {role} has too many commas; put 'and' between names")
            return [Name("")]


def as_work(entry: Entry, entries: Mapping[str, Entry], typesetter: Typesetter) -> Work:
    parent = "".join(entry.fields.get("crossref", [])[:1])
    fields = Fields(entry, entries.get(parent) if parent else None, typesetter)
    title = joined(": ", fields.html("title"), fields.html("subtitle"))
    authors, editors = fields.names("author"), fields.names("editor")
    source = [*where_published(fields, editors if authors else []), fields.html("howpublished")]
    if fields.kind in BOOKS:
        titled = sentence(element("cite", title))
    else:
        titled = title and f"“{sentence(title)}”"
    if names := authors or editors:
        role = "" if authors else "eds." if len(names) > 1 else "ed."
        cited_as, lead = as_cited(names), sentence(joined(", ", as_listed(names, True), role))
    elif title:  # it takes the author's place
        short = fields.html("shorttitle") or title
        cited_as = element("cite", short) if fields.kind in BOOKS else f"“{short}”"
        lead, titled = titled, ""
    else:
        cited_as = lead = ""
        fields.problems.append("it has neither an author nor a title; add them")
    details = joined(" ", titled, *map(sentence, source))
    if (link := link_of(fields)) not in details:
        details = joined(" ", details, link)
    year = year_of(fields)

    about = f"in the entry '{entry.key}', "
    unread = (f"{tex} is not understood, so it is shown as typed" for tex in fields.text.unread)
    return Work(
        cited_as,
        lead,
        year,
        details,
        order=tuple(map(sort_key, (lead, year, details))),
        faults=tuple(Fault(entry.place, about + problem) for problem in fields.problems),
        notes=tuple(Fault(entry.place, about + remark) for remark in unread),
    )


def where_published(fields: Fields, editors: list[Name]) -> list[str]:
    """A sentence each."""
    volume, number = fields.html("volume"), fields.html("number", "issue")
    pages = re.sub(r"(?<=\d) ?[-–]+ ?(?=\w?\d)", "–", fields.html("pages"))
    if journal := fields.html("journal", "journaltitle"):
        issue = joined(" ", element("cite", journal), volume, number and f"({number})")
        return [joined(": " if volume or number else ", ", issue, pages)]
    edition = fields.html("edition")
    if re.fullmatch(r"\d+(?:st|nd|rd|th)?|[A-Za-z]+(?:st|nd|rd|th)", edition):
        ordinal = ORDINALS.get(edition, f"{edition}th") if edition.isdecimal() else edition
        edition = f"{ordinal} ed."
    edited = f"edited by {as_listed(editors, False)}" if editors else ""
    publisher = fields.html("publisher", "school", "institution", "organization")
    if fields.kind not in BOOKS and (book := fields.html("booktitle", "eventtitle")):
        within = f"In {element('cite', book)}"
        return [
            joined(", ", within, edition, edited, volume and f"vol. {volume}", pages),
            publisher,
        ]
    if fields.kind in GENRES:
        genre = GENRES.get(fields.tex("type")) or fields.html("type") or GENRES[fields.kind]
        return [joined(", ", joined(" ", genre, number), publisher)]
    part = pages if fields.kind == "inbook" else ""  # a whole book's `pages` is its length
    edited = edited.replace("edited", "Edited", 1)
    return [edition, volume and f"Vol. {volume}", edited, joined(", ", publisher, part)]


def year_of(fields: Fields) -> str:
    """A `year` may hold words, such as "in press". BibLaTeX's `date` may hold a day."""
    typed = fields.html("year", "date")
    return found[0] if (found := re.search(r"\b\d{4}(?!\d)", typed)) else typed or "n.d."


def link_of(fields: Fields) -> str:
    if doi := re.search(r"10\.\d+/\S+", unquote(unescaped(fields.tex("doi")))):
        return link_to(f"https://doi.org/{quote(doi[0], safe='/:;()')}")
    if link := link_to(fields.tex("url").removeprefix("\\url")):
        return link
    if fields.tex("archiveprefix", "eprinttype").lower() == "arxiv" and fields.tex("eprint"):
        return link_to(f"https://arxiv.org/abs/{fields.tex('eprint').removeprefix('arXiv:')}")
    return ""


def joined(between: str, *parts: str) -> str:
    return between.join(filter(None, parts))


def sentence(markup: str) -> str:
    return markup if re.search(r"(?:^|[.?!。])(?:</\w+>)*$", markup) else f"{markup}."


def sort_key(markup: str) -> str:
    """Its words, without case or accents."""
    text = unicodedata.normalize("NFKD", html.unescape(re.sub(r"<[^>]*>", "", markup)))
    return re.sub(r"[^\w ]", "", text).casefold()
