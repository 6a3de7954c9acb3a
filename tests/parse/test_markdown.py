"""A chapter that looks right on GitHub looks right here."""

import html
import re
import textwrap

import pytest
from markup import outline, shown
from support import figure

from lessonkit import limits


@pytest.mark.parametrize(
    "text",
    [
        "Disk is $5 and tape is $8.",
        "From $5-$8.",
        "Between $20,000 and $30,000, or US$5.",
        "It costs 5 $ or 8 $.",
        "From $ 5 - $ 8.",
        "Cost ($) and price ($).",
        "Set $HOME or $PATH.",
        "Type $ and then $ again.",
        "Dear ($$$) or cheap.",
        r"Set $HOME to C:\Users\lambda for $5.",
        r"\newcommand{\R}{x} defines a macro.",
        r"Start with \begin{document} as usual.",
    ],
)
def test_prices_and_mentions_are_prose(course, text):
    assert shown(course, text) == f"<p>{text}</p>"


@pytest.mark.parametrize(
    ("markdown", "expected"),
    [
        (r"\$3", "$3"),
        (r"$c = \$3$", "⟨c=$3⟩"),
        ("Let $ k $ be small.", "Let ⟨k⟩ be small."),
        (r"\(k\)", "⟨k⟩"),
        (r"\[k\]", "⟦k⟧"),
        (r"\\(k\\)", "⟨k⟩"),
        ("$`k`$", "⟨k⟩"),
        ("```math\nk\n```", "⟦k⟧"),
        ("\\begin{align}\na &= b\n\\end{align}", "⟦a=b(1)⟧"),
        ("The sum is\n$$\na_i\n$$\nas claimed.", "The sum is ⟦ai⟧ as claimed."),
        ("$$\na\n\n+ b\n$$", "⟦a+b⟧"),
        ("$$\na\n=\nb\n$$", "⟦a=b⟧"),
        ("$$a$$.", "⟦a.⟧"),
        (r"\begin{align*}a\end{align*},", "⟦a,⟧"),
        ("Here $$k$$ is the rank.", "Here ⟨k⟩ is the rank."),
        ("The $n$th costs $5, or $5/$n$ each.", "The ⟨n⟩th costs $5, or $5/⟨n⟩ each."),
        ("$2$ and $3$", "⟨2⟩ and ⟨3⟩"),
        ("**$x$** and _$y_1$_", "<strong>⟨x⟩</strong> and <em>⟨y1⟩</em>"),
        (r"See \[1\], \[the note\], file\(s\).", "See [1], [the note], file(s)."),
    ],
)
def test_formulas_are_found(course, markdown, expected):
    assert shown(course, markdown) == f"<p>{expected}</p>"


@pytest.mark.parametrize("fence", ["{math}\n:label: e1\n\nx", "{math} x\n:nowrap:\n:name: e1"])
def test_a_math_fence_takes_a_label(course, fence):
    assert shown(course, f"```{fence}\n```\n\n\\eqref{{e1}}") == "<p>⟦x(1)⟧</p><p><a>(1)</a></p>"


def test_an_escaped_bracket_needs_no_partner(course):
    text = shown(course, r"\(a) and \(see this, too) and \[b] for $5")
    assert text == "<p>(a) and (see this, too) and [b] for $5</p>"


def test_touching_formulas_open_no_display(course):
    assert shown(course, "$a$$b$\n- c\n\n$$d$$") == "<p>⟨a⟩⟨b⟩</p><ul><li>c</li></ul><p>⟦d⟧</p>"


