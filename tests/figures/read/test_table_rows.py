"""Which lines and columns of a table are data, and what the author is told about the others."""

import random

import numpy as np
import pytest
from support import figure

from lessonkit.faults import ContentError, OptionError
from lessonkit.figures.read.table import read_table
from lessonkit.notes import taking_notes

HEAD = "student,maths,physics,art"
MARKS = [
    [62, 71, 55],
    [88, 79, 64],
    [45, 52, 90],
    [73, 94, 38],
    [91, 67, 77],
    [57, 43, 82],
    [69, 85, 49],
    [80, 58, 71],
]
ROWS = [f"pupil {'ABCDEFGH'[i]},{a},{b},{c}" for i, (a, b, c) in enumerate(MARKS)]
STATISTICS = {
    "sum": np.sum,
    "mean": np.mean,
    "median": np.median,
    "sample deviation": lambda values, axis: np.std(values, axis, ddof=1),
    "deviation": np.std,
}


@pytest.fixture
def read(tmp_path):
    def read(*lines, **options):
        (file := tmp_path / "t.csv").write_text("\n".join(lines) + "\n", encoding="utf-8")
        with taking_notes() as notes:
            table = read_table(file, **options)
        read.notes = [(note.place.line, note.message.removeprefix("note: ")) for note in notes]
        return table

    return read


@pytest.fixture
def faults(read):
    def faults(*lines, **options):
        with pytest.raises(ContentError) as caught:
            read(*lines, **options)
        return [(fault.place.line, fault.message) for fault in caught.value.faults]

    return faults


def row(label, numbers):
    return ",".join([label, *(f"{x:.10g}" for x in numbers)])


def summary(label, statistic, values=MARKS, digits=2):
    return row(label, statistic(values, axis=0).round(digits))


def inserted(line, at):
    return [HEAD, *ROWS[:at], line, *ROWS[at:]]


# Odd rows, comments and notes


@pytest.mark.parametrize("at", [0, 3, 8])
@pytest.mark.parametrize("odd", ["Alice,absent,excused,ill", "A,<0.1,<0.2,<1", ",<0.1,<0.2,<1"])
def test_an_odd_row_is_a_fault_wherever_it_stands(faults, odd, at):
    found = faults(*inserted(odd, at))
    assert [line for line, _ in found] == [at + 2] * 3
    assert "in column 'maths' is not a finite number" in found[0][1]


@pytest.mark.parametrize("at", [0, 3, 8])
def test_a_row_that_is_commented_out_is_passed_over(read, at):
    assert read(*inserted("# outlier,999,999,999", at)).values.tolist() == MARKS
    assert read.notes == [(at + 2, f"line {at + 2} is passed over as a comment")]


def test_a_hash_without_a_space_is_a_label_or_a_doubt(read, faults):
    assert len(read(*inserted("#9,11,22,37", 3)).values) == 9
    assert len(read(*inserted("#N/A,11,22,37", 3)).values) == 9
    [(line, message)] = faults(*inserted("#outlier,11,22,37", 3))
    assert line == 5 and "could be a comment or data" in message


def test_a_spreadsheets_errors_are_not_comments(read, faults):
    assert read("x,y", "#N/A,#N/A", "1,5", "4,2").dropped == 1
    assert faults("x,y", "1,5", "#REF!,#REF!", "4,2", "3,3")[0][0] == 3


def test_a_second_table_is_not_joined_to_the_first(faults):
    assert {line for line, _ in faults("x,y", "1,5", "4,2", "", "u,v", "30,70", "80,10")} == {5}


def test_every_line_that_is_passed_over_is_named(read):
    top = ["Marks", "Spring term", "", HEAD, ",%,%,%"]
    end = ["late,1,,3", summary("Total", np.sum), "", "Source: the office"]
    assert read(*top, *ROWS[:4], "# moved", HEAD, *ROWS[4:], *end).values.tolist() == MARKS
    assert sorted(read.notes) == [
        (1, "lines 1-2 are passed over as a title"),
        (5, "lines 5, 11 are passed over as units or names"),
        (10, "line 10 is passed over as a comment"),
        (16, "line 16 is passed over for a gap"),
        (17, "line 17 is passed over as a summary"),
        (19, "line 19 is passed over as a closing note"),
    ]


