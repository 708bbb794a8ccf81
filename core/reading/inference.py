"""Decide whether each column holds numbers, dates or labels, and settle what it leaves open.

A column's own cells decide first, then an option, then the other columns, then the training
table if these are new rows. A reading that rests on the last, or on nothing, is an assumption.
"""

import re
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import pandas as pd

from ..common.wording import names, quote
from .column import Column
from .dates import read_dates, read_day_counts
from .footprint import give_back
from .kinds import kind_of
from .labels import read_labels
from .numbers import read_numbers, read_plain
from .receipt import Receipt
from .times import read_times
from .totals import MENTION

MANY_ROWS = 20_000  # From here on, a column is worth a thread.
SAMPLE_CELLS, FEW_LEVELS = 30, 10
DATE_NAME = re.compile("date|datum|fecha|day", re.IGNORECASE)


def read_columns(columns: dict[str, Column]) -> dict[str, Any]:
    """Replace each column by its reading. Returns the table's decimal mark and date order."""
    shown: dict[str, Any] = {}

    def read(name: str) -> None:
        settled = {x: getattr(columns[name].options, x) or value for x, value in shown.items()}
        with np.errstate(all="ignore"):
            columns[name] = column = _read(name, columns[name].afresh(**settled))
        if not column.doubts:
            column.cells = None  # The text takes more room than the values.
        give_back(len(column.values))

    is_long = any(len(column.cells) > MANY_ROWS for column in columns.values())
    with ThreadPoolExecutor(2) as pool:
        list((pool.map if is_long else map)(read, columns))
    for option in ("decimal", "date_order"):
        sure = {c.style.get(option) for c in columns.values() if option not in c.doubts} - {None}
        if len(sure) == 1:
            shown[option] = sure.pop()
            for name in [name for name, column in columns.items() if column.doubts]:
                read(name)
    used = {
        x: {c.style.get(x) for c in columns.values()} - {None} for x in ("decimal", "date_order")
    }
    return {option: values.pop() for option, values in used.items() if len(values) == 1}


def ask_about(columns: dict[str, Column], receipt: Receipt) -> None:
    """One assumption for each other reading, however many columns share the doubt."""
    sharing = defaultdict(list)
    for name, column in columns.items():
        for option in column.doubts:
            sharing[option, column.style[option]].append(name)
    for (option, taken), shared in sharing.items():
        cell, readings = columns[shared[0]].doubts[option]
        is_like = columns[shared[0]].precedent.get(option) == taken
        for value in (value for value in readings if value != taken):
            receipt.assume(
                f"In {names(shared)}, {quote(cell)} was read as {readings[taken]}"
                f"{', like the training table' if is_like else ''}. "
                f"It could also be {readings[value]}.",
                f"Read as {readings[value].partition(' (')[0]}",
                **{option: value},
            )


def _read(name: str, blank: Column) -> Column:
    wanted = dict(blank.options.column_types).get(name) or blank.precedent.get("type")
    if wanted == "label":
        return read_labels(blank)
    if wanted == "date":
        return read_day_counts(blank) or read_dates(blank, compact=True)
    if column := (not wanted and _as_code(name, blank.afresh())) or read_plain(blank):
        return column

    cells = blank.cells.drop_null() if blank.cells.null_count else blank.cells
    sample = (cells[at].as_py() for at in range(0, len(cells), 1 + len(cells) // SAMPLE_CELLS))
    kinds = Counter(kind_of(cell.strip()) for cell in sample)
    numbers = kinds["number"] + kinds["quantity"]
    if not wanted and kinds["text"] > 2 * (numbers + kinds["date"] + kinds["time"]):
        return read_labels(blank)
    if kinds["time"] > numbers + kinds["date"]:
        column = read_times(blank.afresh())
    else:
        is_dates = kinds["date"] > numbers and not wanted
        column = (read_dates if is_dates else read_numbers)(blank.afresh())
    if wanted or (objection := _objection(column)) is None:
        return column
    blank.remarks += filter(None, [objection])
    return read_labels(blank)


def _as_code(name: str, column: Column) -> Column | None:
    """Five or more digits can also be a code (02134) or a date (20240131)."""
    first = [cell for cell in column.cells[:SAMPLE_CELLS].to_pylist() if cell]
    if len(lengths := set(map(len, first))) != 1 or not re.fullmatch(r"\d+", "".join(first)):
        return None
    if min(lengths) >= 5 and any(cell.startswith("0") for cell in first):
        column.remarks.append("digits with zeros in front were taken for codes and kept as labels")
        return read_labels(column)
    if lengths == {8} and DATE_NAME.search(name) and read_dates(column, compact=True).strays.empty:
        column.remarks.append("the eight digits were read as year, month and day")
        return column
    return None


def _objection(column: Column) -> str | None:
    """Why the column is better kept as labels, if it is; "" if that goes without saying."""
    if not (read := np.count_nonzero(pd.notna(column.values))):
        # A column of None and Unknown, or of * and **, is labels; one of NA and ? is empty.
        is_wordy = column.gaps.str.fullmatch(r"[A-Z][a-z]{3,}|\*+").any()
        return "" if len(column.strays) or is_wordy else None
    if column.strays.empty or (words := column.strays[~column.strays.str.contains(MENTION)]).empty:
        return None

    # In 0, 1, 2, 3+ the word that keeps coming is one more level, not a slip.
    repeats, units = words.value_counts(), column.style.get("units", [])
    word, is_rare = repeats.index[0], len(words) <= max(1, 0.1 * (read + len(words)))
    is_level = repeats.iloc[0] > 2 and (not is_rare or re.search(r"\d|more", word))
    is_level = is_level and len(pd.unique(column.values)) <= FEW_LEVELS
    is_few_words = len(repeats) <= 3 and len(units) < 2 and 2 * len(words) < read
    if len(words) < read and not is_level and (is_rare or is_few_words):
        return None
    if len(units) > 1:
        return (
            f"the units are mixed ({names(unit or 'no unit' for unit in units)}), so the cells "
            "were kept as labels. Convert them to one unit to use them as numbers"
        )
    if len(words) > read:
        return ""
    return (
        f"too many cells, such as {quote(word)}, cannot be read as a {column.holds}, so all were "
        f"kept as labels. Set the column's type to {column.holds} to count those cells as missing"
    )
