"""Theorems and their kin, exercises, proofs and solutions."""

import re
from xml.etree.ElementTree import Element, SubElement

from lessonkit.model import Label
from lessonkit.parse.syntax.figures import id_problem
from lessonkit.parse.syntax.lines import LineParser, Lines
from lessonkit.parse.syntax.state import ChapterState

STATEMENTS: tuple[str, ...] = ("theorem", "lemma", "proposition", "corollary", "conjecture")
STATEMENTS += ("definition", "assumption", "algorithm", "example", "remark")
COUNTERS = dict.fromkeys(STATEMENTS, "statement") | {"exercise": "exercise"}
KINDS = (*COUNTERS, "proof", "solution")
ID_LINE = re.compile(r"""\s*id\s*:\s*(["']?)(?P<id>.*?)\1\s*(?: #.*)?""", re.I)
NO_COLON = re.compile(r" +id[ =]+(\S+) *")
OTHER_OPTION = re.compile(r" {2,}([a-z_][\w-]*):")


def read_statement(
    parser: LineParser, parent: Element, kind: str, title: str, body: Lines
) -> Element:
    """Take the id off `body`, and return the element that is to hold the rest."""
    state, number = parser.chapter_state, None
    if kind == "solution":
        element = SubElement(parent, "details", {"class": kind})
        SubElement(element, "summary").text = heading_of(kind, title)
    else:
        element = SubElement(parent, "div", {"class": f"statement {kind}"})
        head = SubElement(element, "p", {"class": "statement-head"})
        stop = "" if title.endswith((".", "?", "!")) else "."
        if kind == "proof":
            SubElement(head, "i").text = heading_of(kind, title) + stop
        else:
            number = state.count(COUNTERS[kind])
            name = SubElement(head, "b")
            name.text = f"{kind.title()}\xa0{state.add(number)}{'' if title else '.'}"
            name.tail = title and f" ({title})."
    line = body[0].number if body else None
    if identifier := take_id(state, kind, body):
        element.set("id", identifier)
        if number:
            state.labels.append(Label(identifier, identifier, number, line))
    return element


def heading_of(kind: str, title: str) -> str:
    """Such as "Proof of Theorem 2", "Proof (sketch)" or "A second proof"."""
    if kind in title.lower():
        return title
    if re.match(r"(?:of|to|for|by) ", title):
        return f"{kind.title()} {title}"
    return kind.title() + (title and f" ({title})")


def take_id(state: ChapterState, kind: str, body: Lines) -> str | None:
    identifier, margin = None, 0
    while len(body) > 1 and body[0].blank and ID_LINE.fullmatch(body[1].text):
        body.popleft()
    while body:
        line = body[0]
        if not identifier and (found := ID_LINE.fullmatch(line.text)):
            # LaTeX's habit is thm:name, and unlike a figure's, this id names no file.
            if problem := id_problem(re.sub("[:.]", "-", found["id"])):
                state.fault(line.number, problem)
            identifier, margin = state.claim(found["id"], line.number), line.indent
        elif not identifier and (found := NO_COLON.fullmatch(line.text)):
            state.fault(line.number, f"an id follows a colon; write 'id: {found[1]}'")
        elif other := OTHER_OPTION.match(line.text):
            message = f"/// {kind} takes one id, and no '{other[1]}'; a title goes after a |"
            state.fault(line.number, message)
        else:
            break
        body.popleft()
    if all(line.blank or line.indent >= margin for line in body):  # lined up under the id
        for _ in range(len(body)):
            body.append(body.popleft().dedent(margin))
    return identifier
