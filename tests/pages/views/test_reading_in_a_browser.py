"""Files that are hard to read, and predictions for a file, in a real browser."""

import csv
import io
import re

import numpy as np
import openpyxl
import pandas as pd
import pytest
from playwright.sync_api import expect

from tools.browser import choose, click, settle, upload, visit

# price = 10 + 2 × size + 5 × rooms
HOMES = "size,rooms,price\n50,2,120\n62,3,149\n75,3,175\n80,4,190\n95,4,220\n120,5,275\n40,1,95\n"


def shows(page, words):
    expect(page.get_by_test_id("stMain")).to_contain_text(words, timeout=60_000)


def predict(page, rows):
    click(page, "tab", "Predict")
    click(page, "radio", "Many rows")
    upload(page, "new.csv", rows.encode(), within="stMain")


def downloaded(page):
    with page.expect_download() as download:
        page.get_by_role("button", name=re.compile("Download .* with predictions")).click()
    rows = list(csv.DictReader(io.StringIO(download.value.path().read_text("utf-8-sig"))))
    return {name: [row[name] for row in rows] for name in rows[0]}


def predictions(page, target="price"):
    return [float(x) if x else None for x in downloaded(page)[f"predicted {target} (exact)"]]


def test_every_row_comes_back_and_the_fix_gives_it_a_prediction(open_with):
    page = open_with(HOMES)
    rows = "name,size,rooms\nRose,tbc,n/k\nSmall,40,1\n,,\nLarge,120,5\nAverage,80,3\nA flat,,\n"
    predict(page, rows)
    shows(page, "3 of 6 rows have no prediction.")
    shows(page, "size is blank or unreadable in rows 1, 3 and 6.")
    assert downloaded(page)["name"] == ["Rose", "Small", "", "Large", "Average", "A flat"]
    assert predictions(page) == pytest.approx([None, 95, None, 275, 185, None])
    click(page, "button", "Fill the blanks")
    shows(page, "All 6 rows have a prediction.")
    assert predictions(page)[0] == pytest.approx(pd.read_csv(io.StringIO(HOMES))["price"].mean())


def test_the_learners_cells_come_back_as_typed(open_with):
    page = open_with(HOMES)
    typed = {
        "listing": ["1234567890123456789", "1234567890123456790"],
        "ref": ["001", "12A"],
        "viewing": ["8:30", "=1+1"],
        "SIZE": ["50.0", "6e1"],
        "rooms": ["2", "03"],
    }
    predict(page, pd.DataFrame(typed).to_csv(index=False))
    shows(page, "All 2 rows have a prediction.")
    for i in range(2):
        cells = page.locator(".numbers tbody tr").nth(i).locator("td").all_inner_texts()
        assert cells[-5:] == [column[i] for column in typed.values()]
    assert {name: downloaded(page)[name] for name in ("listing", "ref", "viewing", "SIZE")} == {
        "listing": typed["listing"],
        "ref": typed["ref"],
        "viewing": ["8:30", "'=1+1"],
        "SIZE": typed["SIZE"],
    }
    assert predictions(page) == pytest.approx([120, 145])


def test_new_rows_are_read_again_with_the_tables_date_order(open_with):
    days = pd.date_range("2023-01-01", periods=12, freq="MS")
    table = pd.DataFrame({"month": days.strftime("%d/%m/%Y"), "sales": (days - days[0]).days})
    page = open_with(table.to_csv(index=False), "linear")
    predict(page, "month\n01/06/2024\n01/11/2024\n")
    shows(page, "month first (2024-01-06), like the training table")
    click(page, "button", "Read as day first")  # The first is the training table's.
    shows(page, "day first (2024-06-01), like the training table")
    assert predictions(page, "sales") == pytest.approx([517, 670])
    assert downloaded(page)["month (days since 2023-01-01)"] == ["517", "670"]
    click(page, "button", "Read as month first")  # Now only the new rows are in doubt.
    assert predictions(page, "sales") == pytest.approx([370, 375])


def test_new_rows_are_read_on_their_own_evidence(open_with):
    page = open_with("Fläche;Weg;Preis\n50,5;1,5;98\n60,5;3,5;114\n80,5;2,5;156\n70,5;7,5;126\n")
    predict(page, "Fläche,Weg\n55.5,1.250\n")
    assert predictions(page, "Preis") == pytest.approx([2 * 55.5 - 2 * 1.25])
    assert "could also" not in page.get_by_test_id("stMain").inner_text()


def test_the_class_follows_the_threshold(open_with, served):
    page = open_with(HOMES)
    visit(page, f"{served[0]}/logistic?data=exam&threshold=0.3&view=Many rows")
    shows(page, "from a probability of 0.3")
    columns = downloaded(page)
    chance = np.array(next(v for k, v in columns.items() if k.endswith("(exact)")), float)
    classes = np.array(next(v for k, v in columns.items() if k.startswith("predicted")))
    assert np.any((chance >= 0.3) & (chance < 0.5))
    np.testing.assert_array_equal(classes == classes[chance.argmax()], chance >= 0.3)


def test_a_language_is_chosen_by_its_preview(open_with):
    page = open_with("面積,価格\n50,150\n80,215\n100,262\n".encode("cp932"), "linear")
    choose(page, "The file's language", "Japanese: 面積, 価格")
    shows(page, "価格")
    assert "not Unicode" not in page.get_by_test_id("stMain").inner_text()


def test_a_refused_file_stays_at_hand(open_with):
    page = open_with("x,y\n1,2\n2,5\n4,7\n".encode("utf-16-le"), "linear")
    shows(page, "choose its encoding")
    shows(page, "The file begins")
    choose(page, "Encoding", "Unicode, UTF-16: x,y, 1,2, 2,5, 4,7")
    expect(page.get_by_role("tab", name="Side by side")).to_be_visible()


def test_another_sheet_is_worked_out_afresh(open_with):
    book, file = openpyxl.Workbook(), io.BytesIO()
    rows = [["ads", "staff", "sales"], [1, 2, 3], [4, 1, 7], [5, 9, 8], [2, 2, 6]]
    for sheet, above in ((book.active, [["Report", "North", "v2"]]), (book.create_sheet("b"), [])):
        for row in above + rows:
            sheet.append(row)
    book.save(file)
    page = open_with(file.getvalue(), "data", "sales.xlsx")
    click(page, "tab", "How it was read")
    choose(page, "Header row", "row 2")
    choose(page, "Sheet", "b")
    settle(page)
    shows(page, "Read the sheet b")
    shows(page, "4 rows and 3 columns")
