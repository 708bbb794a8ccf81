"""Nothing that is typed, pasted or uploaded is lost to the click that follows it."""

import io
import re

import numpy as np
import pandas as pd
from learner import (
    MINE,
    MY_LINE,
    add_table,
    box,
    cell_at,
    choose_table,
    download,
    drop_file,
    go,
    has_address,
    open_tab,
    own_tables,
    press,
    says_of_edits,
    sees,
    shows_table,
    stored_work,
    type_in_cell,
    until,
)
from playwright.sync_api import expect

from tools.browser import choose, settle, visit

EDITOR = "data?tab=Paste+or+edit"


def line_through(x, y):
    w, b = np.polyfit(x, y, 1)
    return f"f(x) = {b:,.5g} + {w:,.5g}·x".replace("-", "−")


def test_what_was_typed_counts_before_the_click_after_it(page, url):
    visit(page, f"{url}/linear?scaling=zscore&tab=Practise&exercise=quick")
    # A mouse button stays down for anything from no time to a tenth of a second.
    for turn, held in enumerate([0, 0, 10, 30, 60, 100]):
        alpha, verdict = [("1", "Correct."), ("0.001", "Not yet.")][turn % 2]
        box(page, "Learning rate α").fill(alpha)
        page.get_by_role("button", name="Check", exact=True).click(delay=held)
        sees(page, verdict)
        has_address(page, rf".*alpha={float(alpha)}&.*")

    open_tab(page, "Export")
    for steps, enter in ((3, False), (4, True), (5, False)):
        box(page, "Iterations").fill(str(steps))
        if enter:
            page.keyboard.press("Enter")
        assert len(pd.read_csv(io.BytesIO(download(page, "Cost history")))) == steps + 1

    box(page, "Iterations").fill("6")
    box(page, "Learning rate α").fill("0.2")
    press(page, "tab", "Side by side")
    sees(page, "After 6 steps")
    has_address(page, r".*alpha=0\.2&iterations=6")
    box(page, "Iterations").fill("7")
    go(page, "Home")
    go(page, "Linear")
    sees(page, "After 7 steps")


def test_a_slider_can_go_straight_back_to_where_it_was(page, url):
    visit(page, f"{url}/linear?iterations=1&tab=Predict")
    box(page, "Iterations").fill("3")
    page.keyboard.press("Enter")
    sees(page, "After 3 steps")
    page.get_by_role("slider", name="Iterations").press("ArrowLeft")
    sees(page, "After 1 step")
    expect(box(page, "Iterations")).to_have_value("1")


def test_a_long_read_survives_a_click_a_page_change_and_a_second_file(page, url, folder):
    visit(page, f"{url}/linear")
    (folder / "reading").unlink(missing_ok=True)
    (folder / "hold").touch()
    try:
        drop_file(page, "slow.csv", b"slow" + MINE)
        until(lambda: page.wait_for_timeout(1) or (folder / "reading").exists())
        press(page, "tab", "Learn")
        press(page, "link", "Polynomial")
        expect(page.locator("h1")).to_contain_text("Polynomial")
        expect(page.get_by_text("Reading the table")).to_be_visible()
        drop_file(page, "second.csv", b"a,b\n1,3\n2,5\n3,7\n")
        expect(page.get_by_role("combobox", name="Data")).to_have_value("Yours: second.csv")
    finally:
        (folder / "hold").unlink()
    sees(page, "Both methods agree")

    drop_file(page, "third.csv", MINE + b"5,900\n")
    go(page, "Linear")  # While the file is still on its way.
    assert own_tables(page) == ["third.csv", "second.csv", "slow.csv"]
    choose_table(page, "slow.csv")
    press(page, "tab", "Side by side")
    sees(page, MY_LINE)


