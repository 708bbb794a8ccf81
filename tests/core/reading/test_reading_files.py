"""Sources, encodings, workbooks, large files, limits and what is refused."""

import csv
import datetime
import gzip
import io
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from reading_support import columns, notes, read

from core import DataError
from core.reading import (
    MAX_BYTES,
    MAX_COLUMNS,
    MAX_ROWS,
    MAX_UNPACKED_BYTES,
    ReadOptions,
    read_table,
)


def workbook(**sheets: list[list]) -> bytes:
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def archive(parts: dict[str, bytes]) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as packed:
        for name, content in parts.items():
            packed.writestr(name, content)
    return file.getvalue()


def test_a_path_bytes_and_a_file_are_read_alike(tmp_path):
    data = b"x,y\n1,2\n"
    path = tmp_path / "table.xlsx"
    path.write_bytes(data)
    file = io.BytesIO(data)
    for source in (path, str(path), data, file, file):
        assert columns(read_table(source)) == {"x": [1], "y": [2]}
    with pytest.raises(DataError, match="could not be opened"):
        read_table(tmp_path / "absent.csv")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("plain_rows", [0, 20_000])
def test_encodings(encoding, plain_rows):
    text = "x;y\n" + "a;1\n" * plain_rows + "Größe €;–2\n£;(3)\n"
    frame = read_table(text.encode(encoding)).frame
    assert frame.tail(2).to_dict("list") == {"x": ["Größe €", "£"], "y": [-2, -3]}


def test_utf_16_that_is_cut_inside_a_character_is_refused():
    with pytest.raises(DataError, match="encoding"):
        read_table("x,y\n1,2\n3,5\n".encode("utf-16")[:-1])