def test_the_check_of_limits_leaves_the_layout_to_the_options(course):
    course.write("t.csv", "\n".join(["a,b", *["1.5,2,3"] * 200, "", HEAD, *ROWS]))
    course.build(figure("pca", source="t.csv", steps=2, lines="[204-]"))
    assert course.data()["values"]["columns"] == HEAD.split(",")[1:]


def test_a_clean_table_has_no_notes_and_one_without_a_header_says_so(read):
    read(HEAD, *ROWS)
    assert read.notes == []
    assert read(*ROWS).values.tolist() == MARKS
    [(line, message)] = read.notes
    assert line == 1 and "no row names the columns" in message


def test_a_thousand_comments_are_one_note(read):
    assert read(*["# note"] * 1000, HEAD, *ROWS).values.tolist() == MARKS
    assert read.notes == [(1, "lines 1-1000 are passed over as a comment")]
    read(HEAD, *[f"# note\na,{i % 7},{i % 11},{i % 13}" for i in range(1000)])
    [(_, message)] = read.notes
    assert message.startswith("lines 2, 4, 6") and "400 and 800 more are passed over" in message


def test_the_build_prints_the_notes(course):
    course.write("t.csv", "\n".join(inserted("# outlier,999,999,999", 3)))
    run = course.build(figure("pca", source="t.csv", steps=2))
    assert "t.csv:5: note: line 5 is passed over as a comment" in run.out + run.err


# Summaries


@pytest.mark.parametrize("at", [0, 3, 8])
@pytest.mark.parametrize("label", ["Class average", "All", "Σ", "Zoe"])
@pytest.mark.parametrize("name", STATISTICS)
def test_a_summary_is_known_by_its_numbers(faults, name, label, at):
    [(line, message)] = faults(*inserted(summary(label, STATISTICS[name]), at))
    assert line == at + 2 and "could be data or a summary" in message


@pytest.mark.parametrize("at", [0, 3, 8])
@pytest.mark.parametrize(
    ("label", "name"),
    [("Total", "sum"), ("Grand Total", "sum"), ("Mean", "mean"), ("median", "median")],
)
def test_a_summary_that_its_label_names_is_left_out(read, name, label, at):
    table = read(*inserted(summary(label, STATISTICS[name]), at))
    assert (table.values.tolist(), table.summaries, table.dropped) == (MARKS, (label,), 0)


@pytest.mark.parametrize("at", [0, 1200, 3000])
@pytest.mark.parametrize("name", STATISTICS)
def test_a_summary_is_found_in_a_long_table(faults, name, at):
    values = np.random.default_rng(0).normal(900, 40, (3000, 10)).round(2)
    rows = [row("item", numbers) for numbers in values]
    rows.insert(at, summary("All", STATISTICS[name], values, digits=3))
    assert faults("name,a,b,c,d,e,f,g,h,i,j", *rows)[0][0] == at + 2


@pytest.mark.parametrize("statistic", [np.median, np.min, np.max])
def test_lines_settles_whether_a_row_is_a_summary(read, faults, statistic):
    values = MARKS[:7]
    lines = [HEAD, *ROWS[:7], summary("Typical", statistic, values)]
    [(line, message)] = faults(*lines)
    assert line == 9 and "could be data or a summary" in message and "'lines: [2-8]'" in message
    assert read(*lines, lines="2-8").values.tolist() == values
    assert len(read(*lines, lines="2-").values) == 8


def test_a_real_row_is_not_dropped_for_holding_most_of_the_medians(faults):
    rows = [[934.17, 710.34, 1502.16], [1055.19, 813.68, 555.78], [656.47, 810, 982.8]]
    rows += [[811.3, 850.47, 913.55], [550.71, 1014.32, 970.99], [788.49, 1007.14, 1293.77]]
    rows += [[1068.62, 884.65, 851.67]]
    lines = [row("item", numbers) for numbers in rows]
    assert [line for line, _ in faults(HEAD, *lines, summary("Middle", np.median, rows))] == [9]


