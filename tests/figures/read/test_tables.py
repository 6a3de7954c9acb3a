"""Tables as people save them: the clean file's numbers, or a fault that says why not."""

import csv
import html
import io
import random
import tracemalloc
import zipfile
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import figure

from lessonkit import limits
from lessonkit.faults import ContentError, OptionError
from lessonkit.figures.read.table import check_table, read_table
from lessonkit.figures.read.table.sheet import CELL_CHARACTERS

NAMES = ["length", "depth", "mass"]
KINDS = ["gull", "tern", "gull", "auk"]
VALUES = [[39.1, -18.7, 3750], [40.25, 17.4, 3800], [36.7, 0.5, 950], [38, 19.3, 12450]]
HEAD = "kind,length,depth,mass\n"
ROWS = "gull,39.1,-18.7,3750\ntern,40.25,17.4,3800\ngull,36.7,0.5,950\nauk,38,19.3,12450\n"
CLEAN = HEAD + ROWS
GERMAN = CLEAN.replace(",", ";").replace(".", ",")


@pytest.fixture
def read(course):
    return lambda text, **options: read_table(course.write("t.csv", text), **options)


@pytest.fixture
def faults(read):
    def faults(text, **options):
        with pytest.raises(ContentError) as caught:
            read(text, **options)
        assert {fault.place.file.name for fault in caught.value.faults} == {"t.csv"}
        return [(fault.place.line, fault.message) for fault in caught.value.faults]

    return faults


def each_line(text, change):
    return "".join(change(line) + "\n" for line in text.splitlines())


def each_cell(text, change):
    return each_line(text, lambda line: ",".join(map(change, line.split(","))))


def masses(text, *spelt):
    for plain, spelling in zip(["3750", "3800", "950", "12450"], spelt, strict=True):
        text = text.replace(plain, spelling)
    return text


def numbered(rows, spell="{},"):
    return "".join(spell.format(n) + row + "\n" for n, row in enumerate(rows.splitlines(), 1))


