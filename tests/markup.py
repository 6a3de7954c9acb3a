"""A built chapter in a form that a test can compare by eye."""

import html
import re


def outline(markup):
    """HTML to compare by eye: no attributes, and a formula as ⟨its symbols⟩, or ⟦displayed⟧."""

    def symbols(match):
        text = re.sub(r"<[^>]*>|[\u2061-\u2063\ufe00\ufe01]", "", match[2])
        return f"⟦{text}⟧" if "block" in match[1] else f"⟨{text}⟩"

    markup = re.sub(r"(?s)<math([^>]*)>(.*?)</math>", symbols, markup)
    markup = re.sub(r"</?span\b[^>]*>", "", markup)
    markup = re.sub(r"<(\w+)\s[^>]*>", r"<\1>", markup)
    markup = re.sub(r"\s*(</?(?:p|li|[ou]l|div|pre|h\d|t[a-z]+|blockquote)>)\s*", r"\1", markup)
    return html.unescape(" ".join(markup.split()))


def shown(course, markdown):
    """The outline of what `markdown` becomes, cut from the page around it."""
    article = course.article(f"# Title\n\nSTART\n\n{markdown}\n\nEND\n")
    return outline(article.partition("<p>START</p>")[2].partition("<p>END</p>")[0])