@pytest.mark.parametrize(("at", "data"), [(0, "5-12"), (3, "2-4, 8-12"), (8, "2-9")])
def test_the_advice_leaves_out_all_of_several_summaries(faults, at, data):
    block = [summary(f"the {name}", STATISTICS[name]) for name in ["sum", "mean", "deviation"]]
    [(line, message)] = faults(HEAD, *ROWS[:at], *block, *ROWS[at:])
    assert line == at + 2 and f"'lines: [{data}]'" in message


def test_an_unknown_statistic_beside_a_summary_is_not_taken_for_data(faults):
    [(line, message)] = faults(HEAD, *ROWS, summary("Mean", np.mean), "Error,5.6,6.1,6.2")
    assert line == 10 and "'lines: [2-9]'" in message


def test_subtotals_and_a_total_that_is_out_of_date_are_faults(faults):
    parts = [summary("Part", np.sum, MARKS[:4]), summary("Part", np.sum, MARKS[4:])]
    assert faults(HEAD, *ROWS[:4], parts[0], *ROWS[4:], parts[1])[0][0] == 6
    assert faults(HEAD, *ROWS, row("Total", np.sum(MARKS, axis=0) - 25))[0][0] == 10


def test_a_total_need_only_be_the_sum_of_the_columns_in_use(read):
    lines = ["name,x,y,u,v,w", "a,1,2,7,5,9", "b,3,6,4,8,2", "Total,4,8,5,6,5"]
    assert read(*lines, columns=["x", "y"]).summaries == ("Total",)


def test_a_summary_with_no_label_is_a_fault(faults):
    assert faults(HEAD, *ROWS, summary("", np.sum))[0][0] == 10


@pytest.mark.parametrize("last", ["Total,4,8", "sum:,4,8", "MEAN,2,4"])
def test_a_label_settles_what_a_tiny_table_cannot_show(read, last):
    assert read("name,x,y", "a,1,2", "b,3,6", last).values.tolist() == [[1, 2], [3, 6]]


def test_among_ratings_only_its_label_shows_a_median(read):
    table = read("name,x,y", "a,1,4", "b,3,2", "c,4,5", "d,3,4", "Median,3,4")
    assert (len(table.values), table.summaries) == (4, ("Median",))


def test_a_summary_may_have_its_label_among_the_row_numbers(read):
    rows = [row(str(number), marks) for number, marks in enumerate(MARKS, 1)]
    table = read("no,a,b,c", *rows, summary("Mean", np.mean))
    assert (table.values.tolist(), table.summaries) == (MARKS, ("Mean",))


@pytest.mark.parametrize("at", [0, 3, 8])
@pytest.mark.parametrize("real", ["Total,77,61,58", "average,70,70,67", "Mean,30,95,41"])
def test_a_real_row_is_data_whatever_its_label_and_however_near_the_mean(read, real, at):
    table = read(*inserted(real, at))
    assert (len(table.values), table.summaries, read.notes) == (9, (), [])


@pytest.mark.parametrize(
    "rows",
    [
        [[1, 2, 3], [4, 5, 6], [5, 7, 9]],
        [[2, 1], [4, 2], [6, 3]],
        [[x * 1.5, x * 2.25, 7 - x * 0.125] for x in range(101)],
        [[2.35, 1.17], [-2.35, -1.17], [0.6, -0.9], [-0.6, 0.9], [0, 0]],
    ],
)
def test_the_regular_tables_of_a_lesson_are_data(read, rows):
    names = ",".join(["point", *"xyz"[: len(rows[0])]])
    assert read(names, *(row("p", numbers) for numbers in rows)).values.tolist() == rows


def test_ratings_raise_no_false_alarm(read):
    chance = np.random.default_rng(0)
    for _ in range(150):
        rows, columns = chance.integers(6, 60), chance.integers(2, 7)
        liking = chance.normal(3, 0.8, (rows, 1)) + chance.normal(0, 1, (rows, columns))
        ratings = liking.round().clip(1, 5)
        ratings[-1] = ratings[:-1].mean(axis=0).round()
        lines = [row("average", numbers) for numbers in ratings]
        table = read(",".join(["verdict", *"abcdef"[:columns]]), *lines)
        assert table.values.tolist() == ratings.tolist()


