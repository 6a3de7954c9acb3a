"""HTML, SVG and CSS that an author wrote: drop what is private, and rewrite each address.

All the rest stays as it was typed.
"""

import html
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

# Takes an address, the element that holds it and its offset in the text; gives the new address.
Readdress = Callable[[str, str, int], str]
LEAD_AWAY = ("a", "area")  # any other element loads its address into the page
IN_CODE = ("style", "script text")  # the "element" of an address in a stylesheet or a script
LOADED = "part of an attribute"  # and that of one in a srcset or a style attribute

# Patterns are compiled when first used: most builds need few of them.
VALUE = r"""(?:"([^"]*)"|'([^']*)'|([^\s"'<>`]+))"""
ATTRIBUTE = rf"""(\s+|(?<=["']))([^\s"'<>=/]+)\s*=\s*{VALUE}"""
TAG_REST = r"""(?:=\s*"[^"]*"|=\s*'[^']*'|[^>])*+>"""
MARKUP = (
    r"(?is)(?P<comment><!--(?:-?>|.*?(?:--!?>|\Z))|<\?(?!xml[\s-]).*?>)|<!\[CDATA\[.*?\]\]>"
    rf"|<(?P<closing>/?)(?P<name>[a-z][^\s/>]*+){TAG_REST}"
)
STRING = r"""(?:"(?:\\.|[^"\\\n])*+"|'(?:\\.|[^'\\\n])*+')"""
CSS = (
    r"(?is)(?P<comment>/\*.*?(?:\*/|\Z))"
    rf"""|\burl\(\s*(?P<url>{STRING}|(?:\\.|[^"'()\\])*?)\s*\)"""
    rf"|@import\s*(?P<imported>{STRING})"
    rf"|(?P<choice>{STRING})(?=\s*(?:[0-9.]+(?:x|dppx)\b|type\())|{STRING}"  # in image-set()
)
CHOICE = r"([^\s,]\S*?)(?:,+(?=\s|$)|(\s+[0-9.]+[wx])\s*(?:,|$)|\s*$|\s+,)"  # in a srcset
EMBEDDED_PICTURE = r"""data:image/[\w.+-]+;base64,(?:[\w+/]{4})*+[\w+/=]{0,4}(?=\\?["'`)])"""
SVG_START = (
    r"(?s)\ufeff?(?>\s+|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^>\[]*(?:\[.*?\])?\s*>)*+<(\w+:)?svg\b"
)
# Browsers draw nothing of any other namespace. Editors keep their own notes and paths there.
DRAWN = r"http://www\.w3\.org/(2000/svg|1999/x(link|html)|1998/Math/MathML|XML/)|&ns_(svg|xlink);"
ADDRESS_ATTRIBUTE = r"(xlink:|ns[0-9]+:)?href|src|poster|background"
FILE_NAME = r"""["'`]([\w./-]{1,200}\.[A-Za-z]\w{0,4})["'`]"""
HOLD_NO_TAGS = ("script", "style", "textarea")


class Piece(NamedTuple):
    sort: str  # a tag is "opening", "closing" or "empty"; else "comment", "text" or HOLD_NO_TAGS
    name: str  # a tag's
    text: str
    start: int


def is_svg(text: str) -> bool:
    return bool(re.match(SVG_START, text))


def rewrite_markup(text: str, readdress: Readdress) -> str:
    """HTML or SVG, without its comments."""
    pieces = []
    for piece in pieces_of(text):
        inner = shifted(readdress, piece.start)
        if piece.sort in ("opening", "empty"):
            pieces.append(rewrite_attributes(piece.text, piece.name.rpartition(":")[2], inner))
        elif rewrite := {"script": rewrite_script, "style": rewrite_css}.get(piece.sort):
            pieces.append(rewrite(piece.text, inner))
        elif piece.sort != "comment":
            pieces.append(piece.text)
    return "".join(pieces)


