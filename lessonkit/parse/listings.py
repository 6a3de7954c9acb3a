"""Highlight code, and remember it: loading a lexer takes as long as parsing a chapter."""

import hashlib
import html
import json
from collections.abc import Iterable
from pathlib import Path

import pygments


class Listings:
    """One page's highlighted code. Without a `store`, nothing is kept between builds."""

    def __init__(self, store: Path | None) -> None:
        self.store = store
        self.used: dict[str, str] = {}
        try:
            self.known = dict(json.loads(store.read_bytes())) if store else {}
        except (OSError, TypeError, ValueError):
            self.known = {}

    def highlight(self, code: str, language: str) -> str:
        key = f"{pygments.__version__} {language} {code}"
        self.used[key] = self.known.get(key) or highlight(code, language)
        return self.used[key]

    def save(self) -> None:
        if self.store and self.used != self.known:
            self.store.parent.mkdir(parents=True, exist_ok=True)
            self.store.write_text(json.dumps(self.used))


def store_for(page: str, cache: Path) -> Path:
    return cache / "listings" / f"{hashlib.sha256(ascii(page).encode()).hexdigest()[:24]}.json"


def prune_stores(pages: Iterable[str], cache: Path) -> None:
    for store in set(cache.glob("listings/*.json")) - {store_for(page, cache) for page in pages}:
        store.unlink()


def highlight(code: str, language: str) -> str:
    from pygments.formatters.html import HtmlFormatter
    from pygments.lexers import get_lexer_by_name
    from pygments.util import ClassNotFound

    try:
        lexer = get_lexer_by_name(language, stripnl=False)
    except ClassNotFound:
        return html.escape(code)
    return pygments.highlight(code, lexer, HtmlFormatter(nowrap=True))