# Headers of numbers, and columns that are no features


@pytest.mark.parametrize(
    "lines",
    [
        ["Student,1,2,3,4,5", "Ann,3,4,2,5,1", "Bo,4,4,3,2,5", "Cy,1,3,5,2,2"],
        ["sample,10,25,50", "A,12,30,55", "B,9,21,48", "C,14,33,61"],
        ["sample,10,25", "A,12,30", "B,9,21", "C,14,33"],
        ["sample,50,25,10", "A,12,30,55", "B,9,21,48", "C,14,33,61"],
        ["10,25,50", "12,30,55", "9,21,48", "14,33,61"],
        [",0,1", "0,0,1", "1,1,0", "2,1,1"],
        [",0,1", "0,5,7", "1,3,9", "2,8,1"],
        ["0,1", "5,7", "3,9", "8,1"],
    ],
)
def test_a_header_of_numbers_is_never_a_row_of_data(read, faults, lines):
    [(line, message)] = faults(*lines)
    assert line == 1 and "'header: true'" in message
    table = read(*lines, header=True)
    assert table.columns == [name for name in lines[0].split(",") if name.isdigit()]
    assert len(table.values) == 3


@pytest.mark.parametrize("name", ["Student ID", "student_id", "PassengerId", "ID number"])
def test_a_column_of_identifiers_is_no_feature(read, name):
    lines = [f"{name},{HEAD}", *(f"{20_000 + i * 37 % 11 * 997},{r}" for i, r in enumerate(ROWS))]
    assert read(*lines).values.tolist() == MARKS
    assert [line for line, _ in read.notes] == [1] and f"'{name}' is left out" in read.notes[0][1]
    assert read(*lines, columns=[name, "art"]).columns == [name, "art"] and not read.notes


@pytest.mark.parametrize("name", ["acid", "Madrid", "LIPID", "idle"])
def test_a_name_that_only_holds_those_letters_is_a_feature(read, name):
    assert read(HEAD.replace("art", name), *ROWS).columns[-1] == name


def test_a_column_that_counts_up_is_left_out_when_first_and_a_fault_elsewhere(read, faults):
    numbers = [101, 102, 103, 105, 106, 107, 108, 109]  # one row was deleted
    table = read(f"seat,{HEAD}", *(f"{n},{r}" for n, r in zip(numbers, ROWS, strict=True)))
    assert table.values.tolist() == MARKS and "'seat' is left out" in read.notes[0][1]
    lines = [f"{HEAD},seat", *(f"{r},{n}" for n, r in zip(numbers, ROWS, strict=True))]
    assert "'seat' counts up by one" in faults(*lines)[0][1]
    assert read(*lines, columns=["seat", "art"]).values[:, 0].tolist() == numbers


def test_a_column_of_text_with_some_numbers_is_named(read):
    read("car,x,y", "911,1,7", "Golf,5,2", "Polo,3,3")
    assert read.notes == [
        (1, "column 'car' is left out, as most of it is text; 'columns' can name it")
    ]


@pytest.mark.parametrize(
    "lines",
    [["x\ty", "12.500\t5", "987\t7"], ["x\ty", "12.500\t987"], ["x,y", "12.500,5", "987,7"]],
)
def test_three_decimals_beside_a_whole_number_may_be_thousands(read, faults, lines):
    [(line, message)] = faults(*lines)
    assert line == 2 and "'12.500' in column 'x' could have a decimal mark" in message
    assert read(*lines, decimal=",").values[0, 0] == 12_500
    assert read(*lines, decimal=".").values[0, 0] == 12.5


# The option 'lines'


@pytest.mark.parametrize("lines", ["3-6, 8-", ["3-6", "8-"], ["8-11", 3, "4-6", "5"]])
def test_lines_leaves_out_what_it_does_not_name(read, lines):
    table = read(HEAD, "Alice,absent,excused,ill", *ROWS[:4], "and, late:", *ROWS[4:], lines=lines)
    assert (table.columns, table.values.tolist()) == (HEAD.split(",")[1:], MARKS)
    assert read.notes == [(2, "lines 2, 7 are passed over outside 'lines'")]


