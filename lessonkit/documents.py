"""HTML, SVG and CSS that an author wrote: drop what is private, and rewrite each address.

All the rest stays as it was typed.
"""

import html
import re
from collections.abc import Callable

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
    rf"|(?P<tag><(?P<closing>/?)(?P<element>[a-z][^\s/>]*+){TAG_REST})"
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


def is_svg(text: str) -> bool:
    return bool(re.match(SVG_START, text))


def rewrite_markup(text: str, readdress: Readdress) -> str:
    """HTML or SVG, without its comments and without an SVG's metadata."""
    drawn = {"", "xml", "xlink", "svg"} | {
        prefix.lower()
        for prefix, space in re.findall(r"""xmlns:([\w.-]+)\s*=\s*["']([^"']*)""", text)
        if re.match(DRAWN, space)
    }
    pieces, at, svg_depth, hidden_depth = [], 0, 0, 0
    pattern = re.compile(MARKUP)
    while match := pattern.search(text, at):
        if not hidden_depth:
            pieces.append(text[at : match.start()])
        at = match.end()
        if not match["tag"]:
            pieces.append("" if match["comment"] or hidden_depth else match[0])
            continue
        prefix, _, element = match["element"].lower().rpartition(":")
        step = -1 if match["closing"] else 0 if match[0].endswith("/>") else 1
        if hidden_depth or (svg_depth and (element == "metadata" or prefix not in drawn)):
            hidden_depth = max(0, hidden_depth + step)
            continue
        in_svg = svg_depth or element == "svg"
        svg_depth = max(0, svg_depth + step * (element == "svg"))
        tag = rewrite_attributes(match[0], element, shifted(readdress, match.start()))
        pieces.append(without_editors_notes(tag, element, drawn) if in_svg else tag)
        if step == 1 and element in ("script", "style", "textarea"):  # these hold no tags
            closer = re.compile(rf"(?i)</{re.escape(match['element'])}|\Z").search(text, at)
            assert closer
            inside, inner = text[at : closer.start()], shifted(readdress, at)
            rewrite = {"script": rewrite_script, "style": rewrite_css}.get(element)
            pieces.append(rewrite(inside, inner) if rewrite else inside)
            at = closer.start()
    return "".join(pieces) + ("" if hidden_depth else text[at:])


def without_editors_notes(tag: str, element: str, drawn: set[str]) -> str:
    def kept(attribute: re.Match[str]) -> str:
        prefix, _, name = attribute[2].lower().rpartition(":")
        is_source = (element, name) == ("svg", "content")  # draw.io's file, with every page
        space = name if prefix == "xmlns" else prefix
        return attribute[0] if space in drawn and not is_source else ""

    return re.sub(ATTRIBUTE, kept, tag)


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


def shifted(readdress: Readdress, start: int) -> Readdress:
    return lambda target, element, offset: readdress(target, element, start + offset)


def escape(value: str) -> str:
    return html.escape(value, quote=False).replace('"', "&quot;")


def unescape_entities(address: str) -> str:
    """Only whole entities: the "&copy" of "?a=1&copy=2" is part of the address."""
    return re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), address)
