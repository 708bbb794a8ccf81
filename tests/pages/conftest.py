import os

import pytest

from tools.browser import chromium, find_chromium, serve, upload, visit


@pytest.fixture(scope="module")
def browser():
    if not find_chromium() and not os.environ.get("CI"):
        pytest.skip("Chromium is not installed. Install it, or set CHROMIUM to its path.")
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def served(browser):
    with serve() as server:
        yield server.url, browser


@pytest.fixture
def blank_page(served):
    """A page, and the app's address. An error in the page fails the test."""
    url, browser = served
    page, faults = browser.new_page(viewport={"width": 1400, "height": 1200}), []
    page.set_default_timeout(60_000)
    page.on("pageerror", lambda error: faults.append(str(error)))
    yield page, url
    page.close()
    assert not faults


@pytest.fixture
def open_with(blank_page):
    """Opens a page on an uploaded frame, text or bytes."""
    page, url = blank_page

    def open_with(table, where="multivariate", name="mine.csv"):
        content = table if isinstance(table, bytes | str) else table.to_csv(index=False)
        visit(page, f"{url}/{where}")
        upload(page, name, content if isinstance(content, bytes) else content.encode())
        return page

    return open_with
