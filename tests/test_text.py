"""Files that are not saved as UTF-8."""

import pytest

from lessonkit.faults import ContentError
from lessonkit.notes import taking_notes
from lessonkit.text import CODE_PAGES, code_page, read_text, site_language

WORDS = [
    ("pl", "cp1250", "Wartość"),
    ("cs-CZ", "cp1250", "Příliš"),
    ("sr-Latn-RS", "cp1250", "Rešenje"),
    ("ru", "cp1251", "Матрица"),
    ("el", "cp1253", "Πίνακας"),
    ("tr", "cp1254", "Değişken"),
    ("he", "cp1255", "מטריצה"),
    ("ar", "cp1256", "مصفوفة"),
    ("lt", "cp1257", "Reikšmė"),
    ("vi", "cp1258", "Đơn"),
    ("th", "cp874", "แถว"),
    ("ja", "cp932", "行列の表"),
    ("ko", "cp949", "행렬"),
    ("zh-CN", "gbk", "奇异值分解"),
    ("zh-TW", "cp950", "奇異值分解"),
    ("de", "cp1252", "Größe"),
]


@pytest.fixture
def read(tmp_path):
    def read(data, language="en"):
        (file := tmp_path / "a.txt").write_bytes(data)
        token = site_language.set(language)
        try:
            with taking_notes() as notes:
                return read_text(file), notes
        finally:
            site_language.reset(token)

    return read


@pytest.mark.parametrize(("language", "encoding", "word"), WORDS)
def test_the_language_gives_the_code_page(read, language, encoding, word):
    for text in (f"a,b\n{word},1\n", f"{word}\n" * 300):
        found, (note,) = read(text.encode(encoding), language)
        assert found == text
        assert f"'{word}'" in note.message
        assert note.place.line == text.count("\n", 0, text.index(word)) + 1
        for unicode in ("utf-8", "utf-8-sig", "utf-16"):
            assert read(text.encode(unicode), language) == (text, [])


def test_every_code_page_is_tried():
    assert {code_page(language) for language, _, _ in WORDS} > CODE_PAGES.keys()


@pytest.mark.parametrize("data", [b"", b"plain"])
def test_ascii_needs_no_note(read, data):
    assert read(data, "ja") == (data.decode(), [])


def test_another_languages_file_is_quoted_as_read(course):
    run = course.build("# A\n\nМатрица".encode("cp1251"))
    assert run.err.startswith("index.md:3: note: ")
    assert "Windows-1252, giving 'Ìàòðèöà'" in run.err


@pytest.mark.parametrize("language", ["en", "ru", "zh"])
def test_a_stray_byte_in_utf_8_is_a_fault(read, language):
    with pytest.raises(ContentError, match=r"a\.txt:2: 'it\ufffds' holds a byte that is not UTF-8"):
        read("Café\r\n".encode() + b"it\x92s here", language)


def test_bytes_that_the_code_page_lacks_are_a_fault(read):
    with pytest.raises(ContentError, match=r"a\.txt:1: .* neither UTF-8 nor Windows-1252"):
        read("Ťažký".encode("cp1250"))


def test_the_settings_are_read_in_their_own_language(course):
    course.write("site.toml", 'title = "Алгебра"\nlanguage = "ru"'.encode("cp1251"))
    assert "Матрица" in course.article("Матрица".encode("cp1251"))
    assert "Алгебра" in course.page()
