"""Citations, and the works that they name in references.bib."""

import html
import re
import subprocess
import sys

import pytest
from support import ROOT, picture

BIB = r"""
% Kept by someone@example.org
@article{eckart1936,
  author = {Eckart, Carl and Young, Gale},
  title = {The approximation of one matrix by another of lower rank},
  journal = {Psychometrika}, volume = 1, number = {3}, pages = {211--218}, year = 1936,
  month = sept, doi = {10.1007/BF02288367},
  note = {PRIVATE}, abstract = {PRIVATE}, annote = {PRIVATE}, keywords = {PRIVATE},
  file = {Full Text:C\:\\Users\\PRIVATE\\a.pdf:application/pdf},
}
@book{doi:10.1/g&v, author = {Gene Golub and Van Loan, Charles and A. Third}, title = {Matrices},
  year = {2013}, url = {file:///home/PRIVATE/a.pdf}}
@misc{uncited, author = {PRIVATE}, title = {PRIVATE}}
"""


def text_of(markup):
    return html.unescape(re.sub(r"<[^>]*>", "", markup)).replace("\xa0", " ").strip()


def listed(markup):
    return [text_of(item) for item in re.findall(r'<li id="lk-ref-.*', markup)]


@pytest.fixture
def library(course):
    course.write("references.bib", BIB)
    return course


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("[@eckart1936]", "(Eckart and Young 1936)"),
        (
            "[see @eckart1936;\n@doi:10.1/g&v, p. 3; *and* $x$]",
            "(see Eckart and Young 1936; Golub et al. 2013, p. 3; and x)",
        ),
        ("[@eckart1936, @doi:10.1/g&v]", "(Eckart and Young 1936; Golub et al. 2013)"),
        ("They [-@eckart1936] did.", "They (1936) did."),
        ("By @eckart1936.", "By Eckart and Young (1936)."),
        ("[1][@eckart1936]", "[1](Eckart and Young 1936)"),
        (r"`[@a]` [\@a] a@b.example [to a@b.example]", "[@a] [@a] a@b.example [to a@b.example]"),
        ("[@a](https://a.example) and @b", "@a and @b"),
    ],
)
def test_in_the_prose(library, typed, shown):
    assert text_of(library.article(typed).partition("</p>")[0]) == shown


def test_a_page_lists_what_it_cites_and_nothing_else_is_published(library):
    library.write("a.md", picture(source="shapes", caption="From [@eckart1936]."))
    library.write("b.md", "---\nsolutions: false\n---\n/// solution\n[@uncited]\n///")
    library.write("c.md", "---\ndraft: true\n---\n[@uncited] [@unknown]")
    library.build("[@doi:10.1/g&v] [@eckart1936] [@eckart1936]", "--single-file")
    eckart = (
        "Eckart, Carl, and Gale Young. 1936. “The approximation of one matrix by another of lower "
        "rank.” Psychometrika 1 (3): 211–218. https://doi.org/10.1007/BF02288367"
    )
    page = library.page()
    assert listed(page) == [eckart, "Golub, Gene, Charles Van Loan, and A. Third. 2013. Matrices."]
    assert set(re.findall(r'href="#(lk-ref[^"]*)', page)) == set(
        re.findall('id="(lk-ref[^"]*)', page)
    )
    assert listed(library.page("a.html")) == [eckart]
    assert "References" not in library.page("b.html")
    assert not [n for n, data in library.files().items() if b"PRIVATE" in data or ".bib" in n]


def test_the_file_itself_cannot_be_linked(library):
    assert "may hold private notes" in library.faults("[all](references.bib)")[0]


def test_a_last_heading_names_the_list_and_footnotes_follow_it(library):
    article = library.article("Text.[^a]\n\n## Literatur\n\n[^a]: [@eckart1936]")
    assert re.findall(r'<h2[^>]*>(\w+)|class="(works|footnote)"', article) == [
        ("Literatur", ""),
        ("", "works"),
        ("", "footnote"),
    ]


