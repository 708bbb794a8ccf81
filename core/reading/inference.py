"""Decide whether one column holds numbers, dates or labels, and read it so."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..wording import quote
from .column import Column
from .dates import read_dates, read_day_counts, read_times
from .grid import Cells
from .kinds import kind_of
from .labels import read_labels
from .numbers import read_numbers
from .plain import read_plain
from .table import ColumnType
from .totals import is_summary_label

SAMPLE_CELLS = 40
FEW_LEVELS = 10
DATE_NAME = re.compile("date|datum|fecha|day", re.IGNORECASE)


@dataclass(frozen=True)
class Preferences:
    """How to read cells that could be read either way."""

    decimal: str | None
    date_order: str | None
    expect_points: bool = False  # Whether 1.250 is beyond doubt.


def read_column(name: str, cells: Cells, wanted: ColumnType | None, prefer: Preferences) -> Column:
    if wanted == "label":
        return read_labels(cells)
    if wanted == "date":
        return read_day_counts(cells) or read_dates(cells, prefer.date_order, compact=True)
    if column := read_plain(cells, prefer.expect_points):
        return column if wanted else _unless_digits_are_no_amount(name, cells, column)

    kinds = Counter(map(kind_of, _sample(cells)))
    numbers = kinds["number"] + kinds["quantity"]
    if not wanted and kinds["text"] > 2 * (numbers + kinds["date"] + kinds["time"]):
        return read_labels(cells)
    if kinds["time"] > numbers + kinds["date"]:
        column = read_times(cells)
    elif kinds["date"] > numbers and not wanted:
        column = read_dates(cells, prefer.date_order)
    else:
        column = read_numbers(cells, prefer.decimal)
    if wanted or (objection := _objection(column)) is None:
        return column
    labels = read_labels(cells)
    labels.remarks += filter(None, [objection])
    return labels


def _sample(cells: Cells) -> list[str]:
    """Cells from all over the column."""
    filled = cells.drop_null()
    step = 1 + len(filled) // SAMPLE_CELLS
    return [filled[at].as_py().strip() for at in range(0, len(filled), step)]


def _objection(column: Column) -> str | None:
    """Why the column is better kept as labels, if it is; "" if that goes without saying."""
    strays = column.strays()
    words = [word for word in strays if not is_summary_label(word)] if len(strays) < 99 else strays
    stray_count = sum(strays[word] for word in words)
    read_count = np.count_nonzero(pd.notna(column.values))
    if not read_count:
        # A column of None and Unknown is labels; one of NA and ? is empty.
        is_wordy = column.unread is not None and column.unread.str.fullmatch("[A-Z][a-z]{3,}").any()
        return "" if strays or is_wordy else None
    if not stray_count:
        return None

    # In 0, 1, 2, 3+ the word that keeps coming is one more level, not a slip.
    is_rare = stray_count <= max(1, 0.1 * (read_count + stray_count))
    word, repeats = strays.most_common(1)[0]
    is_level = repeats > 2 and (not is_rare or bool(re.search(r"\d|more", word)))
    is_level = is_level and len(pd.unique(column.values)) <= FEW_LEVELS
    is_few_words = len(words) <= 3 and not column.mixed_units and 2 * stray_count < read_count
    if stray_count < read_count and not is_level and (is_rare or is_few_words):
        return None
    if column.mixed_units:
        return (
            f"the units are mixed ({column.mixed_units}), so the cells were kept as labels. "
            "Convert them to one unit to use them as numbers"
        )
    if stray_count > read_count:
        return ""
    what = "date" if column.values.dtype.kind == "M" else "number"
    return (
        f"too many cells, such as {quote(next(iter(words)))}, cannot be read as a {what}, so all "
        f"were kept as labels. Set the column's type to {what} to count those cells as missing"
    )


def _unless_digits_are_no_amount(name: str, cells: Cells, numbers: Column) -> Column:
    """Digits can also be a date (20240131) or a code (02134)."""
    if numbers.decimal:
        return numbers
    first = [cell for cell in cells[:SAMPLE_CELLS].to_pylist() if cell]
    lengths = set(map(len, first))
    if len(lengths) != 1 or min(lengths) < 5 or not all(map(str.isdigit, first)):
        return numbers
    if any(cell.startswith("0") for cell in first):
        codes = read_labels(cells)
        codes.remarks.append("digits with zeros in front were taken for codes and kept as labels")
        return codes
    if lengths == {8} and DATE_NAME.search(name):
        dates = read_dates(cells, None, compact=True)
        if dates.unread is None:
            dates.remarks.append("the eight digits were read as year, month and day")
            return dates
    return numbers