def without_svg_metadata(text: str) -> str:
    """An SVG, or HTML that holds some, without what editors keep there for themselves."""
    if not re.search(r"<(\w+:)?svg\b", text):
        return text
    declared = re.findall(r"""xmlns:([\w.-]+)\s*=\s*["']([^"']*)""", text)
    editors = {prefix.lower() for prefix, space in declared if not re.match(DRAWN, space)}

    def kept(attribute: re.Match[str]) -> str:
        name = attribute[2].lower()
        is_source = (element, name) == ("svg", "content")  # draw.io's file, with every page
        prefix = name[6:] if name.startswith("xmlns:") else name.rpartition(":")[0]
        return line_ends(attribute[0]) if is_source or prefix in editors else attribute[0]

    pieces: list[str] = []
    depth = 0  # of <svg> elements
    hidden: list[int] = []  # where in `pieces` each open element of an editor's began
    for piece in pieces_of(text):
        prefix, _, element = piece.name.rpartition(":")
        if depth and (element == "metadata" or prefix in editors or piece.sort == "comment"):
            if piece.sort == "opening":
                hidden.append(len(pieces))
            elif piece.sort == "closing" and hidden:
                start = hidden.pop()
                pieces[start:] = [line_ends("".join(pieces[start:]))]
            pieces.append(line_ends(piece.text))
            continue
        is_svg_tag = element and (depth or element == "svg")
        pieces.append(re.sub(ATTRIBUTE, kept, piece.text) if is_svg_tag else piece.text)
        if element == "svg":
            depth = max(0, depth + {"opening": 1, "closing": -1}.get(piece.sort, 0))
    return "".join(pieces)


def pieces_of(text: str) -> Iterator[Piece]:
    """Together they are the whole text."""
    at, pattern = 0, re.compile(MARKUP)
    while found := pattern.search(text, at):
        yield Piece("text", "", text[at : found.start()], at)
        name, at = (found["name"] or "").lower(), found.end()
        sort = "closing" if found["closing"] else "empty" if found[0].endswith("/>") else "opening"
        sort = sort if name else "comment" if found["comment"] else "text"
        yield Piece(sort, name, found[0], found.start())
        if sort == "opening" and (element := name.rpartition(":")[2]) in HOLD_NO_TAGS:
            closer = re.compile(rf"(?i)</{re.escape(name)}").search(text, at)
            end = closer.start() if closer else len(text)
            yield Piece(element, "", text[at:end], at)
            at = end
    yield Piece("text", "", text[at:], at)


def rewrite_attributes(tag: str, element: str, readdress: Readdress) -> str:
    def rewrite(attribute: re.Match[str]) -> str:
        name = attribute[2].lower()
        value = unescape_entities(attribute[3] or attribute[4] or attribute[5] or "")

        def loaded(target: str, *_: object) -> str:  # even in an <a>, it does not lead away
            return readdress(target, LOADED, attribute.start(2))

        if re.fullmatch(ADDRESS_ATTRIBUTE, name) or (element, name) == ("object", "data"):
            new = readdress(value, element, attribute.start(2))
        elif name in ("srcset", "imagesrcset"):
            new = ", ".join(loaded(url) + size for url, size in re.findall(CHOICE, value))
        elif name == "style":
            new = rewrite_css(value, loaded)
        elif name == "srcdoc":
            new = rewrite_markup(value, loaded)
        else:
            new = rewrite_script(f'{value}"', loaded)[:-1]
        return attribute[0] if new == value else f'{attribute[1]}{attribute[2]}="{escape(new)}"'

    return re.sub(ATTRIBUTE, rewrite, tag)


def rewrite_css(text: str, readdress: Readdress) -> str:
    """A comment that starts with /*! is a licence, and stays."""

    def rewrite(match: re.Match[str]) -> str:
        if match["comment"] and not match[0].startswith("/*!"):
            neighbours = (
                text[match.start() - 1 : match.start()] + text[match.end() : match.end() + 1]
            )
            return " " if len(neighbours) == 2 and neighbours.isalnum() else ""
        if match["comment"] or not (group := match.lastgroup):
            return match[0]
        typed = match[group]
        target = re.sub(r"\\([^\w\n])|\\\n", r"\1", typed[1:-1] if typed[:1] in "\"'" else typed)
        if not target or target[0] == "#":
            return match[0]
        if (new := readdress(target, "style", match.start())) == target:
            return match[0]
        return match[0].replace(typed, f'"{new}"') if group != "url" else f'url("{new}")'

    return re.sub(CSS, rewrite, text)


def rewrite_script(text: str, readdress: Readdress) -> str:
    """Only its embedded pictures can be known for addresses."""
    return re.sub(
        EMBEDDED_PICTURE, lambda found: readdress(found[0], "script text", found.start()), text
    )


def quoted_file_names(text: str) -> list[tuple[str, int]]:
    """What a script may go on to load, with the offset of each."""
    return [(found[1], found.start()) for found in re.finditer(FILE_NAME, text)]


def line_ends(text: str) -> str:
    """They stand in for what is dropped, so that a later fault names the right line."""
    return "\n" * text.count("\n")


def shifted(readdress: Readdress, start: int) -> Readdress:
    return lambda target, element, offset: readdress(target, element, start + offset)


def escape(value: str) -> str:
    return html.escape(value, quote=False).replace('"', "&quot;")


def unescape_entities(address: str) -> str:
    """Only whole entities: the "&copy" of "?a=1&copy=2" is part of the address."""
    return re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), address)
