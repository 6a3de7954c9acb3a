"""Other tools' Markdown. It would be shown as typed, with all that it hides, so it is a fault."""

import re
from collections.abc import Iterator
from functools import lru_cache

# In the prose that is searched, NULs stand for code, formulas, tags, escapes and addresses.
CALLOUT = "write '/// note | Title', the text, and a '///' line"
FOLD_OUT = "write '/// details | Title', the text, and a '///' line"
BLOCKS = "write '/// note', '/// details', '/// solution' or the like, and end it with '///'"
SPELLINGS = [
    (r'^!!! *(?:[a-z].*|\w+(?: +".*)?)$', CALLOUT),
    (r'^(?:\?\?\?\+? *(?:[a-z"].*|\w+(?: +".*)?)|=== +".*)$', FOLD_OUT),
    (r"^:{3,} *[^\s:].*", BLOCKS),
    (
        r"(?<![\d%])%%(?s:.*?)%%|^%%(?!\w)|(?<![\d%])%%$|\{%-? *comment\b|\{::comment\}|\{>>|\{# "
        r"|<! ?[-–—]|^\[(?://|comment)\]: *(?:#|<>)",
        "write a comment between <!-- and -->",
    ),
    (r"(?i:^\[\[?_?toc_?\]\]?$|\{:toc\})", "remove it, since every page lists its sections"),
    (
        r"(?<![\w\[\])\0])!?\[\[(?![\d .–-]*\])(?P<page>[\w#][^\[\]\n,]*)\]\](?![(\[])",
        "write a link as [text](page.md), and an image as ![text](file.png)",
    ),
    (
        r"(?<![\w/.@-])@(?P<id>(?:fig|tbl|eq|thm|lem|cor|def|exm|exr)[-:][\w-]++)"
        r"(?![^\[\]\n]{0,200}\])",
        "write \\ref{ID}",
    ),
    (r"(?<![\w/.@-])@sec[-:][\w-]++(?![^\[\]\n]{0,200}\])", "write [text](#anchor)"),
    (r"\{(?:eq|ref|numref)\}(?=\0)|(?<=\0)ref\([\w:-]+\)", "write \\ref{id} or \\eqref{id}"),
    (
        r"\{ *#eq[-:][\w-]+ *\}",
        "put \\label{name} inside the formula",
    ),
    (r"\{ *#fig[-:][^{}\n]*\}", "put the image and its caption in a '/// figure' block"),
    (r"\{ *#tbl[-:][^{}\n]*\}", "put the table and its caption in a '/// table' block"),
    (r"\{\{< *\w[^{}\n]*>\}\}", "there are no shortcodes or includes, so write the text here"),
    (
        r"(?:(?<=\w\w)|(?<=[.,;:!?]))\^\[[^\[\]+*/=]*? [^\W\d]{3}[^\[\]]*\](?![(\[])",
        "write [^name], and '[^name]: …' below",
    ),
    (r"\\cite[pt]?(?:\[[^\[\]]*\])*\{(?P<id>[^{}\n]+)\}", "write [@ID]"),
    (
        r"\{:? *(?:[#.][A-Za-z]|(?:width|height) *=)[^{}\n]*\}|(?<=\0)\{:? *[\w-]+=[^{}\n]*\}"
        r"| =(?:\d+%?x\d*%?|x\d+)\)",
        'use HTML for attributes, as in <img src="a.png" width="50%">; a heading takes {#id}',
    ),
]
CLUE = re.compile(r"!!!|\?\?\?|=== |:::|%%|[{@]|<!|\[\[|\[(?i:toc)|\]:|\^\[|ref\(| =[\dx]")


@lru_cache(maxsize=1)
def link_names(source: str) -> set[str]:
    """With a line `[paper]: address`, [[paper]] is a link between brackets."""
    return set(re.findall(r"\[([^\[\]\n]+)\]:", source.lower()))


def foreign_marks(prose: str, source: str) -> Iterator[tuple[int, str]]:
    """The offset of each in `prose`, and its message. `source` is the whole chapter."""
    if not CLUE.search(prose):
        return
    seen = set()
    for pattern, advice in SPELLINGS:
        for mark in re.finditer(pattern, prose, re.M):
            parts = mark.groupdict()
            is_link = "page" in parts and parts["page"].lower() in link_names(source)
            if not is_link and mark.end() not in seen:
                seen.add(mark.end())
                typed = re.sub("\0+", "…", mark[0].partition("\n")[0])[:40].strip()
                ours = advice.replace("ID", parts.get("id", ""))
                yield mark.start(), f"'{typed}' is another tool's Markdown; {ours}"
