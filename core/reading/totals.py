"""Find rows of totals and averages.

A word alone is not enough, since Total Recall is a film and Average is a rating.
The row's numbers must bear it out.
"""

import re
from collections import Counter, defaultdict

import numpy as np
import pandas as pd

from ..common.wording import names
from .column import Column
from .receipt import Receipt, row_list

TOTAL = r"(?:sub-?|grand )?total[es]?|totaal|sum|summe|somme|suma|gesamt|insgesamt|合计|合計"
STATISTICS = {
    "mean|average|avg|mittelwert|moyenne|overall|all": np.mean,
    "median": np.median,
    "min|minimum": np.min,
    "max|maximum": np.max,
    "count": len,
    r"std|sd|st\.? ?dev|std\.? dev|standard deviation": lambda x: np.std(x, ddof=1),
}
MENTION = rf"(?i)(?:^|[ (])(?:{TOTAL}|{'|'.join(STATISTICS)})(?:$|[ :.)])"
ENDS_IN_TOTAL = re.compile(rf"(?i)(?:^| )(?:{TOTAL})[ :.]*$")
WORD_ALONE = re.compile(rf"(?i)(?:{TOTAL}|mean|average|median)[ :.]*")
LABEL_COLUMNS, LAST_ROWS, MOST_MENTIONS = 3, 8, 2_000


def summary_rows(columns: list[Column], rows: np.ndarray, receipt: Receipt) -> list[int]:
    """The positions of the rows that sum up other rows. `rows` are their numbers in the file."""
    numbers = [column.values for column in columns if column.values.dtype == np.float64]
    size, choice = len(rows), receipt.options.totals
    if size < 3 or not numbers or choice == "keep":
        return []
    labels = _mentions(columns)
    sure = _subtotals(labels, numbers)
    end = size
    while end - 1 in labels and end > max(2, size - LAST_ROWS):
        end -= 1
    is_data = np.arange(size) < end
    is_data[sure] = False

    # The first row and the block of such labels at the bottom are compared with all the others.
    likely: list[int] = []
    unlikely, repeats = [], Counter(labels.values())
    for at in sorted({0, *range(end, size)} & labels.keys() - set(sure)):
        label, is_other = labels[at], is_data & (np.arange(size) != at)
        pairs = [(x[at], x[is_other & ~np.isnan(x)]) for x in numbers if not np.isnan(x[at])]
        pairs = [(value, rest) for value, rest in pairs if len(rest) > 1]
        sums = sum(_is_near(value, rest.sum(), 0.005) for value, rest in pairs)
        towers = sum(value > 1.5 * rest.max() > 0 for value, rest in pairs)
        # Among very few rows, numbers agree by chance. And Max, by himself, is a person.
        is_chance = end < 3 or (end == size - 1 and label.lower() in ("max", "min", "count"))
        agree = 0 if is_chance else sums + sum(_is_statistic(*pair, label) for pair in pairs)
        is_total = ENDS_IN_TOTAL.search(label)
        if at == 0:
            sure += [at] if is_total and sums >= len(pairs) / 2 > 0 else []
        elif at in columns[0].unread.index:  # The word stands among numbers or dates.
            sure.append(at)
        elif repeats[label] > 1:
            continue
        elif (is_total and sums > len(pairs) / 2) or agree > len(pairs) / 2:
            (sure if is_total or " " not in label else likely).append(at)
        elif (is_total and (sums or towers or not pairs)) or (sums and towers > len(pairs) / 2):
            likely.append(at)  # Totals go stale, or cover rows that were cut.
        elif WORD_ALONE.fullmatch(label):
            unlikely.append(at)
    if size - 1 not in labels and _is_bare_total(columns, numbers):
        sure.append(size - 1)

    def described(positions: list[int]) -> str:
        named = names(dict.fromkeys(labels[at] for at in positions if at in labels))
        return row_list(rows[sorted(positions)]) + (f" ({named})" if named else "")

    if choice == "skip":
        sure, likely, unlikely = sure + likely + unlikely, [], []
    if sure:
        receipt.note(f"Skipped {described(sure)}: a total or other summary of the data.")
    if likely:
        text = f"Skipped {described(likely)} as a total or other summary. It could also be data."
        receipt.assume(text, "Keep it as data", totals="keep")
    if unlikely:
        text = f"Kept {described(unlikely)} as data, as its numbers do not sum up the other rows."
        receipt.assume(text, "Skip it as a total", totals="skip")
    return sure + likely


def _mentions(columns: list[Column]) -> dict[int, str]:
    """By position, the labels that have a word such as total."""
    labels: dict[int, str] = {}
    wordy = [c for c in columns if len(c.unread) or not isinstance(c.values, np.ndarray)]
    for column in reversed(wordy[:LABEL_COLUMNS]):
        texts = column.unread if isinstance(column.values, np.ndarray) else pd.Series(column.values)
        found = texts[texts.str.contains(MENTION, na=False)]
        if len(found) <= MOST_MENTIONS:
            labels |= {at: label[-80:] for at, label in zip(found.index, found, strict=True)}
    return labels


def _subtotals(labels: dict[int, str], numbers: list[np.ndarray]) -> list[int]:
    """Totals of the rows since the last total. A label counts only if it adds up every time."""
    verdicts: dict[str, dict[int, bool]] = defaultdict(dict)
    totals = [at for at in sorted(labels) if re.search(rf"(?i)\b({TOTAL})\b", labels[at])]
    if not totals:
        return []
    values = np.array([x[totals] for x in numbers]).T
    above = np.array([np.add.reduceat(np.nan_to_num(x), [0, *totals])[:-1] for x in numbers]).T
    start, running = 0, np.zeros(len(numbers))
    for at, row, since_last in zip(totals, values, above, strict=True):
        running += since_last if at else 0
        adds_up = at > start and _is_near(row, running, 1e-6).sum() > np.isfinite(row).sum() / 2
        fewest = 1 if "sub" in labels[at].lower() else 2 if ENDS_IN_TOTAL.search(labels[at]) else 3
        verdicts[labels[at]][at] = adds_up and at - start >= fewest
        if adds_up:
            start, running = at + 1, -np.nan_to_num(row)
    return [at for rows in verdicts.values() if all(rows.values()) for at in rows]


def _is_statistic(value: float, rest: np.ndarray, label: str) -> bool:
    """Whether the value is the statistic that its label names, rounded as the value is."""
    decimals = len(f"{value:.6f}".rstrip("0").partition(".")[2])
    return any(
        abs(value - statistic(rest)) <= 0.51 * 10.0**-decimals  # type: ignore[operator]
        for words, statistic in STATISTICS.items()
        if re.search(rf"(?i)\b({words})\b", label)
    )


def _is_bare_total(columns: list[Column], numbers: list[np.ndarray]) -> bool:
    """A last row that has no label, and the exact sum of many rows in every column of numbers."""
    filled = [x for x in numbers if not np.isnan(x[-1])]
    if len(numbers[0]) < 4 or not filled:
        return False
    has_gap = any(pd.isna(c.values[-1]) and pd.notna(c.values[-2]) for c in columns)
    return (has_gap or (len(filled) == len(columns) > 1 and len(filled[0]) > 5)) and all(
        _is_near(x[-1], np.nansum(x[:-1]), 1e-9) and np.nanmax(abs(x[:-1])) < 0.45 * abs(x[-1])
        for x in filled
    )


def _is_near(value: np.ndarray, total: np.ndarray, tolerance: float) -> np.ndarray:
    return (value != 0) & (abs(value - total) <= tolerance * abs(value))
