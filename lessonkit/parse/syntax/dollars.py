"""Tell a formula between single dollars from prices and shell variables."""

import re

# Braces may hold a formula of their own, as in $\text{if $x$ is even}$.
BETWEEN_DOLLARS = re.compile(r"\$((?:\\text[a-z]*\{[^{}]*\}|\\.|[^\\$`])++)\$", re.S)
TEX_SIGN = re.compile(r"[\\^_={]")
WORD = re.compile(r"(?<![\w\\])(?:[^\W\d_]{3,}|or|to|vs|in|is)(?![\w(\[])")


def reads_as_prose(text: str) -> bool:
    return not TEX_SIGN.search(text) and bool(WORD.search(text))


def inline_formula(text: str, start: int) -> re.Match[str] | None:
    """The formula that the dollar at `start` opens, if it opens one."""
    match = BETWEEN_DOLLARS.match(text, start)
    if not match or not match[1].strip():
        return None
    tex, before, after = (
        match[1],
        text[max(0, start - 2) : start],
        text[match.end() : match.end() + 1],
    )
    spaced = tex[0].isspace() or tex[-1].isspace()
    is_prose = (
        tex[0] == ")"  # Cost ($) and price ($)
        or (after.isdigit() and (tex[0].isdigit() or not TEX_SIGN.search(tex)))  # $5-$8
        or (tex[-1].isspace() and (after.isalnum() or after in ("\\", "{", "$")))  # $HOME or $PATH
        or (re.search(r"\d ?$", before) and re.fullmatch(r"[^\\^_=]*\d ?", tex))  # 5 $ or 8 $
        or (re.match(r" ?\d", tex) and re.search(r"[^\W\d] [^\W\d]", tex) and reads_as_prose(tex))
        or (spaced and reads_as_prose(tex))  # type $ and then $
        or re.fullmatch(r" [\d.,]+ ?[-–/] ", tex)  # $ 5 - $ 8
    )
    return None if is_prose else match