@pytest.mark.parametrize(
    ("entry", "cited", "work"),
    [
        (  # Google Scholar
            r"""@inproceedings{k, title={Rank-$k$ {SVD} \& more?}, booktitle={Proc. of X},
            author={Erd{\H{o}}s, Paul and Mart{\'\i}n, Jos{\'e} and others}, pages={1-9},
            year={2001}, organization={IEEE}}""",
            "Erdős et al. 2001",
            "Erdős, Paul, José Martín, et al. 2001. “Rank-k SVD & more?” In Proc. of X, 1–9. IEEE.",
        ),
        (  # Zotero
            r"""@misc{k, title = {A {\textless}b{\textgreater} {Tutorial}: 5\% of it},
            url = {http://a.example/~x/a_b%20c?d=1&e=2}, urldate = {2020-01-01},
            author = {{World Health Organization}}, month = apr, year = {2014}}""",
            "World Health Organization 2014",
            "World Health Organization. 2014. “A <b> Tutorial: 5% of it.” "
            "http://a.example/~x/a_b%20c?d=1&e=2",
        ),
        (  # Better BibLaTeX
            r"""@thesis{k, title = {On \mkbibemph{{{Apis}}}}, type = {phdthesis}, date = {1999-03},
            author = {family=Waals, given=Jo, prefix=van der, useprefix=true}, institution = {ETH},
            % doi = {10.1/hidden},
            eprint = {1404.1100}, eprinttype = {arXiv}}""",
            "van der Waals 1999",
            "van der Waals, Jo. 1999. “On Apis.” PhD thesis, ETH. https://arxiv.org/abs/1404.1100",
        ),
        (
            r"""@STRING{Pub = "Spr" # "inger"} @Book(k, EDITOR = "Bj{\o}rn \v{S}koda, Jr, A.",
            TITLE = "M{\"u}{\ss}ig", publisher = pub, edition = 2, doi={https://doi.org/10.1/a\_b})""",
            "Bjørn Škoda n.d.",
            "Bjørn Škoda, A., Jr, ed. n.d. Müßig. 2nd ed. Springer. https://doi.org/10.1/a_b",
        ),
        (
            """@incollection{k, title = {Part}, crossref = {whole}}
            @book{whole, title = {Whole}, year = 1990}""",
            "“Part” 1990",
            "“Part.” 1990. In Whole.",
        ),
    ],
)
def test_as_reference_managers_write_it(course, entry, cited, work):
    course.write("references.bib", entry)
    assert course.build("[@k]").err == ""
    article = course.article()
    assert text_of(article.partition("</p>")[0]) == f"({cited})"
    assert listed(article) == [work]


def test_control_characters_cannot_pass_for_a_slot(course):
    course.write("references.bib", "@ misc{k, title = {A\x02m7\x03\x1b[0m}}\n@Comment as typed")
    assert listed(course.article("[@k]")) == ["“Am7.” n.d."]


def test_works_that_would_be_cited_alike_get_letters(course):
    entries = [f"@misc{{{t}, author = {{Li, A}}, title = {{{t}}}, year = 2020}}\n" for t in "zyxx"]
    course.write("references.bib", "".join(entries))
    assert text_of(course.article("[@z; @y]")).startswith("(Li 2020b; Li 2020a)")


@pytest.mark.parametrize(
    ("entry", "fault"),
    [
        ("@misc{k,\n title = {A}\n year = 1}", "4: the entry 'k' is broken here"),
        ("@misc{k,\n title = {A,\n year = 1}", "2: the entry 'k' never ends"),
        ("@misc{k,\n title = {A}},\n year = 1}", "3: the entry 'k' is broken here: a } ends it"),
        (
            "@misc{k, title = {A}}\n@misc{k, title = {B}}",
            "3: the key 'k' is already used on line 2",
        ),
        ("@misc{k, title = {A}, title = {B}}", "2: in the entry 'k', its title is given twice"),
        ("@misc{k, title = {A}, journal = jacm}", "2: in the entry 'k', no @string defines its"),
        ("@misc{k, author = {A B, C D, E F, G H}}", "2: in the entry 'k', its author has too many"),
        ("@misc{k, year = 1}", "2: in the entry 'k', it has neither an author nor a title"),
    ],
)
def test_a_broken_entry_is_one_fault_with_its_line(course, entry, fault):
    course.write("references.bib", f"\n{entry}\n{BIB}")
    for _ in ("parsed", "recalled"):
        (line,) = course.faults("[@k] [@eckart1936]\n\n[@k]")
        assert line.startswith(f"references.bib:{fault}")


def test_an_unknown_key_is_a_fault_with_its_line(library):
    assert library.faults("One\ntwo [@eckart1936;\n@eckart1963].") == [
        "index.md:3: references.bib has no key 'eckart1963'; did you mean 'eckart1936'?"
    ]


def test_with_no_file_the_brackets_stay_and_the_build_says_so(course):
    assert "index.md:1: note: there is no references.bib" in course.build("[@alice]").err
    assert course.article() == "<p>[@alice]</p>"


def test_pybtex_is_imported_only_when_the_file_has_changed(library):
    def imports_pybtex():
        command = [sys.executable, "-X", "importtime", ROOT / "build.py", *library.arguments()]
        return (
            "pybtex" in subprocess.run(command, capture_output=True, text=True, check=True).stderr
        )

    library.build("[@eckart1936]")
    library.write("index.md", "[@doi:10.1/g&v]")
    assert not imports_pybtex()
    library.write("references.bib", BIB.replace("{2013}", "{2014}"))
    assert imports_pybtex()
    assert "Golub et al. 2014" in library.page()
