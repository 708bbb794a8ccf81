"""Rows as dots and bars: which get a dot, what each dot says, and how all are spread."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np
import pandas as pd

from ...common.arrays import Rows, Vector, sample_rows
from ...common.wording import number

MOST_POINTS = 600
FEWEST_OF_A_CLASS = 60
LONGEST_TIP_TEXT = 40

# From positions in a table to the numbers by which the learner knows those rows.
Numbering = Callable[[Rows], Rows]


def from_one(positions: Rows) -> Rows:
    return positions + 1


def plotted_rows(columns: Iterable[Vector], classes: Sequence[Vector] = ()) -> Rows:
    """A sample, with each column's least and greatest, and enough of each class to be seen."""
    chosen: list[Rows] = []
    for column in columns:
        chosen = chosen or [sample_rows(len(column), MOST_POINTS)]
        chosen.append(np.array([column.argmin(), column.argmax()]))
    for labels in classes:
        for label in np.unique(labels):
            members = np.flatnonzero(labels == label)
            if np.count_nonzero(labels[chosen[0]] == label) < FEWEST_OF_A_CLASS:
                chosen.append(members[sample_rows(len(members), FEWEST_OF_A_CLASS)])
    return np.unique(np.concatenate(chosen))


def histogram(values: Vector) -> tuple[Vector, np.ndarray]:
    """Bin edges, and the count in each bin."""
    known = values[np.isfinite(values)]
    least, width = known.min(), np.ptp(known) or abs(known[0]) or 1.0
    bins = int(np.clip(1.5 * np.sqrt(len(known)), 5, 24))
    counts, edges = np.histogram((known - least) / width, bins, (0, 1))
    return least + edges * width, counts


def row_tips(
    frame: pd.DataFrame, rows: Rows, columns: Iterable[str], numbering: Numbering
) -> np.ndarray:
    """'Row 3 · size: 1.5 · price: 300' for each row."""
    parts = [_said(name, frame[name].iloc[rows]) for name in dict.fromkeys(columns)]
    heads = [f"Row {row:,}" for row in numbering(rows)]
    return np.array([" · ".join(cells) for cells in zip(heads, *parts, strict=True)], dtype=object)


def _said(name: str, cells: pd.Series) -> np.ndarray:
    codes, distinct = pd.factorize(cells)  # A blank has code −1: the last entry.
    texts = [*map(_cell, distinct.tolist()), "blank"]
    return np.array([f"{_short(name)}: {text}" for text in texts], dtype=object)[codes]


def _cell(value: object) -> str:
    if isinstance(value, float):
        text = number(value, 7)
        return text.replace(",", "") if abs(value) < 1e4 else text  # It may be a year.
    return _short(str(value).removesuffix(" 00:00:00"))


def _short(text: str) -> str:
    return text if len(text) <= LONGEST_TIP_TEXT else text[: LONGEST_TIP_TEXT - 1] + "…"
