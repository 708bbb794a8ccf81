"""Numbers, dates and labels as people write them."""

import numpy as np
import pandas as pd
import pytest
from reading_support import columns, notes, read, read_cells


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1,234.5", "12"], [1234.5, 12]),
        (["1.234,5", "1.234"], [1234.5, 1234]),
        (["0,125", "1,250"], [0.125, 1.25]),
        (["1 234,5", "1'234"], [1234.5, 1234]),
        (["1,23,456", "12,34,567.5"], [123456, 1234567.5]),
        (["(5.5)", "−3", "$-4", "-$2", "7-"], [-5.5, -3, -4, -2, -7]),
        (["5%", "0.5 %", "0"], [5, 0.5, 0]),
        (["1.1k", "2M", "900"], [1100, 2e6, 900]),
        (["273 K", "300 K"], [273, 300]),
        (["85 m2", "90 m²"], [85, 90]),
        (["1 year", "3 years"], [1, 3]),
        (["Rs. 50", "Rs. 70"], [50, 70]),
        (["１２．５", "1,0e3", "2", "3", "4.5"], [12.5, None, 2, 3, 4.5]),
        (["inf", "NA", "#DIV/0!", "-", "1"], [None, None, None, None, 1]),
        (["1.5*", "2#", "1,200.5[12]", "***", "4"], [1.5, 2, 1200.5, None, 4]),
        (["1.5 e", "2", "3.5 bp", ":"], [1.5, 2, 3.5, None]),
        (["08:30", "9:15 PM", "12:00 AM"], [8.5, 21.25, 0]),
        (["45:00", "1:30:00"], [0.75, 1.5]),
    ],
)
def test_numbers(cells, values):
    table = read_cells(*cells)
    assert columns(table)["x"] == values
    assert table.notes and not table.assumptions


@pytest.mark.parametrize("form", ["{!r}", "${!r}"])
def test_every_bit_is_kept(form):
    rng = np.random.default_rng(0)
    values = (rng.random(500) * 10.0 ** rng.integers(-300, 300, 500)).tolist()
    assert columns(read_cells(*map(form.format, values)))["x"] == values


def test_a_stray_word_is_missing_and_its_row_is_named():
    table = read("Title||x,y|1,1|2,1|about 3,1|4,1")
    assert columns(table)["x"] == [1, 2, None, 4]
    assert "`about 3` (row 6)" in notes(table)


@pytest.mark.parametrize(
    "cells",
    [
        ["5 kg", "300 g", "7 kg", "200 g"],
        ["$5", "€3", "$4", "€9"],
        ["*", "***", "**"],
        ["5 d", "3", "4 d", "2"],
        ["5%", "0.3", "4%", "0.2"],
        ["5 mW", "3 MW", "4 mW", "2 MW"],
        ["0", "1", "3+", "2", "3+", "3+", *"01201201201201201201201201201"],
        ["02134", "10001"],
        ["2011-12", "2012-13", "2013-14"],
        ["Q1-02", "Q2-11"],
        ["8:75", "9:99"],
        ["NA", "EU", "AS"],
        ["None", "Some", "Unknown"],
        ["true", "false"],
    ],
)
def test_what_is_no_amount_stays_as_typed(cells):
    assert columns(read_cells(*cells))["x"] == cells


def test_one_cell_in_another_unit_is_not_merged():
    table = read_cells("5 kg", "6 kg", "300 g", "7 kg")
    assert columns(table)["x"] == [5, 6, None, 7]
    assert "`300 g` (row 4)" in notes(table)


