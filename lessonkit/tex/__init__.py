"""Turn TeX into MathML."""

import html
import re
from collections.abc import Mapping
from itertools import accumulate

from math_core import LatexError, LatexToMathML

from lessonkit.palette import CONCEPTS, THEME
from lessonkit.tex.dialect import MACROS, PACKED, PACKING, translate, unpack
from lessonkit.tex.error import TexError as TexError
from lessonkit.tex.groups import PIECE, step
from lessonkit.tex.percent import settle_percent_signs
from lessonkit.tex.rows import close_grids, lay_out, lay_out_inline
from lessonkit.tex.shorthands import Shorthands, is_unbalanced

# Hooks for math.css: the theme's colours, and marks that the font would set in the wrong place.
RESTYLED = {
    **{f"color:{THEME[name][0].upper()};": f"color:var(--{name});" for name in CONCEPTS},
    **{f"<mo>{prime}</mo>": f'<mo class="prime">{prime}</mo>' for prime in "′″‴"},
    '<mo stretchy="false">\u20d7': '<mo stretchy="false" class="vector">→',
    '<mo stretchy="true">\u0332': '<mo stretchy="true" class="rule">\u0332',
    "\u20db</mo>": "˙˙˙</mo>",  # WebKit draws nothing for a mark that has no width
    "\u20dc</mo>": "˙˙˙˙</mo>",
}
TO_RESTYLE = re.compile("|".join(map(re.escape, RESTYLED)))
# A \big bracket gets its size only in a row. Chromium finds none around the base of \big|_{x=0},
# and WebKit none in a table's cell, where every numbered equation stands.
SIZED = re.compile(r"(<msub>|<msup>|<msubsup>)?(<mo [^>]*minsize[^>]*>[^<]*</mo>)")
HTML_ENTITY = re.compile(r"&(?!(?:lt|gt|amp|quot);)[A-Za-z]+;")
DEEPEST = 100  # math-core recurses, and overflowing its stack would kill the process


class Typesetter:
    """Converts one page's formulas in order: macros and equation numbers carry forward."""

    def __init__(self, macros: Mapping[str, str]) -> None:
        macros = {name: settle_percent_signs(tex) for name, tex in macros.items()}
        fragments = {name: tex for name, tex in macros.items() if is_unbalanced(tex)}
        self.shorthands = Shorthands(fragments)
        self.converter = LatexToMathML(
            macros=MACROS | {n: translate(t) for n, t in macros.items() if n not in fragments},
            global_group=True,
            fancy_error=False,
            allow_unreliable_rendering=True,  # \widetilde and its kin
        )

    def convert(self, tex: str, display: bool, depth: int = 0) -> str:
        tex = translate(self.shorthands.expand(settle_percent_signs(tex, display)))
        if depth > 10 or (len(tex) > DEEPEST and nesting(tex) > DEEPEST):
            raise TexError("this formula is nested too deeply; simplify it", 0)
        tex = lay_out(tex) if display else lay_out_inline(tex)
        try:
            mathml = self.converter.convert_with_global_state(tex, displaystyle=display)
        except LatexError as error:
            offset, _, cause = str(error).partition(": ")
            message = f"{cause.rstrip('. ,')}; {self.advice(cause)}"
            raise TexError(message, tex.count("\n", 0, int(offset))) from None

        def typeset_packed(match: re.Match[str]) -> str:
            inner = self.convert(unpack(match), False, depth + 1)
            inner = inner.removeprefix("<math>").removesuffix("</math>")
            for side, width in re.findall(r'([lr])space="([^"]+em)"', match["spacing"]):
                space = f'<mspace width="{width}"/>'
                inner = space + inner if side == "l" else inner + space
            return f"<mrow>{inner}</mrow>"

        if "&" in mathml:  # so that it is XML as well as HTML
            mathml = HTML_ENTITY.sub(lambda entity: html.unescape(entity[0]), mathml)
        if PACKING in mathml:
            mathml = PACKED.sub(typeset_packed, mathml)
        if "minsize" in mathml:
            mathml = with_sized_in_rows(mathml)
        return TO_RESTYLE.sub(lambda found: RESTYLED[found[0]], close_grids(mathml))

    def advice(self, cause: str) -> str:
        unknown = re.match(r'Unknown command "\\([A-Za-z]+)"', cause)
        if not unknown:
            return "mend the formula"
        # math-core does not list its commands, so try the names one slip of the finger away.
        name = unknown[1]
        slips = [name[:i] + name[i + 1 : i + 2] + name[i] + name[i + 2 :] for i in range(len(name))]
        slips += [name[:i] + name[i + 1 :] for i in range(len(name))]
        for slip in slips:
            if len(slip) > 2 and self.knows(slip):
                return f"did you mean \\{slip}?"
        return "mend the name, or define it with \\newcommand or in site.toml"

    def knows(self, command: str) -> bool:
        try:
            self.converter.convert_with_local_state(f"\\{command}", displaystyle=False)
        except LatexError as error:
            return "Unknown command" not in str(error)
        return True


def with_sized_in_rows(mathml: str) -> str:
    has_cells = "<mtd" in mathml
    return SIZED.sub(
        lambda m: f"{m[1] or ''}<mrow>{m[2]}</mrow>" if m[1] or has_cells else m[0], mathml
    )


def nesting(tex: str) -> int:
    return max(accumulate(map(step, PIECE.findall(tex))), default=0)


def macro_problem(macro: tuple[str, str], others: Mapping[str, str]) -> str | None:
    name, tex = macro
    stand_ins = {other: "x" for other in others if re.fullmatch("[A-Za-z]+", other)}
    try:
        Typesetter(stand_ins | {name: tex})
    except TexError as error:
        return f"the macro '{name}' is wrong: {error}"
    except LatexError as error:
        return f"the macro '{name}' is wrong: {str(error).partition(': ')[2].rstrip('.')}; mend it"
    return None
