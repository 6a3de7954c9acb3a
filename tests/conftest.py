import os
import shutil

import pytest
from browsing import hosted
from hypothesis import settings
from support import ROOT, Course

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture
def course(tmp_path):
    return Course(tmp_path)


@pytest.fixture(scope="session")
def lesson(tmp_path_factory):
    """The shipped lesson, built once. Tests only read it."""
    shipped = Course(tmp_path_factory.mktemp("lesson"), ROOT / "content")
    shipped.build(None, "--single-file")
    return shipped


@pytest.fixture(scope="session")
def sample(tmp_path_factory):
    """A small course with every sort of control and panel, built once. Tests only read it."""
    course = Course(tmp_path_factory.mktemp("sample"), ROOT / "tests/page/course")
    course.build(None, "--single-file")
    return course


@pytest.fixture
def host(sample):
    with hosted(sample.output) as running:
        yield running


@pytest.fixture(scope="session")
def program():
    def find(*names):
        if path := next(filter(None, map(shutil.which, names)), None):
            return path
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{names[0]} is not on PATH")

    return find


@pytest.fixture(scope="session")
def browser(program):
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=30_000)  # the machine may be busy
    path = program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=path, ignore_default_args=["--disable-back-forward-cache"]
        )


@pytest.fixture
def page(browser):
    with browser.new_context() as context:
        yield context.new_page()


@pytest.fixture
def phone(browser):
    size = {"width": 360, "height": 640}
    with browser.new_context(viewport=size, has_touch=True, is_mobile=True) as context:
        yield context.new_page()


@pytest.fixture
def scriptless(browser):
    with browser.new_context(java_script_enabled=False) as context:
        yield context.new_page()
