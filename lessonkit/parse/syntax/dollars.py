"""Tell a formula between single dollars from prices and shell variables."""

import re

# Braces may hold a formula of their own, as in $\text{if $x$ is even}$.
BETWEEN_DOLLARS = re.compile(r"\$((?:\\text[a-z]*\{[^{}]*\}|\\.|[^\\$`])++)\$", re.S)
TEX_SIGN = re.compile(r"[\\^_={]")
WORD = re.compile(r"(?<![\w\\])(?:[^\W\d_]{3,}|or|to|vs|in|is)(?![\w(\[])")
LAST_WORD = re.compile(r" [^\W\d_]{2,}[,.;:]? $")


def reads_as_prose(text: str) -> bool:
    return not TEX_SIGN.search(text) and bool(WORD.search(text))


def inline_formula(text: str, start: int) -> re.Match[str] | None:
    """The formula that the dollar at `start` opens, if it opens one."""
    match = BETWEEN_DOLLARS.match(text, start)
    if not match or not match[1].strip():
        return None
    tex, before = match[1], text[max(0, start - 2) : start]
    after = text[match.end() : match.end() + 1]
    return None if is_prose(before, tex, after) else match


def is_surely_maths(text: str, start: int, end: int) -> bool:
    """Two items of a list may each hold a dollar, so more is asked than within one line."""
    tex, neighbours = text[start + 1 : end - 1], text[start - 1 : start] + text[end : end + 1]
    return (
        tex[0].isspace() == tex[-1].isspace()
        and bool(tex.partition("\n")[0].strip())
        and not re.search(r"[^\W_]|[\\{]", neighbours)
        and not reads_as_prose(tex)
    )


def is_prose(before: str, tex: str, after: str) -> bool:
    if tex.startswith("\\"):  # only in "$\alpha is small and $x$", where a dollar is missing
        return tex[-1] == " " and (after.isalnum() or after == "\\") and bool(LAST_WORD.search(tex))
    if re.match(r"\)|[,.;:]\s", tex):  # Cost ($) and price ($)
        return True
    if before.rstrip()[-1:].isdigit() and re.fullmatch(r"[^\\^_=]*\d ?", tex):  # 5 $ or 8 $
        return True
    if tex[0].isspace() and tex[-1].isspace():  # type $ and then $; $ 5 - $ 8
        is_one_name = tex.strip().isalpha() and tex.strip() not in ("and", "or", "to", "vs")
        is_price = after.isdigit() or re.fullmatch(r" [\d.,]+ ?[-–/] ", tex)
        return bool(is_price) or (reads_as_prose(tex) and not is_one_name)
    if tex[-1].isspace() and (after.isalnum() or after in ("\\", "{", "$")):  # $HOME or $PATH
        return True
    if tex[0].isdigit():  # $5-$8; $5/$n$; $5 or so in US$
        runs_on = after.isdigit() or (after.isalpha() and tex[-1] in "-–/(")
        return runs_on or (reads_as_prose(tex) and (len(WORD.findall(tex)) > 1 or tex[-1] in " ("))
    if after.isdigit() and len(tex) > 1 and not TEX_SIGN.search(tex):  # $ 5/$8
        return True
    return (tex[0].isspace() or tex[-1].isspace()) and reads_as_prose(tex)
