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
import pyarrow as pa

from ..common.wording import names, quote
from .column import Column
from .dates import read_dates, read_day_counts
from .kinds import kind_of
from .labels import read_labels
from .numbers import read_numbers, read_plain
from .receipt import Receipt
from .times import read_times
from .totals import MENTION

MANY_ROWS = 20_000  # From here on, a column is worth a thread.
SAMPLE_CELLS, FEW_LEVELS = 30, 10
DATE_NAME = re.compile("date|datum|fecha|day", re.IGNORECASE)


def read_columns(unread: dict[str, Column], receipt: Receipt) -> tuple[dict[str, Column], dict]:
    """The columns once read, and the decimal mark and date order of the table."""

    def read(name: str, **settled: Any) -> Column:
        blank = unread[name]
        with np.errstate(over="ignore", invalid="ignore"):
            column = _read(name, blank.copy(**settled))
        if not column.doubts and not settled:
            column.cells = blank.cells = None  # The text takes more room than the values.
        if len(column.values) > 20 * MANY_ROWS:
            pa.default_memory_pool().release_unused()
        return column

    is_large = len(next(iter(unread.values())).cells) > MANY_ROWS
    with ThreadPoolExecutor(2) as pool:
        columns = dict(zip(unread, (pool.map if is_large else map)(read, unread), strict=True))

    settled: dict[str, Any] = {}
    for option in ("decimal", "date_order"):
        value, is_sure = _settle(option, list(columns.values()), settled.get("decimal"))
        settled[option] = getattr(receipt.options, option) or value
        for name, column in columns.items():
            if (doubt := column.doubts.get(option)) and value in doubt.readings:
                if column.style[option] != value:
                    columns[name] = read(name, **{option: value})
                columns[name].doubts[option] = doubt
                if is_sure:
                    del columns[name].doubts[option]
    # In new rows, a column that the model does not use is evidence and no more.
    columns = {name: column for name, column in columns.items() if column.precedent} or columns
    _ask(columns, receipt)
    return columns, settled


def _settle(option: str, columns: list[Column], decimal: str | None) -> tuple[str | None, bool]:
    """One decimal mark or date order for the columns in doubt, and whether it is beyond doubt."""
    doubtful = [column for column in columns if option in column.doubts]
    shown = {c.style[option] for c in columns if option in c.style and option not in c.doubts}
    if len(shown) == 1 or not doubtful:
        return shown.pop() if len(shown) == 1 else None, True
    guesses = [column.style[option] for column in doubtful]
    separator, precedent = doubtful[0].separator, doubtful[0].precedent.get(option)
    if option == "date_order":
        is_european = separator == ";" or decimal == ","
        return precedent or ("day" if is_european else guesses[0]), False
    has_comma = any("," in column.doubts[option].cell for column in doubtful)
    if not has_comma and (separator in (",", " ") or (precedent == "." and separator != ";")):
        return ".", precedent != ","
    return "," if "," in guesses else ".", False


def _ask(columns: dict[str, Column], receipt: Receipt) -> None:
    """One assumption for each other reading, however many columns share the doubt."""
    sharing = defaultdict(list)
    for name, column in columns.items():
        for option in column.doubts:
            sharing[option, column.style[option]].append(name)
    for (option, taken), shared in sharing.items():
        column = columns[shared[0]]
        cell, readings = column.doubts[option].cell, column.doubts[option].readings
        why = ", like the training table" if column.precedent.get(option) == taken else ""
        for value, meaning in readings.items():
            if value != taken:
                receipt.assume(
                    f"In {names(shared)}, {quote(cell)} was read as {readings[taken]}{why}. "
                    f"It could also be {meaning}.",
                    f"Read as {meaning.partition(' (')[0]}",
                    **{option: value},
                )


def _read(name: str, blank: Column) -> Column:
    wanted = dict(blank.options.column_types).get(name) or blank.precedent.get("type")
    if wanted == "label":
        return read_labels(blank.copy())
    if wanted == "date":
        return read_day_counts(blank.copy()) or read_dates(blank.copy(), compact=True)
    if plain := read_plain(blank.copy()):
        return (
            plain if wanted or "decimal" in plain.style else _as_code(name, blank.copy()) or plain
        )

    cells = blank.cells.drop_null() if blank.cells.null_count else blank.cells
    sample = (
        cells[at].as_py().strip() for at in range(0, len(cells), 1 + len(cells) // SAMPLE_CELLS)
    )
    kinds = Counter(map(kind_of, sample))
    numbers = kinds["number"] + kinds["quantity"]
    if not wanted and kinds["text"] > 2 * (numbers + kinds["date"] + kinds["time"]):
        return read_labels(blank.copy())
    if kinds["time"] > numbers + kinds["date"]:
        column = read_times(blank.copy())
    elif kinds["date"] > numbers and not wanted:
        column = read_dates(blank.copy())
    else:
        column = read_numbers(blank.copy())
    if wanted or not column.unread or (objection := _objection(column)) is None:
        return column
    labels = read_labels(blank.copy())
    labels.remarks += filter(None, [objection])
    return labels


def _as_code(name: str, column: Column) -> Column | None:
    """Digits can also be a code (02134) or a date (20240131)."""
    first = [cell for cell in column.cells[:SAMPLE_CELLS].to_pylist() if cell]
    lengths = set(map(len, first))
    if len(lengths) != 1 or min(lengths) < 5 or not all(map(str.isdigit, first)):
        return None
    if any(cell.startswith("0") for cell in first):
        column.remarks.append("digits with zeros in front were taken for codes and kept as labels")
        return read_labels(column)
    if lengths == {8} and DATE_NAME.search(name) and not read_dates(column, compact=True).unread:
        column.remarks.append("the eight digits were read as year, month and day")
        return column
    return None


def _objection(column: Column) -> str | None:
    """Why the column is better kept as labels, if it is; "" if that goes without saying."""
    strays, read_count = column.strays(), np.count_nonzero(pd.notna(column.values))
    if not read_count:
        # A column of None and Unknown, or of * and **, is labels; one of NA and ? is empty.
        is_wordy = any(re.fullmatch(r"[A-Z][a-z]{3,}|\*+", text) for text in column.unread)
        return "" if strays or is_wordy else None
    words = Counter(
        {text: len(rows) for text, rows in strays.items() if not re.search(MENTION, text)}
    )
    if not words:
        return None

    # In 0, 1, 2, 3+ the word that keeps coming is one more level, not a slip.
    ((word, repeats),), stray_count = words.most_common(1), words.total()
    units = column.style.get("units", [])
    is_rare = stray_count <= max(1, 0.1 * (read_count + stray_count))
    is_level = repeats > 2 and (not is_rare or re.search(r"\d|more", word))
    is_level = is_level and len(pd.unique(column.values)) <= FEW_LEVELS
    is_few_words = len(words) <= 3 and len(units) < 2 and 2 * stray_count < read_count
    if stray_count < read_count and not is_level and (is_rare or is_few_words):
        return None
    if len(units) > 1:
        return (
            f"the units are mixed ({names(unit or 'no unit' for unit in units)}), so the cells "
            "were kept as labels. Convert them to one unit to use them as numbers"
        )
    if stray_count > read_count:
        return ""
    what = "date" if column.values.dtype.kind == "M" else "number"
    return (
        f"too many cells, such as {quote(word)}, cannot be read as a {what}, so all "
        f"were kept as labels. Set the column's type to {what} to count those cells as missing"
    )
