"""Find rows of totals and averages.

A word alone is not enough, since Total Recall is a film and Average is a rating.
The row's numbers must bear it out.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..common.wording import names, quote
from .column import Column
from .receipt import Receipt

TOTAL = r"(?:sub-?|grand )?total[es]?|totaal|sum|summe|somme|suma|gesamt|insgesamt|合计|合計"
STATISTIC = (
    r"all|overall|mean|average|avg|mittelwert|moyenne|median|count"
    r"|min|max|minimum|maximum|std|sd|st\.? ?dev|std\.? dev|standard deviation"
)
MENTION = rf"(?i)(?:^|[ (])(?:{TOTAL}|{STATISTIC})(?:$|[ :.)])"
ENDS_IN_TOTAL = rf"(?i)(?:^| )(?:{TOTAL})[ :.]*$"
WORD_ALONE = rf"(?i)(?:{TOTAL}|mean|average|median)[ :.]*"
LABEL_COLUMNS = 3
LAST_ROWS = 8
MOST_SUBTOTALS = 2_000

Pairs = list[tuple[float, np.ndarray]]


def is_summary_label(label: str) -> bool:
    return bool(re.search(MENTION, label))


def summary_rows(columns: list[Column], rows: np.ndarray, receipt: Receipt) -> list[int]:
    """The positions of the rows that sum up other rows. `rows` are their numbers in the file."""
    numbers = [np.asarray(c.values) for c in columns if c.values.dtype == np.float64]
    size = len(columns[0].values)
    if size < 3 or not numbers:
        return []
    labels, misplaced = _mentions(columns)
    found = _subtotals(labels, numbers)
    is_data = np.ones(size, bool)
    is_data[list(found)] = False

    # The block of such labels at the bottom is compared with everything above it.
    end = size
    while end - 1 in labels and end > max(2, size - LAST_ROWS):
        end -= 1
    is_data[end:] = False
    repeats = Counter(labels.values())
    for at in set(range(end, size)) - found.keys():
        is_alone = end == size - 1
        if at in misplaced or (
            repeats[labels[at]] == 1
            and _sums_up(labels[at], _pairs(at, is_data, numbers), is_alone)
        ):
            found[at] = labels[at]
        elif repeats[labels[at]] == 1 and re.fullmatch(WORD_ALONE, labels[at]):
            receipt.note(
                f"Row {rows[at]} ({quote(labels[at])}) was kept as data, because its numbers "
                "do not seem to sum up the other rows. If they do, delete it from the file."
            )
    if 0 in labels and re.search(ENDS_IN_TOTAL, labels[0]):
        is_data[0] = False
        pairs = _pairs(0, is_data, numbers)
        if sum(_is_near(value, rest.sum(), 0.001) for value, rest in pairs) >= len(pairs) / 2 > 0:
            found[0] = labels[0]
    if size - 1 not in labels and _is_bare_total(columns, numbers):
        found[size - 1] = ""

    reason = "a total or other summary of the data"
    named = names(dict.fromkeys(filter(None, found.values())))
    receipt.skipped(rows[sorted(found)], f"{reason} ({named})" if named else reason)
    return sorted(found)


def _mentions(columns: list[Column]) -> tuple[dict[int, str], set[int]]:
    """Labels with a word such as total, and those of them that stand among numbers or dates."""
    labels: dict[int, str] = {}
    misplaced: set[int] = set()
    wordy = [c for c in columns if c.unread is not None or not isinstance(c.values, np.ndarray)]
    for column in reversed(wordy[:LABEL_COLUMNS]):
        positions, texts, text_of_cell = _texts(column)
        is_mention = (
            pc.match_substring_regex(texts, MENTION).fill_null(False).to_numpy(zero_copy_only=False)
        )
        if not is_mention.any():
            continue
        found = np.flatnonzero(np.append(is_mention, False)[text_of_cell])
        if len(found) <= MOST_SUBTOTALS:
            at = (found if positions is None else positions[found]).tolist()
            labels |= zip(at, texts.take(text_of_cell[found]).to_pylist(), strict=True)
            misplaced.update(at if positions is not None and column is columns[0] else ())
    return labels, misplaced


def _texts(column: Column) -> tuple[np.ndarray | None, pa.Array, np.ndarray]:
    """Where a column's words stand, if not everywhere; its texts; and which each cell holds."""
    values, unread = column.values, column.unread
    if isinstance(values, np.ndarray) and unread:
        return unread.positions, pa.array(unread.texts), unread.text_of_cell
    if isinstance(values, pd.Categorical):
        return None, pa.array(values.categories), values.codes
    return None, pa.array(values), np.arange(len(values), dtype=np.int32)


