"""A content folder for lessonkit 0.1 opens whole. format1.json has that version's numbers."""

import json
from pathlib import Path

import pytest
from support import Course

FOLDER = Path(__file__).with_name("format1")


def leaves(value, path=()):
    if not isinstance(value, dict | list):
        return {path: value}
    items = value.items() if isinstance(value, dict) else enumerate(value)
    return {at: leaf for key, item in items for at, leaf in leaves(item, (*path, key)).items()}


def test_every_page_is_built_with_the_same_numbers(tmp_path):
    course = Course(tmp_path, FOLDER)
    course.build()
    pages = {
        file.relative_to(FOLDER).with_suffix(".html").as_posix() for file in FOLDER.rglob("*.md")
    }
    assert len(pages) == 7 and pages <= course.files().keys()
    for id, released in json.loads(FOLDER.with_suffix(".json").read_text()).items():
        data = course.data(id)
        frames = data["frames"]
        found = leaves(
            {"values": data["values"], "frames": len(frames), "middle": frames[len(frames) // 2]}
        )
        for at, wanted in leaves(released).items():
            close = pytest.approx(wanted, abs=1e-8, rel=1e-6) if type(wanted) is float else wanted
            assert found[at] == close, (id, at)
    assert "It takes 6 layers" in course.page("week1/values.html")
