"""Lift maths, {{ values }}, comments and HTML tags out of a block's text.

One scan from the left decides what is code and what is maths, before Markdown can read a
subscript as emphasis, and while each span's line is still known.
"""

import html
import re
from functools import cached_property

from lessonkit.faults import Fault
from lessonkit.model import Citation, Reference
from lessonkit.parse.drafts import misplaced_drafts
from lessonkit.parse.syntax.citations import BRACKETED, IN_SENTENCE, add_citations
from lessonkit.parse.syntax.comments import CODE, COMMENT, PROGRAM, without_comments
from lessonkit.parse.syntax.dialects import foreign_marks
from lessonkit.parse.syntax.dollars import TEX_SIGN, reads_as_prose
from lessonkit.parse.syntax.formulas import DEFINED, add_formula
from lessonkit.parse.syntax.inline import BARE_ADDRESS
from lessonkit.parse.syntax.lines import LineParser
from lessonkit.parse.syntax.links import read_destination, unescape
from lessonkit.parse.syntax.scanner import OPENER, Span, closer_of, span_at
from lessonkit.parse.syntax.tags import TAG, rewrite_tag
from lessonkit.parse.syntax.values import BRACES, read_value

SPAN = re.compile(
    r"(?=[`$\\<{\[\]h@])(?:"
    + "|".join(
        [
            rf"(?P<opener>{OPENER})",
            r"(?P<definition>(?m:^)\\(?:(?:re)?newcommand|DeclareMathOperator)\b"
            r"[^\n]*?\} *(?:%[^\n]*)?(?m:$))",
            r"\\(?P<reference>(?:eq)?ref\{[^{}]*\})",
            r"(?P<escape>\\[^A-Za-z\n])",
            r"(?P<verbatim>(?i:<(?P<element>pre|code|script|style|textarea)\b"
            r"(?:(?!<(?P=element)\b).)*?</(?P=element)>))",
            rf"(?P<tag>{TAG})",
            r"(?P<autolink><(?:[A-Za-z][\w+.-]{1,31}:[^\s<>]*|(?P<mail>[\w.+'\\-]+@[\w.-]+))>)",
            r"(?P<destination>\](?=\())",
            r"(?P<address>https?://[^\s<>\]]+)",
            f"(?P<value>{BRACES})",
            rf"(?P<citations>(?={BRACKETED})\[)",
            f"(?P<citation>{IN_SENTENCE})",
        ]
    )
    + ")",
    re.S,
)
# No price or shell variable starts so.
FORMULA_START = re.compile(r"\\[A-Za-z]{2}|[A-Za-z](?:\^|_\w\b| [=<>] )")
TEX = re.compile(r"(?<![\w:.])\\([A-Za-z]{2,})|[\^_]\{")
PUNCTUATION = re.compile(r"[.,;:?]?")
# Mentioned in a sentence, one of these would swallow the rest of the page.
SWALLOWING_TAG = re.compile(r"<(?:script|style|textarea|title|xmp|plaintext|noembed)\b", re.I)
# So would one of these, but with its closing tag it is at home in a sentence.
HIDING_TAG = re.compile(r"<(iframe|select|template|noscript|noframes)(?![\w-])", re.I)
# One with no attribute's value, of an element that needs a closing tag.
BARE_TAG = re.compile(r"<(?!(?:br|hr|wbr|input|p|li|d[dt]|t[dhr]) *>)([A-Za-z]\w*)[^=/]*>", re.I)
LINE_END = re.compile(r" *$", re.M)


def lift_spans(text: str, line: int, parser: LineParser, in_html: bool = False) -> str:
    """`text`, which starts on `line`, with a token in the place of each span."""
    return Scan(text, line, parser, in_html).run()


def never_closed(opener: str) -> str:
    otherwise = {"$": ", or write \\$ for a dollar sign", "\\(": ", or write ( for a bracket"}
    advice = f"add {closer_of(opener)} after the formula{otherwise.get(opener, '')}"
    return f"this {opener} is never closed; {advice}"