def test_the_lines_that_it_names_are_data_whatever_they_look_like(read):
    table = read(HEAD, "# 1,5,6,7", *ROWS, summary("Total", np.sum), lines="2-")
    assert (len(table.values), table.summaries, read.notes) == (10, (), [])
    assert len(read("Student,1,2,3", *ROWS, lines="1-").values) == 9


def test_lines_finds_the_header_of_a_later_table(read):
    table = read("x;y", *["1;2"] * 300, "", HEAD, *ROWS, lines="304-")
    assert (table.columns, table.values.tolist()) == (HEAD.split(",")[1:], MARKS)
    assert read("Student,1,2,3", *ROWS, lines="4-", header=True).columns == ["1", "2", "3"]


@pytest.mark.parametrize("lines", ["", [], "9-2", "0-3", "two", "2:5", "40-"])
def test_wrong_lines_are_named(read, lines):
    with pytest.raises(OptionError) as caught:
        read(HEAD, *ROWS, lines=lines)
    assert caught.value.option == "lines"


# Anything, anywhere


def untidy_table(chance):
    """A table's numbers, and its lines with up to four others among them."""
    rows, columns = chance.randint(8, 40), chance.randint(3, 6)
    digits, middle = chance.randint(0, 2), chance.choice([0, 60, 900])
    scale = 15 + middle / 5
    values = np.round(
        [[chance.gauss(middle, scale) for _ in range(columns)] for _ in range(rows)], digits
    )
    lines = [",".join(["name", *"abcdef"[:columns]])]
    lines += [row(f"item {chr(65 + i % 26)}{i}", numbers) for i, numbers in enumerate(values)]
    others = [
        "Results of the spring term",
        "Results" + "," * columns,
        "Source: the office, 2024",
        "",
        ",kg" * columns,
        "(name)" + ",(cm)" * columns,
        "# checked by Ann",
        "# outlier" + ",999" * columns,
        "Alice,absent" + ",excused" * (columns - 1),
        "A" + ",<0.1" * columns,
        *(
            summary(chance.choice(["Total", "Mean", "All", "Zoe"]), statistic, values, digits + 1)
            for statistic in (np.sum, np.mean, np.median, np.std)
        ),
    ]
    for other in chance.sample(others, chance.randint(1, 4)):
        at = chance.choice([0, 1, len(lines), chance.randint(0, len(lines))])
        lines.insert(at, other)
    return values, lines


def test_whatever_is_inserted_the_result_is_the_clean_one_or_a_fault(read):
    clean = 0
    for seed in range(400):
        values, lines = untidy_table(random.Random(seed))
        try:
            table = read(*lines)
        except ContentError as error:
            assert all(fault.place.line for fault in error.faults), seed
            continue
        assert table.values.tolist() == values.tolist(), seed
        assert table.columns == list("abcdef"[: values.shape[1]]), seed
        clean += 1
    assert clean > 60  # the rest hold an odd row, or a summary that its label does not name


def test_the_lines_that_a_fault_advises_work_as_written(course):
    course.write("t.csv", "\n".join([HEAD, *ROWS[:7], summary("Typical", np.median, MARKS[:7])]))
    [fault] = course.faults(figure("pca", source="t.csv", steps=2))
    assert "'lines: [2-8]'" in fault
    course.build(figure("pca", source="t.csv", steps=2, lines="[2-8]"))
    assert np.isclose(sum(course.data()["values"]["variances"]), np.var(MARKS[:7], axis=0).sum())


@pytest.mark.parametrize("label", ["Average", "Class average", "Mean rating", "Total average"])
def test_a_rounded_average_of_ratings_that_says_so_is_never_data(read, label):
    ratings = ["Ann,1,5,2", "Bo,4,4,3", "Cy,5,2,5", "Di,2,5,1", "Ed,3,3,4"]
    with pytest.raises(ContentError, match=r"t\.csv:7: this row could be data or a summary"):
        read("name,a,b,c", *ratings, f"{label},3,4,3")
    assert len(read("name,a,b,c", *ratings, f"{label},5,1,1").values) == 6