SAVED = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": GERMAN,
    "tabs": CLEAN.replace(",", "\t"),
    "tabs and decimal commas": GERMAN.replace(";", "\t"),
    "quoted decimal commas": each_cell(CLEAN, lambda cell: f'"{cell.replace(".", ",")}"'),
    "bars": CLEAN.replace(",", "|"),
    "markdown": each_line(HEAD + "---,--:,:-:,---\n" + ROWS, "|{}|".format).replace(",", " | "),
    "code fence": f"```csv\n{CLEAN}```\n",
    "spaces": CLEAN.replace(",", " "),
    "aligned right": each_cell(CLEAN, "{:>9}".format).replace(",", ""),
    "aligned left": each_cell(CLEAN, "{:<9}".format).replace(",", ""),
    "aligned with tabs": CLEAN.replace(",", "\t").replace("auk\t", "auk\t\t"),
    "sep line": "sep=;\n" + GERMAN,
    "rare sep line": "sep=^\n" + CLEAN.replace(",", "^"),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "cp1252": ("Vögel\n" + GERMAN).encode("cp1252"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "no last line end": CLEAN.strip(),
    "blank rows": "\n" + CLEAN.replace("\n", "\n\n  \n,,,\n"),
    "title": "Birds of 2024\n" + CLEAN,
    "padded title": "Birds,,,\n,,,\n" + CLEAN,
    "title with commas": "Birds, by kind, size, and weight\n" + CLEAN,
    "title with commas above semicolons": "Birds, by kind, 2024\n" + GERMAN,
    "export details": "Exported by,Ann,,\nYear,2024,,\nRows:,4\n\n" + CLEAN,
    "group names": ",size,,weight\n" + CLEAN,
    "comments": "# birds, measured\n" + CLEAN.replace("auk", "# a late find\nauk"),
    "numpy's header": "# " + CLEAN,
    "numpy's header and spaces": "# " + CLEAN.replace(",", " "),
    "closing notes": CLEAN + "\nMeasured by Ann,,,\nSource: the survey, 2024\n",
    "padded cells": each_cell(CLEAN, "  {} ".format),
    "padded quotes": each_cell(CLEAN, ' "{}" '.format),
    "trailing delimiters": each_line(CLEAN, "{},".format),
    "trailing delimiters in rows": HEAD + each_line(ROWS, "{},".format),
    "trailing delimiter in header": HEAD.replace("\n", ",\n") + ROWS,
    "trailing delimiters in one row": CLEAN.replace("950", "950,,"),
    "line break in a cell": each_line(CLEAN, '{},"a, b\n1,2,3,4,5"'.format),
    "semicolons in text": each_line(CLEAN, "{},a;b;c;d;e;f".format),
    "dates and times": "day,at,ISO," + HEAD + numbered(ROWS, "0{0}.02.2024,9:1{0},2024-02-0{0},"),
    "codes": "plot," + HEAD + numbered(ROWS, "plot {},"),
    "R's short header": HEAD + numbered(ROWS, '"{}",'),
    "R's short header and spaces": (HEAD + numbered(ROWS, '"bird {}"|')).translate(
        {44: 32, 124: 32}
    ),
    "pandas' index": "," + HEAD + numbered(ROWS),
    "pandas' index, twice": ",Unnamed: 0," + HEAD + numbered(ROWS, "{0},{0},"),
    **{name: f"{name}," + HEAD + numbered(ROWS) for name in ["id", "ID", "index", "rownames", "#"]},
    "empty column": HEAD.replace("\n", ",notes\n") + each_line(ROWS, "{},".format),
    "units": HEAD + ",mm,mm,g\n" + ROWS,
    "units in brackets": HEAD + "(name),(mm),(cm),(g)\n" + ROWS,
    "no units": HEAD + ",-,-,-\n" + ROWS,
    "header again": CLEAN.replace("auk", HEAD + "auk"),
    "total": CLEAN + "Total,154.05,18.5,20950\n",
    "total first": HEAD + "TOTAL:,154.05,18.5,20950\n" + ROWS,
    "total and mean": CLEAN + "\nSum,,,20950\nMean,38.5,4.63,5238\n",
    "Unicode minus": CLEAN.replace("-", "−"),
    "accountant's minus": CLEAN.replace("-18.7", "(18.7)"),
    "exponents": masses(CLEAN, "3.75E+03", "38e2", "+950.", "124500e-1"),
    "thousands": masses(CLEAN, '"3,750"', '"3,800"', "950", '"12,450"'),
    "German thousands": masses(GERMAN, "3.750", "3.800", "950", "12.450"),
    "French thousands": masses(GERMAN, "3 750", "3\u202f800", "950", "12\u00a0450,00"),
    "Swiss thousands": masses(CLEAN, "3'750", "3’800", "950", "12'450"),
    "dollars": masses(CLEAN, '"$3,750.00"', "$ 3800", "950", '"$12,450"'),
    "euros": masses(GERMAN, "3.750,00 €", "3800€", "950 €", "12.450 €"),
    "EUR": masses(GERMAN, "3750 EUR", "3800 EUR", "EUR 950", "12450 EUR"),
    "per cent": masses(CLEAN, "3750%", "3800 %", "950%", "12450%"),
}


@pytest.mark.parametrize("name", SAVED)
def test_a_table_as_people_save_it_gives_the_clean_numbers(read, name):
    table = read(SAVED[name], color_by="kind")
    assert (table.columns, table.values.tolist()) == (NAMES, VALUES)
    assert (table.groups, table.dropped) == (KINDS, 0)


def test_aligned_names_may_hold_a_space(read):
    table = read("state        net gain   y\nNew York          1.5   2\nOhio    3   4\n")
    assert (table.columns, table.values.tolist()) == (["net gain", "y"], [[1.5, 2], [3, 4]])


def test_one_column_with_decimal_commas_is_not_two(read):
    assert read("x\n1,5\n2,25\n").values.tolist() == [[1.5], [2.25]]


