"""The TeX that people type, macros, and numbered equations."""

import html
import re

import pytest
from markup import outline, shown
from math_core import LatexToMathML


def mathml(tex, display=False):
    return LatexToMathML().convert_with_local_state(tex, displaystyle=display)


@pytest.mark.parametrize(
    "tex", [r"\mathbf{u}_{1} + \mathbf{v}_{1}", "a*b*c", r"\frac{{a}}{b}", "a<b", r"\{a\}\,[b](c)"]
)
def test_tex_reaches_the_converter_unchanged(course, tex):
    assert mathml(tex) in course.article(f"Take ${tex}$ here.")


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (r"a, \dotsc, b + \dotsb", r"a, \ldots, b + \cdots"),
        (r"\begin{split}a &= b \cr &= c\end{split}", r"\begin{aligned}a &= b \\ &= c\end{aligned}"),
        (r"a &= b \\ &= c \\", r"\begin{aligned}a &= b \\ &= c\end{aligned}"),
        (r"\displaylines{a \\ b}", r"\begin{gathered}a \\ b\end{gathered}"),
        (r"\begin{eqnarray}a &=& b\end{eqnarray}", r"\begin{align}a &= b\end{align}"),
        (r"\begin{pmatrix}a \\[2pt] b \\ \end{pmatrix}", r"\begin{pmatrix}a \\ b\end{pmatrix}"),
        (r"\begin{array}{*{2}{c}}a & b\end{array}", r"\begin{array}{cc}a & b\end{array}"),
        (r"\text{if $x_1$ is}", r"{\text{if }{x_1}\text{ is}}"),
        (r"\left< a \right>", r"\left\langle a \right\rangle"),
        (r"\large a", "a"),
        (r"\color{#f00} a", r"\color{red} a"),
        (r"\mathbf{u}\_{1} \* a &lt; \\{b\\}", r"\mathbf{u}_{1} * a < \{b\}"),
        ("95% + a", r"95\% + a"),
        ("2.5 % + a", r"2.5 \% + a"),
        ("x^2 % note", "x^2"),
        ("x_1% note", "x_1"),
        ("a = 5 % note", "a = 5"),
        (r"\mathrm{a}\_1", r"\mathrm{a}\_1"),
        ("a % remark\n+ b", "a + b"),
        (r"5\,% + y", r"5\,\% + y"),
        (r"5~% of y", r"5~\% of y"),
        ("\nr = 5% + y\n", r"r = 5\% + y"),
        ("\nr = 5%\n", r"r = 5\%"),
        ("\na = 5 % a {remark\n% + 7% \\label{x}\n+ b % - c\n+ d%\n+ e\n", "a = 5 + b + d + e"),
        ("\\begin{matrix}a\n\\end{matrix}%\n", r"\begin{matrix}a\end{matrix}"),
        ("\na \\\n+ b\n", r"a \ + b"),
        ("\na \\\\\\\nb\n", r"\begin{gathered}a \\ b\end{gathered}"),
        (r"a \\\\ b", r"\begin{gathered}a \\ b\end{gathered}"),
        (r"\bigg{|} a \Big{\}} \big{\langle}b", r"\bigg| a \Big\} \big\langle b"),
        (r"\left{(} a \right{>}", r"\left( a \right\rangle"),
        (r"a *{2}{c} @{}", r"a * {2}{c} @ {}"),
        (r"\begin{array}[t]{@{}l@{}}a\end{array}", r"\begin{array}{l}a\end{array}"),
        (r"\begin{array}{}a\end{array}", r"\begin{array}{c}a\end{array}"),
        (r"\begin{array}{c}\hline\hline a\end{array}", r"\begin{array}{c}\hline a\end{array}"),
        (r"a \tag 1", r"\begin{equation}a \tag{1}\end{equation}"),
        (r"\begin{alignat*}{2}a &= b\end{alignat*}", r"\begin{align*}a &= b\end{align*}"),
        (r"\begin{flalign}a &= b\end{flalign}", r"\begin{align}a &= b\end{align}"),
        (r"\begin{multlined}a \\ b\end{multlined}", r"\begin{gathered}a \\ b\end{gathered}"),
        (r"\begin{displaymath}a\end{displaymath}", "a"),
        (r"\begin{subequations}a\end{subequations}", "a"),
        (r"\begin{smallmatrix}a\end{smallmatrix}", r"\begin{subarray}{c}a\end{subarray}"),
        (r"\begin{bmatrix*}[r]a\end{bmatrix*}", r"\begin{bmatrix}a\end{bmatrix}"),
        (r"\substack{a \\ b}", r"\begin{subarray}{c}a \\ b\end{subarray}"),
        (r"\eqalign{a &= b}", r"\begin{aligned}a &= b\end{aligned}"),
        *[
            (rf"\{name}{{a & b}}", rf"\begin{{{name}}}a & b\end{{{name}}}")
            for name in ("matrix", "pmatrix", "cases")
        ],
        (r"\mbox{a}+\textnormal{b}+\intertext{c}", r"\text{a}+\text{b}+\text{c}"),
        (r"\TeX + \LaTeX", r"\text{TeX} + \text{LaTeX}"),
        (r"a \hspace*{2px} \hfill \enskip b", r"a \hspace{2pt} \quad \quad b"),
        (r"\require{cancel} a \vspace{1em} \allowbreak b", "a b"),
        (r"\smash[b]{a} \ensuremath{b} \mathnormal{c} \vcenter{d}", "abcd"),
        (r"\clap{a} \llap{b} \rlap{c} \mathclap{d} \mathllap{e} \mathrlap{f}", "abcdef"),
        (r"a \not\!= b \not\implies c \not\iff d", r"a \not= b ⇏ c ⇎ d"),
        (r"\underbrace{a}\limits_b", r"\underbrace{a}_b"),
        (r"\mathbbm{1} \mathds{R} \pmb{x}", r"\mathbb{1} \mathbb{R} \boldsymbol{x}"),
        (r"\dotsi \dotsm \dotso \hdots \mathellipsis", r"\cdots \cdots \ldots \ldots \ldots"),
        (r"a \centerdot b \smallsetminus c \varpropto d", r"a \cdot b \setminus c \propto d"),
        (r"a \thicksim b \thickapprox c \qed \qedhere", r"a \sim b \approx c \square \quad\square"),
        (r"\intop \varliminf \varlimsup", r"\int \liminf \limsup"),
        (r"\textcolor{navy}{a} b", r"{\color[HTML]{000080} a} b"),
    ],
)
def test_other_spellings(course, typed, meant):
    assert html.unescape(mathml(meant, display=True)) in html.unescape(
        course.article(f"$${typed}$$")
    )


