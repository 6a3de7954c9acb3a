"""The commands that the manual and the program print work as typed."""

import os
import re
import shutil
import subprocess
import sys
import venv

import pytest
from support import ROOT, Course

pytestmark = pytest.mark.skipif(os.name != "posix", reason="the commands are for a POSIX shell")
PLAIN_PATH = {"PATH": os.defpath}  # with no environment activated


def shell(command, cwd, **environment):
    done = subprocess.run(
        ["sh", "-ec", command],
        cwd=cwd,
        env=PLAIN_PATH | environment,
        capture_output=True,
        text=True,
    )
    return done.returncode, done.stdout + done.stderr


def test_build_py_finds_the_environment_that_make_made(tmp_path):
    shutil.copy(ROOT / "build.py", tmp_path)
    (tmp_path / "lessonkit").symlink_to(ROOT / "lessonkit")
    venv.create(tmp_path / "bare")
    Course(tmp_path).write("index.md", "Hello.")
    code, said = shell("bare/bin/python build.py", tmp_path)
    assert code == 1 and "run make" in said and "Traceback" not in said
    (tmp_path / ".venv").symlink_to(sys.prefix)
    assert shell("bare/bin/python build.py", tmp_path)[1].startswith("Built 1 page")


def test_new_prints_commands_that_work_from_a_clone(course):
    said = course.start("new", "my course", env=PLAIN_PATH).communicate()[0]
    commands = re.findall(r"(?m)^    (.*)", said)
    assert commands[-1].endswith(" serve")
    project = Course(course.root / "my course")
    project.write("index.md", "Hello.")
    code, built = shell("\n".join(commands).removesuffix(" serve"), course.root)
    assert (code, "Hello." in project.page()) == (0, True), built


def test_a_new_projects_readme_leads_to_the_manual(course):
    assert course.start("new", "mine").wait() == 0
    readme = (course.root / "mine/README.md").read_text(encoding="utf-8")
    links = re.findall(r"\]\(([^#)]+)", readme)
    assert links and all((course.root / "mine" / link).is_file() for link in links)


def test_the_manuals_way_publishes_the_site_and_none_of_its_sources(course):
    manual = (ROOT / "docs/publishing.md").read_text(encoding="utf-8")
    section = manual.partition("## Publish only the built site")[2].partition("\n## ")[0]
    first, later = re.findall(r"(?s)```sh\n(.*?)```", section)
    remote = course.root / "remote.git"
    course.write("exam.md", "---\ndraft: true\n---\nSECRET")
    author = {
        f"GIT_{who}_{what}": "a@example.com"
        for who in ("AUTHOR", "COMMITTER")
        for what in ("NAME", "EMAIL")
    }
    prelude = f'lessonkit() {{ "{sys.executable}" "{ROOT}/build.py" "$@"; }}\n'
    assert shell(f"git init --bare {remote}", course.root)[0] == 0
    for text, commands in (("First.", first), ("Second.", later)):
        course.write("index.md", text)
        commands = re.sub(r"https://github\S+", str(remote), commands)
        code, said = shell(prelude + commands, course.root, **author)
        assert code == 0, said
        assert text in shell("git show main:index.html", remote)[1]
    assert shell("git grep SECRET main", remote) == (1, "")
    assert ".nojekyll" in shell("git ls-tree --name-only main", remote)[1].split()