@given(
    st.lists(st.lists(st.floats(-1e30, 1e30), min_size=3, max_size=3), min_size=1, max_size=8),
    st.sampled_from(",;\t|"),
    st.sampled_from(".,"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.text(' ,;|"\n\tabé', max_size=8),
)
def test_what_a_csv_writer_wrote_is_read_back_exactly(
    tmp_path_factory, rows, delimiter, mark, quoting, note
):
    writer = csv.writer(text := io.StringIO(), delimiter=delimiter, quoting=quoting)
    writer.writerow(["note", *NAMES])
    writer.writerows([note, *(repr(x).replace(".", mark) for x in row)] for row in rows)
    (file := tmp_path_factory.mktemp("table") / "t.csv").write_bytes(text.getvalue().encode())
    table = read_table(file, NAMES, decimal=mark, lines="2-")
    assert (table.columns, table.values.tolist()) == (NAMES, rows)


# Headers


@pytest.mark.parametrize(
    ("text", "values"),
    [
        (ROWS, VALUES),
        ("Birds\n" + ROWS, VALUES),
        ("1,5;2,5\n3,5;4,25\n", [[1.5, 2.5], [3.5, 4.25]]),
        ("1,2,3\n4,5,6\n9,8,8\n", [[1, 2, 3], [4, 5, 6], [9, 8, 8]]),
        ("0,1\n1,0\n1,1\n", [[0, 1], [1, 0], [1, 1]]),
        ("1990,1995\n1987,2001\n", [[1990, 1995], [1987, 2001]]),
        ("1.0e+00 2.5e+00\n-3.0e+00 4.0e+00\n", [[1, 2.5], [-3, 4]]),
    ],
)
def test_without_a_header_no_row_is_lost(read, text, values):
    table = read(text)
    assert (table.values.tolist(), table.dropped) == (values, 0)
    assert all(name.startswith("column ") for name in table.columns)


@pytest.mark.parametrize("first", ["NA,NA,NA", "1,,", "NaN,2,3"])
def test_a_first_row_with_gaps_is_counted_not_taken_for_names(read, first):
    table = read(f"{first}\n4,5,7\n2,1,9\n")
    assert (table.columns[0], len(table.values), table.dropped) == ("column 1", 2, 1)


@pytest.mark.parametrize(
    "names", ["2019,2020,2021", "0,1,2", "400,410,420", "400.5,401.3,402.9", "5%,10%,50%"]
)
def test_numbers_that_may_be_names_need_the_header_option(read, faults, names):
    text = f"place,{names}\n" + "a,1.5,2.25,0.5\nb,3.5,1.5,2.5\n" * 3
    [(line, message)] = faults(text)
    assert line == 1 and "'header: true' or 'header: false'" in message
    table = read(text, header=True)
    assert (table.columns, len(table.values)) == (names.split(","), 6)
    assert len(read(text.replace("%", ""), header=False).values) == 7


def test_years_under_a_spanning_title_are_not_taken_for_data(read, faults):
    text = ",people,people\nplace,2019,2020\na,1,2\nb,5,3\n"
    assert [line for line, _ in faults(text)] == [2]
    table = read(text, header=True)
    assert (table.columns, table.values.tolist()) == (["2019", "2020"], [[1, 2], [5, 3]])


def test_repeated_and_missing_names_can_still_be_chosen(read):
    text = ",x,x,id\n1,2,3,4\n5,6,7,9\n"
    assert read(text).columns == ["x", "x (2)"]
    table = read(text, columns=["id", "x (2)", "column 1"])
    assert table.values.tolist() == [[4, 3, 1], [9, 7, 5]]


def test_a_short_header_is_a_fault_unless_the_first_column_names_rows(faults):
    [(line, message)] = faults("a,b\n1.5,2,3\n4.5,5,6\n")
    assert line == 1 and "2 names but the rows have 3 cells" in message


# Columns and gaps


@pytest.mark.parametrize("gap", ["", " ", "NA", "NaN", "nan", "N/A", "#N/A", "null", "-", "?"])
def test_only_a_gap_in_a_used_column_drops_a_row(read, gap):
    text = CLEAN.replace("39.1", gap)
    table = read(text, color_by="kind")
    assert (table.values.tolist(), table.groups, table.dropped) == (VALUES[1:], KINDS[1:], 1)
    table = read(text, columns=["mass", "depth"])
    assert (table.values.tolist(), table.dropped) == ([row[:0:-1] for row in VALUES], 0)


def test_a_gap_in_the_groups_keeps_its_row(read):
    table = read(CLEAN.replace("tern", "NA").replace("auk", "None"), color_by="kind")
    assert (table.groups, table.dropped) == (["gull", "", "gull", "None"], 0)


def test_numeric_groups_are_a_feature_only_when_named(read):
    table = read(CLEAN, color_by="mass")
    assert (table.columns, table.groups[0]) == (["length", "depth"], "3750")
    assert read(CLEAN, color_by="mass", columns=["mass", "depth"]).columns == ["mass", "depth"]


def test_a_column_that_fills_late_is_still_read(read):
    table = read("x,y,z\n" + "1,2,\n" * 500 + "3,4,5\n")
    assert (table.values.tolist(), table.dropped) == ([[3, 4, 5]], 500)


@pytest.mark.parametrize("labels", ["911 Golf Polo Uno", "1A 1B 2A 2C", "1st 2nd 3rd 4th"])
def test_labels_with_digits_are_text(read, labels):
    rows = "".join(f"{label},{2 * n},{n * n}\n" for n, label in enumerate(labels.split()))
    assert read("label,x,y\n" + rows).columns == ["x", "y"]


@pytest.mark.parametrize(
    ("options", "option", "words"),
    [
        ({"columns": ["lenght"]}, "columns", "did you mean 'length'?"),
        ({"columns": ["mass", "kind"]}, "columns", "'kind' of 't.csv' holds no numbers"),
        ({"columns": ["mass", "mass"]}, "columns", "'mass' twice"),
        ({"columns": []}, "columns", "choose from kind, length"),
        ({"color_by": "Kind"}, "color_by", "did you mean 'kind'?"),
        ({"decimal": "stop"}, "decimal", 'decimal: ","'),
    ],
)
def test_a_wrong_option_is_named(read, options, option, words):
    with pytest.raises(OptionError) as caught:
        read(CLEAN, **options)
    assert caught.value.option == option and words in str(caught.value)


def test_when_every_row_has_a_gap_the_emptiest_column_is_named(read):
    with pytest.raises(OptionError, match="most often in column 'y'"):
        read("x,y,z\n1,,2\n3,,4\n,5,6\n")


# Faults


@pytest.mark.parametrize(
    "typo", ["4.O", "inf", "-Infinity", "1e999", "1_000", "#DIV/0!", "<0.1", "4..1", "about 4"]
)
@pytest.mark.parametrize(("cell", "line"), [("39.1", 2), ("36.7", 4)])
def test_a_typo_is_a_fault_with_line_and_column(read, faults, typo, cell, line):
    text = CLEAN.replace(cell, typo)
    [(found, message)] = faults(text)
    assert found == line and f"'{typo}' in column 'length'" in message
    assert len(read(text, columns=["depth", "mass"]).values) == 4


@pytest.mark.parametrize(
    "cells",
    [
        ["3 kg", "4 kg", "12 kg", "9 kg"],
        ["3.5 kg", "400 g", "1.2 kg", "9 kg"],
        ["Rs 3.50", "Rs 4.00", "Rs 12.25", "Rs 9.00"],
        ["3.5 ± 0.1", "4.0 ± 0.2", "1.2 ± 0.1", "9.1 ± 0.3"],
        ["<0.1", "<0.1", "<0.1", "9"],
        ["inf", "inf", "inf", "9"],
    ],
)
def test_a_column_meant_as_numbers_is_never_silently_left_out(faults, cells):
    assert f"'{cells[0]}' in column 'mass'" in faults(masses(CLEAN, *cells))[0][1]


def test_many_words_among_many_different_numbers_do_not_hide_a_column(faults):
    rows = "".join(f"{n},{n * n},{n + 0.5 if n % 4 == 0 else 'lost'}\n" for n in range(40))
    assert faults("x,y,z\n" + rows)[0][0] == 3


def test_a_first_row_of_words_is_not_taken_for_units(faults):
    assert {line for line, _ in faults(HEAD + "skua,lost,lost,lost\n" + ROWS)} == {2}


def test_a_typo_in_the_first_row_without_a_header_is_not_taken_for_names(faults):
    [(line, message)] = faults("4.O,1\n2,3\n5,7\n")
    assert line == 1 and "'4.O' in column 'column 1'" in message


def test_lines_count_titles_blanks_and_line_breaks(faults):
    text = 'sep=,\nBirds\n\nnote,x,y\n"two\nlines",1,2\n\nb,3,4\nc,5,6.O\nd,x7,8\n'
    assert [line for line, _ in faults(text)] == [9, 10]


def test_many_bad_cells_are_capped(faults):
    found = faults("x,y\n" + "1,2\n3,4\n5,6.O\n" * 500)
    assert len(found) == 11 and "more cells are wrong" in found[-1][1]


@pytest.mark.parametrize(
    ("text", "point", "comma"),
    [
        ('x,y\n"1,234",5\n"12,500",7\n', 1234, 1.234),
        ("x\ty\n1,234\t5\n12,500\t7\n", 1234, 1.234),
        ("x;y\n1.234;5\n12.500;7\n", 1.234, 1234),
        ("x\ty\n1,234\t5\n1.235\t7\n", 1234, 1.234),
    ],
)
def test_thousands_or_decimals_need_the_decimal_option(read, faults, text, point, comma):
    [(line, message)] = faults(text)
    assert line == 2 and "column 'x'" in message and 'decimal: "."' in message
    assert read(text, decimal=".").values[0, 0] == point
    assert read(text, decimal=",").values[0, 0] == comma


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("x,y\n1.234,5\n12.500,7\n", 1.234),
        ("x;y\n1,234;5\n0,500;7\n", 1.234),
        ("x;y\n1,234;5\n2,5;7\n", 1.234),
        ("x;y\n1,234;5\n1,234,567;7\n", 1234),
        ("x;y\n1,234;5,5\n2,500;7\n", 1.234),
    ],
)
def test_other_cells_settle_the_decimal_mark(read, text, first):
    assert read(text).values[0, 0] == first


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        (GERMAN.replace("36,7", "36.7"), 4, "not written with a decimal comma"),
        ("x;y\n1.5;2\n2.5;3\n0,125;4\n", 4, "not written with a decimal point"),
        (masses(CLEAN, "5%", "9%", "0.07", "8%"), 4, "same unit"),
        (masses(CLEAN, "$5", "$9", "€7", "$8"), 4, "same unit"),
        (CLEAN.replace("12450", "12,450"), 5, "5 cells but the table has 4 columns"),
        (CLEAN.replace("36.7,", ""), 4, "3 cells but the table has 4 columns"),
        (CLEAN + "skua", 6, "1 cell but"),
        (CLEAN + "\nskua,41", 7, "2 cells but"),
        (CLEAN.replace("auk", "A second table\nauk"), 5, "1 cell but"),
        (CLEAN.replace("tern", '"tern'), 3, "quote"),
        (CLEAN.replace("tern", '"tern').replace("auk", '"auk"'), 3, "quote"),
        ("", None, "empty"),
        (HEAD, None, "no rows"),
        ("a,b\nc,d\ne,f\n", None, "no rows of numbers"),
        ("id,b\n1,d\n5,f\n", None, "no column of this table holds numbers"),
        (bytes(range(256)), None, "not a text file"),
    ],
)
def test_what_cannot_be_read_for_certain_is_a_fault(faults, text, line, words):
    [(found, message)] = faults(text)
    assert found == line and words in message


