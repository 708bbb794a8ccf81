"""A host pulls new code under a running server, which has only the shipped config."""

import shutil
import sys
import time

import pytest
from playwright.sync_api import expect

from tools.browser import ROOT, click, serve, upload, visit


@pytest.fixture(scope="module")
def hosted(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("hosted")
    for part in ("core", "pages", "datasets", ".streamlit"):
        shutil.copytree(ROOT / part, folder / part)
    shutil.copy(ROOT / "streamlit_app.py", folder)
    with serve((sys.executable, "-m", "streamlit", "run", "streamlit_app.py"), folder) as server:
        yield folder, server.url


def push(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new), "utf-8")


@pytest.mark.parametrize(
    ("file", "old"), [("views/home.py", "A path through"), ("lessons/home.md", "Courses write")]
)
def test_a_push_while_nobody_is_there_reaches_a_later_visitor(hosted, browser, file, old):
    folder, url = hosted

    def home():
        with browser.new_page() as page:
            visit(page, url)
            return page.get_by_test_id("stMain").inner_text()

    assert old in home()
    push(folder / "pages/ui" / file, old, f"{old} anew")
    deadline = time.monotonic() + 60
    while f"{old} anew" not in home():
        assert time.monotonic() < deadline


def test_a_visitor_gets_the_new_code_and_keeps_their_work(hosted, browser):
    folder, url = hosted
    with browser.new_page() as page:
        page.set_default_timeout(60_000)
        visit(page, f"{url}/linear")
        upload(page, "mine.csv", b"x,y\n1,300\n2,500\n3,650\n4,700\n")
        push(folder / "pages/ui/topics.py", "a straight line", "a new line")
        click(page, "button", "Rerun")
        for text in ("a new line", "f(x) = 200 + 135·x"):
            expect(page.get_by_test_id("stMain")).to_contain_text(text, timeout=60_000)
        click(page, "tab", "Predict")
        assert not page.get_by_test_id("stException").count()
