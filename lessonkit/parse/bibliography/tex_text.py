"""Turn the TeX of a BibTeX field into HTML."""

import codecs
import html
import re
import unicodedata
from collections.abc import Iterator
from urllib.parse import quote

import latexcodec  # noqa: F401  # registers the codec "ulatex"

from lessonkit.tex import TexError, Typesetter

PIECE = re.compile(
    r"\$(?P<maths>(?:\\.|[^$\\])+)\$|\\\((?P<bracketed>.+?)\\\)"
    r"|\\(?:url\s*\{(?P<url>[^{}]*)\}|href\s*\{[^{}]*\})"
    r"|\\(?P<command>[A-Za-z]+\s*|.)|(?P<address>https?://[^\s{}]*[^\s{}.,])|-{2,3}|``|''|."
)
LIGATURES = {"--": "–", "---": "—", "``": "“", "''": "”", "`": "‘", "'": "’", "~": "\xa0", "}": ""}
MARKS = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327\u0328\u0331"
ACCENTS = dict(zip("`'^~=u.\"rHvdckb", MARKS, strict=True))
# Commands that act on their argument, with the element that each becomes.
STYLES = {
    **dict.fromkeys(["emph", "textit", "textsl", "mkbibemph", "mkbibitalic"], "i"),
    **dict.fromkeys(["textbf", "mkbibbold"], "b"),
    **dict.fromkeys(["enquote", "mkbibquote"], "q"),
    **dict.fromkeys(["textsc", "textrm", "textsf", "textup", "text", "mbox", "hbox"], ""),
    **dict.fromkeys(["textnormal", "NoCaseChange", "ensuremath"], ""),
    **{"texttt": "code", "textsuperscript": "sup", "textsubscript": "sub"},
}
SWITCHES = {"em": "i", "it": "i", "itshape": "i", "bf": "b", "tt": "code", "sc": "", "rm": ""}
UNSEEN = ("noopsort", "vphantom", "hspace")
# What reference managers write, and latexcodec does not read.
SYMBOLS = {
    **{sign: sign for sign in "&%$#_{} "},
    **dict.fromkeys(["-", "/", "@", "relax", "protect", "null"], ""),
    **dict.fromkeys([",", ";", "\\", "space", "par"], " "),
    **{"textless": "<", "textgreater": ">", "textbar": "|", "textbackslash": "\\", "slash": "/"},
    **{"textbraceleft": "{", "textbraceright": "}", "textunderscore": "_", "textdollar": "$"},
    **{"textquoteleft": "‘", "textquoteright": "’", "textquotesingle": "'", "textquotedbl": '"'},
    **{"textquotedblleft": "“", "textquotedblright": "”", "textasciitilde": "~"},
    **{"textasciicircum": "^", "textexclamdown": "¡", "textquestiondown": "¿", "textmu": "µ"},
    **{"textpm": "±", "texttimes": "×", "textdegree": "°", "textellipsis": "…", "dots": "…"},
    **{"texteuro": "€", "textasciimacron": "¯", "textasciiacute": "´", "textrightarrow": "→"},
    **{name: name for name in ("TeX", "LaTeX", "BibTeX")},
}


class TexText:
    """What it cannot read is shown as typed, and gathers in `unread`."""

    def __init__(self, typesetter: Typesetter) -> None:
        self.typesetter = typesetter
        self.unread: list[str] = []

    def as_html(self, tex: str) -> str:
        pieces = PIECE.finditer(tex)
        markup = "".join(self.convert(piece, pieces) for piece in pieces)
        return unicodedata.normalize("NFC", markup).strip()

    def group(self, pieces: Iterator[re.Match[str]]) -> str:
        """All up to the closing brace."""
        markup, tags = "", []
        for piece in pieces:
            if piece[0] == "}":
                break
            if (name := (piece["command"] or "").strip()) in SWITCHES:
                tags.append((len(markup), SWITCHES[name]))
            else:
                markup += self.convert(piece, pieces)
        for start, tag in reversed(tags):
            markup = markup[:start] + element(tag, markup[start:])
        return markup

    def convert(self, piece: re.Match[str], rest: Iterator[re.Match[str]]) -> str:
        if tex := piece["maths"] or piece["bracketed"]:
            return self.formula(tex, piece[0])
        if address := piece["url"] or piece["address"]:
            return link_to(address)
        if name := piece["command"]:
            return self.command(name.strip() or " ", rest)
        if piece[0] == "{":
            return self.group(rest)
        if len(piece[0]) > 3:  # the address of an \href, whose text follows
            return ""
        return html.escape(LIGATURES.get(piece[0], piece[0]))

    def command(self, name: str, rest: Iterator[re.Match[str]]) -> str:
        if name in SYMBOLS or name in SWITCHES:
            return html.escape(SYMBOLS.get(name, ""))
        if name in ACCENTS or name in STYLES or name in UNSEEN:
            piece = next((piece for piece in rest if piece[0] != " "), None)
            argument = self.convert(piece, rest) if piece else ""
            if name in ACCENTS:
                return accented(argument, name)
            return element(STYLES[name], argument) if name in STYLES else ""
        letter = codecs.decode(f"\\{name}", "ulatex")  # type: ignore[call-overload]
        return self.formula(f"\\{name}", f"\\{name} ") if "\\" in letter else html.escape(letter)

    def formula(self, tex: str, typed: str) -> str:
        try:
            return self.typesetter.convert(tex, display=False)
        except TexError:
            self.unread.append(typed.strip())
            return html.escape(typed)


def accented(letters: str, accent: str) -> str:
    if not letters[:1].isalpha():  # as in \~{}
        return html.escape(accent) + letters
    return letters[0].replace("ı", "i").replace("ȷ", "j") + ACCENTS[accent] + letters[1:]


def element(tag: str, markup: str) -> str:
    return f"<{tag}>{markup}</{tag}>" if tag and markup else markup


def unescaped(address: str) -> str:
    """Exporters escape the signs in an address, or do not."""
    return re.sub(r"\\textunderscore ?", "_", address).translate(dict.fromkeys(b"\\{}")).strip()


def link_to(address: str) -> str:
    """Nothing for what is not on the web, such as a file on the author's computer."""
    address = re.sub(r"^(?=www\.)", "https://", unescaped(address))
    if not re.match(r"(?i)(?:https?|ftp)://", address):
        return ""
    target = quote(address, safe="%/:?#[]@!$&'()*+,;=")
    return f'<a href="{html.escape(target)}">{html.escape(address)}</a>'
