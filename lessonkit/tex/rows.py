"""Give a displayed formula the environment that its rows, labels and tags call for."""

import re

from lessonkit.tex.error import TexError
from lessonkit.tex.groups import PIECE, step

NUMBERED = re.compile(r"\\begin\s*\{(?:align|gather|multline)\*?\}")
EQUATION = re.compile(r"\\begin\s*\{equation(\*?)\}(.*)\\end\s*\{equation\*?\}", re.S)
ROWS = re.compile(r"(\s*)\\begin\{(aligned|gathered)\}(.*)\\end\{\2\}\s*", re.S)
MARK = re.compile(r"\\(?:label|tag\*?)\s*\{[^{}]*\}")
# math-core puts an \hline on top of the next row, so the last one gets a row with one empty cell.
RULE_ROW = re.compile(
    r'<mtr><mtd style="[^"]*?border-top: (?P<rule>[^;]*);[^"]*"></mtd></mtr></mtable>'
)
TABLE_EDGE = re.compile(rf"{RULE_ROW.pattern}|</mtable>|<mtable(?P<attributes>[^>]*)>")


def lay_out(tex: str) -> str:
    if NUMBERED.search(tex):
        return raise_marks(tex)
    equation = EQUATION.search(tex)
    body = EQUATION.sub(lambda match: match[2], tex)
    if separators := top_level(body) & {"&", "\\\\"}:
        rows = "aligned" if "&" in separators else "gathered"
        body = re.sub(r"\\\\\s*$", "", body)
        body = f"\\begin{{{rows}}}{body}\n\\end{{{rows}}}"
    marks = "".join(MARK.findall(body))
    labels, tags = marks.count("\\label"), marks.count("\\tag")
    if max(labels, tags) > 1 and (inner := ROWS.fullmatch(body)):  # a number for each row
        rows = inner[2].removesuffix("ed") + ("*" if tags >= labels else "")
        return raise_marks(f"{inner[1]}\\begin{{{rows}}}{inner[3]}\\end{{{rows}}}")
    if marks or (equation and not equation[1]):
        return raise_marks(f"\\begin{{equation}}{body}\n\\end{{equation}}")
    return body


def lay_out_inline(tex: str) -> str:
    r"""math-core would pass over the \\ of $x = 1 \\ y = 2$, and run the rows together."""
    if "\\\\" not in tex or "\\\\" not in top_level(re.sub(r"\\\\\s*$", "", tex)):
        return tex
    if "\\begin" not in tex and (doubled := re.search(r"\\\\([A-Za-z]{2,})", tex)):
        message = f"{doubled[0]} starts a new row; write \\{doubled[1]}, or put a space after \\\\"
        raise TexError(message, tex.count("\n", 0, doubled.start()))
    return lay_out(tex)


def close_grids(mathml: str) -> str:
    r"""Make a last \hline the lower border of its table."""
    if "border-top" not in mathml:
        return mathml
    pieces: list[str] = []
    opened, position = [], 0  # the place in `pieces` of each table's tag
    for edge in TABLE_EDGE.finditer(mathml):
        pieces += [mathml[position : edge.start()], "</mtable>" if edge["rule"] else edge[0]]
        position = edge.end()
        if edge["attributes"] is not None:
            opened.append(len(pieces) - 1)
            continue
        tag = pieces[start := opened.pop()]
        if edge["rule"]:
            tag = tag if ' style="' in tag else tag.replace(">", ' style="">')
            pieces[start] = tag.replace(' style="', f' style="border-bottom: {edge["rule"]};')
    return "".join(pieces) + mathml[position:]


def top_level(tex: str) -> set[str]:
    found, depth = set(), 0
    for piece in PIECE.findall(tex):
        depth += step(piece)
        if depth == 0:
            found.add(piece)
    return found


def raise_marks(tex: str) -> str:
    r"""LaTeX takes \label and \tag anywhere in a row; math-core, only at the row's top level."""
    waiting: list[str] = []
    depth = 0

    def move(match: re.Match[str]) -> str:
        nonlocal depth
        piece = match[0]
        depth += step(piece)
        if depth > 1 and MARK.match(piece):
            waiting.append(piece)
            return ""
        if waiting and (depth == 0 or (depth, piece) == (1, "\\\\")):
            piece = "".join(waiting) + piece
            waiting.clear()
        return piece

    return PIECE.sub(move, tex)