def test_a_workbook_is_named_as_one(faults):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as workbook:
        workbook.writestr("xl/workbook.xml", "<workbook/>")
    [(_, message)] = faults(data.getvalue())
    assert ".xlsx" in message and "CSV" in message


def test_a_damaged_table_never_gives_a_traceback(read):
    chance = random.Random(0)
    texts = [text for text in SAVED.values() if isinstance(text, str)]
    for _ in range(600):
        text = list(chance.choice(texts))
        for _ in range(chance.randrange(6)):
            at = chance.randrange(len(text))
            text[at : at + chance.choice([0, 1, 1, 30])] = [chance.choice('",;\t\n #.-(e$%9')]
        try:
            table = read("".join(text), header=chance.choice([None, None, True, False]))
        except (ContentError, OptionError):
            continue
        assert np.isfinite(table.values).all()


# Limits


def refusal(file):
    with pytest.raises(OptionError) as caught:
        check_table(file)
    assert caught.value.option == "source"
    return str(caught.value)


def test_too_many_bytes_are_refused_unread(course):
    with (file := course.write("t.csv", "")).open("wb") as stream:
        stream.truncate(limits.TABLE_BYTES + 1)
    assert "'t.csv' has 200,000,001 bytes, and the limit is 200 MB" in refusal(file)


