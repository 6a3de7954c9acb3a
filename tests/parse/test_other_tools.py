"""Markdown and front matter that were written for another tool, or mistyped."""

import pytest
from markup import shown
from support import figure


@pytest.mark.parametrize(
    ("markdown", "ours"),
    [
        ('!!! note "Mind"\n    This.', "/// note | Title"),
        ("??? tip\n\n    The answer.", "/// details | Title"),
        ('???+ Solution "One"', "/// details | Title"),
        ('=== "Answer"', "/// details | Title"),
        ("::: {.callout-tip collapse=true}\nThe answer.\n:::", "'/// details'"),
        ("> :::solution", "'/// details'"),
        ("```{dropdown} Why\nThe answer.\n```", "'/// details'"),
        ("![a](p.svg){width=50%}", '<img src="a.png" width="50%">'),
        ("![a](p.svg =50x20)", '<img src="a.png" width="50%">'),
        ("## A {.unnumbered}", "a heading takes {#id}"),
        ("[TOC]", "every page lists its sections"),
        ("[[_TOC_]]", "every page lists its sections"),
        ("See [[Note]].", "[text](page.md)"),
        ("![[plot.png]]", "![text](file.png)"),
        ("See @fig-x.", r"write \ref{fig-x}"),
        ("![A cap](p.svg){#fig-a}", "'/// figure' block"),
        (": Errors {#tbl-a}", "'/// table' block"),
        ("{{< include _answer.md >}}", "no shortcodes or includes"),
        ("Text.^[An inline note]", "write [^name]"),
        (r"As \cite{runge} shows.", "write [@runge]"),
        ("See @sec-x.", "[text](#anchor)"),
        ("See {eq}`x`.", r"\eqref{id}"),
        (r"See \@ref(fig:x).", r"\ref{id}"),
        ("$$x$$ {#eq-x}", r"\label{name}"),
        ("A %% private %% b", "<!-- and -->"),
        ("<div>%%private\nnote%%</div>", "<!-- and -->"),
        ("%%\n\nprivate", "<!-- and -->"),
        ("{% comment %}private{% endcomment %}", "<!-- and -->"),
        ("<!- private ->", "<!-- and -->"),
        ("[//]: # (private\nnote)", "<!-- and -->"),
        ("<!— private —>", "<!-- and -->"),
        ("```{r, echo=FALSE}\nkey\n```", "'echo=FALSE' hides no code"),
    ],
)
def test_the_message_gives_our_spelling(course, markdown, ours):
    course.write("p.svg", '<svg xmlns="http://www.w3.org/2000/svg"/>')
    (fault,) = course.faults(f"# Title\n\n{markdown}\n")
    assert fault.startswith("index.md:3: ")
    assert ours in fault


@pytest.mark.parametrize(
    "fence", ["{python}\n#| include: false", "{code-cell} python\n:tags: [remove-cell]"]
)
def test_a_hidden_cell_is_not_shown(course, fence):
    (fault,) = course.faults(f"```{fence}\nkey\n```")
    assert fault.startswith("index.md:2: ")
    assert "hides no code" in fault


@pytest.mark.parametrize("fence", ["{python}", "{.python}", "{code-block} python"])
def test_a_language_in_braces_is_highlighted(course, fence):
    assert '<span class="k">if</span>' in course.article(f"```{fence}\nif a: b\n```")


@pytest.mark.parametrize(
    "text",
    [
        "The matrix [[1, 2], [3, 4]], x[[1]], df[[a]] and [[2]].",
        "The set {x=1}, {a, b} and {#3}.",
        "Write to a@fig-tree.example or @figaro.",
        "Use %%timeit, or 7 % 2.",
        "???",
        "!!! Mind this !!!",
        "Public: no",
        "Draft: the first one",
    ],
)
def test_prose_that_only_looks_so_is_kept(course, text):
    assert shown(course, text) == f"<p>{text}</p>"


def test_code_escapes_and_links_are_kept(course):
    text = shown(course, "`%% a %%` \\[TOC] \\@fig-x [[paper]]\n\n[paper]: #")
    assert text == "<p><code>%% a %%</code> [TOC] @fig-x [<a>paper</a>]</p>"


