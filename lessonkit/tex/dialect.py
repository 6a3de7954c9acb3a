"""Rewrite the TeX that people type into the part of it that math-core reads.

Rewrites keep the line breaks, so that an error can still be placed on its line.
"""

import html
import re
from collections.abc import Callable

from lessonkit.palette import CONCEPTS, THEME
from lessonkit.tex.groups import rewrite_groups

MACROS = {
    **dict.fromkeys(["dotsb", "dotsi", "dotsm"], r"\cdots"),
    **dict.fromkeys(["dotsc", "dotso", "hdots", "mathellipsis"], r"\ldots"),
    **dict.fromkeys(["ensuremath", "mathnormal", "smash", "vcenter"], "{#1}"),
    **dict.fromkeys(["clap", "llap", "rlap", "mathclap", "mathllap", "mathrlap"], "{#1}"),
    **dict.fromkeys(["mathbbm", "mathds"], r"\mathbb{#1}"),
    **dict.fromkeys(["hfill", "enskip"], r"\quad"),
    **{name: rf"\text{{{name}}}" for name in ("TeX", "LaTeX")},
    **{name: rf"\begin{{{name}}}#1\end{{{name}}}" for name in ("matrix", "pmatrix", "cases")},
    "centerdot": r"\cdot",
    "colon": r"\,{:}\;",
    "displaylines": r"\begin{gathered}#1\end{gathered}",
    "eqalign": r"\begin{aligned}#1\end{aligned}",
    "intop": r"\int",
    "pmb": r"\boldsymbol{#1}",
    "qed": r"\square",
    "qedhere": r"\quad\square",
    "smallsetminus": r"\setminus",
    "substack": r"\begin{subarray}{c}#1\end{subarray}",
    "thickapprox": r"\approx",
    "thicksim": r"\sim",
    "varliminf": r"\liminf",
    "varlimsup": r"\limsup",
    "varpropto": r"\propto",
    **{name: rf"{{\color[HTML]{{{THEME[name][0][1:].upper()}}}#1}}" for name in CONCEPTS},
}
# MathJax takes CSS's names as well as LaTeX's.
COLOURS = {"darkblue": "00008B", "darkgreen": "006400", "darkorange": "FF8C00", "darkred": "8B0000"}
COLOURS |= {"crimson": "DC143C", "gold": "FFD700", "grey": "808080", "navy": "000080"}

END = "(?![A-Za-z])"
NAME = r"\s*(?:\{\s*(\\[A-Za-z]+|\\.)\s*\}|(\\[A-Za-z]+))"
SIZED = r"(\\(?:left|right|middle|[Bb]igg?[lrm]?) *)"
Rewrite = str | Callable[[re.Match[str]], str]


def plain_columns(array: re.Match[str]) -> str:
    columns = re.sub(r"\*\{(\d\d?)\}\{([lcr|]+)\}", lambda m: int(m[1]) * m[2], array[2])
    return f"{array[1]}{{{columns.replace('@{}', '') or 'c'}}}"


