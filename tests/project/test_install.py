"""Installed away from the checkout, the command starts a project and builds the whole lesson."""

import os
import shlex
import shutil
import subprocess
import sys
import sysconfig
import venv

import pytest
from support import ROOT, Course

OFFLINE = ("--quiet", "--no-deps", "--no-build-isolation", "--no-index")
LEFT_OUT = shutil.ignore_patterns(".git", ".venv*", ".*cache", "__pycache__", "output", "tests")


def run(*command, cwd):
    env = {name: text for name, text in os.environ.items() if not name.startswith("PYTHON")}
    done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def install(folder, *what):
    """Into a new environment that borrows the libraries of this one. Returns the command."""
    venv.create(home := folder / ".venv")
    paths = sysconfig.get_paths("venv", {"base": home, "platbase": home})
    libraries = dict.fromkeys(map(sysconfig.get_path, ("purelib", "platlib")))
    (home / paths["purelib"] / "borrowed.pth").write_text("\n".join(libraries))
    python = shutil.which("python", path=paths["scripts"])
    run(python, "-m", "pip", "install", *OFFLINE, "--ignore-installed", *what, cwd=folder)
    found = run(python, "-P", "-c", "import lessonkit; print(lessonkit.__file__)", cwd=folder)
    assert found.startswith(str(home))
    return shutil.which("lessonkit", path=paths["scripts"])


def sources(folder):
    files = (f for f in folder.rglob("*") if f.is_file() and "__pycache__" not in f.parts)
    return {file.relative_to(folder): file.read_bytes() for file in files}


@pytest.fixture
def checkout(tmp_path):
    return shutil.copytree(ROOT, tmp_path / "checkout", ignore=LEFT_OUT)


def from_wheel(checkout):
    run(sys.executable, "-m", "pip", "wheel", *OFFLINE, "--wheel-dir", "..", ".", cwd=checkout)
    return next(checkout.parent.glob("*.whl"))


def from_git(checkout):
    author = ("-c", "user.name=A", "-c", "user.email=a@example.com", "-c", "commit.gpgsign=false")
    for command in (["init"], ["add", "."], ["commit", "-m", "All"]):
        run("git", *author, *command, cwd=checkout)
    return f"git+{checkout.as_uri()}"


@pytest.mark.parametrize("route", [from_wheel, from_git])
def test_an_installed_copy_starts_and_builds_the_lesson(tmp_path, checkout, lesson, route):
    lessonkit = install(tmp_path, route(checkout))
    shutil.rmtree(checkout)
    said = run(lessonkit, "new", "mon cours d'été", cwd=tmp_path)
    *printed, serve = shlex.split(said.splitlines()[-1])
    assert serve == "serve" and "usage: lessonkit" in run(*printed, "--help", cwd=tmp_path)
    project = Course(tmp_path / "mon cours d'été")
    assert sources(project.content) == sources(ROOT / "content")
    assert sources(project.root / ".github").popitem()[0].name == "pages.yml"
    if route is from_wheel:  # go on as the project's workflow does
        lessonkit = install(project.root, "-r", "requirements.txt")
    run(lessonkit, "--single-file", cwd=project.root)
    assert project.files() == lesson.files()


def test_new_fills_an_empty_folder_and_no_other(course):
    (course.root / "fresh/.git").mkdir(parents=True)
    assert course.start("new", "fresh").wait() == 0
    started = sources(course.root / "fresh")
    refused = course.start("new", "fresh")
    assert "not empty" in refused.communicate()[1]
    assert (refused.returncode, sources(course.root / "fresh")) == (2, started)


def template(course, name, text):
    (course.root / "templates").mkdir(exist_ok=True)
    (course.root / "templates" / name).write_text(text)


def test_a_projects_templates_win_file_by_file(course):
    course.build("Hello.")
    shipped = course.files()
    template(course, "page.html", "Mine: {{ body }}")
    course.build()
    assert course.page().startswith("Mine: <p>Hello.</p>")
    assert course.files()["404.html"] == shipped["404.html"]
    shutil.rmtree(course.root / "templates")
    course.build()
    assert course.files() == shipped


@pytest.mark.parametrize("wrong", ["{% if %}", "{{ bodi }}", "{% include 'gone.html' %}"])
def test_a_wrong_template_is_a_fault_at_its_line(course, wrong):
    template(course, "page.html", f"One.\nTwo.\n{wrong}\n")
    (fault,) = course.faults("Hello.")
    assert "templates/page.html:3: " in fault
