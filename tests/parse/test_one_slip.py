"""One slip gives one fault, at its cause, and hides no other slip."""

import difflib

import pytest
from support import picture

FILES = {
    "site.toml": """\
title = "Course"
[macros]
EE = '\\mathbb{E}'
""",
    "one.md": """\
---
title: "One"
---
$\\newcommand{\\rk}{r}$ and $\\EE x$, $\\rk$.

/// figure | image-rank
    id: shapes
    source: shapes
    start: 6
///

<!-- private -->

/// theorem | Best
    id: best

```python
x = 1
```

$$
\\rk \\label{eq}
$$
///

## The units {#units}

## Last part

```text
y
```
""",
    "index.md": """\
\\ref{best} \\eqref{eq} \\ref{shapes} {{ shapes.k99 }} $\\EE {{ shapes.at[k=2].error }}$

[a](one.md#units) [b](one.md#last-part) [c](one.md#shapes?k=2) [d](one.md#best)
""",
}


def write(course, name="", right="", slip=""):
    for file, text in FILES.items():
        course.write(file, text.replace(right, slip, 1) if file == name else text)


def test_with_no_slip_it_builds(course):
    write(course)
    assert course.build().err == ""


@pytest.mark.parametrize(
    ("right", "slip", "fault"),
    [
        ('"Course"', '"Course', "site.toml:1: this is not valid TOML"),
        ("[macros]", "[macro]", "site.toml:2: unknown setting 'macro'"),
        ("[macros]\n", "A = '\\alpha'\n", "site.toml:2: 'A' is no setting; put [macros] above"),
        ("\\mathbb", "\\mathbbb", "site.toml:3: the macro 'EE' is wrong"),
        ('"One"', '"One', "one.md:2: not valid YAML"),
        ('"One"\n---', '"One"', "one.md:1: the front matter never ends"),
        ("{r}$", "{r}", "one.md:4: this $ is never closed"),
        ("start: 6", "start:6", "one.md:9: a space is missing after the colon; write 'start: 6'"),
        ("    start: 6", "start:6", "one.md:9: "),
        ("id: shapes", "id:shapes", "one.md:7: a space is missing"),
        ("    id: shapes\n", "", "one.md:6: this figure has no id"),
        ("source: shapes", "source shapes", "one.md:8: not valid YAML"),
        ("/// figure", "// figure", "one.md:6: a block opens with three slashes"),
        ("/// figure", "/// figur", "one.md:6: unknown block 'figur'"),
        ("image-rank", "image-rnak", "one.md:6: unknown kind"),
        ("6\n///", "6", "one.md:6: this /// figure is never closed"),
        (" -->", "", "one.md:12: this comment is never closed"),
        ("/// theorem", "/// theorme", "one.md:14: unknown block 'theorme'"),
        ("id: best", "id best", "one.md:15: an id follows a colon"),
        ("1\n```", "1", "one.md:17: this ``` takes the text below it for code"),
        ("$$\n///", "$$", "one.md:14: this /// theorem is never closed"),
        ("$$\n///", "$\n///", "one.md:21: this $$ is never closed"),
        ("\\rk \\label", "\\rkk \\label", "one.md:22: wrong TeX"),
    ],
)
def test_one_slip(course, right, slip, fault):
    write(course, fault.partition(":")[0], right, slip)
    (line,) = course.faults()
    assert line.startswith(fault)


def test_only_the_first_of_many_unknown_names_are_searched_for(course, monkeypatch):
    searches = []
    monkeypatch.setattr(difflib, "get_close_matches", lambda *a, **_: searches.append(a))
    course.write("references.bib", "@misc{k, title = {A}}")
    lines = (f"\\ref{{a{i}}} {{{{ b{i}.k }}}} [@c{i}]" for i in range(200))
    assert len(course.faults("\n".join(lines))) == 600
    assert len(searches) == 60


def test_other_slips_are_still_found_and_the_settings_come_first(course):
    write(course, "one.md", "start: 6", "start:6")
    course.write("site.toml", FILES["site.toml"].replace('"Course"', '"Course'))
    course.write("a.md", "$\\fracc$\n\n\\ref{worst}\n\n{{ other.k }}\n\n[a](one.md#first)")
    places = [line.partition(": ")[0] for line in course.faults()]
    assert places == ["site.toml:1", "a.md:1", "a.md:3", "a.md:5", "a.md:7", "one.md:9"]


@pytest.mark.parametrize(
    ("markdown", "advice"),
    [
        ("![](plot.svg)", "did you mean '../plot.svg'?"),
        ("![](pictures/deep.svg)", "did you mean '../pictures/deep.svg'?"),
        ("[a](#moved)", "link to ../index.md#moved"),
        ("[a](../other.md#moved)", "link to ../index.md#moved"),
        ("[a](../other.md#sketch)", "'sketch' is in draft.md, which is a draft"),
        ("\\ref{sketch}", "'sketch' is in draft.md, which is a draft"),
    ],
)
def test_the_advice_says_where_a_thing_is(course, markdown, advice):
    for name in ("plot.svg", "pictures/deep.svg", "week/plots.svg"):
        course.write(name, '<svg xmlns="http://www.w3.org/2000/svg"/>')
    course.write("other.md", "## Move")
    course.write("draft.md", "---\ndraft: true\n---\n" + picture("sketch"))
    course.write("week/a.md", markdown)
    (fault,) = course.faults("## Moved")
    assert advice in fault
