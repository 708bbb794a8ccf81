"""Find rows of totals and averages.

A word alone is not enough, since Total Recall is a film and Average is a rating.
The row's numbers must bear it out.
"""

import re
from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from ..common.wording import names
from .column import LONGEST_VALUE, Column
from .receipt import Receipt, row_list

TOTAL = r"(?:sub-?|grand )?total[es]?|totaal|sum|summe|somme|suma|gesamt|insgesamt|合计|合計"
STATISTICS: dict[str, Callable] = {
    "mean|average|avg|mittelwert|moyenne|overall|all": np.mean,
    "median": np.median,
    "min|minimum": np.min,
    "max|maximum": np.max,
    "count": len,
    r"std|sd|st\.? ?dev|std\.? dev|standard deviation": partial(np.std, ddof=1),
}
MENTION = re.compile(rf"(?i)(?:^|[ (])(?:{TOTAL}|{'|'.join(STATISTICS)})(?:$|[ :.)])")
ENDS_IN_TOTAL = re.compile(rf"(?i)(?:^| )(?:{TOTAL})[ :.]*$")
WORD_ALONE = re.compile(rf"(?i)(?:{TOTAL}|mean|average|median)[ :.]*")
LABEL_COLUMNS, LAST_ROWS, MOST_MENTIONS = 3, 8, 20_000


def summary_rows(columns: list[Column], rows: np.ndarray, receipt: Receipt) -> list[int]:
    """The positions of the rows that sum up other rows. `rows` are their numbers in the file."""
    numbers = [column.values for column in columns if column.values.dtype == np.float64]
    size, choice = len(rows), receipt.options.totals
    if size < 3 or not numbers or choice == "keep":
        return []
    labels = _mentions(columns)
    subtotals = _subtotals(labels, numbers)
    verdicts = dict.fromkeys(subtotals, "sure")
    end = size
    while end - 1 in labels and end > max(2, size - LAST_ROWS):
        end -= 1
    # The first row and the block of such labels at the bottom are compared with all the others.
    for at in ({0, *range(end, size)} & labels.keys()) - verdicts.keys():
        others = np.delete(np.arange(end), [x for x in (at, *subtotals) if x < end])
        if at and labels[at] in columns[0].strays():  # The word stands among numbers or dates.
            verdicts[at] = "sure"
        elif Counter(labels.values())[labels[at]] == 1:
            verdict = _verdict(labels[at], [(x[at], x[others]) for x in numbers], end == size - 1)
            verdicts[at] = (
                verdict if at or (verdict == "sure" and ENDS_IN_TOTAL.search(labels[0])) else ""
            )
    if size - 1 not in labels and _is_bare_total(columns, numbers):
        verdicts[size - 1] = "sure"

    def described(*wanted: str) -> str:
        positions = sorted(at for at, verdict in verdicts.items() if verdict in wanted)
        named = names(dict.fromkeys(labels[at] for at in positions if at in labels))
        return f"{row_list(rows[positions])} ({named})".removesuffix(" ()") if positions else ""

    skipped = ("sure", "likely", "unlikely") if choice == "skip" else ("sure", "likely")
    if which := described(*skipped) if choice else described("sure"):
        receipt.note(f"Skipped {which}: a total or other summary of the data.")
    if not choice and (which := described("likely")):
        text = f"Skipped {which} as a total or other summary. It could also be data."
        receipt.assume(text, "Keep it as data", totals="keep")
    if not choice and (which := described("unlikely")):
        text = f"Kept {which} as data, as its numbers do not sum up the other rows."
        receipt.assume(text, "Skip it as a total", totals="skip")
    return [at for at, verdict in verdicts.items() if verdict in skipped]


def _verdict(label: str, columns: list[tuple[float, np.ndarray]], is_alone: bool) -> str:
    """How well a row's number in each column, beside the other rows', bears its label out."""
    pairs = [(value, rest[~np.isnan(rest)]) for value, rest in columns if not np.isnan(value)]
    pairs = [(value, rest) for value, rest in pairs if len(rest) > 1]
    sums = sum(_is_near(value, rest.sum(), 0.005) for value, rest in pairs)
    towers = sum(value > 1.5 * rest.max() > 0 for value, rest in pairs)
    if ENDS_IN_TOTAL.search(label) and (sums or towers or not pairs):
        return "sure" if sums > len(pairs) / 2 else "likely"  # Totals go stale, or cover cut rows.
    # Among very few rows, numbers agree by chance. And Max, by himself, is a person.
    if len(columns[0][1]) > 2 and not (is_alone and label.lower() in ("max", "min", "count")):
        agree = sums + sum(_is_statistic(value, rest, label) for value, rest in pairs)
        if agree > len(pairs) / 2 or (sums and towers > len(pairs) / 2):
            return "likely" if " " in label else "sure"
    return "unlikely" if WORD_ALONE.fullmatch(label) else ""


def _mentions(columns: list[Column]) -> dict[int, str]:
    """By position, the labels that have a word such as total."""
    labels: dict[int, str] = {}
    wordy = [c for c in columns if c.strays() or not isinstance(c.values, np.ndarray)]
    for column in reversed(wordy[:LABEL_COLUMNS]):
        values = column.values
        found = {at: x for x, rows in column.strays().items() if MENTION.search(x) for at in rows}
        if not isinstance(values, np.ndarray):
            texts = pd.Series(getattr(values, "categories", values))
            if len(hits := texts[texts.str.contains(MENTION.pattern, na=False)]):
                rows = np.flatnonzero(values.isin(hits))
                found = dict(zip(rows, values[rows], strict=True))
        if len(found) <= MOST_MENTIONS:
            labels |= {int(at): label[-LONGEST_VALUE:] for at, label in found.items()}
    return labels


def _subtotals(labels: dict[int, str], numbers: list[np.ndarray]) -> list[int]:
    """Totals of the rows since the last total. A label counts only if it adds up every time."""
    totals = [at for at in sorted(labels) if at and re.search(rf"(?i)\b({TOTAL})\b", labels[at])]
    if not totals:
        return []
    values = np.array([x[totals] for x in numbers]).T
    between = np.array([np.add.reduceat(np.nan_to_num(x), [0, *totals])[:-1] for x in numbers]).T
    start, running, failed = 0, np.zeros(len(numbers)), set()
    for at, row, since_last in zip(totals, values, between, strict=True):
        running += since_last
        adds_up = _is_near(row, running, 1e-6).sum() > np.isfinite(row).sum() / 2
        fewest = 1 if "sub" in labels[at].lower() else 2 if ENDS_IN_TOTAL.search(labels[at]) else 3
        if not adds_up or at - start < fewest:
            failed.add(labels[at])
        if adds_up:
            start, running = at + 1, -np.nan_to_num(row)
    return [at for at in totals if labels[at] not in failed]


def _is_statistic(value: float, rest: np.ndarray, label: str) -> bool:
    """Whether the value is the statistic that its label names, rounded as the value is."""
    decimals = len(f"{value:.6f}".rstrip("0").partition(".")[2])
    return any(
        abs(value - statistic(rest)) <= 0.51 * 10.0**-decimals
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


def _is_near(value: Any, total: Any, tolerance: float) -> Any:
    return (value != 0) & (abs(value - total) <= tolerance * abs(value))
