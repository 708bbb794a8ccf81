"""Slow work shows a bar, comes after the first verdict, and gives way to the next click."""

import os
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tools.browser import chromium, click, find_chromium, serve, settle, visit

PATIENT = {"timeout": 60_000}
RECORD_MESSAGES = """window.repeats = [];
    const send = WebSocket.prototype.send;
    WebSocket.prototype.send = function (message) {
        const copy = message.slice();
        repeats.push(() => send.call(this, copy));
        send.call(this, message);
    }"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("gates")


@pytest.fixture(scope="module")
def served(folder):
    if not find_chromium() and not os.environ.get("CI"):
        pytest.skip("Chromium is not installed.")
    command = sys.executable, str(Path(__file__).with_name("gated_server.py")), str(folder)
    with serve(command) as server, chromium() as browser:
        yield server.url, browser


@pytest.fixture
def gates(folder, blank_page):
    yield folder
    for gate in {*folder.iterdir()} - {folder / "log", *folder.glob("*.running")}:
        gate.unlink()
    until(blank_page[0], lambda: not any(folder.glob("*.running")))


def until(page, holds):
    for _ in range(1_200):
        if holds():
            return
        page.wait_for_timeout(50)
    pytest.fail("It never came to hold.")


def bar(page, label):
    return page.get_by_role("progressbar", name=label)


def set_on_stage(page, label, text):
    page.locator(".stage").get_by_role("textbox", name=label).fill(text)
    page.keyboard.press("Enter")


def test_the_stage_answers_while_the_second_verdict_is_still_to_come(blank_page, gates):
    page, url = blank_page
    (gates / "assess").touch()
    page.goto(f"{url}/multivariate")
    expect(bar(page, "Scoring on unseen rows")).to_have_attribute("value", "0.500", **PATIENT)
    expect(page.locator(".stage .verdict.agree")).to_be_visible(**PATIENT)
    set_on_stage(page, "Learning rate α", "5")
    expect(page.locator(".stage .verdict.diverged")).to_be_visible(**PATIENT)
    expect(page.locator(".st-key-second-verdict")).to_contain_text("Is the model any good?")

    (gates / "assess").unlink()
    expect(page.locator(".st-key-second-verdict")).to_contain_text("by guessing", **PATIENT)
    settle(page)
    expect(page.get_by_role("progressbar")).to_have_count(0)


def test_a_poll_that_arrives_after_the_verdict_is_no_fault(blank_page, gates):
    page, url = blank_page
    page.add_init_script(RECORD_MESSAGES)
    (gates / "assess").touch()
    page.goto(f"{url}/multivariate?view=Test+set")
    expect(bar(page, "Scoring on unseen rows")).to_have_attribute("value", "0.500", **PATIENT)
    page.wait_for_function(
        "count => repeats.length > count + 3", arg=page.evaluate("repeats.length")
    )
    page.evaluate("() => { window.poll = repeats.at(-1) }")
    (gates / "assess").unlink()
    settle(page)
    page.evaluate("poll()")
    click(page, "tab", "Export")
    expect(page.get_by_role("button", name="Cost history")).to_be_visible(**PATIENT)
    assert "does not exist" not in (gates / "log").read_text()


def test_a_view_takes_the_place_of_the_job_and_a_click_ends_the_view(blank_page, gates):
    page, url = blank_page
    (gates / "assess").touch()
    (gates / "rank_features").touch()
    page.goto(f"{url}/multivariate?view=Test+set")
    until(page, (gates / "assess.running").exists)
    page.get_by_role("radiogroup", name="View").get_by_text("Features").click()
    expect(bar(page, "Trying each feature")).to_be_visible(**PATIENT)
    until(page, lambda: not (gates / "assess.running").exists())

    page.get_by_role("tab", name="Export").click()
    expect(page.get_by_role("button", name="Cost history")).to_be_visible(**PATIENT)
    until(page, lambda: not (gates / "rank_features.running").exists())
    (gates / "assess").unlink()
    click(page, "tab", "Side by side")
    expect(page.locator(".st-key-second-verdict")).to_contain_text("by guessing")


def test_a_long_descent_gives_way_to_the_stages_own_dials(blank_page, gates):
    page, url = blank_page
    visit(page, f"{url}/logistic")
    (gates / "descend").write_text("900")
    set_on_stage(page, "Iterations", "900")
    expect(bar(page, "Gradient descent is running")).to_be_visible(**PATIENT)
    set_on_stage(page, "Iterations", "7")
    expect(page.locator(".stage .verdict")).to_contain_text("7 steps", **PATIENT)
    until(page, lambda: not (gates / "descend.running").exists())


def test_work_that_reports_nothing_has_a_bar_too(blank_page, gates):
    page, url = blank_page
    visit(page, f"{url}/multivariate?tab=Improve")
    (gates / "rank_features.silent").touch()
    (gates / "rank_features").touch()
    page.get_by_role("radiogroup", name="View").get_by_text("Features").click()
    expect(bar(page, "Working")).to_be_visible(**PATIENT)
    click(page, "tab", "Export")
    expect(page.get_by_role("progressbar")).to_have_count(0)
