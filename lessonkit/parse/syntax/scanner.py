"""Where a formula, a code span or a comment ends. Every other module asks here."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice, tee
from typing import Literal, NamedTuple

from lessonkit.parse.syntax.dollars import TEX_SIGN, inline_formula, is_surely_maths, reads_as_prose
from lessonkit.parse.syntax.lines import Line, LineParser

OPENER = r"\$`(?=[^`]+`\$)|\$+|`+|<!--|\\begin\{[A-Za-z]+\*?\}|\\\\?[(\[]"
OPENER_OR_ESCAPE = re.compile(rf"(?P<opener>{OPENER})|\\.")
INLINE = ("$", "\\(", "\\\\(")
# A line of a formula that Markdown would take for a bullet, a quote or an underline.
SIGN = re.compile(r" *(?:[-+*>] +[^\s$]|=+ *$)")
# After a blank line, a heading, a fence or a sentence shows that a formula was left unclosed.
NOT_MATHS = re.compile(
    r" *(?:#+ |```|///|[^\\^_={}]*(?:[A-Za-z]{2,} [a-z]{2,}|[A-Za-z][a-z]{3,}[.:]))"
    r"|[^{]*(?<![\\$])\$(?!\$)"
)
LONGEST_DISPLAY = 1_000  # lines
LONGEST_INLINE = 20


class Span(NamedTuple):
    kind: Literal["maths", "code", "comment", "text", "unclosed"]
    opener: str
    start: int
    end: int  # of the opener alone, if the kind is "text" or "unclosed"
    tex: str = ""


class Overrun(NamedTuple):
    """A span that ends on a later line than it starts on."""

    opener: str
    lines: int  # how many more it takes
    rest: str  # what follows it on the last of them


def closer_of(opener: str) -> str:
    if opener == "<!--":
        return "-->"
    if opener == "$`":
        return "`$"
    return opener.replace("[", "]").replace("(", ")").replace("\\begin", "\\end")


def spans(text: str) -> Iterator[Span]:
    position = 0
    while match := OPENER_OR_ESCAPE.search(text, position):
        position = match.end()
        if match["opener"]:
            yield (span := span_at(text, match.start(), match[0]))
            position = span.end


def span_at(text: str, start: int, opener: str) -> Span:
    after, closer = start + len(opener), closer_of(opener)
    if opener.startswith("$$$"):  # a price range
        return Span("text", opener, start, after)
    if opener == "<!--":
        if (end := text.find(closer, start + 2)) >= 0:
            return Span("comment", opener, start, end + len(closer))
    elif opener[0] == "`":
        found = re.compile(f"(?<!`){closer}(?!`)").search(text, after)
        if found and (len(opener) > 2 or "\n\n" not in text[after : found.end()]):
            return Span("code", opener, start, found.end())
    elif opener == "$":
        if found := inline_formula(text, start):
            return Span("maths", opener, start, found.end(), found[1])
    elif opener == "$`":
        end = text.index(closer, after)
        return Span("maths", opener, start, end + len(closer), text[after:end])
    elif found := up_to(opener, closer).match(text, after):
        if opener[-1] in "[(" and is_escaped_bracket(text[start - 1 : start], opener, found[1]):
            return Span("text", opener, start, after)
        tex = opener + found[0] if opener.startswith("\\begin") else found[1]
        return Span("maths", opener, start, found.end(), tex)
    return Span("unclosed", opener, start, after)


def up_to(opener: str, closer: str) -> re.Pattern[str]:
    """Giving up at a second opener keeps the scan linear."""
    stop = f"{re.escape(opener)}|{re.escape(closer)}"
    return re.compile(rf"((?:[^\\$]++|(?!{stop})(?:\\.|\$))*+){re.escape(closer)}", re.S)


def is_escaped_bracket(before: str, opener: str, inside: str) -> bool:
    r"""\[ and \( are also how Markdown escapes a bracket: \[1\], file\(s\), \[[pdf](a.pdf)\]."""
    if reads_as_prose(inside) or not inside.strip() or re.match(r"\[[^\[\]]*\]\(", inside):
        return True
    if before.isalnum() and before.isascii() and not TEX_SIGN.search(inside):
        return True
    return opener.endswith("[") and bool(re.fullmatch(r"[\d, –-]*", inside))


def overrun(text: str, below: Iterable[Line], parser: LineParser) -> Overrun | None:
    """The first span that `text` opens and the lines `below` it close."""
    longer: dict[str, str] = {}  # by opener: the text, with the lines that may close it
    for opened in spans(text):
        opener = opened.opener
        if opened.kind != "unclosed":
            continue
        if opener.endswith("[") and reads_as_prose(text[opened.end : opened.end + 200]):
            continue
        if opener not in longer:
            below, ahead = tee(below)
            longer[opener] = "\n".join([text, *within_reach(opener, ahead, parser)])
        whole = longer[opener]
        span = span_at(whole, opened.start, opener)
        end = len(whole) if (span.kind, opener) == ("unclosed", "<!--") else span.end
        if taken := whole[len(text) : end].split("\n")[1:]:
            crosses_sign = opener == "$" and any(map(SIGN.match, taken))
            if not crosses_sign or is_surely_maths(whole, span.start, end):
                return Overrun(opener, len(taken), whole[end:].partition("\n")[0])
        if opener == "<!--":
            break
    return None


def within_reach(opener: str, lines: Iterable[Line], parser: LineParser) -> Iterator[str]:
    """The lines that this opener's span could take, up to the first that may close it."""
    is_code, closer, past_blank = opener[0] == "`", closer_of(opener), False
    is_inline = is_code or opener in INLINE
    most = None if opener == "<!--" else LONGEST_INLINE if is_inline else LONGEST_DISPLAY
    for line in islice(lines, most):
        text, closed, _ = line.text.partition(closer)
        if is_inline:
            if is_code if SIGN.match(line.text) else parser.ends_paragraph(line):
                return
        elif opener != "<!--" and past_blank and NOT_MATHS.match(text):
            return
        yield line.text
        if closed:
            return
        past_blank = past_blank or line.blank