@pytest.mark.parametrize(("sign", "tag"), [("-", "<details>"), ("+", "<details open>")])
def test_a_folded_callout_stays_folded(course, sign, tag):
    markdown = f"> [!tip]{sign} Solution\n> It is $k$."
    assert (
        shown(course, markdown)
        == "<details> <summary>Solution</summary><p>It is ⟨k⟩.</p></details>"
    )
    assert tag in course.article()


@pytest.mark.parametrize(
    ("markdown", "line"),
    [
        *[
            (f"---\ntitle: Exam\n{line}\n---", 3)
            for line in (
                "darft: true",
                "Drafts: yes # for now",
                "is_draft: 1",
                "published: false",
                '"publish": No',
                "hidden: true",
                "status: draft",
                "params: {draft: true}",
            )
        ],
        ("---\nparams:\n  draft: true\n---", 3),
        ("---\ndraft: false\npublished: false\n---", 3),
        ("+++\npublished = false\n+++", 2),
        ("# Exam\ndraft: true", 2),
        ("---\ndraft：true\n---", 2),
        ("# Exam\n\nBy me.\nDraft: True\n", 4),
        ("# Exam\n\n---\ntitle: A\ndraft: true\n---", 5),
        ("---\ntitle: Exam\n---\ndraft: true", 4),
        ("# Exam\n\npublished: false", 3),
    ],
)
def test_a_page_that_was_meant_as_a_draft_is_not_published(course, markdown, line):
    (fault,) = course.faults(f"{markdown}\n\nAnswers")
    assert fault.startswith(f"index.md:{line}: ")
    assert "write 'draft: true'" in fault


def test_no_break_spaces_in_front_matter(course):
    course.write("exam.md", "---\ntitle:\xa0Exam\ndraft:\xa0true\n---\nAnswers")
    assert "left out 1 draft" in course.build("# Home").out


def test_other_keys_are_ignored(course):
    keys = "math: true\ntoc: false\npublished: 2020-01-01\nhidden: false\ndate: 1\ndraft: no"
    assert "Kept" in course.article(f"---\n{keys}\n---\nKept")


@pytest.mark.parametrize(
    "line",
    [
        "title: Problem set #3",
        "title: Sét # 3",
        "description: #1 of 2",
        "title: !New notes",
        "title: [A]",
    ],
)
def test_a_title_is_never_cut_short(course, line):
    (fault,) = course.faults(f"---\nauthor: Zoë\n{line}\n---\nText.")
    assert fault.startswith("index.md:3: ")
    assert "in quotes" in fault


@pytest.mark.parametrize(
    ("typed", "title"),
    [("'Problem set #3'", "Problem set #3"), ("C# notes # 2 more to come", "C# notes")],
)
def test_a_whole_title_and_a_real_comment(course, typed, title):
    course.build(f"---\ntitle: {typed}\n---\nText.")
    assert f"<title>{title}</title>" in course.page()


def test_an_option_is_never_cut_short(course):
    (fault,) = course.faults(figure("spectrum", source="photo #2.png", size="8 #small"))
    assert fault == "index.md:3: YAML would drop '#2.png'; put the whole value in quotes"


def test_what_quarto_would_run_or_build_gets_a_note(course):
    course.write("sheet.qmd", "Sheet.")
    notes = course.build("```{python}\nplot()\n```").err
    assert "index.md:1: note: this cell is shown, and not run" in notes
    assert "sheet.qmd: note: this is not built" in notes


def test_a_link_to_a_chapters_old_source_is_a_fault(course):
    course.write("sheet.qmd", "::: {.solution}\n42\n:::")
    assert "sheet.qmd is published whole" in course.build("[Sheet](sheet.qmd)").err
    course.write("sheet.md", "Sheet.")
    (fault,) = course.faults()
    assert fault.startswith("index.md:1: sheet.qmd would be published with its answers")


def test_a_power_in_plain_text_is_no_footnote(course):
    text = "Then e^[a + b], x^[n - 1] and e^[log of x] are big."
    assert shown(course, text) == f"<p>{text}</p>"