def test_any_other_encoding_can_be_named():
    data = "цена,y\n1,2\n".encode("cp1251")
    assert list(read_table(data, ReadOptions(encoding="cp1251")).frame) == ["цена", "y"]
    for wrong in ("utf-8", "no such thing", "hex"):
        with pytest.raises(DataError, match="encoding"):
            read_table(data, ReadOptions(encoding=wrong))


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"\xef\xbb\xbf \n,,\n", "empty"),
        (b"x,y\n", "no rows"),
        (b"%PDF-1.7\n", "PDF"),
        (b"\x89PNG\r\n\x1a\n", "image"),
        (b'[{"x": 1}]', "JSON"),
        (b"<!DOCTYPE html>", "web page"),
        (gzip.compress(b"x,y\n1,2\n", mtime=0), "compressed"),
        (archive({"table.csv": b"x,y\n1,2\n"}), "zip"),
        (workbook(data=[["x"], [1]])[:-200], "damaged"),
        (workbook(data=[]), "empty"),
        (bytes(range(256)) * 4, "not a workbook, nor text"),
        (b",".join([b"1"] * (MAX_COLUMNS + 1)), "too many columns"),
        (b"1\n" * (MAX_ROWS + 1000), "too many rows"),
        (b"1," * 2**20, "too long"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_names_the_cause(data, cause):
    with pytest.raises(DataError, match=cause):
        read_table(data)


def test_sizes_past_the_limits_are_refused():
    with pytest.raises(DataError, match="200 MB"):
        read_table(bytes(MAX_BYTES + 1))
    with pytest.raises(DataError, match="Unpacked"):
        read_table(archive({"xl/workbook.xml": bytes(MAX_UNPACKED_BYTES + 1)}))


UNDER_A_CAP = """
import resource, sys
from core.reading import read_table
size = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (size + 2**28, size + 2**28))
for path in sys.argv[1:]:
    try:
        read_table(path)
    except ValueError as error:
        print(error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="The cap on memory needs Linux.")
def test_a_small_file_for_a_huge_grid_is_refused_before_allocating(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save(far := tmp_path / "far.xlsx")
    (sparse := tmp_path / "sparse.csv").write_bytes((b"1," * 3999 + b"1\n") * 50 + b"\n" * 10**6)
    command = [sys.executable, "-c", UNDER_A_CAP, far, sparse]
    root = Path(__file__).parents[3]
    said = subprocess.run(command, cwd=root, capture_output=True, text=True, timeout=60).stdout
    assert "stray cells" in said and "too many cells" in said


def test_a_workbook_meets_the_same_rules():
    day = datetime.datetime(2024, 3, 4)
    rows = [
        [],
        [None, "Report"],
        [None, "sold", "x", "price", "ok"],
        [None, day, 1.234, "1,5", True],
        [None, day, 0.1 + 0.7, "oops", False],
        [None, day, 3, "2,5", True],
        [None, "Total", 5.034, None, None],
    ]
    table = read_table(workbook(cover=[["Read me"]], data=rows))
    assert columns(table) == {
        "sold": [pd.Timestamp(day)] * 3,
        "x": [1.234, 0.1 + 0.7, 3],
        "price": [1.5, None, 2.5],
        "ok": ["True", "False", "True"],
    }
    assert (table.sheets, table.used.sheet, table.used.header_row) == (("cover", "data"), "data", 3)
    assert "`oops` (row 5)" in notes(table)


def test_a_sheet_can_be_chosen():
    data = workbook(one=[["x"], [1]], two=[["y"], [2]])
    assert columns(read_table(data, ReadOptions(sheet="two"))) == {"y": [2]}
    with pytest.raises(DataError, match="`one` and `two`"):
        read_table(data, ReadOptions(sheet="three"))


@pytest.mark.parametrize("fault", [None, "stray", "short", "many short", "line breaks"])
@pytest.mark.parametrize(("separator", "mark"), [(",", "."), (";", ",")])
def test_a_large_file_keeps_its_rows_in_order(fault, separator, mark):
    size, at = 90_000, 70_000
    label = '"a\nb"' if fault == "line breaks" else "a b"
    rows = [[f"{row}{mark}25", label, f"{row}{mark}5"] for row in range(size)]
    expected = np.arange(size) + 0.5
    faulty = {"stray": [at], "short": [at], "many short": range(at, at + 900, 3)}.get(fault, [])
    for row in faulty:
        rows[row][2:] = ["oops"] if fault == "stray" else []
        expected[row] = np.nan
    lines = ["Title", *map(separator.join, [["x", "c", "y"], *rows]), "", "Source: a logger"]
    table = read_table("\n".join(lines).encode())
    np.testing.assert_array_equal(table.frame["x"], np.arange(size) + 0.25)
    np.testing.assert_array_equal(table.frame["y"], expected)
    assert list(table.frame["c"].cat.categories) == ["a b"]
    assert f"row {size + 4}: text below" in notes(table)
    assert (str(at + 3) in notes(table)) == bool(faulty)


def test_the_receipt_of_a_wide_file_stays_short():
    rows = [[f"c{at}" for at in range(300)], *[["1"] * 300] * 3, [f"w{at}" for at in range(300)]]
    table = read("|".join(map(",".join, [*rows, ["2"] * 300])))
    assert table.frame.shape == (5, 300)
    assert len(table.notes) == 40 and "more notes" in table.notes[-1]


@pytest.mark.parametrize("options", [{"separator": "ab"}, {"decimal": ";"}, {"header_row": -1}])
def test_impossible_options_are_refused(options):
    with pytest.raises(DataError):
        ReadOptions(**options)


def test_long_rows_and_cells_leave_the_csv_module_as_it_is():
    assert csv.field_size_limit() == 2**17
    row = ";".join(["0," + "1" * 40] * 4000)
    assert read(f"{row}|{row}|{row}").frame.shape == (3, 4000)
    for good_rows in (1, 300):
        with pytest.raises(DataError, match="not closed"):
            read("x,y|" + "1,a|" * good_rows + '2,"b|' + f"3,{'c' * 2000}|" * 100)


def test_text_in_two_encodings_is_asked_about():
    table = read_table("x,y\né,1\n".encode() + b"a,1\n" * 50_000 + "é,2\n".encode("cp1252"))
    assert [assumption.option for assumption in table.assumptions] == ["encoding"]


def test_the_frame_can_be_edited():
    frame = read("x,y|1,2|3,4").frame
    frame.loc[0, "x"] = 5
    assert list(frame["x"]) == [5, 3]
