"""The manual's examples build, and its links lead somewhere."""

import re
import shutil

import pytest
from support import ROOT

EXAMPLE = re.compile(r"(?ms)^(`{3,})(?:markdown|toml|bibtex|csv|python) (\S+)\n(.*?)^\1$")
DOCUMENTS = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
EXAMPLES = {file.name: EXAMPLE.findall(file.read_text(encoding="utf-8")) for file in DOCUMENTS}


@pytest.mark.parametrize("name", [name for name, examples in EXAMPLES.items() if examples])
def test_the_examples_build(course, name):
    examples = EXAMPLES[name]
    shutil.copytree(ROOT / "content/data", course.content / "data")
    for _, file, text in examples:
        course.write(file, text)
    course.build()
    pages = {file.replace(".md", ".html") for _, file, _ in examples if file.endswith(".md")}
    assert pages and pages <= course.files().keys()


def test_links_between_the_documents_exist():
    links = [
        file.parent / target
        for file in DOCUMENTS
        for prose in [re.sub(r"(?s)(`+).*?\1", "", file.read_text(encoding="utf-8"))]
        for target in re.findall(r"\]\(([^():#]+)[)#]", prose)
    ]
    assert links and [link for link in links if not link.exists()] == []
