"""Find rows of totals and averages.

A word alone is not enough, since Total Recall is a film and Average is a rating.
The row's numbers must bear it out.
"""

import re
from collections import defaultdict

import numpy as np
import pandas as pd

from .column import Column

TOTAL = r"(?:sub-?|grand )?total[es]?|totaal|sum|summe|somme|suma|gesamt|insgesamt|合计|合計"
STATISTIC = (
    r"all|overall|mean|average|avg|mittelwert|moyenne|median|count"
    r"|min|max|minimum|maximum|std|sd|st\.? ?dev|std\.? dev|standard deviation"
)
MENTION = rf"(?i)(?:^|[ (])(?:{TOTAL}|{STATISTIC})(?:$|[ :.)])"
LABEL_COLUMNS = 3
LAST_ROWS = 8
MOST_SUBTOTALS = 2_000


def is_summary_label(label: str) -> bool:
    return bool(re.search(MENTION, label))


def summary_rows(columns: list[Column]) -> dict[int, str]:
    """The positions of the rows that sum up other rows, with their labels."""
    numbers = [np.asarray(c.values) for c in columns if c.values.dtype == np.float64]
    size = len(columns[0].values)
    if size < 3 or not numbers:
        return {}
    labels, misplaced = _mentions(columns[:LABEL_COLUMNS])
    found = _subtotals(labels, numbers)
    is_data = np.ones(size, bool)
    is_data[list(found)] = False

    # The block of such labels at the bottom is compared with everything above it.
    end = size
    while end - 1 in labels and end > max(2, size - LAST_ROWS):
        end -= 1
    ends = [at for at in (*range(end, size), 0) if at in labels and at not in found]
    for at in ends:
        others = is_data.copy()
        others[end:] = others[at] = False
        is_unique = list(labels.values()).count(labels[at]) == 1
        if is_unique and _sums_up(labels[at], at, others, numbers, at in misplaced):
            found[at] = labels[at]
            is_data[at] = False
    if size - 1 not in labels and _is_bare_total(columns, numbers):
        found[size - 1] = ""
    return dict(sorted(found.items()))


def _mentions(columns: list[Column]) -> tuple[dict[int, str], set[int]]:
    """Labels with a word such as total, and those of them that stand among numbers or dates."""
    labels: dict[int, str] = {}
    misplaced: set[int] = set()
    for column in reversed(columns):
        is_values = isinstance(column.values, np.ndarray)
        texts = column.unread if is_values else pd.Series(column.values, copy=False)
        if texts is None:
            continue
        mentions = texts[texts.str.contains(MENTION, na=False)]
        if len(mentions) <= MOST_SUBTOTALS:
            labels |= zip(mentions.index.tolist(), mentions, strict=True)
            misplaced.update(mentions.index if is_values else ())
    return labels, misplaced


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
            verdicts[labels[at]][at] = adds_up and (at - start > 1 or is_plain)
            start = at + 1 if adds_up else start
    return {at: label for label, rows in verdicts.items() if all(rows.values()) for at in rows}


def _sums_up(
    label: str, at: int, others: np.ndarray, numbers: list[np.ndarray], is_misplaced: bool
) -> bool:
    """Whether a row at either end of the table sums up the others."""
    pairs = [(x[at], x[others & ~np.isnan(x)]) for x in numbers if not np.isnan(x[at])]
    pairs = [(value, rest) for value, rest in pairs if len(rest) > 1]
    word = label.lower().strip(" :.")
    if is_misplaced:
        return at > 0 or bool(re.fullmatch(TOTAL, word))
    sums = sum(_is_near(value, rest.sum(), 0.005) for value, rest in pairs)
    if re.fullmatch(TOTAL, word):
        # Totals go stale, or cover rows that were cut, so the name needs only a little support.
        towers = at > 0 and any(value > 1.5 * rest.max() > 0 for value, rest in pairs)
        if sums or towers or (at > 0 and not pairs):
            return True
    statistics = sum(_is_statistic(value, rest, word) for value, rest in pairs)
    return sums >= len(pairs) / 2 > 0 or sums + statistics > len(pairs) / 2


def _is_statistic(value: float, rest: np.ndarray, word: str) -> bool:
    """Whether the value is the statistic that its label names, rounded as the value is."""
    statistics = {
        "^min(imum)?$": rest.min,
        "^max(imum)?$": rest.max,
        "^count$": lambda: len(rest),
        "^median$": lambda: np.median(rest),
        "^(sd|st.*d.*)$": lambda: rest.std(ddof=1),
        rf"\b(mean|average|avg|mittelwert|moyenne|overall)\b|^(all|{TOTAL})$": rest.mean,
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
    return (has_gap or len(filled) == len(columns) > 1) and is_sum_of_many


def _is_near(value: float, total: float, tolerance: float) -> bool:
    return bool(value != 0 and abs(value - total) <= tolerance * abs(value))