# Each rule is tried, and so compiled, only on a formula that holds its clue.
RULES: list[tuple[str, str, Rewrite]] = [
    # What people type to get TeX past other Markdown parsers
    ("&", r"&(?:lt|gt|amp);", lambda entity: html.unescape(entity[0])),
    ("\\\\\\\\", r"\\\\\\\\", r"\\\\"),
    ("\\\\}", r"(?<!\\)\\\\\{((?:(?!\\\\\{).)*?)\\\\\}", r"\\{\1\\}"),
    ("\\_", r"\\_(?=\{)", "_"),
    ("'\\'", r"(?<=')\\'", "'"),
    ("\\*", r"(?<!\\)\\\*", "*"),
    # Rows
    ("\\\n", r"(\\\\)\\(?=\n)|(\\\\)|(\\)(?=\n)", lambda m: m[1] or m[2] or "\\ "),
    ("\\cr", rf"\\cr{END}", r"\\\\"),
    ("\\\\[", r"\\\\\[ *-?[\d.]+ *(?:pt|em|ex|mm|cm|in|px|mu) *\]", r"\\\\"),
    ("\\end", r"\\\\(\s*\\end\{)", r"\1"),
    ("\\hline", r"\\hline(\s*)\\hline", r"\\hline\1"),
    ("\\tag", r"\\tag(\*?) +(\w)", r"\\tag\1{\2}"),
    # Environments
    ("}[", r"(\\begin\{(?:aligned|gathered|array)\})\[[tbc]\]", r"\1"),
    ("at", r"\\begin\{align(ed)?at(\*?)\}\{\d+\}", r"\\begin{align\1\2}"),
    ("at", r"\\end\{align(ed)?at(\*?)\}", r"\\end{align\1\2}"),
    ("{split}", r"\\(begin|end)\{split\}", r"\\\1{aligned}"),
    ("{multlined}", r"\\(begin|end)\{multlined\}", r"\\\1{gathered}"),
    ("{flalign", r"\\(begin|end)\{flalign(\*?)\}", r"\\\1{align\2}"),
    ("{displaymath}", r"\\(begin|end)\{displaymath\}", r"\\\1{equation*}"),
    ("{subequations}", r"\\(begin|end)\{subequations\}", ""),
    ("{smallmatrix}", r"\\begin\{smallmatrix\}", r"\\begin{subarray}{c}"),
    ("{smallmatrix}", r"\\end\{smallmatrix\}", r"\\end{subarray}"),
    ("matrix*}", r"(\{[pbBvV]?matrix)\*\}(?:\[[lcr]\])?", r"\1}"),
    ("{array}", r"(\\begin\{array\}\s*)\{((?:[^{}]|\{[^{}]*\})*)\}", plain_columns),
    # Text, space and size
    ("box", rf"\\[mh]box{END}", r"\\text"),
    ("\\text", rf"\\text(?:normal|up|md){END}", r"\\text"),
    ("\\intertext", rf"\\intertext{END}", r"\\text"),
    ("\\hspace", r"\\hspace\*", r"\\hspace"),
    ("px}", r"(\\hspace\{[\d.]+)px\}", r"\1pt}"),
    ("\\smash[", r"\\smash\[[tb]\]", r"\\smash"),
    ("", r"\\(?:vspace\*?|require)\{[^{}]*\}", ""),
    ("", rf"\\(?:tiny|(?:script|footnote|normal)size|small|[Ll]arge|LARGE|[Hh]uge){END}", ""),
    ("break", rf"\\(?:allow|no)break{END}", ""),
    # Symbols
    ("{", rf"{SIZED}\{{ *(\\[A-Za-z]+|\\?[^\s{{}}\\]|\\[{{}}]) *\}}", r"\1 \2 "),
    ("<", f"{SIZED}<", r"\1\\langle "),
    (">", f"{SIZED}>", r"\1\\rangle "),
    ("\\not", r"\\not(?: *\\!)+", r"\\not"),
    ("\\not", r"\\not *\\(implies|iff)\b", lambda m: "⇏" if m[1] == "implies" else "⇎"),
    ("\\limits", r"(\\(?:over|under)brace\{(?:[^{}]|\{[^{}]*\})*\}\s*)\\limits", r"\1"),
    # math-core knows \R and more that LaTeX does not, so defining one is no clash.
    (
        "newcommand",
        rf"\\(?:re)?newcommand\*?{NAME}",
        r"\\providecommand{\1\2}{}\\renewcommand{\1\2}",
    ),
]
DECLARATION = re.compile(rf"\\DeclareMathOperator(\*?){NAME}\s*(?=\{{)")
OPERATOR = re.compile(r"\\(mathop|operatorname\*?)\s*(?=\{)")
TAG = re.compile(r"\\tag(\*?)\s*(?=\{)")
TEXT = re.compile(r"\\text(?:rm|it|bf|sf|tt)?\s*(?=\{)")
COLOUR = r"\\(text)?color\{(#[0-9A-Fa-f]{6}|#[0-9A-Fa-f]{3}|[a-z]+)\}(?(1)\s*\{)"
EQNARRAY = r"(?s)\\begin\{eqnarray(\*?)\}(.*?)\\end\{eqnarray\*?\}"
# An operator's name or a tag must be plain letters for math-core. Any other is packed into
# letters, found again in the MathML, and typeset by itself.
PACKING = "PACKEDqzxjvkw"  # no word that an author would type
PACKED = re.compile(rf"<(mi|mo|mtext)(?P<spacing>[^>]*)>{PACKING}(?P<tex>(?:[0-9a-f]{{2}})+)</\1>")


