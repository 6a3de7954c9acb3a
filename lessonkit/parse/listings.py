"""Highlight code. Loading a lexer takes as long as parsing a chapter, so results are reused."""

import html


class Listings:
    """One page's highlighted code, by its text and language."""

    def __init__(self, known: dict[tuple[str, str], str]) -> None:
        self.known = known
        self.used: dict[tuple[str, str], str] = {}

    def highlight(self, code: str, language: str) -> str:
        self.used[code, language] = self.known.get((code, language)) or highlight(code, language)
        return self.used[code, language]


def is_language(name: str) -> bool:
    from pygments.lexers import get_all_lexers

    return any(name.lower() in aliases for _, aliases, _, _ in get_all_lexers(plugins=False))


def highlight(code: str, language: str) -> str:
    import pygments
    from pygments.formatters.html import HtmlFormatter
    from pygments.lexers import get_lexer_by_name
    from pygments.util import ClassNotFound

    try:
        lexer = get_lexer_by_name(language, stripnl=False)
    except ClassNotFound:
        return html.escape(code)
    return pygments.highlight(code, lexer, HtmlFormatter(nowrap=True))
