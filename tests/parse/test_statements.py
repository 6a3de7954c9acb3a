"""Statements, their numbers, and references to them."""

import re

import pytest
from markup import outline, shown
from support import picture, png


def block(kind, id="", text="Text."):
    return f"/// {kind}\n" + (f"    id: {id}\n\n" if id else "") + f"{text}\n///\n\n"


def equation(label):
    return f"$$ x \\label{{{label}}} $$\n\n"


def words(markup):
    return " ".join(re.sub(r"<[^>]*>", " ", outline(markup)).split())


def references(markup):
    return re.findall(r'<a href="([^"]*)" class="reference">([^<]*)</a>', markup)


@pytest.mark.parametrize(
    ("opening", "head"),
    [
        ("theorem", "<b>Theorem 1.</b>"),
        ("lemma | Rank $k$, *at most*", "<b>Lemma 1</b> (Rank ⟨k⟩, <em>at most</em>)."),
        ("exercise", "<b>Exercise 1.</b>"),
        ("proof", "<i>Proof.</i>"),
        ("proof | sketch", "<i>Proof (sketch).</i>"),
        ("proof | of the lemma", "<i>Proof of the lemma.</i>"),
    ],
)
def test_a_statement_is_headed_by_its_name(course, opening, head):
    assert shown(course, block(opening)) == f"<div><p>{head}</p><p>Text.</p></div>"


def test_statements_share_a_counter_and_the_rest_have_their_own(course):
    article = course.article(
        r"\ref{d} \ref{thm:a} \ref{x} \ref{f} \eqref{e} \ref{c}"
        + "\n\n"
        + block("definition", "d")
        + block("theorem", "thm:a", equation("e"))
        + block("proof")
        + block("exercise", "x")
        + picture(source="shapes")
        + block("corollary", "c")
    )
    assert references(article) == [
        ("#d", "1"),
        ("#thm:a", "2"),
        ("#x", "1"),
        ("#f", "1"),
        ("#eq:e", "(1)"),
        ("#c", "3"),
    ]
    assert '<div class="statement theorem" id="thm:a">' in article


def test_numbers_say_their_chapter_when_several_pages_have_any(course):
    course.write("1.md", equation("a"))
    course.write("2.md", "Nothing is numbered here.")
    course.write("3.md", "---\ndraft: true\n---\n" + equation("z"))
    course.write("4.md", equation("b") + picture(source="shapes"))
    course.write("5/a.md", equation("first") + equation("c") + r"\eqref{a}")
    assert references(course.article(r"\eqref{a} \eqref{b} \eqref{c} \ref{f}")) == [
        ("1.html#eq:a", "(1.1)"),
        ("4.html#eq:b", "(2.1)"),
        ("5/a.html#eq:c", "(3.2)"),
        ("4.html#f", "2.1"),
    ]
    assert "Figure 2.1." in course.page("4.html")
    assert "(3.2)</mtext>" in course.page("5/a.html")
    assert references(course.page("5/a.html")) == [("../1.html#eq:a", "(1.1)")]


def test_front_matter_sets_the_chapter_and_later_pages_count_on(course):
    for name, chapter in zip("abcde", ["7", "", "A", "", "7"], strict=True):
        front = f"---\nchapter: {chapter}\n---\n" if chapter else ""
        course.write(f"{name}.md", front + block("lemma", name))
    article = course.article(" ".join(f"\\ref{{{name}}}" for name in "abcde"))
    assert words(article) == "7.1 8.1 A.1 9.1 7.2"


def test_an_unchanged_page_is_renumbered_when_one_is_put_before_it(course):
    course.write("b.md", block("theorem", "t"))
    assert words(course.article(r"\ref{t}")) == "1"
    course.write("a.md", block("example"))
    assert words(course.article()) == "2.1"
    assert "Theorem\xa02.1" in course.page("b.html")


def test_a_tag_stays_as_typed(course):
    course.write("a.md", equation("a"))
    article = course.article(r"$$ x \tag{1} \label{t} $$" + "\n\n" + equation("u") + r"\eqref{t}")
    assert re.findall(r"<mtext>\((.*?)\)</mtext>", article) == ["1", "1.1"]
    assert references(article) == [("#eq:t", "(1)")]