def test_nothing_replaces_a_pasted_table(page, network):
    visit(page, f"{network.url}/{EDITOR}")
    for name, cells in (("pasted table", MINE), ("pasted table (2)", b"a\tb\n1\t2\n2\t5")):
        page.get_by_label("Paste cells").fill(cells.decode())
        press(page, "button", "Use this table")
        shows_table(page, name)
    add_table(page, "notes.txt", b"Remember to buy milk.\n")
    expect(page.get_by_test_id("stMain")).to_contain_text("notes.txt could not be used")

    press(page, "button", "Use this page's example")
    has_address(page, r"data\?data=penguins.*")
    page.mouse.click(*cell_at(page, 1, 92))
    says_of_edits(page, "1 row left out")
    assert own_tables(page) == ["penguins.csv", "notes.txt", "pasted table (2)", "pasted table"]
    choose_table(page, "pasted table")
    go(page, "Linear")
    sees(page, MY_LINE)


def test_an_edit_keeps_the_sheets_the_questions_and_the_receipt(page, network):
    days = ["01/02/2024", "02/02/2024", "03/03/2024"]
    with pd.ExcelWriter(book := io.BytesIO()) as writer:
        first = pd.DataFrame({"day": days, "y": [1, 3, 4]})
        first.to_excel(writer, sheet_name="first", index=False, startrow=2)
        first.head(2).to_excel(writer, sheet_name="second", index=False)
        writer.sheets["first"]["A1"] = "A title"
    visit(page, f"{network.url}/data?tab=How+it+was+read")
    add_table(page, "book.xlsx", book.getvalue())
    before = page.get_by_test_id("stMain").inner_text()
    assert "second" in before and "That is right" in before

    open_tab(page, "Paste or edit")
    type_in_cell(page, 3, "9")
    says_of_edits(page, "1 cell changed")
    open_tab(page, "How it was read")
    assert page.get_by_test_id("stMain").inner_text().replace(", as edited,", "") == before
    choose(page, "Sheet", "second")
    says_of_edits(page, "Set aside: 1 edit")
    choose(page, "Sheet", "first")
    says_of_edits(page, "1 cell changed")


def test_whatever_is_typed_in_the_editor_is_kept_or_answered(page, url):
    visit(page, f"{url}/{EDITOR}")
    add_table(page, content=b"_index,x,y\na,1,300\nb,2,500\nc,3,650\nd,4,700\n")
    type_in_cell(page, 1, "160,5")
    says_of_edits(page, "1 cell changed")
    type_in_cell(page, 2, "lots")
    sees(page, "lots was not kept: y needs a number")

    page.mouse.click(*cell_at(page, 5, 150))
    settle(page)
    for across, text in ((150, "Average"), (-300, "5"), (-60, "2e3")):
        type_in_cell(page, 5, text, across)
        says_of_edits(page, "1 row added")
    type_in_cell(page, 2, "510", enter=False)
    press(page, "tab", "Overview")
    says_of_edits(page, "2 cells changed")
    open_tab(page, "Paste or edit")
    type_in_cell(page, 3, "660", enter=False)
    go(page, "Linear")
    sees(page, line_through([1, 2, 3, 4, 5], [160.5, 510, 660, 700, 2000]))

    go(page, "Data")
    press(page, "button", "Undo")
    says_of_edits(page, "2 cells changed")
    page.mouse.click(*cell_at(page, 5, 92))
    go(page, "Linear")
    sees(page, line_through([1, 2, 3, 4], [160.5, 510, 650, 700]))


def test_any_row_of_a_long_table_can_be_edited(page, server):
    visit(page, f"{server.url}/{EDITOR}")
    add_table(
        page, content=b"x,y\n" + b"".join(b"%d,%d\n" % (i % 7, i % 5) for i in range(200_000))
    )
    page.get_by_label(re.compile("rows from row")).fill("150001")
    page.keyboard.press("Enter")
    has_address(page, ".*row=150001")
    type_in_cell(page, 1, "12345.5")
    says_of_edits(page, "1 cell changed")
    assert '[150001,"y",12345.5]' in stored_work(page)
