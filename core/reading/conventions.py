"""Read all the columns, letting those that are clear settle those that are not.

1,234 and 03/04/2024 can each be read in two ways. The user's choice comes first, then what the
other columns show. Failing both, the reading is a guess, and is named as an assumption.
"""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pyarrow as pa

from ..wording import names, quote
from .column import Choice, Column
from .grid import Cells, is_text
from .inference import Preferences, read_column
from .limits import MANY_ROWS, release_memory
from .plain import Notation, read_converted
from .receipt import Receipt

THREADS = 2  # Each holds a few copies of its column.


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
            column = read_column(name, own, wanted.get(name), prefer)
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
