"""Random tables, written in random combinations of forms, must read back as the same values."""

import csv
import io
import random
from datetime import date, timedelta

import numpy as np
import pandas as pd
import pytest

from core import DataError
from core.reading import read_table

NAMES = ["size", "price (net)", "Größe", "age", "w*h", "rooms", "tax %", "y", "x1", "2nd floor"]
LABELS = ["North", "South", "Côte Ouest", "None", "East, far", "Total Recall"]
DATE_FORMATS = ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d %b %Y", "%B %d, %Y", "%d-%b-%y"]
MISSING = ["", "NA", "n/a", "?", "NaN", "#DIV/0!", "oops"]
TITLES = ["Sales report", "# made by a logger", "TableProfile of homes, all regions", "Year: 2024"]


class Writer:
    """One file's choice of forms."""

    def __init__(self, rng: random.Random) -> None:
        self.rng = rng
        self.separator = rng.choice(",;\t| ")
        self.decimal = rng.choice(".,")
        self.encoding = rng.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"])

    def numbers(self, values: list[float]) -> list[str]:
        rng = self.rng
        grouper = rng.choice(["", "", "'", "\u00a0", "," if self.decimal == "." else "."])
        form = rng.choice(["{}", "{}", "${}", "{} €", "{}%", "{} kg", " {} "])
        negative = rng.choice(["-{}", "({})", "–{}" if self.encoding == "cp1252" else "−{}"])
        marks = str.maketrans({",": grouper, ".": self.decimal})
        cells = [form.format(f"{abs(value):,.2f}".translate(marks)) for value in values]
        return [
            negative.format(c.strip()) if v < 0 else c for c, v in zip(cells, values, strict=True)
        ]

    def file(self, above: list[str], rows: list[list[str]], below: list[str]) -> bytes:
        ending = self.rng.choice(["\n", "\r\n", "\r"])
        quoting = self.rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
        text = io.StringIO()
        csv.writer(
            text, delimiter=self.separator, lineterminator=ending, quoting=quoting
        ).writerows(rows)
        lines = [*above, text.getvalue().removesuffix(ending), *below]
        return (ending.join(lines) + self.rng.choice(["", ending])).encode(self.encoding)


def random_file(seed: int) -> tuple[bytes, pd.DataFrame]:
    rng = random.Random(seed)
    writer = Writer(rng)
    size = rng.choice([6, 12, 30, 250])
    values: dict[str, list] = {}
    cells: dict[str, list[str]] = {}
    totals: dict[str, str] = {}
    gap = '""' if writer.separator == " " else ""

    def sometimes() -> bool:
        return rng.random() < 0.3

    if rng.random() < 0.5:
        values["region"] = cells["region"] = rng.choices(LABELS, k=size)
    if sometimes():
        days = [date(2001, 1, 1) + timedelta(rng.randrange(9000)) for _ in range(size)]
        days[rng.randrange(size)] = date(2020, 5, 25)  # Settles the order of day and month.
        form = rng.choice(DATE_FORMATS)
        values["sold"] = list(pd.to_datetime(days))
        cells["sold"] = [day.strftime(form) for day in days]
    for name in rng.sample(NAMES, rng.randint(2, 5)):
        scale = 10 ** rng.randint(1, 7)
        values[name] = [round(rng.uniform(-0.2, 1) * scale, 2) for _ in range(size)]
        if sometimes():
            values[name][rng.randrange(1, size)] = np.nan
        *cells[name], totals[name] = writer.numbers([*values[name], np.nansum(values[name])])
        for at in np.flatnonzero(np.isnan(values[name])):
            cells[name][at] = rng.choice(MISSING[bool(gap) :])

    header = list(cells)
    rows = [list(row) for row in zip(*cells.values(), strict=True)]
    has_header = rng.random() < 0.8
    if has_header and sometimes():
        rows.insert(rng.randrange(2, size), header)
    if sometimes():
        rows.insert(rng.randrange(2, size), [])
    if sometimes():
        rows.append(["Total", *(totals.get(name, "-") for name in header[1:])])
    if has_header and sometimes():
        rows.insert(0, ["[kg]" if name in totals else "[-]" for name in header])
    if has_header:
        rows.insert(0, header)
    if not gap and sometimes():
        rows = [[*row, ""] for row in rows]
    above = [*rng.sample(TITLES, rng.randint(1, 2)), ""] if has_header and sometimes() else []
    below = ["", "Source: the office of statistics"] if sometimes() else []

    expected = pd.DataFrame(values)
    expected = expected[list(map(any, zip(*cells.values(), strict=True)))]  # Not empty rows.
    if not has_header:
        expected.columns = [f"column {at + 1}" for at in range(len(header))]
    return writer.file(above, rows, below), expected.reset_index(drop=True)


@pytest.mark.parametrize("seed", range(400))
def test_a_random_table_reads_back_exactly(seed):
    data, expected = random_file(seed)
    table = read_table(data)
    assert {assumption.option for assumption in table.assumptions} <= {"encoding"}
    assert list(table.frame) == list(expected)
    for name in expected:
        np.testing.assert_array_equal(table.frame[name].to_numpy(), expected[name].to_numpy())


@pytest.mark.parametrize("seed", range(40))
def test_the_options_that_were_used_give_the_same_table_again(seed):
    data, _ = random_file(seed)
    table = read_table(data)
    pd.testing.assert_frame_equal(read_table(data, table.used).frame, table.frame)


def damaged_file(seed: int) -> bytes:
    rng = random.Random(seed)
    data = bytearray(random_file(seed)[0][: rng.choice([10, 60, 400, 4000])])
    for _ in range(rng.randint(1, 12)):
        at = rng.randrange(len(data) + 1)
        data[at : at + rng.randrange(9)] = bytes(rng.choices(b'",;\t \n\r#-.09e:/\0\xe9', k=2))
    return bytes(data)


@pytest.mark.parametrize("seed", range(200))
def test_a_damaged_file_gives_a_well_formed_table_or_a_data_error(seed):
    try:
        frame = read_table(damaged_file(seed)).frame
    except DataError:
        return
    assert len(frame) and frame.columns.is_unique and all(frame.columns)
    assert {str(dtype) for dtype in frame.dtypes} <= {
        "float64",
        "datetime64[us]",
        "category",
        "str",
    }
