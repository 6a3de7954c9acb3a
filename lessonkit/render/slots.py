"""Replace the tokens in a chapter's HTML with formulas, values, addresses and figures."""

import html
import re
from collections.abc import Callable
from dataclasses import dataclass

from lessonkit.computed import Figures
from lessonkit.faults import ContentError, Fault
from lessonkit.model import (
    Chapter,
    Citation,
    FigureBlock,
    Formula,
    Lesson,
    Link,
    Number,
    Reference,
    ValueRef,
    work_anchor,
)
from lessonkit.render.addresses import Relative
from lessonkit.render.links import Links
from lessonkit.render.plain import formula_as_text
from lessonkit.render.values import NoValue, print_value
from lessonkit.tokens import MARKUP, PLAIN, TOKEN, as_plain, as_unlinked

IN_MATHS = re.compile(f"<mtext>{TOKEN.pattern}</mtext>")


@dataclass(frozen=True)
class Slots:
    """Those of one chapter, as seen from one page."""

    chapter: Chapter
    addresses: Relative
    lesson: Lesson
    figures: Figures
    links: Links
    faults: list[Fault]
    draw_figure: Callable[[FigureBlock, "Slots"], str]

    def fill(self, markup: str) -> str:
        return TOKEN.sub(self.fill_one, markup)

    def text(self, markup: str) -> str:
        filled = self.fill(as_plain(re.sub(r"<[^>]*>", "", markup)))
        return " ".join(html.unescape(filled).split())

    def fill_one(self, token: re.Match[str]) -> str:
        slot, may_link = self.chapter.slots[int(token[2])], token[1] == MARKUP
        match slot:
            case Formula() if token[1] == PLAIN:
                mathml = IN_MATHS.sub(self.value_in_maths, slot.mathml)
                return html.escape(formula_as_text(self.fill(as_plain(mathml))))
            case Formula():
                markup = IN_MATHS.sub(self.value_in_maths, slot.html)
                return self.fill(markup if may_link else as_unlinked(markup))
            case Number():
                return self.chapter.numeral(slot)
            case Reference():
                return self.reference(slot, may_link)
            case Citation():
                return self.citation(slot, token[1])
            case ValueRef():
                return self.value(slot)
            case Link():
                return self.links.resolve(slot, self.chapter, self.addresses)
            case FigureBlock():
                number = self.chapter.numeral(Number("figure", slot.ordinal))
                return self.draw_figure(slot._replace(number=number), self)
        raise AssertionError("a token stands for a slot that was cut out")

    def reference(self, reference: Reference, may_link: bool) -> str:
        try:
            home, label = self.links.labels.find(reference, self.chapter)
        except ContentError as error:
            self.faults.extend(error.faults)
            return ""
        number = html.escape(home.numeral(label.number))
        number = f"({number})" if reference.brackets else number
        page = "" if home.page == self.chapter.page else self.addresses.page(home.page)
        link = f'<a href="{page}#{label.anchor}" class="reference">{number}</a>'
        return link if may_link else number

    def citation(self, citation: Citation, mode: str) -> str:
        if not (work := self.chapter.works.get(citation.key)):
            return html.escape(f"@{citation.key}")
        forms = {"full": "{who} {year}", "year": "{year}", "sentence": "{who} ({year})"}
        text = forms[citation.form].format(who=work.cited_as, year=work.year)
        if mode == MARKUP:
            return f'<a href="#{work_anchor(citation.key)}" class="citation">{text}</a>'
        return re.sub(r"<[^>]*>", "", text) if mode == PLAIN else text

    def value_in_maths(self, token: re.Match[str]) -> str:
        slot = self.chapter.slots[int(token[2])]
        return self.value(slot, in_maths=True) if isinstance(slot, ValueRef) else token[0]

    def value(self, reference: ValueRef, in_maths: bool = False) -> str:
        try:
            if computed := self.figures.by_id.get(reference.figure):
                return print_value(reference, computed.data, in_maths)
            name, labels = reference.figure, self.links.labels
            # A figure that exists has reported its own fault.
            if not (any(s.id == name for s in self.lesson.figures) or labels.may_be_hidden(name)):
                raise NoValue(labels.unknown_figure(name))
        except NoValue as error:
            self.faults.append(Fault(reference.place, str(error)))
        return ""