def test_an_inline_percentage_keeps_the_rest_of_its_formula(course):
    assert shown(course, r"$5\,% + y$, $5% of 2%$ $$9%$$") == "<p>⟨5%+y⟩, ⟨5%of2%⟩ ⟨9%⟩</p>"


@pytest.mark.parametrize(
    ("markdown", "line"),
    [
        ("$p% + y$", 1),
        ("$(100 - p)%$", 1),
        ("$n % 2$", 1),
        ("$5 % of x$", 1),
        ("$$n % 2$$.", 1),
        ("$$\nr = 5 % + y\n$$", 2),
        ("$$\na\n+ 5% of y\n$$", 3),
        ("$$\nr = p%\n$$", 2),
    ],
)
def test_a_percent_sign_in_doubt_is_a_fault(course, markdown, line):
    (fault,) = course.faults(markdown)
    assert fault.startswith(f"index.md:{line}: wrong TeX: this % would hide the rest of its line")


@pytest.mark.parametrize("top", ["", r"\hline"])
@pytest.mark.parametrize("columns", ["|c|c|", "cc"])
def test_a_last_rule_closes_the_grid(course, columns, top):
    rows = rf"{top} a & \begin{{matrix}}b\end{{matrix}} \\ \hline c & d \\ \hline"
    article = course.article(rf"$$\begin{{array}}{{{columns}}} {rows} \end{{array}}$$")
    assert article.count("<mtr>") == 3  # with that of the inner matrix
    outer, inner = re.findall("<mtable[^>]*>", article)
    assert "border-bottom: 0.05em solid" in outer
    assert "border" not in inner


def test_a_sized_bracket_in_a_numbered_equation_has_a_row(course):
    assert course.article(r"$$\Big( a \Big) \label{a}$$").count("<mrow><mo minsize") == 2


def test_rows_in_a_sentence_stay_apart(course):
    assert course.article(r"So $x = 1 \\ y = 2$ and $z \\$ hold.").count("<mtr>") == 2


def test_signs_in_text_keep_their_spaces(course):
    assert shown(course, r"$\text{5\% of a_b & #c}$") == "<p>⟨5% of a_b & #c⟩</p>"


@pytest.mark.parametrize(
    ("tex", "symbols"),
    [
        (r"\mathop{\mathrm{argmin}}_x", "argminx"),
        (r"\mathop{\mathbb{E}}\limits_x", "𝔼x"),
        (r"\mathop{\mathbb{E}}_x f \label{a}", "𝔼xf(1)"),
        (r"\DeclareMathOperator*{\E}{\mathbb{E}} \E_x", "𝔼x"),
    ],
)
def test_an_operator_takes_limits_below(course, tex, symbols):
    assert shown(course, f"$${tex}$$") == f"<p>⟦{symbols}⟧</p>"
    assert "<munder>" in course.page()


