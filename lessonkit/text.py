"""An author's file as text."""

import re
from contextvars import ContextVar
from pathlib import Path

from lessonkit.faults import ContentError, Fault, Place
from lessonkit.notes import note

# Set by the build, in a figure's process too.
site_language = ContextVar("site_language", default="en")

# What Windows saves as "ANSI" text, by language. Any other language has Windows-1252.
CODE_PAGES = {
    "Windows-1250": "bs cs hr hu pl ro sk sl sq sr-latn",
    "Windows-1251": "be bg ky mk mn ru sr tt uk",
    "Windows-1253": "el",
    "Windows-1254": "az tr",
    "Windows-1255": "he yi",
    "Windows-1256": "ar fa ur",
    "Windows-1257": "et lt lv",
    "Windows-1258": "vi",
    "cp874": "th",
    "cp932": "ja",
    "cp949": "ko",
    "cp950": "zh-hant zh-hk zh-mo zh-tw",
    "GBK": "zh",
}
BY_LANGUAGE = {tag: page for page, tags in CODE_PAGES.items() for tag in tags.split()}
UNICODE = ["utf_8", "utf_16"]


def read_text(file: Path) -> str:
    import charset_normalizer

    data, page = file.read_bytes(), code_page(site_language.get())
    # A one-byte sample turns off the scoring of "odd" text, which maths and tables would fail.
    match = charset_normalizer.from_bytes(
        data,
        cp_isolation=[*UNICODE, page],
        preemptive_behaviour=False,
        steps=1,
        chunk_size=1,
        threshold=10,
    ).best()
    if "\0" in str(match or data.decode("latin-1")):
        raise ContentError(Fault(Place(file), "this is not a text file; save it as UTF-8 text"))
    text = with_newlines(str(match))
    if match and match.encoding in UNICODE:
        return text

    as_utf8 = with_newlines(data.decode(errors="replace"))
    strays, beyond_ascii = as_utf8.count("\ufffd"), len(re.findall("[^\0-\x7f]", as_utf8))
    if not match or 2 * strays <= beyond_ascii:
        place, word = word_with("\ufffd", as_utf8, file)
        if 2 * strays <= beyond_ascii:
            message = f"'{word}' holds a byte that is not UTF-8, as the rest is; type it again"
        else:
            message = f"'{word}' is neither UTF-8 nor {page}; save the file as UTF-8"
        raise ContentError(Fault(place, message))
    place, word = word_with("[^\0-\x7f]", text, file)
    advice = "if that is wrong, save the file as UTF-8, or set language in site.toml"
    note(place, f"this file is not Unicode, so it was read as {page}, giving '{word}'; {advice}")
    return text


def code_page(language: str) -> str:
    parts = language.lower().split("-")
    return BY_LANGUAGE.get("-".join(parts[:2])) or BY_LANGUAGE.get(parts[0], "Windows-1252")


def with_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def word_with(character: str, text: str, file: Path) -> tuple[Place, str]:
    """The first word in which the pattern `character` matches, and its place."""
    start = found.start() if (found := re.search(character, text)) else 0
    before = re.split(r"\W", text[max(0, start - 20) : start])[-1]
    after = re.split(r"[^\w\ufffd]", text[start + 1 : start + 20])[0]
    return Place(file, text.count("\n", 0, start) + 1), before + text[start : start + 1] + after
