"""What a cell seems to be, and so what a row of data looks like, unlike titles and footers."""

import re
import unicodedata
from collections import Counter
from statistics import median_high
from typing import Literal

from .cells import LONGEST_VALUE, Row, filled, is_missing
from .dates import date_in
from .numbers import spelling_of
from .times import TIME

Kind = Literal["blank", "missing", "number", "quantity", "date", "time", "text"]
VALUES = frozenset({"number", "quantity", "date", "time"})

PLAIN_NUMBER = re.compile(r"[-+]?\d++([.,]\d*+)?([eE][-+]?\d++)?")
COMMENT = re.compile(r"#|//|```|%(\s|$)|@(?i:relation|attribute|data)(\s|$)")
SAMPLE_ROWS, JUDGED_COLUMNS = 20, 60


def kind_of(cell: str) -> Kind:
    """The kind of a trimmed cell. A quantity is a number with a word after it: 5 kg."""
    if not cell:
        return "blank"
    if PLAIN_NUMBER.fullmatch(cell):
        return "number"
    if len(cell) > LONGEST_VALUE or not re.search(r"\d", cell):
        return "missing" if is_missing(cell) else "text"
    cell = unicodedata.normalize("NFKC", cell)
    if date_in(cell.lower()):
        return "date"
    if spelling := spelling_of(cell):
        return "quantity" if spelling.unit.lstrip("/")[:1].isalpha() else "number"
    return "time" if TIME.fullmatch(cell) else "text"


def is_comment(line: str) -> bool:
    return bool(COMMENT.match(line)) and not is_missing(line.split(None, 1)[0])  # #N/A is a cell.


def is_rule(row: Row) -> bool:
    """A line drawn with dashes, as under the header of a Markdown table."""
    is_drawn = any(row) and not "".join(row).strip("-=_:+|*~─ ")
    return is_drawn and all(re.search("[-=_─]{2}", cell) for cell in row if cell)


def usual_length(rows: list[Row]) -> int:
    """The commonest number of cells. Rows of numbers count for more than lines of prose."""
    weights: Counter[int] = Counter()
    for row in rows[:1] if len(set(map(len, rows))) == 1 else rows:
        if len(row) > 1:
            weights[len(row)] += 1 + sum(cell[-1:].isdigit() for cell in row[:8])
    return max(weights, key=lambda length: (weights[length], length), default=1)


class Profile:
    """The look of the data, learned from a sample of the first rows."""

    def __init__(self, head: list[Row], is_spaced: bool) -> None:
        self.is_spaced = is_spaced
        rows = [row for row in head if any(row) and not is_rule(row)]
        rows = [row for row in rows if not is_comment(row[0])] or rows
        with_columns = [row for row in rows if filled(row) > 1]
        rows = with_columns if len(with_columns) > 1 else rows
        rows = rows[1:] or rows
        self.length = usual_length(rows)
        if is_spaced:  # Split at spaces, a sentence has any length.
            rows = [row for row in rows if len(row) == self.length] or rows
        rows = rows[len(rows) // 4 :]
        self.rows = rows[:: 1 + len(rows) // SAMPLE_ROWS]
        self.fill = median_high(map(filled, self.rows)) if rows else 1

        self.value_kinds: dict[int, Kind] = {}  # The columns that hold numbers, dates or times.
        for at in range(min(JUDGED_COLUMNS, max(map(len, self.rows), default=0))):
            kinds = Counter(kind_of(row[at]) for row in self.rows if at < len(row))
            if sum(kinds[kind] for kind in kinds.keys() & VALUES) >= max(1, kinds["text"]):
                self.value_kinds[at] = next(k for k, _ in kinds.most_common() if k in VALUES)

    def tally(self, row: Row) -> tuple[int, int]:
        """How many cells in the value columns are such values, and how many are something else."""
        fitting = other = 0
        for at, usual in self.value_kinds.items():
            kind = kind_of(row[at]) if at < len(row) else "blank"
            if kind == usual or (kind, usual) == ("number", "quantity"):
                fitting += 1
            elif kind not in ("blank", "missing"):
                other += 1
        return fitting, other

    def is_wide(self, row: Row) -> bool:
        """Whether the row fills most of the table. Split at spaces, a sentence overfills it."""
        return filled(row) > self.fill / 2 and not (self.is_spaced and len(row) > self.length + 1)

    def is_data(self, row: Row) -> bool:
        fitting, other = self.tally(row)
        return fitting > other and self.is_wide(row) and not (other and is_comment(row[0]))

    def is_names(self, row: Row) -> bool:
        """Whether the row is full, and has words wherever the data has values."""
        is_words = self.tally(row) == (0, len(self.value_kinds))
        return is_words and filled(row) >= self.fill and not self.shared_labels(row)

    def shared_labels(self, row: Row) -> int:
        """How many of the row's labels stand in the same column of another row."""
        row = row[:JUDGED_COLUMNS]
        labels = [at for at, cell in enumerate(row) if cell and at not in self.value_kinds]
        others = [other for other in self.rows if other[: len(row)] != row[: len(other)]]
        return sum(any(other[at : at + 1] == [row[at]] for other in others) for at in labels)