def test_a_thousand_columns_are_read_and_no_more(course, read):
    def table(width):
        return ",".join(f"c{j}" for j in range(width)) + "\n" + ("1.5," * width + "\n") * 3

    assert read(table(1000)).values.shape == (3, 1000)
    for width in (1001, 50_000):
        assert "columns, and the limit is 1,000" in refusal(course.write("t.csv", table(width)))


def test_a_million_rows_are_read_and_no_more(course, read):
    text = "x,y\n" + "1,2\n3,5\n" * 500_000
    assert read(text).values.sum(axis=0).tolist() == [2_000_000, 3_500_000]
    assert "rows, and the limit is 1,000,000" in refusal(course.write("t.csv", text + "4.O,1"))


def test_blank_lines_and_titles_do_not_count_as_rows(read, monkeypatch):
    monkeypatch.setattr(limits, "TABLE_ROWS", 4)
    assert read("Birds\n" + CLEAN.replace("\n", "\n\n")).values.tolist() == VALUES


def test_memory_is_a_few_times_the_file(course, read):
    read(CLEAN)  # imports
    values = np.random.default_rng(0).normal(size=(20_000, 10)).round(5)
    np.savetxt(file := course.write("t.csv", ""), values, "%.5f", ",")
    tracemalloc.start()
    table = read_table(file)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert np.array_equal(table.values, values)
    assert peak < 6 * file.stat().st_size


