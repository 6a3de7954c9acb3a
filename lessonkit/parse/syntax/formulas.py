"""Give a formula its slot, with its labels noted and its references and values left open."""

import html
import re

from lessonkit.model import Formula, Label, Number, Reference
from lessonkit.parse.syntax.comments import without_comments
from lessonkit.parse.syntax.state import ChapterState
from lessonkit.parse.syntax.values import BRACES, read_value
from lessonkit.tex import TexError
from lessonkit.tex.percent import settle_percent_signs
from lessonkit.tokens import TOKEN

REFERENCE = re.compile(rf"\\(eqref|ref)\s*\{{([^{{}}]*)\}}|\\.|(?P<value>{BRACES})")
LABEL = re.compile(r"\\label\s*\{([^{}]*)\}")
# Private-use characters carry a slot through the converter.
CARRIED = re.compile("\U000f0002(m[0-9]+)\U000f0003")
CARRY = str.maketrans("\x02\x03", "\U000f0002\U000f0003")
COMMAND = re.compile(r"\\([A-Za-z]+)")
DEFINED = re.compile(r"\\(?:[a-z]*command|def|let|DeclareMathOperator)[*\s{]*\\([A-Za-z]+)")
MARKED = re.compile(r"\\(?:label|tag)\b")
# A mark at the end of a \tag tells the author's (3) from one that was counted.
TAG, TAGGED = re.compile(r"(\\tag\s*)(?:\{([0-9]+)\}|([0-9]))"), "TAGGEDqzxjvkw"
NUMBER_CELL = re.compile(r'(<mtd style="width: [^<>]*><mtext>\()[0-9]+(?=\)</mtext></mtd>)')
ENVIRONMENT = re.compile(r"\s*\\begin\{(?:equation|align|gather|eqnarray|multline)\*?\}")
LONG = 22  # symbols; browsers never break a formula, so a longer one may need to scroll


def carried(token: str) -> str:
    return f"\\text{{{token.translate(CARRY)}}}"


def punctuated(tex: str, mark: str) -> str:
    ending = ENVIRONMENT.match(tex) and re.search(r"(?:\\\\\s*)?\\end\{[^{}]*\}\s*$", tex)
    end = ending.start() if ending else len(tex)
    return f"{tex[:end]}\n\\text{{{mark}}}{tex[end:]}"


def number_in(cell: str, state: ChapterState) -> Number | str:
    if (found := TOKEN.search(cell)) and isinstance(slot := state.slots[int(found[2])], Number):
        return slot
    tag = html.unescape(re.sub(r"<[^>]*>", "", TOKEN.sub("", cell)))
    return re.sub(r"^\((.*)\)$", r"\1", tag)


def add_formula(
    state: ChapterState, tex: str, line: int, display: bool, punctuation: str = ""
) -> str:
    """`punctuation` is what follows in the sentence, and must not wrap away from it."""
    anchors: dict[str, str] = {}
    tex = without_comments(tex, line, state, keep_lines=True)
    display = display or bool(MARKED.search(tex) or ENVIRONMENT.match(tex))

    def carry_reference(match: re.Match[str]) -> str:
        if not match.lastindex:  # an escape, such as \{
            return match[0]
        place = state.at(line + tex.count("\n", 0, match.start()))
        if match[1]:
            return carried(state.add(Reference(match[2].strip(), match[1] == "eqref", place)))
        value = read_value(match[0], place) if match["value"] else None
        if not value or (value.figure in state.reading.not_figures and not value.format):
            return match[0]
        state.named_in_maths.add(value.figure)
        return f"{{{carried(state.add(value))}}}"

    def name_label(match: re.Match[str]) -> str:
        label = match[1].strip()
        if label in state.equation_labels or label in anchors:
            state.fault(line, f"the label '{label}' is already used; choose another")
        anchor = re.sub(r"[^A-Za-z0-9:.-]", lambda odd: f"-{ord(odd[0]):x}", label)
        # The colon keeps it apart from figures' ids and the anchors made for headings.
        anchors[label] = anchor if ":" in anchor else f"eq:{anchor}"
        return f"\\label{{{anchors[label]}}}"

    try:
        source = settle_percent_signs(REFERENCE.sub(carry_reference, tex), display)
        source = TAG.sub(rf"\1{{\2\3{TAGGED}}}", LABEL.sub(name_label, source))
        if display and punctuation:  # or it would stand alone on the next line
            source, punctuation = punctuated(source, punctuation), ""
        mathml = CARRIED.sub("\x02\\1\x03", state.typesetter.convert(source, display))
    except TexError as error:
        defined = set(DEFINED.findall(tex))
        if not state.broken_macros & (set(COMMAND.findall(tex)) - defined):  # or it only follows
            state.fault(line + min(error.lines_down, tex.count("\n")), f"wrong TeX: {error}")
        state.broken_macros |= defined
        state.labels += [Label(label, anchor, "", line) for label, anchor in anchors.items()]
        return ""
    mathml = NUMBER_CELL.sub(lambda cell: cell[1] + state.add(state.count("equation")), mathml)
    mathml = mathml.replace(TAGGED, "")
    for label, anchor in anchors.items():
        cell = re.search(rf'id="{re.escape(anchor)}">(.*?)</mtd>', mathml)
        if cell and label not in state.equation_labels:
            state.equation_labels.add(label)
            number = number_in(cell[1], state)
            state.labels.append(Label(label, state.claim(anchor, line), number, line))

    symbols = len(re.sub(r"<[^>]*>|&\w+;|[\u2061-\u2063]", "", mathml))
    if re.fullmatch(r"<math[^>]*></math>", mathml):  # it only defined macros
        return punctuation
    if display:
        markup = f'<span class="display" tabindex="0">{mathml}</span>'
    elif symbols > LONG:
        markup = f'<span class="long" tabindex="0">{mathml}{punctuation}</span>'
    else:
        markup = f'<span class="formula">{mathml}{punctuation}</span>' if punctuation else mathml
    return state.add(Formula(markup, mathml + punctuation, tex))
