"""Lift maths, {{ values }}, comments and HTML tags out of a block's text.

One scan from the left decides what is code and what is maths, before Markdown can read a
subscript as emphasis, and while each span's line is still known.
"""

import html
import re
from functools import cached_property

from lessonkit.model import EquationRef
from lessonkit.parse.syntax.comments import COMMENT, without_comments
from lessonkit.parse.syntax.dollars import TEX_SIGN, inline_formula, reads_as_prose
from lessonkit.parse.syntax.formulas import add_formula
from lessonkit.parse.syntax.inline import BARE_ADDRESS
from lessonkit.parse.syntax.lines import LineParser
from lessonkit.parse.syntax.tags import TAG, rewrite_tag
from lessonkit.parse.syntax.values import BRACES, read_value

CODE = r"(?P<ticks>`+)(?!`).*?(?<!`)(?P=ticks)(?!`)|`+"
DISPLAY = r"\$\$|\\\[|\\begin\{[A-Za-z]+\*?\}"
SPAN = re.compile(
    r"(?=[`$\\<{\]h])(?:"
    + "|".join(
        [
            r"\$`(?P<quoted_maths>[^`]+)`\$",
            r"\${3,}",
            CODE,
            rf"(?P<delimited_maths>{DISPLAY}|\\\(|\\\\[(\[])",
            r"(?P<definition>(?m:^)\\(?:(?:re)?newcommand|DeclareMathOperator)\b[^\n]*)",
            r"\\(?P<reference>(?:eq)?ref\{[^{}]*\})",
            r"(?P<dollar_maths>\$)",
            r"(?P<escape>\\.)",
            COMMENT,
            r"(?P<verbatim><(?P<element>pre|code|script|style|textarea)\b"
            r"(?:(?!<(?P=element)\b).)*?</(?P=element)>)",
            rf"(?P<tag>{TAG})",
            r"\]\((?=[^)\]]*+(?:\](?!\()[^)\]]*+)*+\))"
            r"\s*(?P<destination><[^<>\n]*>|(?:[^\s()]|\([^\s()]*\))*)",
            r"(?P<unclosed_destination>\]\()",
            r"(?P<address>https?://[^\s<>\]]+)",
            f"(?P<value>{BRACES})",
        ]
    )
    + ")",
    re.S,
)
OPENER = re.compile(rf"(?=[`$\\<])(?:{CODE}|\${{3,}}|(?P<opener>{DISPLAY}|<!--)|\\.|\$)")
PUNCTUATION = re.compile(r"[.,;:?]?")
# Mentioned in a sentence, one of these would swallow the rest of the page.
SWALLOWING_TAG = re.compile(r"<(?:script|style|textarea|title|xmp|plaintext|noembed)\b", re.I)
# So would one of these, but with its closing tag it is at home in a sentence.
HIDING_TAG = re.compile(r"<(iframe|select|template|noscript|noframes)(?![\w-])", re.I)
LINE_END = re.compile(r" *$", re.M)


def closer_of(opener: str) -> str:
    if opener == "<!--":
        return "-->"
    return opener.replace("[", "]").replace("(", ")").replace("\\begin", "\\end")


def left_open(line: str) -> str | None:
    """The opener of the displayed formula or comment that this line does not close."""
    position = 0
    while match := OPENER.search(line, position):
        position = match.end()
        if match[0] == "$" and (formula := inline_formula(line, match.start())):
            position = formula.end()
        elif opener := match["opener"]:
            if (end := line.find(closer_of(opener), position)) < 0:
                return None if opener == "\\[" and reads_as_prose(line[position:]) else opener
            position = end + len(closer_of(opener))
    return None


def is_escaped_bracket(before: str, opener: str, inside: str) -> bool:
    r"""\[ and \( are also how Markdown escapes a bracket: \[1\], file\(s\), \[[pdf](a.pdf)\]."""
    if reads_as_prose(inside) or not inside.strip() or re.match(r"\[[^\[\]]*\]\(", inside):
        return True
    if before.isalnum() and before.isascii() and not TEX_SIGN.search(inside):
        return True
    return opener.endswith("[") and bool(re.fullmatch(r"[\d, –-]*", inside))


def shield(text: str, line: int, parser: LineParser, in_html: bool = False) -> str:
    """`text`, which starts on `line`, with a token in the place of each span."""
    return Scan(text, line, parser, in_html).run()


