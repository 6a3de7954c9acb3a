"""Inside a paragraph, as on GitHub: emphasis, ~~strike~~, bare addresses and more escapes."""

import re
import string
from xml.etree.ElementTree import Element

from markdown.inlinepatterns import (
    InlineProcessor,
    SimpleTagInlineProcessor,
    SubstituteTagInlineProcessor,
)
from markdown.treeprocessors import Treeprocessor
from markdown.util import AtomicString

from lessonkit.parse.syntax.lines import LineParser

# Sentence punctuation after an address is not part of it, nor is an unmatched bracket.
BARE_ADDRESS = re.compile(
    r"(?<![\w/.@])(?:https?://|www\.)(?:[^\s<>()\x02]|\([^\s<>()\x02]*\))+(?<![?!.,:;*_~'\"\]])"
)
MARKUP = re.compile(r"[*_~`\[<&\\]|  \n|://|www\.")
SINGLE_TILDES = r"(?<![~\w])(~)(?=\S)([^~]+)(?<=\S)~(?![~\w])"
# Beside a * or _, a placeholder (\x02…\x03) may stand for anything. So it counts as a letter
# inside the emphasis, and as punctuation outside it.
LETTER = r"(?:[^\W_]|[\x02\x03])"
# Chinese, Japanese and Korean put no space between punctuation and the next word.
SPACED_LETTER = r"(?=[\0-\u2e7f])[^\W_]"
# Where a run of marks can open emphasis, and where it can close it, as in CommonMark.
FLANKS = {
    "*": (
        rf"\*++(?={LETTER})|(?<!{SPACED_LETTER})\*++(?=\S)",
        rf"(?<={LETTER})\*++|(?<=\S)\*++(?!{SPACED_LETTER})",
    ),
    "_": (r"(?<![^\W_])_++(?=\S)", r"(?<=\S)_++(?![^\W_])"),
}


class BareAddress(InlineProcessor):
    ANCESTOR_EXCLUDES = ("a",)

    def handleMatch(self, m: re.Match[str], data: str) -> tuple[Element, int, int]:  # type: ignore[override]
        link = Element("a", href=m[0] if m[0].startswith("http") else f"http://{m[0]}")
        link.text = AtomicString(m[0])
        return link, m.start(), m.end()


class PlainText(Treeprocessor):
    """Spare text with no markup in it the pass of every inline pattern."""

    def run(self, root: Element) -> None:
        for element in root.iter():
            if element.text and not MARKUP.search(element.text):
                element.text = AtomicString(element.text)


def extend(parser: LineParser) -> None:
    md = parser.md
    for name in ("html", "autolink", "automail"):  # spans.py has taken these; the rest is text
        md.inlinePatterns.deregister(name)
    md.ESCAPED_CHARS = list(string.punctuation)
    md.inlinePatterns.register(SubstituteTagInlineProcessor(r"\\\n", "br"), "hard_break", 175)
    md.inlinePatterns.register(BareAddress(BARE_ADDRESS.pattern, md), "bare_address", 85)
    md.inlinePatterns.register(SimpleTagInlineProcessor(SINGLE_TILDES, "del"), "strike", 55)
    md.treeprocessors.register(PlainText(md), "plain_text", 25)
    assert md.delimiters
    md.delimiters.add("~", "del", double=True)
    for mark, (opens, closes) in FLANKS.items():  # its own rules find emphasis in 2*(a+b)*3
        md.delimiters.delimiters[mark].boundary = re.compile(
            f"(?<![{mark}])(?:(?P<ambiguous>(?={opens})(?:{closes}))"
            f"|(?P<end>{closes})|(?P<start>{opens}))"
        )
