"""Withheld solutions are nowhere in the output, and the preview shows them."""

import re

import pytest
from markup import shown
from support import fresh_files, picture, png

from lessonkit.parse import read_lesson
from lessonkit.project import Project
from lessonkit.store import Store

WITHHOLD = "---\nsolutions: false\n---\n"
EXERCISE = "/// exercise\nFind it.[^hint]\n\n/// solution\n{}\n///\n///\n\n[^hint]: A hint.\n\n"
ANSWER = f"""\
# SECRET title

## SECRET section

It is $\\text{{SECRET}}$.[^why] ![SECRET](secret.png) [sheet](secret.csv) [more][far]
<img src="secret.png" id="SECRET-id">

```python
print("SECRET")
```

{picture("secret-figure", source="shapes", caption="SECRET caption")}
[far]: https://secret.example/
"""


def test_a_solution_is_folded(course):
    assert shown(course, "/// solution\nTwo.\n///") == (
        "<details> <summary>Solution</summary><p>Two.</p></details>"
    )


@pytest.mark.parametrize("where", ["site.toml", "front matter"])
def test_a_withheld_solution_leaves_no_trace_of_itself_or_of_an_earlier_build(course, where):
    course.write("secret.png", png(1))
    course.write("secret.csv", "a,b\n1,2\n")
    text = EXERCISE.format(ANSWER) + "[^why]: A SECRET footnote.\n"
    course.build(text, "--single-file")
    assert {"secret.png", "secret.csv", "data/secret-figure.json"} <= course.files().keys()
    if where == "site.toml":
        course.write("site.toml", "solutions = false")
    course.build(text if where == "site.toml" else WITHHOLD + text, "--single-file")
    withheld = course.files()
    course.write("index.md", "/// exercise\nFind it.[^hint]\n///\n\n[^hint]: A hint.\n")
    assert withheld == fresh_files(course, "--single-file")


def test_a_page_may_publish_its_solutions_when_the_site_does_not(course):
    course.write("site.toml", "solutions = false")
    assert "Two." in course.article("---\nsolutions: true\n---\n" + EXERCISE.format("Two."))


def test_no_number_shifts_when_solutions_are_released(course):
    text = EXERCISE.format(r"$$ a \label{a} $$") + "$$ b \\label{b} $$\n\n\\ref{b}"
    for front in ("", WITHHOLD):
        assert re.findall(r'"reference">(.*?)<', course.article(front + text)) == ["2"]


@pytest.mark.parametrize("use", [r"\ref{f}", "[it](#f)", "[it](#f?k=2)", "{{ f.k99 }}"])
def test_published_text_cannot_rest_on_a_withheld_solution(course, use):
    (fault,) = course.faults(WITHHOLD + use + "\n\n" + EXERCISE.format(picture(source="shapes")))
    assert fault.startswith("index.md:4: ")
    assert "'f' is in a solution that is withheld" in fault


def test_the_preview_adds_drafts_and_solutions_and_changes_no_number(course):
    course.write("index.md", WITHHOLD + EXERCISE.format(picture("answer")))
    course.write("1.md", "---\ndraft: true\n---\n" + picture("sketch"))
    course.write("2.md", "/// theorem\nText.\n///")
    course.cache.mkdir()
    project = Project(content=course.content, output=course.output, cache=course.cache)
    site, preview = (read_lesson(project, Store(course.cache), flag) for flag in (False, True))
    assert [(c.page, c.number) for c in site.chapters] == [("index.html", "1"), ("2.html", "2")]
    assert [(c.page, c.number) for c in preview.chapters if not c.draft] == [
        (c.page, c.number) for c in site.chapters
    ]
    assert [c.page for c in preview.chapters if c.draft] == ["1.html"]
    assert ([f.id for f in preview.figures], site.figures) == (["answer", "sketch"], ())
    assert '<details class="solution withheld">' in preview.chapters[0].html
    assert "<details" not in site.chapters[0].html


@pytest.mark.parametrize(
    "text",
    [
        "---\nsolution: false\n---\n",
        "---\nshow-solutions: no\n---\n",
        "---\nparams:\n  solutions: false\n---\n",
        "+++\nsolutions = false\n+++\n",
        "# Sheet\n\nsolutions: false\n\n",
    ],
)
def test_a_line_that_fails_to_withhold_them_is_a_fault(course, text):
    (fault,) = course.faults(text + EXERCISE.format("Two."))
    assert "would not withhold the solutions" in fault


@pytest.mark.parametrize(
    "text",
    ["<div>\n/// solution\nTwo.\n///\n</div>", "Find it.\n\n    /// solution\n    Two.\n    ///"],
)
def test_a_solution_that_would_be_shown_as_typed_is_a_fault(course, text):
    (fault,) = course.faults(WITHHOLD + text)
    assert "would be published" in fault


@pytest.mark.parametrize("text", ["/// details | Answer\nTwo.\n///", "> [!solution]-\n> Two."])
def test_an_answer_in_another_fold_out_gets_a_note(course, text):
    assert "index.md:4: note: this fold-out is published" in course.build(WITHHOLD + text).err
