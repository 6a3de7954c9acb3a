"""What one cell of a table holds: a gap, a number in some spelling, or text."""

import re
from typing import NamedTuple

# In a column of labels "None" and "-" may be meant; among numbers they cannot be.
NO_LABEL = frozenset({"", "na", "nan", "n/a", "#n/a", "<na>", "null"})
NO_NUMBER = NO_LABEL | {"none", "n.a.", "-nan", "\\n", "?", ".", "..", "-", "--", "–", "—", "−"}

MINUS = "−–‐‑"
SPACERS = " \u00a0\u2009\u202f'’"  # between thousands, whatever the decimal mark
_MONEY = r"(?:US|[ACR])?\$|[¢£¥\u20a0-\u20bf]|USD|EUR|GBP|CHF|JPY|kr|zł|Kč"


def _spelling(point: str, comma: str) -> re.Pattern[str]:
    sign = f"[-+{MINUS}]"
    thousands = rf"(?!0)\d{{1,3}}(?:[{comma}{SPACERS}]\d{{3}})+|\d\d?(?:{comma}\d\d)+{comma}\d{{3}}"
    return re.compile(
        rf"(?P<sign>{sign})?(?:(?P<before>{_MONEY})\s*)?(?(sign)|(?:{sign}|(?P<debt>\())?)"
        rf"(?:(?:{thousands}|\d+)(?:{point}\d*)?|{point}\d+)(?:[eE]{sign}?\d+)?"
        rf"(?(debt)\))(?:\s*(?P<after>{_MONEY}|%))?".replace(r"\d", "[0-9]")
    )


SPELLINGS = {".": _spelling(r"\.", ","), ",": _spelling(",", r"\.")}


class Spelling(NamedTuple):
    marks: str  # the decimal marks under which the cell is a number: none, one or both
    unit: str = ""  # a currency or %


def is_gap(cell: str) -> bool:
    return cell.strip().lower() in NO_NUMBER


def spelling(cell: str) -> Spelling:
    cell = cell.strip()
    if cell[:1] == "(" and cell[-1] == ")":  # an accountant's minus, outside the currency
        cell = "-" + cell[1:-1]
    marks = unit = ""
    for mark, pattern in SPELLINGS.items():
        if match := pattern.fullmatch(cell):
            marks += mark
            unit = match["before"] or match["after"] or ""
    return Spelling(marks, unit)


def is_number(cell: str) -> bool:
    return bool(spelling(cell).marks)


def is_text(cell: str) -> bool:
    return not is_gap(cell) and not is_number(cell)


def shown(cell: str) -> str:
    """A cell in a message."""
    cell = " ".join(cell.split())
    return f"'{cell[:40]}…'" if len(cell) > 40 else f"'{cell}'"