@pytest.mark.parametrize(
    ("markdown", "expected"),
    [
        (
            "1. Centre:\n\n   $$\n   X - m\n   $$\n\n2. Factor.",
            "<ol><li><p>Centre:</p><p>⟦X−m⟧</p></li><li><p>Factor.</p></li></ol>",
        ),
        (
            "1. Centre:\n$$\nX\n- m\n$$\n2. Factor.",
            "<ol><li>Centre: ⟦X−m⟧</li><li>Factor.</li></ol>",
        ),
        ("> $$\n> e = s_2\n> $$", "<blockquote><p>⟦e=s2⟧</p></blockquote>"),
        ("<center>$$a<b$$</center>", "<center>⟦a<b⟧</center>"),
        (
            "/// details | Why $k$?\nSince $k<n$.\n///",
            "<details> <summary>Why ⟨k⟩?</summary><p>Since ⟨k<n⟩.</p></details>",
        ),
    ],
)
def test_formulas_inside_blocks(course, markdown, expected):
    assert shown(course, markdown) == expected


@pytest.mark.parametrize(
    ("row", "cells"),
    [
        ("| $|x|$ | b |", ["⟨|x|⟩", "b"]),
        ("| $P(a|b)$ | $|y|$ |", ["⟨P(a|b)⟩", "⟨|y|⟩"]),
        (r"| $P(a\|b)$ | b |", ["⟨P(a|b)⟩", "b"]),
        (r"| $\|x\|$ | $\|\|x\|\|$ |", ["⟨‖x‖⟩", "⟨||x||⟩"]),
        (r"| `a\|b` | c\|d |", ["<code>a|b</code>", "c|d"]),
        ("| $5 | $8 |", ["$5", "$8"]),
        ("| $ | $ |", ["$", "$"]),
        ("| a |", ["a", ""]),
        ("| a | b | c |", ["a", "b | c"]),
    ],
)
def test_table_cells(course, row, cells):
    assert re.findall("<td>(.*?)</td>", shown(course, f"| p | q |\n|---|---|\n{row}")) == cells


def test_table_alignment(course):
    article = course.article("Text\na | b | c\n:-- | :-: | --:\n1 | 2 | 3")
    assert re.findall(r'<td style="text-align: (\w+);">', article) == ["left", "center", "right"]


def test_maths_in_a_heading(course):
    course.build("# Choosing $\\sigma_k$\n\n## About $\\sigma_k$\n\n## Two\n\n## Three\n")
    page = course.page()
    assert re.search("<title>Choosing σ_?k", page)
    assert re.search(r'<h2 id="about-sigma_k">.*<msub><mi>σ</mi><mi>k</mi></msub>', page)
    assert re.search(r'<a href="#about-sigma_k">About <math><msub>', page)


def test_a_function_in_a_title(course):
    course.build(r"# On $\log n$")
    assert re.search("<title>On log ?n</title>", course.page())


def test_headings_have_githubs_anchors(course):
    article = course.article(
        "# T\n## What's `new`?\n## Été\n## Été\n## Own {#mine}\nUnder\n---\n"
        '<h2 align="center">Raw one</h2>\n'
    )
    anchors = re.findall(r'<h2 [^>]*?id="([^"]*)"', article)
    assert anchors == ["whats-new", "été", "été-1", "mine", "under", "raw-one"]


def test_code_is_left_alone(course):
    block = "$x$ {{ a.b }} <!-- c -->\n" + figure("pca") + "$$"
    expected = f"<pre><code>{' '.join(block.split())} </code></pre>"
    assert shown(course, f"```\n{block}\n```") == expected
    assert shown(course, "    " + block.replace("\n", "\n    ")) == expected
    assert shown(course, "`$x$ {{ a.b }}`") == "<p><code>$x$ {{ a.b }}</code></p>"


def test_code_is_highlighted_and_keeps_its_tabs(course):
    article = course.article("```python\nif a:\n\tb\n```\n\n```no-such\n<i>\n```")
    assert '<span class="k">if</span>' in article
    assert "\t" in article
    assert "&lt;i&gt;\n</code>" in article