# Through the build


def pca(id="f", source="t.csv", **options):
    return figure("pca", id, source=source, steps=2, **options)


def as_csv(names, rows):
    csv.writer(text := io.StringIO()).writerows([names, *rows])
    return text.getvalue()


def measurements(rows=30):
    chance = np.random.default_rng(1)
    return chance.normal(size=(rows, 3)) @ chance.normal(size=(3, 3)) * [1, 10, 100]


@pytest.mark.parametrize("standardize", [False, True])
def test_components_are_the_eigenvectors_in_any_row_order(course, standardize):
    points = measurements()
    course.write("t.csv", as_csv(NAMES, points.tolist()))
    course.write("u.csv", as_csv(NAMES, points[np.argsort(points[:, 1])].tolist()))
    course.build(pca(standardize=standardize) + pca("g", "u.csv", standardize=standardize))
    matrix = np.corrcoef(points.T) if standardize else np.cov(points.T, bias=True)
    variances, vectors = np.linalg.eigh(matrix)
    components = [v * np.sign(v[np.abs(v).argmax()]) for v in vectors.T[::-1]]
    for values in (course.data(id)["values"] for id in "fg"):
        assert (values["rows"], values["columns"]) == (30, NAMES)
        assert np.allclose(values["variances"], variances[::-1])
        assert np.allclose(values["components"], components)


def test_the_build_and_the_figure_count_the_dropped_rows(course):
    course.write("t.csv", CLEAN.replace("39.1", "NA"))
    run = course.build(pca())
    assert "line 2 is passed over for a gap" in run.out + run.err
    assert "3 rows used, 1 row with a gap left out" in course.page()


def test_a_constant_column_cannot_be_standardised_but_a_tiny_one_can(course):
    rows = [[x, 0.1, z * 1e-14] for x, _, z in measurements().tolist()]
    course.write("t.csv", as_csv(["x", "flat", "tiny"], rows))
    [fault] = course.faults(pca(standardize=True))
    assert "'flat'" in fault and "tiny" not in fault
    course.build(pca(standardize=True, columns="[x, tiny]"))
    r = abs(np.corrcoef(np.transpose(rows)[::2])[0, 1])
    assert np.allclose(course.data()["values"]["variances"], [1 + r, 1 - r])


def chart_text(course):
    charts = (data for name, data in course.files().items() if name.endswith(".svg"))
    return " ".join(text for svg in charts for text in ElementTree.fromstring(svg).itertext())


