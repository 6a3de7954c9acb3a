"""The names in an `author` or `editor` field."""

import re
from typing import NamedTuple

from pybtex.bibtex.utils import split_name_list, split_tex_string
from pybtex.database import Person

from lessonkit.parse.bibliography.tex_text import TexText

MOST_LISTED, LISTED_OF_MANY = 10, 7


class Name(NamedTuple):
    """As HTML."""

    family: str
    given: str = ""
    suffix: str = ""

    def inverted(self) -> str:
        return ", ".join(filter(None, self))

    def in_order(self) -> str:
        return " ".join(filter(None, (self.given, self.family, self.suffix)))


OTHERS = Name("others")  # how BibTeX ends a list that is cut short


def read_names(field: str, text: TexText) -> list[Name]:
    """Raises PybtexError at a name with too many commas."""
    typed = [name for name in split_name_list(field) if name.strip(" ,")]
    if len(typed) > MOST_LISTED:
        typed = [*typed[:LISTED_OF_MANY], OTHERS.family]
    return [Name(*(text.as_html(" ".join(words)) for words in parts_of(name))) for name in typed]


def parts_of(name: str) -> tuple[list[str], list[str], list[str]]:
    if re.search(r"\bfamily *=", name):  # BibLaTeX's "family=Loan, given=Charles, prefix=van"
        pairs = (part.partition("=") for part in split_tex_string(name, ","))
        named = {key.strip(): value.strip() for key, _, value in pairs}
        prefix, family, given, suffix = (
            named.get(key, "") for key in ("prefix", "family", "given", "suffix")
        )
        return [prefix, family], [given], [suffix]
    person = Person(name)
    return person.prelast_names + person.last_names, person.bibtex_first_names, person.lineage_names


def as_cited(names: list[Name]) -> str:
    if len(names) > 2 or OTHERS in names:
        return f"{names[0].family} et al."
    return " and ".join(name.family for name in names)


def as_listed(names: list[Name], by_family: bool) -> str:
    """Such as "Eckart, Carl, and Gale Young"."""
    shown = [name.in_order() for name in names]
    shown[0] = names[0].inverted() if by_family else shown[0]
    if len(shown) == 1:
        return shown[0]
    if names[-1] == OTHERS:
        return ", ".join([*shown[:-1], "et al."])
    comma = "," if len(shown) > 2 or "," in shown[0] else ""
    return f"{', '.join(shown[:-1])}{comma} and {shown[-1]}"
