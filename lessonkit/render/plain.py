"""Markup as readable text, for a title or an alt attribute."""

import re
import unicodedata
from xml.etree.ElementTree import Element, fromstring

JOINERS = {
    "msub": "_",
    "munder": "_",
    "msup": "^",
    "mfrac": "/",
    "msubsup": "_^",
    "munderover": "_^",
}
SEPARATORS = {"mtable": "; ", "mtr": " "}


def formula_as_text(mathml: str) -> str:
    # NFKC turns mathematical bold and italic letters into the ordinary ones.
    text = unicodedata.normalize("NFKC", read(fromstring(f"<mrow>{mathml}</mrow>")))
    return re.sub("[\u2061-\u2064\ufe00-\ufe0f]", "", text)


def read(element: Element) -> str:
    parts = [read(child) + (child.tail or "") for child in element]
    if signs := JOINERS.get(element.tag):
        first, *rest = (f"({p})" if len(p) > 1 and not p.isalnum() else p for p in parts)
        return first + "".join(map(str.__add__, signs, rest))
    inside = (element.text or "") + SEPARATORS.get(element.tag, "").join(parts)
    return f"√({inside})" if element.tag == "msqrt" else inside
