"""Decide whether each column holds numbers, dates or labels, and read it so.

1,234 and 03/04/2024 can each be read in two ways. The user's choice comes first, then what the
other columns show. Failing both, the reading is a guess, and is named as an assumption.
"""

import re
from collections import Counter
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa

from ..common.wording import names, quote
from .column import Choice, Column
from .dates import read_dates, read_day_counts, read_times
from .grid import Cells, is_text
from .kinds import kind_of
from .labels import read_labels
from .limits import MANY_ROWS, release_memory
from .numbers import read_numbers
from .plain import Notation, read_converted, read_plain
from .receipt import Receipt
from .table import ColumnType
from .totals import is_summary_label

THREADS = 2  # Each holds a few copies of its column.
SAMPLE_CELLS = 40
FEW_LEVELS = 10
WORD_OR_STARS = re.compile(r"[A-Z][a-z]{3,}|\*+")
DATE_NAME = re.compile("date|datum|fecha|day", re.IGNORECASE)


@dataclass(frozen=True)
class Preferences:
    """How to read cells that could be read either way."""

    decimal: str | None
    date_order: str | None
    expect_points: bool = False  # Whether 1.250 is beyond doubt.


def read_columns(
    cells: dict[str, Cells],
    keep: np.ndarray,
    notation: Notation,
    receipt: Receipt,
) -> tuple[dict[str, Column], Preferences]:
    """The kept rows of each column. Empties `cells` on the way, to give their memory back."""
    options, separator = receipt.options, notation.separator
    wanted = dict(options.column_types)
    prefer = Preferences(options.decimal, options.date_order, notation.expect_points)
    kept = int(keep.sum())
    mask = None if keep[:kept].all() else pa.array(keep)

    def read(name: str) -> Column:
        own = cells[name][:kept] if mask is None else cells[name].filter(mask)
        if is_text(own):
            column = _read_column(name, own, wanted.get(name), prefer)
        else:
            column = read_converted(own, notation.plain.mark)
        if not (_is_doubtful(column.decimal) or _is_doubtful(column.date_order)):
            del own, cells[name]
        return column

    columns = {}
    with ThreadPoolExecutor(THREADS) as pool:
        order, is_large = list(cells), kept > MANY_ROWS
        each = pool.map if is_large and any(map(is_text, cells.values())) else map
        for name, column in zip(order, each(read, order), strict=True):
            columns[name] = column
            if is_large:
                release_memory()

    decimal = options.decimal or _settle_decimal(columns, separator, receipt)
    is_european = decimal == "," or separator == ";"
    prefer = Preferences(
        decimal, options.date_order or _settle_order(columns, is_european, receipt)
    )
    for name in list(cells):
        column = columns[name]
        guess = column.decimal or column.date_order
        if guess and guess.value not in (prefer.decimal, prefer.date_order):
            columns[name] = read(name)
    return columns, prefer


def _settle_decimal(columns: dict[str, Column], separator: str | None, receipt: Receipt) -> str:
    choices = {name: column.decimal for name, column in columns.items() if column.decimal}
    shown = _shown(choices.values())
    doubts = {
        name: choice.doubtful_cell for name, choice in choices.items() if choice.doubtful_cell
    }
    if len(shown) == 1 or not doubts:
        return shown.pop() if len(shown) == 1 else "."
    with_commas = {name: cell for name, cell in doubts.items() if "," in cell}
    if not with_commas and separator in (",", " "):
        return "."

    # Semicolons are used where the comma is taken. But 1.250 there is only likely to be a
    # thousand and more if it stands among whole numbers such as 850.
    among_whole = any(_has_whole_numbers(columns[name]) for name in doubts)
    mark = "," if separator == ";" and (with_commas or among_whole) else "."
    example = next(iter((with_commas or doubts).values()))
    sign = "comma" if with_commas else "point"
    readings = ["a decimal mark", "a mark between thousands"]
    taken, other = readings if mark in example else reversed(readings)
    receipt.assume(
        f"In {names(doubts)}, the {sign} in numbers such as {quote(example)} was read as {taken}. "
        f"It could also be {other}.",
        f"Read the {sign} as {other}",
        decimal="," if mark == "." else ".",
    )
    return mark


def _settle_order(columns: dict[str, Column], is_european: bool, receipt: Receipt) -> str | None:
    choices = {name: column.date_order for name, column in columns.items() if column.date_order}
    shown = _shown(choices.values())
    doubts = {name: choice for name, choice in choices.items() if choice.doubtful_cell}
    if len(shown) == 1:
        order = shown.pop()
        remark = f"dates were read with the {order} first, as in the other columns"
        receipt.note_columns((name, remark) for name in doubts)
        return order
    if not doubts:
        return None
    guess = next(iter(doubts.values()))
    order = "day" if is_european else guess.value
    other = "month" if order == "day" else "day"
    receipt.assume(
        f"In {names(doubts)}, dates such as {quote(guess.doubtful_cell)} were read with the "
        f"{order} first. They could also have the {other} first.",
        f"Read as {other} first",
        date_order=other,
    )
    return order


def _is_doubtful(choice: Choice | None) -> bool:
    return choice is not None and choice.doubtful_cell is not None


def _shown(choices: Iterable[Choice]) -> set[str]:
    return {choice.value for choice in choices if not _is_doubtful(choice)}


def _has_whole_numbers(column: Column) -> bool:
    values = np.asarray(column.values)
    return bool(np.any((values >= 100) & (values == np.rint(values))))


def _read_column(name: str, cells: Cells, wanted: ColumnType | None, prefer: Preferences) -> Column:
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
        # A column of None and Unknown, or of * and **, is labels; one of NA and ? is empty.
        is_wordy = column.unread and any(map(WORD_OR_STARS.fullmatch, column.unread.texts))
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