@pytest.mark.parametrize("names", [["</script>", "a<b", "cost $ per $"], ["_x {{ y }}", "$a^$"]])
def test_names_are_shown_as_typed(course, names):
    course.write("t.csv", as_csv(names, measurements()[:, : len(names)].tolist()))
    course.build(pca())
    assert course.data()["values"]["columns"] == names
    assert html.escape(", ".join(names)) in course.page()
    assert course.page().count("</script>") == course.page().count("<script")
    assert all(name in chart_text(course) for name in names)


def test_groups_are_shown_and_unused_columns_are_not_published(course):
    course.write("t.csv", "patient,salary," + HEAD + numbered(ROWS, "Zebedee,98765432{},"))
    course.build(pca(columns="[length, depth]", color_by="kind"), "--single-file")
    assert all(kind in chart_text(course) for kind in KINDS)
    for name, data in course.files().items():
        assert not any(word in data for word in [b"patient", b"salary", b"Zebedee", b"98765432"])
        assert not name.endswith(".csv")


def test_a_large_table_is_used_whole_and_drawn_in_part(course):
    points = measurements(5000)
    course.write("t.csv", as_csv(NAMES, points.tolist()))
    course.build(pca())
    assert np.isclose(sum(course.data()["values"]["variances"]), points.var(axis=0).sum())
    assert "PCA uses every row; the chart shows a sample of 1,000" in course.page()


def test_the_options_that_faults_advise_work_as_written(course):
    course.write("t.csv", "2019;2020\n1,250;4\n3,750;9\n2,500;5\n")
    assert "'header: true'" in course.faults(pca())[0]
    [fault] = course.faults(pca(header="true"))
    assert fault.startswith("t.csv:2: ") and 'decimal: ","' in fault
    course.build(pca(header="true", decimal='","'))
    total = np.var([1.25, 3.75, 2.5]) + np.var([4, 9, 5])
    assert np.isclose(sum(course.data()["values"]["variances"]), total)


def test_one_run_reports_a_bad_cell_and_a_limit_at_their_own_lines(course):
    course.write("t.csv", CLEAN.replace("36.7", "4.O"))
    course.write("wide.csv", ("1," * 2000 + "1\n") * 3)
    limit, typo = course.faults(pca("g", "wide.csv") + pca())
    assert limit.startswith("index.md:3: 'wide.csv' has 2,001 columns")
    assert typo.startswith("t.csv:4: '4.O' in column 'length'")


def test_a_measurement_colours_by_its_quarters_however_it_is_spelt(course):
    rows = "".join(f'{2 * i},{i * i % 7},"{700 + 50 * i:,.1f}"\n' for i in range(16))
    course.write("t.csv", "a,b,mass\n" + rows)
    course.build(figure("pca", source="t.csv", color_by="mass", steps=2))
    legend = course.page(course.data()["backdrops"]["cloud"])
    assert ">700 to 850<" in legend and ">1300 to 1450<" in legend


def test_rows_left_out_as_summaries_are_named(read):
    table = read(CLEAN + "Total ,154.05,99,20950\nMean,38.5,4.63,5238\n")
    assert (table.values.tolist(), table.summaries) == (VALUES, ("Total", "Mean"))
    assert read(CLEAN).summaries == ()


def test_a_long_cell_is_read_up_to_a_limit(read, faults):
    assert read(CLEAN.replace("tern", "y" * 140_000)).values.tolist() == VALUES
    [(line, message)] = faults(CLEAN.replace("auk", "y" * (CELL_CHARACTERS + 1)))
    assert line == 5 and "limit of 2,000,000 characters" in message


def test_names_and_labels_lose_their_control_characters(read):
    text = CLEAN.replace("depth", "de\x02pth\x1b").replace("tern", "te\x01rn\uffff")
    table = read(text, color_by="kind")
    assert (table.columns, table.groups) == (NAMES, KINDS)


@pytest.mark.parametrize("comment", ["#birds", "# birds", "#", "# birds,,,"])
def test_a_comment_is_one_above_the_header_and_among_the_rows(read, comment):
    table = read(f"{comment}\n" + CLEAN.replace("auk", f"{comment}\nauk"))
    assert (table.columns, table.values.tolist(), table.dropped) == (NAMES, VALUES, 0)