@pytest.mark.parametrize(
    ("definition", "use", "symbols"),
    [
        (r"$\newcommand{\R}{\mathbb{R}}$", r"\R^n", "ℝn"),
        (r"$$\newcommand{\norm}[1]{\lVert#1\rVert}$$", r"\norm{x}", "‖x‖"),
        (r"\newcommand{\half}{\frac12}", r"\half", "12"),
        (r"$\def\half{\frac12}$", r"\half", "12"),
        (r"$\DeclareMathOperator{\tr}{tr}$", r"\tr A", "trA"),
        (r"$\newcommand{\p}[2][2]{#2_#1}$", r"\p{x} + \p[\infty]{y}", "x2+y∞"),
        (r"$\def\lp{\left(} \newcommand{\rp}{\right)}$", r"\lp x \rp", "(x)"),
    ],
)
def test_a_macro_carries_forward(course, definition, use, symbols):
    assert shown(course, f"{definition}\n\n${use}$") == f"<p>⟨{symbols}⟩</p>"


def test_a_macro_stays_in_its_page(course):
    course.write("later.md", r"$\mine$")
    (fault,) = course.faults(r"$\newcommand{\mine}{x}\mine$")
    assert fault.startswith('later.md:1: wrong TeX: Unknown command "\\mine"')


@pytest.mark.parametrize("name", ["kept", "dropped", "first", "second"])
def test_concept_colours_follow_the_theme(course, name):
    assert f'style="color:var(--{name});"><mi>x</mi>' in course.article(f"$\\{name}{{x}}$")


def test_references_look_both_ways(course):
    text = shown(
        course,
        "See \\eqref{b}.\n\n$$x \\label{a}$$\n\n$$y$$\n\n"
        "$$ \\label{b}\n\\begin{split} z &= 1 \\\\ &= 2 \\end{split}\n$$\n\n"
        "By \\ref{a} and $\\eqref{b}$.",
    )
    assert re.sub("</?a>", "", text) == (
        "<p>See (2).</p><p>⟦x(1)⟧</p><p>⟦y⟧</p><p>⟦z=1=2(2)⟧</p><p>By 1 and ⟨(2)⟩.</p>"
    )
    assert re.findall(r'href="#eq:([ab])"', course.page()) == ["b", "a", "b"]
    assert re.findall(r'id="eq:([ab])"', course.page()) == ["a", "b"]


@pytest.mark.parametrize(
    ("tag", "number"),
    [("2.1", "2.1"), (r"$\star$", "⋆"), (r"\dagger", "†"), ("Bayes, again", "Bayes, again")],
)
def test_tags(course, tag, number):
    text = shown(course, f"$$x \\tag{{{tag}}} \\label{{a}}$$\n\n\\eqref{{a}}")
    assert re.sub("</?a>", "", text) == f"<p>⟦x({number})⟧</p><p>({number})</p>"


@pytest.mark.parametrize(
    ("tex", "symbols"),
    [
        (r"\begin{aligned} a &= b \tag{i} \\ c &= d \tag{ii} \end{aligned}", "a=b(i)c=d(ii)"),
        (r"a \label{p} \\ b \label{q}", "a(1)b(2)"),
        (r"\begin{align} \begin{split} a \label{p} \\ b \end{split} \\ c \end{align}", "ab(1)c(2)"),
        (r"\begin{align} a \nonumber \\ b \\ \end{align}", "ab(1)"),
        (r"\begin{equation*} a \end{equation*}", "a"),
    ],
)
def test_each_row_keeps_its_number(course, tex, symbols):
    assert f"⟦{symbols}⟧" in outline(course.article(f"$${tex}$$"))


@pytest.mark.parametrize(
    ("markdown", "words"),
    [
        (r"$$x \label{eq:svd}$$ \eqref{eq:sdv}", "did you mean 'eq:svd'?"),
        (r"$$x \label{a}$$ $$y \label{a}$$", "the label 'a' is already used"),
        (r"$\frac{1}{2$", "wrong TeX"),
        (r"$\\alpha$", r"write \alpha"),
        (r"$\def\a{\a}\a$", "wrong TeX"),
        (r"$\def\a{\mathop{\a}}\a$", "nested too deeply"),
        pytest.param("$" + "{" * 50_000 + "$", "nested too deeply", id="braces"),
    ],
)
def test_wrong_tex(course, markdown, words):
    (fault,) = course.faults(markdown)
    assert fault.startswith("index.md:1: ")
    assert words in fault


@pytest.mark.parametrize(
    ("tex", "symbols"),
    [
        (r"\text{file}\_a", "file_a"),
        (r"f'\'(x)", "f″(x)"),
        (r"\text{a % {b} c}", "a % b c"),
        (r"\text{PACKEDabc}", "PACKEDabc"),
        (r"\text{PACKED61}", "PACKED61"),
    ],
)
def test_text_is_shown_as_typed(course, tex, symbols):
    assert shown(course, f"${tex}$") == f"<p>⟨{symbols}⟩</p>"
