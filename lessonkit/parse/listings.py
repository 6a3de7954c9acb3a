"""Highlight code. Loading a lexer takes as long as parsing a chapter, so results are reused."""

import html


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