def test_a_damaged_chapter_in_the_cache_is_parsed_again(course):
    course.build("```python\nimport a\n```")
    (store,) = course.cache.glob("*.entry")
    store.write_bytes(store.read_bytes().replace(b"kn", b"xx"))
    assert '<span class="kn">import</span>' in course.article("Edited.\n```python\nimport a\n```")


@pytest.mark.parametrize(
    ("markdown", "expected"),
    [
        ("~~old~~ ~too~, ~5 or ~6", "<p><del>old</del> <del>too</del>, ~5 or ~6</p>"),
        ("a  \nb\\\nc", "<p>a<br> b<br> c</p>"),
        ("> [!NOTE]\n> Mind $k$.", "<div><p>Note</p><p>Mind ⟨k⟩.</p></div>"),
        ("/// tip | Try\nThis.\n///", "<div><p>Try</p><p>This.</p></div>"),
        ("See https://a.example/b_c_d.", "<p>See <a>https://a.example/b_c_d</a>.</p>"),
        ("[1] [2]\n\n[1]: #title\n[2]:\n  #title\n  'Top'", "<p><a>1</a> <a>2</a></p>"),
        (
            "[`a<b`][] [*c*][d]\n\n[`a<b`]: #\n[D]: #",
            "<p><a><code>a<b</code></a> <a><em>c</em></a></p>",
        ),
        ("<details>\n\n- a\n\n</details>", "<details><ul><li>a</li></ul></details>"),
        ("- [x] done", "<ul><li><input> done</li></ul>"),
        (r"\{{ a.b }}", "<p>{{ a.b }}</p>"),
    ],
)
def test_githubs_extras(course, markdown, expected):
    assert shown(course, markdown) == expected


def test_a_mentioned_tag_does_not_swallow_the_page(course):
    assert "The &lt;title&gt; tag" in course.article("The <title> tag")


def test_footnotes_are_numbered_in_reading_order(course):
    article = course.article(
        "- one[^B]\n\ntwo[^a] again[^b]\n\n"
        "[^a]: About $k$.\n[^b]: First.\n\n    More.\n[^c]: Unused."
    )
    assert re.findall(r'href="#fn-(\d)">(\d)<', article) == [("1", "1"), ("2", "2"), ("1", "1")]
    notes = re.sub(r"<a>\s*↑</a>", "", outline(article.partition('class="footnote"')[2]))
    assert "<ol><li><p>First.</p><p>More.</p></li><li><p>About ⟨k⟩.</p></li></ol>" in notes


def test_comments_are_not_published(course):
    course.build("<!-- secret\n\n$\\wrong$ -->\nA <!-- secret --> b\n\n<div><!-- secret --></div>")
    assert "<p>A b</p>" in outline(course.page())
    assert not [name for name, data in course.files().items() if b"secret" in data]


def test_values_and_captions(course):
    block = figure("spectrum", source="shapes", caption="Of $k$ in {{ f.rows }}.")
    text = shown(course, f"{{{{ f.columns }}}}, {{{{f.rows:.1f}}}}, ${{{{x}}}}$\n\n{block}")
    assert text.startswith("<p>64, 64.0, ⟨x⟩</p>")
    assert "Of ⟨k⟩ in 64." in text