def _subtotals(labels: dict[int, str], numbers: list[np.ndarray]) -> dict[int, str]:
    """Totals of the rows since the last total. A label counts only if it adds up every time."""
    verdicts: dict[str, dict[int, bool]] = defaultdict(dict)
    start = 0
    for at in sorted(labels):
        if re.search(rf"(?i)\b({TOTAL})\b", labels[at]):
            sums = [
                _is_near(x[at], np.nansum(x[start:at]), 1e-6) for x in numbers if x[at] == x[at]
            ]
            adds_up = at > start and sum(sums) > len(sums) / 2
            is_plain = "sub" in labels[at].lower()
            fewest = 1 if is_plain else 2 if re.search(ENDS_IN_TOTAL, labels[at]) else 3
            verdicts[labels[at]][at] = adds_up and at - start >= fewest
            start = at + 1 if adds_up else start
    return {at: label for label, rows in verdicts.items() if all(rows.values()) for at in rows}


def _pairs(at: int, others: np.ndarray, numbers: list[np.ndarray]) -> Pairs:
    """For each column with a number in this row, that number and those of the other rows."""
    pairs = [(x[at], x[others & ~np.isnan(x)]) for x in numbers if not np.isnan(x[at])]
    return [(value, rest) for value, rest in pairs if len(rest) > 1]


def _sums_up(label: str, pairs: Pairs, is_alone: bool) -> bool:
    """Whether a row at the bottom sums up the others."""
    word = label.lower().strip(" :.")
    sums = sum(_is_near(value, rest.sum(), 0.005) for value, rest in pairs)
    towers = sum(value > 1.5 * rest.max() > 0 for value, rest in pairs)
    if re.search(ENDS_IN_TOTAL, label) and (sums or towers or not pairs):
        return True  # Totals go stale, or cover rows that were cut, so a little support will do.
    # Among very few rows, numbers agree by chance. And Max, by himself, is a person.
    if not pairs or len(pairs[0][1]) < 3 or (is_alone and word in ("max", "min", "count")):
        return False
    statistics = sum(_is_statistic(value, rest, word) for value, rest in pairs)
    return bool(sums and towers > len(pairs) / 2) or sums + statistics > len(pairs) / 2


def _is_statistic(value: float, rest: np.ndarray, word: str) -> bool:
    """Whether the value is the statistic that its label names, rounded as the value is."""
    statistics: dict[str, Callable[[], float]] = {
        "^min(imum)?$": rest.min,
        "^max(imum)?$": rest.max,
        "^count$": lambda: len(rest),
        "^median$": lambda: np.median(rest),
        "^(sd|st.*d.*)$": lambda: rest.std(ddof=1),
        r"\b(mean|average|avg|mittelwert|moyenne|overall)\b|^all$": rest.mean,
    }
    decimals = len(f"{value:.6f}".rstrip("0").partition(".")[2])
    return any(
        abs(value - statistic()) <= 0.51 * 10.0**-decimals
        for pattern, statistic in statistics.items()
        if re.search(pattern, word)
    )


def _is_bare_total(columns: list[Column], numbers: list[np.ndarray]) -> bool:
    """A last row that has no label, and the exact sum in every column of numbers."""
    filled = [x for x in numbers if not np.isnan(x[-1])]
    if not filled or len(filled[0]) < 4:
        return False
    if not all(_is_near(x[-1], np.nansum(x[:-1]), 1e-9) for x in filled):
        return False
    has_gap = any(pd.isna(c.values[-1]) and pd.notna(c.values[-2]) for c in columns)
    is_sum_of_many = all(np.nanmax(np.abs(x[:-1])) < 0.45 * abs(x[-1]) for x in filled)
    return (has_gap or (len(filled) == len(columns) > 1 and len(filled[0]) > 5)) and is_sum_of_many


def _is_near(value: float, total: float, tolerance: float) -> bool:
    return bool(value != 0 and abs(value - total) <= tolerance * abs(value))