@pytest.mark.parametrize(
    ("cells", "separator", "assumed", "other"),
    [
        (["1,234", "2,345"], ",", [1234, 2345], [1.234, 2.345]),
        (["1,234", "2,345"], ";", [1.234, 2.345], [1234, 2345]),
        (["1.234", "850"], ";", [1234, 850], [1.234, 850]),
        (["1.234", "2.000"], "\t", [1.234, 2], [1234, 2000]),
        (["03/04/2024"], ",", [pd.Timestamp("2024-03-04")], [pd.Timestamp("2024-04-03")]),
        (["03/04/2024"], ";", [pd.Timestamp("2024-04-03")], [pd.Timestamp("2024-03-04")]),
    ],
)
def test_what_the_file_cannot_settle_can_be_switched(cells, separator, assumed, other):
    table = read_cells(*cells, separator=separator)
    (assumption,) = table.assumptions
    assert assumption.text in table.notes
    assert columns(table)["x"] == assumed
    switch = {name: value for name, value in vars(assumption.switch).items() if value}
    switched = read_cells(*cells, separator=separator, **switch)
    assert (columns(switched)["x"], switched.assumptions) == (other, ())


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("x;y|1.234;1,5", 1234),
        ("x;y|1,234;1.5", 1234),
        ('x,y|1.234,"1,5"', 1234),
        ("x,y|03/04/2024,25/04/2024", pd.Timestamp("2024-04-03")),
    ],
)
def test_other_columns_settle_a_doubt(text, first):
    table = read(text)
    assert (table.frame["x"][0], table.assumptions) == (first, ())


@pytest.mark.parametrize(
    ("cell", "moment"),
    [
        ("2024/3/5", "2024-03-05"),
        ("5th March 2024", "2024-03-05"),
        ("Tue, Mar 5, 2024", "2024-03-05"),
        ("5. März 2024", "2024-03-05"),
        ("25.03.99", "1999-03-25"),
        ("3/25/24 3:05 PM", "2024-03-25 15:05"),
        ("2024-03-05T10:00:00+02:00", "2024-03-05 08:00"),
        ("20240305 14:30", "2024-03-05 14:30"),
        ("5 Mar 2024 23:30 -0130", "2024-03-06 01:00"),
        ("5 de marzo de 2024", "2024-03-05"),
        ("Mar-24", "2024-03-01"),
        ("2024-03", "2024-03-01"),
        ("03/2024", "2024-03-01"),
        ("2024Q3", "2024-07-01"),
    ],
)
def test_dates(cell, moment):
    assert columns(read_cells(cell, ""))["x"] == [pd.Timestamp(moment), None]


def test_a_date_that_does_not_exist_is_missing():
    table = read_cells("2024-02-28", "2024-02-30", "2024-03-01")
    assert list(table.frame["x"].isna()) == [False, True, False]
    assert "(row 3): not a date" in notes(table)


def test_spellings_of_one_label_are_joined():
    table = read_cells("Café", " café ", "Cafe\u0301", "ＣＡＦÉ", "Café", "n/a")
    assert columns(table)["x"] == ["Café"] * 5 + [None]


def test_free_text_is_not_a_category():
    assert read_cells(*(f"item {at}" for at in range(50))).frame["x"].dtype == "str"


def test_types_can_be_chosen():
    chosen = (("a", "label"), ("b", "number"), ("c", "date"), ("gone", "label"))
    table = read("a,b,c|1,x,20240131|2.50,y,2023|1,3,2022", column_types=chosen)
    assert columns(table) == {
        "a": ["1", "2.50", "1"],
        "b": [None, None, 3],
        "c": list(map(pd.Timestamp, ["2024-01-31", "2023", "2022"])),
    }
    assert table.used.column_types == chosen[:3]


def test_a_spreadsheets_count_of_days_can_be_read_as_dates():
    table = read_cells("45322.5", "", column_types=(("x", "date"),))
    assert columns(table)["x"] == [pd.Timestamp("2024-01-31 12:00"), None]


def test_text_from_the_file_is_never_markdown():
    assert "`![a](b)`" in notes(read("![a](b)|x,y|1,2|3,4"))
    assert "`![a](b)`" in notes(read("x,y|1,2|3,![a](b)|5,6"))


def test_a_likely_stand_in_for_missing_is_kept_and_pointed_out():
    table = read("x,y|1.5,-999|-999,-800|2,5")
    assert columns(table)["x"] == [1.5, -999, 2]
    (note,) = table.notes
    assert note.startswith("In `x`, `-999` (row 3)")


@pytest.mark.parametrize(("labels", "dtype"), [(60_000, "str"), (30_000, "category")])
def test_a_long_column_is_free_text_only_if_little_repeats(labels, dtype):
    assert read_cells(*(f"item {at % labels}" for at in range(60_000))).frame["x"].dtype == dtype