@pytest.mark.parametrize(
    ("markdown", "line", "words"),
    [
        (r"$\fracc{1}{2}$", 3, r"did you mean \frac?"),
        ("- a\n\n  $$\n  b\n  \\fracc12\n  $$", 7, r"\fracc"),
        ("$$\na\n\nSome more text.\n\n$$\nb\n$$", 3, "this $$ is never closed"),
        (r"Let $\alpha be small.", 3, "this $ is never closed"),
        ("\\begin{align}\na", 3, r"add \end{align}"),
        ("/// details | Why\ntext", 3, "never closed"),
        ("/// figure | spectrum\n    id: f\n    source: shapes\n\nText.", 3, "never closed"),
        ("text\n///", 4, "closes no block"),
        ("/// detail\n///", 3, "did you mean 'details'?"),
        ("> [!NOET]\n> a", 3, "did you mean 'NOTE'?"),
        ("<!-- a\n\nb", 3, "never closed"),
        ("<script>\na", 3, "never closed"),
        ("a[^1]\n\n[^1]: b\n[^1]: c", 6, "already defined"),
        ("{{ rank }}", 3, "is not a value"),
        (figure("spectrun", source="shapes"), 3, "did you mean 'spectrum'?"),
        (figure("spectrum", source="shapes", sise=8), 6, "did you mean 'size'?"),
        ("{{ f.rnak }}\n\n" + figure("spectrum", source="shapes"), 3, "'rank'?"),
        ("{{ phot.rank }}\n\n" + figure("spectrum", "photo", source="shapes"), 3, "'photo'?"),
        (2 * figure("spectrum", source="shapes"), 10, "already used on line 4"),
        ("/// figure | pca\n    source: cloud\n///", 3, "has no id"),
        ("## A {#x}\n## B {#x}", 4, "already used"),
        ("## A {#f}\n" + figure("spectrum", source="shapes"), 5, "already used on line 3"),
        ('## A {#x}\n<p id="x">b</p>', 4, "already used on line 3"),
        ("## A {#eq:a}\n$$x \\label{a}$$", 4, "already used on line 3"),
        ("## A {#fn-1}\nb[^c]\n\n[^c]: d", 3, "already used by a footnote"),
        ('<a id="fnref-1"></a>b[^c]\n\n[^c]: d', 3, "already used by a footnote"),
        ("## A {#lk-main}", 3, "start with 'lk-'"),
        ("[^u]: a\n\n    $$x \\label{q}$$\n\n\\eqref{q}", 5, "[^u], which nothing refers to"),
        (
            "[^u]: a\n\n" + textwrap.indent(figure("spectrum", source="shapes"), "    "),
            6,
            "[^u], which nothing refers to",
        ),
        (figure("pca", source="cloud", color_by='"$\\beta$"'), 6, "single quotes"),
        (figure("pca", source="cloud", columns='[a, "\\x02m9\\x03"]'), 6, "single quotes"),
        ("$$\nx <!-- a\nb -->\n\\fracc12\n$$", 6, r"\fracc"),
        ("<pre>\n<!-- a\n</pre>", 4, "comment is never closed"),
        ("1. So $a\n+ b$ holds.", 4, "inside a $ formula"),
        ("See:\nevery real $m \\times n matrix has", 4, "this $ is never closed"),
        (r"Every $m \times n matrix has rank $r$.", 3, "this $ is never closed"),
        (r"Every m \times n$ matrix.", 3, "this $ is never closed"),
        (r"If $\alpha is small then $x$ is.", 3, "this $ is never closed"),
        ("So $x^2 is small.", 3, "this $ is never closed"),
        (r"Let \(x be small (or not).", 3, r"this \( is never closed; add \)"),
        (r"So \(x + y) is small.", 3, r"this \( is never closed"),
        (r"So \[x = y holds.", 3, r"this \[ is never closed"),
        ("```{math}\n:label: a\n\nx\n\\fracc12\n```", 7, r"\fracc"),
        ("```{math}\n:class: a\nx\n```", 4, "no option ':class:'"),
        ("> So $a\n- b$ holds.", 4, "inside a $ formula"),
    ],
)
def test_a_fault_names_its_line(course, markdown, line, words):
    (fault,) = course.faults(f"# Title\n\n{markdown}\n")
    assert fault.startswith(f"index.md:{line}: ")
    assert words in fault


def test_front_matter(course):
    course.build(
        '---\nlayout: post\nauthors:\n  - name: A\ntitle: Rank $k$ & "more"\n'
        'description: A "b" <c>\n---\nText.'
    )
    page = course.page()
    assert html.unescape(re.search("<title>(.*?)</title>", page)[1]) == 'Rank k & "more"'
    assert html.unescape(re.search('name="description" content="(.*?)"', page)[1]) == 'A "b" <c>'
    assert "layout: post" not in page


