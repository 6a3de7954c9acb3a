"""Lists as CommonMark reads them."""

import re
from pathlib import Path

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from markup import outline, shown

from lessonkit.memory import Memo
from lessonkit.model import Settings
from lessonkit.parse.chapter import parse_chapter
from lessonkit.parse.syntax.state import Reading

NESTED = "<ul><li>a<ul><li>b</li></ul></li><li>c</li></ul>"


@pytest.mark.parametrize(
    ("markdown", "expected"),
    [
        ("Steps:\n- one\n- two", "<p>Steps:</p><ul><li>one</li><li>two</li></ul>"),
        *[(f"- a\n{indent}- b\n- c", NESTED) for indent in ("  ", "   ", "    ", "\t")],
        ("1) a\n2) b", "<ol><li>a</li><li>b</li></ol>"),
        ("- a\n\n  b\n- c", "<ul><li><p>a</p><p>b</p></li><li><p>c</p></li></ul>"),
        (
            "1. a\n   ```\n   x\n\n   y\n   ```\n2. b",
            "<ol><li>a<pre><code>x y </code></pre></li><li>b</li></ol>",
        ),
        ("- ```\n  x\n- b", "<ul><li><pre><code>x </code></pre></li><li>b</li></ul>"),
        ("- a\nb\n* c", "<ul><li>a b</li></ul><ul><li>c</li></ul>"),
        ("It was in\n1936. Then more.", "<p>It was in 1936. Then more.</p>"),
    ],
)
def test_lists(course, markdown, expected):
    assert shown(course, markdown) == expected


def test_a_list_keeps_its_first_number(course):
    assert '<ol start="7">' in course.article("7. a\n8. b")


MARKERS = st.sampled_from(["- ", "* ", "+ ", "1. ", "2. ", "1) ", "10. ", "-   ", "> "])
TEXTS = st.sampled_from(["a", "b", "c", "", "", "```", "# h", "***"])


def inside(marker, lines):
    margin = marker if marker == "> " else " " * len(marker)
    return [marker + lines[0], *(margin + line for line in lines[1:])]


def joined(blocks):
    return [line for block in blocks for line in block]


# Well nested to any depth, or ragged. Ragged lines stop at three spaces: past that, markdown-it
# departs from the specification on which lines carry on a paragraph.
tidy = st.recursive(
    TEXTS.map(lambda text: [text]),
    lambda blocks: st.lists(blocks | st.builds(inside, MARKERS, blocks), min_size=1).map(joined),
    max_leaves=10,
)
ragged = st.lists(
    st.builds(
        lambda indent, markers, text: " " * indent + "".join(markers) + text,
        st.integers(0, 3),
        st.lists(MARKERS, max_size=2),
        TEXTS,
    ),
    max_size=7,
)


@settings(max_examples=300)
@given(tidy | ragged)
def test_structure_agrees_with_markdown_it(lines):
    text = "\n".join(lines).rstrip() + "\n"
    # After an empty item, markdown-it ends the list at a second blank line. CommonMark does not.
    assume(not re.search(r"[-*+.)] *(?:\n[ >]*){2}\n", text))
    ours = parse_chapter(text, Path("index.md"), "index.html", Reading(Settings()), Memo()).html
    assert outline(ours).replace(" ", "") == outline(MarkdownIt().render(text)).replace(" ", "")
