"""What a cell seems to be, and so what a row of data looks like, unlike titles and footers."""

import re
import unicodedata
from collections import Counter
from statistics import median_high
from typing import Literal

from .column import is_missing
from .dates import TIME, is_date
from .grid import Row, span, usual_length
from .spelling import spelling_of

Kind = Literal["blank", "missing", "number", "quantity", "date", "time", "text"]
VALUES = frozenset({"number", "quantity", "date", "time"})

PLAIN_NUMBER = re.compile(r"[-+]?\d+([.,]\d*)?([eE][-+]?\d+)?")
DIGIT = re.compile(r"\d")
COMMENT = re.compile(r"#|//|```|%(\s|$)|@(?i:relation|attribute|data)(\s|$)")
RULE = re.compile(r"[-=_:+|*~─ ]*[-=_─]{2}[-=_:+|*~─ ]*")
SAMPLE_ROWS = 16
JUDGED_COLUMNS = 60


def kind_of(cell: str) -> Kind:
    """The kind of a trimmed cell. A quantity is a number with a word after it: 5 kg."""
    if not cell:
        return "blank"
    if PLAIN_NUMBER.fullmatch(cell):
        return "number"
    if not DIGIT.search(cell):
        return "missing" if is_missing(cell) else "text"
    cell = unicodedata.normalize("NFKC", cell)
    if is_date(cell):
        return "date"
    if spelling := spelling_of(cell):
        return "quantity" if spelling.unit.lstrip("/")[:1].isalpha() else "number"
    return "time" if re.fullmatch(TIME, cell) else "text"


def is_comment(line: str) -> bool:
    return bool(COMMENT.match(line)) and not is_missing(line)


def is_rule(cells: list[str]) -> bool:
    """A line drawn with dashes, as under the header of a Markdown table."""
    return all(map(RULE.fullmatch, filter(None, cells))) and any(cells)


def filled(row: Row) -> int:
    return len(row) - row.count("")


class Profile:
    """Learned from the last rows of the head, which are well below any titles."""

    def __init__(self, head: list[Row], is_split_at_spaces: bool) -> None:
        self.is_split_at_spaces = is_split_at_spaces
        rows = [row for row in head if any(row) and not is_rule(row)]
        rows = [row for row in rows if not is_comment(row[0])] or rows
        rows = [row for row in rows if filled(row) > 1] if _has_columns(rows) else rows
        rows = rows[1:] or rows
        self.rows = rows[len(rows) // 4 :][-4 * SAMPLE_ROWS :]
        self.rows = self.rows[:: 1 + len(self.rows) // (SAMPLE_ROWS + 1)]
        self.usual_fill = median_high(map(filled, self.rows)) if rows else 1
        self.usual_length = usual_length(self.rows)

        self.value_kinds: dict[int, Kind] = {}  # The columns that hold numbers, dates or times.
        for at in range(min(JUDGED_COLUMNS, max(map(len, self.rows), default=0))):
            kinds = Counter(map(kind_of, self.column(at)))
            if sum(kinds[kind] for kind in kinds.keys() & VALUES) >= max(1, kinds["text"]):
                self.value_kinds[at] = next(k for k, _ in kinds.most_common() if k in VALUES)

    def column(self, at: int) -> list[str]:
        return [row[at] for row in self.rows if at < len(row)]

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
        is_sentence = self.is_split_at_spaces and len(row) > self.usual_length + 1
        return filled(row) > self.usual_fill / 2 and not is_sentence

    def is_data(self, row: Row) -> bool:
        fitting, other = self.tally(row)
        return fitting > other and self.is_wide(row) and not (other and is_comment(row[0]))

    def is_names(self, row: Row) -> bool:
        """Whether the row is full, and has words wherever the data has values."""
        is_words = self.tally(row) == (0, len(self.value_kinds))
        return is_words and filled(row) >= self.usual_fill and not self.shared_labels(row)

    def shared_labels(self, row: Row) -> int:
        """How many of the row's labels stand in the same column of another row."""
        reach = min(span(row), JUDGED_COLUMNS)
        others = [other for other in self.rows if other[:reach] != row[:reach]]
        return sum(
            any(other[at : at + 1] == [cell] for other in others)
            for at, cell in enumerate(row[:JUDGED_COLUMNS])
            if cell and at not in self.value_kinds
        )


def _has_columns(rows: list[Row]) -> bool:
    return sum(filled(row) > 1 for row in rows) > 1