class Scan:
    """Each `take_` method is named after a group of SPAN, and returns that span's stand-in."""

    def __init__(self, text: str, line: int, parser: LineParser, in_html: bool) -> None:
        self.text, self.line, self.in_html = text, line, in_html
        self.state, self.stash = parser.chapter_state, parser.md.htmlStash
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
        return add_formula(self.state, tex, self.line, display, following[0])

    def take_quoted_maths(self, match: re.Match[str]) -> str:
        return self.formula(match["quoted_maths"], match.end())

    def take_definition(self, match: re.Match[str]) -> str:
        return self.formula(match[0], match.end())

    def take_dollar_maths(self, match: re.Match[str]) -> str:
        found = inline_formula(self.text, match.start())
        if found:
            return self.formula(found[1], found.end())
        if re.match(r"\\[A-Za-z]{2}", self.text[self.end : self.end + 3]):  # no price starts so
            self.state.fault(self.line, "this $ is never closed; add $ after the formula")
        return "$"

    def take_delimited_maths(self, match: re.Match[str]) -> str:
        opener, closer = match[0], closer_of(match[0])
        before = self.text[max(0, match.start() - 200) : match.start()].rpartition("\n")[2]
        found = self.up_to(opener, closer)
        if opener[-1] in "[(":
            if found and is_escaped_bracket(before[-1:], opener, found[1]):
                return opener
            if not found and (before or not self.text.startswith("\n", self.end)):
                return opener
        if not found:
            if opener == "$$" or not before:  # mid-sentence, \begin{document} is only a mention
                self.state.fault(self.line, f"this {opener} is never closed; add {closer} after it")
            return opener
        if opener.startswith("\\begin"):
            return self.formula(opener + found[0], found.end(), display=True)
        display = self.stands_apart(before, found) if opener == "$$" else opener.endswith("[")
        return self.formula(found[1], found.end(), display)

    def up_to(self, opener: str, closer: str) -> re.Match[str] | None:
        """The text up to `closer`. Giving up at a second opener keeps the scan linear."""
        stop = f"{re.escape(opener)}|{re.escape(closer)}"
        pattern = rf"((?:[^\\$]++|(?!{stop})(?:\\.|\$))*+){re.escape(closer)}"
        return re.compile(pattern, re.S).match(self.text, self.end)

    def stands_apart(self, before: str, found: re.Match[str]) -> bool:
        """Many notes write $$k$$ in mid-sentence, and mean it to stay in the sentence."""
        if re.search(r"\n|\\\\|\\begin\b", found[1]):
            return True
        after = self.text[found.end() : found.end() + 200].partition("\n")[0]
        return not re.sub(TAG, "", before).strip() and not re.search(r"\w", re.sub(TAG, "", after))

    def take_reference(self, match: re.Match[str]) -> str:
        command, _, label = match["reference"][:-1].partition("{")
        return self.state.add(
            EquationRef(label.strip(), command == "eqref", self.state.at(self.line))
        )

    def take_escape(self, match: re.Match[str]) -> str:
        return "$" if self.in_html and match[0] == "\\$" else match[0]

    def take_comment(self, match: re.Match[str]) -> str:
        return without_comments(match[0], self.line, self.state)

    def take_verbatim(self, match: re.Match[str]) -> str:
        markup = match[0]
        if match["element"] in ("pre", "code"):  # in the others, <!-- starts no comment
            markup = without_comments(markup, self.line, self.state)
        opening = re.match(TAG, markup)
        if not opening:
            return markup
        return self.raw(rewrite_tag(opening[0], self.line, self.state) + markup[opening.end() :])

    def take_tag(self, match: re.Match[str]) -> str:
        if (not self.in_html and SWALLOWING_TAG.match(match[0])) or self.is_left_open(match):
            return self.raw(html.escape(match[0]))
        return self.raw(rewrite_tag(match[0], self.line, self.state))

    def is_left_open(self, tag: re.Match[str]) -> bool:
        if not (hiding := HIDING_TAG.match(tag[0])):
            return False
        closer = f"</{hiding[1].lower()}"
        if self.last_closers.get(closer, 0) >= tag.end():
            return False
        # One that ends a line of HTML, or is a block by itself, may close after a blank line.
        stands_apart = (self.in_html or not tag.start()) and LINE_END.match(self.text, tag.end())
        return not (stands_apart and closer in self.state.source.lower())

    @cached_property
    def last_closers(self) -> dict[str, int]:
        found = re.finditer(rf"{CODE}|{COMMENT}|</\w+", self.text, re.S)
        return {match[0].lower(): match.start() for match in found}

    def raw(self, markup: str) -> str:
        return markup if self.in_html else self.stash.store(markup)

    def take_destination(self, match: re.Match[str]) -> str:
        self.state.link_lines[match["destination"].strip("<>")].append(self.line)
        return match[0]

    def take_unclosed_destination(self, match: re.Match[str]) -> str:
        # Python-Markdown would search the rest of the paragraph again for each of these.
        return match[0] if self.in_html else "]\\("

    def take_address(self, match: re.Match[str]) -> str:
        if address := BARE_ADDRESS.match(match[0]):
            self.state.link_lines[address[0]].append(self.line)
        return match[0]

    def take_value(self, match: re.Match[str]) -> str:
        if not (value := read_value(match[0], self.state.at(self.line))):
            message = (
                f"{match[0]} is not a value; write {{{{ figure.name }}}}, or \\{{{{ for braces"
            )
            self.state.fault(self.line, message)
            return ""
        return self.state.add(value)