def test_a_reference_in_a_link_or_a_title_is_its_number_alone(course):
    article = course.article("# On \\ref{t}\n\n[see \\ref{t}](#t)\n\n" + block("theorem", "t"))
    assert '<a href="#t">see 1</a>' in article
    assert "<title>On 1</title>" in course.page()


def test_a_label_of_two_other_pages_is_ambiguous_but_a_page_finds_its_own(course):
    course.write("a.md", equation("e") + r"\eqref{e}")
    course.write("b.md", "Text.\n\n" + equation("e"))
    assert course.faults(r"\eqref{e}") == [
        "index.md:1: 'e' is ambiguous, since it is a label at a.md:1 and b.md:3; rename one"
    ]
    course.build("Home.")
    assert references(course.page("a.html")) == [("#eq:e", "(1.1)")]


@pytest.mark.parametrize(
    ("markdown", "fault"),
    [
        (r"\ref{bets}", "nothing is labelled 'bets'; did you mean 'best'?"),
        (r"\ref{later}", "'later' is in draft.md, which is a draft; publish that page"),
        ("{{ plot.k99 }}", "the figure 'plot' is in draft.md, which is a draft"),
        ("## Units \n\n\\ref{units}", "'units' has no number; link to it, as in [text](#units)"),
        (block("lemma", "a b"), "'a b' cannot be an id"),
        (block("lemma", "x") * 2, "the id 'x' is already used on line 2"),
        ("/// lemma\n    title: Mine\n\nText.\n///", "takes one id, and no 'title'"),
    ],
)
def test_faults(course, markdown, fault):
    course.write("a.md", block("theorem", "best"))
    course.write("draft.md", "---\ndraft: true\n---\n" + equation("later") + picture("plot"))
    (line,) = course.faults(markdown)
    assert fault in line


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_a_picture_file_shares_the_figures_counter(course, gap):
    course.write("a.png", png(1))
    still = block("figure", "bench", f"![A bench](a.png){gap}The *bench*.")
    markup = course.article(picture(source="shapes", steps=2) + f"\n{still}See \\ref{{bench}}.")
    assert references(markup) == [("#bench", "2")]
    assert "<figcaption><b>Figure\xa02.</b> The <em>bench</em>.</figcaption>" in markup
    assert "a.png" in course.files()


def test_tables_have_a_counter_and_need_no_caption(course):
    rows = "| a | b |\n|---|---|\n| 1 | 2 |"
    tables = block("table", "t", f"{rows}\n\nSums.") + block("table", "u", rows)
    markup = course.article(block("theorem") + tables + r"\ref{u}")
    assert words(markup).endswith("a b 1 2 Table 1. Sums. a b 1 2 Table 2. 2")


def test_a_figure_with_neither_a_kind_nor_a_picture_is_a_fault(course):
    (fault,) = course.faults(block("figure", "f"))
    assert fault.startswith("index.md:1: this figure has no kind")


@pytest.mark.parametrize(
    ("kind", "body", "caption"),
    [
        ("figure", '<img src="a.png" alt="">\nWords.', "Words."),
        ("figure", "![A][r]\nWords.\n\n[r]: a.png", "Words."),
        ("figure", "![A](a.png)\n\nWords.[^n]\n\n[^n]: A note.", "Words. 1"),
        ("figure", "Above.\n\n![A](a.png)", ""),
        ("table", "| a |\n|---|\n| 1 |\nWords.", "Words."),
        ("table", "Above.\n\n<table><tr><td>1</td></tr></table>", ""),
    ],
)
def test_the_caption_is_the_words_below(course, kind, body, caption):
    course.write("a.png", png(1))
    (found,) = re.findall(r"(?s)</b>(.*)</figcaption>", course.article(block(kind, text=body)))
    assert words(found) == caption


def test_a_value_asked_of_a_picture_file_says_that_it_has_none(course):
    course.write("a.png", png(1))
    (fault,) = course.faults(block("figure", "bench", "![A](a.png)") + "{{ bench.k90 }}")
    assert "'bench' is a picture file, which has no values" in fault
