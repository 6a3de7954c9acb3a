"""A figure's HTML comes from the last build only while nothing that it rests on has changed."""

from support import ROOT, figure, fresh_files

FORMULA = r"""
from lessonkit.api import Figure, Formula, Frame
def figure():
    return Figure(range(200), lambda k: Frame({"f": Formula(rf"\half {k}")}))
"""


def test_a_cached_build_equals_a_fresh_one_after_each_change(course):
    block, own = figure("mine", caption="One."), course.root / "templates"
    course.write("figures/mine.py", FORMULA)
    course.write("site.toml", "[macros]\nhalf = '0.5'\n")
    course.build(block)
    own.mkdir()
    (own / "mark.txt").write_text("A mark.")
    template = (ROOT / "templates/figure.html").read_text() + "{{ theme.asset('mark.txt') }}"
    changes = [
        lambda: course.write("index.md", f"Prose.\n\n{block}"),
        lambda: course.write("index.md", block.replace("One.", "Two.")),
        lambda: course.write("index.md", figure("mine", "first") + block),
        lambda: course.write("other.md", "[Five](index.md#f?k=5)"),
        lambda: course.write("site.toml", "[macros]\nhalf = '1/2'\n"),
        lambda: course.write("figures/mine.py", FORMULA.replace("{k}", "{k + 1}")),
        lambda: (own / "figure.html").write_text(template),
        lambda: course.write("index.md", f"Prose again.\n\n{block}"),
        lambda: (own / "mark.txt").write_text("Another mark."),
    ]
    for change in changes:
        before = course.files()
        change()
        course.build()
        assert before != course.files() == fresh_files(course)
