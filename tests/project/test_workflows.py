"""The GitHub workflows ask for what Pages needs, and no more."""

import shlex
import shutil
import subprocess

import pytest
import yaml
from support import ROOT

WORKFLOWS = ROOT / ".github/workflows"


def workflow(name):
    return yaml.load((WORKFLOWS / name).read_text(encoding="utf-8"), yaml.BaseLoader)


def commands(job):
    return [step["run"] for step in job["steps"] if "run" in step]


def test_the_pages_command_builds_the_folder_that_is_uploaded(course, monkeypatch):
    from lessonkit.cli import main

    job = workflow("pages.yml")["jobs"]["build"]
    install, build = commands(job)
    assert install == "pip install -r requirements.txt"
    assert (ROOT / "requirements.txt").read_text().split() == ["."]
    course.write("index.md", "Hello.")
    monkeypatch.chdir(course.root)
    ((name, value),) = job["steps"][-2]["env"].items()
    assert value == "${{ steps." + job["steps"][-3]["id"] + ".outputs.base_url }}"
    monkeypatch.setenv(name, "https://name.github.io/course")
    program, *arguments = shlex.split(build)
    assert (program, main(arguments)) == ("lessonkit", 0)
    assert "https://name.github.io/course/" in course.page("404.html")
    upload = job["steps"][-1]
    assert upload["uses"].startswith("actions/upload-pages-artifact@")
    for name in ("index.html", "offline/index.html", "404.html"):
        assert (course.root / upload["with"]["path"] / name).is_file()


def test_only_the_deployment_may_write_and_it_is_never_cancelled():
    pages = workflow("pages.yml")
    build, deploy = pages["jobs"]["build"], pages["jobs"]["deploy"]
    assert build["permissions"] == {"contents": "read", "pages": "read"}
    assert deploy["permissions"] == {"pages": "write", "id-token": "write"}
    assert (deploy["needs"], deploy["environment"]["name"]) == ("build", "github-pages")
    assert pages["concurrency"]["cancel-in-progress"] == "false"
    assert "pull_request" not in pages["on"]


def test_pull_requests_run_the_checks():
    checks = workflow("checks.yml")
    assert "pull_request" in checks["on"]
    assert checks["permissions"] == {"contents": "read"}
    assert commands(checks["jobs"]["checks"]) == [".ci/run"]


def test_the_checks_cover_the_pythons_and_systems_that_the_readme_names():
    jobs = workflow("checks.yml")["jobs"]
    oldest, newest = jobs["checks"]["strategy"]["matrix"]["python"]
    assert f"Python {oldest} to {newest}" in (ROOT / "README.md").read_text(encoding="utf-8")
    assert jobs["build"]["strategy"]["matrix"]["system"] == ["windows-latest", "macos-latest"]
    assert commands(jobs["build"])[-1] == "lessonkit --single-file"


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not on PATH")
def test_actionlint_accepts_the_workflows():
    lint = subprocess.run(["actionlint", *WORKFLOWS.glob("*.yml")], capture_output=True, text=True)
    assert lint.returncode == 0, lint.stdout
