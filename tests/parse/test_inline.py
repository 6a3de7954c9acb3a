"""Emphasis and links as CommonMark reads them."""

import html
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from markup import outline, shown

from lessonkit.memory import Memo
from lessonkit.model import Link, Settings
from lessonkit.parse.chapter import parse_chapter
from lessonkit.parse.syntax.state import Reading


def parse(text):
    return parse_chapter(text, Path("index.md"), "index.html", Reading(Settings()), Memo())


@pytest.mark.parametrize(
    "text",
    ["2*(a+b)*3", "w[k](x, y)", "a[i](x, self.y)", "x**(1/2)**y", "if x<y, z>w then", "```a`` b"],
)
def test_arithmetic_and_code_are_text(course, text):
    assert shown(course, text) == f"<p>{text}</p>"


@pytest.mark.parametrize(
    ("markdown", "expected"),
    [
        ("*(a)* un*believ*able", "<p><em>(a)</em> un<em>believ</em>able</p>"),
        (
            "**$k$**th **Note:**`a`",
            "<p><strong>⟨k⟩</strong>th <strong>Note:</strong><code>a</code></p>",
        ),
        ("**注意：**这是", "<p><strong>注意：</strong>这是</p>"),
        ("w[k]($x$, y)", "<p>w[k](⟨x⟩, y)</p>"),
        ("[a [b](#) c](#)", "<p>[a <a>b</a> c](#)</p>"),
        ("<b>a</b><br>b <i>c\n\nd</i>", "<p><b>a</b><br>b <i>c</p><p>d</i></p>"),
        ("<del>\n\na\n\n</del>", "<del><p>a</p></del>"),
    ],
)
def test_markup(course, markdown, expected):
    assert shown(course, markdown) == expected


@pytest.mark.parametrize(
    ("markdown", "targets"),
    [
        ("[a](f(x).png 'b') [c](<d e> \"f\") [g](h\\).md (i))", ["f(x).png", "d e", "h).md"]),
        ("![a](my plot (1).png) [b](week 1/a.md#c)", ["my plot (1).png", "week 1/a.md#c"]),
        ("[![a](b.png)](c.md)", ["c.md", "b.png"]),
        ("[a](https://a.example/$b$_c_)", ["https://a.example/$b$_c_"]),
        (
            "<https://a.example/*b*(> <a\\_b@c.example>",
            ["https://a.example/*b*(", "mailto:a_b@c.example"],
        ),
        ("[a\\]b] [ẞ]\n\n[a\\]b]: c\\_d\n[ss]: e", ["c_d", "e"]),
    ],
)
def test_addresses(markdown, targets):
    assert [slot.target for slot in parse(markdown).slots if isinstance(slot, Link)] == targets


def test_words_between_angle_brackets_are_kept():
    text = parse("If a<b and c>d, give <file name> a List<int>.\n\n<b>Now</b>").html
    assert "If a&lt;b and c&gt;d, give &lt;file name&gt; a List&lt;int&gt;." in text


def test_alt_text_loses_its_markup():
    assert 'alt="a b c d"' in parse("![a *b* [c](x) ![d](y)](z)").html


def test_an_escaped_entity_is_shown_as_typed():
    assert html.unescape(parse(r"\&copy;").html) == "<p>&copy;</p>"


def test_brackets_nested_thousands_deep():
    text = "[" * 20_000 + "a" + "]" * 20_000
    assert parse(f"{text}\n\n[b]: c").html == f"<p>{text}</p>"


def tags_in_any_order(markup):
    """Python-Markdown nests ***a*** the other way round."""
    runs = r"(?:<(?:em|strong)>)+|(?:</(?:em|strong)>)+"
    return re.sub(runs, lambda run: str(sorted(re.findall(r"[/\w]+", run[0]))), outline(markup))


@settings(max_examples=300)
@given(st.lists(st.sampled_from(["*", "**", "_", "a", "2", " ", "(", ")", ".", "+"]), max_size=12))
def test_emphasis_agrees_with_markdown_it(pieces):
    text = "x " + "".join(pieces)
    assert tags_in_any_order(parse(text).html) == tags_in_any_order(MarkdownIt().render(text))


@settings(max_examples=300)
@given(st.lists(st.sampled_from(["[", "]", "![", "(b)", "(b, c)", "[r]", " ", "1"]), max_size=9))
def test_links_agree_with_markdown_it(pieces):
    text = f"x {''.join(pieces)}\n\n[r]: b"
    assert outline(parse(text).html) == outline(MarkdownIt().render(text))
