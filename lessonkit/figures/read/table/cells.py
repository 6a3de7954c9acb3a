"""What one cell of a table holds: a gap, a number in some spelling, or text."""

import re
import unicodedata

# In a column of labels "None" and "-" may be meant; among numbers they cannot be.
NO_LABEL = frozenset({"", "na", "nan", "n/a", "#n/a", "<na>", "null"})
NO_NUMBER = NO_LABEL | {"none", "n.a.", "-nan", "\\n", "?", ".", "..", "-", "--", "–", "—", "−"}

MINUS = "−–‐‑"
SPACERS = " \u00a0\u2009\u202f'’"  # between thousands, whatever the decimal mark
MONEY = r"(?:US|[ACR])?\$|[¢£¥\u20a0-\u20bf]|USD|EUR|GBP|CHF|JPY|kr|zł|Kč"
NOT_PRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ufffe\uffff]")  # most are not allowed in an SVG
# Meant as a number, though it is not one: <0.1, 3.5 kg, Rs 9.99, 4.O, inf, #DIV/0!.
BROKEN_NUMBER = re.compile(
    r"[<>≤≥~≈]\s*[-+]?[\d.,]++ ?\D*|(\D{1,3} )?[-+]?\d++[.,][\dO]++([^.,/:-].*)?"
    r"|[-+]?inf(inity)?|#.*!",
    re.IGNORECASE,
)


def _spelling(point: str, comma: str) -> re.Pattern[str]:
    sign = f"[-+{MINUS}]"
    thousands = rf"(?!0)\d{{1,3}}(?:[{comma}{SPACERS}]\d{{3}})+|\d\d?(?:{comma}\d\d)+{comma}\d{{3}}"
    return re.compile(
        rf"(?P<sign>{sign})?(?:(?P<before>{MONEY})\s*)?(?(sign)|(?:{sign}|(?P<debt>\())?)"
        rf"(?:(?:{thousands}|\d+)(?:{point}\d*)?|{point}\d+)(?:[eE]{sign}?\d+)?"
        rf"(?(debt)\))(?:\s*(?P<after>{MONEY}|%))?".replace(r"\d", "[0-9]")
    )


SPELLINGS = {".": _spelling(r"\.", ","), ",": _spelling(",", r"\.")}


def spelling(cell: str) -> tuple[str, str]:
    """The decimal marks under which a cell is a number (none, one or both); its currency or %."""
    cell = cell.strip()
    if cell[:1] == "(" and cell[-1] == ")":  # an accountant's minus, outside the currency
        cell = "-" + cell[1:-1]
    marks = unit = ""
    for mark, pattern in SPELLINGS.items():
        if match := pattern.fullmatch(cell):
            marks, unit = marks + mark, match["before"] or match["after"] or ""
    return marks, unit


def is_gap(cell: str) -> bool:
    return cell.strip().lower() in NO_NUMBER


def is_number(cell: str) -> bool:
    return (cell.isascii() and cell.replace(".", "", 1).isdigit()) or bool(spelling(cell)[0])


def is_word(cell: str) -> bool:
    return not (is_gap(cell) or is_number(cell) or BROKEN_NUMBER.fullmatch(cell.strip()))


def is_comment(cells: list[str]) -> bool:
    """With no space after it, a # may start a row of data, as in #N/A or #1."""
    if not (first := cells[0]).startswith("#"):
        return False
    return first[1:2] in " \t#" or (is_word(first) and not any(map(is_number, cells[1:])))


def is_title(cells: list[str], width: int) -> bool:
    """Mostly text, which does not fill a row."""
    if len(cells) == width:
        return width > 1 and is_word(cells[0]) and not "".join(cells[1:]).strip()
    return 2 * sum(map(is_number, cells)) <= len(cells)


def tidy(name: str) -> str:
    printable = NOT_PRINTABLE.sub(lambda found: " " if found[0].isspace() else "", name)
    return unicodedata.normalize("NFC", printable.strip())


def shown(cell: str) -> str:
    """A cell in a message."""
    cell = tidy(" ".join(cell.split()))
    return f"'{cell[:40]}…'" if len(cell) > 40 else f"'{cell}'"
