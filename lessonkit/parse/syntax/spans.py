"""Lift maths, {{ values }}, comments and HTML tags out of a block's text.

One scan from the left decides what is code and what is maths, before Markdown can read a
subscript as emphasis, and while each span's line is still known.
"""

import re

from lessonkit.model import EquationRef, ValueRef
from lessonkit.parse.syntax.dollars import inline_formula, reads_as_prose
from lessonkit.parse.syntax.formulas import add_formula
from lessonkit.parse.syntax.lines import LineParser
from lessonkit.parse.syntax.tags import TAG, rewrite_tag

CODE = r"(?P<ticks>`+)(?!`).*?(?<!`)(?P=ticks)(?!`)|`+"
DISPLAY = r"\$\$|\\\[|\\begin\{[A-Za-z]+\*?\}"
SPAN = re.compile(
    r"(?=[`$\\<{\]h])(?:"
    + "|".join(
        [
            r"\$`(?P<quoted_maths>[^`]+)`\$",
            CODE,
            rf"(?P<delimited_maths>{DISPLAY}|\\\()",
            r"(?P<definition>(?m:^)\\(?:(?:re)?newcommand|DeclareMathOperator)\b[^\n]*)",
            r"\\(?P<reference>(?:eq)?ref\{[^{}]*\})",
            r"(?P<dollar_maths>\$)",
            r"(?P<escape>\\.)",
            r"(?P<comment><!--.*?(?:-->|\Z))",
            r"(?P<verbatim><(?P<element>pre|code|script|style|textarea)\b.*?</(?P=element)>)",
            rf"(?P<tag>{TAG})",
            r"\]\(\s*(?P<destination><[^<>\n]*>|(?:[^\s()]|\([^\s()]*\))*)",
            r"https?://[^\s<>\]]+",
            r"(?P<value>\{\{\s*[A-Za-z][^{}]*\}\})",
        ]
    )
    + ")",
    re.S,
)
OPENER = re.compile(rf"{CODE}|(?P<opener>{DISPLAY}|<!--)|\\.")
VALUE = re.compile(r"(?P<figure>[\w-]+)(?P<path>(?:\.[\w-]+|\[[^\[\]]+\])+)\s*(?::(?P<format>.*))?")
PUNCTUATION = re.compile(r"[.,;:?]?")


def closer_of(opener: str) -> str:
    pairs = {"$$": "$$", "\\[": "\\]", "\\(": "\\)", "<!--": "-->"}
    return pairs.get(opener) or opener.replace("begin", "end", 1)


def awaited_closer(line: str) -> str | None:
    """What would close the displayed formula or comment that this line leaves open."""
    position = 0
    while match := OPENER.search(line, position):
        position = match.end()
        if match["opener"]:
            closer = closer_of(match["opener"])
            if (end := line.find(closer, position)) < 0:
                return closer
            position = end + len(closer)
    return None


def shield(text: str, line: int, parser: LineParser, in_html: bool = False) -> str:
    """`text`, which starts on `line`, with a token in the place of each span."""
    return Scan(text, line, parser, in_html).run()


class Scan:
    """Each `take_` method is named after a group of SPAN, and returns that span's stand-in."""

    def __init__(self, text: str, line: int, parser: LineParser, in_html: bool) -> None:
        self.text, self.line, self.in_html = text, line, in_html
        self.page, self.stash = parser.page, parser.md.htmlStash
        self.end = 0  # of the span in hand; a method that reads further moves it

    def run(self) -> str:
        pieces, counted = [], 0
        while match := SPAN.search(self.text, self.end):
            pieces.append(self.text[self.end : match.start()])
            self.line += self.text.count("\n", counted, match.start())
            counted, self.end = match.span()
            take = getattr(self, f"take_{match.lastgroup}", None)
            pieces.append(take(match) if take else match[0])
        return "".join(pieces) + self.text[self.end :]

    def formula(self, tex: str, end: int, display: bool = False) -> str:
        following = PUNCTUATION.match(self.text, end)
        assert following
        self.end = following.end()
        return add_formula(self.page, tex, self.line, display, following[0])

    def take_quoted_maths(self, match: re.Match[str]) -> str:
        return self.formula(match["quoted_maths"], match.end())

    def take_definition(self, match: re.Match[str]) -> str:
        return self.formula(match[0], match.end())

    def take_dollar_maths(self, match: re.Match[str]) -> str:
        found = inline_formula(self.text, match.start())
        return self.formula(found[1], found.end()) if found else "$"

    def take_delimited_maths(self, match: re.Match[str]) -> str:
        opener, closer = match[0], closer_of(match[0])
        found = re.compile(rf"((?:\\.|[^\\])*?){re.escape(closer)}", re.S).match(
            self.text, self.end
        )
        if opener in ("\\[", "\\("):  # these are also Markdown's way to escape a bracket
            inside = found[1] if found else self.text[self.end :]
            if reads_as_prose(inside) or (opener == "\\[" and re.fullmatch(r"[\d, –-]*", inside)):
                return opener
            if not found and not inside.startswith("\n"):
                return opener
        if not found:
            self.page.fault(self.line, f"this {opener} is never closed; add {closer} after it")
            return ""
        if opener.startswith("\\begin"):
            return self.formula(opener + found[0], found.end(), display=True)
        return self.formula(
            found[1], found.end(), opener != "\\(" and self.stands_apart(match, found)
        )

    def stands_apart(self, opening: re.Match[str], found: re.Match[str]) -> bool:
        """Many notes write $$k$$ in mid-sentence, and mean it to stay in the sentence."""
        before = self.text[self.text.rfind("\n", 0, opening.start()) + 1 : opening.start()]
        in_sentence = before.strip() or re.compile(r"[^\n\w]*\w").match(self.text, found.end())
        is_large = re.search(r"\n|\\\\|\\(?:begin|label|tag)\b", found[1])
        return opening[0] == "\\[" or bool(is_large) or not in_sentence

    def take_reference(self, match: re.Match[str]) -> str:
        command, _, label = match["reference"][:-1].partition("{")
        return self.page.add(
            EquationRef(label.strip(), command == "eqref", self.page.at(self.line))
        )

    def take_escape(self, match: re.Match[str]) -> str:
        return "$" if self.in_html and match[0] == "\\$" else match[0]

    def take_comment(self, match: re.Match[str]) -> str:
        if not match[0].endswith("-->"):
            self.page.fault(self.line, "this comment is never closed; add --> after it")
        return ""

    def take_verbatim(self, match: re.Match[str]) -> str:
        opening = re.match(TAG, match[0])
        if not opening:
            return match[0]
        return self.raw(rewrite_tag(opening[0], self.line, self.page) + match[0][opening.end() :])

    def take_tag(self, match: re.Match[str]) -> str:
        return self.raw(rewrite_tag(match[0], self.line, self.page))

    def raw(self, markup: str) -> str:
        return markup if self.in_html else self.stash.store(markup)

    def take_destination(self, match: re.Match[str]) -> str:
        self.page.link_lines[match["destination"].strip("<>")].append(self.line)
        return match[0]

    def take_value(self, match: re.Match[str]) -> str:
        if not (value := VALUE.fullmatch(match[0][2:-2].strip())):
            message = (
                f"{match[0]} is not a value; write {{{{ figure.name }}}}, or \\{{{{ for braces"
            )
            self.page.fault(self.line, message)
            return ""
        path = tuple(a or b for a, b in re.findall(r"\.([\w-]+)|\[([^\[\]]+)\]", value["path"]))
        spec = (value["format"] or "").strip()
        return self.page.add(ValueRef(value["figure"], path, spec, self.page.at(self.line)))
