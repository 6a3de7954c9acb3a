"""The shipped lesson as a whole: its page, its links and its budgets."""

import gzip
import re

from support import ROOT, Course

CHAPTER = (ROOT / "content/index.md").read_text(encoding="utf-8")


def test_every_figure_has_a_task_above_it_and_chosen_stills():
    blocks = re.findall(r"(.*)\n\n/// figure .*\n((?:    .*\n)+)", CHAPTER)
    assert len(blocks) == CHAPTER.count("/// figure")
    assert [task for task, options in blocks if task[-2:] != "**" or "stills:" not in options] == []


def test_figures_can_be_chosen_from_dragged_and_set_from_the_prose(lesson):
    figures = re.findall(r"(?s)<figure.*?</figure>", lesson.page())
    assert sum('type="radio"' in figure for figure in figures) >= 6
    assert sum("data-drag" in figure for figure in figures) >= 4
    assert len(re.findall(r'href="#[\w-]+\?', lesson.page())) >= 15


def test_a_link_that_names_a_rank_or_an_angle_sets_it(lesson):
    links = re.findall(r'href="#[\w-]+\?[^"]*\b(?:k|angle)=(\d+)"[^>]*>([^<]*)<', lesson.page())
    named = [
        (value, found[0]) for value, text in links if (found := re.search(r"\d+(?=°?$)", text))
    ]
    assert len(named) >= 10 and [pair for pair in named if pair[0] != pair[1]] == []


def test_no_number_of_a_figure_statement_or_exercise_is_typed():
    assert (
        re.findall(r"(?i)\b(?:figure|theorem|example|exercise|equation)s?\s+\(?\d", CHAPTER) == []
    )


def test_every_work_in_the_bibliography_is_cited():
    works = re.findall(r"(?m)^@\w+\{(\w+),", (ROOT / "content/references.bib").read_text("utf-8"))
    assert works and set(re.findall(r"\[@(\w+)", CHAPTER)) == set(works)


def test_every_data_file_is_credited():
    credits = (ROOT / "content/data/CREDITS.txt").read_text(encoding="utf-8")
    names = {file.name for file in (ROOT / "content/data").iterdir()} - {"CREDITS.txt"}
    assert set(re.findall(r"(?m)^\w+\.\w+", credits)) == names


def test_no_source_syntax_reaches_the_reader(lesson):
    article = re.sub(
        r"(?s)<script.*?</script>|<[^>]*>", "", lesson.page().partition("<article>")[2]
    )
    assert re.findall(r"\$|\{\{|///|\[@|\\[a-z]+|[\x02\x03]", article) == []


def test_no_two_elements_share_an_id(lesson):
    ids = re.findall(r' id="([^"]*)"', lesson.page())
    assert {"layers", "eq:layers"} <= set(ids) and len(ids) == len(set(ids))


def test_the_script_and_the_site_are_within_their_budgets(lesson):
    files = lesson.files()
    (script,) = re.findall(r'<script[^>]* src="([^"]*)"', lesson.page())
    assert len(gzip.compress(files[script])) <= 4096
    assert sum(len(data) for name, data in files.items() if "offline/" not in name) <= 12_000_000


def test_two_builds_give_the_same_bytes(lesson, tmp_path):
    again = Course(tmp_path, lesson.content)
    process = again.start("--single-file")
    assert process.communicate() and process.returncode == 0
    assert again.files() == lesson.files()
