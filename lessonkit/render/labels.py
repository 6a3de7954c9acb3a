r"""Find what a \ref or an \eqref means."""

from lessonkit.faults import Advice, ContentError, Fault, Place
from lessonkit.model import Chapter, Label, Lesson, Reference

WITHHELD = "is in a solution that is withheld; move it out of the solution, or this into one"


class Labels:
    def __init__(self, lesson: Lesson) -> None:
        self.by_name: dict[str, list[tuple[Chapter, Label]]] = {}
        self.figures: dict[str, Chapter] = {}
        for chapter in (*lesson.chapters, *lesson.drafts):
            for label in chapter.labels:
                self.by_name.setdefault(label.name, []).append((chapter, label))
                if label.counter == "figure":
                    self.figures.setdefault(label.name, chapter)
        self.faulty = [chapter for chapter in lesson.chapters if chapter.unread]
        self.advice, self.advice_on_figures = Advice(), Advice()

    def may_be_hidden(self, name: str) -> bool:
        """By a fault that is reported already."""
        return any(chapter.may_hide(name) for chapter in self.faulty)

    def find(self, reference: Reference, source: Chapter) -> tuple[Chapter, Label]:
        """On its own page first, then on the others. Raises ContentError."""
        name = reference.label
        found = self.by_name.get(name, [])
        if reference.brackets:
            found = [pair for pair in found if pair[1].counter == "equation"] or found
        found = (
            [(home, label) for home, label in found if home.page == source.page]
            or [(home, label) for home, label in found if not home.draft]
            or found[:1]
        )
        if not found and self.may_be_hidden(name):
            raise ContentError()
        if not found:
            problem = self.unknown(name, source)
        elif len(found) > 1:
            places = " and ".join(str(Place(home.file, label.line)) for home, label in found[:3])
            problem = f"'{name}' is ambiguous, since it is a label at {places}; rename one"
        elif (home := found[0][0]).draft and not source.draft:
            problem = f"'{name}' {in_draft(home)}"
        elif found[0][1].anchor in home.withheld:
            problem = f"'{name}' {WITHHELD}"
        else:
            return found[0]
        raise ContentError(Fault(reference.place, problem))

    def unknown_figure(self, name: str) -> str:
        """Why the site has no figure with this id."""
        if not (home := self.figures.get(name)):
            advice = self.advice_on_figures.on(name, self.figures, "give a figure block that id")
            return f"no figure has the id '{name}'; {advice}"
        if home.draft:
            return f"the figure '{name}' {in_draft(home)}"
        if name in home.withheld:
            return f"the figure '{name}' {WITHHELD}"
        return f"the figure '{name}' is a picture file, which has no values; type the number"

    def unknown(self, name: str, source: Chapter) -> str:
        if name in source.anchors:
            return f"'{name}' has no number; link to it, as in [text](#{name})"
        otherwise = "give a formula that \\label, or a block that id"
        return f"nothing is labelled '{name}'; {self.advice.on(name, self.by_name, otherwise)}"


def in_draft(draft: Chapter) -> str:
    return f"is in {Place(draft.file)}, which is a draft; publish that page, or remove this"
