r"""Spell the TeX in a widget's description, such as `$\sigma_1$`, as plain text: σ₁."""

import re
from xml.etree.ElementTree import Element, fromstring

from lessonkit.tex import TexError, Typesetter

FORMULA = re.compile(r"\$(.+?)\$|\\\((.+?)\\\)")
LOWERED = dict(zip("0123456789+−aehijklmnoprstuvx", "₀₁₂₃₄₅₆₇₈₉₊₋ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ", strict=True))
RAISED = dict(zip("0123456789+−inT′∘", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁱⁿᵀ′°", strict=True))


class NotPlain(Exception):
    """One line of text cannot show it."""


def plain_math(text: str) -> str:
    """A formula that is wrong, or needs more than letters and scripts, stays as typed."""

    def spell(found: re.Match[str]) -> str:
        if not found[0].isprintable():  # as when Python has read the \b of \beta
            return found[0]
        try:
            return text_of(fromstring(Typesetter({}).convert(found[1] or found[2], display=False)))
        except (TexError, NotPlain):
            return found[0]

    return FORMULA.sub(spell, text)


def text_of(element: Element) -> str:
    parts = [text_of(child) for child in element]
    match element.tag, parts:
        case "math" | "mrow" | "mi" | "mn" | "mo" | "mtext", _:
            return (element.text or "").replace("\N{FUNCTION APPLICATION}", " ") + "".join(parts)
        case "mspace", _:
            return " " if element.get("width") else ""
        case "msub", [base, below]:
            return base + script(below, LOWERED, "_")
        case "msup", [base, above]:
            return base + script(above, RAISED, "^")
        case "msubsup", [base, below, above]:
            return base + script(below, LOWERED, "_") + script(above, RAISED, "^")
    raise NotPlain


def script(text: str, small: dict[str, str], sign: str) -> str:
    """Unicode has only some letters in small forms."""
    if all(letter in small for letter in text):
        return "".join(small[letter] for letter in text)
    return sign + (text if text.isalnum() else f"({text})")