def test_wrong_front_matter_hides_no_other_fault(course):
    faults = course.faults("---\ntitle: a: b\n---\n\n$\\fracc12$")
    assert [fault.split(": ")[0] for fault in faults] == ["index.md:2", "index.md:5"]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_any_encoding_gives_the_same_site(course, encoding, newline):
    text = "---\ntitle: Café\n---\n# Naïve “rank” – €5\n\n- a\n\n  $$\n  x\n  $$\n"
    course.build(text)
    expected = course.files()
    course.build(text.replace("\n", newline).encode(encoding))
    assert course.files() == expected
    assert "Naïve “rank” – €5" in course.page()


def test_any_locale_gives_the_same_site(course, monkeypatch):
    course.write("été 1/café.md", "# Naïve σ\n\n```python\n'é'\n```")
    course.build("[Next](<été 1/café.md>)")
    expected = course.files()
    monkeypatch.setenv("LC_ALL", "C")
    process = course.start()
    assert (process.communicate()[1], process.returncode) == ("", 0)
    assert course.files() == expected


def test_a_file_that_is_not_text(course):
    (fault,) = course.faults(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\x81\x8d\0")
    assert fault == "index.md: this is not a text file; save it as UTF-8 text"


def test_the_size_limit(course):
    (fault,) = course.faults("a" * (limits.MARKDOWN_BYTES + 100_000))
    assert fault == "index.md: the file is 5.1 MB, past the limit of 5 MB; split it into chapters"


def test_nesting_without_end_is_a_fault(course):
    assert course.faults(">" * 5000) == ["index.md: blocks are nested too deeply; flatten them"]


@pytest.mark.parametrize(
    "title", [r"On $\bar x$", r"\x02m9\x03", r"On $\theta$", r"On $\nu$", r"$\sigma$", r"\ud800"]
)
def test_tex_between_double_quotes_is_a_fault(course, title):
    (fault,) = course.faults(f'---\ntitle: "{title}"\n---\nText.')
    assert fault.startswith("index.md:2: ") and "single quotes" in fault


def test_harmless_escapes_in_front_matter_are_read(course):
    course.build('---\ntitle: "Caf\\u00e9\\nnotes"\nother: "\\b"\n---\nText.')
    assert "<title>Café notes</title>" in course.page()


@pytest.mark.parametrize(
    ("markdown", "kept"),
    [
        ("---\ndescription: hi <!-- secret -->\n---\nText.", 'content="hi"'),
        ("---\ntitle: a `<!-- b -->` <!-- secret -->\n---\nText.", "&lt;!-- b --&gt;"),
        ("<pre>\na<!-- secret\n-->b\n</pre>", "<pre>\nab\n</pre>"),
        ("A <code>a<!-- secret -->b</code>", "<code>ab</code>"),
        ("$$\nx <!-- secret -->\n$$", "<mi>x</mi></math>"),
        ("So $x <!-- secret -->$ is", "<mi>x</mi></math>"),
        ("<details>\n\n    <!-- secret -->\n\nkept\n\n</details>", "<p>kept</p>"),
        ("<details>\n\n    a <!-- secret\n\n    -->b\n\n</details>", "<code>a b\n</code>"),
        ("/// details\n\n    <!-- secret -->\n\nkept\n///", "<p>kept</p>"),
        ("<div>\n</div>\n\n    a <!-- b -->", "a &lt;!-- b --&gt;"),
        ("<div>`<!-- secret -->`</div>", "<div>``</div>"),
        ("<script>\n<!-- secret's -->\nf('<!-- a -->')</script>", "<script>\n\nf('<!-- a -->')"),
        ("<script>s.split(/<!--.*?-->/)</script>", "s.split(/<!--.*?-->/)"),
        ("<script><!--\nf()\n//--></script>", "\nf()\n"),
        ("<STYLE><!-- secret -->a {}</STYLE>", "<STYLE>a {}</STYLE>"),
        ("<textarea>a<!-- secret -->b</textarea>", "<textarea>ab</textarea>"),
        ('[a][b]\n\n[b]: # "c<!-- secret -->"', 'title="c"'),
        ('[a](# "c<!-- secret -->")', 'title="c"'),
        ("`a <!-- secret\n\n--> b`", "`a  b`"),
        ("a <!--> b <!-- secret -->", "a  b"),
        ("`<!-- a -->`", "&lt;!-- a --&gt;"),
    ],
)
def test_comments_are_stripped_from_all_but_code(course, markdown, kept):
    course.build(markdown)
    assert kept in course.page()
    assert "secret" not in course.page()


@pytest.mark.parametrize("tag", ["iframe", "select", "template", "noscript"])
def test_a_tag_that_hides_its_content_needs_a_closing_tag(course, tag):
    mentions = f"Use <{tag}> and `</{tag}>`.\n\n<{tag}> is a tag.\n\n<div>A <{tag}> too</div>"
    uses = f"Here <{tag}></{tag}> is one.\n\n<{tag}>\n\n</{tag}>"
    article = course.article(f"{mentions}\n\n{uses}")
    assert (article.count(f"&lt;{tag}&gt;"), article.count(f"<{tag}>")) == (3, 2)


def test_made_anchors_avoid_every_other_id(course):
    course.build('# lk-main\n## fn-1\n## x\na[^b] <a id="x" name="x"></a>\n\n[^b]: c')
    ids = re.findall(r' id="([^"]*)"', course.page())
    assert len(ids) == len(set(ids))
    assert {"section-lk-main", "fn-1-1", "x-1"} <= set(ids)


@pytest.mark.parametrize(
    ("markdown", "expected"),
    [
        ("So $a\n+ b$ holds.", "<p>So ⟨a+b⟩ holds.</p>"),
        ("So $x$ is $1\n- b\n+ c$.\n- d", "<p>So ⟨x⟩ is ⟨1−b+c⟩.</p><ul><li>d</li></ul>"),
        ("- So $a\n  - b$\n- c", "<ul><li>So ⟨a−b⟩</li><li>c</li></ul>"),
        ("> So $a\n> + b$", "<blockquote><p>So ⟨a+b⟩</p></blockquote>"),
        ("For $5\n- take $x$", "<p>For $5</p><ul><li>take ⟨x⟩</li></ul>"),
        ("For $5\n- ($\\pi$)", "<p>For $5</p><ul><li>(⟨π⟩)</li></ul>"),
        ("- US$\n- A$\n- $5\n- $8", "<ul><li>US$</li><li>A$</li><li>$5</li><li>$8</li></ul>"),
        ("So \\(x\n+ y\\) holds.", "<p>So ⟨x+y⟩ holds.</p>"),
        ("- So \\(x\n  - y\\)", "<ul><li>So ⟨x−y⟩</li></ul>"),
        ("So $a\n> b$ holds.", "<p>So ⟨a>b⟩ holds.</p>"),
        ("So $a\n=\nb$ holds.", "<p>So ⟨a=b⟩ holds.</p>"),
        ("\\\\[\na\n- b\n\\\\]", "<p>⟦a−b⟧</p>"),
        ("A `b\n$$` c\n- $$d$$", "<p>A <code>b $$</code> c</p><ul><li>⟦d⟧</li></ul>"),
        ("A ` b\n- c ` d", "<p>A ` b</p><ul><li>c ` d</li></ul>"),
        ("- $x$\n- y $z$", "<ul><li>⟨x⟩</li><li>y ⟨z⟩</li></ul>"),
    ],
)
def test_a_formula_may_wrap_before_a_sign(course, markdown, expected):
    assert shown(course, markdown) == expected
