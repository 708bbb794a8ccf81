"""Find rows of totals and averages.

A word alone is not enough, since Total Recall is a film and Average is a rating.
The row's numbers must bear it out.
"""

from collections.abc import Callable, Hashable
from functools import partial

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..common.wording import names
from .column import Column
from .receipt import Receipt, row_list

TOTAL = r"(?:sub-?|grand )?total[es]?|totaal|sum|summe|somme|suma|gesamt|insgesamt|合计|合計"
STATISTICS: dict[str, Callable] = {
    f"{TOTAL}|overall|all": np.sum,
    "mean|average|avg|mittelwert|moyenne|overall|all": np.mean,
    "median": np.median,
    "min|minimum": np.min,
    "max|maximum": np.max,
    "count": len,
    r"std|sd|st\.? ?dev|std\.? dev|standard deviation": partial(np.std, ddof=1),
}
AMONG_OTHERS = r"(?i)(?:^|[ (])(?:{})(?:$|[ :.)])"
MENTION = AMONG_OTHERS.format("|".join(STATISTICS))
LABEL_COLUMNS, LAST_ROWS = 3, 8


def summary_rows(columns: list[Column], rows: np.ndarray, receipt: Receipt) -> list[int]:
    """The positions of the rows that sum up other rows. `rows` are their numbers in the file."""
    numbers = [column.values for column in columns if column.values.dtype == np.float64]
    if len(rows) < 3 or not numbers or receipt.options.totals == "keep":
        return []
    labels = _summary_labels(columns, len(rows))
    if len(rows) - 1 not in labels and _is_bare_total(columns, numbers):
        receipt.skipped(rows[-1:], "the total of the other rows")
        return [len(rows) - 1]
    if not 0 < len(labels) < len(rows) - 1:
        return []

    def described(chosen: pd.Series) -> str:
        return f"{row_list(rows[labels.index[chosen]])} ({names(labels[chosen].unique())})"

    is_total = labels.str.contains(rf"(?i)(?:^| )(?:{TOTAL})[ :.]*$")
    is_plain = is_total | labels.str.fullmatch(rf"(?i)(?:{'|'.join(STATISTICS)})[ :.]*")
    given, agreeing, towering = _evidence(labels, is_plain.to_numpy(), numbers)
    holds = ~labels.isin(labels[agreeing <= given / 2])  # A label must be borne out every time.
    is_sure = is_plain & (holds | labels.index.isin(columns[0].strays.index))  # Or be among values.
    # A last total goes stale, or covers rows that were cut.
    is_last = (labels.index > max(1, len(rows) - LAST_ROWS)) & ~labels.duplicated(keep=False)
    is_likely = holds | (is_total & is_last & ((agreeing + towering > 0) | (given == 0)))
    if receipt.options.totals == "skip":
        is_sure |= is_likely | is_plain
    if is_sure.any():
        receipt.note(f"Skipped {described(is_sure)}: a total or other summary of the data.")
    if (asked := is_likely & ~is_sure).any():
        text = f"Skipped {described(asked)} as a total or other summary. It could also be data."
        receipt.assume(text, "Keep it as data", totals="keep")
    if (asked := is_plain & ~is_likely & ~is_sure).any():
        text = f"Kept {described(asked)} as data, as its numbers do not sum up the other rows."
        receipt.assume(text, "Skip it as a total", totals="skip")
    return labels.index[is_sure | is_likely].tolist()


def _summary_labels(columns: list[Column], size: int) -> pd.Series:
    """By position: totals anywhere, and other statistics in a block at the bottom."""
    found: dict[Hashable, str] = {}
    wordy = [c for c in columns if len(c.strays) or not isinstance(c.values, np.ndarray)]
    for column in reversed(wordy[:LABEL_COLUMNS]):
        is_labels = not isinstance(column.values, np.ndarray)
        texts = pd.Series(column.values, copy=False) if is_labels else column.strays
        different = pa.array(texts.cat.categories if texts.dtype == "category" else texts, "string")
        if hits := different.filter(pc.match_substring_regex(different, MENTION)).to_pylist():
            found |= texts[texts.isin(hits)].to_dict()
    if (labels := pd.Series(found, dtype=object).sort_index()).empty:
        return labels
    is_last = (labels.index == np.arange(size - len(labels), size)) & (labels.index > 1)
    is_last &= ~labels.duplicated(keep=False)
    if is_last.sum() == 1:  # Max, by himself, is a person.
        is_last &= ~labels.str.fullmatch("(?i)max|min|count")
    return labels[is_last | labels.str.contains(AMONG_OTHERS.format(TOTAL))]


def _evidence(labels: pd.Series, is_plain: np.ndarray, numbers: list[np.ndarray]) -> np.ndarray:
    """For each label: in how many columns its row has a number, bears it out, and towers."""

    def has(words: str) -> np.ndarray:
        return labels.str.contains(AMONG_OTHERS.format(words)).to_numpy()

    at, is_sum = labels.index.to_numpy(), has(TOTAL)
    named = [(has(words), statistic) for words, statistic in STATISTICS.items() if has(words).any()]
    ends_group = (is_sum & (np.diff(at, prepend=-1) > 2)) | has("sub-?total[es]?")
    given, agreeing, towering = counts = np.zeros((3, len(labels)))
    for values in numbers:
        own, is_data = values[at], ~np.isnan(values)
        is_data[at[is_plain | ~is_sum]] = False
        rest, parts = values[is_data], np.where(is_data, values, 0)
        parts[at] = 0
        # Which labels could stand for what: the sum since the last label, or a figure for all.
        meanings = [(ends_group, np.add.reduceat(parts, np.append(0, at))[:-1])]
        if len(rest) > 2:  # Among fewer rows, numbers agree by chance.
            meanings += [(is_sum, parts.sum()), *((which, of(rest)) for which, of in named)]
            towering += own > 1.5 * abs(rest.max())
        expected = [np.where(is_named, figure, np.nan) for is_named, figure in meanings]
        rounded = [np.round(expected, decimals) for decimals in (*range(7), 12)]
        given += np.isfinite(own) & (own != 0)
        agreeing += np.isclose(rounded, own, rtol=1e-6, atol=0).any(axis=(0, 1)) & (own != 0)
    return counts


def _is_bare_total(columns: list[Column], numbers: list[np.ndarray]) -> bool:
    """A last row that has no label, and the exact sum of many rows in every column of numbers."""
    filled = [x for x in numbers if not np.isnan(x[-1])]
    has_gap = any(pd.isna(c.values[-1]) and pd.notna(c.values[-2]) for c in columns)
    is_long = len(filled) == len(columns) > 1 and len(numbers[0]) > 5
    return bool(filled and len(numbers[0]) > 3 and (has_gap or is_long)) and all(
        np.isclose(x[-1], np.nansum(x[:-1]), 1e-9, 0) and np.nanmax(abs(x[:-1])) < 0.45 * abs(x[-1])
        for x in filled
    )