def pack(tex: str) -> str:
    return f"{PACKING}{tex.encode().hex()}"


def unpack(match: re.Match[str]) -> str:
    return bytes.fromhex(match["tex"]).decode(errors="replace")


def translate(tex: str) -> str:
    if not any(sign in tex for sign in "\\&"):
        return tex
    tex = rewrite_groups(DECLARATION, tex, define_operator)
    tex = rewrite_groups(OPERATOR, tex, pack_operator)
    tex = rewrite_groups(TAG, tex, pack_tag)
    for clue, pattern, rewrite in RULES:
        if clue in tex:
            tex = re.sub(pattern, rewrite, tex)
    if "color{" in tex:
        tex = re.sub(COLOUR, colour_in_hex, tex)
    if "{eqnarray" in tex:
        tex = re.sub(EQNARRAY, eqnarray_as_align, tex)
    return rewrite_groups(TEXT, tex, split_text)


def define_operator(match: re.Match[str], body: str) -> str:
    return rf"\newcommand{{{match[2] or match[3]}}}{{\operatorname{match[1]}{{{body}}}}}"


def pack_operator(match: re.Match[str], body: str) -> str:
    is_plain = match[1] != "mathop" and re.fullmatch(r"(?:[A-Za-z0-9 ]|\\[,; ])*", body)
    if is_plain or "#" in body or not body.strip():
        return f"{match[0]}{{{body}}}"
    if match[1] == "mathop":
        return rf"\operatorname*{{{pack(body)}}}"
    upright = rf"\mathrm{{{body}}}"
    return f"{match[0]}{{{pack(upright)}}}"


def pack_tag(match: re.Match[str], body: str) -> str:
    if re.fullmatch(r"[A-Za-z0-9.*]*|#\d", body):
        return f"{match[0]}{{{body}}}"
    if re.fullmatch(r"(?:\\[A-Za-z]+ *)+", body):  # \tag{\star}, for \tag{$\star$}
        body = f"${body}$"
    text = rf"\text{{{body}}}" if match[1] else rf"\text{{({body})}}"
    return rf"\tag*{{{pack(text)}}}"


def colour_in_hex(match: re.Match[str]) -> str:
    code = match[2][1:] if match[2].startswith("#") else COLOURS.get(match[2])
    if not code:
        return match[0]
    code = code if len(code) == 6 else "".join(2 * digit for digit in code)
    return ("{" if match[1] else "") + rf"\color[HTML]{{{code}}}"


def split_text(match: re.Match[str], body: str) -> str:
    r"""\text{if $x$ is} becomes \text{if }{x}\text{ is}."""
    parts = re.split(r"(?<!\\)\$|\\[()]", body)
    if len(parts) % 2 == 0:
        return f"{match[0]}{{{body}}}"
    pieces = [
        f"{{{part}}}" if index % 2 else f"{match[0]}{{{as_text(part)}}}"
        for index, part in enumerate(parts)
        if part
    ]
    return "{" + "".join(pieces) + "}"


def as_text(text: str) -> str:
    """As in MathJax, these signs are plain. The braces keep a space that follows one."""
    text = re.sub(r"\\?([_&%]|#(?![1-9]))|\\([#$])", r"\\\1\2{}", text)
    return re.sub(r"(?<!\\)\^", r"\\textasciicircum{}", text)


def eqnarray_as_align(match: re.Match[str]) -> str:
    rows = re.sub(r"&([^&\n]{0,20})&", r"&\1 ", match[2])
    return f"\\begin{{align{match[1]}}}{rows}\\end{{align{match[1]}}}"
