"""site.toml."""

import pytest
from markup import shown

from lessonkit.model import Settings


def test_settings_reach_the_page(course):
    course.write(
        "site.toml",
        'title = "Álgebra"\ndescription = "Notas"\nlanguage = "pt-BR"\n'
        'url = "https://a.example/course"\n',
    )
    course.build("# Um")
    page = course.page()
    for expected in ('<html lang="pt-BR"', "Álgebra", "Notas", '"https://a.example/course/'):
        assert expected in page


def test_macros_serve_every_page(course):
    course.write(
        "site.toml",
        "[macros]\nE = '\\mathbb{E}'\n'\\mean' = '\\E[#1]'\nlp = '\\left('\nrp = '\\right)'\n",
    )
    assert shown(course, r"$\mean{x} + \lp y \rp$") == "<p>⟨𝔼[x]+(y)⟩</p>"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_as_windows_saves_it(course, encoding):
    course.write("site.toml", '# Notes\r\ntitle\xa0= "Café – 2"\r\n'.encode(encoding))
    course.build("Text.")
    assert "Café – 2" in course.page()


@pytest.mark.parametrize(
    ("toml", "line", "words"),
    [
        ('\ntitel = "A"', 2, "did you mean 'title'?"),
        ("\ntitle = A", 2, "not valid TOML"),
        ("title = 2024", 1, "put it in quotes"),
        ('language = "English"', 1, "such as 'en'"),
        ('url = "a.example"', 1, "such as 'https://"),
        ('macros = "a"', 1, "must be a table"),
        ('[macros]\nR = "\\mathbb{R}"', 2, "single quotes"),
        ('[macros]\nb = "\\beta"', 2, "single quotes"),
        ("[macros]\nA = 'a'\nR = '\\mathbbb{R}'", 3, "the macro 'R' is wrong"),
        ("[macros]\ntitle = 'A'", 2, "move it above [macros]"),
    ],
)
def test_a_fault_names_its_line(course, toml, line, words):
    course.write("site.toml", toml)
    (fault,) = course.faults("Text.")
    assert fault.startswith(f"site.toml:{line}: ")
    assert words in fault


@pytest.mark.parametrize(
    ("direction", "languages"),
    [("rtl", ["he", "ar-EG", "FA", "az-Arab"]), ("ltr", ["en", "pt-BR", "ar-Latn", "arn"])],
)
def test_the_language_gives_the_direction(direction, languages):
    assert {Settings(language=language).direction for language in languages} == {direction}


def test_the_address_falls_back_to_the_environment(course, monkeypatch):
    monkeypatch.setenv("LESSONKIT_URL", "https://host.example/course")
    course.build("Text.")
    assert '"canonical" href="https://host.example/course/index.html"' in course.page()
    course.write("site.toml", 'url = "https://own.example"')
    course.build()
    assert '"canonical" href="https://own.example/index.html"' in course.page()
