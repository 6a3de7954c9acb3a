"""Replace the tokens in a chapter's HTML with formulas, values, addresses and figures."""

import html
import re
from collections.abc import Callable
from dataclasses import dataclass

from lessonkit.computed import Figures
from lessonkit.faults import Fault, suggest
from lessonkit.model import Chapter, EquationRef, FigureBlock, Formula, Lesson, Link, ValueRef
from lessonkit.render.addresses import Relative
from lessonkit.render.links import Links
from lessonkit.render.plain import formula_as_text
from lessonkit.render.values import NoValue, print_value
from lessonkit.tokens import PLAIN, TOKEN, as_plain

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
        slot, plain = self.chapter.slots[int(token[2])], token[1] == PLAIN
        match slot:
            case Formula() if plain:
                mathml = IN_MATHS.sub(self.value_in_maths, slot.mathml)
                return html.escape(formula_as_text(self.fill(as_plain(mathml))))
            case Formula():
                return self.fill(IN_MATHS.sub(self.value_in_maths, slot.html))
            case EquationRef():
                return self.equation(slot, plain)
            case ValueRef():
                return self.value(slot)
            case Link():
                return self.links.resolve(slot, self.chapter, self.addresses)
            case FigureBlock():
                return self.draw_figure(slot, self)

    def equation(self, reference: EquationRef, plain: bool) -> str:
        """A label is looked for on its own page first, then in the other chapters."""
        for chapter in (self.chapter, *self.lesson.chapters):
            if equation := chapter.equations.get(reference.label):
                number = html.escape(
                    f"({equation.number})" if reference.brackets else equation.number
                )
                page = "" if chapter is self.chapter else self.addresses.page(chapter.page)
                return number if plain else f'<a href="{page}#{equation.anchor}">{number}</a>'
        labels = [label for chapter in self.lesson.chapters for label in chapter.equations]
        advice = suggest(reference.label, labels, "give a displayed formula that \\label")
        self.faults.append(
            Fault(reference.place, f"no equation is labelled '{reference.label}'; {advice}")
        )
        return ""

    def value_in_maths(self, token: re.Match[str]) -> str:
        slot = self.chapter.slots[int(token[2])]
        return self.value(slot, in_maths=True) if isinstance(slot, ValueRef) else token[0]

    def value(self, reference: ValueRef, in_maths: bool = False) -> str:
        try:
            if computed := self.figures.by_id.get(reference.figure):
                return print_value(reference, computed.data, in_maths)
            ids = [spec.id for spec in self.lesson.figures]
            if reference.figure not in ids:  # otherwise the figure has reported its own fault
                raise NoValue(
                    f"no figure has the id '{reference.figure}'; {suggest(reference.figure, ids)}"
                )
        except NoValue as error:
            self.faults.append(Fault(reference.place, str(error)))
        return ""
