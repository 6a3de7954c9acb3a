"""Rewrite the TeX that people type into the part of it that math-core reads.

Every rewrite keeps the line breaks, so that an error can still be placed on its line.
"""

import re
from collections.abc import Callable, Iterator

from lessonkit.palette import CONCEPTS, THEME

MACROS = {
    "dotsb": r"\cdots",
    "dotsc": r"\ldots",
    "dotsi": r"\cdots",
    "dotsm": r"\cdots",
    "dotso": r"\ldots",
    "hdots": r"\ldots",
    "ensuremath": "{#1}",
    "hfill": r"\quad",
    "mathbbm": r"\mathbb{#1}",
    "mathds": r"\mathbb{#1}",
    "mathnormal": "{#1}",
    "pmb": r"\boldsymbol{#1}",
    "qed": r"\square",
    "qedhere": r"\quad\square",
    "smash": "{#1}",
    "substack": r"\begin{subarray}{c}#1\end{subarray}",
    **{name: rf"{{\color[HTML]{{{THEME[name][0][1:].upper()}}}#1}}" for name in CONCEPTS},
}

NAME = r"\s*(?:\{\s*(\\[A-Za-z]+|\\.)\s*\}|(\\[A-Za-z]+))"
SPELLINGS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in {
        r"\\cr(?![A-Za-z])": r"\\\\",
        r"\\(?:mbox|hbox|textnormal)(?![A-Za-z])": r"\\text",
        r"\\hspace\*": r"\\hspace",
        r"\\vspace\*?\{[^{}]*\}": "",
        r"\\color\{#([0-9A-Fa-f]{6})\}": r"\\color[HTML]{\1}",
        r"\\textcolor\{#([0-9A-Fa-f]{6})\}\{": r"{\\color[HTML]{\1}",
        r"\\operatorname\{(\\math(?:bb|bf|cal)\{\w+\})\}": r"\1",
        r"(\\begin\{(?:aligned|gathered|array)\})\[[tbc]\]": r"\1",
        r"\\begin\{align(ed)?at(\*?)\}\{\d+\}": r"\\begin{align\1\2}",
        r"\\end\{align(ed)?at(\*?)\}": r"\\end{align\1\2}",
        r"\\(begin|end)\{split\}": r"\\\1{aligned}",
        r"\\(begin|end)\{flalign(\*?)\}": r"\\\1{align\2}",
        r"\\(begin|end)\{displaymath\}": r"\\\1{equation*}",
        r"\\begin\{smallmatrix\}": r"{\\scriptsize\\begin{matrix}",
        r"\\end\{smallmatrix\}": r"\\end{matrix}}",
        r"@\{\}": "",
        # math-core knows \R and more that LaTeX does not, so defining one is no clash.
        rf"\\(?:re)?newcommand\*?{NAME}": r"\\providecommand{\1\2}{}\\renewcommand{\1\2}",
    }.items()
]
OPERATOR = re.compile(rf"\\DeclareMathOperator(\*?){NAME}\s*(?=\{{)")
TEXT = re.compile(r"\\text(?:rm|it|bf|sf|tt)?\s*(?=\{)")
EQNARRAY = re.compile(r"\\begin\{eqnarray(\*?)\}(.*?)\\end\{eqnarray\*?\}", re.S)
NUMBERED = re.compile(r"\\begin\{(?:align|gather|multline)\*?\}")
EQUATION = re.compile(r"\\begin\{equation(\*?)\}(.*)\\end\{equation\*?\}", re.S)
MARK = re.compile(r"\\(?:label|tag\*?)\s*\{[^{}]*\}")
STRUCTURE = re.compile(r"\\begin\{[^{}]*\}|\\end\{[^{}]*\}|\\.|%.*|[{}&]")


def translate(tex: str) -> str:
    if "\\" not in tex:
        return tex
    tex = rewrite_groups(OPERATOR, tex, define_operator)
    for pattern, replacement in SPELLINGS:
        tex = pattern.sub(replacement, tex)
    tex = EQNARRAY.sub(eqnarray_as_align, tex)
    return rewrite_groups(TEXT, tex, split_text)


def lay_out(tex: str) -> str:
    """Give a displayed formula the environment that its rows, label or tag call for."""
    if NUMBERED.search(tex):
        return tex
    equation = EQUATION.search(tex)
    body = EQUATION.sub(lambda match: match[2], tex)
    # LaTeX takes \label and \tag anywhere in an equation; math-core, only at its top level.
    marks = "".join(MARK.findall(body))
    body = MARK.sub("", body)
    if "\\\\" in (separators := set(top_level(body))):
        rows = "aligned" if "&" in separators else "gathered"
        body = f"\\begin{{{rows}}}{body}\n\\end{{{rows}}}"
    if marks or (equation and not equation[1]):
        return f"\\begin{{equation}}{body}\n{marks}\\end{{equation}}"
    return body


def top_level(tex: str) -> Iterator[str]:
    depth = 0
    for piece in STRUCTURE.findall(tex):
        if piece == "{" or piece.startswith("\\begin{"):
            depth += 1
        elif piece == "}" or piece.startswith("\\end{"):
            depth -= 1
        elif depth == 0:
            yield piece


def rewrite_groups(
    command: re.Pattern[str], tex: str, rewrite: Callable[[re.Match[str], str], str]
) -> str:
    """Replace each match of `command`, together with the {group} that follows it."""
    done, position = [], 0
    while (match := command.search(tex, position)) and (end := group_end(tex, match.end())):
        done += [tex[position : match.start()], rewrite(match, tex[match.end() + 1 : end - 1])]
        position = end
    return "".join(done) + tex[position:]


def group_end(tex: str, start: int) -> int | None:
    depth = 0
    for brace in re.compile(r"\\.|[{}]").finditer(tex, start):
        depth += (brace[0] == "{") - (brace[0] == "}")
        if depth == 0:
            return brace.end()
    return None


def define_operator(match: re.Match[str], body: str) -> str:
    return rf"\newcommand{{{match[2] or match[3]}}}{{\operatorname{match[1]}{{{body}}}}}"


def split_text(match: re.Match[str], body: str) -> str:
    r"""\text{if $x$ is} becomes \text{if }{x}\text{ is}. As in MathJax, _ and & are plain."""
    parts = re.split(r"(?<!\\)\$|\\[()]", body)
    if len(parts) % 2 == 0:
        return f"{match[0]}{{{body}}}"
    pieces = [
        f"{{{part}}}"
        if index % 2
        else match[0] + "{" + re.sub(r"(?<!\\)[_&]", r"\\\g<0>", part) + "}"
        for index, part in enumerate(parts)
        if part
    ]
    return "{" + "".join(pieces) + "}"


def eqnarray_as_align(match: re.Match[str]) -> str:
    rows = re.sub(r"&([^&\n]{0,20})&", r"&\1 ", match[2])
    return f"\\begin{{align{match[1]}}}{rows}\\end{{align{match[1]}}}"
