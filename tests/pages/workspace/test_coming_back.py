"""The work returns: after a reload, a lost connection or a restart, and in another browser."""

import numpy as np
import pytest
from learner import (
    MINE,
    MY_LINE,
    add_table,
    box,
    choose_table,
    download,
    drop_file,
    go,
    has_address,
    open_tab,
    own_tables,
    press,
    says_of_edits,
    secrets_on_server,
    sees,
    set_typed,
    shows_table,
    store_work,
    stored_keys,
    stored_work,
    type_in_cell,
    until,
    watched_server,
)
from playwright.sync_api import expect

from pages.ui.workspace.files import KEPT_BYTES
from tools.browser import settle, upload, visit
from tools.proxy import proxy_to

# Notes whether the example was ever on screen, however briefly.
WATCH_FOR_EXAMPLE = """new MutationObserver(() => {
    window.flashed ||= document.body?.textContent.includes("price (1000s)");
}).observe(document, {subtree: true, childList: true, characterData: true})"""


def solve_an_exercise(page):
    open_tab(page, "Practise")
    page.get_by_test_id("stRadio").get_by_text("Converge quickly").click()
    has_address(page, ".*exercise=quick.*")
    box(page, "Learning rate α").fill("1")
    press(page, "button", "Check")
    sees(page, "Correct.")


def connection(page):
    return page.get_by_test_id("stApp").get_attribute("data-test-connection-state")


def test_a_reload_and_a_new_visit_bring_everything_back(page, url):
    visit(page, f"{url}/linear")
    add_table(page)
    solve_an_exercise(page)
    address = page.url

    page.context.add_init_script(WATCH_FOR_EXAMPLE)
    page.reload()
    sees(page, "Solved 1 of")
    assert page.url == address and not page.evaluate("window.flashed")

    later = page.context.new_page()
    page.close()
    later.goto(f"{url}/linear")
    sees(later, "Solved 1 of")
    assert later.url == address and not later.evaluate("window.flashed")
    expect(box(later, "Learning rate α")).to_have_value("1")
    press(later, "tab", "Side by side")
    sees(later, MY_LINE)


def test_the_work_outlasts_a_cut_and_a_restart(page, network, tmp_path):
    visit(page, f"{network.url}/linear")
    add_table(page)
    page.evaluate(WATCH_FOR_EXAMPLE)
    # The cut comes while this is on its way, so the server never hears it.
    network.delay, usual = 30, network.delay
    box(page, "Iterations").fill("7")
    box(page, "Iterations").press("Enter")
    page.wait_for_timeout(200)
    network.cut()
    network.delay = usual
    until(lambda: connection(page) != "CONNECTED")
    network.mend()
    sees(page, "After 7 steps")

    with watched_server(tmp_path) as restarted:
        network.port = restarted.port
        network.cut()
        until(lambda: connection(page) != "CONNECTED")
        network.mend()
        until(lambda: connection(page) == "CONNECTED")
        sees(page, "After 7 steps")
        set_typed(page, "Iterations", "8", "table=.*iterations=8")
        sees(page, "After 8 steps")
        sees(page, MY_LINE)
        assert not page.evaluate("window.flashed")


def test_the_server_wipes_every_copy_and_the_browser_brings_them_back(page, tmp_path):
    with (
        watched_server(tmp_path, "--server.disconnectedSessionTTL=3") as server,
        proxy_to(server.port) as network,
    ):
        visit(page, f"{network.url}/data?tab=Paste+or+edit")
        add_table(page, content=b"x,hush-header\n1,hush-cell\n2,b\n3,b\n")
        type_in_cell(page, 2, "hush-edit")
        says_of_edits(page, "1 cell changed")
        page.get_by_label("Paste cells").fill("x,y\n1,hush-paste\n2,b")
        press(page, "button", "Use this table")
        shows_table(page, "pasted table")
        page.get_by_text("Save or remove").click()
        page.get_by_label("A note").fill("hush-note")
        download(page, "Save to a file")
        assert {"hush-edit", "hush-note"} <= secrets_on_server(tmp_path)

        network.cut()  # To the server, a closed tab and a laptop asleep are the same.
        until(lambda: not secrets_on_server(tmp_path))
        network.mend()
        until(lambda: connection(page) == "CONNECTED")
        sees(page, "hush-note")
        choose_table(page, "mine.csv")
        says_of_edits(page, "1 cell changed")


def test_two_tabs_keep_each_others_work(page, server):
    visit(page, f"{server.url}/data?tab=Paste+or+edit")
    add_table(page)
    other = page.context.new_page()
    visit(other, page.url)
    for tab, row, text in ((page, 1, "330"), (other, 4, "750")):
        type_in_cell(tab, row, text)
        says_of_edits(tab, "1 cell changed")
        add_table(tab, f"{text}.csv", MINE + f"5,{text}\n".encode())

    page.reload()
    shows_table(page, "330.csv")
    assert own_tables(page) == ["750.csv", "330.csv", "mine.csv"]
    choose_table(page, "mine.csv")
    go(page, "Linear")
    w, b = np.polyfit([1, 2, 3, 4], [330, 500, 650, 750], 1)
    sees(page, f"f(x) = {b:.5g} + {w:.5g}·x")

    go(page, "Home")
    press(page, "button", "Forget everything")
    press(page, "button", "Yes, forget everything")
    for tab in (page, other):
        has_address(tab, "")
        expect(tab.get_by_test_id("stMain")).not_to_contain_text("mine.csv")
        sees(tab, "Start the course")
    assert stored_keys(page) == ["work"]
    go(page, "Linear")
    assert own_tables(page) == []


