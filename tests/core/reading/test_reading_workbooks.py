"""What only a workbook has: sheets, merged cells, durations, errors and formulas."""

import io
from datetime import timedelta

import openpyxl
import pytest
from reading_support import columns, notes

from core import ReadOptions, read_table

TABLE = [["place", 2019, 2020], ["A", 10.5, 11.2], ["B", 20.1, 19.4], ["C", 5.5, 5.9]]


def read_book(merged=(), options=None, **sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
        for cells in merged:
            sheet.merge_cells(cells)
    book.save(file)
    return read_table(file.getvalue(), options or ReadOptions())


def test_a_sheet_that_describes_the_table_is_passed_over():
    about = [["Dimension", "Label"], ["Place", "A"], ["Place", "B"], *[["Time", "2019"]] * 3]
    table = read_book(about=about, data=TABLE)
    assert (table.used.sheet, table.assumptions) == ("data", ())


def test_the_switch_to_another_sheet_forgets_what_was_chosen_for_this_one():
    table = read_book(options=ReadOptions(header_row=2), a=[["Title"], *TABLE], b=TABLE)
    assert [assumption.switch for assumption in table.assumptions] == [ReadOptions(sheet="b")]


def test_a_label_merged_down_a_column_stands_in_each_row():
    rows = [["region", "x"], ["North", 1], [None, 2], ["South", 3], [None, 5], [None, 7]]
    table = read_book(["A2:A3", "A4:A5"], data=rows)
    assert columns(table)["region"] == ["North", "North", "South", "South", None]
    assert "merged" in notes(table)


def test_durations_keep_their_fractions_and_signs():
    seconds = [9.69, -5400, 200_000, 59.9996]
    table = read_book(data=[["t", "y"], *([timedelta(seconds=s), 1] for s in seconds)])
    assert list(table.frame["t"] * 3600) == pytest.approx(seconds, abs=1e-3)


def test_errors_and_formulas_without_a_result_are_noted():
    table = read_book(data=[["x", "y"], [1, 2], [2, "#DIV/0!"], [3, "=A4*2"], [4, 8]])
    assert columns(table)["y"] == [2, None, None, 8]
    assert "`#DIV/0!` (row 3)" in notes(table) and "1 formula with no saved result" in notes(table)


def test_a_stored_fraction_settles_the_mark_of_a_column_of_text():
    table = read_book(data=[["x", "y"], [1.5, "1,250"], [2.5, "2,500"]])
    assert (columns(table)["y"], table.assumptions) == ([1250, 2500], ())


def test_a_stored_number_is_never_regrouped():
    table = read_book(data=[["x", "y"], [1.234, "1,5"], [2.345, "2,5"]])
    assert (columns(table), table.assumptions) == ({"x": [1.234, 2.345], "y": [1.5, 2.5]}, ())