class Scan:
    """Each `take_` method is named after a group of SPAN, and returns that span's stand-in."""

    def __init__(self, text: str, line: int, parser: LineParser, in_html: bool) -> None:
        self.text, self.first_line, self.line, self.in_html = text, line, line, in_html
        self.parser, self.state, self.stash = parser, parser.chapter_state, parser.md.htmlStash
        self.unclosed: list[Fault] = []
        self.end = 0  # of the span in hand; a method that reads further moves it
        self.strays: list[Span] = []  # openers that may be plain text, such as the $ of $5

    def run(self) -> str:
        pieces, prose, counted, earlier = [], [], 0, len(self.state.faults)
        while match := SPAN.search(self.text, self.end):
            before = self.text[self.end : match.start()]
            self.line += self.text.count("\n", counted, match.start())
            counted, self.end = match.span()
            pieces += [before, getattr(self, f"take_{match.lastgroup}")(match)]
            prose += [before, "\0" * (self.end - counted)]
        self.check("".join(prose) + self.text[self.end :])
        if faults := self.state.faults[earlier:]:
            self.state.broken_macros.update(DEFINED.findall(self.text))
            # Beside an unclosed formula, dollars pair up wrongly, so other faults mean nothing.
            causes = {fault.place: fault for fault in self.unclosed}
            self.state.faults[earlier:] = [causes.get(fault.place, fault) for fault in faults]
        return "".join(pieces) + self.text[self.end :]

    def check(self, prose: str) -> None:
        """`prose` is the text with NULs over its spans. It will be shown as typed."""
        self.state.check_for_solutions(prose, self.first_line)
        problems = [*foreign_marks(prose, self.state.source), *misplaced_drafts(prose)]
        for tex in TEX.finditer(prose) if self.strays else ():
            if not tex[1] or self.state.typesetter.knows(tex[1]):
                earlier = [stray for stray in self.strays if stray.start < tex.start()]
                stray = earlier[-1] if earlier else self.strays[0]
                line = self.first_line + self.text.count("\n", 0, stray.start)
                if not self.unclosed:
                    self.report_unclosed(stray.opener, line)
                break
        line, counted = self.first_line, 0
        for offset, message in sorted(problems):
            line, counted = line + self.text.count("\n", counted, offset), offset
            self.state.fault(line, message)

    def report_unclosed(self, opener: str, line: int) -> None:
        self.state.fault(line, never_closed(opener))
        self.unclosed.append(self.state.faults[-1])

    def formula(self, tex: str, display: bool = False) -> str:
        following = PUNCTUATION.match(self.text, self.end)
        assert following
        self.end = following.end()
        return add_formula(self.state, tex, self.line, display, following[0])

    def take_definition(self, match: re.Match[str]) -> str:
        return self.formula(match[0])

    def take_opener(self, match: re.Match[str]) -> str:
        span = span_at(self.text, match.start(), match[0])
        self.end = span.end
        typed = self.text[span.start : span.end]
        match span.kind:
            case "maths" if span.opener == "$$":
                return self.formula(span.tex, self.stands_apart(span))
            case "maths":
                return self.formula(span.tex, display=span.opener[-1] in "[}")
            case "comment":
                return ""
            case "code" if self.in_html:  # where backticks mean nothing
                return without_comments(typed, self.line, self.state)
            case "unclosed" if span.opener[0] == "`":  # Python-Markdown would pair some of them
                return typed if self.in_html else typed.replace("`", "\\`")
            case "unclosed" if span.opener == "<!--":
                self.end = len(self.text)
                return without_comments(self.text[span.start :], self.line, self.state)
            case "unclosed" if self.must_close(span):
                self.report_unclosed(span.opener, self.line)
            case "unclosed" if not span.opener.startswith("\\begin"):
                self.strays.append(span)
        return typed

    def around(self, span: Span) -> tuple[str, str]:
        """What stands before and after it on its line."""
        before = self.text[max(0, span.start - 200) : span.start].rpartition("\n")[2]
        return before, self.text[span.end : span.end + 200].partition("\n")[0]

    def stands_apart(self, span: Span) -> bool:
        """Many notes write $$k$$ in mid-sentence, and mean it to stay in the sentence."""
        if re.search(r"\n|\\\\|\\begin\b", span.tex):
            return True
        before, after = (re.sub(TAG, "", side) for side in self.around(span))
        return not before.strip() and not re.search(r"\w", after)

    def must_close(self, span: Span) -> bool:
        """Whether this opener can only be the start of a formula."""
        before, after = self.around(span)
        if span.opener == "$":
            return bool(FORMULA_START.match(after))
        if span.opener == "\\(":  # unless it is an escaped bracket, as in \(a) or \(see below)
            pair = re.match(r"([^()]*)\)", self.text[span.end : span.end + 500])
            return not (pair and (re.fullmatch(r"[\w .,]*", pair[1]) or reads_as_prose(pair[1])))
        if span.opener[-1] in "[(":
            is_open = "]" not in after and ")" not in after and bool(TEX_SIGN.search(after))
            return is_open or (not before and self.text.startswith("\n", span.end))
        return span.opener == "$$" or not before  # mid-sentence, \begin{document} is a mention

    def take_reference(self, match: re.Match[str]) -> str:
        command, _, label = match["reference"][:-1].partition("{")
        return self.state.add(
            Reference(label.strip(), command == "eqref", self.state.at(self.line))
        )

    def take_citations(self, match: re.Match[str]) -> str:
        def lift(text: str, line: int) -> str:
            return lift_spans(text, line, self.parser, self.in_html)

        typed = self.text[match.start() : self.text.index("]", self.end) + 1]
        if shown := add_citations(typed, self.line, self.state, lift):
            self.end = match.start() + len(typed)
        return shown or match[0]

    def take_citation(self, match: re.Match[str]) -> str:
        if not self.state.reading.has_bibliography:
            return match[0]
        return self.state.add(Citation(match[0][1:], "sentence", self.state.at(self.line)))

    def take_escape(self, match: re.Match[str]) -> str:
        if self.in_html:
            return match[0][1] if match[0] in ("\\$", "\\@") else match[0]
        return "&amp;" if match[0] == "\\&" else match[0]  # or it could start an entity

    def take_verbatim(self, match: re.Match[str]) -> str:
        spared = PROGRAM if match["element"].lower() in ("script", "style") else "(?!)"
        markup = without_comments(match[0], self.line, self.state, spared)
        opening = re.match(TAG, markup)
        if not opening:
            return markup
        end = len(markup) if match["element"].lower() in ("script", "style") else opening.end()
        return self.raw(rewrite_tag(markup[:end], self.line, self.state) + markup[end:])

    def take_tag(self, match: re.Match[str]) -> str:
        if (not self.in_html and SWALLOWING_TAG.match(match[0])) or self.is_left_open(match):
            return self.raw(html.escape(match[0]))
        return self.raw(rewrite_tag(match[0], self.line, self.state))

    def is_left_open(self, tag: re.Match[str]) -> bool:
        """Then it is a mention, or no tag at all, as in List<int> or "if a<b and c>d"."""
        hiding = HIDING_TAG.match(tag[0])
        bare = None if self.in_html else BARE_TAG.fullmatch(tag[0])
        if not (found := hiding or bare):
            return False
        closer = f"</{found[1].lower()}"
        if self.last_closers.get(closer, 0) >= tag.end():
            return False
        # One that ends a line of HTML, or is a block by itself, may close after a blank line.
        stands_apart = (self.in_html or not tag.start()) and LINE_END.match(self.text, tag.end())
        is_name_alone = not hiding and " " not in tag[0]
        return not ((stands_apart or is_name_alone) and closer in self.state.closing_tags)

    @cached_property
    def last_closers(self) -> dict[str, int]:
        found = re.finditer(rf"{CODE}|{COMMENT}|</\w+", self.text, re.S)
        return {match[0].lower(): match.start() for match in found}

    def raw(self, markup: str) -> str:
        return markup if self.in_html else self.stash.store(markup)

    def take_destination(self, match: re.Match[str]) -> str:
        """A dollar in an address opens no formula."""
        if not (found := read_destination(self.text, self.end)):
            return match[0]
        self.state.link_lines[found["target"].strip("<>")].append(self.line)
        self.end = found.end("target") if found["title"] else found.end()
        return self.text[match.start() : self.end]

    def take_autolink(self, match: re.Match[str]) -> str:
        """<https://a.example> is rewritten as an ordinary link."""
        text = unescape(match["mail"]) if match["mail"] else match[0][1:-1]
        target = f"mailto:{text}" if match["mail"] else text
        self.state.link_lines[target].append(self.line)
        text, target = (re.sub(r"[][()*_~`\\]", r"\\\g<0>", part) for part in (text, target))
        return html.escape(match[0]) if self.in_html else f"[{text}]({target})"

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