def test_a_large_table_is_kept_and_a_larger_one_is_asked_for_by_name(page, server, random):
    rows = "".join(f"{x!r},{2 * x + 1!r}\n" for x in random.uniform(0, 9, 700_000).tolist())
    large = f"x,y\n{rows}".encode()
    larger = large + rows.encode() + rows[: rows.index("\n", 2**20) + 1].encode()
    assert 25e6 < len(large) < KEPT_BYTES < len(larger)
    visit(page, f"{server.url}/linear")
    upload(page, "large.csv", large)
    upload(page, "larger.csv", larger)
    set_typed(page, "Iterations", "3", "iterations=3")
    assert len(stored_keys(page)) == 2

    page.reload()
    sees(page, "larger.csv is over 50 MB")
    upload(page, "larger.csv", larger)
    sees(page, "After 3 steps")
    assert own_tables(page) == ["larger.csv", "large.csv"]
    choose_table(page, "large.csv")
    sees(page, "700,000")

    page.get_by_text("Save or remove").click()
    press(page, "button", "Remove")
    press(page, "button", "Remove large.csv")
    shows_table(page, "larger.csv")
    assert stored_keys(page) == ["work"]


BLOCK = "indexedDB.open = () => { throw new DOMException('', 'SecurityError'); }"


@pytest.mark.parametrize("trouble", ["blocks storage", "storage is full"])
def test_without_storage_the_app_says_so_and_works(page, network, tmp_path, random, trouble):
    if trouble == "blocks storage":
        page.add_init_script(BLOCK)
    else:
        quota = {"origin": network.url, "quotaSize": 100_000}
        page.context.new_cdp_session(page).send("Storage.overrideQuotaForOrigin", quota)
    rows = "".join(f"{x!r},{2 * x + 1!r}\n" for x in random.uniform(0, 9, 20_000).tolist())
    visit(page, f"{network.url}/linear")
    add_table(page, content=f"x,y\n{rows}".encode())
    set_typed(page, "Iterations", "3", "iterations=3")
    sees(page, trouble)

    with watched_server(tmp_path) as restarted:  # The tab itself still has it all.
        network.port = restarted.port
        network.cut()
        until(lambda: connection(page) != "CONNECTED")
        network.mend()
        until(lambda: connection(page) == "CONNECTED")
        settle(page)
        set_typed(page, "Iterations", "4", "table=.*iterations=4")
        sees(page, "f(x) = 1 + 2·x")


def test_stored_work_from_a_newer_version_is_left_alone(page, server):
    visit(page, f"{server.url}/linear")
    newer = stored_work(page).replace('"version":1', '"version":99')
    store_work(page, newer)
    page.reload()
    add_table(page)
    sees(page, "cannot read the work stored in this browser")
    assert stored_keys(page) == ["work"] and stored_work(page) == newer


def test_a_browser_that_never_answers_leaves_a_way_on(page, server):
    page.add_init_script(
        "Object.defineProperty(window, 'workspaceInbox', {get: () => [], set() {}})"
    )
    page.goto(f"{server.url}/linear?iterations=2")
    press(page, "button", "Go on without it")
    sees(page, "After 2 steps")


def test_saved_work_opens_whole_in_another_profile(profile, network):
    note = "Why is <b>this</b> *slow*? ![a](http://127.0.0.1:1/x.png) $x$"
    teacher, learner = profile().new_page(), profile().new_page()
    visit(teacher, f"{network.url}/data?tab=Paste+or+edit")
    add_table(teacher, "class.csv", b"Marks\n" + MINE.replace(b",", b";").replace(b"0\n", b"0,5\n"))
    type_in_cell(teacher, 4, "910,500")
    says_of_edits(teacher, "1 cell changed")
    go(teacher, "Polynomial")
    set_typed(teacher, "Penalty λ", "0.3", "l2=0.3")
    open_tab(teacher, "Learn")
    press(teacher, "button", "6")
    teacher.get_by_text("Repeat on").click()
    teacher.get_by_text("Work through a step").click()
    teacher.get_by_label("Step to work through").fill("5")
    teacher.get_by_text("Save or remove").click()
    teacher.get_by_label("A note").fill(note)
    saved = download(teacher, "Save to a file")
    sees(teacher, note)

    visit(learner, teacher.url)
    sees(learner, "This link was made on a table that is not in this browser")
    assert learner.url == teacher.url
    add_table(learner, "other.csv", b"a,b\n1,2\n2,5\n3,5\n")
    go(learner, "Home")
    drop_file(learner, "lesson.rlab", saved)
    has_address(learner, r"polynomial\?table=.*l2=0.3.*step=5")
    for page in (teacher, learner):
        page.emulate_media(reduced_motion="reduce")  # Or each would be caught at another step.
        page.reload()
        sees(page, note)
        sees(page, "This step takes the cost")
        settle(page)
    texts = [page.get_by_test_id("stMain").inner_text() for page in (teacher, learner)]
    assert texts[0] == texts[1] and "910.5" in texts[1]
    assert not learner.get_by_test_id("stMain").locator("img, b").count()
    assert own_tables(learner) == ["class.csv", "other.csv"]
